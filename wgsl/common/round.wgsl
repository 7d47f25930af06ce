// What the kernels that step an automaton's tiles share: the pools, the list of tiles, and the reports.
//
// Each entry of the list is a `WorkItem`, and each entry of `reports` a `TileReport`.
// `src/automata/step/item.rs` explains both, and `src/automata/board/mod.rs` explains pools and rounds.

#import common/band

// Whether the grid ends in walls of dead or live cells, and is not joined to itself.
override WALLED: bool = false;

// The number of words in a work item, and the word at which each field starts. The nine tiles that it reads
// come first, row by row from the north-west, so the tile itself is OWN_TILE.
const ITEM_WORDS = 18u;
const OWN_TILE = 4u;
const ITEM_SLOT = 9u;
const ITEM_INSIDE = 10u;
const ITEM_STALE = 14u;

// The number of words in a report, and the word at which each field starts. The changed rectangle comes first.
const REPORT_WORDS = 9u;
const REPORT_LIVE = 4u;
const REPORT_POPULATION = 8u;

struct RoundParams {
    // A tile's side in cells, and its number of bit planes.
    side: u32,
    planes: u32,
    // The number of generations in this round.
    generations: u32,
    // A word of the cells beyond a wall, in the first plane.
    outside: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: RoundParams;
// The pool that is written. Until then it holds the cells of two rounds ago.
@group(0) @binding(RESULT) var<storage, read_write> new_pool: array<u32>;
@group(0) @binding(SCRATCH) var<storage, read_write> reports: array<atomic<u32>>;
@group(0) @binding(LIST) var<storage, read> list: array<u32>;
// The pool that is read.
@group(0) @binding(FIRST_INPUT) var<storage, read> old_pool: array<u32>;

// The number of words in one bit plane of a tile.
fn plane_words() -> u32 {
    return params.side * params.side / 32u;
}

// Where one of an item's tiles starts in a pool. Tiles 0 to 8 are those that are read, and ITEM_SLOT is the
// one that is written.
fn tile_start(item: u32, tile: u32) -> u32 {
    return list[item * ITEM_WORDS + tile] * params.planes * plane_words();
}

// Where the three tiles start that are read in the row above (0), the tile's own (1) or the one below (2).
fn row_starts(item: u32, row: u32) -> vec3<u32> {
    return vec3(tile_start(item, 3u * row), tile_start(item, 3u * row + 1u), tile_start(item, 3u * row + 2u));
}

// The rectangle of cells that exist, from the tile's corner: left, top, right and bottom.
fn inside_of(item: u32) -> vec4<i32> {
    let at = item * ITEM_WORDS + ITEM_INSIDE;
    return bitcast<vec4<i32>>(vec4(list[at], list[at + 1u], list[at + 2u], list[at + 3u]));
}

// The tile's first row that may change, and the row after the last. The others are right already.
fn stale_rows(item: u32) -> vec2<u32> {
    let at = item * ITEM_WORDS + ITEM_STALE;
    return vec2(list[at + 1u], list[at + 3u]);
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

// Grows the rectangle at this index of `reports` to hold another.
fn send_reaches(at: u32, reach: vec4<u32>) {
    if reach.x > 0u {
        atomicMax(&reports[at], reach.x);
        atomicMax(&reports[at + 1u], reach.y);
        atomicMax(&reports[at + 2u], reach.z);
        atomicMax(&reports[at + 3u], reach.w);
    }
}

// Adds what one invocation has seen to its tile's report.
fn send_report(item: u32, report: TileReport) {
    send_reaches(item * REPORT_WORDS, report.changed);
    send_reaches(item * REPORT_WORDS + REPORT_LIVE, report.live);
    atomicAdd(&reports[item * REPORT_WORDS + REPORT_POPULATION], report.population);
}
