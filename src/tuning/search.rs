//! Searching for the shape in which a kernel runs fastest on an adapter.
//!
//! The search first tries one shape of each family. Within the best family it then varies one number of the shape at a
//! time, and keeps the best value of each before it goes on to the next.
//! A shape is checked against the CPU's bytes before it is timed. It is timed in turn with the best shape so far, so
//! that a slow spell of the machine falls on both alike. Every shape has the same work to do, so their times are
//! compared, and no rate is needed.

use serde::Serialize;

use super::kernels::{TUNABLE, Tunable};
use crate::base::{Cause, Error, Monitor, Result, Size, refuse};
use crate::bench::cases::Case;
use crate::bench::{Times, outcome, race, rounded};
use crate::compute::{
    Backend, Gpu,
    gpu::{Shape, Sharing},
};
use crate::platform::console::{note, print};

/// To win, a shape must be this many times as fast as the best so far, twice running. A smaller gain could be luck.
pub const MIN_GAIN: f64 = 1.03;

/// A search for one kernel's fastest shape, and what it has found so far. Its fields are the keys of a report's JSON.
#[derive(Serialize)]
pub struct Search<'a> {
    #[serde(skip)]
    kernel: &'a Tunable,
    #[serde(skip)]
    case: &'a Case,
    #[serde(skip)]
    grid: Size,
    /// The name of the case that is timed.
    name: &'static str,
    /// The grid's width and height.
    size: [u32; 2],
    /// The shapes in the order in which they were tried. The first is the one that the search started from.
    pub tried: Vec<Attempt>,
    /// The fastest shape so far.
    pub best: Shape,
}

/// What became of one shape.
#[derive(Serialize)]
pub struct Attempt {
    pub shape: Shape,
    /// Whether it gave the CPU's bytes. If not, it was not timed.
    pub agrees: bool,
    times: Option<Times>,
    /// The times of the best shape before it, which were taken in turn with its own.
    times_to_beat: Option<Times>,
}

impl<'a> Search<'a> {
    /// A search on `case` that starts from the kernel's shape on `gpu`.
    pub fn new(kernel: &'a Tunable, case: &'a Case, grid: Size, gpu: &Gpu) -> Self {
        let best = (kernel.shape)(&gpu.tuning);
        Self { kernel, case, grid, name: case.name, size: grid.sides().into(), tried: Vec::new(), best }
    }

    /// Tries the shapes, and prints a line for each. What it has found is kept if it fails or is cancelled.
    pub async fn run(&mut self, gpu: &Gpu, monitor: &Monitor) -> Result<()> {
        let Self { kernel, case, grid, best: first, .. } = *self;
        let expected = outcome(case, grid, &Backend::Cpu, monitor).await?;
        if outcome(case, grid, &Backend::Gpu(gpu.clone()), monitor).await? != expected {
            let problem =
                format!("{} gives wrong bytes for {}: `terrakiln check` says more", gpu.name(), case.name);
            return Err(Error::system(problem).because(Cause::Gpu));
        }

        let caveat = if gpu.is_software() { ", a software driver" } else { "" };
        print(format_args!("{} at {grid} on {}{caveat}", case.name, gpu.name()))?;
        print(" workgroup  strip rows  fused    sharing  ms a run   the best so far, in turn with it")?;
        let [times, _] = race(case, grid, [gpu; 2], monitor).await?;
        print_line(first, times, "(the shape to beat)")?;
        self.tried.push(Attempt { shape: first, agrees: true, times: Some(times), times_to_beat: None });

        for family in kernel.families {
            self.try_shape(family.start, &expected, gpu, monitor).await?;
        }
        let family = kernel.family_of(self.best).expect("every built-in shape is in a family");
        for (field, values) in family.choices() {
            let start = self.best;
            for value in values {
                let mut shape = start;
                *field(&mut shape) = *value;
                self.try_shape(shape, &expected, gpu, monitor).await?;
            }
        }
        Ok(())
    }

    /// Makes a shape the best so far, if it gives the `expected` digest and is faster. No shape is tried twice.
    async fn try_shape(&mut self, shape: Shape, expected: &str, gpu: &Gpu, monitor: &Monitor) -> Result<()> {
        let Self { kernel, case, grid, .. } = *self;
        let with_shape = kernel.with_shape(gpu, shape);
        // The adapter may lack what the shape needs, and would then run another.
        let is_replaced = (kernel.shape)(&with_shape.tuning) != shape;
        if is_replaced || self.tried.iter().any(|attempt| attempt.shape == shape) {
            return Ok(());
        }
        if outcome(case, grid, &Backend::Gpu(with_shape.clone()), monitor).await? != expected {
            note(format_args!("warning: {shape} gives wrong bytes on this driver, and is left out"));
            self.tried.push(Attempt { shape, agrees: false, times: None, times_to_beat: None });
            return Ok(());
        }
        let with_best = kernel.with_shape(gpu, self.best);
        let wins = |[own, best]: [Times; 2]| best.seconds > MIN_GAIN * own.seconds;
        let mut both = race(case, grid, [&with_shape, &with_best], monitor).await?;
        // A gain counts only if it is seen a second time.
        if wins(both) {
            both = race(case, grid, [&with_shape, &with_best], monitor).await?;
        }
        let [own, to_beat] = both;
        self.tried.push(Attempt { shape, agrees: true, times: Some(own), times_to_beat: Some(to_beat) });
        if wins(both) {
            self.best = shape;
        }
        let remark = if wins(both) { ", now beaten" } else { "" };
        print_line(shape, own, &format!("{}{remark}", rounded(1e3 * to_beat.seconds)))
    }
}

/// Prints one line of the search's table.
fn print_line(shape: Shape, times: Times, remark: &str) -> Result<()> {
    let Shape { workgroup, strip_rows, fused, sharing } = shape;
    let sharing = match sharing {
        Sharing::Nothing => "nothing",
        Sharing::Memory => "memory",
        Sharing::Subgroups => "subgroups",
    };
    let milliseconds = rounded(1e3 * times.seconds);
    print(format_args!("{workgroup:>10}{strip_rows:>12}{fused:>7}{sharing:>11}{milliseconds:>10}   {remark}"))
}

/// Searches the shapes of the kernel that a case of the benchmark runs, and prints the best. Nothing is saved.
pub async fn sweep(case: &Case, size: Size, gpu: &Gpu, monitor: &Monitor) -> Result<()> {
    let Some(kernel) = kernel_of(case) else {
        refuse!("{} has no shape to sweep: name a case of {}", case.name, kernel_names())
    };
    let mut search = Search::new(kernel, case, size, gpu);
    search.run(gpu, monitor).await?;
    print(format_args!("best: {:?}\nin use: {:?}\n", search.best, (kernel.shape)(&gpu.tuning)))
}

/// The names of the kernels that can be tuned, as a list for a message.
pub fn kernel_names() -> String {
    TUNABLE.each_ref().map(|kernel| kernel.case.name).join(", ")
}

/// The kernel that a case's step runs, if that is one that can be tuned.
pub fn kernel_of(case: &Case) -> Option<&'static Tunable> {
    match case.op()? {
        "islands" => Tunable::named("life"),
        op => Tunable::named(op),
    }
}
