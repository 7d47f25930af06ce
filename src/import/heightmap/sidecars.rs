//! Finding sidecars, the files that lie beside a heightmap and describe it.
//!
//! A sidecar has the heightmap's name with another extension in place of its own, as in `dem.prj`, or after it,
//! as in `dem.tif.aux.xml`. The `placement`, `band` and `hdr` modules read what they say.

use std::path::{Path, PathBuf};

use super::input::Input;
use crate::base::{Files, Result, files};

/// The extensions of the files that come with an elevation model and hold none of its heights: headers, projections, world
/// files, masks, overviews, statistics, palettes, and SRTM's counts of sources and maps of water.
const EXTENSIONS: [&str; 19] = [
    "aux", "bilw", "blw", "clr", "dmw", "flw", "hdr", "jgw", "msk", "num", "ovr", "pgw", "prj", "stx", "swb",
    "tfw", "tifw", "wld", "xml",
];

/// Whether a file's name says that it only describes another.
pub fn is_sidecar(path: &Path) -> bool {
    EXTENSIONS.contains(&&*files::extension(path))
}

/// The short and the long extension that a file's world file may have: `tfw` and `tifw` for a `.tif`. Any
/// file's may also be `wld`.
pub(super) fn world_extensions(path: &Path) -> [String; 2] {
    let own = files::extension(path);
    let short = String::from_iter(own.chars().take(1).chain(own.chars().last()));
    [short + "w", own + "w"]
}

/// The file with this extension in place of `path`'s own, in lower or upper case, if there is one.
fn find(files: &Files, path: &Path, extension: &str) -> Option<PathBuf> {
    let names = [extension.to_owned(), extension.to_uppercase()].map(|name| path.with_extension(name));
    names.into_iter().find(|name| files.exists(name))
}

/// The sidecars that GIS programs apply to the file at `path` and to no other. A `.prj` or a `.wld` is not
/// among them, since it serves every file with its stem.
pub fn of_file(files: &Files, path: &Path) -> Vec<PathBuf> {
    let own = path.extension().unwrap_or_default().display();
    let appended = ["aux.xml", "msk", "ovr"].map(|extension| format!("{own}.{extension}"));
    let [short, long] = world_extensions(path);
    // A `.tif` and a `.tiff` share their `.tfw`.
    let is_shared = ["tif", "tiff"].iter().any(|other| {
        *other != files::extension(path) && short == "tfw" && find(files, path, other).is_some()
    });
    let mut extensions = Vec::from(appended);
    extensions.push(long);
    if !is_shared {
        extensions.push(short);
    }
    extensions.iter().filter_map(|extension| find(files, path, extension)).collect()
}

impl Input<'_> {
    /// Reads the sidecar whose name has this extension in place of the file's own, if there is one.
    pub(super) fn sidecar(&self, extension: &str) -> Result<Option<Vec<u8>>> {
        let Some(path) = find(self.files, self.path, extension) else { return Ok(None) };
        Ok(Some(self.files.read(&path, files::MAX_INPUT_BYTES)?))
    }

    /// Reads the sidecar whose name has this extension after the file's own, if there is one.
    pub(super) fn appended_sidecar(&self, extension: &str) -> Result<Option<Vec<u8>>> {
        self.sidecar(&format!("{}.{extension}", self.path.extension().unwrap_or_default().display()))
    }
}
