//! Pictures in memory, and pictures that are placed in an asteroid level.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use rayon::prelude::*;

/// A picture with opacity.
pub struct Image {
    /// The width and the height, in pixels.
    pub size: [u32; 2],
    /// Red, green, blue and alpha, in rows from the top left. The colours are not multiplied by the alpha.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    /// An image whose pixels `pixel` gives, as channels from 0 to 255. It is passed each pixel's centre, as fractions
    /// of the width and the height.
    pub(super) fn from_fn(sides: [u32; 2], pixel: impl Fn(Vec2) -> [f32; 4] + Sync) -> Self {
        let size = UVec2::from(sides);
        let at = |index: u32| (UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2();
        let rounded = |index| pixel(at(index)).map(|channel| channel.round() as u8);
        Self { size: sides, pixels: (0..size.x * size.y).into_par_iter().map(rounded).collect() }
    }
}

/// An image that is placed in an asteroid level. Its lengths are in the level's units.
#[derive(Clone)]
pub struct Sprite {
    pub image: Arc<Image>,
    pub centre: Vec2,
    /// The width and the height, before the sprite is turned.
    pub extent: Vec2,
    /// The turn about its centre, in radians clockwise.
    pub rotation: f32,
    /// From 0 for unseen to 1 for the image as it is.
    pub opacity: f32,
}
