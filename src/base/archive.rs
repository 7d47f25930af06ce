//! Inputs that are compressed, with gzip or as a zip.
//!
//! A reader asks for [`Files::read_unpacked`], and need not know whether its file was compressed. Compression is told by a
//! file's first bytes, since a browser may unpack a download and keep its name. What a file unpacks to is under the same
//! limit as any input, [`MAX_INPUT_BYTES`], and is measured before any memory is spent on it. Nothing is written to the
//! disk.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use super::files::{MAX_INPUT_BYTES, extension};
use super::{Error, Files, Result, refuse, zeroed};

/// The number of files that a message lists by name.
const MAX_LISTED: usize = 4;
/// The most files that a zip may hold. Each is compared with the others, to find its header and its neighbours, so the
/// time grows with the square of their number.
const MAX_MEMBERS: usize = 4096;
/// The bytes that are unpacked from a gzip file that states too great a length, before it is refused for that. A download
/// that was cut short states a random length, and unpacking it to its end lets the message name the true fault. This is
/// enough to reach the end of an SRTM tile, and little enough that a file that is truly too large is refused quickly.
const PROBED_BYTES: u64 = 32 << 20;

/// The files of a zip, by their paths within it.
pub type Members = BTreeMap<PathBuf, Vec<u8>>;

/// What an input holds, once any compression is undone.
pub enum Unpacked {
    /// The bytes of a file that was not compressed.
    Plain(Vec<u8>),
    /// The bytes that a gzipped file unpacks to.
    Gzip(Vec<u8>),
    /// The files of a zip, without its hidden ones and those that macOS adds.
    Zip(Members),
}

impl Unpacked {
    /// The name and the bytes of the one file in the input at `path`. A zip of more or fewer is refused.
    pub fn into_only_file(self, path: &Path) -> Result<(PathBuf, Vec<u8>)> {
        match self {
            Self::Plain(bytes) | Self::Gzip(bytes) => Ok((path.into(), bytes)),
            Self::Zip(mut members) if members.len() == 1 => {
                let (member, bytes) = members.pop_first().expect("there is one");
                Ok((path.join(member), bytes))
            }
            Self::Zip(members) => {
                let contents = listed(members.keys());
                let message = format!("this zip holds {contents}: unpack it, and name the file to read");
                Err(Error::input(message).in_file(path))
            }
        }
    }
}

impl Files {
    /// Reads an input, and undoes its compression if it has any.
    pub fn read_unpacked(&self, path: &Path) -> Result<Unpacked> {
        let bytes = self.read(path, MAX_INPUT_BYTES)?;
        let unpacked = match bytes[..] {
            // The fourth byte is gzip's flags, whose top three bits are always 0. That tells it from bare 16-bit numbers.
            [0x1f, 0x8b, 8, 0..32, ..] => gunzip(&bytes).map(Unpacked::Gzip),
            _ if bytes.starts_with(b"PK\x03\x04") || extension(path) == "zip" => {
                unzip(&bytes).map(Unpacked::Zip)
            }
            _ => Ok(Unpacked::Plain(bytes)),
        };
        unpacked.map_err(|error| error.in_file(path))
    }
}

/// A file's path without any `.gz` or `.zip` at its end.
pub fn unpacked_name(path: &Path) -> PathBuf {
    if ["gz", "zip"].contains(&&*extension(path)) { path.with_extension("") } else { path.into() }
}

/// The first few of some paths and the number of the rest, for a message.
pub fn listed<'a>(paths: impl ExactSizeIterator<Item = &'a PathBuf>) -> String {
    let count = paths.len();
    let first = Vec::from_iter(paths.take(MAX_LISTED).map(|path| path.to_string_lossy())).join(", ");
    match count {
        0 => "no file".into(),
        1..=MAX_LISTED => first,
        _ => format!("{first} and {} more", count - MAX_LISTED),
    }
}

/// Refuses an input that would unpack to more than [`MAX_INPUT_BYTES`].
fn check_length(unpacked_bytes: u64) -> Result<()> {
    if unpacked_bytes > MAX_INPUT_BYTES {
        refuse!(OverLimit: "it expands to more than {} GiB, the limit for an input", MAX_INPUT_BYTES >> 30);
    }
    Ok(())
}

/// Unpacks a gzip file, which may be several gzip streams one after another.
fn gunzip(packed: &[u8]) -> Result<Vec<u8>> {
    let damaged = |error| Error::input(format!("its gzip data is damaged: {error}"));
    let unpacked_length = |max_bytes| {
        io::copy(&mut MultiGzDecoder::new(packed).take(max_bytes), &mut io::sink()).map_err(damaged)
    };
    // The last four bytes of a gzip stream state its unpacked length.
    let stated_length = packed.last_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes));
    if u64::from(stated_length) > MAX_INPUT_BYTES {
        // A download that was cut short ends in any four bytes, and unpacking a small one shows that.
        unpacked_length(PROBED_BYTES)?;
        refuse!(
            "it says that it expands to more than {} GiB, the limit for an input; if it is smaller, it was cut short",
            MAX_INPUT_BYTES >> 30
        );
    }
    // gzip states only the low 32 bits of its last part's length, so the whole length is found by unpacking it once.
    let length = unpacked_length(MAX_INPUT_BYTES + 1)?;
    check_length(length)?;
    let mut bytes = zeroed(length as usize)?;
    MultiGzDecoder::new(packed).read_exact(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

/// Whether a path in a zip is of a hidden file, or of one that macOS keeps a file's attributes in.
fn is_hidden(path: &Path) -> bool {
    path.components().any(|part| match part {
        Component::Normal(name) => name == "__MACOSX" || name.as_encoded_bytes().starts_with(b"."),
        _ => false,
    })
}

/// The error for a zip that is damaged, or that uses a feature which we lack.
fn unreadable_zip(error: impl Display) -> Error {
    Error::input(format!(
        "this zip cannot be read ({error}): fetch it again, or unpack it with another program"
    ))
}

/// Unpacks every file of a zip, except hidden ones and those whose paths lead out of it.
fn unzip(packed: &[u8]) -> Result<Members> {
    let mut archive = ZipArchive::new(Cursor::new(packed)).map_err(unreadable_zip)?;
    let mut wanted = Vec::new();
    let mut total_length = 0u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(unreadable_zip)?;
        if let Some(path) = entry.enclosed_name()
            && entry.is_file()
            && !is_hidden(&path)
        {
            total_length = total_length.saturating_add(entry.size());
            wanted.push((index, path, entry.size()));
        }
    }
    check_length(total_length)?;
    if wanted.len() > MAX_MEMBERS {
        let remedy = "unpack it, and name the files to read";
        refuse!(OverLimit: "this zip holds {} files, and the limit is {MAX_MEMBERS}: {remedy}", wanted.len());
    }

    let mut members = Members::new();
    for (index, path, length) in wanted {
        let mut entry = archive.by_index(index).map_err(unreadable_zip)?;
        let mut bytes = zeroed(length as usize)?;
        entry.read_exact(&mut bytes).map_err(unreadable_zip)?;
        // Reading past the end checks the checksum, and that the stated length was true.
        if entry.read(&mut [0]).map_err(unreadable_zip)? > 0 {
            return Err(unreadable_zip(format_args!("{} is longer than it says", path.display())));
        }
        members.insert(path, bytes);
    }
    Ok(members)
}
