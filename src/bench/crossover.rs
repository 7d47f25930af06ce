//! Timing one case at ever larger sizes, to find the size at which the GPU overtakes the CPU.
//!
//! A GPU takes a fixed time to start on any work, so the CPU wins on a grid that is small enough.

use serde::Serialize;

use super::Benchmark;
use super::cases::Case;
use super::counting::Unit;
use super::row::Row;
use super::trial::CodePath;
use crate::base::{Error, Monitor, Result, Size, refuse};

/// The names of the cases that are timed if none is named.
pub const DEFAULT_CASES: [&str; 4] = ["life", "smooth", "noise", "erode"];
/// The sides of the grids, from one that fits in a few workgroups to one that keeps any GPU busy.
const SIDES: [u32; 8] = [64, 128, 256, 512, 1024, 2048, 4096, 8192];
/// Unless the user gives the last size, no larger one follows a run of this many seconds. By then the time to start is
/// lost in the time to work, and the next size would take four times as long.
const LONG_RUN_SECONDS: f64 = 0.25;

/// One case's figures at several sizes. Its fields are the keys of the JSON.
#[derive(Serialize)]
pub struct Crossover {
    pub(super) name: &'static str,
    /// The least size at which the GPU was the faster, as it was at every larger one.
    gpu_faster_from: Option<[u32; 2]>,
    /// The figures at each size, from the smallest.
    pub rows: Vec<Row>,
}

impl Crossover {
    /// A crossover with no figures yet.
    pub fn new(case: &Case) -> Self {
        Self { name: case.name, gpu_faster_from: None, rows: Vec::new() }
    }

    /// Refuses a case that cannot have a crossover.
    pub fn check(case: &Case) -> Result<()> {
        match case.unit {
            Unit::Frames => refuse!("{} has no crossover, since only a GPU draws frames", case.name),
            Unit::Layouts => refuse!("{} has no crossover, since it does not depend on the grid", case.name),
            Unit::CellUpdates | Unit::Runs => Ok(()),
        }
    }

    /// Times the case at each size, up to `last` if that is given, and passes each row to `show`. The rows so far are
    /// kept if it fails or is cancelled.
    pub async fn measure(
        &mut self,
        case: &Case,
        last: Option<Size>,
        benchmark: &Benchmark<'_>,
        monitor: &Monitor,
        show: impl Fn(&Row) -> Result<()>,
    ) -> Result<()> {
        let benchmark = Benchmark { paths: &[CodePath::Gpu, CodePath::Cpu], ..*benchmark };
        let is_before_last = |size: &Size| last.is_none_or(|last| size.area() < last.area());
        for size in SIDES.into_iter().map(Size::square).filter(is_before_last).chain(last) {
            let row = match benchmark.measure(&[(case, size)], monitor).await {
                // The machine has no room for a size that the user did not ask for.
                Err(Error::Input(_)) if last.is_none() && !self.rows.is_empty() => break,
                rows => rows?.remove(0),
            };
            let is_long = row.paths.values().any(|figures| figures.times.seconds > LONG_RUN_SECONDS);
            show(&row)?;
            self.add(row);
            if is_long && last.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// Adds the row of a size that is larger than those so far.
    fn add(&mut self, row: Row) {
        let is_gpu_faster = row.speed_up_over_cpu().is_some_and(|speed_up| speed_up > 1.0);
        self.gpu_faster_from = is_gpu_faster.then(|| self.gpu_faster_from.unwrap_or(row.size));
        self.rows.push(row);
    }

    /// A sentence that says where the GPU overtakes the CPU.
    pub fn verdict(&self) -> String {
        let name = self.name;
        let Some(last) = self.rows.last() else { return format!("{name}: no size was timed.") };
        match self.rows.iter().position(|row| Some(row.size) == self.gpu_faster_from) {
            None => format!("{name}: the CPU is still the faster at {}.", last.size_text()),
            Some(0) => format!("{name}: WGSL is the faster at every size from {}.", self.rows[0].size_text()),
            Some(index) => {
                let [behind, ahead] = [index - 1, index].map(|index| self.rows[index].size_text());
                format!("{name}: WGSL overtakes the CPU between {behind} and {ahead}.")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::counting::Amount;
    use crate::bench::row::Figures;
    use crate::bench::timing::Times;

    /// The verdict when the GPU takes these times at the first sizes, and the CPU always takes one second.
    fn verdict(gpu_seconds: &[f64]) -> String {
        let case = Case::copying(1);
        let figures = |seconds: f64| Figures::new(Times::new(vec![seconds]), Amount::whole(1));
        let mut crossover = Crossover::new(&case);
        for (side, seconds) in SIDES.into_iter().zip(gpu_seconds) {
            let paths = [(CodePath::Gpu, figures(*seconds)), (CodePath::Cpu, figures(1.0))];
            crossover.add(Row::new(&case, Size::square(side), paths.into(), None));
        }
        crossover.verdict()
    }

    #[test]
    fn the_gpu_overtakes_only_where_it_stays_ahead() {
        assert_eq!(
            verdict(&[0.9, 2.0, 0.5, 0.1]),
            "copy: WGSL overtakes the CPU between 128x128 and 256x256."
        );
        assert_eq!(verdict(&[2.0, 0.5, 1.5]), "copy: the CPU is still the faster at 256x256.");
        assert_eq!(verdict(&[0.5, 0.1]), "copy: WGSL is the faster at every size from 64x64.");
    }
}
