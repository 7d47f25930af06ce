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

type PngReader<'a> = png::Reader<Cursor<&'a [u8]>>;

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
    let is_signed: fn(&[u8], &Path) -> bool = match &*files::extension(path) {
        "png" => is_signed_png,
        "json" => is_signed_json,
        _ => return false,
    };
    files.read(path, files::MAX_INPUT_BYTES).is_ok_and(|bytes| is_signed(&bytes, path))
}

/// Whether a file is a PNG of this image, with no signature.
pub fn is_unsigned_png_of(image: &Image, files: &Files, path: &Path) -> bool {
    let Ok(bytes) = files.read(path, files::MAX_INPUT_BYTES) else { return false };
    let Ok(reader) = png::Decoder::new(Cursor::new(&*bytes)).read_info() else { return false };
    stated_signature(&reader).is_none()
        && [reader.info().width, reader.info().height] == image.size
        && decoded(reader).is_some_and(|pixels| pixels == image.pixels.as_flattened())
}

fn is_signed_png(bytes: &[u8], path: &Path) -> bool {
    let Ok(reader) = png::Decoder::new(Cursor::new(bytes)).read_info() else { return false };
    let Some(stated) = stated_signature(&reader) else { return false };
    decoded(reader).is_some_and(|pixels| stated == signature(path, &pixels))
}

/// The signature in a PNG's text chunks, whether it matches or not.
fn stated_signature(reader: &PngReader) -> Option<String> {
    let chunk = reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == PNG_KEYWORD)?;
    Some(chunk.text.clone())
}

/// The bytes of a PNG's pixels, or `None` if it is damaged or too large to hold.
fn decoded(mut reader: PngReader) -> Option<Vec<u8>> {
    let mut pixels = zeroed(reader.output_buffer_size()?).ok()?;
    reader.next_frame(&mut pixels).ok()?;
    Some(pixels)
}

fn is_signed_json(bytes: &[u8], path: &Path) -> bool {
    let Ok(Value::Object(mut object)) = serde_json::from_slice(bytes) else { return false };
    let Some(stated) = object.shift_remove(JSON_KEY) else { return false };
    stated == signature(path, Value::Object(object).to_string().as_bytes())
}
