// Steps tiles under a rule that has been compiled into logic gates. `src/automata/step/bitwise.rs` writes the
// gates, at the end of this file, and `bitwise/twin.rs` is the CPU twin.
//
// An invocation walks down one tile, and chains its generations in registers, as `life.wgsl` does: each
// generation keeps the last two rows that it was given, and passes a new row to the next.
//
// A row is 64 cells: the tile's 32, and a halo on each side. The even cells are in one word and the odd ones
// in another, so that only one of the two need be shifted to reach a neighbour.

#import common/band
#import common/round

// The width of the halo, in cells, which is the most generations that a round can take. The code below is
// written out for this value.
const HALO = 16u;

// The number of generations that are compiled in, from 1 to HALO. A round may take fewer.
override DEPTH: u32 = 1u;
// The number of bit planes.
override PLANES: u32 = 1u;

// The last two rows that a generation was given.
struct Generation { above: Row, middle: Row }

// The rectangle of cells that exist, from the tile's corner, and a mask of those among a row's 64 columns.
struct Walls { inside: vec4<i32>, columns: vec2<u32> }

// The value of each cell's neighbour to the west.
fn west(row: vec2<u32>) -> vec2<u32> {
    return vec2(row.y << 1u, row.x);
}

// The value of each cell's neighbour to the east.
fn east(row: vec2<u32>) -> vec2<u32> {
    return vec2(row.y, row.x >> 1u);
}

// Swaps the bits in `mask` with those `distance` above them.
fn swapped(words: vec2<u32>, mask: u32, distance: u32) -> vec2<u32> {
    let differ = (words ^ (words >> vec2(distance))) & vec2(mask);
    return words ^ differ ^ (differ << vec2(distance));
}

// Makes a row of even and odd cells, from the words of the tile to the west, the tile itself and the one to
// the east.
fn row_of(words: vec3<u32>) -> vec2<u32> {
    let halves = (words.xy >> vec2(HALO)) | (words.yz << vec2(32u - HALO));
    let sorted = swapped(swapped(swapped(swapped(halves, 0x22222222u, 1u), 0x0c0c0c0cu, 2u), 0x00f000f0u, 4u), 0x0000ff00u, 8u);
    return vec2((sorted.x & 0xffffu) | (sorted.y << 16u), (sorted.x >> 16u) | (sorted.y & 0xffff0000u));
}

// The tile's own 32 cells of a row, back in their order.
fn word_of(row: vec2<u32>) -> u32 {
    let sorted = vec2(((row.x >> 8u) & 0xffffu) | ((row.y >> 8u) << 16u));
    return swapped(swapped(swapped(swapped(sorted, 0x0000ff00u, 8u), 0x00f000f0u, 4u), 0x0c0c0c0cu, 2u), 0x22222222u, 1u).x;
}

// A word of the pool that is read. Around a sparse pattern most tiles are the pool's first, which is always
// empty and need not be fetched.
fn word_at(at: u32) -> u32 {
    var word = 0u;
    if at >= 32u * PLANES {
        word = old_pool[at];
    }
    return word;
}

// Loads one bit plane of a row. `at` is where its three words are in their first plane.
fn load(at: vec3<u32>, plane: u32) -> vec2<u32> {
    let words = at + 32u * plane;
    return row_of(vec3(word_at(words.x), word_at(words.y), word_at(words.z)));
}

// Gives the cells of one bit plane that are not `inside` the walls' state.
fn walled(row: vec2<u32>, inside: vec2<u32>, plane: u32) -> vec2<u32> {
    return (row & inside) | (~inside & vec2(select(0u, params.outside, plane == 0u)));
}

// Takes row `y - done` as it is after `done` generations, and gives the row above it after one more. A
// generation that the round does not take passes its row on as it is.
fn advance(state: ptr<function, Generation>, taken: Row, done: i32, y: i32, walls: Walls) -> Row {
    var row = taken;
    if WALLED {
        row = walled_row(row, walls.columns & vec2(inside_row(walls.inside, y - done)));
    }
    let was = *state;
    *state = Generation(was.middle, row);
    var given = next(was.above, was.middle, row);
    if done >= i32(params.generations) {
        given = taken;
    }
    return given;
}

@compute @workgroup_size(WORKGROUP)
fn circuit(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let item = strip.top;
    let inside = inside_of(item);
    let columns = inside_columns(inside, 0);
    let walls = Walls(inside, row_of(vec3(inside_columns(inside, -32), columns, inside_columns(inside, 32))));
    let north = row_starts(item, 0u);
    let own = row_starts(item, 1u);
    let south = row_starts(item, 2u);
    let written = tile_start(item, ITEM_SLOT);
    let halo = i32(params.generations);
    var report: TileReport;

    var g1: Generation; var g2: Generation; var g3: Generation; var g4: Generation;
    var g5: Generation; var g6: Generation; var g7: Generation; var g8: Generation;
    var g9: Generation; var g10: Generation; var g11: Generation; var g12: Generation;
    var g13: Generation; var g14: Generation; var g15: Generation; var g16: Generation;
    for (var y = -halo; y < 32 + halo; y++) {
        var row = load_row(select(select(own, south, y >= 32), north, y < 0) + u32(y & 31));
        // Written out, because a loop over an array would leave the state in memory.
        if DEPTH > 0u { row = advance(&g1, row, 0, y, walls); }
        if DEPTH > 1u { row = advance(&g2, row, 1, y, walls); }
        if DEPTH > 2u { row = advance(&g3, row, 2, y, walls); }
        if DEPTH > 3u { row = advance(&g4, row, 3, y, walls); }
        if DEPTH > 4u { row = advance(&g5, row, 4, y, walls); }
        if DEPTH > 5u { row = advance(&g6, row, 5, y, walls); }
        if DEPTH > 6u { row = advance(&g7, row, 6, y, walls); }
        if DEPTH > 7u { row = advance(&g8, row, 7, y, walls); }
        if DEPTH > 8u { row = advance(&g9, row, 8, y, walls); }
        if DEPTH > 9u { row = advance(&g10, row, 9, y, walls); }
        if DEPTH > 10u { row = advance(&g11, row, 10, y, walls); }
        if DEPTH > 11u { row = advance(&g12, row, 11, y, walls); }
        if DEPTH > 12u { row = advance(&g13, row, 12, y, walls); }
        if DEPTH > 13u { row = advance(&g14, row, 13, y, walls); }
        if DEPTH > 14u { row = advance(&g15, row, 14, y, walls); }
        if DEPTH > 15u { row = advance(&g16, row, 15, y, walls); }

        let done = y - halo;
        if done >= 0 {
            let stored = store_row(row, columns & inside_row(inside, done), written + u32(done));
            report = with_word_noted(report, stored, 0u, u32(done));
        }
    }
    send_report(item, report);
}

// The host writes the rest of this file for each rule. The code here is a stand-in for one plane, and a rule
// that changes nothing.
#generated
alias Row = array<vec2<u32>, 1>;
fn next(above: Row, middle: Row, below: Row) -> Row { return middle; }
fn load_row(at: vec3<u32>) -> Row { return Row(load(at, 0u)); }
fn walled_row(row: Row, inside: vec2<u32>) -> Row { return Row(walled(row[0], inside, 0u)); }
fn store_row(row: Row, inside: u32, at: u32) -> vec2<u32> { return store(word_of(row[0]) & inside, at, 0u); }
