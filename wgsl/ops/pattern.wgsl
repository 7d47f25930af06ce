// Adds some rows of cells to the grid, or erases them from it.

struct Overlay {
    // The grid's row that the first of them goes on.
    top: u32,
    erase: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Overlay;
@group(0) @binding(LIST) var<storage, read> rows: array<u32>;
@group(0) @binding(RESULT) var<storage, read_write> cells: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn pattern(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        let at = y * words_per_row() + strip.column - band.result_origin;
        let word = rows[(y - params.top) * words_per_row() + strip.column];
        cells[at] = select(cells[at] | word, cells[at] & ~word, params.erase == 1u);
    }
}
