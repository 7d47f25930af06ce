//! JSON laid out for people.

use std::cell::Cell;
use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

/// One line for each key, and for each entry of a list of things, which suits both an editor and a diff.
pub fn write(content: &impl Serialize, mut out: impl Write) -> io::Result<()> {
    content.serialize(&mut serde_json::Serializer::with_formatter(&mut out, Lines::default()))?;
    writeln!(out)
}

/// A list that is made as it is written, so that a long one is never held. It can be written once.
pub struct Streamed<'a, T>(Cell<Option<Box<dyn Iterator<Item = T> + 'a>>>);

impl<'a, T: 'a> Streamed<'a, T> {
    pub fn new(items: impl Iterator<Item = T> + 'a) -> Self {
        Self(Cell::new(Some(Box::new(items))))
    }

    pub fn take(&self) -> impl Iterator<Item = T> + 'a + use<'a, T> {
        self.0.take().expect("it is written once")
    }
}

impl<'a, T: Serialize + 'a> Serialize for Streamed<'a, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.take())
    }
}

#[derive(Default)]
struct Lines {
    depth: u32,
    /// Whether a key's own list is open, and whether its entries have had lines.
    in_list: bool,
    is_broken: bool,
}

impl Lines {
    /// Starts an object or a string.
    fn begin_thing(&mut self, out: &mut (impl Write + ?Sized), mark: &[u8]) -> io::Result<()> {
        if self.in_list && self.depth == 2 {
            self.is_broken = true;
            out.write_all(b"\n    ")?;
        }
        out.write_all(mark)
    }
}

impl Formatter for Lines {
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.begin_thing(out, b"{").map(|()| self.depth += 1)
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
        self.begin_thing(out, b"\"")
    }

    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.in_list |= self.depth == 1;
        self.depth += 1;
        out.write_all(b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        self.in_list &= self.depth > 1;
        let ends_lines = self.depth == 1 && std::mem::take(&mut self.is_broken);
        out.write_all(if ends_lines { b"\n  ]" } else { b"]" })
    }
}
