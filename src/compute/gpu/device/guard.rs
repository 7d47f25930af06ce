//! Turning panics into errors. A few calls of wgpu and egui panic, and return no error, when the device is lost or
//! out of memory.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    /// Whether this thread is inside [`catch`].
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// The result of `call`, or the message with which it panicked.
pub fn catch<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    GUARDED.set(false);
    outcome.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(_) => "it stopped answering".into(),
    })
}

/// Keeps the panics that [`catch`] catches off stderr. The panic hook belongs to the program, so the library never
/// calls this.
pub fn silence() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !GUARDED.get() {
            report(info);
        }
    }));
}
