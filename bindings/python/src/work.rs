//! Doing work for Python: with the GIL released, an eye on Ctrl+C, and every failure as an exception.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use terrakiln::{Backend, Cause, Error, Gpu, Monitor, Problem, Result};

mod exceptions {
    pyo3::import_exception!(terrakiln.errors, InputError);
    pyo3::import_exception!(terrakiln.errors, MachineError);
}

const SPIN: Duration = Duration::from_micros(500);
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Threads and devices do not survive a fork, so each process makes its own.
struct Process {
    id: u32,
    pool: ThreadPool,
    gpu: OnceLock<Result<Gpu>>,
}

fn process() -> Result<&'static Process> {
    static LATEST: Mutex<Option<&Process>> = Mutex::new(None);
    let id = std::process::id();
    let mut latest = LATEST.lock();
    if let Some(process) = latest.filter(|process| process.id == id) {
        return Ok(process);
    }
    let pool = ThreadPoolBuilder::new().stack_size(8 << 20).build();
    let pool = pool.map_err(|error| Error::system(format!("cannot start threads: {error}")))?;
    Ok(latest.insert(Box::leak(Process { id, pool, gpu: OnceLock::new() }.into())))
}

/// `auto` passes over a software driver, which the CPU twins outrun.
pub fn backend(name: &str) -> Result<Backend> {
    let gpu = || {
        let opened = process()?.gpu.get_or_init(Gpu::new);
        opened.clone()
    };
    match &*name.to_lowercase() {
        "auto" => Ok(gpu().ok().filter(|gpu| !gpu.is_software()).map_or(Backend::Cpu, Backend::Gpu)),
        "gpu" => gpu().map(Backend::Gpu),
        "cpu" => Ok(Backend::Cpu),
        _ => Err(Error::Input(Problem::new(
            Cause::UnknownName,
            format!("unknown backend `{name}` (allowed: auto, gpu, cpu)"),
        ))),
    }
}

pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> PyResult<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(Error::Input(problem))) => Err(exceptions::InputError::new_err(problem.to_string())),
        Ok(Err(error)) => Err(exceptions::MachineError::new_err(error.to_string())),
        Err(panic) => {
            let said = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Err(exceptions::MachineError::new_err(format!(
                "internal error: {}",
                said.unwrap_or("no message")
            )))
        }
    }
}

/// Runs `work` on the pool, while this thread, which must not hold the GIL, runs Python's signal handlers. If one
/// raises, the work is cancelled.
pub fn watched<T: Send>(work: impl FnOnce(&Monitor) -> Result<T> + Send) -> PyResult<T> {
    let monitor = &Monitor::default();
    let (sender, outcome) = channel();
    guarded(process)?.pool.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(guarded(|| work(monitor)))));
        // Going to sleep and being woken would add half to the shortest calls.
        let start = Instant::now();
        while start.elapsed() < SPIN {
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
                    Python::try_attach(|py| py.check_signals())
                        .transpose()
                        .inspect_err(|_| monitor.cancel())?;
                }
            }
        }
    })
}

pub fn interruptible<T: Send>(py: Python, work: impl FnOnce(&Monitor) -> Result<T> + Send) -> PyResult<T> {
    py.detach(|| watched(work))
}

/// No input is known to cause a panic, so the test of one needs this.
#[pyfunction]
pub fn panic_for_tests(py: Python) -> PyResult<()> {
    interruptible(py, |_| panic!("as asked"))
}
