//! Declaring parameters once, as a typed struct, and reading them from TOML.

mod colour;
mod draft;
mod json;
pub mod lists;
pub mod names;
mod param;
mod paths;
mod points;
mod typed;
mod values;

pub use colour::Colour;
pub(crate) use draft::setter;
pub use draft::{Argument, Draft};
pub use names::{FieldName, MaskName};
pub use param::{Kind, Param, Value, number, shown, write};
pub use paths::Paths;
pub use points::{Knots, PLACES, Place, Places};
pub(crate) use typed::params;
pub use typed::{Changes, HEIGHTS, LENGTHS, Params, Rows, Stated, Typed, bounds, check_order};
pub use values::Values;
