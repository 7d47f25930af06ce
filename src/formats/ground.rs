//! Heights with a scale, from which maps, meshes and engines' files are made.

use glam::DVec2;

use super::maps::{Map, MapKind};
use crate::base::{Key, Result, Size};
use crate::compute::{Executor, Field, Resample};
use crate::ops::height::erode::Erode;

/// Heights at some size, and the distance between their points.
pub struct Ground {
    pub executor: Executor,
    pub heights: Field,
    pub spacing: DVec2,
    /// The heights of the lowest and the highest code.
    pub range: [f64; 2],
}

/// The same shape, with this many points on its longer side.
pub fn scaled(size: Size, longer: u32) -> Size {
    let [width, height] = [size.width, size.height]
        .map(|side| 1 + ((side - 1) * (longer - 1) / (size.width.max(size.height) - 1)).max(1));
    Size { width, height }
}

impl Ground {
    pub async fn map(&mut self, kind: MapKind) -> Result<Field> {
        self.executor.trim().await?;
        self.executor.make(&Map::new(kind, self.spacing), &[&self.heights], self.heights.size).await
    }

    /// The same ground with another number of points.
    pub async fn at_size(&self, size: Size) -> Result<Self> {
        let mut executor = self.executor.fork(&self.executor.monitor);
        let mut heights = self.heights.clone();
        if size != heights.size {
            heights = executor.make(&Resample, &[&heights], size).await?;
        }
        let spacing = self.spacing * self.heights.size.spans() / size.spans();
        Ok(Self { executor, heights, spacing, ..*self })
    }

    /// The points that would drain through each, as water runs over the heights with no wear.
    pub async fn flow(&mut self) -> Result<Field> {
        let erode = Erode { strength: 0.0, ..Erode::default() };
        let [_, flow] =
            erode.erode(&mut self.executor, &self.heights, Key::new(0, "erode", 0), self.spacing.x).await?;
        Ok(flow)
    }
}
