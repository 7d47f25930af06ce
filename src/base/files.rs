//! Reading and writing the files that users name, wherever they are kept.

use std::borrow::Cow;
use std::fmt::Debug;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::Disk;
use super::{Error, Monitor, Result, refuse};

/// The most that any input may hold, once decompressed.
pub const MAX_BYTES: u64 = 2 << 30;

/// A place that keeps files.
pub trait Storage: Debug + Send + Sync {
    /// `None` if it holds more than `limit` bytes.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>>;
    fn create(&self, path: &Path) -> io::Result<Box<dyn NewFile>>;
    /// Makes a folder, if its parent exists.
    fn make_folder(&self, path: &Path) -> io::Result<()>;
    /// The one path that all of a file's or folder's spellings share, if it exists.
    fn resolve(&self, path: &Path) -> Option<PathBuf>;
}

/// A file that no reader sees until it is committed, and then whole.
pub trait NewFile {
    fn stream(&mut self) -> &mut dyn Stream;
    fn commit(self: Box<Self>) -> io::Result<()>;
}

pub trait Stream: Write + Seek {}
impl<T: Write + Seek> Stream for T {}

/// A [`Storage`], the disk by default, with the limits and messages that all of them share.
#[derive(Clone, Debug)]
pub struct Files(pub Arc<dyn Storage>);

impl Default for Files {
    fn default() -> Self {
        Self(Arc::new(Disk))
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

    pub fn create(&self, path: &Path, monitor: &Monitor) -> Result<Output> {
        match self.0.create(path) {
            Ok(file) => Ok(BufWriter::with_capacity(1 << 16, Cancellable(file, monitor.clone()))),
            Err(error) => refuse!("cannot write {}: {error}", path.display()),
        }
    }

    /// Writes a file whole or not at all.
    pub fn write(
        &self,
        path: &Path,
        monitor: &Monitor,
        content: impl FnOnce(&mut Output) -> io::Result<()>,
    ) -> Result<()> {
        let mut output = self.create(path, monitor)?;
        content(&mut output).and_then(|()| commit(output)).map_err(unwritten(path, monitor))
    }

    pub fn make_folder(&self, path: &Path) -> Result<()> {
        let made = self.0.make_folder(path);
        made.or_else(|error| refuse!("cannot make the folder {}: {error}", path.display()))
    }

    /// How a file is named from a folder, with forward slashes. `None` if either's folder does not exist.
    pub fn relative(&self, file: &Path, folder: &Path) -> Option<String> {
        let to = self.0.resolve(file.parent()?)?;
        let path = pathdiff::diff_paths(&to, self.0.resolve(folder)?).unwrap_or(to).join(file.file_name()?);
        Some(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

/// A file being written, whose writes fail once the work is cancelled.
pub type Output = BufWriter<Cancellable>;

pub struct Cancellable(Box<dyn NewFile>, Monitor);

impl Write for Cancellable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.stream().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.stream().flush()
    }
}

impl Seek for Cancellable {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.0.stream().seek(to)
    }
}

pub fn commit(output: Output) -> io::Result<()> {
    let Cancellable(file, monitor) = output.into_inner()?;
    monitor.check().map_err(io::Error::other)?;
    file.commit()
}

/// Says why a file was not written.
pub fn unwritten(path: &Path, monitor: &Monitor) -> impl Fn(io::Error) -> Error {
    |error| {
        monitor.check().err().unwrap_or(Error::System(format!("cannot write {}: {error}", path.display())))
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
