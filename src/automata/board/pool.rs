//! How large a pool of tiles may be, and the refusals that its limits cause.

use crate::automata::Area;
use crate::automata::step::TileLayout;
use crate::automata::tile_map::MAX_WORDS;
use crate::base::{Result, Size, refuse};
use crate::compute::Backend;

/// The number of words in a row of a pool. A pool is a flat list of tiles, but a field must be a rectangle.
const POOL_WIDTH: usize = 256;
/// The number of free slots that never makes a board worth packing into smaller pools.
const TOLERATED_FREE_SLOTS: usize = 4096;

/// The most tiles of this layout that a pool can hold on a backend.
pub fn max_tiles(layout: TileLayout, backend: &Backend) -> usize {
    let limits =
        backend.gpu().map(|gpu| gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size));
    let words = limits.map_or(MAX_WORDS, |bytes| (bytes / 4).min(MAX_WORDS as u64) as usize);
    words / POOL_WIDTH * POOL_WIDTH / layout.tile_words()
}

/// The size, in words, of a pool that holds so many tiles.
pub fn pool_size(layout: TileLayout, tiles: usize) -> Size {
    Size { width: POOL_WIDTH as u32, height: (tiles * layout.tile_words()).div_ceil(POOL_WIDTH) as u32 }
}

/// Whether a board with these numbers of free slots and of tiles is worth packing into smaller pools.
pub fn is_mostly_free(free: usize, tiles: usize) -> bool {
    free > TOLERATED_FREE_SLOTS + 3 * tiles
}

/// Refuses a tile for which pools of `max_tiles` have no slot.
pub fn refuse_slot<T>(layout: TileLayout, max_tiles: usize) -> Result<T> {
    let side = layout.side;
    let limit = format!("the cells need more than the limit of {max_tiles} tiles of {side}x{side}");
    let is_adapters_limit = max_tiles < MAX_WORDS / layout.tile_words();
    let hint = if is_adapters_limit { " on this adapter: the CPU backend holds more" } else { "" };
    refuse!(OverLimit: "{limit}{hint}");
}

/// Refuses a tile that lies beyond [`Area::PLANE`].
pub fn refuse_position<T>() -> Result<T> {
    refuse!(
        OverLimit: "the cells have reached the limit of the plane, {} from the grid's corner",
        Area::PLANE.high.x
    );
}
