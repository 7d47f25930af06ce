//! Formulas, such as `0.6 * peak` or `slope < 30 and snow < 0.2`.
//!
//! A [`Formula`] is parsed once, into a list of terms in postfix order, so nothing that reads one needs recursion. It
//! can then be worked out in two ways:
//!
//! - **Once,** for a parameter. [`Formula::evaluate`] gives a [`Quantity`] from the variables of a [`Scope`], in `f64`.
//!   Every operation is exactly rounded or comes from `libm`, so all machines agree.
//! - **For each point,** for the op `formula` or a mask. [`PointFormula`] works out at once all that depends only on
//!   variables, and leaves the rest for the [`kernel`], in 16.16 fixed point.
//!
//! Every error gives its column, counted in characters from 1.

mod cycles;
mod evaluate;
mod kernel;
mod operation;
mod parse;
mod per_point;
mod quantity;
mod rounding;
mod scope;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;

pub use kernel::Ground;
pub use operation::Operation;
pub use parse::functions;
pub use per_point::{POINT_NAMES, PointFormula};
pub use quantity::Quantity;
pub use rounding::{nudge_into, round_down, without_noise};
pub use scope::{EXTENT, SEA_LEVEL, Scope};
pub use syntax::Formula;
pub use tokens::{KEYWORDS, is_name};
