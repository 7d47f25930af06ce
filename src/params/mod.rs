//! The parameters of ops: declaring them once, as a typed struct, and reading and writing them as TOML.
//!
//! An op declares its parameters with [`params!`]. From that one declaration come its struct, a [`Param`] for each
//! field, and the methods by which a program sets them. The parser, the viewer's panel, the help and Python all
//! read those `Param`s, so none of them lists an op's parameters.
//!
//! A value passes through three forms: the TOML that the user typed, a [`Value`] that has been checked against
//! its parameter's [`Kind`], and the [`Typed`] field of the op's struct. Where the TOML is a formula, the
//! other two hold what it came to, and a [`Derived`] records the formula and its place in the step.

mod address;
mod colour;
mod declare;
mod derive;
mod draft;
mod expression;
mod item;
mod json;
pub mod lists;
pub mod names;
mod param;
mod paths;
mod points;
mod properties;
mod read;
mod reader;
mod typed;
mod unit;
mod write;

pub use address::{Address, Derived, Segment, follow, replace, restore};
pub use colour::Colour;
pub(crate) use declare::params;
pub use declare::{HEIGHTS, LENGTHS, bounds, check_order};
pub(crate) use draft::setter;
pub use draft::{Argument, Draft};
pub use expression::{Expression, quantity_to_toml};
pub use item::{number, real_to_toml, shown, typed_value, write};
pub use json::toml_to_json;
pub use names::{FieldName, MaskSource};
pub use param::{Changes, Kind, Param, Value, Values};
pub use paths::Paths;
pub use points::{Knots, PLACES, Place, Places};
pub use properties::Properties;
pub use reader::{Reader, quoting};
pub use typed::{Arguments, Params, Rows, Stated, Typed};
pub use unit::Unit;
