// Steps tiles under a rule that has been compiled into logic gates. `src/automata/step/bitwise.rs` writes the
// gates, at the end of this file, and `bitwise/twin.rs` is the CPU twin.
//
// In `circuit`, an invocation walks down one tile, and chains its generations in registers: each generation keeps
// the last two rows that it was given, and passes a new row to the next. That suits a software driver.
//
// In `circuit_by_rows`, a workgroup takes one tile. Each invocation keeps one row of the tile or its halo, and reads
// the rows beside it from workgroup memory. That gives a card 64 times the invocations, each with few registers.
//
// A row is 64 cells: the tile's 32, and a halo on each side. The even cells are in one word and the odd ones
// in another, so that only one of the two need be shifted to reach a neighbour.

#import common/band
#import common/round

// The width of the halo, in cells, which is the most generations that a round can take. The code below is
// written out for this value.
const HALO = 16u;
// The rows of a tile and its halo, which is the number of invocations in a workgroup of `circuit_by_rows`.
const PATCH_ROWS = 64u;

// The number of generations that are compiled in, from 1 to HALO. A round may take fewer.
override DEPTH: u32 = 1u;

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

// Masks of the columns and of the rows that hold a tile's changed cells (in `x`) and its live ones (in `y`), and the
// number of the live ones. These are cheaper to add a row to than a report's rectangles are.
struct Seen { columns: vec2<u32>, rows: vec2<u32>, population: u32 }

// Adds row `y`, for which `store_row` gave `stored`.
fn with_row_seen(seen: Seen, stored: vec2<u32>, y: u32) -> Seen {
    let rows = select(vec2(0u), vec2(1u << (y & 31u)), stored != vec2(0u));
    return Seen(seen.columns | stored, seen.rows | rows, seen.population + countOneBits(stored.y));
}

// Reports on the whole of an item's tile.
fn send_seen(item: u32, seen: Seen) {
    let masks = vec4(seen.columns.x, seen.rows.x, seen.columns.y, seen.rows.y);
    let back = 32u - countTrailingZeros(masks);
    let on = 32u - countLeadingZeros(masks);
    set_report(item, TileReport(vec4(back.xy, on.xy), vec4(back.zw, on.zw), seen.population));
}

@compute @workgroup_size(WORKGROUP)
fn circuit(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if !is_listed(strip) {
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
    var seen: Seen;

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
            seen = with_row_seen(seen, stored, u32(done));
        }
    }
    send_seen(item, seen);
}

// The rows that invocations pass to one another: PATCH_ROWS words for each half of each bit plane. There are two sets,
// which generations use in turn, so that each needs only one barrier. They are atomic because Metal's compiler may move
// other reads across a barrier.
var<workgroup> passed: array<atomic<u32>, 2u * 2u * PLANES * PATCH_ROWS>;
// The five words of a `Seen` for the whole tile.
var<workgroup> seen_by_all: array<atomic<u32>, 5>;

// Puts one bit plane of a row in `passed`. `at` is where its first plane starts.
fn give(row: vec2<u32>, at: u32, plane: u32) {
    atomicStore(&passed[at + 2u * plane * PATCH_ROWS], row.x);
    atomicStore(&passed[at + (2u * plane + 1u) * PATCH_ROWS], row.y);
}

// Reads what `give` has put.
fn take(at: u32, plane: u32) -> vec2<u32> {
    return vec2(atomicLoad(&passed[at + 2u * plane * PATCH_ROWS]), atomicLoad(&passed[at + (2u * plane + 1u) * PATCH_ROWS]));
}

// The dispatch has exactly one workgroup for each of its items.
@compute @workgroup_size(PATCH_ROWS)
fn circuit_by_rows(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = band.first_row + group.x;
    let y = i32(lane) - i32(HALO);
    let inside = inside_of(item);
    let columns = inside_columns(inside, 0);
    let exists = row_of(vec3(inside_columns(inside, -32), columns, inside_columns(inside, 32))) & vec2(inside_row(inside, y));
    // A row that is too far off to matter is read from the empty tile, which costs nothing.
    let halo = i32(params.generations);
    let starts = select(vec3(0u), row_starts(item, u32(y + 32) / 32u), y >= -halo && y < 32 + halo);
    var row = load_row(starts + u32(y & 31));
    if lane < 5u {
        atomicStore(&seen_by_all[lane], 0u);
    }
    // The first and last rows take themselves as a neighbour. The error spreads a row in a generation, within the halo.
    let beside = vec2(max(lane, 1u) - 1u, min(lane + 1u, PATCH_ROWS - 1u));
    for (var done = 0u; done < params.generations; done++) {
        if WALLED {
            row = walled_row(row, exists);
        }
        let start = (done & 1u) * 2u * PLANES * PATCH_ROWS;
        give_row(row, start + lane);
        workgroupBarrier();
        row = next(take_row(start + beside.x), row, take_row(start + beside.y));
    }
    if y >= 0 && y < 32 {
        let stored = store_row(row, columns & inside_row(inside, y), tile_start(item, ITEM_SLOT) + u32(y));
        let seen = with_row_seen(Seen(), stored, u32(y));
        atomicOr(&seen_by_all[0], seen.columns.x);
        atomicOr(&seen_by_all[1], seen.columns.y);
        atomicOr(&seen_by_all[2], seen.rows.x);
        atomicOr(&seen_by_all[3], seen.rows.y);
        atomicAdd(&seen_by_all[4], seen.population);
    }
    workgroupBarrier();
    if lane == 0u {
        let columns_seen = vec2(atomicLoad(&seen_by_all[0]), atomicLoad(&seen_by_all[1]));
        let rows_seen = vec2(atomicLoad(&seen_by_all[2]), atomicLoad(&seen_by_all[3]));
        send_seen(item, Seen(columns_seen, rows_seen, atomicLoad(&seen_by_all[4])));
    }
}

// The host writes the rest of this file for each rule. The code here is a stand-in for one plane, and a rule
// that changes nothing.
#generated
const PLANES = 1u;
alias Row = array<vec2<u32>, PLANES>;
fn next(above: Row, middle: Row, below: Row) -> Row { return middle; }
fn load_row(at: vec3<u32>) -> Row { return Row(load(at, 0u)); }
fn walled_row(row: Row, inside: vec2<u32>) -> Row { return Row(walled(row[0], inside, 0u)); }
fn give_row(row: Row, at: u32) { give(row[0], at, 0u); }
fn take_row(at: u32) -> Row { return Row(take(at, 0u)); }
fn store_row(row: Row, inside: u32, at: u32) -> vec2<u32> { return store(word_of(row[0]) & inside, at, 0u); }
