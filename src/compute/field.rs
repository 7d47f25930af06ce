//! A grid of words on either backend.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::gpu::Plane;
use crate::base::{Format, Grid, Result, Size};
use crate::compute::Backend;

/// Clones share the words, which an [`Executor`](super::Executor) copies before it writes to them.
#[derive(Clone)]
pub struct Field {
    pub size: Size,
    pub format: Format,
    version: u64,
    data: Arc<Data>,
}

pub enum Data {
    Cpu(Grid),
    Gpu(Plane),
}

fn next_version() -> u64 {
    static LATEST: AtomicU64 = AtomicU64::new(0);
    LATEST.fetch_add(1, Relaxed)
}

impl Field {
    pub(super) fn zeros(backend: &Backend, label: &str, size: Size, format: Format) -> Result<Self> {
        let data = match backend {
            Backend::Cpu => Data::Cpu(Grid::zeros(size, format)?),
            Backend::Gpu(gpu) => Data::Gpu(Plane::new(gpu, label, size, Plane::pitch(size, format))?),
        };
        Ok(Self { size, format, version: next_version(), data: data.into() })
    }

    /// Four words, for a reduction or a status.
    pub(super) fn totals(backend: &Backend, label: &str) -> Result<Self> {
        Self::zeros(backend, label, Size { width: 4, height: 1 }, Format::WORD)
    }

    /// Two fields with one version hold the same words.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.data) > 1
    }

    /// Gives it a new version. It must not be shared.
    pub(super) fn write(&mut self) -> &mut Data {
        self.version = next_version();
        Arc::get_mut(&mut self.data).expect("a field is copied before it is written")
    }

    /// `blank` may have more rows.
    pub(super) fn copy_to(&self, mut blank: Self) -> Result<Self> {
        match (blank.write(), &*self.data) {
            (Data::Cpu(to), Data::Cpu(from)) => to.words[..from.words.len()].copy_from_slice(&from.words),
            (Data::Gpu(to), Data::Gpu(from)) => {
                let mut encoder = to.gpu.encoder("copy on write");
                from.copy_rows(&mut encoder, &(0..self.size.height), &to.buffer, 0);
                to.gpu.submit(encoder)?;
            }
            _ => unreachable!("a field stays on its backend"),
        }
        Ok(blank)
    }

    /// The words, read back if they are on a GPU.
    pub async fn read(&self) -> Result<Cow<'_, Grid>> {
        match &*self.data {
            Data::Cpu(grid) => Ok(Cow::Borrowed(grid)),
            Data::Gpu(plane) => {
                let mut grid = Grid::zeros(self.size, self.format)?;
                plane.read(&mut grid.words).await?;
                Ok(Cow::Owned(grid))
            }
        }
    }

    pub fn grid(&self) -> Option<&Grid> {
        if let Data::Cpu(grid) = &*self.data { Some(grid) } else { None }
    }

    pub fn plane(&self) -> Option<&Plane> {
        if let Data::Gpu(plane) = &*self.data { Some(plane) } else { None }
    }
}

impl Data {
    /// For new zeros. The system would otherwise map each page once to be read, and again to be written.
    pub fn claim_pages(&mut self) {
        if let Self::Cpu(grid) = self {
            let parts = grid.words.par_chunks_mut(super::cpu::WORDS_PER_TASK);
            parts.for_each(|part| part.iter_mut().step_by(1024).for_each(|word| *word = 0));
        }
    }
}
