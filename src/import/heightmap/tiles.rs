//! Reading the heightmaps that a path holds: one for a plain or gzipped file, and one or more for a zip.
//!
//! A zip is taken as a folder. Downloads hold previews, metadata and sidecars beside their heights, so the files that are
//! read are those of the likeliest kind that it has, and the rest are there to describe them.

use std::path::{Path, PathBuf};

use super::input::Input;
use super::samples::Samples;
use super::unsupported::UnsupportedFormat;
use super::{ReadSettings, detect, sidecars};
use crate::base::archive::{Members, Unpacked, listed, unpacked_name};
use crate::base::{Error, Files, Memory, Result, refuse};

/// One file's numbers, with north up and with its voids still open.
pub struct ElevationTile {
    /// What messages call the file.
    pub name: String,
    pub samples: Samples,
}

/// How sure it is that a file in a zip holds the heights, from the surest to the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    /// The file has an extension that elevation models have.
    NamedAsElevation,
    /// The file's content or its `.hdr` shows it to be an elevation model.
    HoldsElevation,
    /// The file is a picture or a CSV table, which may hold heights or may only be a preview.
    PictureOrTable,
    /// The file has the signature of a format that we do not read.
    HasUnsupportedSignature,
    /// The file has only the extension of a format that we do not read, as `README.rst` has Idrisi's.
    NamedAsUnsupported,
}

/// A file in a zip that may hold the heights.
struct Candidate {
    likelihood: Likelihood,
    /// The file's path within the zip.
    member: PathBuf,
    bytes: Vec<u8>,
}

impl Input<'_> {
    /// Decodes the file's bytes, settles what its numbers mean, and places it.
    fn samples(&self, bytes: Vec<u8>) -> Result<Samples> {
        let read = self.reader(&bytes)?;
        let mut samples = read(bytes, self)?;
        samples.void_huge_values();
        samples.interpret(self.settings, self.has_world_place(), self.is_one_of_several);
        self.locate(&mut samples)?;
        samples.check_settings(self.settings)?;
        Ok(samples)
    }

    /// Reads the file as a tile that messages call `name`.
    fn tile(&self, name: &Path, bytes: Vec<u8>) -> Result<ElevationTile> {
        let name = name.display().to_string();
        let samples = self.samples(bytes).map_err(|error| error.at(&name))?;
        Ok(ElevationTile { name, samples })
    }
}

/// Reads each heightmap at `path`, and hands it to `take` before the next is read. `has_other_paths` is whether the
/// ground has tiles at other paths too.
pub fn read(
    files: &Files,
    path: &Path,
    has_other_paths: bool,
    settings: &ReadSettings,
    take: &mut dyn FnMut(ElevationTile) -> Result<()>,
) -> Result<()> {
    let (bytes, is_packed) = match files.read_unpacked(path)? {
        Unpacked::Plain(bytes) => (bytes, false),
        Unpacked::Gzip(bytes) => (bytes, true),
        Unpacked::Zip(members) => return read_zip(members, path, has_other_paths, settings, take),
    };
    let input =
        Input { files, path: &unpacked_name(path), is_packed, is_one_of_several: has_other_paths, settings };
    take(input.tile(path, bytes)?)
}

/// How likely a file in a zip is to hold the heights. `None` if it cannot.
fn likelihood(files: &Files, path: &Path, bytes: &[u8]) -> Option<Likelihood> {
    // An archive within an archive is not unpacked.
    if sidecars::is_sidecar(path) || unpacked_name(path) != path {
        None
    } else if detect::is_named_as_elevation(path) {
        Some(Likelihood::NamedAsElevation)
    } else if detect::holds_elevation(files, path, bytes) {
        Some(Likelihood::HoldsElevation)
    } else if detect::is_named_as_heightmap(path) {
        Some(Likelihood::PictureOrTable)
    } else if UnsupportedFormat::by_signature(bytes).is_some() {
        Some(Likelihood::HasUnsupportedSignature)
    } else if UnsupportedFormat::of(path, bytes).is_some() {
        Some(Likelihood::NamedAsUnsupported)
    } else {
        None
    }
}

/// Adds a remedy to the refusal to join a zip's files. They may not be tiles at all, as ASTER's heights and its counts of
/// sources are not.
fn with_unpacking_remedy(error: Error) -> Error {
    match error {
        Error::Input(problem) => {
            let remedy = "to read just one file of the zip, unpack it and name that file";
            Error::input(format!("{problem}; {remedy}")).because(problem.cause())
        }
        other => other,
    }
}

/// Reads the likeliest heightmaps among the `members` of the zip at `zip`. The other arguments are those of
/// [`read`].
fn read_zip(
    members: Members,
    zip: &Path,
    has_other_paths: bool,
    settings: &ReadSettings,
    take: &mut dyn FnMut(ElevationTile) -> Result<()>,
) -> Result<()> {
    let contents = listed(members.keys());
    // Each member has the path that unpacking would give it, so that a command in a message can name it.
    let unpacked = |member: &PathBuf| zip.with_file_name("").join(member);
    // The readers find the sidecars here, as they would in a folder.
    let memory = Memory::default();
    let files = &Files::from(&memory);
    let (sidecars, others): (Members, Members) =
        members.into_iter().partition(|(member, _)| sidecars::is_sidecar(member));
    for (member, bytes) in sidecars {
        memory.insert(unpacked(&member), bytes);
    }

    let mut candidates = Vec::new();
    for (member, bytes) in others {
        match likelihood(files, &unpacked(&member), &bytes) {
            Some(likelihood) => candidates.push(Candidate { likelihood, member, bytes }),
            // The member may be the JSON that describes a RAW file of ours.
            None => memory.insert(unpacked(&member), bytes),
        }
    }
    let Some(best) = candidates.iter().map(|candidate| candidate.likelihood).min() else {
        refuse!(
            "{}: no heightmap was found in this zip, which holds {contents}: unpack it, and name the file to read",
            zip.display()
        );
    };
    let (chosen, passed_over): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|candidate| candidate.likelihood == best);
    let holds_several = chosen.len() > 1;
    let is_one_of_several = holds_several || has_other_paths;
    for Candidate { member, bytes, .. } in chosen {
        let input = Input { files, path: &unpacked(&member), is_packed: true, is_one_of_several, settings };
        let mut tile = input.tile(&zip.join(&member), bytes)?;
        if !passed_over.is_empty() {
            let others = listed(passed_over.iter().map(|candidate| &candidate.member));
            tile.samples
                .warnings
                .push(format!("its zip also holds {others}: to read that instead, unpack it"));
        }
        take(tile).map_err(|error| if holds_several { with_unpacking_remedy(error) } else { error })?;
    }
    Ok(())
}
