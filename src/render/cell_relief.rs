//! How cells are drawn as ground: live ones as land, and dead ones as the sea floor.
//!
//! Heights that mirror the cells are 0 and 1. A recipe's sea level and cell size were chosen for its terrain, and could
//! leave both heights on one side of the sea, or make the step between them too small to see. So the picture of cells
//! uses each of those two only as far as it keeps the cells in sight.

use std::ops::RangeInclusive;

use crate::world::CELLS_SEA_LEVEL;

/// The sea levels at which a dead cell is clearly under water and a live one clearly above it.
const SEA_LEVELS: RangeInclusive<f64> = 0.1..=0.9;
/// The cell sizes at which a live cell stands from five cells high down to one.
const CELL_SIZES: RangeInclusive<f64> = 0.2..=1.0;

/// The sea level and the cell size with which heights of 0 and 1 are drawn.
#[derive(Clone, Copy)]
pub struct CellRelief {
    pub sea_level: f64,
    pub cell_size: f64,
}

impl CellRelief {
    /// The relief of the cells of a recipe that has this sea level and this cell size.
    pub fn new(sea_level: Option<f64>, cell_size: f64) -> Self {
        Self {
            sea_level: sea_level.filter(|level| SEA_LEVELS.contains(level)).unwrap_or(CELLS_SEA_LEVEL),
            cell_size: cell_size.clamp(*CELL_SIZES.start(), *CELL_SIZES.end()),
        }
    }
}
