//! Doing work for Python: with the GIL released, stopped by Ctrl+C, and with every failure as an exception.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use terrakiln::{Backend, Cause, Error, Gpu, Monitor, Problem, Recipe, Result, Warning};

mod exceptions {
    pyo3::import_exception!(terrakiln.errors, InputError);
    pyo3::import_exception!(terrakiln.errors, MachineError);
}

/// How long the caller polls for a result before it sleeps. Sleeping and being woken would add half to the time of the
/// shortest calls.
const SPIN_TIME: Duration = Duration::from_micros(500);
/// The time between checks for Ctrl+C, which is too short for a person to notice.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// The stack of each of the pool's threads, in bytes. It is that of a main thread on Linux.
const STACK_BYTES: usize = 8 << 20;

/// The threads and the GPU of one process. Neither survives a fork, so each process makes its own.
struct Process {
    id: u32,
    pool: ThreadPool,
    /// The GPU, or why there is none, once it has been asked for.
    gpu: OnceLock<Result<Gpu>>,
}

/// This process's threads and GPU. Those of a parent are leaked, since a forked child cannot drop them safely.
fn process() -> Result<&'static Process> {
    static LATEST: Mutex<Option<&Process>> = Mutex::new(None);
    let id = std::process::id();
    let mut latest = LATEST.lock();
    if let Some(process) = latest.filter(|process| process.id == id) {
        return Ok(process);
    }
    let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|error| {
        Error::System(Problem::new(Cause::Machine, format!("cannot start threads: {error}")))
    })?;
    Ok(latest.insert(Box::leak(Process { id, pool, gpu: OnceLock::new() }.into())))
}

/// The backend with this name, or another and a warning if that one cannot be trusted with the recipe.
pub fn checked_backend(name: &str, recipe: &Recipe, monitor: &Monitor) -> Result<(Backend, Option<Warning>)> {
    match backend(name)?.checked_for(recipe, monitor) {
        // The GPU failed while it was being checked.
        Err(Error::System(_)) if name.eq_ignore_ascii_case("auto") => Ok((Backend::Cpu, None)),
        checked => checked,
    }
}

/// The backend with this name. `auto` passes over a software driver, which is slower than the CPU backend.
fn backend(name: &str) -> Result<Backend> {
    let gpu = || {
        let opened = process()?.gpu.get_or_init(Gpu::new);
        opened.clone()
    };
    match &*name.to_lowercase() {
        "auto" => match gpu() {
            Ok(gpu) if !gpu.is_software() => Ok(Backend::Gpu(gpu)),
            Err(error @ Error::Input(_)) => Err(error),
            _ => Ok(Backend::Cpu),
        },
        "gpu" => gpu().map(Backend::Gpu),
        "cpu" => Ok(Backend::Cpu),
        _ => Err(Error::Input(Problem::new(
            Cause::UnknownName,
            format!("unknown backend `{name}` (allowed: auto, gpu, cpu)"),
        ))),
    }
}

/// Runs `work` on this thread, and turns an error or a panic into a Python exception.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> PyResult<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(Error::Input(problem))) => Err(input_error(&problem)),
        Ok(Err(error)) => Err(exceptions::MachineError::new_err(error.to_string())),
        Err(panic) => {
            let message =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Err(exceptions::MachineError::new_err(format!(
                "internal error: {}",
                message.unwrap_or("no message")
            )))
        }
    }
}

/// Python's `InputError` for a problem, with the problem's cause, step, parameter and column as its attributes.
fn input_error(problem: &Problem) -> PyErr {
    let cause = serde_json::json!(problem.cause()).as_str().unwrap_or_default().to_owned();
    let parameter = problem.parameter().map(str::to_owned);
    exceptions::InputError::new_err((problem.to_string(), cause, problem.step(), parameter, problem.column()))
}

/// Runs `work` on the pool, while this thread, which must not hold the GIL, runs Python's signal handlers. If one
/// raises, the work is cancelled.
pub fn watched<T: Send>(work: impl FnOnce(&Monitor) -> Result<T> + Send) -> PyResult<T> {
    let monitor = &Monitor::default();
    let (sender, outcome) = channel();
    guarded(process)?.pool.in_place_scope(|scope| {
        scope.spawn(move |_| {
            // Nobody is waiting for the outcome if a signal handler has raised.
            let _ = sender.send(guarded(|| work(monitor)));
        });
        let start = Instant::now();
        while start.elapsed() < SPIN_TIME {
            match outcome.try_recv() {
                Ok(outcome) => return outcome,
                Err(_) => std::thread::yield_now(),
            }
        }
        loop {
            match outcome.recv_timeout(SIGNAL_INTERVAL) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Disconnected) => unreachable!("the work always answers"),
                Err(RecvTimeoutError::Timeout) => {
                    if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                        monitor.cancel();
                        return Err(raised);
                    }
                }
            }
        }
    })
}

/// Releases the GIL, and runs `work` as [`watched`] does.
pub fn interruptible<T: Send>(py: Python, work: impl FnOnce(&Monitor) -> Result<T> + Send) -> PyResult<T> {
    py.detach(|| watched(work))
}

/// No input is known to cause a panic, so the test of one needs this.
#[pyfunction]
pub fn panic_for_tests(py: Python) -> PyResult<()> {
    interruptible(py, |_| panic!("as asked"))
}
