//! Writing the files of one output, so that they are all old or all new.

use std::collections::HashSet;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use super::files::{Stage, Stream, Tidying};
use super::{Error, Files, Monitor, Result, refuse};

/// Lists files that an earlier output left. It is given a test of whether one is worth looking at.
type Finder = Box<dyn Fn(&Files, &dyn Fn(&Path) -> bool) -> Vec<PathBuf>>;
/// Refuses to replace some of the files that it is given.
type Check = Box<dyn Fn(&Files, &[PathBuf]) -> Result<()>>;

/// Nothing that it writes is seen until it is committed. Dropping it changes nothing.
pub struct Transaction {
    pub files: Files,
    monitor: Monitor,
    stage: Box<dyn Stage>,
    /// What may not be replaced, by [`Files::identity`].
    inputs: Vec<PathBuf>,
    /// What may not be removed.
    kept: HashSet<PathBuf>,
    written: Vec<PathBuf>,
    stale: Vec<Finder>,
    check: Option<Check>,
    /// Old files that get another name, each with that name.
    renamed: Vec<[PathBuf; 2]>,
}

impl Transaction {
    pub fn new(files: &Files, monitor: &Monitor) -> Self {
        Self {
            files: files.clone(),
            monitor: monitor.clone(),
            stage: files.0.stage(),
            inputs: Vec::new(),
            kept: HashSet::new(),
            written: Vec::new(),
            stale: Vec::new(),
            check: None,
            renamed: Vec::new(),
        }
    }

    /// Protects these files, but for the one that the user named as the output.
    pub fn sparing(mut self, inputs: &[PathBuf], named: &Path) -> Self {
        let named = self.files.identity(named);
        self.inputs
            .extend(inputs.iter().map(|input| self.files.identity(input)).filter(|input| *input != named));
        self.keeping(inputs)
    }

    /// Never takes these files for stale ones.
    pub fn keeping(mut self, paths: &[PathBuf]) -> Self {
        self.kept.extend(paths.iter().map(|path| self.files.identity(path)));
        self
    }

    /// Commits only if `check` accepts the paths that were written. No other writer can change them meanwhile.
    pub fn checking(mut self, check: impl Fn(&Files, &[PathBuf]) -> Result<()> + 'static) -> Self {
        self.check = Some(Box::new(check));
        self
    }

    fn is_input(&self, path: &Path) -> bool {
        !self.inputs.is_empty() && self.inputs.contains(&self.files.identity(path))
    }

    /// The caller must flush it.
    pub fn create(&mut self, path: &Path) -> Result<Output<'_>> {
        if self.is_input(path) {
            refuse!("cannot write {}: it is an input, and would be lost", path.display());
        }
        self.written.push(path.into());
        match self.stage.create(path) {
            Ok(stream) => Ok(BufWriter::with_capacity(1 << 16, Cancellable(stream, &self.monitor))),
            Err(error) => refuse!("cannot write {}: {error}", path.display()),
        }
    }

    pub fn write<T>(&mut self, path: &Path, content: impl FnOnce(&mut Output) -> io::Result<T>) -> Result<T> {
        let monitor = self.monitor.clone();
        let mut output = self.create(path)?;
        let result = content(&mut output).and_then(|result| output.flush().map(|()| result));
        result.map_err(unwritten(path, &monitor))
    }

    pub fn make_folder(&mut self, path: &Path) -> Result<()> {
        let made = self.stage.make_folder(path);
        made.or_else(|error| refuse!("cannot make the folder {}: {error}", path.display()))
    }

    /// Also removes the files that `find` lists, unless they are kept or are written again.
    pub fn clear(&mut self, find: impl Fn(&Files, &dyn Fn(&Path) -> bool) -> Vec<PathBuf> + 'static) {
        self.stale.push(Box::new(find));
    }

    /// Adds `.old` to a file's name on committing, with a number if that name is taken. Gives the new path.
    pub fn set_aside(&mut self, path: &Path) -> PathBuf {
        let numbered = (2..).map(|number| path.with_added_extension(format!("old{number}")));
        let mut names = [path.with_added_extension("old")].into_iter().chain(numbered);
        let free = names.find(|name| !self.files.exists(name)).expect("the names never end");
        self.renamed.push([path.into(), free.clone()]);
        free
    }

    /// Each file that has been written so far, with its [`digest`](super::digest).
    pub fn digests(&self) -> io::Result<Vec<(&Path, String)>> {
        Ok(self.written.iter().map(PathBuf::as_path).zip(self.stage.digests()?).collect())
    }

    /// `path` names the output, for an error.
    pub fn commit(self, path: &Path) -> Result<()> {
        self.monitor.check()?;
        let written: HashSet<_> = self.written.iter().map(PathBuf::as_path).collect();
        let is_left =
            |path: &Path| !written.contains(path) && !self.kept.contains(&self.files.identity(path));
        let decide = || {
            if let Some(check) = &self.check {
                check(&self.files, &self.written).map_err(io::Error::other)?;
            }
            let removed = self.stale.iter().flat_map(|find| find(&self.files, &is_left)).collect();
            // Another run may have renamed one since it was found.
            let renamed = self.renamed.iter().filter(|[from, _]| self.files.exists(from)).cloned().collect();
            Ok(Tidying { removed, renamed })
        };
        let committed = self.stage.commit(&decide);
        committed.map_err(|error| error.downcast().unwrap_or_else(unwritten(path, &Monitor::default())))
    }
}

/// A file being written, whose writes fail once the work is cancelled.
pub type Output<'a> = BufWriter<Cancellable<'a>>;

pub struct Cancellable<'a>(Box<dyn Stream + 'a>, &'a Monitor);

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Cancellable<'_> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Says why a file was not written.
pub fn unwritten(path: &Path, monitor: &Monitor) -> impl Fn(io::Error) -> Error {
    |error| {
        monitor.check().err().unwrap_or(Error::system(format!("cannot write {}: {error}", path.display())))
    }
}
