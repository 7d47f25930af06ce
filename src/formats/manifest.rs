//! The JSON that describes a set of files, such as an engine's folder or the tiles of a heightmap.
//!
//! Its `files` list has each file's digest. The next export uses that to tell the files that it may replace or clear
//! from those that the user has edited or added.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::signature;
use crate::base::{Files, Monitor, Result, Transaction, files, write_error};

/// One entry of a manifest's `files`. The name has no folder, since every file is beside the manifest.
#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    digest: String,
}

/// What the manifest of an earlier export lists. It is empty if there is no such manifest.
#[derive(Default)]
pub struct Listing {
    /// The digest of each file as it was written.
    digests: HashMap<PathBuf, String>,
    /// Whether the manifest has no signature, as those of older releases have none, but is laid out as we write it.
    pub is_unsigned_original: bool,
}

impl Listing {
    pub fn read(files: &Files, manifest: &Path) -> Self {
        Self::try_read(files, manifest).unwrap_or_default()
    }

    /// `None` if the file is missing, or is not a manifest.
    fn try_read(files: &Files, manifest: &Path) -> Option<Self> {
        // Only a plain file has a digest. Reading a pipe would wait for its writer.
        files.storage.digest(manifest).ok()?;
        let bytes = files.read(manifest, files::MAX_INPUT_BYTES).ok()?;
        let facts: Value = serde_json::from_slice(&bytes).ok()?;
        let mut digests = HashMap::new();
        for Entry { name, digest } in Vec::deserialize(&facts["files"]).ok()? {
            digests.insert(manifest.with_file_name(Path::new(&name).file_name()?), digest);
        }
        let mut as_written = Vec::new();
        super::json::write(&facts, &mut as_written).ok()?;
        let is_unsigned = facts.get(signature::JSON_KEY).is_none();
        let is_unsigned_original = is_unsigned && !digests.is_empty() && as_written == bytes;
        Some(Self { digests, is_unsigned_original })
    }

    /// Whether a file is listed, and still has the bytes that it was listed with.
    pub fn has_unchanged(&self, files: &Files, path: &Path) -> bool {
        self.digests
            .get(path)
            .is_some_and(|listed| files.storage.digest(path).is_ok_and(|now| now == *listed))
    }
}

/// The manifest of the tiles that are named after `whole`.
pub fn beside(whole: &Path) -> PathBuf {
    whole.with_added_extension("json")
}

/// Writes `facts`, with a list of every file that `out` has written. Files that only the earlier manifest lists are
/// cleared, unless the user has changed them.
pub fn write(path: &Path, mut facts: Value, out: &mut Transaction) -> Result<()> {
    let manifest = path.to_owned();
    out.remove_stale(move |files, is_left| {
        let earlier = Listing::read(files, &manifest);
        let is_stale = |path: &&PathBuf| is_left(path) && earlier.has_unchanged(files, path);
        earlier.digests.keys().filter(is_stale).cloned().collect()
    });
    let digests = out.digests().map_err(write_error(path, &Monitor::default()))?;
    let entry = |(file, digest): (&Path, String)| Entry {
        name: file.file_name().unwrap_or_default().to_string_lossy().into(),
        digest,
    };
    facts["files"] = json!(Vec::from_iter(digests.into_iter().map(entry)));
    out.write(path, |out| super::json::write(&signature::signed_json(facts, path), out))
}
