//! A few calls of wgpu and egui panic, and return no error, when the device is lost or out of memory.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crate::base::Result;

thread_local!(static GUARDED: Cell<bool> = const { Cell::new(false) });

/// The result of `call`, or what it said as it panicked.
pub fn catch<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    GUARDED.set(false);
    outcome.map_err(|said| said.downcast().map_or_else(|_| "it stopped answering".into(), |text| *text))
}

/// Keeps those panics off stderr. The hook belongs to the program, so the library never calls this.
pub fn silence() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !GUARDED.get() {
            report(info);
        }
    }));
}
