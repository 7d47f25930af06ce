//! Reading and writing the files that users name, wherever they are kept.

use std::any::Any;
use std::borrow::Cow;
use std::fmt::Debug;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::Disk;
use super::{Error, GIVEN, IS_PAGE, Memory, Monitor, Output, Result, Transaction, refuse};

/// The most that any input may hold, once decompressed.
pub const MAX_BYTES: u64 = 2 << 30;

/// A place that keeps files.
pub trait Storage: Debug + Send + Sync {
    /// `None` if it holds more than `limit` bytes.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>>;
    /// The [`digest`](super::digest) of a plain file's bytes.
    fn digest(&self, path: &Path) -> io::Result<String>;
    /// Nothing, if there is no such folder.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;
    /// The one path that all of a file's or folder's spellings share, if it exists.
    fn resolve(&self, path: &Path) -> Option<PathBuf>;
    /// Makes a folder and those above it, at once and for good.
    fn make_folders(&self, path: &Path) -> io::Result<()>;
    fn stage(&self) -> Box<dyn Stage>;
    /// Keeps other programs from committing to a folder until the result is dropped.
    fn lock(&self, folder: &Path) -> Box<dyn Any>;
    /// Whether a later run will find the files that this run writes.
    fn outlasts_the_run(&self) -> bool;
}

/// New files that no reader sees until they are committed, and then all at once.
pub trait Stage {
    fn create(&mut self, path: &Path) -> io::Result<Box<dyn Stream + '_>>;
    /// Makes a folder, if its parent exists.
    fn make_folder(&mut self, path: &Path) -> io::Result<()>;
    /// The [`digest`](super::digest) of each new file, in the order in which they were created.
    fn digests(&self) -> io::Result<Vec<String>>;
    /// Puts the new files in place. `decide` is called first, once no other writer can change the folders. If it
    /// fails, nothing changes.
    fn commit(self: Box<Self>, decide: &dyn Fn() -> io::Result<Tidying>) -> io::Result<()>;
}

/// What a commit does to old files that it does not replace.
pub struct Tidying {
    /// Files to delete, and folders to delete if they are then empty.
    pub removed: Vec<PathBuf>,
    /// Files to rename, each with its new path.
    pub renamed: Vec<[PathBuf; 2]>,
}

pub trait Stream: Write + Seek {}
impl<T: Write + Seek> Stream for T {}

/// A [`Storage`], by default the disk where there is one, with the limits and messages that all of them share.
#[derive(Clone, Debug)]
pub struct Files(pub Arc<dyn Storage>);

impl Default for Files {
    fn default() -> Self {
        if IS_PAGE { Self::from(&*GIVEN) } else { Self(Arc::new(Disk)) }
    }
}

impl From<&Memory> for Files {
    fn from(memory: &Memory) -> Self {
        Self(Arc::new(memory.clone()))
    }
}

impl Files {
    pub fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        let problem = match self.0.read(path, limit) {
            Ok(Some(bytes)) => return Ok(bytes),
            Ok(None) if limit == MAX_BYTES => format!("an input may be at most {} GiB", limit >> 30),
            Ok(None) => format!("it may be at most {} MiB", limit >> 20),
            Err(error) => error.to_string(),
        };
        refuse!("cannot read {}: {problem}", path.display())
    }

    pub fn read_text(&self, path: &Path, limit: u64) -> Result<String> {
        Ok(text(&self.read(path, limit)?).into_owned())
    }

    /// Writes a file whole or not at all.
    pub fn write(
        &self,
        path: &Path,
        monitor: &Monitor,
        content: impl FnOnce(&mut Output) -> io::Result<()>,
    ) -> Result<()> {
        let mut out = Transaction::new(self, monitor);
        out.write(path, content).and_then(|()| out.commit(path))
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.0.resolve(path).is_some()
    }

    /// The one path that all of a file's spellings share, whether or not it exists yet.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let resolved = |start: &Path| Some(self.0.resolve(start)?.join(path.strip_prefix(start).ok()?));
        path.ancestors().find_map(resolved).unwrap_or(path.into()).components().collect()
    }

    /// How a file or a folder is named from a folder, with forward slashes. `None` if either's folder does not exist.
    pub fn relative(&self, file: &Path, folder: &Path) -> Option<String> {
        let name = file.file_name().filter(|_| self.0.list(file).is_empty());
        let to = self.0.resolve(if name.is_some() { file.parent()? } else { file })?;
        let mut path = pathdiff::diff_paths(&to, self.0.resolve(folder)?).unwrap_or(to);
        path.extend(name.or((path == Path::new("")).then_some(".".as_ref())));
        Some(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

/// UTF-8, unless a byte-order mark says UTF-16.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The line and column at which `part`, a slice of `text`, starts.
pub fn position(text: &str, part: &str) -> String {
    let before = text[..part.as_ptr().addr() - text.as_ptr().addr()].replace("\r\n", "\n");
    let column = before.rsplit(['\r', '\n']).next().unwrap_or_default().chars().count() + 1;
    format!("line {}, column {column}", before.matches(['\r', '\n']).count() + 1)
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// An error at the start of `part`, which is a slice of `text`.
pub fn syntax_error(text: &str, part: &str, problem: impl std::fmt::Display) -> Error {
    Error::input(format!("{}: {problem}", position(text, part)))
}

/// Lines, however they end, without the space around them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split_terminator('\n')
        .flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
        .map(str::trim)
}
