//! A dungeon's tiles: the user's own, or generated ones.

use std::io;
use std::path::PathBuf;

use crate::art::Image;
use crate::art::tiles::Face;
use crate::base::{Error, Files, Result, files, refuse};

/// A user's own tiles, in place of the generated ones.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tileset {
    /// A PNG of square tiles, with no margin or spacing. `None` generates one.
    pub image: Option<PathBuf>,
    /// A tile's side in pixels.
    pub tile_size: u32,
    /// The ids, from 0 as Tiled shows them, of [`Tileset::NAMES`].
    pub ids: [u32; 6],
}

impl Tileset {
    /// Rock, rock beside floor, a room, a hall, a door in a north or south wall, and one in a west or east wall.
    pub const NAMES: [&str; 6] = ["solid", "wall", "floor", "hall", "door", "side_door"];
    const FACES: [Face; 6] =
        [Face::Solid, Face::Wall, Face::Floor, Face::Hall, Face::Door(false), Face::Door(true)];

    /// The size of the user's image, if it holds every id.
    pub(crate) fn check(&self, files: &Files) -> Result<Option<[u32; 2]>> {
        let side = self.tile_size;
        let last = self.ids.into_iter().max().unwrap_or(0);
        if !(1..=256).contains(&side) || last > 4095 && self.image.is_none() {
            refuse!("a tile's size must be from 1 to 256, and a generated tileset's ids at most 4095");
        }
        let Some(path) = &self.image else { return Ok(None) };
        let mut decoder = png::Decoder::new(io::Cursor::new(files.read(path, files::MAX_BYTES)?));
        let path = path.display();
        let not_png = |error| Error::Input(format!("{path} is not a PNG: {error}"));
        let header = decoder.read_header_info().map_err(not_png)?;
        let count = u64::from(header.width / side) * u64::from(header.height / side);
        if u64::from(last) >= count {
            let held = format!("{count} tiles of {side} pixels, with ids from 0");
            refuse!("{path} holds {held}, and so has no tile {last}");
        }
        Ok(Some([header.width, header.height]))
    }

    /// As a map holds it, where 0 is no tile.
    pub(super) fn gid(&self, face: Face) -> u32 {
        self.ids[Self::FACES.iter().position(|other| *other == face).expect("not a mark")] + 1
    }

    /// Eight tiles to a row, each at its id.
    pub(super) fn generated(&self) -> Image {
        let side = self.tile_size as usize;
        let rows = self.ids.into_iter().max().unwrap_or(0) as usize / 8 + 1;
        let mut pixels = vec![[0; 4]; 8 * rows * side * side];
        for (face, id) in Self::FACES.into_iter().zip(self.ids.map(|id| id as usize)).rev() {
            for (y, row) in face.draw(self.tile_size).pixels.chunks_exact(side).enumerate() {
                pixels[((id / 8 * side + y) * 8 + id % 8) * side..][..side].copy_from_slice(row);
            }
        }
        Image { size: [8 * self.tile_size, (rows * side) as u32], pixels }
    }
}

impl Default for Tileset {
    fn default() -> Self {
        Self { image: None, tile_size: 16, ids: [0, 1, 2, 3, 4, 5] }
    }
}
