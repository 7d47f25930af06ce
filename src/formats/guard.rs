//! Keeping an output from replacing the user's files.
//!
//! An output may replace the file that the user named. It often writes others too: an atlas's JSON, a map's tile
//! sheet, tiles, or the files in a folder. Each of those is replaced only if it is as we wrote it, which its
//! [signature](super::signature) or its set's [manifest](super::manifest) shows.

use std::path::{Path, PathBuf};

use super::forecast::{Forecast, written};
use super::manifest::Listing;
use super::{Content, Options, Tileset, signature, terrain, tiled};
use crate::base::{Files, Result, refuse};

/// How many files a refusal names. It counts the rest.
const MOST_NAMED: usize = 4;

/// What is needed to tell whether one output may replace a file.
pub struct Guard {
    /// The path that the user gave.
    named: PathBuf,
    manifest: Option<PathBuf>,
    tileset: Tileset,
}

impl Guard {
    pub fn new(content: Content, path: &Path, options: &Options) -> Self {
        let manifest = terrain::manifest_path(content, path, options);
        Self { named: path.into(), manifest, tileset: options.tileset.clone() }
    }

    /// Refuses if any of these paths holds a file that the output may not replace.
    pub fn check(&self, files: &Files, paths: &[PathBuf]) -> Result<()> {
        let listing = self.manifest.as_ref().map(|path| Listing::read(files, path)).unwrap_or_default();
        let is_as_written = |path: &PathBuf| {
            listing.has_unchanged(files, path)
                || (listing.is_unsigned_original && self.manifest.as_ref() == Some(path))
                // Only a plain file has a digest. Reading a pipe would wait for its writer.
                || (files.0.digest(path).is_ok()
                    && (signature::is_signed(files, path) || tiled::is_unsigned_sheet(files, path, &self.tileset)))
        };
        let is_users = |path: &&PathBuf| **path != self.named && files.exists(path) && !is_as_written(path);
        let mut users = Vec::from_iter(paths.iter().filter(is_users));
        // A manifest that cannot be read makes all of its files look changed, so it is named first.
        users.sort_by_key(|path| self.manifest.as_ref() != Some(*path));
        let users = Vec::from_iter(users.iter().map(|path| path.display().to_string()));
        let (which, them) = match users.len() {
            0 => return Ok(()),
            1 => ("which is not as terrakiln wrote it", "it"),
            _ => ("which are not as terrakiln wrote them", "them"),
        };
        let mut listed = users[..users.len().min(MOST_NAMED)].join(", ");
        if users.len() > MOST_NAMED {
            listed += &format!(" and {} more", users.len() - MOST_NAMED);
        }
        let output = self.named.display();
        refuse!(
            "the output {output} would replace {listed}, {which}: move or delete {them}, or write elsewhere"
        )
    }
}

/// Refuses an output that would replace one of the user's files, before any of it is made.
pub fn check_replaceable(
    content: Content,
    path: &Path,
    forecast: &Forecast,
    options: &Options,
) -> Result<()> {
    let paths = Vec::from_iter(written(content, path, forecast, options)?.into_iter().map(|file| file.path));
    let guard = Guard::new(content, path, options);
    // While another run commits, its files and its manifest disagree for a moment.
    let _lock = guard.manifest.as_ref().map(|manifest| options.files.0.lock(&manifest.with_file_name("")));
    guard.check(&options.files, &paths)
}
