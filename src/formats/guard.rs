//! Keeping an output from replacing the user's files.
//!
//! An output may replace the file that the user named. It often writes others too: an atlas's JSON, a map's tile
//! sheet, tiles, or the files in a folder. Each of those is replaced only if it is as we wrote it, which its
//! [signature](super::signature) or its set's [manifest](super::manifest) shows.

use std::path::{Path, PathBuf};

use super::manifest::Listing;
use super::{Options, Paths, Tileset, palette, signature};
use crate::base::{Files, Result, SharedSort, refuse};

/// How many files a refusal names. It counts the rest.
const MAX_NAMED_FILES: usize = 4;

/// What is needed to tell whether one output may replace a file.
pub struct Guard {
    /// The path that the user gave.
    named: PathBuf,
    /// The output's manifest, if it has one.
    manifest: Option<PathBuf>,
    /// The options from which a dungeon's tile sheet is generated.
    tileset: Tileset,
}

impl Guard {
    pub fn new(named: &Path, paths: &Paths, options: &Options) -> Self {
        Self { named: named.into(), manifest: paths.manifest.clone(), tileset: options.tileset.clone() }
    }

    /// Refuses if any of these paths holds a file that the output may not replace.
    pub fn check(&self, files: &Files, paths: &[PathBuf]) -> Result<()> {
        let listing = match &self.manifest {
            Some(manifest) => Listing::read(files, manifest),
            None => Listing::default(),
        };
        let is_protected = |path: &&PathBuf| {
            **path != self.named && files.exists(path) && !self.is_as_written(files, &listing, path)
        };
        let mut protected = Vec::from_iter(paths.iter().filter(is_protected));
        // A manifest that cannot be read makes all of its files look changed, so it is named first.
        protected.order_by_key(|path| !self.is_manifest(path));

        let (which, them) = match protected.len() {
            0 => return Ok(()),
            1 => ("which is not as terrakiln wrote it", "it"),
            _ => ("which are not as terrakiln wrote them", "them"),
        };
        let names = protected.iter().take(MAX_NAMED_FILES).map(|path| path.display().to_string());
        let mut listed = Vec::from_iter(names).join(", ");
        if protected.len() > MAX_NAMED_FILES {
            listed += &format!(" and {} more", protected.len() - MAX_NAMED_FILES);
        }
        let output = self.named.display();
        refuse!(Output: "the output {output} would replace {listed}, {which}: move or delete {them}, or write elsewhere")
    }

    fn is_manifest(&self, path: &Path) -> bool {
        self.manifest.as_deref() == Some(path)
    }

    /// Whether a file is one that we wrote, and that has not been changed since.
    fn is_as_written(&self, files: &Files, listing: &Listing, path: &Path) -> bool {
        if listing.has_unchanged(files, path) || (listing.is_unsigned_original && self.is_manifest(path)) {
            return true;
        }
        // Only a plain file has a digest. Reading a pipe would wait for its writer.
        let is_plain_file = files.storage.digest(path).is_ok();
        is_plain_file
            && (signature::is_signed(files, path) || palette::is_unsigned_sheet(files, path, &self.tileset))
    }
}

/// Refuses an output that would replace one of the user's files, before any of it is made. `named` is the path that the
/// user gave, and `paths` are all that the output writes.
pub fn check_replaceable(named: &Path, paths: &Paths, options: &Options) -> Result<()> {
    // While another run commits, its files and its manifest disagree for a moment.
    let _lock =
        paths.manifest.as_ref().map(|manifest| options.files.storage.lock(&manifest.with_file_name("")));
    Guard::new(named, paths, options).check(&options.files, &Vec::from_iter(paths.all().cloned()))
}
