//! Running a kernel's twin on every core.

mod arithmetic;
mod lattice;
mod sampling;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::Pod;
use glam::IVec2;
use rayon::prelude::*;

pub use arithmetic::{
    Input, WHOLE, WHOLE_IN_LOW_BITS, above, excess_bits, hypot, lerp, log_of, part_of, ramp, root,
};
pub use lattice::Lattice;
pub use sampling::{bounded_cubic, sag};

use super::kernel::MAX_INPUTS;
use crate::base::{Grid, Monitor, Result};
use crate::compute::{Field, Kernel};

/// Compiles `$work` for each SIMD level and runs the best that this CPU has.
/// What it calls must be `#[inline(always)]` to be compiled likewise.
macro_rules! vectorised {
    ($simd:pat => $work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $work)
    };
}
pub(crate) use vectorised;

/// The processor's name, and the threads that the twins use.
pub fn name() -> String {
    let wanted = sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing());
    let system = sysinfo::System::new_with_specifics(wanted).ok();
    let brand =
        system.as_ref().and_then(|system| system.cpus().first()).map_or("CPU", |cpu| cpu.brand().trim());
    format!("{brand}, {} threads", rayon::current_num_threads())
}

/// Less work than copying this many words is not worth another thread's waking.
pub const WORDS_PER_TASK: usize = 1 << 15;

/// What a twin reads and writes.
pub struct Job<'a> {
    pub inputs: [Input<'a>; MAX_INPUTS],
    pub result: &'a mut Grid,
    pub monitor: &'a Monitor,
    pub status: &'a Status,
    cost: usize,
}

#[derive(Default)]
pub struct Status(AtomicBool);

impl Status {
    /// Says whether a value was held to the range of fixed point.
    pub fn note_saturation(&self, saturated: bool) {
        if saturated {
            self.0.store(true, Relaxed);
        }
    }
}

/// Says whether a value saturated.
pub fn run(kernel: &impl Kernel, fields: &[&Field], result: &mut Grid, monitor: &Monitor) -> Result<bool> {
    let mut inputs = [Input::default(); MAX_INPUTS];
    for (index, field) in fields.iter().enumerate() {
        inputs[index] = Input { size: field.size, words: field.grid().expect("it is on the CPU").signed() };
    }
    let status = Status::default();
    kernel.cpu(Job { inputs, result, monitor, status: &status, cost: kernel.footprint().cost as usize })?;
    Ok(status.0.into_inner())
}

impl Job<'_> {
    /// The result's south-east point.
    pub fn last(&self) -> IVec2 {
        self.result.size.sides().as_ivec2() - 1
    }

    /// Calls `work` with each row's index and content.
    pub fn rows<T: Pod + Send>(self, work: impl Fn(i32, &mut [T]) + Sync) -> Result<()> {
        let values: &mut [T] = bytemuck::cast_slice_mut(&mut self.result.words);
        let length = values.len() / self.result.size.height as usize;
        let rows =
            values.par_chunks_exact_mut(length).with_min_len(WORDS_PER_TASK.div_ceil(length * self.cost));
        rows.enumerate().for_each(|(y, row)| drop(self.monitor.check().map(|()| work(y as i32, row))));
        self.monitor.check()
    }

    /// Sets each point to what `point` makes of its place and its value.
    pub fn points<T: Pod + Send>(self, point: impl Fn(IVec2, T) -> T + Sync) -> Result<()> {
        self.rows(|y, row| (0..).zip(row).for_each(|(x, value)| *value = point(IVec2::new(x, y), *value)))
    }

    /// Rows for each task of a tiled kernel: `most`, unless that would leave threads idle.
    pub fn rows_per_task(&self, most: usize) -> usize {
        (self.result.size.height as usize).div_ceil(rayon::current_num_threads()).clamp(most / 4, most)
    }
}
