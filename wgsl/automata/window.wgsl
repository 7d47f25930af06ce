// Gathers a grid's live cells into a field of bits, from the tiles of a pool that lie on it. The CPU twin is
// in `src/automata/board/window.rs`.

#import common/band
#import common/field
#import common/points

// The pool, which is read as a flat list of tiles.
#input 0 pool

struct TileWindow {
    // A tile's side in cells, and its number of bit planes.
    side: u32,
    planes: u32,
    // The number of tiles in a row of the grid.
    across: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: TileWindow;
// The slot in the pool of each of the grid's tiles, row by row.
@group(0) @binding(LIST) var<storage, read> slots: array<u32>;

// The word of cells in column `at.x` of words, and row `at.y`.
fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let columns = params.side / 32u;
    let plane_words = columns * params.side;
    let slot = slots[at.y / params.side * params.across + at.x / columns];
    let start = slot * params.planes * plane_words + at.x % columns * params.side + at.y % params.side;
    var live = 0;
    for (var plane = 0u; plane < params.planes; plane++) {
        live |= pool[start + plane * plane_words];
    }
    return live & bitcast<i32>(inside_word(at.x));
}
