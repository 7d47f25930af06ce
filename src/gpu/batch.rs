//! Gathering dispatches into short submissions.

use super::{Dispatch, Gpu, Job, Kernel, PingPong, Plane};
use crate::kernels::runs;
use crate::{Monitor, Result};

/// On tiny grids it is the number of dispatches, not their work, that takes time.
const MAX_DISPATCHES: u64 = 256;

pub(crate) struct Batch<'a> {
    pub gpu: &'a Gpu,
    pub monitor: &'a Monitor,
    pub encoder: wgpu::CommandEncoder,
    work: u64,
}

/// Commands that advance a layer from one plane into the other.
pub(crate) type Round<'a> = Box<dyn Fn(&mut Batch) -> Result<()> + 'a>;

impl<'a> Batch<'a> {
    /// Runs `record`, and submits what it leaves.
    pub fn with(
        gpu: &'a Gpu,
        monitor: &'a Monitor,
        record: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut batch = Self { gpu, monitor, encoder: gpu.encoder(), work: 0 };
        record(&mut batch)?;
        gpu.submit(batch.encoder)
    }

    pub fn run(&mut self, dispatches: &[Dispatch]) -> Result<()> {
        let budget = self.gpu.tuning.submission_work;
        for dispatch in dispatches {
            let work = dispatch.work.max(budget / MAX_DISPATCHES);
            if self.work > 0 && self.work + work > budget {
                self.gpu.submit(std::mem::replace(&mut self.encoder, self.gpu.encoder()))?;
                self.work = 0;
                self.monitor.check()?;
            }
            dispatch.record(&mut self.encoder);
            self.work += work;
        }
        Ok(())
    }

    /// Runs a kernel over the whole grid, once.
    pub fn sweep(&mut self, kernel: &Kernel, job: &Job) -> Result<()> {
        self.run(&kernel.bands(self.gpu, job, 0..job.size.height)?)
    }

    /// Advances a layer by `total` steps, `fused` at a time. `plan` is asked once for each direction and count.
    pub fn ping_pong(
        &mut self,
        layer: &mut PingPong,
        [total, fused]: [u32; 2],
        plan: impl Fn(u32, &Plane, &Plane) -> Result<Round<'a>>,
    ) -> Result<()> {
        let mut rounds: [Option<(u32, Round)>; 2] = [None, None];
        for (done, count) in runs(total, fused) {
            self.monitor.report(done, total)?;
            let round = match rounds[0].take() {
                Some((planned, round)) if planned == count => round,
                _ => plan(count, &layer.front.clone(), &layer.back(self.gpu)?)?,
            };
            round(self)?;
            rounds = [rounds[1].take(), Some((count, round))];
            layer.swap();
        }
        Ok(())
    }
}
