//! Measuring a picture whose size a tileset leaves out.

use std::io::Cursor;
use std::path::Path;

use image::{ImageFormat, ImageReader};

use crate::base::Files;

/// The most bytes that are read to measure a picture.
const MAX_BYTES: u64 = 256 << 20;

/// A picture's width and height in pixels, from its header. `None` if it is missing, damaged or in an unknown format.
pub fn measure(files: &Files, path: &Path) -> Option<[u32; 2]> {
    let bytes = files.read(path, MAX_BYTES).ok()?;
    let reader = Cursor::new(&bytes);
    // TGA alone has no signature, so the extension is the second resort.
    match image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(path)).ok()? {
        ImageFormat::Png => Some(png::Decoder::new(reader).read_header_info().ok()?.size().into()),
        ImageFormat::Gif => {
            let decoder = gif::Decoder::new(reader).ok()?;
            Some([decoder.width().into(), decoder.height().into()])
        }
        ImageFormat::Jpeg => {
            let mut decoder = jpeg_decoder::Decoder::new(reader);
            decoder.read_info().ok()?;
            let info = decoder.info()?;
            Some([info.width.into(), info.height.into()])
        }
        format => Some(ImageReader::with_format(reader, format).into_dimensions().ok()?.into()),
    }
}
