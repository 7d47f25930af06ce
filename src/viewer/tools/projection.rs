//! From the screen to places on the ground and back, and lines that are draped over the ground.
//!
//! A *point* is a position on the screen. A *place* is a position on the grid as recipes give it, from `[0, 0]` at the
//! north-west corner to `[1, 1]` at the south-east. A *length* is in the unit of the heights.
//!
//! In 3D the place under a point is found by marching along the ray from the eye until it is below the surface, and
//! then bisecting that last stride.

use std::f64::consts::TAU;
use std::sync::Arc;

use egui::{Color32, Pos2, Rect};
use glam::{DMat4, DVec2, DVec3, Vec3Swizzles, Vec4Swizzles};

use crate::base::Grid;
use crate::params::PLACES;
use crate::terrain::survey::Survey;
use crate::viewer::state::State;

/// The number of strides in which a ray crosses the grid.
const RAY_STRIDES: u32 = 768;
/// The number of times that the stride in which a ray meets the surface is halved.
const RAY_BISECTIONS: u32 = 16;
/// The number of straight pieces in a draped line as long as the grid's side.
const PIECES_PER_SIDE: f64 = 160.0;
/// Roughly the most straight pieces in one draped line, which bounds the time to draw it.
const MAX_PIECES: f64 = 4096.0;
/// The number of sides of the polygon that stands for a ring.
const RING_SIDES: u32 = 72;
/// A place from the pointer is rounded to one part in this many of the grid's side, which is finer than a pixel.
const PLACE_PRECISION: f64 = 1e4;

/// How the ground lay on the screen in the latest frame.
pub struct GroundProjection {
    rect: Rect,
    painter: egui::Painter,
    /// The transform from `[place.x, height, place.y]` to clip space.
    clip_from_ground: DMat4,
    is_flat: bool,
    heights: Option<Arc<Grid>>,
    /// The values of the field that is shown in false colour.
    false_colour: Option<Arc<Grid>>,
    /// The height of the water that is drawn, or minus infinity if none is.
    sea_level: f64,
    /// The grid's lengths from west to east and from north to south.
    pub lengths: DVec2,
}

/// A line from the eye, in the coordinates `[place.x, height, place.y]`.
struct Ray {
    start: DVec3,
    direction: DVec3,
}

impl Ray {
    fn at(&self, distance: f64) -> DVec3 {
        self.start + self.direction * distance
    }
}

/// A grid's value at a place, interpolated.
fn value_at(grid: &Grid, place: DVec2) -> f64 {
    Survey { heights: grid, lengths: DVec2::ONE }.height(place)
}

pub fn is_on_grid(place: DVec2) -> bool {
    place.min_element() >= 0.0 && place.max_element() <= 1.0
}

/// A place with no more digits than a pointer can mean, and within the range that a recipe allows.
pub fn tidy_place(place: DVec2) -> DVec2 {
    let rounded = (place * PLACE_PRECISION).round() / PLACE_PRECISION;
    rounded.clamp(DVec2::splat(*PLACES.start()), DVec2::splat(*PLACES.end()))
}

impl GroundProjection {
    /// The projection for a scene that fills `rect`, or `None` unless the terrain is on screen.
    pub fn new(state: &State, rect: Rect, painter: egui::Painter) -> Option<Self> {
        if !state.shown().is_terrain() {
            return None;
        }
        let world = state.world();
        let frame = state.viewport().last_frame();
        let spans = world.size().spans();
        let scale = DVec3::new(spans.x, f64::from(state.view().exaggeration) / world.cell_size(), spans.y);
        let false_colour = state.viewport().copies().false_colour();
        let sea_level = if false_colour.is_some() { None } else { world.sea_level };
        Some(Self {
            rect,
            painter,
            clip_from_ground: frame.clip_from_world.as_dmat4() * DMat4::from_scale(scale),
            is_flat: frame.is_flat,
            heights: state.viewport().copies().heights(),
            false_colour,
            sea_level: sea_level.unwrap_or(f64::NEG_INFINITY),
            lengths: spans * world.cell_size(),
        })
    }

    /// The length of the grid's longer side.
    pub fn extent(&self) -> f64 {
        self.lengths.max_element()
    }

    /// The horizontal length between two places.
    pub fn distance(&self, a: DVec2, b: DVec2) -> f64 {
        ((a - b) * self.lengths).length()
    }

    pub fn height(&self, place: DVec2) -> f64 {
        self.heights.as_ref().map_or(0.0, |heights| value_at(heights, place))
    }

    /// The value of the field that is shown in false colour, if one is.
    pub fn false_colour_value(&self, place: DVec2) -> Option<f64> {
        self.false_colour.as_ref().map(|values| value_at(values, place))
    }

    /// The steepness of the ground, in degrees.
    pub fn slope(&self, place: DVec2) -> f64 {
        let cell = self.heights.as_ref().map_or(DVec2::ONE, |heights| heights.size.spans().recip());
        let gradient = DVec2::AXES.map(|axis| {
            let before = (place - axis * cell).clamp(DVec2::ZERO, DVec2::ONE);
            let after = (place + axis * cell).clamp(DVec2::ZERO, DVec2::ONE);
            (self.height(after) - self.height(before)) / self.distance(after, before)
        });
        DVec2::from(gradient).length().atan().to_degrees()
    }

    /// The height of the ground, or of the water over it.
    pub fn surface(&self, place: DVec2) -> f64 {
        self.height(place).max(self.sea_level)
    }

    /// The line from the eye through a point.
    fn ray(&self, point: Pos2) -> Ray {
        let clip = (point - self.rect.center()) / self.rect.size() * 2.0;
        let ground_from_clip = self.clip_from_ground.inverse();
        let at_depth =
            |depth| ground_from_clip.project_point3(DVec3::new(clip.x.into(), (-clip.y).into(), depth));
        // Depth is reversed, so 1 is the near plane.
        let start = at_depth(1.0);
        Ray { start, direction: at_depth(0.5) - start }
    }

    /// The place under a point. Beyond the grid, the ground is taken to go on as it is at the border.
    pub fn place(&self, point: Pos2) -> Option<DVec2> {
        let ray = self.ray(point);
        if self.is_flat {
            return Some(ray.start.xz()).filter(|place| place.is_finite());
        }
        self.hit(&ray, 0.0, 1.0).or_else(|| self.hit(&ray, *PLACES.start(), *PLACES.end()))
    }

    /// The place that would be under a point if the ground were level at this height.
    pub fn place_at_height(&self, point: Pos2, height: f64) -> Option<DVec2> {
        let ray = self.ray(point);
        let distance = if self.is_flat { 0.0 } else { (height - ray.start.y) / ray.direction.y };
        Some(ray.at(distance).xz()).filter(|place| distance >= 0.0 && place.is_finite())
    }

    /// The place where a ray first goes below the surface, within the square of places from `low` to `high`.
    fn hit(&self, ray: &Ray, low: f64, high: f64) -> Option<DVec2> {
        let to_low = (low - ray.start.xz()) / ray.direction.xz();
        let to_high = (high - ray.start.xz()) / ray.direction.xz();
        let enters = to_low.min(to_high).max_element().max(0.0);
        let leaves = to_low.max(to_high).min_element();
        let clearance = |distance: f64| ray.at(distance).y - self.surface(ray.at(distance).xz());
        let after = |strides: u32| enters + (leaves - enters) * f64::from(strides) / f64::from(RAY_STRIDES);

        let strides = (0..=RAY_STRIDES).find(|strides| clearance(after(*strides)) <= 0.0)?;
        let crosses_square = enters < leaves;
        if !crosses_square || strides == 0 {
            return None;
        }
        let mut above = after(strides - 1);
        let mut below = after(strides);
        for _ in 0..RAY_BISECTIONS {
            let middle = 0.5 * (above + below);
            if clearance(middle) > 0.0 {
                above = middle;
            } else {
                below = middle;
            }
        }
        Some(ray.at(below).xz())
    }

    /// The point at which a place is drawn if it is at this height, or `None` if it is behind the eye.
    pub fn point_at(&self, place: DVec2, height: f64) -> Option<Pos2> {
        let clip = self.clip_from_ground * DVec3::new(place.x, height, place.y).extend(1.0);
        let at = (clip.xy() / clip.w).as_vec2();
        (clip.w > 0.0).then(|| self.rect.center() + egui::vec2(at.x, -at.y) * self.rect.size() / 2.0)
    }

    /// The point at which a place on the surface is drawn, or `None` if it is behind the eye.
    pub fn point(&self, place: DVec2) -> Option<Pos2> {
        self.point_at(place, self.surface(place))
    }

    /// Draws a line through places, draped over the ground between them. A dark edge lets it be seen on any colour.
    pub fn line(&self, places: &[DVec2], width: f32, colour: Color32) {
        let max_pieces = (MAX_PIECES / places.len() as f64).max(1.0);
        let mut points = Vec::new();
        for pair in places.windows(2) {
            let pieces = (pair[0].distance(pair[1]) * PIECES_PER_SIDE).clamp(1.0, max_pieces) as u32;
            for piece in 0..pieces {
                points.push(self.point(pair[0].lerp(pair[1], f64::from(piece) / f64::from(pieces))));
            }
        }
        if let Some(last) = places.last() {
            points.push(self.point(*last));
        }
        for visible in points.split(Option::is_none) {
            for stroke in [(width + 2.0, Color32::from_black_alpha(110)), (width, colour)] {
                for pair in visible.windows(2) {
                    if let [Some(from), Some(to)] = *pair {
                        self.painter.line_segment([from, to], stroke);
                    }
                }
            }
        }
    }

    /// Draws a circle on the ground. Its `radius` is a length, and its `width` is in points.
    pub fn ring(&self, centre: DVec2, radius: f64, width: f32, colour: Color32) {
        let corner = |index: u32| {
            centre + DVec2::from_angle(TAU * f64::from(index) / f64::from(RING_SIDES)) * radius / self.lengths
        };
        self.line(&Vec::from_iter((0..=RING_SIDES).map(corner)), width, colour);
    }

    /// Draws a dot at a place. Its `radius` is in points.
    pub fn dot(&self, place: DVec2, radius: f32, colour: Color32) {
        if let Some(point) = self.point(place) {
            self.painter.circle(point, radius, colour, (1.5, Color32::from_black_alpha(190)));
        }
    }
}
