//! Clearing the floors that an earlier, deeper dungeon left.
//!
//! An output such as `floor-{floor}.tmx` writes a file for each floor. A hidden record beside them, here
//! `.floor-{floor}.tmx.terrakiln`, has the digest of each file. When a later dungeon has fewer floors, the record shows
//! which of the deeper floors are still as we wrote them, and only those are removed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Exporter, OutputRequest, Subject};
use crate::base::{Files, Result, SharedSort, Transaction, files, refuse};
use crate::formats::Forecast;
use crate::formats::names::FLOOR;
use crate::world::World;

/// For each floor, the digest of each of its files, by the file's path from the record's folder.
type Record = BTreeMap<u32, BTreeMap<PathBuf, String>>;

/// Where the record goes for a name with `{floor}` in it: in the deepest folder that all the floors share.
fn record_path(pattern: &Path) -> Option<PathBuf> {
    let folder = pattern.ancestors().find(|folder| !folder.to_string_lossy().contains(FLOOR))?;
    let parts = Vec::from_iter(pattern.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy()));
    if parts.is_empty() {
        return None;
    }
    Some(folder.join(format!(".{}.terrakiln", parts.join("."))))
}

/// Reads a record, which is empty if its file is missing.
fn read_record(files: &Files, path: &Path) -> Result<Record> {
    if !files.exists(path) {
        return Ok(Record::new());
    }
    match serde_json::from_slice(&files.read(path, files::MAX_INPUT_BYTES)?) {
        Ok(record) => Ok(record),
        Err(error) => {
            refuse!(BadFile: "{} is not terrakiln's record of floors ({error}): delete it", path.display())
        }
    }
}

/// The files of a recorded floor, if none has been changed and none is in use. An edited map still needs its tile
/// sheet, so a floor goes whole or stays whole.
fn removable(
    files: &Files,
    folder: &Path,
    digests: &BTreeMap<PathBuf, String>,
    is_unused: &dyn Fn(&Path) -> bool,
) -> Option<Vec<PathBuf>> {
    let mut removed = Vec::new();
    let mut folders = Vec::new();
    for (name, digest) in digests {
        let path = folder.join(name);
        if !files.exists(&path) {
            continue;
        }
        let is_inside = files.identity(&path).starts_with(files.identity(folder));
        if !is_inside || !is_unused(&path) || files.storage.digest(&path).ok()? != *digest {
            return None;
        }
        removed.push(path);
        let own_folders = name.ancestors().skip(1).filter(|own| own.file_name().is_some());
        folders.extend(own_folders.map(|own| folder.join(own)));
    }
    // A folder goes only if it is empty, so the innermost come first.
    folders.order_by(|a, b| b.cmp(a));
    Some([removed, folders].concat())
}

impl Exporter {
    /// Call this once an output's `floors` have all been written. It records them, removes any floors below the
    /// dungeon's last, and gives what the user should be told.
    pub fn settle_floors(
        &self,
        subject: Subject,
        floors: &[OutputRequest],
        world: &World,
    ) -> Result<Vec<String>> {
        let files = &self.options.files;
        let seed = world.seed();
        let path_of = |floor| floors[0].for_floor(floor).filled_path(seed);
        let Some(path) = record_path(&path_of(None)) else { return Ok(Vec::new()) };
        let Some(first) = world.floors().next() else { return Ok(Vec::new()) };
        if !files.storage.outlasts_the_run() {
            return Ok(Vec::new());
        }
        // A floor that was loaded by itself knows how deep its dungeon is.
        let [_, last] = first.floor.unwrap_or([1, 1]);
        let folder = path.with_file_name("");
        let mut record = read_record(files, &path)?;
        let deeper = record.split_off(&last.saturating_add(1));
        let forecast = Forecast::of(world);
        for target in floors {
            let mut digests = BTreeMap::new();
            for file in target.paths(subject, seed, &forecast, &self.options)?.all() {
                if let (Ok(name), Ok(digest)) = (file.strip_prefix(&folder), files.storage.digest(file)) {
                    digests.insert(name.to_owned(), digest);
                }
            }
            record.insert(target.floor.unwrap_or(1), digests);
        }
        // Every dungeon has a first floor, so that is never left over.
        record.remove(&1);

        // The user is told of each deeper floor that was recorded, and of the next floor down even if it was not.
        let mut deeper_numbers = BTreeSet::from_iter(deeper.keys().copied());
        deeper_numbers.insert(last.saturating_add(1));
        let leftovers = deeper_numbers.into_iter().map(|floor| path_of(Some(floor)));
        let leftovers = Vec::from_iter(leftovers.filter(|path| files.exists(path)));

        let mut out = Transaction::new(files, &self.options.monitor)
            .keeping(&self.options.kept)
            .keeping(world.state.input_files());
        out.remove_stale(move |files, is_left| {
            deeper
                .values()
                .filter_map(|digests| removable(files, &folder, digests, is_left))
                .flatten()
                .collect()
        });
        if record.is_empty() {
            let unneeded = path.clone();
            out.remove_stale(move |_, _| vec![unneeded.clone()]);
        } else {
            out.write(&path, |out| Ok(serde_json::to_writer_pretty(out, &record)?))?;
        }
        out.commit(&path)?;

        Ok(leftovers.iter().map(|path| leftover_note(files, path)).collect())
    }
}

/// Tells the user what became of an earlier dungeon's floor.
fn leftover_note(files: &Files, path: &Path) -> String {
    let name = path.display();
    if files.exists(path) {
        format!(
            "  warning: {name} is below this dungeon's last floor, and was left since it may be your work"
        )
    } else {
        format!("  removed {name}, a floor of an earlier dungeon")
    }
}
