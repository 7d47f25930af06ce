//! What must be declared about a format. The declarations themselves are in [`catalogue`](super::catalogue).

use std::io;
use std::path::{Path, PathBuf};
use std::pin::Pin;

use super::setting::Setting;
use super::{Content, Forecast, Notes, Options};
use crate::base::{Error, OutputFile, Result, Transaction};
use crate::world::World;

/// One way of writing a [`Content`].
pub struct Format {
    pub content: Content,
    /// The extensions that choose this format, in lower case. A format with none is a folder, which may have any name.
    pub extensions: &'static [&'static str],
    /// What the output holds, as the help of `-o` says it.
    pub help: &'static str,
    /// The options that the writer reads. The command line warns of an option that none of its outputs reads.
    pub options: &'static [Setting<Options>],
    /// Lists the files of an output at a path, before anything is made, so that clashes are found before the work. It
    /// refuses options that the format cannot take.
    pub paths: fn(&Path, &Forecast, &Options) -> Result<Paths>,
    pub writer: Writer,
}

/// How a format's files are made.
pub enum Writer {
    /// By a function of the finished world, which writes every file through the job's transaction and commits it.
    World(for<'a> fn(Job<'a>) -> Writing<'a>),
    /// Likewise, for a file that holds every floor of a dungeon unless one is chosen.
    Floors(for<'a> fn(Job<'a>) -> Writing<'a>),
    /// By running the recipe again and filming it, which [`write_animation`](super::write_animation) does.
    Film,
}

/// The future of an asynchronous writer. It is boxed so that all writers have one type.
type Writing<'a> = Pin<Box<dyn Future<Output = Result<Notes>> + 'a>>;

impl Format {
    pub fn is_folder(&self) -> bool {
        self.extensions.is_empty()
    }

    pub fn is_film(&self) -> bool {
        matches!(self.writer, Writer::Film)
    }

    pub fn holds_every_floor(&self) -> bool {
        matches!(self.writer, Writer::Floors(_))
    }
}

/// The files that an output writes.
#[derive(Default)]
pub struct Paths {
    /// The files that no other output may write.
    pub own: Vec<PathBuf>,
    /// The file that lists the output's other files, if it has one. No other output may write this either.
    pub manifest: Option<PathBuf>,
    /// The files that other outputs may write too, since all write the same there. For example, `a.tmx` and `a.tmj`
    /// share `a.tiles.png`.
    pub shared: Vec<PathBuf>,
}

impl Paths {
    /// The paths of an output that is just the file that the user named.
    pub fn one(path: &Path) -> Self {
        Self { own: vec![path.into()], ..Self::default() }
    }

    /// Every file, whether it is shared or not.
    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.own.iter().chain(&self.manifest).chain(&self.shared)
    }
}

/// One output that is being written: all that a [`Writer`] is given.
pub struct Job<'a> {
    pub content: Content,
    pub world: &'a mut World,
    /// The file or folder that the user named.
    pub path: &'a Path,
    pub options: &'a Options,
    /// The transaction that takes every file. Nothing is replaced until it is committed.
    pub out: Transaction,
}

impl Job<'_> {
    /// Makes the error for a world that lacks the layer which the output is made from.
    pub fn missing_layer(&self) -> Error {
        Error::input(format!("there is no {} to write to {}", self.content.name(), self.path.display()))
    }
}

/// Writes and commits an output that is one file, and that the user need be told nothing about.
pub fn commit_file(
    mut out: Transaction,
    path: &Path,
    write: impl FnOnce(&mut OutputFile) -> io::Result<()>,
) -> Result<Notes> {
    out.write(path, write)?;
    out.commit(path)?;
    Ok(Notes::new())
}

/// The file or folder beside a map that has the map's name, with `suffix` in place of its extension.
pub fn companion(map: &Path, suffix: &str) -> PathBuf {
    let stem = map.file_stem().unwrap_or_default().to_string_lossy();
    // XML cannot name a control character, and loaders take a backslash to part folders.
    let stem = stem.replace(|character: char| character.is_control() || character == '\\', "_");
    map.with_file_name(stem + suffix)
}

/// The note that names a file or folder without which an output cannot be used.
pub fn companion_note(companion: &Path) -> String {
    format!("  and {}, which it needs beside it", companion.display())
}
