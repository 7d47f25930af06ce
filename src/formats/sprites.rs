//! A folder with a picture of each asteroid. Each is signed, so that a later level clears only ours.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use super::Options;
use crate::art::Rock;
use crate::base::{Files, Result, Transaction, digest, files};
use crate::compute::{Backend, Executor};
use crate::model::level::Level;

/// Of the text chunk that holds the signature.
const KEYWORD: &str = "terrakiln";

pub fn name(id: impl std::fmt::Display) -> String {
    format!("asteroid_{id}.png")
}

/// Whether some level's sprite could have this path.
pub(crate) fn is_sprite(path: &Path) -> bool {
    let id = path.file_name().and_then(|name| name.to_str()?.strip_prefix("asteroid_")?.strip_suffix(".png"));
    id.is_some_and(|id| id.parse::<u32>().is_ok())
}

/// It no longer holds once the picture is painted on or renamed.
fn signature(path: &Path, pixels: &[u8]) -> String {
    digest(&[path.file_name().unwrap_or_default().as_encoded_bytes(), pixels])
}

fn is_signed(files: &Files, path: &Path) -> Option<bool> {
    let bytes = files.read(path, files::MAX_BYTES).ok()?;
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let chunk = reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == KEYWORD)?.clone();
    let mut pixels = crate::base::zeroed(reader.output_buffer_size()?).ok()?;
    reader.next_frame(&mut pixels).ok()?;
    Some(chunk.text == signature(path, &pixels))
}

/// Writes each body a pixel a unit and centred on its origin, and gives their sizes.
pub async fn save(
    level: &Level,
    backend: &Backend,
    folder: &Path,
    options: &Options,
    out: &mut Transaction,
) -> Result<Vec<[u32; 2]>> {
    out.make_folder(folder)?;
    let mut executor = Executor::new(backend, &options.monitor)?;
    let mut sizes = Vec::new();
    for (rock, body) in Rock::all(level).into_iter().zip(&level.asteroids) {
        options.monitor.report(sizes.len() as u32, level.asteroids.len() as u32)?;
        let image = rock.paint(1.0, &mut executor).await?;
        let path = folder.join(name(body.id));
        let text = (KEYWORD, signature(&path, image.pixels.as_flattened()));
        out.write(&path, |out| super::png::write_image(out, &image, Some(text)))?;
        sizes.push(image.size);
    }
    let folder = folder.to_owned();
    out.clear(move |files, is_left| {
        let is_stale =
            |path: &PathBuf| is_sprite(path) && is_left(path) && is_signed(files, path) == Some(true);
        files.0.list(&folder).into_iter().filter(is_stale).collect()
    });
    Ok(sizes)
}
