// Adds some rows of cells to the grid, or erases them from it.

#import common/field
#import common/points

struct Overlay {
    // The grid's row that the first of them goes on.
    top: u32,
    erase: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Overlay;
@group(0) @binding(LIST) var<storage, read> rows: array<i32>;

fn new_value(at: vec2<u32>, cells: i32) -> i32 {
    let word = rows[(at.y - params.top) * words_per_row() + at.x];
    return select(cells | word, cells & ~word, params.erase == 1u);
}
