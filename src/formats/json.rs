//! JSON laid out for people: more compact than the usual pretty form, and still good in an editor and in a diff.

use std::cell::Cell;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

/// Writes an object with a line for each of its keys. If a key holds a list of objects or strings, each of those has a
/// line too. Nothing deeper is broken.
pub fn write(content: &impl Serialize, mut out: impl Write) -> io::Result<()> {
    content.serialize(&mut serde_json::Serializer::with_formatter(&mut out, LineFormatter::default()))?;
    writeln!(out)
}

/// A list that is made as it is written, so that a long one is never held. It can be written once.
pub struct Streamed<'a, T>(Cell<Option<Box<dyn Iterator<Item = T> + 'a>>>);

impl<'a, T: 'a> Streamed<'a, T> {
    pub fn new(items: impl Iterator<Item = T> + 'a) -> Self {
        Self(Cell::new(Some(Box::new(items))))
    }

    /// The list's items. It panics if they have been taken already.
    pub fn take(&self) -> impl Iterator<Item = T> + 'a + use<'a, T> {
        self.0.take().expect("it is written once")
    }
}

impl<'a, T: Serialize + 'a> Serialize for Streamed<'a, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.take())
    }
}

/// The layout that [`write`] describes.
#[derive(Default)]
struct LineFormatter {
    /// How many objects and lists are open. It is 1 among the outermost object's keys.
    depth: u32,
    /// Whether one of the outermost object's keys holds the list that is being written.
    is_in_list: bool,
    /// Whether that list's entries have lines of their own, so that its bracket needs one too.
    has_entry_lines: bool,
}

impl LineFormatter {
    /// Writes the `mark` that opens an object or a string, on a new line if it is an entry of a key's list.
    fn begin_entry(&mut self, out: &mut (impl Write + ?Sized), mark: &[u8]) -> io::Result<()> {
        if self.is_in_list && self.depth == 2 {
            self.has_entry_lines = true;
            out.write_all(b"\n    ")?;
        }
        out.write_all(mark)
    }
}

impl Formatter for LineFormatter {
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin_entry(out, b"{")?;
        self.depth += 1;
        Ok(())
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(if self.depth == 0 { b"\n}" } else { b"}" })
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b"," })?;
        out.write_all(if self.depth == 1 { b"\n  " } else { b"" })
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.depth == 1 { b": " } else { b":" })
    }

    fn begin_string<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin_entry(out, b"\"")
    }

    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.is_in_list |= self.depth == 1;
        self.depth += 1;
        out.write_all(b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        self.is_in_list &= self.depth > 1;
        let ends_lines = self.depth == 1 && std::mem::take(&mut self.has_entry_lines);
        out.write_all(if ends_lines { b"\n  ]" } else { b"]" })
    }
}
