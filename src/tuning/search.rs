//! Looking for the kernel shape that suits an adapter.

use super::kernels::Tunable;
use crate::base::{Error, Monitor, Result, Size, refuse};
use crate::bench::cases::{Case, Work};
use crate::bench::{outcome, rates, rounded};
use crate::compute::{Backend, Gpu, gpu::Shape};
use crate::platform::console::{note, print};
use crate::recipe::Step;

/// A shape must be this many times as fast, twice running, to be taken for more than luck.
pub const LEAST_GAIN: f64 = 1.03;

/// Varies one number at a time, and times each shape in turn with the best so far. Prints a line for each.
pub async fn search(
    kernel: &Tunable,
    case: &Case,
    size: Size,
    gpu: &Gpu,
    monitor: &Monitor,
) -> Result<Shape> {
    let expected = outcome(case, size, &Backend::Cpu, monitor).await?;
    let agrees = async |gpu: &Gpu| {
        Ok::<_, Error>(outcome(case, size, &Backend::Gpu(gpu.clone()), monitor).await? == expected)
    };
    if !agrees(gpu).await? {
        let problem =
            format!("{} gives wrong bytes for {}: `terrakiln check` says more", gpu.name(), case.name);
        return Err(Error::system(problem));
    }
    let caveat = if gpu.is_software() { ", a software driver" } else { "" };
    print(format_args!("{} at {size} on {}{caveat}", case.name, gpu.name()))?;
    print(" workgroup  strip rows  fused     10⁹/s   the best so far, in turn with it")?;
    let show = |Shape { workgroup, strip_rows, fused }, rate: f64, remark: String| {
        print(format_args!("{workgroup:>10}{strip_rows:>12}{fused:>7}{:>10}   {remark}", rounded(rate / 1e9)))
    };
    let mut best = (kernel.shape)(&gpu.tuning);
    show(best, rates(case, size, [gpu; 2], monitor).await?[0], "(the shape to beat)".into())?;
    for (part, values) in kernel.choices() {
        let from = best;
        for value in values {
            let mut shape = from;
            if std::mem::replace(part(&mut shape), *value) == *value {
                continue;
            }
            let [tried, held] = [shape, best].map(|shape| kernel.shaped(gpu, shape));
            if !agrees(&tried).await? {
                note(format_args!("warning: {shape} gives wrong bytes on this driver, and is left out"));
                continue;
            }
            let [mut rate, mut other] = rates(case, size, [&tried, &held], monitor).await?;
            if rate > LEAST_GAIN * other {
                [rate, other] = rates(case, size, [&tried, &held], monitor).await?;
            }
            let wins = rate > LEAST_GAIN * other;
            show(shape, rate, rounded(other / 1e9) + if wins { ", now beaten" } else { "" })?;
            if wins {
                best = shape;
            }
        }
    }
    Ok(best)
}

/// The same on a case of the benchmark.
pub async fn sweep(case: &Case, size: Size, gpu: &Gpu, monitor: &Monitor) -> Result<()> {
    let step: Option<Step> = if let Work::Step(text) = case.work { Some(text.parse()?) } else { None };
    let op = step.map(|step| if step.generations().is_some() { "life" } else { step.op() });
    let Some(kernel) = op.and_then(Tunable::named) else {
        refuse!("{} has no shape to sweep: name a Life, islands, smoothing, erode or noise case", case.name)
    };
    let best = search(kernel, case, size, gpu, monitor).await?;
    print(format_args!("best: {best:?}\nin use: {:?}\n", (kernel.shape)(&gpu.tuning)))
}
