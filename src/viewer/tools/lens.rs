//! From the screen to places on the ground and back, and lines that lie on it.

use std::f64::consts::TAU;
use std::sync::Arc;

use egui::{Color32, Pos2, Rect};
use glam::{DMat4, DVec2, DVec3, Vec3Swizzles, Vec4Swizzles};

use super::State;
use crate::base::Grid;
use crate::params::PLACES;
use crate::terrain::survey::Survey;

/// A ray is tried at this many points on its way over the grid, and then halved this often.
const RAY_STEPS: u32 = 768;
const RAY_HALVINGS: u32 = 16;
/// A line on the ground has a point for each of these in the grid's side, up to so many in all.
const DRAPE_STEPS: f64 = 160.0;
const MOST_DRAPED: f64 = 4096.0;

pub struct Lens {
    rect: Rect,
    painter: egui::Painter,
    /// From a place's x, a height and its y.
    clip_from_ground: DMat4,
    is_flat: bool,
    heights: Option<Arc<Grid>>,
    /// The field in false colour.
    values: Option<Arc<Grid>>,
    sea: f64,
    /// From the north-west point to the south-east.
    pub lengths: DVec2,
}

fn read(grid: &Grid, place: DVec2) -> f64 {
    Survey { heights: grid, lengths: DVec2::ONE }.height(place)
}

pub fn is_on_grid(place: DVec2) -> bool {
    place.min_element() >= 0.0 && place.max_element() <= 1.0
}

/// With no more digits than a pointer means.
pub fn tidy_place(place: DVec2) -> DVec2 {
    ((place * 1e4).round() / 1e4).clamp(DVec2::splat(*PLACES.start()), DVec2::splat(*PLACES.end()))
}

impl Lens {
    /// `None` unless the terrain is on screen.
    pub fn new(state: &State, rect: Rect, painter: egui::Painter) -> Option<Self> {
        if !state.shows_terrain() {
            return None;
        }
        let [heights, values] = state.copies();
        let world = state.world();
        let spans = world.size().spans();
        let scale = DVec3::new(spans.x, f64::from(state.view.exaggeration) / world.cell_size(), spans.y);
        Some(Self {
            rect,
            painter,
            clip_from_ground: state.shown.clip_from_world.as_dmat4() * DMat4::from_scale(scale),
            is_flat: state.shown.is_flat,
            heights,
            sea: world.sea_level.filter(|_| values.is_none()).unwrap_or(f64::NEG_INFINITY),
            values,
            lengths: spans * world.cell_size(),
        })
    }

    pub fn extent(&self) -> f64 {
        self.lengths.max_element()
    }

    pub fn distance(&self, a: DVec2, b: DVec2) -> f64 {
        ((a - b) * self.lengths).length()
    }

    pub fn height(&self, place: DVec2) -> f64 {
        self.heights.as_ref().map_or(0.0, |heights| read(heights, place))
    }

    pub fn value(&self, place: DVec2) -> Option<f64> {
        self.values.as_ref().map(|values| read(values, place))
    }

    /// In degrees.
    pub fn slope(&self, place: DVec2) -> f64 {
        let cell = self.heights.as_ref().map_or(DVec2::ONE, |heights| heights.size.spans().recip());
        let gradient = DVec2::AXES.map(|axis| {
            let [before, after] =
                [-1.0, 1.0].map(|way| (place + way * axis * cell).clamp(DVec2::ZERO, DVec2::ONE));
            (self.height(after) - self.height(before)) / self.distance(after, before)
        });
        DVec2::from(gradient).length().atan().to_degrees()
    }

    /// The ground, or the water over it.
    fn surface(&self, place: DVec2) -> f64 {
        self.height(place).max(self.sea)
    }

    /// The place under a point of the screen. Beyond the border the ground goes on as it is there.
    pub fn place(&self, point: Pos2) -> Option<DVec2> {
        let clip = (point - self.rect.center()) / self.rect.size() * 2.0;
        let ground_from_clip = self.clip_from_ground.inverse();
        let [start, next] = [1.0, 0.5]
            .map(|depth| ground_from_clip.project_point3(DVec3::new(clip.x.into(), (-clip.y).into(), depth)));
        if self.is_flat {
            return Some(start.xz()).filter(|place| place.is_finite());
        }
        let way = next - start;
        let clearance = |along: f64| (start + way * along).y - self.surface((start + way * along).xz());
        // Where it is over the square between two bounds.
        let over = |low: f64, high: f64| {
            let [a, b] = [low, high].map(|bound| (bound - start.xz()) / way.xz());
            [a.min(b).max_element().max(0.0), a.max(b).min_element()]
        };
        let hit = |[near, far]: [f64; 2]| {
            let at = |step: u32| near + (far - near) * f64::from(step) / f64::from(RAY_STEPS);
            let under = (0..=RAY_STEPS)
                .find(|step| clearance(at(*step)) <= 0.0)
                .filter(|step| near < far && *step > 0)?;
            let halved = |[above, below]: [f64; 2], _| {
                let middle = 0.5 * (above + below);
                if clearance(middle) > 0.0 { [middle, below] } else { [above, middle] }
            };
            Some((start + way * (0..RAY_HALVINGS).fold([at(under - 1), at(under)], halved)[1]).xz())
        };
        hit(over(0.0, 1.0)).or_else(|| hit(over(*PLACES.start(), *PLACES.end())))
    }

    /// `None` if it is behind the eye.
    pub fn point_at(&self, place: DVec2, height: f64) -> Option<Pos2> {
        let clip = self.clip_from_ground * DVec3::new(place.x, height, place.y).extend(1.0);
        let at = (clip.xy() / clip.w).as_vec2();
        (clip.w > 0.0).then(|| self.rect.center() + egui::vec2(at.x, -at.y) * self.rect.size() / 2.0)
    }

    pub fn point(&self, place: DVec2) -> Option<Pos2> {
        self.point_at(place, self.surface(place))
    }

    /// Draws a line through places, over the ground between them. A dark edge lets it be seen on any.
    pub fn line(&self, places: &[DVec2], width: f32, colour: Color32) {
        let most = (MOST_DRAPED / places.len() as f64).max(1.0);
        let pieces = places.windows(2).flat_map(|pair| {
            let count = (pair[0].distance(pair[1]) * DRAPE_STEPS).clamp(1.0, most) as u32;
            (0..count).map(move |step| pair[0].lerp(pair[1], f64::from(step) / f64::from(count)))
        });
        let points = Vec::from_iter(pieces.chain(places.last().copied()).map(|place| self.point(place)));
        for run in points.split(Option::is_none) {
            for stroke in [(width + 2.0, Color32::from_black_alpha(110)), (width, colour)] {
                for pair in run.windows(2).filter_map(|pair| Some([pair[0]?, pair[1]?])) {
                    self.painter.line_segment(pair, stroke);
                }
            }
        }
    }

    pub fn ring(&self, centre: DVec2, radius: f64, width: f32, colour: Color32) {
        let around = (0..=72)
            .map(|step| centre + DVec2::from_angle(TAU * f64::from(step) / 72.0) * radius / self.lengths);
        self.line(&Vec::from_iter(around), width, colour);
    }

    pub fn dot(&self, place: DVec2, radius: f32, colour: Color32) {
        if let Some(point) = self.point(place) {
            self.painter.circle(point, radius, colour, (1.5, Color32::from_black_alpha(190)));
        }
    }
}
