//! The types that every other part of the program uses. This folder imports no other.
//!
//! | files | what they provide |
//! |---|---|
//! | `error`, `monitor` | errors, progress and cancellation |
//! | `size`, `grid`, `fixed` | grids in main memory, and the fixed-point numbers that heights are |
//! | `random`, `angle` | random numbers and directions that are the same on every machine |
//! | `sorting` | a sort that all its callers share, which keeps the browser's download small |
//! | `choice` | enums whose variants users name in recipes |
//! | `files`, `archive`, `transaction` | reading inputs, and writing outputs whole or not at all |
//! | `storage`, `disk`, `memory` | the places where files are kept |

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
mod sorting;
mod storage;
mod transaction;
mod warning;

pub use angle::unit_vector;
pub use choice::Choice;
pub(crate) use choice::choice;
pub use disk::COMMITTING;
pub(crate) use error::refuse;
pub use error::{Cause, Error, Problem, Result, unknown, unknown_with_advice};
pub use files::Files;
pub use fixed::Fixed;
pub use grid::{Cells, Grid, Heights, Packing, digest, zeroed};
pub use memory::{IS_BROWSER, Memory, PAGE_FILES};
pub use monitor::Monitor;
pub(crate) use monitor::without_pausing;
pub use random::{Key, Rng};
pub use size::{Size, batches};
pub use sorting::SharedSort;
pub use storage::Storage;
pub use transaction::{OutputFile, Transaction, write_error};
pub use warning::{Warning, WarningKind};
