//! Signatures, by which a PNG or a JSON file shows that it is as we wrote it.
//!
//! A signature is a digest of the file's name and content, kept inside the file. It stops matching once the file is
//! edited or renamed, and the file is then the user's. It guards against accidents, and is not cryptographic.

use std::io::{self, Cursor, Write};
use std::path::Path;

use serde_json::Value;

use crate::art::Image;
use crate::base::{Files, digest, files, zeroed};

/// The keyword of the PNG text chunk that holds a signature.
const PNG_KEYWORD: &str = "terrakiln";
/// The key of a JSON file that holds a signature.
pub const JSON_KEY: &str = "signature";

fn signature(path: &Path, content: &[u8]) -> String {
    digest(&[path.file_name().unwrap_or_default().as_encoded_bytes(), content])
}

/// Writes an image as a PNG that is signed for `path`.
pub fn write_png(out: impl Write, image: &Image, path: &Path) -> io::Result<()> {
    let text = (PNG_KEYWORD, signature(path, image.pixels.as_flattened()));
    super::png::write_image(out, image, Some(text))
}

/// Adds the signature for `path` to a JSON object.
pub fn signed_json(mut object: Value, path: &Path) -> Value {
    object[JSON_KEY] = signature(path, object.to_string().as_bytes()).into();
    object
}

/// Whether a file has a signature that still matches.
pub fn is_signed(files: &Files, path: &Path) -> bool {
    let matches = match &*files::extension(path) {
        "png" => png_matches,
        "json" => json_matches,
        _ => return false,
    };
    files.read(path, files::MAX_BYTES).is_ok_and(|bytes| matches(&bytes, path) == Some(true))
}

/// `None` if the bytes are not a PNG with a signature.
fn png_matches(bytes: &[u8], path: &Path) -> Option<bool> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let chunks = &reader.info().uncompressed_latin1_text;
    let stated = chunks.iter().find(|chunk| chunk.keyword == PNG_KEYWORD)?.text.clone();
    let mut pixels = zeroed(reader.output_buffer_size()?).ok()?;
    reader.next_frame(&mut pixels).ok()?;
    Some(stated == signature(path, &pixels))
}

/// `None` if the bytes are not a JSON object with a signature.
fn json_matches(bytes: &[u8], path: &Path) -> Option<bool> {
    let mut object: Value = serde_json::from_slice(bytes).ok()?;
    let stated = object.as_object_mut()?.shift_remove(JSON_KEY)?;
    Some(stated == signature(path, object.to_string().as_bytes()))
}
