//! Looking for the kernel shape that suits an adapter.

use super::cases::{Case, Work};
use super::timing::{self, Path};
use super::trial::Trial;
use super::{check_agreement, results::rounded, tuned::Tuned};
use crate::app::console::print;
use crate::base::{Monitor, Result, Size, refuse};
use crate::compute::{Backend, Gpu, Kernel, gpu::Shape};
use crate::ops::cells::life::Advance;
use crate::ops::height::smooth::{Means, Smooth};
use crate::recipe::Step;

/// Varies one number at a time, keeping the best of each.
pub async fn sweep(case: &Case, size: Size, gpu: &Gpu, monitor: &Monitor) -> Result<()> {
    let step: Option<Step> = if let Work::Step(text) = case.work { Some(text.parse()?) } else { None };
    let smooths = step.as_ref().is_some_and(|step| step.get::<Smooth>().is_some());
    let (shader, usual, depths): (_, _, &[u32]) = match step.and_then(|step| step.operation.generations()) {
        Some(_) => (Advance::SHADER, gpu.tuning.shape::<Advance>(), &[1, 2, 4, 6, 8, 12, 16]),
        None if smooths => (Means::SHADER, gpu.tuning.shape::<Means>(), &[1, 2, 3, 4]),
        None => refuse!("{} has no shape to sweep: name a Life, islands or smoothing case", case.name),
    };
    let expected = Trial::Tuned(Tuned::new(case, size, &Backend::Cpu, monitor)?.into()).outcome().await?;
    let rate = async |shape: Shape| -> Result<f64> {
        let mut gpu = gpu.clone();
        gpu.tuning.trial = Some((shader, shape));
        let trial = Trial::Tuned(Tuned::new(case, size, &Backend::Gpu(gpu), monitor)?.into());
        let mut trials = [(Path::Gpu, trial)];
        check_agreement(&mut trials, &expected).await?;
        let rate = timing::time(&mut trials, monitor).await?[0].1.rate;
        let Shape { workgroup, strip_rows, fused } = shape;
        print(format_args!("{workgroup:>10}{strip_rows:>12}{fused:>7}{:>10}", rounded(rate / 1e9)))
            .map(|()| rate)
    };
    let caveat = if gpu.is_software() { ", a software driver" } else { "" };
    print(format_args!("{} at {size} on {}{caveat}", case.name, gpu.name()))?;
    print(" workgroup  strip rows  fused  10⁹/s")?;
    let mut best = (usual, rate(usual).await?);
    type Change = fn(Shape, u32) -> Shape;
    let axes: [(&[u32], Change); 3] = [
        (depths, |shape, fused| Shape { fused, ..shape }),
        (&[16, 32, 64, 128, 256, 512], |shape, strip_rows| Shape { strip_rows, ..shape }),
        (&[8, 16, 32, 64, 128, 256], |shape, workgroup| Shape { workgroup, ..shape }),
    ];
    for (values, change) in axes {
        let from = best.0;
        for shape in values.iter().map(|value| change(from, *value)).filter(|shape| *shape != from) {
            best = std::cmp::max_by(best, (shape, rate(shape).await?), |a, b| a.1.total_cmp(&b.1));
        }
    }
    print(format_args!("best: {:?}\nin use: {usual:?}\n", best.0))
}
