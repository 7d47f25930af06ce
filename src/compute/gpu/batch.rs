//! Gathering commands into short submissions.

use std::borrow::Borrow;
use std::ops::Range;

use super::{PipelineKey, Plane, Readback};
use crate::base::{Monitor, Result};
use crate::compute::Gpu;

/// On tiny grids it is the number of dispatches, not their work, that takes time.
const MAX_DISPATCHES: u64 = 256;

/// A piece of a kernel's work, which can be run any number of times.
pub enum Command {
    Dispatch(Dispatch),
    /// Rows of one plane, to another from the given row on.
    CopyRows(Plane, Range<u32>, Plane, u32),
    Clear(wgpu::Buffer),
    /// Reports how much is done, and of how much.
    Progress(u32, u32),
}

pub struct Dispatch {
    pub(super) key: PipelineKey,
    pub(super) bindings: wgpu::BindGroup,
    pub(super) workgroups: u32,
    pub(super) work: u64,
}

impl Dispatch {
    pub(super) fn record(&self, pipeline: &wgpu::ComputePipeline, pass: &mut wgpu::ComputePass) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(self.workgroups, 1, 1);
    }
}

pub(super) fn begin_pass(encoder: &mut wgpu::CommandEncoder) -> wgpu::ComputePass<'static> {
    let pass = wgpu::ComputePassDescriptor { label: Some("kernels"), timestamp_writes: None };
    encoder.begin_compute_pass(&pass).forget_lifetime()
}

pub struct Batch {
    gpu: Gpu,
    monitor: Monitor,
    /// Dispatches that follow one another share a pass, which costs more than a small one does.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: Option<wgpu::CommandEncoder>,
    work: u64,
}

impl Batch {
    pub fn new(gpu: &Gpu, monitor: &Monitor) -> Self {
        Self { gpu: gpu.clone(), monitor: monitor.clone(), pass: None, encoder: None, work: 0 }
    }

    pub async fn run(mut self, commands: impl Iterator<Item = Command>) -> Result<()> {
        self.record(commands).await?;
        self.submit().await
    }

    fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        self.encoder.get_or_insert_with(|| self.gpu.encoder("kernels"))
    }

    /// Submits whenever enough has gathered.
    pub async fn record(&mut self, commands: impl IntoIterator<Item = impl Borrow<Command>>) -> Result<()> {
        let budget = self.gpu.tuning.submission_work();
        for command in commands {
            match command.borrow() {
                Command::Dispatch(dispatch) => {
                    let work = dispatch.work.max(budget / MAX_DISPATCHES);
                    if self.work > 0 && self.work + work > budget {
                        self.submit().await?;
                        self.monitor.check()?;
                    }
                    let pipeline = self.gpu.pipeline(&dispatch.key).await?;
                    let pass = self.pass.take().unwrap_or_else(|| begin_pass(self.encoder()));
                    dispatch.record(&pipeline, self.pass.insert(pass));
                    self.work += work;
                }
                Command::CopyRows(from, rows, to, top) => {
                    from.copy_rows(self.encoder(), rows, &to.buffer, *top)
                }
                Command::Clear(buffer) => self.encoder().clear_buffer(buffer, 0, None),
                Command::Progress(done, total) => self.monitor.report(*done, *total)?,
            }
        }
        Ok(())
    }

    /// Submits what has gathered, and in the same go asks for a plane.
    pub fn read(&mut self, plane: &Plane) -> Result<Readback> {
        (self.work, self.pass) = (0, None);
        let encoder = self.encoder.take().unwrap_or_else(|| self.gpu.encoder("readback"));
        let rows = 0..plane.size.height;
        Readback::after(encoder, &self.gpu, plane.bytes(rows.end), |encoder, staging| {
            plane.copy_rows(encoder, &rows, staging, 0)
        })
    }

    pub async fn submit(&mut self) -> Result<()> {
        (self.work, self.pass) = (0, None);
        self.encoder.take().map_or(Ok(()), |encoder| self.gpu.submit(encoder))?;
        self.gpu.throttle().await
    }
}
