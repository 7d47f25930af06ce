//! Writing any output that the command line, the viewer or a script can ask for by name.
//!
//! `formats` writes one content of a world to one path. This module adds the outputs that need more than that, which
//! are views, sheets, films and recipes, and all that surrounds a request:
//!
//! 1. A [`OutputRequest`] is parsed from text such as `unreal=alps` or `floor-{floor}.tmx`, and finds its [`Subject`].
//! 2. [`PlannedOutputs`] refuses, before any work, outputs that would replace one another or a file of the user's.
//! 3. An [`Exporter`] writes each file, and then clears the floors that an earlier dungeon left.

mod blocking;
mod clashes;
mod exporter;
mod floors;
mod settings;
mod subject;
mod target;
mod view_options;

pub use blocking::export;
pub use clashes::PlannedOutputs;
pub use exporter::{DEFAULT_RESOLUTION, Exporter};
pub use settings::{ExportSettings, Given};
pub use subject::Subject;
pub use target::{OutputRequest, check_writable, from_home};
