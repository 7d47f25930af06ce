//! What `bindings/web` gives its pages: the viewer, running a recipe, the digest check and the benchmark.

use std::cell::RefCell;

use crate::base::{Monitor, Result, Size, refuse, unknown};
pub use crate::bench::recorded::recorded_runs;
use crate::bench::recorded::{self, summary};
use crate::bench::{Benchmark, Results, cases::CASES};
use crate::compute::{Backend, Gpu};
use crate::platform::slices::in_slices;
use crate::self_test::fallback_for;
pub use crate::viewer::{Bundle, Consent, Inbox, Input, Kept, Request, Side};

/// The least side of a benchmark's grid. A smaller grid is done within one tick of a browser's clock.
const MIN_SIDE: u32 = 64;

thread_local! {
    /// The device that runs, checks and benchmarks share. The viewer opens one of its own.
    static GPU: RefCell<Option<Gpu>> = const { RefCell::new(None) };
}

/// The shared device. It is opened on first use, and again if it has failed.
async fn gpu() -> Result<Gpu> {
    if let Some(gpu) = GPU.with_borrow(Clone::clone).filter(|gpu| gpu.check().is_ok()) {
        return Ok(gpu);
    }
    let gpu = Gpu::best().await?;
    GPU.set(Some(gpu.clone()));
    Ok(gpu)
}

/// The backend that `auto`, `gpu` or `cpu` names. `auto` is the GPU if there is one.
async fn backend(name: &str) -> Result<Backend> {
    match name {
        "auto" => Ok(gpu().await.map_or(Backend::Cpu, Backend::Gpu)),
        "gpu" => gpu().await.map(Backend::Gpu),
        "cpu" => Ok(Backend::Cpu),
        _ => refuse!(UnknownName: "{}", unknown("backend", name, &["auto", "gpu", "cpu"])),
    }
}

/// Runs one of the [`recorded_runs`] on a backend. Returns JSON with the digests that it gave as `found`, those that
/// were expected as `recorded`, and whether they are the same as `agrees`.
pub async fn check(arguments: &str, backend_name: &str) -> Result<String> {
    let recorded::Comparison { actual, recorded } =
        recorded::check(arguments, &backend(backend_name).await?, &Monitor::default()).await?;
    Ok(serde_json::json!({ "agrees": actual == recorded, "found": actual, "recorded": recorded }).to_string())
}

/// Runs a recipe's text on `auto`, `gpu` or `cpu`, and gives its summary as JSON. If the GPU gave wrong values and
/// another backend was used, the summary says so as `warning`.
pub async fn run(text: &str, backend_name: &str, monitor: &Monitor) -> Result<String> {
    let recipe = text.parse()?;
    let asked_for = backend(backend_name).await?;
    let fallback = in_slices(fallback_for(&recipe, &asked_for, monitor)).await?;
    let backend = fallback.as_ref().map_or(&asked_for, |fallback| &fallback.backend);
    let mut json = in_slices(summary(&recipe, backend, monitor)).await?;
    if let Some(fallback) = fallback {
        json["warning"] = fallback.warning.message().into();
    }
    Ok(json.to_string())
}

/// Times one case of the benchmark with its side divided by `shrink`, and gives the results as JSON.
pub async fn bench(name: &str, shrink: u32) -> Result<String> {
    let Some(case) = CASES.iter().find(|case| case.name == name) else {
        refuse!(UnknownName: "{}", unknown("case", name, &Vec::from_iter(CASES.iter().map(|case| case.name))));
    };
    let side = (case.side / shrink.max(1)).max(MIN_SIDE).into();
    let gpu = gpu().await.ok();
    let mut results = Results::new(gpu.as_ref());
    results.cases = Benchmark::new(gpu.as_ref(), None)
        .measure(&[(case, Size::new(side, side)?)], &Monitor::default())
        .await?;
    Ok(results.json())
}
