//! Where things stand in world space, whose unit is a cell: x east, y up, z south.

use glam::{Vec2, Vec3};

/// How far the block of ground reaches under its lowest point, as a fraction of its longer side.
const THICKNESS: f32 = 0.035;
/// How far the picture's centre lies below the block's, as a fraction of the longer side. Perspective enlarges the
/// block's near corner, which would otherwise leave the picture.
const CENTRE_DROP: f32 = 0.115;

/// The extent of a scene. Every length and height is in world units.
pub(super) struct Bounds {
    /// The number of the grid's points eastwards and southwards.
    pub size: Vec2,
    /// The longer side of `size`.
    pub span: f32,
    /// World units in one unit of height.
    pub vertical: f32,
    /// The height of the lowest ground.
    pub low: f32,
    /// The height of the highest ground or water.
    pub high: f32,
    /// The lowest and the highest height that the camera frames. A tool can hold them still.
    pub framed: [f32; 2],
    /// The sea level, if any ground is at or under it.
    pub sea: Option<f32>,
    /// The height of the ground or the water where the camera stands.
    pub underfoot: f32,
    /// The radius that the camera frames, where that is not the block's own.
    pub framed_radius: Option<f32>,
}

impl Bounds {
    /// The bounds of a dungeon of so many tiles. The world's unit is then a tile.
    pub fn of_dungeon(width: u32, height: u32) -> Self {
        let size = Vec2::new(width as f32, height as f32) + 1.0;
        let span = size.max_element();
        Self {
            size,
            span,
            vertical: 1.0,
            low: 0.0,
            high: 1.0,
            // These numbers make the map fill the picture, as it is seen from a dungeon's home camera.
            framed: [0.0, 0.13 * span],
            framed_radius: Some((size * Vec2::new(0.54, 0.8)).max_element().max(6.0)),
            sea: None,
            underfoot: 0.0,
        }
    }

    /// The height of the underside of the block of ground.
    pub fn base(&self) -> f32 {
        self.low - THICKNESS * self.span
    }

    /// A height near the ground's own. Textures of 16-bit floats hold heights less this, to keep their precision.
    pub fn datum(&self) -> f32 {
        let near_zero = self.low.abs() <= self.high - self.low;
        self.sea.unwrap_or(if near_zero { 0.0 } else { self.low })
    }

    /// The centre and the radius of the sphere that the camera frames.
    pub fn bounding_sphere(&self) -> (Vec3, f32) {
        let base = self.framed[0] - THICKNESS * self.span;
        let half = 0.5 * Vec3::new(self.size.x - 1.0, self.framed[1] - base, self.size.y - 1.0);
        let centre = half.with_y(base + half.y - CENTRE_DROP * self.span);
        (centre, self.framed_radius.unwrap_or((half * Vec3::new(1.0, 1.5, 1.0)).length()))
    }
}
