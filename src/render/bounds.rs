//! Where things stand in world space, whose unit is a cell: x east, y up, z south.

use glam::{Vec2, Vec3};

use super::Scene;

/// Of the block under the lowest ground, as a share of its side.
const THICKNESS: f32 = 0.035;

pub(super) struct Bounds {
    pub size: Vec2,
    /// The longer side.
    pub span: f32,
    /// World units in one unit of height.
    pub vertical: f32,
    /// The lowest ground, and the highest ground or water.
    pub low: f32,
    pub high: f32,
    /// The same as the camera takes them, which a tool may hold still.
    pub framed: [f32; 2],
    pub sea: Option<f32>,
    /// The ground or the water where the camera stands.
    pub underfoot: f32,
    /// The radius that the camera frames, where that is not the block's.
    reach: Option<f32>,
}

impl Bounds {
    pub fn new(scene: &Scene) -> Self {
        if let Some(map) = &scene.dungeon {
            // The unit is then a tile.
            let size = Vec2::new(map.width as f32, map.height as f32) + 1.0;
            let span = size.max_element();
            return Self {
                size,
                span,
                vertical: 1.0,
                low: 0.0,
                high: 1.0,
                framed: [0.0, 0.13 * span],
                sea: None,
                underfoot: 0.0,
                reach: Some((size * Vec2::new(0.54, 0.8)).max_element().max(6.0)),
            };
        }
        let size = scene.size.sides().as_vec2();
        let span = size.max_element();
        let vertical = scene.view.exaggeration / scene.cell_size as f32;
        let [low, high] = scene.extremes.map(|height| height.to_f64() as f32 * vertical);
        let sea = scene.sea_level.map(|level| level as f32 * vertical).filter(|sea| *sea >= low);
        let high = high.max(sea.unwrap_or(high));
        let [bottom, top] = scene.framed.map(|height| height.to_f64() as f32 * vertical);
        let framed = [bottom, top.max(scene.sea_level.map_or(top, |level| level as f32 * vertical))];
        let underfoot = (scene.underfoot.to_f64() as f32 * vertical).max(sea.unwrap_or(low));
        Self { size, span, vertical, low, high, framed, sea, underfoot, reach: None }
    }

    /// The underside of the block of ground.
    pub fn base(&self) -> f32 {
        self.low - THICKNESS * self.span
    }

    /// A height near the ground's own, from which half floats can count.
    pub fn datum(&self) -> f32 {
        let near_zero = self.low.abs() <= self.high - self.low;
        self.sea.unwrap_or(if near_zero { 0.0 } else { self.low })
    }

    pub fn bounding_sphere(&self) -> (Vec3, f32) {
        let base = self.framed[0] - THICKNESS * self.span;
        let half = 0.5 * Vec3::new(self.size.x - 1.0, self.framed[1] - base, self.size.y - 1.0);
        // Perspective enlarges the near corner, so the picture's centre lies below the block's.
        let centre = half.with_y(base + half.y - 0.115 * self.span);
        (centre, self.reach.unwrap_or((half * Vec3::new(1.0, 1.5, 1.0)).length()))
    }
}
