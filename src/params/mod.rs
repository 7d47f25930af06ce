//! The parameters of ops: declaring them once, as a typed struct, and reading and writing them as TOML.
//!
//! An op declares its parameters with [`params!`]. From that one declaration come its struct, a [`Param`] for each
//! field, and the methods by which a program sets them. The parser, the viewer's panel, the help and Python all
//! read those `Param`s, so none of them lists an op's parameters.
//!
//! A value passes through three forms: the TOML that the user typed, a [`Value`] that has been checked against
//! its parameter's [`Kind`], and the [`Typed`] field of the op's struct.

mod colour;
mod declare;
mod draft;
mod item;
mod json;
pub mod lists;
pub mod names;
mod param;
mod paths;
mod points;
mod read;
mod typed;
mod write;

pub use colour::Colour;
pub(crate) use declare::params;
pub use declare::{HEIGHTS, LENGTHS, bounds, check_order};
pub(crate) use draft::setter;
pub use draft::{Argument, Draft};
pub use item::{number, shown, write};
pub use names::{FieldName, MaskName};
pub use param::{Changes, Kind, Param, Value, Values};
pub use paths::Paths;
pub use points::{Knots, PLACES, Place, Places};
pub use typed::{Params, Rows, Stated, Typed};
