//! The generators, and the readers of what users bring. They take typed inputs, and know nothing of recipes.

pub mod automata;
pub mod dungeon;
pub mod heightmap;
pub mod level;
pub mod line;
pub mod objects;
pub mod playback;
pub mod river;
pub mod road;
pub mod slope;
pub mod survey;
pub mod tiled;
