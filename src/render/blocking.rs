//! The public methods that wait for an adapter, or use the disk.

use std::path::Path;

use super::{Picture, Renderer, Textures, View};
use crate::base::{Files, Result};
use crate::world::World;

impl Renderer {
    /// Draws a world, `size` pixels wide and high.
    pub fn picture(&mut self, world: &mut World, view: &View, size: [u32; 2]) -> Result<Picture> {
        pollster::block_on(self.picture_async(world, view, size, &Default::default()))
    }
}

impl Picture {
    /// Writes a PNG.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        crate::formats::save_rgb(path.as_ref(), self.size, &self.pixels, &Default::default())
    }
}

impl Textures {
    /// Reads the PNG files of grass, slope and rock, in that order.
    pub fn open(paths: [&Path; 3]) -> Result<Self> {
        Self::read(&Files::default(), paths)
    }
}
