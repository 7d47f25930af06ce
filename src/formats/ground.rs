//! Heights with a scale, from which maps, meshes and engines' files are made.

use glam::DVec2;

use crate::art::land::Land;
use crate::art::maps::{Map, MapKind};
use crate::base::{Result, Size};
use crate::compute::{Executor, Field, Resample, ResampleBytes};

/// Heights at some size, and the distance between their points.
pub struct Ground {
    /// The executor that makes fields from these heights.
    pub executor: Executor,
    pub heights: Field,
    /// The distance between points, eastwards and southwards, in the unit of the heights.
    pub spacing: DVec2,
    /// The heights of the lowest and the highest code in a 16-bit file.
    pub range: [f64; 2],
}

impl Ground {
    /// The ground with the land's spacing and these `heights`, which may be any field of the land's size.
    pub fn of(land: &Land, heights: &Field, range: [f64; 2]) -> Self {
        let executor = land.executor.fork(&land.executor.monitor);
        Self { executor, heights: heights.clone(), spacing: DVec2::splat(land.cell_size), range }
    }

    /// Makes a map of the ground's normals, slope or splat weights.
    pub async fn map(&mut self, kind: MapKind) -> Result<Field> {
        self.executor.trim().await?;
        self.executor.make(&Map::new(kind, self.spacing), &[&self.heights], self.heights.size).await
    }

    /// Resamples a field that has a colour's bytes in each word to this ground's size.
    pub async fn fitted(&mut self, bytes: Field) -> Result<Field> {
        let size = self.heights.size;
        if bytes.size == size { Ok(bytes) } else { self.executor.make(&ResampleBytes, &[&bytes], size).await }
    }

    /// This ground, resampled to another number of points over the same extent.
    pub async fn at_size(&self, size: Size) -> Result<Self> {
        let mut executor = self.executor.fork(&self.executor.monitor);
        let mut heights = self.heights.clone();
        if size != heights.size {
            heights = executor.make(&Resample, &[&heights], size).await?;
        }
        let spacing = self.spacing * self.heights.size.spans() / size.spans();
        Ok(Self { executor, heights, spacing, ..*self })
    }
}
