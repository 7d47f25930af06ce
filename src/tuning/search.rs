//! Searching for the shape in which a kernel runs fastest on an adapter.
//!
//! The search first tries one shape of each family. Within the best family it then varies one number of the shape at a
//! time, and keeps the best value of each before it goes on to the next.
//! A shape is checked against the CPU's bytes before it is timed. It is timed in turn with the best shape so far, so
//! that a slow spell of the machine falls on both alike.

use super::kernels::Tunable;
use crate::base::{Cause, Error, Monitor, Result, Size, refuse};
use crate::bench::cases::{Case, Work};
use crate::bench::{outcome, rates, rounded};
use crate::compute::{
    Backend, Gpu,
    gpu::{Shape, Sharing},
};
use crate::platform::console::{note, print};
use crate::recipe::Step;

/// To win, a shape must be this many times as fast as the best so far, twice running. A smaller gain could be luck.
pub const MIN_GAIN: f64 = 1.03;

/// Finds a kernel's fastest shape on `case`, starting from the one that `gpu` has. It prints a line for each shape.
pub async fn search(
    kernel: &Tunable,
    case: &Case,
    size: Size,
    gpu: &Gpu,
    monitor: &Monitor,
) -> Result<Shape> {
    let expected = outcome(case, size, &Backend::Cpu, monitor).await?;
    let agrees_with_cpu = async |gpu: &Gpu| -> Result<bool> {
        Ok(outcome(case, size, &Backend::Gpu(gpu.clone()), monitor).await? == expected)
    };
    if !agrees_with_cpu(gpu).await? {
        let problem =
            format!("{} gives wrong bytes for {}: `terrakiln check` says more", gpu.name(), case.name);
        return Err(Error::system(problem).because(Cause::Gpu));
    }

    let caveat = if gpu.is_software() { ", a software driver" } else { "" };
    print(format_args!("{} at {size} on {}{caveat}", case.name, gpu.name()))?;
    print(" workgroup  strip rows  fused    sharing     10⁹/s   the best so far, in turn with it")?;
    let mut best = (kernel.shape)(&gpu.tuning);
    let [first_rate, _] = rates(case, size, [gpu; 2], monitor).await?;
    print_line(best, first_rate, "(the shape to beat)")?;

    // Times a shape against the best so far, and returns the faster of the two.
    let faster = async |shape: Shape, best: Shape| -> Result<Shape> {
        let with_shape = kernel.with_shape(gpu, shape);
        // The adapter may lack what the shape needs, and would then run another.
        if shape == best || (kernel.shape)(&with_shape.tuning) != shape {
            return Ok(best);
        }
        if !agrees_with_cpu(&with_shape).await? {
            note(format_args!("warning: {shape} gives wrong bytes on this driver, and is left out"));
            return Ok(best);
        }
        let with_best = kernel.with_shape(gpu, best);
        let [mut rate, mut best_rate] = rates(case, size, [&with_shape, &with_best], monitor).await?;
        // A gain counts only if it is seen a second time.
        if rate > MIN_GAIN * best_rate {
            [rate, best_rate] = rates(case, size, [&with_shape, &with_best], monitor).await?;
        }
        let wins = rate > MIN_GAIN * best_rate;
        let remark = if wins { ", now beaten" } else { "" };
        print_line(shape, rate, &format!("{}{remark}", rounded(best_rate / 1e9)))?;
        Ok(if wins { shape } else { best })
    };

    for family in kernel.families {
        best = faster(family.start, best).await?;
    }
    let family = kernel.family_of(best).expect("every built-in shape is in a family");
    for (field, values) in family.choices() {
        let start = best;
        for value in values {
            let mut shape = start;
            *field(&mut shape) = *value;
            if shape != start {
                best = faster(shape, best).await?;
            }
        }
    }
    Ok(best)
}

/// Prints one line of the search's table. `rate` is in cell updates a second.
fn print_line(shape: Shape, rate: f64, remark: &str) -> Result<()> {
    let Shape { workgroup, strip_rows, fused, sharing } = shape;
    let sharing = match sharing {
        Sharing::Nothing => "nothing",
        Sharing::Memory => "memory",
        Sharing::Subgroups => "subgroups",
    };
    let rate = rounded(rate / 1e9);
    print(format_args!("{workgroup:>10}{strip_rows:>12}{fused:>7}{sharing:>11}{rate:>10}   {remark}"))
}

/// Searches the shapes of the kernel that a case of the benchmark runs, and prints the best. Nothing is saved.
pub async fn sweep(case: &Case, size: Size, gpu: &Gpu, monitor: &Monitor) -> Result<()> {
    let Some(kernel) = kernel_of(case)? else {
        refuse!(
            "{} has no shape to sweep: name a Life, islands, smoothing, erode, hydraulic or noise case",
            case.name
        )
    };
    let best = search(kernel, case, size, gpu, monitor).await?;
    print(format_args!("best: {best:?}\nin use: {:?}\n", (kernel.shape)(&gpu.tuning)))
}

/// The kernel that a case's step runs, if that is one that can be tuned.
fn kernel_of(case: &Case) -> Result<Option<&'static Tunable>> {
    let Work::Step(text) = case.work else { return Ok(None) };
    let step: Step = text.parse()?;
    // Every op that runs generations, such as `islands`, counts as Life.
    let name = if step.generations().is_some() { "life" } else { step.op() };
    Ok(Tunable::named(name))
}
