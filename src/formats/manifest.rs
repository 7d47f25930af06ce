//! The JSON that describes a set of files. It lists them, so that the next set can clear those that it does not replace.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::{Result, Transaction, digest, files};

#[derive(Serialize, Deserialize)]
pub struct Entry {
    name: String,
    digest: String,
}

#[derive(Deserialize)]
struct Earlier {
    files: Vec<Entry>,
}

impl Entry {
    pub fn new(path: &Path, digest: String) -> Self {
        Self { name: path.file_name().unwrap_or_default().to_string_lossy().into(), digest }
    }
}

/// That of tiles that are named after `whole`.
pub fn beside(whole: &Path) -> PathBuf {
    whole.with_added_extension("json")
}

/// A file that the user has changed since it was listed is theirs, and stays.
pub fn write(path: &Path, mut facts: Value, entries: &[Entry], out: &mut Transaction) -> Result<()> {
    let own = path.to_owned();
    out.clear(move |files, is_left| {
        let earlier = files.read(&own, files::MAX_BYTES).ok();
        let earlier = earlier.and_then(|bytes| serde_json::from_slice::<Earlier>(&bytes).ok());
        let unchanged = |entry: Entry| {
            let path = own.with_file_name(Path::new(&entry.name).file_name()?);
            let bytes = is_left(&path).then(|| files.read(&path, files::MAX_BYTES).ok())??;
            (digest(&[&bytes]) == entry.digest).then_some(path)
        };
        earlier.into_iter().flat_map(|earlier| earlier.files).filter_map(unchanged).collect()
    });
    facts["files"] = json!(entries);
    out.write(path, |out| super::json::write(&facts, out))
}
