//! Writing the files of one output, so that a reader finds them all old or all new.
//!
//! A [`Transaction`] collects new files in a stage, where no reader sees them. Its commit puts them in place
//! together, removes the *stale* files, which an earlier output left and this one does not write again, and
//! renames the files that were set aside. It refuses to overwrite the run's own inputs.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use super::storage::{Cleanup, Rename, Stage, Stream};
use super::{Cause, Error, Files, Monitor, Result};

/// The bytes that an [`OutputFile`] gathers before it writes them to its file.
const BUFFER_BYTES: usize = 1 << 16;

/// Lists the files that an earlier output left. Its second argument says whether a path may be removed, which
/// it may if it is neither kept nor written again.
type StaleFinder = Box<dyn Fn(&Files, &dyn Fn(&Path) -> bool) -> Vec<PathBuf>>;
/// Looks at the paths that a commit is about to write, and returns an error to stop the commit.
type CommitCheck = Box<dyn Fn(&Files, &[PathBuf]) -> Result<()>>;

/// The new files of one output. No reader sees them until [`Transaction::commit`], and dropping the transaction
/// discards them.
pub struct Transaction {
    /// The place that the files are written to.
    pub files: Files,
    monitor: Monitor,
    stage: Box<dyn Stage>,
    /// The files that may not be replaced, each as its [`Files::identity`].
    inputs: Vec<PathBuf>,
    /// The files that may not be removed as stale, each as its [`Files::identity`].
    kept: HashSet<PathBuf>,
    /// The path of each new file, in the order in which they were created.
    written: Vec<PathBuf>,
    stale_finders: Vec<StaleFinder>,
    check: Option<CommitCheck>,
    /// The old files that are set aside.
    renamed: Vec<Rename>,
}

impl Transaction {
    /// Starts an empty transaction, whose writes fail once `monitor` is cancelled.
    pub fn new(files: &Files, monitor: &Monitor) -> Self {
        Self {
            files: files.clone(),
            monitor: monitor.clone(),
            stage: files.storage.stage(),
            inputs: Vec::new(),
            kept: HashSet::new(),
            written: Vec::new(),
            stale_finders: Vec::new(),
            check: None,
            renamed: Vec::new(),
        }
    }

    /// Protects a run's `inputs` from being replaced or removed. The one exception is `output`, the path that the
    /// user asked to have written, which may be replaced even if it is an input.
    pub fn protecting_inputs(mut self, inputs: &[PathBuf], output: &Path) -> Self {
        let output = self.files.identity(output);
        for input in inputs {
            let input = self.files.identity(input);
            if input != output {
                self.inputs.push(input);
            }
        }
        self.keeping(inputs)
    }

    /// Protects these files from being removed as stale.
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

    /// Starts the new file that the commit will put at `path`. The caller must flush the result.
    pub fn create(&mut self, path: &Path) -> Result<OutputFile<'_>> {
        let refusal = |problem: &dyn Display| {
            output_error(Error::input(format!("cannot write {}: {problem}", path.display())), path)
        };
        if self.is_input(path) {
            return Err(refusal(&"it is an input, and would be lost"));
        }
        self.written.push(path.into());
        let stream = self.stage.create(path).map_err(|error| refusal(&error))?;
        Ok(BufWriter::with_capacity(BUFFER_BYTES, Cancellable { stream, monitor: &self.monitor }))
    }

    /// Writes one whole new file by calling `content`, and returns what that returns.
    pub fn write<T>(
        &mut self,
        path: &Path,
        content: impl FnOnce(&mut OutputFile) -> io::Result<T>,
    ) -> Result<T> {
        let monitor = self.monitor.clone();
        let mut output = self.create(path)?;
        let value = content(&mut output).map_err(write_error(path, &monitor))?;
        output.flush().map_err(write_error(path, &monitor))?;
        Ok(value)
    }

    /// Makes a folder, whose parent must exist. The folder is removed again unless the transaction is committed.
    pub fn make_folder(&mut self, path: &Path) -> Result<()> {
        self.stage.make_folder(path).map_err(|error| {
            output_error(Error::input(format!("cannot make the folder {}: {error}", path.display())), path)
        })
    }

    /// Makes the commit remove the stale files that `find` lists. `find` is given a test of whether a path may
    /// be removed, and must list only paths that pass it.
    pub fn remove_stale(&mut self, find: impl Fn(&Files, &dyn Fn(&Path) -> bool) -> Vec<PathBuf> + 'static) {
        self.stale_finders.push(Box::new(find));
    }

    /// Makes the commit rename an old file by adding `.old` to its name, or `.old2` and so on if that name is taken.
    /// Returns the file's new path.
    pub fn set_aside(&mut self, path: &Path) -> PathBuf {
        let mut new_path = path.with_added_extension("old");
        let mut number = 1;
        while self.files.exists(&new_path) {
            number += 1;
            new_path = path.with_added_extension(format!("old{number}"));
        }
        self.renamed.push(Rename { from: path.into(), to: new_path.clone() });
        new_path
    }

    /// Each file that has been written so far, with its [`digest`](super::digest).
    pub fn digests(&self) -> io::Result<Vec<(&Path, String)>> {
        Ok(self.written.iter().map(PathBuf::as_path).zip(self.stage.digests()?).collect())
    }

    /// Puts the new files in place, and cleans up the old ones. `path` is what an error calls the output.
    pub fn commit(self, path: &Path) -> Result<()> {
        self.monitor.check()?;
        let written: HashSet<_> = self.written.iter().map(PathBuf::as_path).collect();
        let is_removable =
            |path: &Path| !written.contains(path) && !self.kept.contains(&self.files.identity(path));
        let plan_cleanup = || {
            if let Some(check) = &self.check {
                check(&self.files, &self.written).map_err(io::Error::other)?;
            }
            let removed =
                self.stale_finders.iter().flat_map(|find| find(&self.files, &is_removable)).collect();
            // Another run may have renamed a file since it was set aside.
            let renamed =
                self.renamed.iter().filter(|rename| self.files.exists(&rename.from)).cloned().collect();
            Ok(Cleanup { removed, renamed })
        };
        self.stage.commit(&plan_cleanup).map_err(|error| match error.downcast::<Error>() {
            Ok(refusal_by_check) => refusal_by_check,
            Err(error) => write_failure(path, &error),
        })
    }
}

impl Files {
    /// Writes one file, whole or not at all, by calling `content`.
    pub fn write(
        &self,
        path: &Path,
        monitor: &Monitor,
        content: impl FnOnce(&mut OutputFile) -> io::Result<()>,
    ) -> Result<()> {
        let mut transaction = Transaction::new(self, monitor);
        transaction.write(path, content)?;
        transaction.commit(path)
    }
}

/// A file being written, whose writes fail once the work is cancelled.
pub type OutputFile<'a> = BufWriter<Cancellable<'a>>;

/// An open file that checks for cancellation before each write.
pub struct Cancellable<'a> {
    stream: Box<dyn Stream + 'a>,
    monitor: &'a Monitor,
}

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.monitor.check().map_err(io::Error::other)?;
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl Seek for Cancellable<'_> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.stream.seek(to)
    }
}

/// A function that turns an I/O error in writing `path` into ours. Cancelling the work makes writes fail too, so
/// the result is [`Error::Cancelled`] if `monitor` has been cancelled.
pub fn write_error(path: &Path, monitor: &Monitor) -> impl Fn(io::Error) -> Error {
    |error| match monitor.check() {
        Ok(()) => write_failure(path, &error),
        Err(cancelled) => cancelled,
    }
}

/// The error for a file that the machine failed to write, as when the disk is full.
fn write_failure(path: &Path, error: &io::Error) -> Error {
    output_error(Error::system(format!("cannot write {}: {error}", path.display())), path)
}

/// Marks an error as one about the output at `path`.
fn output_error(error: Error, path: &Path) -> Error {
    error.because(Cause::Output).about_file(path)
}
