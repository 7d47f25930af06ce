//! What a kernel's twin, which is its Rust version, needs in order to run on every core of the CPU.
//!
//! A twin is given a [`Job`]. Most twins call [`Job::points`] or [`Job::rows`], which divide the result among rayon's
//! threads. The functions that this module exports give the same bits as those of the same name under `wgsl/common`.

mod angle;
mod arithmetic;
mod lattice;
mod sampling;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::Pod;
use glam::IVec2;
use rayon::prelude::*;

pub use angle::{ARCTANGENTS, DEGREE};
pub use arithmetic::{
    Input, WHOLE, WHOLE_IN_LOW_BITS, above, excess_bits, hypot, lerp, log_of, part_of, ramp, root,
};
pub use lattice::Lattice;
pub use sampling::{bounded_cubic, sag};

use super::MAX_INPUTS;
use crate::base::{Grid, Monitor, Result};

/// Compiles `$work` for each SIMD level and runs the best that this CPU has.
/// What it calls must be `#[inline(always)]` to be compiled likewise.
macro_rules! vectorised {
    ($simd:pat => $work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $work)
    };
}
pub(crate) use vectorised;

/// The processor's name and the number of threads that the twins use, as text for a report.
pub fn name() -> String {
    let wanted = sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing());
    let system = sysinfo::System::new_with_specifics(wanted).ok();
    let brand =
        system.as_ref().and_then(|system| system.cpus().first()).map_or("CPU", |cpu| cpu.brand().trim());
    format!("{brand}, {} threads", rayon::current_num_threads())
}

/// The least work, counted in words copied, for which it is worth waking another thread.
pub const WORDS_PER_TASK: usize = 1 << 15;

/// What a twin reads and writes.
pub struct Job<'a> {
    /// The fields that are read, in the order of the shader's `#input` numbers. Any left over are empty.
    pub inputs: [Input<'a>; MAX_INPUTS],
    /// The field that is written.
    pub result: &'a mut Grid,
    pub monitor: &'a Monitor,
    pub status: &'a Status,
    /// The work of writing one word, as a multiple of the work of copying one.
    pub(super) cost: usize,
}

/// Whether a twin has saturated, that is, has clamped a value to the range of fixed point. Its threads share this.
#[derive(Default)]
pub struct Status(AtomicBool);

impl Status {
    /// Records that a value was clamped, if `saturated` is true.
    pub fn note_saturation(&self, saturated: bool) {
        if saturated {
            self.0.store(true, Relaxed);
        }
    }

    pub(super) fn has_saturated(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Job<'_> {
    /// The result's last column and row, which is its south-east corner.
    pub fn last(&self) -> IVec2 {
        self.result.size.sides().as_ivec2() - 1
    }

    /// Calls `work(y, row)` for each row of the result, in parallel. Once the run is cancelled, the rest are skipped.
    pub fn rows<T: Pod + Send>(self, work: impl Fn(i32, &mut [T]) + Sync) -> Result<()> {
        let values: &mut [T] = bytemuck::cast_slice_mut(&mut self.result.words);
        let length = values.len() / self.result.size.height as usize;
        let rows =
            values.par_chunks_exact_mut(length).with_min_len(WORDS_PER_TASK.div_ceil(length * self.cost));
        rows.enumerate().for_each(|(y, row)| {
            if self.monitor.check().is_ok() {
                work(y as i32, row);
            }
        });
        self.monitor.check()
    }

    /// Sets each point of the result to `new_value(point, old value)`, in parallel.
    pub fn points<T: Pod + Send>(self, new_value: impl Fn(IVec2, T) -> T + Sync) -> Result<()> {
        self.rows(|y, row| (0..).zip(row).for_each(|(x, value)| *value = new_value(IVec2::new(x, y), *value)))
    }

    /// The number of rows to give each task, for a twin that makes its own tasks. It is `max_rows`, or as little as a
    /// quarter of that if threads would otherwise be idle.
    pub fn rows_per_task(&self, max_rows: usize) -> usize {
        let rows_per_thread = (self.result.size.height as usize).div_ceil(rayon::current_num_threads());
        rows_per_thread.clamp(max_rows / 4, max_rows)
    }
}
