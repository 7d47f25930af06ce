//! Fields: the grids of words that kernels read and write, on either backend.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::Backend;
use super::cpu::WORDS_PER_TASK;
use super::gpu::GpuGrid;
use crate::base::{Grid, Packing, Result, Size};

/// The words in a memory page of 4 KiB, which is the smallest in common use.
const WORDS_PER_PAGE: usize = 1024;

/// A grid of words on one backend. Cloning is cheap: clones share the words, and an
/// [`Executor`](super::Executor) copies shared words before it writes to them.
#[derive(Clone)]
pub struct Field {
    /// The width and height, in points.
    pub size: Size,
    /// How the points of a row lie in its words.
    pub format: Packing,
    version: u64,
    origin: u64,
    data: Arc<Data>,
}

/// A field's words, where its backend keeps them.
pub enum Data {
    Cpu(Grid),
    Gpu(GpuGrid),
}

/// A number that no field in this process has had as its version. It is never [`Field::ZEROS`].
fn next_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(Field::ZEROS + 1);
    NEXT.fetch_add(1, Relaxed)
}

impl Field {
    /// The origin of a new field of zeros.
    pub const ZEROS: u64 = 0;

    /// A field of zeros. `label` names its buffer in a GPU debugger.
    pub(super) fn zeros(backend: &Backend, label: &str, size: Size, format: Packing) -> Result<Self> {
        let data = match backend {
            Backend::Cpu => Data::Cpu(Grid::zeros(size, format)?),
            Backend::Gpu(gpu) => Data::Gpu(GpuGrid::new(gpu, label, size, GpuGrid::pitch(size, format))?),
        };
        Ok(Self { size, format, version: next_version(), origin: Self::ZEROS, data: data.into() })
    }

    /// A field of four zeros, for a reduction's totals or an executor's status.
    pub(super) fn totals(backend: &Backend, label: &str) -> Result<Self> {
        Self::zeros(backend, label, Size { width: 4, height: 1 }, Packing::WORD)
    }

    /// A number that changes whenever the field is written. Two fields with one version hold the same words.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// A number that two fields of one size and format share only if they hold the same words. Unlike a version, it can
    /// be shared by fields that were made separately in the same way. A write sets it to the new version.
    pub fn origin(&self) -> u64 {
        self.origin
    }

    /// Sets [`Field::origin`], to a hash of all that decided the words.
    pub fn set_origin(&mut self, origin: u64) {
        self.origin = origin;
    }

    /// Whether a clone of this field exists, which a write must not change.
    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.data) > 1
    }

    /// The words, to be written. This gives the field a new version, and panics if it is shared.
    pub(super) fn write(&mut self) -> &mut Data {
        self.version = next_version();
        self.origin = self.version;
        Arc::get_mut(&mut self.data).expect("a field is copied before it is written")
    }

    /// Copies all the rows to the top of `target`, which may have more, and returns `target`.
    pub(super) fn copy_to(&self, mut target: Self) -> Result<Self> {
        match (&*self.data, target.write()) {
            (Data::Cpu(from), Data::Cpu(to)) => to.words[..from.words.len()].copy_from_slice(&from.words),
            (Data::Gpu(from), Data::Gpu(to)) => {
                let mut encoder = to.gpu.encoder("copy on write");
                from.copy_rows(&mut encoder, &(0..self.size.height), &to.buffer, 0);
                to.gpu.submit(encoder)?;
            }
            _ => unreachable!("a field stays on its backend"),
        }
        Ok(target)
    }

    /// The words, read back if they are on a GPU.
    pub async fn read(&self) -> Result<Cow<'_, Grid>> {
        match &*self.data {
            Data::Cpu(grid) => Ok(Cow::Borrowed(grid)),
            Data::Gpu(gpu_grid) => {
                let mut grid = Grid::zeros(self.size, self.format)?;
                gpu_grid.read(&mut grid.words).await?;
                Ok(Cow::Owned(grid))
            }
        }
    }

    /// The words, if they are in the host's memory.
    pub fn grid(&self) -> Option<&Grid> {
        if let Data::Cpu(grid) = &*self.data { Some(grid) } else { None }
    }

    /// The storage buffer, if the field is on a GPU.
    pub fn gpu_grid(&self) -> Option<&GpuGrid> {
        if let Data::Gpu(gpu_grid) = &*self.data { Some(gpu_grid) } else { None }
    }
}

impl Data {
    /// Writes a zero to each memory page of a new field of zeros, on the CPU. Otherwise the operating system would
    /// map each page once when it is first read, and again when it is first written.
    pub fn claim_pages(&mut self) {
        let Self::Cpu(grid) = self else { return };
        grid.words.par_chunks_mut(WORDS_PER_TASK).for_each(|part| {
            for word in part.iter_mut().step_by(WORDS_PER_PAGE) {
                *word = 0;
            }
        });
    }
}
