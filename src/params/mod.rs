//! Declaring parameters once, as a typed struct, and reading them from TOML.

mod param;
mod typed;
mod values;

pub use param::{Kind, Param, Value, number, shown, write};
pub(crate) use typed::params;
pub use typed::{Changes, HEIGHTS, Params, Rows, Stated, Typed, bounds, check_order};
pub use values::{KeyError, Values};
