// What the kernels that step an automaton's tiles share: reading an item of the list, the pools, and reporting on a
// tile in its record. `src/automata/board/mod.rs` explains pools and rounds.

#import common/band
#import common/tile_lists

// Whether the grid ends in walls of dead or live cells, and is not joined to itself.
override WALLED: bool = false;

struct RoundParams {
    // A tile's side in cells, and its number of bit planes.
    side: u32,
    planes: u32,
    // The number of generations in this round.
    generations: u32,
    // A word of the cells beyond a wall, in the first plane.
    outside: u32,
    // The grid's width and height in cells, with 0 for an endless axis.
    grid: vec2<i32>,
    // Which of a record's two pools is written.
    written_pool: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: RoundParams;
// The pool that is written. Until then it holds the cells of two rounds ago.
@group(0) @binding(RESULT) var<storage, read_write> new_pool: array<u32>;
// The pool that is read.
@group(0) @binding(FIRST_INPUT) var<storage, read> old_pool: array<u32>;

// Whether a strip's row is an item of the list. The last workgroup of a dispatch may reach beyond those.
fn is_listed(strip: Strip) -> bool {
    return strip.top < min(strip.bottom, list[ITEM_COUNT]);
}

// The number of words in one bit plane of a tile.
fn plane_words() -> u32 {
    return params.side * params.side / 32u;
}

// Where one of an item's tiles starts in a pool. Tiles 0 to 8 are those that are read, and ITEM_SLOT is the
// one that is written.
fn tile_start(item: u32, tile: u32) -> u32 {
    return item_word(item, tile) * params.planes * plane_words();
}

// Where the three tiles start that are read in the row above (0), the tile's own (1) or the one below (2).
fn row_starts(item: u32, row: u32) -> vec3<u32> {
    return vec3(tile_start(item, 3u * row), tile_start(item, 3u * row + 1u), tile_start(item, 3u * row + 2u));
}

// The rectangle of cells that exist, from the tile's corner: left, top, right and bottom. A round reads no further than
// the neighbouring tiles, so a further edge is not exact.
fn inside_of(item: u32) -> vec4<i32> {
    let side = i32(params.side);
    let corner = side * bitcast<vec2<i32>>(vec2(item_word(item, ITEM_POSITION), item_word(item, ITEM_POSITION + 1u)));
    let grid = clamp(vec4(-corner, params.grid - corner), vec4(-side), vec4(2 * side));
    return select(grid, vec4(-1, -1, 2, 2) * side, params.grid.xyxy == vec4(0));
}

// The tile's first row that may change, and the row after the last. The others are right already.
fn stale_rows(item: u32) -> vec2<u32> {
    let mask = item_word(item, ITEM_STALE);
    return vec2(countTrailingZeros(mask), 32u - countLeadingZeros(mask)) * (params.side / 32u);
}

// A mask of the lowest `count` bits. The count may be below 0 or above 32.
fn bits_before(count: i32) -> u32 {
    return select((1u << (u32(max(count, 0)) & 31u)) - 1u, 0xffffffffu, count >= 32);
}

// A mask of which of the 32 columns from `x` on exist.
fn inside_columns(inside: vec4<i32>, x: i32) -> u32 {
    return bits_before(inside.z - x) & ~bits_before(inside.x - x);
}

// All ones if the row exists, and otherwise 0.
fn inside_row(inside: vec4<i32>, y: i32) -> u32 {
    return select(0u, 0xffffffffu, y >= inside.y && y < inside.w);
}

// Writes a word of one bit plane, and gives a mask of the bits that changed and one of those that are set.
fn store(word: u32, at: u32, plane: u32) -> vec2<u32> {
    let index = at + plane * plane_words();
    let old = new_pool[index];
    new_pool[index] = word;
    return vec2(word ^ old, word);
}

// The rectangles of a tile's changed cells and of its live ones, as reaches, and the number of the live ones.
struct TileReport { changed: vec4<u32>, live: vec4<u32>, population: u32 }

// The rectangle that holds the set bits of the word at (x, y): how far it reaches west, north, east and
// south, each from the opposite side of the tile. It is all zeros for an empty word.
fn reaches_of(word: u32, x: u32, y: u32) -> vec4<u32> {
    let reach = vec4(params.side - x - countTrailingZeros(word), params.side - y, x + 32u - countLeadingZeros(word), y + 1u);
    return select(vec4(0u), reach, word != 0u);
}

// Adds the word at (x, y) to a report. `stored` is the union of what `store` gave for each of its bit planes.
fn with_word_noted(report: TileReport, stored: vec2<u32>, x: u32, y: u32) -> TileReport {
    let changed = max(report.changed, reaches_of(stored.x, x, y));
    return TileReport(changed, max(report.live, reaches_of(stored.y, x, y)), report.population + countOneBits(stored.y));
}

// Grows the rectangle at this index of `records` to hold another.
fn send_reaches(at: u32, reach: vec4<u32>) {
    if reach.x > 0u {
        atomicMax(&records[at], reach.x);
        atomicMax(&records[at + 1u], reach.y);
        atomicMax(&records[at + 2u], reach.z);
        atomicMax(&records[at + 3u], reach.w);
    }
}

// Adds what one invocation has seen to its tile's record.
fn send_report(item: u32, report: TileReport) {
    let slot = item_word(item, ITEM_SLOT);
    let live = live_record(slot, params.written_pool);
    send_reaches(slot * RECORD_WORDS + RECORD_CHANGED, report.changed);
    send_reaches(live, report.live);
    atomicAdd(&records[live + LIVE_POPULATION], report.population);
}

// Writes the report on a whole tile in its record. This needs no atomic additions, which are slow on a software driver.
fn set_report(item: u32, report: TileReport) {
    let slot = item_word(item, ITEM_SLOT);
    let live = live_record(slot, params.written_pool);
    set_reaches(slot * RECORD_WORDS + RECORD_CHANGED, report.changed);
    set_reaches(live, report.live);
    atomicStore(&records[live + LIVE_POPULATION], report.population);
}
