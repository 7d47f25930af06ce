//! The layers in storage buffers, and the WGSL kernels that step them.

mod batch;
pub(crate) mod device;
mod fault;
pub(crate) mod field;
pub(crate) mod guard;
mod kernel;
mod life;
mod measure;
mod plane;
pub(crate) mod pointwise;
mod readback;
pub(crate) mod shader;
#[cfg(all(test, feature = "cli"))]
mod shader_tests;
mod smooth;
mod stencil;
pub(crate) mod tuning;

use std::borrow::Cow;

pub(crate) use crate::uniform::uniform;
pub(crate) use batch::{Batch, Round};
pub use device::Gpu;
pub(crate) use kernel::{Dispatch, Job, Kernel};
pub(crate) use measure::Status;
pub(crate) use plane::{PingPong, Plane, cells_pitch, heights_pitch};
pub(crate) use readback::Readback;
pub(crate) use shader::{Shader, shader, uniform_bytes};
pub(crate) use tuning::Shape;

use crate::kernels::{Automaton, Density, FaultLine, Kernels, Measures, Watch};
use crate::random::Key;
use crate::{Cells, Heights, Monitor, Result, Size};

pub(crate) struct GpuGrids {
    pub gpu: Gpu,
    size: Size,
    monitor: Monitor,
    heights: Option<PingPong>,
    cells: Option<PingPong>,
    pub status: wgpu::Buffer,
}

fn allocated<'a>(
    slot: &'a mut Option<PingPong>,
    gpu: &Gpu,
    size: Size,
    pitch: u32,
) -> Result<&'a mut PingPong> {
    match slot {
        Some(layer) => Ok(layer),
        None => Ok(slot.insert(PingPong::new(Plane::new(gpu, size, pitch)?))),
    }
}

impl GpuGrids {
    pub fn new(gpu: &Gpu, size: Size, monitor: Monitor) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            size,
            monitor,
            heights: None,
            cells: None,
            status: gpu.storage(Status::BYTES)?,
        })
    }

    pub fn duplicate(&self, monitor: Monitor) -> Result<Self> {
        let (mut copy, mut encoder) = (Self::new(&self.gpu, self.size, monitor)?, self.gpu.encoder());
        encoder.copy_buffer_to_buffer(&self.status, 0, &copy.status, 0, None);
        for (from, to) in [(&self.heights, &mut copy.heights), (&self.cells, &mut copy.cells)] {
            if let Some(PingPong { front, .. }) = from {
                encoder.copy_buffer_to_buffer(
                    &front.buffer,
                    0,
                    &allocated(to, &self.gpu, self.size, front.pitch)?.front.buffer,
                    0,
                    None,
                );
            }
        }
        self.gpu.submit(encoder).map(|()| copy)
    }

    /// The heights, with no back buffer left beside them.
    pub fn take_heights(&mut self) -> Result<Plane> {
        let plane = self.heights_plane();
        self.heights = None;
        plane
    }

    pub fn put_heights(&mut self, plane: Plane) {
        self.heights = Some(PingPong::new(plane));
    }

    pub fn heights_plane(&mut self) -> Result<Plane> {
        Ok(allocated(&mut self.heights, &self.gpu, self.size, heights_pitch(self.size))?.front.clone())
    }

    pub fn cells_plane(&mut self) -> Result<Plane> {
        Ok(allocated(&mut self.cells, &self.gpu, self.size, cells_pitch(self.size))?.front.clone())
    }

    fn batch(&self, record: impl FnOnce(&mut Batch) -> Result<()>) -> Result<()> {
        Batch::with(&self.gpu, &self.monitor, record)
    }

    /// Starts the reductions. [`Status::read`] takes their bytes.
    pub fn start_measuring(&self) -> Result<Readback> {
        let [heights, cells] =
            [&self.heights, &self.cells].map(|layer| layer.as_ref().map(|layer| &layer.front));
        self.batch(|batch| measure::measure(batch, heights, cells, &self.status))?;
        Readback::of(&self.gpu, &self.status, 0, Status::BYTES)
    }

    /// Frees the back buffers, so that a copy on the host does not make a third.
    fn make_room(&mut self) -> Result<()> {
        self.heights.iter_mut().chain(&mut self.cells).try_for_each(|layer| layer.shrink(&self.gpu))
    }
}

impl Kernels for GpuGrids {
    fn reset(&mut self) -> Result<()> {
        self.batch(|batch| {
            self.heights.iter().chain(&self.cells).try_for_each(|layer| pointwise::reset(batch, &layer.front))
        })
    }

    fn random(&mut self, key: Key, min: i32, max: i32) -> Result<()> {
        let heights = self.heights_plane()?;
        self.batch(|batch| pointwise::random(batch, &heights, key, min, max))
    }

    fn fault(&mut self, lines: &[FaultLine]) -> Result<()> {
        let heights = self.heights_plane()?;
        self.batch(|batch| fault::fault(batch, &heights, &self.status, lines))
    }

    fn smooth(&mut self, passes: u32) -> Result<()> {
        let heights = allocated(&mut self.heights, &self.gpu, self.size, heights_pitch(self.size))?;
        Batch::with(&self.gpu, &self.monitor, |batch| smooth::smooth(batch, heights, passes))
    }

    fn seed_cells(&mut self, key: Key, density: Density) -> Result<()> {
        let cells = self.cells_plane()?;
        self.batch(|batch| pointwise::seed(batch, &cells, key, density))
    }

    fn life(&mut self, automaton: Automaton, generations: u32) -> Result<()> {
        let cells = allocated(&mut self.cells, &self.gpu, self.size, cells_pitch(self.size))?;
        Batch::with(&self.gpu, &self.monitor, |batch| life::life(batch, cells, automaton, generations))
    }

    fn mirror(&mut self) -> Result<()> {
        let (cells, heights) = (self.cells_plane()?, self.heights_plane()?);
        self.batch(|batch| pointwise::mirror(batch, &cells, &heights))
    }

    fn free_heights(&mut self) {
        self.heights = None;
    }

    fn heights(&mut self) -> Result<Cow<'_, Heights>> {
        self.make_room()?;
        let mut heights = Heights::flat(self.size)?;
        self.heights_plane()?.read(&self.gpu, bytemuck::cast_slice_mut(&mut heights.raw))?;
        Ok(Cow::Owned(heights))
    }

    fn cells(&mut self) -> Result<Cow<'_, Cells>> {
        self.make_room()?;
        let mut cells = Cells::dead(self.size)?;
        self.cells_plane()?.read(&self.gpu, &mut cells.words)?;
        Ok(Cow::Owned(cells))
    }

    fn stamp(&mut self, rows: &[u32], top: u32, erase: bool) -> Result<()> {
        let cells = self.cells_plane()?;
        let most =
            (self.gpu.limits.max_storage_buffer_binding_size / cells.bytes(1)).clamp(1, 1 << 16) as usize;
        let mut parts = (top..).step_by(most).zip(rows.chunks(most * cells.pitch as usize));
        self.batch(|batch| {
            parts.try_for_each(|(top, rows)| pointwise::stamp(batch, &cells, rows, top, erase))
        })
    }

    fn watch(&mut self) -> Result<Watch> {
        let cells = allocated(&mut self.cells, &self.gpu, self.size, cells_pitch(self.size))?;
        let (earlier, cells) = (cells.back(&self.gpu)?, cells.front.clone());
        self.batch(|batch| measure::watch(batch, &cells, &earlier, &self.status))?;
        Ok(Status::read_watch(&Readback::of(&self.gpu, &self.status, 0, Status::BYTES)?.wait(&self.gpu)?))
    }

    fn measure(&mut self) -> Result<Measures> {
        Ok(Status::read(&self.start_measuring()?.wait(&self.gpu)?))
    }
}
