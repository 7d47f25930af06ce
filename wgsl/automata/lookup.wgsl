// Steps tiles by walking a rule's decision tree for each cell. An invocation takes one row of a tile. The CPU
// twin is `src/automata/step/lookup.rs`.

#import common/band
#import common/round

// The rule's tree: a header, and then the nodes.
@group(0) @binding(FIRST_INPUT + 1) var<storage, read> tree: array<u32>;

// Where each part is in `tree`: the root's offset among the nodes, the number of levels, the cell that each
// of up to nine levels asks about, and the nodes.
const ROOT = 0u;
const LEVEL_COUNT = 1u;
const FIRST_CELL = 2u;
const FIRST_NODE = 11u;

// 32 cells, as the words of their low four bit planes and of their high four.
struct Word { low: vec4<u32>, high: vec4<u32> }

// A row of the tile, and the states of the cells to its west and east.
struct Line { word: Word, ends: vec2<u32> }

// Loads the tile's row `y`, which is from -1 to 32.
fn load_line(item: u32, y: i32) -> Line {
    let at = row_starts(item, u32(y + 32) / 32u) + u32(y & 31);
    var exists = vec3(0xffffffffu);
    if WALLED {
        let inside = inside_of(item);
        exists = vec3(inside_columns(inside, -32), inside_columns(inside, 0), inside_columns(inside, 32)) & vec3(inside_row(inside, y));
    }
    var line: Line;
    for (var plane = 0u; plane < params.planes; plane++) {
        let loaded = vec3(old_pool[at.x + 32u * plane], old_pool[at.y + 32u * plane], old_pool[at.z + 32u * plane]);
        let words = (loaded & exists) | (~exists & vec3(select(0u, params.outside, plane == 0u)));
        line.word.low |= select(vec4(0u), vec4(words.y), vec4(plane) == vec4(0u, 1u, 2u, 3u));
        line.word.high |= select(vec4(0u), vec4(words.y), vec4(plane) == vec4(4u, 5u, 6u, 7u));
        line.ends |= vec2(words.x >> 31u, words.z & 1u) << vec2(plane);
    }
    return line;
}

// The state of a line's cell in column `x`, which is from 0 to 32.
fn state_at(line: Line, x: u32) -> u32 {
    let shift = vec4(x & 31u);
    let bits = ((line.word.low >> shift) & vec4(1u)) | (((line.word.high >> shift) & vec4(1u)) << vec4(4u));
    return select(dot(bits, vec4(1u, 2u, 4u, 8u)), line.ends.y, x == 32u);
}

@compute @workgroup_size(WORKGROUP)
fn look_up(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if !is_listed(strip) {
        return;
    }
    let item = strip.top;
    let y = i32(strip.column);
    let above = load_line(item, y - 1);
    let middle = load_line(item, y);
    let below = load_line(item, y + 1);
    // For each of the three rows, the states of the three cells around column `x`, a byte each from the west.
    var rows = (vec3(above.ends.x, middle.ends.x, below.ends.x) << vec3(8u))
        | (vec3(state_at(above, 0u), state_at(middle, 0u), state_at(below, 0u)) << vec3(16u));
    var next: Word;
    for (var x = 0u; x < 32u; x++) {
        rows = (rows >> vec3(8u)) | (vec3(state_at(above, x + 1u), state_at(middle, x + 1u), state_at(below, x + 1u)) << vec3(16u));
        var node = tree[ROOT];
        for (var level = 0u; level < tree[LEVEL_COUNT]; level++) {
            let cell = tree[FIRST_CELL + level];
            let row = select(select(rows.x, rows.y, cell >= 3u), rows.z, cell >= 6u);
            node = tree[FIRST_NODE + node + ((row >> (8u * (cell % 3u))) & 255u)];
        }
        next.low |= ((vec4(node) >> vec4(0u, 1u, 2u, 3u)) & vec4(1u)) << vec4(x);
        next.high |= ((vec4(node) >> vec4(4u, 5u, 6u, 7u)) & vec4(1u)) << vec4(x);
    }
    let inside = inside_of(item);
    let exists = inside_columns(inside, 0) & inside_row(inside, y);
    var stored = vec2(0u);
    for (var plane = 0u; plane < params.planes; plane++) {
        stored |= store(select(next.low, next.high, plane >= 4u)[plane & 3u] & exists, tile_start(item, ITEM_SLOT) + strip.column, plane);
    }
    send_report(item, with_word_noted(TileReport(), stored, 0u, strip.column));
}
