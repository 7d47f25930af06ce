//! Where the scene is seen from, and the projections that follow from that.

use std::ops::RangeInclusive;

use glam::camera::rh::{proj::directx, view::look_to_mat4};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec3Swizzles};

use super::bounds::Bounds;
use crate::ops::Layer;

/// The angle across the picture's shorter side, in radians.
const FIELD_OF_VIEW: f32 = 0.62;
/// The distance from the eye to what it looks at with no zoom, in radii of the scene.
const HOME_DISTANCE: f32 = 2.55;
/// The field of view of a camera that stands on the ground, in radians.
const STANDING_FIELD_OF_VIEW: f32 = 0.72;
/// The fraction of the grid that a standing camera crosses in one unit of [`Camera::travel`].
const STRIDE: f32 = 0.06;
/// The steepest pitch, in degrees. Straight up or down, the camera would have no direction to its right.
const MAX_PITCH: f32 = 89.0;

/// A point of view, relative to the one that frames the whole scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Degrees clockwise from looking north.
    pub yaw: f32,
    /// Degrees below the horizon.
    pub pitch: f32,
    /// 1 shows everything, and 2 is twice as near.
    pub zoom: f32,
    /// From the scene's centre to the point looked at, in radii of the scene: east, up and south.
    pub offset: [f32; 3],
    /// Puts the eye on the ground: east and south as fractions of the grid, and then a length above the ground. The
    /// zoom then narrows the field of view, and does not move the eye.
    pub stand: Option<[f32; 3]>,
}

impl Default for Camera {
    fn default() -> Self {
        Self::HOME
    }
}

/// A camera, worked out for one scene and one picture.
pub(super) struct Projection {
    pub clip_from_world: Mat4,
    /// Takes a pixel's clip x and y, and 1, to the direction of that pixel from the eye.
    pub ray_from_clip: Mat3,
    /// The position of the eye in world space.
    pub eye: Vec3,
    /// The pixels across something that is as wide as it is far away. In the flat view, the pixels across one world
    /// unit.
    pub focal_length: f32,
}

impl Camera {
    /// The camera that frames the whole ground.
    pub(crate) const HOME: Self = Self { yaw: 30.0, pitch: 31.0, zoom: 1.0, offset: [0.0; 3], stand: None };
    /// The yaws and the sun's bearings that a user may give, in degrees.
    pub(crate) const BEARINGS: RangeInclusive<f32> = -360.0..=360.0;
    /// The pitches that a user may give, in degrees.
    pub(crate) const PITCHES: RangeInclusive<f32> = -90.0..=90.0;
    /// The range of each part of `offset` that a user may give.
    pub(crate) const OFFSETS: RangeInclusive<f32> = -100.0..=100.0;
    /// The heights above the ground at which a user may stand the camera, in lengths.
    pub(crate) const EYE_HEIGHTS: RangeInclusive<f32> = 1e-6..=1e6;
    /// The zooms that a user may give.
    pub(crate) const ZOOMS: RangeInclusive<f32> = 0.05..=4096.0;

    /// The camera that frames a layer. A dungeon is seen from higher up, since its walls hide its halls.
    pub(crate) fn home_for(layer: Option<Layer>) -> Self {
        if layer == Some(Layer::Dungeon) { Self { yaw: 10.0, pitch: 54.0, ..Self::HOME } } else { Self::HOME }
    }

    fn forward(&self) -> Vec3 {
        let yaw = self.yaw.to_radians();
        let pitch = self.pitch.clamp(-MAX_PITCH, MAX_PITCH).to_radians();
        Vec3::new(yaw.sin() * pitch.cos(), -pitch.sin(), -yaw.cos() * pitch.cos())
    }

    fn right(&self) -> Vec3 {
        self.forward().cross(Vec3::Y).normalize()
    }

    /// The distance from the eye to the point looked at, in radii of the scene.
    fn distance(&self) -> f32 {
        HOME_DISTANCE / self.zoom
    }

    /// Moves the point looked at, in radii of the scene.
    fn shift(&mut self, by: Vec3) {
        self.offset = (Vec3::from(self.offset) + by).into();
    }

    /// Circles the point looked at, by degrees.
    pub fn orbit(&mut self, yaw: f32, pitch: f32) {
        self.yaw += yaw;
        self.pitch = (self.pitch + pitch).clamp(-MAX_PITCH, MAX_PITCH);
    }

    /// Turns on the spot, by degrees.
    pub fn turn(&mut self, yaw: f32, pitch: f32) {
        let before = self.forward();
        self.orbit(yaw, pitch);
        if self.stand.is_none() {
            self.shift((self.forward() - before) * self.distance());
        }
    }

    /// Moves right, up and level ahead, in units of about the picture's height.
    pub fn travel(&mut self, [right, up, ahead]: [f32; 3]) {
        let level_ahead = Vec3::Y.cross(self.right());
        let heading = self.right() * right + Vec3::Y * up + level_ahead * ahead;
        match &mut self.stand {
            Some([x, y, height]) => {
                *x = (*x + STRIDE * heading.x).clamp(0.0, 1.0);
                *y = (*y + STRIDE * heading.z).clamp(0.0, 1.0);
                *height *= (2.0 * up).exp();
            }
            None => self.shift(heading * self.distance() * FIELD_OF_VIEW),
        }
    }

    /// Moves east and south in the flat view, in units of the picture's shorter side.
    pub fn slide(&mut self, [east, south]: [f32; 2]) {
        self.shift(Vec3::new(east, 0.0, south) * 2.0 / self.zoom);
    }

    /// Multiplies the zoom by `factor`, as far as its limits allow, and returns the factor that was applied.
    pub fn magnify(&mut self, factor: f32) -> f32 {
        let before = self.zoom;
        self.zoom = (before * factor).clamp(*Self::ZOOMS.start(), *Self::ZOOMS.end());
        self.zoom / before
    }

    /// The projection with perspective, for a picture of this size.
    pub(super) fn perspective(&self, bounds: &Bounds, pixels: Vec2) -> Projection {
        let (centre, radius) = bounds.bounding_sphere();
        // The whole block is framed around a point below its top. Coming closer must not dive into it.
        let [_, top] = bounds.framed;
        let centre = centre.with_y(top + (centre.y - top) / (self.zoom * self.zoom).max(1.0));
        let target = centre + Vec3::from(self.offset) * radius;
        let eye;
        let field_of_view;
        let near_plane;
        if let Some([x, y, height]) = self.stand {
            let height = height * bounds.vertical;
            eye = (Vec2::new(x, y) * (bounds.size - 1.0)).extend(bounds.underfoot + height).xzy();
            field_of_view = 2.0 * ((0.5 * STANDING_FIELD_OF_VIEW).tan() / self.zoom).atan();
            near_plane = (0.1 * height).max(1e-3);
        } else {
            eye = target - self.forward() * self.distance() * radius;
            field_of_view = FIELD_OF_VIEW;
            near_plane = 0.002 * self.distance() * radius;
        }
        // The scene is about half as wide again as it is tall, and must fit either way.
        let focal_length = 0.5 * pixels.y.min(pixels.x / 1.5) / (0.5 * field_of_view).tan();
        let half = 0.5 * pixels / focal_length;
        let clip_from_view =
            directx::perspective_infinite_reverse(2.0 * half.y.atan(), pixels.x / pixels.y, near_plane);
        let up = self.right().cross(self.forward());
        let clip_from_world = clip_from_view * look_to_mat4(eye, self.forward(), Vec3::Y);
        let ray_from_clip = Mat3::from_cols(self.right() * half.x, up * half.y, self.forward());
        Projection { clip_from_world, ray_from_clip, eye, focal_length }
    }

    /// The projection straight down on an asteroid level. Its unit is so small that the scale is never rounded to
    /// whole pixels.
    pub(super) fn over_level(&self, extent: Vec2, pixels: Vec2) -> Projection {
        self.overhead([Vec2::ZERO, extent], 1e-9, [-1.0, 1.0], pixels)
    }

    /// The projection straight down on the area between two corners, with north at the top. `unit` is the side of a
    /// cell or a tile. `depths` are the lowest and the highest height that can be seen.
    pub(super) fn overhead(&self, area: [Vec2; 2], unit: f32, depths: [f32; 2], pixels: Vec2) -> Projection {
        let [low, high] = area;
        // A whole number of pixels to a cell, and cell edges on pixel edges, keep every cell the same size.
        let fit = (pixels / (high - low)).min_element() * unit;
        let whole = |scale: f32| if scale >= 2.0 { scale.floor() } else { scale };
        let scale = whole(fit * self.zoom) / unit;
        let pan = Vec2::new(self.offset[0], self.offset[2]) * 0.5 * pixels.min_element() * self.zoom;
        let corner = low + (0.5 * ((high - low) * scale - pixels) + pan).round() / scale;
        let end = corner + pixels / scale;
        let view_from_world = Mat4::from_mat3(Mat3::from_cols(Vec3::X, Vec3::Z, -Vec3::Y));
        let clip_from_view =
            directx::orthographic(corner.x, end.x, -end.y, -corner.y, -depths[0], -depths[1]);
        let clip_from_world = clip_from_view * view_from_world;
        Projection { clip_from_world, ray_from_clip: Mat3::IDENTITY, eye: Vec3::ZERO, focal_length: scale }
    }
}
