//! A contact sheet: one small, labelled picture for each seed.

use std::path::Path;

use super::{Bitmap, Options, dungeon, level};
use crate::art::tiles;
use crate::base::Result;
use crate::dungeon::Dungeon;
use crate::ops::Layer;
use crate::world::World;

/// The most seeds on a sheet, which is then 20 thumbnails each way.
pub const MAX_SEEDS: u64 = 400;
/// The largest width and height of a thumbnail, in pixels.
pub const THUMBNAIL_SIZE: [u32; 2] = [400, 260];
/// The gap between thumbnails, and around them, in pixels.
const GUTTER: u32 = 10;
/// The height of the strip above a thumbnail that holds its seed, in pixels.
const LABEL_HEIGHT: u32 = 22;
/// The gap between the top of that strip and the digits, in pixels.
const LABEL_MARGIN: u32 = 3;
const BACKGROUND_COLOUR: [u8; 3] = [44, 48, 60];
const LABEL_COLOUR: [u8; 3] = [240; 3];

/// The dots across a digit.
const DIGIT_WIDTH: u32 = 5;
/// The side of a digit's dot, in pixels.
const DOT_SIDE: u32 = 2;
/// The distance from one digit to the next, in pixels, which leaves a dot between them.
const DIGIT_ADVANCE: u32 = (DIGIT_WIDTH + 1) * DOT_SIDE;

/// The seven rows of each digit from 0 to 9. A row has a bit for each dot, with the leftmost highest.
const DIGITS: [[u8; 7]; 10] = [
    [14, 17, 17, 17, 17, 17, 14],
    [4, 12, 4, 4, 4, 4, 14],
    [14, 17, 1, 2, 4, 8, 31],
    [30, 1, 1, 14, 1, 1, 30],
    [2, 6, 10, 18, 31, 2, 2],
    [31, 16, 30, 1, 1, 17, 14],
    [6, 8, 16, 30, 17, 17, 14],
    [31, 1, 2, 4, 8, 8, 8],
    [14, 17, 17, 14, 17, 17, 14],
    [14, 17, 17, 15, 1, 2, 12],
];

/// The thumbnails that have been drawn so far.
#[derive(Default)]
pub struct Sheet {
    thumbnails: Vec<Thumbnail>,
}

struct Thumbnail {
    seed: u64,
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
    pub fn add(&mut self, seed: u64, picture: Bitmap) {
        self.thumbnails.push(Thumbnail { seed, picture });
    }

    pub fn is_empty(&self) -> bool {
        self.thumbnails.is_empty()
    }

    /// Writes the thumbnails as a PNG, in a grid with about as many columns as rows.
    pub fn save(&self, path: &Path, options: &Options) -> Result<()> {
        let [mut width, mut height] = [1, 1];
        for Thumbnail { seed, picture } in &self.thumbnails {
            let label_width = DIGIT_ADVANCE * seed.to_string().len() as u32;
            width = width.max(picture.size[0]).max(label_width);
            height = height.max(picture.size[1]);
        }
        let column_width = width + GUTTER;
        let row_height = height + LABEL_HEIGHT + GUTTER;
        let count = self.thumbnails.len() as u32;
        let columns = f64::from(count).sqrt().ceil().max(1.0) as u32;
        let size = [columns * column_width + GUTTER, count.div_ceil(columns) * row_height + GUTTER];

        let mut sheet = Bitmap { size, pixels: vec![BACKGROUND_COLOUR; (size[0] * size[1]) as usize] };
        for (index, Thumbnail { seed, picture }) in (0..).zip(&self.thumbnails) {
            let left = GUTTER + index % columns * column_width;
            let top = GUTTER + index / columns * row_height;
            for (y, row) in (top + LABEL_HEIGHT..).zip(picture.pixels.chunks_exact(picture.size[0] as usize))
            {
                sheet.pixels[(y * size[0] + left) as usize..][..row.len()].copy_from_slice(row);
            }
            draw_number(&mut sheet, *seed, left, top + LABEL_MARGIN);
        }
        super::png::save_rgb(path, size, &sheet.pixels, options)
    }
}

/// Draws a number's digits, with their top-left corner at this pixel.
fn draw_number(sheet: &mut Bitmap, number: u64, left: u32, top: u32) {
    for (index, digit) in (0..).zip(number.to_string().bytes()) {
        let rows = DIGITS[usize::from(digit - b'0')];
        let digit_left = left + index * DIGIT_ADVANCE;
        for y in 0..rows.len() as u32 * DOT_SIDE {
            for x in 0..DIGIT_WIDTH * DOT_SIDE {
                let bit = DIGIT_WIDTH - 1 - x / DOT_SIDE;
                if rows[(y / DOT_SIDE) as usize] >> bit & 1 == 1 {
                    sheet.pixels[((top + y) * sheet.size[0] + digit_left + x) as usize] = LABEL_COLOUR;
                }
            }
        }
    }
}
