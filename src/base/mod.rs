//! What every layer uses: errors, progress, sizes, fixed point, randomness and files.

mod angle;
pub mod archive;
mod choice;
mod disk;
mod error;
pub mod files;
mod fixed;
mod grid;
mod memory;
mod monitor;
mod random;
mod size;
mod transaction;
mod warning;

pub use angle::turn;
pub use choice::Choice;
pub(crate) use choice::choice;
pub use disk::COMMITTING;
pub(crate) use error::refuse;
pub use error::{Cause, Error, Problem, Result, unknown};
pub use files::Files;
pub use fixed::Fixed;
pub use grid::{Cells, Format, Grid, Heights, digest, zeroed};
pub use memory::{GIVEN, IS_PAGE, Memory};
pub use monitor::Monitor;
pub use random::{Key, Rng};
pub use size::{Size, runs};
pub use transaction::{Output, Transaction, unwritten};
pub use warning::{Warning, WarningKind};
