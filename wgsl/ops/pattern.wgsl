// Adds some rows of a pattern to the grid's cells, or erases them from it. Its twin is `src/ops/cells/pattern.rs`.

#import common/band
#import common/points

struct Overlay {
    // The row of the grid on which the first of the pattern's rows goes.
    top: u32,
    // This flag is 1 to kill the cells under the pattern's live ones, and 0 to bring them to life.
    erase: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Overlay;
// The pattern's rows, with 32 cells to a word. Each is as wide as the grid.
@group(0) @binding(LIST) var<storage, read> rows: array<i32>;

fn new_value(at: vec2<u32>, cells: i32) -> i32 {
    let word = rows[(at.y - params.top) * words_per_row() + at.x];
    return select(cells | word, cells & ~word, params.erase == 1u);
}
