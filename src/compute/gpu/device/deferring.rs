//! Letting a thread that draws frames leave the compiling of shaders to other threads.
//!
//! While a thread *defers*, a pipeline that it asks for and that does not exist yet is not compiled. The work of
//! compiling it is noted, and the thread must give up whatever needed it, and try again once that work has been done.

use std::cell::RefCell;

use rayon::prelude::*;

/// The work of compiling one pipeline and keeping it.
type Compile = Box<dyn FnOnce() + Send>;

thread_local! {
    /// The work that this thread has deferred so far, or `None` if it compiles shaders itself.
    static DEFERRED: RefCell<Option<Vec<Compile>>> = const { RefCell::new(None) };
}

/// Makes the thread that made it defer, until it is finished or dropped.
pub struct Deferring(());

impl Deferring {
    pub fn start() -> Self {
        DEFERRED.set(Some(Vec::new()));
        Self(())
    }

    /// Whether any pipeline has been missed so far.
    pub fn has_missed(&self) -> bool {
        DEFERRED.with_borrow(|work| work.as_ref().is_some_and(|work| !work.is_empty()))
    }

    /// Ends the deferring, and returns the work that was put off, if there was any.
    pub fn finish(self) -> Option<Deferred> {
        DEFERRED.take().filter(|work| !work.is_empty()).map(Deferred)
    }
}

impl Drop for Deferring {
    fn drop(&mut self) {
        DEFERRED.set(None);
    }
}

/// Pipelines that are waiting to be compiled.
pub struct Deferred(Vec<Compile>);

impl Deferred {
    /// Compiles them all, side by side. A failure is the device's, which its next submission reports.
    pub fn compile(self) {
        self.0.into_par_iter().for_each(|compile| compile());
    }
}

pub(crate) fn is_deferring() -> bool {
    DEFERRED.with_borrow(Option::is_some)
}

/// Notes the work of compiling a pipeline. This thread must be deferring.
pub(crate) fn defer(compile: impl FnOnce() + Send + 'static) {
    DEFERRED.with_borrow_mut(|work| work.as_mut().expect("the thread defers").push(Box::new(compile)));
}
