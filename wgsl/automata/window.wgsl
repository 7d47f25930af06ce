// The grid's live cells, from the tiles that lie on it.

#import common/field
#import common/points

struct TileWindow {
    side: u32,
    planes: u32,
    // Tiles in a row of the list.
    across: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: TileWindow;
@group(0) @binding(LIST) var<storage, read> slots: array<u32>;

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let columns = params.side / 32u;
    let plane_words = columns * params.side;
    let slot = slots[at.y / params.side * params.across + at.x / columns];
    let start = slot * params.planes * plane_words + at.x % columns * params.side + at.y % params.side;
    var live = 0;
    for (var plane = 0u; plane < params.planes; plane++) {
        live |= source[start + plane * plane_words];
    }
    return live & bitcast<i32>(inside_word(at.x));
}
