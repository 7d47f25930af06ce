//! Gathering a kernel's commands into submissions that are short enough to be cancelled between.

use std::borrow::Borrow;
use std::ops::Range;

use super::device::{BindGroup, Buffer, CommandEncoder, KernelPass};
use super::trace::BoundBytes;
use super::{Gpu, GpuGrid, PipelineKey, Readback};
use crate::base::{Monitor, Result};

/// The most dispatches in one submission. On tiny grids it is their number, and not their work, that takes time.
const MAX_DISPATCHES: u64 = 256;

/// A piece of a kernel's work on a GPU, which can be run any number of times.
pub enum Command {
    /// Runs a shader. A [`Job`](super::Job) makes these.
    Dispatch(Dispatch),
    /// Copies `rows` of `from` into `to`, starting at its row `top`.
    CopyRows { from: GpuGrid, rows: Range<u32>, to: GpuGrid, top: u32 },
    /// Fills a buffer with zeros.
    Clear(Buffer),
    /// Reports progress to the monitor, at the time when this command is recorded.
    Progress { done: u32, total: u32 },
}

/// One run of a shader's entry point, with its buffers bound.
pub struct Dispatch {
    pub(super) key: PipelineKey,
    pub(super) bindings: BindGroup,
    pub(super) workgroups: Workgroups,
    /// An estimate of the time that it takes, counted in words copied.
    pub(super) work: u64,
    /// The number of invocations in all the workgroups, for a trace. It is `None` if only the GPU will know.
    pub(super) invocations: Option<u64>,
    pub(super) bytes: BoundBytes,
}

/// The number of workgroups in a dispatch.
pub(super) enum Workgroups {
    Counted(u32),
    /// The GPU reads the number from this byte of a buffer, where an earlier dispatch has left it.
    Indirect {
        arguments: Buffer,
        offset: u64,
    },
}

/// The commands that have been recorded and not yet submitted. They are lost if the batch is dropped.
pub struct Batch {
    gpu: Gpu,
    monitor: Monitor,
    /// The open compute pass. Dispatches that follow one another share it, since a pass costs more than a small
    /// dispatch does.
    pass: Option<KernelPass>,
    /// The recorded commands, or `None` if there are none.
    encoder: Option<CommandEncoder>,
    /// The work of the recorded dispatches, counted in words copied.
    work: u64,
}

impl Batch {
    pub fn new(gpu: &Gpu, monitor: &Monitor) -> Self {
        Self { gpu: gpu.clone(), monitor: monitor.clone(), pass: None, encoder: None, work: 0 }
    }

    /// Records these commands, and submits them all.
    pub async fn run(mut self, commands: impl Iterator<Item = Command>) -> Result<()> {
        self.record(commands).await?;
        self.submit().await
    }

    /// Records commands, and submits whenever a submission's worth has gathered. The last few stay in the batch.
    pub async fn record(&mut self, commands: impl IntoIterator<Item = impl Borrow<Command>>) -> Result<()> {
        for command in commands {
            match command.borrow() {
                Command::Dispatch(dispatch) => self.record_dispatch(dispatch).await?,
                Command::CopyRows { from, rows, to, top } => {
                    from.copy_rows(self.encoder(), rows, &to.buffer, *top)
                }
                Command::Clear(buffer) => self.encoder().clear_buffer(buffer, 0, None),
                Command::Progress { done, total } => self.monitor.report(*done, *total)?,
            }
        }
        Ok(())
    }

    async fn record_dispatch(&mut self, dispatch: &Dispatch) -> Result<()> {
        let mut is_dry = false;
        self.gpu.traced(|trace| {
            trace.add(&dispatch.key, dispatch.invocations, &dispatch.bytes);
            is_dry = trace.is_dry;
        });
        if is_dry {
            return Ok(());
        }
        let budget = self.gpu.tuning.submission_work();
        let work = dispatch.work.max(budget / MAX_DISPATCHES);
        if self.work > 0 && self.work + work > budget {
            self.submit().await?;
            self.monitor.check()?;
        }
        let pipeline = self.gpu.pipeline(&dispatch.key).await?;
        let mut pass = self.pass.take().unwrap_or_else(|| KernelPass::begin(self.encoder()));
        match &dispatch.workgroups {
            Workgroups::Counted(count) => pass.dispatch(&pipeline, &dispatch.bindings, *count),
            Workgroups::Indirect { arguments, offset } => {
                pass.dispatch_indirect(&pipeline, &dispatch.bindings, arguments, *offset)
            }
        }
        self.pass = Some(pass);
        self.work += work;
        Ok(())
    }

    /// The encoder, ready for another command. This ends the open compute pass.
    fn encoder(&mut self) -> &mut CommandEncoder {
        self.pass = None;
        self.encoder.get_or_insert_with(|| self.gpu.encoder("kernels"))
    }

    /// Empties the batch, and returns the commands that it held.
    fn take_commands(&mut self) -> Option<CommandEncoder> {
        self.work = 0;
        self.pass = None;
        self.encoder.take()
    }

    /// Submits what has been recorded, and in the same submission starts to read a GPU grid back.
    pub fn read(&mut self, gpu_grid: &GpuGrid) -> Result<Readback> {
        let encoder = self.take_commands().unwrap_or_else(|| self.gpu.encoder("readback"));
        let rows = 0..gpu_grid.size.height;
        Readback::after(encoder, &self.gpu, gpu_grid.bytes(rows.end), |encoder, staging| {
            gpu_grid.copy_rows(encoder, &rows, staging, 0)
        })
    }

    /// Submits what has been recorded. It waits only if the GPU has fallen several submissions behind.
    pub async fn submit(&mut self) -> Result<()> {
        if let Some(encoder) = self.take_commands() {
            self.gpu.submit(encoder)?;
        }
        self.gpu.throttle().await
    }
}
