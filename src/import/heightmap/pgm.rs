//! Netpbm's grey map, PGM.
//!
//! A header of four words gives the signature, the width, the height and the code for white, and may hold `#`
//! comments. After the signature `P2` the codes follow as text. After `P5` they are one byte each, or two
//! big-endian bytes if white is above 255.

use super::input::{Input, checked_size};
use super::samples::Samples;
use crate::base::{Result, files, refuse};

/// Whether a file starts with the signature of a text or a binary PGM.
pub fn has_signature(bytes: &[u8]) -> bool {
    // Eight bytes hold three characters and a byte-order mark, even in UTF-16.
    let start = files::text(&bytes[..bytes.len().min(8)]);
    matches!(start.as_bytes(), [b'P', b'2' | b'5', next, ..] if next.is_ascii_whitespace() || *next == b'#')
}

/// An iterator over the words in some bytes, which skips `#` comments. It holds the bytes that are still to be
/// read.
struct Words<'a>(&'a [u8]);

impl<'a> Words<'a> {
    /// Takes the bytes before the first one for which `ends` is true.
    fn take_until(&mut self, ends: impl Fn(&u8) -> bool) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(self.0.iter().position(ends).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    /// Skips a comment, if one is next, up to the end of its line.
    fn skip_comment(&mut self) {
        if self.0.starts_with(b"#") {
            self.take_until(|byte| b"\r\n".contains(byte));
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        while !self.0.is_empty() {
            self.0 = self.0.trim_ascii_start();
            let word = self.take_until(|byte| byte.is_ascii_whitespace() || *byte == b'#');
            self.skip_comment();
            if !word.is_empty() {
                return Some(word);
            }
        }
        None
    }
}

/// Parses a word of the header, or a code of a text file.
fn whole_number(word: &[u8]) -> Result<u32> {
    let word = String::from_utf8_lossy(word);
    let Ok(number) = word.parse() else {
        refuse!("`{:.40}` is not a whole number", word.escape_debug().to_string())
    };
    Ok(number)
}

/// The `count` codes of a binary file, from the bytes that follow its header's last word.
fn binary_codes(rest: &[u8], count: usize, white: u32) -> Result<Vec<f32>> {
    let code_bytes = if white > 255 { 2 } else { 1 };
    let length = count * code_bytes;
    // One byte of space ends the header, but a program on Windows may write two.
    let gap = if rest.starts_with(b"\r\n") && rest.len() >= length + 2 { 2 } else { 1 };
    let data = rest.get(gap..).unwrap_or_default();
    // Further pictures may follow the first.
    let is_end = |after: &[u8]| after.trim_ascii().is_empty() || has_signature(after.trim_ascii());
    let Some((codes, _)) = data.split_at_checked(length).filter(|(_, after)| is_end(after)) else {
        refuse!("it holds {} bytes of pixels, and its header needs {length}", data.len());
    };
    let code = |bytes: &[u8]| bytes.iter().fold(0.0, |code, byte| 256.0 * code + f32::from(*byte));
    Ok(codes.chunks_exact(code_bytes).map(code).collect())
}

/// Reads a PGM, whose numbers are codes.
pub(super) fn read(bytes: Vec<u8>, _: &Input) -> Result<Samples> {
    let is_binary = bytes.starts_with(b"P5");
    let bytes = if is_binary { bytes } else { files::text(&bytes).into_owned().into_bytes() };
    let mut words = Words(&bytes);
    let header: Vec<u32> = words.by_ref().skip(1).take(3).map(whole_number).collect::<Result<_>>()?;
    let [width, height, white @ 1..=65_535] = header[..] else {
        refuse!("a PGM's header must give its width, its height and a largest value from 1 to 65535");
    };
    let size = checked_size(width, height)?;
    let codes = if is_binary {
        binary_codes(words.0, size.area(), white)?
    } else {
        words.map(|word| Ok(whole_number(word)? as f32)).collect::<Result<_>>()?
    };
    if codes.len() != size.area() {
        refuse!("it holds {} numbers, and its header's {size} needs {}", codes.len(), size.area());
    }
    if let Some(code) = codes.iter().find(|code| **code > white as f32) {
        refuse!("it holds {code}, and its header says that no value is above {white}");
    }
    Ok(Samples::new(size, codes, Some(white.into())))
}
