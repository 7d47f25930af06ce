//! A contact sheet: one small, labelled picture for each seed.

use std::path::Path;

use super::{Bitmap, Options, layout};
use crate::art::tiles;
use crate::base::Result;
use crate::ops::Layer;
use crate::world::World;

pub const MOST_SEEDS: u64 = 400;
pub const THUMBNAIL: [u32; 2] = [400, 260];
const GUTTER: u32 = 10;
const LABEL: u32 = 22;
const BACKGROUND: [u8; 3] = [44, 48, 60];

/// Each digit's seven rows of five pixels.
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

/// Each seed and its picture.
#[derive(Default)]
pub struct Sheet(pub Vec<(u64, Bitmap)>);

/// A small picture of the dungeon or the level, if one of those changed last.
pub async fn map_of(world: &World, floor: u32) -> Result<Option<Bitmap>> {
    match (world.plan.changed.last(), world.floor(floor).map(|map| &**map), world.level()) {
        (Some(Layer::Level), _, Some(level)) => {
            layout::picture(level, world.backend(), Some(THUMBNAIL)).await.map(Some)
        }
        (Some(Layer::Dungeon), Some(map), _) => {
            let (size, rows) = tiles::rows(map, layout::tile_side(map, THUMBNAIL));
            let stride = size[0].div_ceil(THUMBNAIL[0]).max(size[1].div_ceil(THUMBNAIL[1]));
            let thinned =
                |row: Vec<u8>| Vec::from_iter(row.as_chunks().0.iter().step_by(stride as usize).copied());
            let pixels = rows.step_by(stride as usize).flat_map(thinned).collect();
            Ok(Some((size.map(|side| side.div_ceil(stride)), pixels)))
        }
        _ => Ok(None),
    }
}

impl Sheet {
    pub fn save(&self, path: &Path, options: &Options) -> Result<()> {
        let largest = |axis: usize| self.0.iter().map(|(_, (size, _))| size[axis]).max().unwrap_or(1);
        let longest_label =
            self.0.iter().map(|(seed, _)| 12 * seed.to_string().len() as u32).max().unwrap_or(0);
        let cell = [largest(0).max(longest_label) + GUTTER, largest(1) + LABEL + GUTTER];
        let count = self.0.len() as u32;
        let columns = (self.0.len() as f64).sqrt().ceil().max(1.0) as u32;
        let size = [columns * cell[0] + GUTTER, count.div_ceil(columns) * cell[1] + GUTTER];
        let mut pixels = vec![BACKGROUND; (size[0] * size[1]) as usize];
        for (index, (seed, ([width, _], picture))) in (0..).zip(&self.0) {
            let west = GUTTER + index % columns * cell[0];
            let north = GUTTER + index / columns * cell[1];
            let at = |x: u32, y: u32| ((north + y) * size[0] + west + x) as usize;
            for (y, row) in (LABEL..).zip(picture.chunks_exact(*width as usize)) {
                pixels[at(0, y)..][..row.len()].copy_from_slice(row);
            }
            for (left, digit) in (0..).step_by(12).zip(seed.to_string().bytes()) {
                let glyph = DIGITS[usize::from(digit - b'0')];
                let is_ink = |(x, y): &(u32, u32)| glyph[*y as usize / 2] << (x / 2) & 16 != 0;
                for (x, y) in (0..14).flat_map(|y| (0..10).map(move |x| (x, y))).filter(is_ink) {
                    pixels[at(left + x, 3 + y)] = [240; 3];
                }
            }
        }
        super::png::save_rgb(path, size, &pixels, options)
    }
}
