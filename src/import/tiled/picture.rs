//! The pictures that a tileset names. Their pixels are never decoded here. Only their sizes are needed, and
//! those are measured where the tileset leaves them out.

use std::io::Cursor;
use std::path::Path;

use image::{ImageFormat, ImageReader};
use serde::{Deserialize, Serialize};

use super::loose;
use super::paths::Relink;
use crate::base::{Files, Result};

/// The largest picture file that is read to measure it: 256 MiB.
const MAX_BYTES: u64 = 256 << 20;

/// The picture of a sheet, or of a tile in a collection.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Picture {
    /// The path of the picture's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// The picture's width in pixels.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::number_if_any")]
    pub imagewidth: Option<u32>,
    /// The picture's height in pixels.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "loose::number_if_any")]
    pub imageheight: Option<u32>,
}

impl Picture {
    /// The width and height in pixels, if they are known.
    pub fn size(&self) -> Option<[u32; 2]> {
        known_size(self.imagewidth, self.imageheight)
    }

    /// Fills in an unknown size from the picture's file, whose path is relative to `folder`, if that can be read.
    pub(super) fn measure(&mut self, files: &Files, folder: &Path) {
        if self.size().is_none()
            && let Some(image) = &self.image
            && let Some([width, height]) = size_of_file(files, &folder.join(image))
        {
            self.imagewidth = Some(width);
            self.imageheight = Some(height);
        }
    }

    /// Replaces the path of the picture's file with the one that `new_path` gives.
    pub(super) fn relink(&mut self, new_path: Relink) -> Result<()> {
        if let Some(image) = &mut self.image {
            *image = new_path(image)?;
        }
        Ok(())
    }
}

/// A width and a height, if both are known. Tiled saves 0 for the size of a picture that it could not load.
pub fn known_size(width: Option<u32>, height: Option<u32>) -> Option<[u32; 2]> {
    let size = [width?, height?];
    if size.contains(&0) { None } else { Some(size) }
}

/// A picture's width and height in pixels, from its header. `None` if it is missing, damaged or in an unknown format.
fn size_of_file(files: &Files, path: &Path) -> Option<[u32; 2]> {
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
