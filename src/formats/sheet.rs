//! A contact sheet: one small, labelled picture for each run, whose seed or variables differ.

use std::path::Path;

use super::{Bitmap, Options, dungeon, lettering, level};
use crate::art::tiles;
use crate::base::Result;
use crate::dungeon::Dungeon;
use crate::ops::Layer;
use crate::world::World;

/// The most runs on a sheet, which is then 20 thumbnails each way.
pub const MAX_RUNS: u64 = 400;
/// The largest width and height of a thumbnail, in pixels.
pub const THUMBNAIL_SIZE: [u32; 2] = [400, 260];
/// The gap between thumbnails, and around them, in pixels.
const GUTTER: u32 = 10;
/// The height of the strip above a thumbnail that holds its label, in pixels.
const LABEL_HEIGHT: u32 = 22;
/// The gap between the top of that strip and the label, in pixels.
const LABEL_MARGIN: u32 = 3;
/// The most characters of a label that are drawn.
const MAX_LABEL_LENGTH: usize = 64;
const BACKGROUND_COLOUR: [u8; 3] = [44, 48, 60];
const LABEL_COLOUR: [u8; 3] = [240; 3];

/// The thumbnails that have been drawn so far.
#[derive(Default)]
pub struct Sheet {
    thumbnails: Vec<Thumbnail>,
}

struct Thumbnail {
    label: String,
    picture: Bitmap,
}

/// A thumbnail of the dungeon's floor or of the level, if one of those changed last. Any other layer needs a renderer.
pub async fn map_thumbnail(world: &World, floor: u32) -> Result<Option<Bitmap>> {
    match (world.plan.changed.last(), world.floor(floor), world.level()) {
        (Some(Layer::Level), _, Some(level)) => {
            Ok(Some(level::picture(level, world.backend(), Some(THUMBNAIL_SIZE)).await?))
        }
        (Some(Layer::Dungeon), Some(map), _) => Ok(Some(dungeon_thumbnail(map))),
        _ => Ok(None),
    }
}

/// Draws a floor. If it is too large at a pixel a tile, rows and columns are left out evenly.
fn dungeon_thumbnail(map: &Dungeon) -> Bitmap {
    let (size, rows) = tiles::picture_rows(map, dungeon::tile_side(map, THUMBNAIL_SIZE));
    let stride = size[0].div_ceil(THUMBNAIL_SIZE[0]).max(size[1].div_ceil(THUMBNAIL_SIZE[1]));
    let mut pixels = Vec::new();
    for row in rows.step_by(stride as usize) {
        let (colours, _) = row.as_chunks::<3>();
        pixels.extend(colours.iter().step_by(stride as usize));
    }
    Bitmap { size: size.map(|side| side.div_ceil(stride)), pixels }
}

impl Sheet {
    pub fn add(&mut self, label: &str, picture: Bitmap) {
        self.thumbnails.push(Thumbnail { label: label.chars().take(MAX_LABEL_LENGTH).collect(), picture });
    }

    /// Writes the thumbnails as a PNG, in a grid with about as many columns as rows.
    pub fn save(&self, path: &Path, options: &Options) -> Result<()> {
        let [mut width, mut height] = [1, 1];
        for Thumbnail { label, picture } in &self.thumbnails {
            let label_width = lettering::ADVANCE * label.chars().count() as u32;
            width = width.max(picture.size[0]).max(label_width);
            height = height.max(picture.size[1]);
        }
        let column_width = width + GUTTER;
        let row_height = height + LABEL_HEIGHT + GUTTER;
        let count = self.thumbnails.len() as u32;
        let columns = f64::from(count).sqrt().ceil().max(1.0) as u32;
        let size = [columns * column_width + GUTTER, count.div_ceil(columns) * row_height + GUTTER];

        let mut sheet = Bitmap { size, pixels: vec![BACKGROUND_COLOUR; (size[0] * size[1]) as usize] };
        for (index, Thumbnail { label, picture }) in (0..).zip(&self.thumbnails) {
            let left = GUTTER + index % columns * column_width;
            let top = GUTTER + index / columns * row_height;
            for (y, row) in (top + LABEL_HEIGHT..).zip(picture.pixels.chunks_exact(picture.size[0] as usize))
            {
                sheet.pixels[(y * size[0] + left) as usize..][..row.len()].copy_from_slice(row);
            }
            lettering::draw(&mut sheet, label, [left, top + LABEL_MARGIN], LABEL_COLOUR);
        }
        super::png::save_rgb(path, size, &sheet.pixels, options)
    }
}
