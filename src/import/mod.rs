//! Readers of the files that users bring from other programs: heightmaps, and Tiled's maps and tilesets.

pub mod heightmap;
pub mod tiled;
