//! Writing one output: finding its format, guarding the user's files, and calling the format's writer.

use std::path::Path;

use super::format::{Format, Job, Writer};
use super::guard::{Guard, check_replaceable};
use super::{Content, Forecast, Notes, Options, check_resolution, names};
use crate::base::{Result, Transaction, refuse};
use crate::world::World;

/// Writes a content of the world in the format that the path's extension names. That cannot be a film, which is made
/// from a recipe.
pub async fn write(world: &mut World, content: Content, path: &Path, options: &Options) -> Result<Notes> {
    if let Some(resolution) = options.resolution {
        check_resolution(resolution)?;
    }
    let Some(Format { paths, writer: Writer::World(write) | Writer::Floors(write), .. }) =
        content.format_at(path)
    else {
        let formats = content.formats().filter(|format| !format.is_film());
        let extensions = Vec::from_iter(formats.flat_map(|format| format.extensions).copied()).join(", ");
        refuse!(Output: "cannot write {}: its extension must be one of {extensions}", path.display());
    };
    names::check_filled(&options.files, path)?;
    let paths = paths(path, &Forecast::of(world), options)?;
    check_replaceable(path, &paths, options)?;
    // The user may save a file while this output is being made, so the guard looks again as it is committed.
    let guard = Guard::new(path, &paths, options);
    let out = Transaction::new(&options.files, &options.monitor)
        .protecting_inputs(world.state.input_files(), path)
        .keeping(&options.kept)
        .checking(move |files, paths| guard.check(files, paths));
    write(Job { content, world, path, options, out }).await
}
