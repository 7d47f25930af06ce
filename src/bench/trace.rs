//! What a graphics card would be asked to do for a case, as JSON. `scripts/kernel-costs` turns that into a table.
//!
//! The case runs on whatever adapter there is, with the shapes that are built in for a discrete card. Nothing is timed.

use serde::Serialize;

use super::cases::Case;
use super::trial::Trial;
use super::{check_agreement, outcome};
use crate::base::{Monitor, Result, Size};
use crate::compute::gpu::PipelineUse;
use crate::compute::{Backend, Gpu};

/// One run of a case's work.
#[derive(Serialize)]
pub struct CaseTrace {
    case: &'static str,
    size: [u32; 2],
    /// The cell updates of the run, or its number of frames or layouts. It is 1 for work that is counted in runs.
    amount: f64,
    submissions: u64,
    waits: u64,
    kernels: Vec<KernelTrace>,
}

/// One pipeline's source, and the totals that [`PipelineUse`] describes.
#[derive(Serialize)]
struct KernelTrace {
    shader: &'static str,
    entry: &'static str,
    constants: Vec<(&'static str, u32)>,
    dispatches: u64,
    indirect: u64,
    invocations: u64,
    widest: u64,
    bytes: Vec<u64>,
    wgsl: String,
}

impl From<PipelineUse> for KernelTrace {
    fn from(PipelineUse { key, dispatches, indirect, invocations, widest, bytes }: PipelineUse) -> Self {
        Self {
            shader: key.shader.name,
            entry: key.entry,
            wgsl: key.shader.source(&key.variant),
            constants: key.variant.constants,
            dispatches,
            indirect,
            invocations,
            widest,
            bytes: bytes.into(),
        }
    }
}

/// Traces one run of a case with a card's shapes. It is an error if those do not give the CPU's bytes.
pub async fn trace(case: &Case, size: Size, gpu: &Gpu, monitor: &Monitor) -> Result<CaseTrace> {
    let gpu = gpu.shaped_as_card();
    let mut trial = Trial::tuned(case, size, &Backend::Gpu(gpu.clone()), monitor)?;
    if case.runs_on_cpu() {
        let expected = outcome(case, size, &Backend::Cpu, monitor).await?;
        check_agreement(std::slice::from_mut(&mut trial), &expected).await?;
    }
    trial.prepare().await?;
    gpu.start_trace();
    trial.run().await?;
    let trace = gpu.take_trace();
    Ok(CaseTrace {
        case: case.name,
        size: size.sides().into(),
        amount: trial.amount().await?.count,
        submissions: trace.submissions,
        waits: trace.waits,
        kernels: trace.pipelines.into_iter().map(KernelTrace::from).collect(),
    })
}
