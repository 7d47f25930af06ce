//! The trait that every op implements.
//!
//! An op is one kind of step, such as `smooth` or `dungeon`. Its struct is declared with `params!`, and holds the
//! values of its parameters. A step's life has three stages:
//!
//! 1. When the step is parsed, [`Op::check`] looks at its values.
//! 2. When the recipe is planned, [`Op::effects`] says what the step will read and write, and [`Op::prepare`]
//!    reads its files. So most recipes that cannot run are refused before any work is done.
//! 3. [`Op::run`] does the work.

use std::any::Any;
use std::fmt::Debug;
use std::pin::Pin;

use super::{Capabilities, Context, Effects, Setup};
use crate::base::{Result, Size};
use crate::params::Params;

/// The names of the parameters that have no effect, and the reason, which completes "… is ignored, since".
pub type Ignored = Option<(&'static [&'static str], &'static str)>;

/// What is known about the world that a step will run on, when the recipe is planned.
pub struct Planned {
    /// The number of the grid's points, across and down.
    pub size: Size,
    /// The length between neighbouring points of the grid.
    pub cell_size: f64,
    /// The number of earlier steps that have the same op.
    pub earlier_steps: usize,
}

/// One kind of step. Most ops need only `effects` and `run`.
#[allow(async_fn_in_trait, reason = "no other crate can name it")]
pub trait Op: Any + Debug + Send + Sync {
    /// Everything that [`Op::run`] reads and writes.
    fn effects(&self) -> Effects<'_>;

    /// Does the step's work. The fields that its effects read, update or replace exist by now, except for cells
    /// that it writes, which may be in tiles. The world applies the step's mask afterwards.
    async fn run(&self, cx: &mut Context<'_>) -> Result<()>
    where
        Self: Sized;

    /// Refuses values that are each in range but contradict one another.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// The parameters that the op's other values leave with no effect. Giving one draws a warning.
    fn ignores(&self) -> Ignored {
        None
    }

    /// Changes the defaults that suit only heights. It is called on a step that works on a named field.
    fn use_named_field_defaults(&mut self) {}

    /// Reads the op's files into the cache of `setup.source`, where [`Op::run`] finds them, and refuses what plainly
    /// cannot be done on the planned grid. It is called before any step runs.
    fn prepare(&self, _setup: &Setup, _planned: &Planned) -> Result<()> {
        Ok(())
    }

    /// A rough estimate of the step's work on a grid of so many points, in nanoseconds of one CPU core. A web page asks
    /// before it runs a link whose steps come to much. The default suits an op that runs a few kernels once.
    fn work(&self, points: f64) -> f64 {
        20.0 * points
    }

    /// The things that this op can do and most cannot.
    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities::default()
    }

    /// Values that show the op at work: those that the viewer adds, the benchmark times and the tests vary.
    fn example() -> Self
    where
        Self: Params,
    {
        Self::default()
    }
}

/// An op behind a pointer, whatever its type. An `async fn` cannot be called through `dyn`, so this boxes its future.
pub trait AnyOp: Op {
    /// Calls [`Op::run`].
    fn start<'a>(&'a self, cx: &'a mut Context) -> Pin<Box<dyn Future<Output = Result<()>> + 'a>>;
}

impl<O: Op> AnyOp for O {
    fn start<'a>(&'a self, cx: &'a mut Context) -> Pin<Box<dyn Future<Output = Result<()>> + 'a>> {
        Box::pin(self.run(cx))
    }
}
