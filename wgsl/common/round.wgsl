// What the kernels that step tiles share. An entry of the list is a tile: see `item.rs`.

// Whether the grid ends in dead or live cells, and is not joined to itself.
override WALLED: bool = false;

const ITEM_WORDS = 18u;
const REPORT_WORDS = 9u;

struct RoundParams {
    side: u32,
    planes: u32,
    generations: u32,
    // A word of the cells beyond a wall, in the first plane.
    outside: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: RoundParams;
@group(0) @binding(RESULT) var<storage, read_write> result: array<u32>;
@group(0) @binding(SCRATCH) var<storage, read_write> reports: array<atomic<u32>>;
@group(0) @binding(LIST) var<storage, read> list: array<u32>;
@group(0) @binding(FIRST_INPUT) var<storage, read> source: array<u32>;

fn plane_words() -> u32 {
    return params.side * params.side / 32u;
}

// Where a tile starts in a pool: 0 to 8 are those that are read, and 9 is the one that is written.
fn tile_start(item: u32, tile: u32) -> u32 {
    return list[item * ITEM_WORDS + tile] * params.planes * plane_words();
}

// The three tiles that are read in the row above, the tile's own or the one below.
fn row_starts(item: u32, row: u32) -> vec3<u32> {
    return vec3(tile_start(item, 3u * row), tile_start(item, 3u * row + 1u), tile_start(item, 3u * row + 2u));
}

// The cells that exist, from the tile's corner: left, top, right and bottom.
fn inside_of(item: u32) -> vec4<i32> {
    let at = item * ITEM_WORDS + 10u;
    return bitcast<vec4<i32>>(vec4(list[at], list[at + 1u], list[at + 2u], list[at + 3u]));
}

// The first row that may have changed, and the end of those. The others are right already.
fn stale_rows(item: u32) -> vec2<u32> {
    return vec2(list[item * ITEM_WORDS + 15u], list[item * ITEM_WORDS + 17u]);
}

fn bits_before(count: i32) -> u32 {
    return select((1u << (u32(max(count, 0)) & 31u)) - 1u, 0xffffffffu, count >= 32);
}

// Which of the 32 columns from `x` on exist.
fn inside_columns(inside: vec4<i32>, x: i32) -> u32 {
    return bits_before(inside.z - x) & ~bits_before(inside.x - x);
}

// All bits if the row exists.
fn inside_row(inside: vec4<i32>, y: i32) -> u32 {
    return select(0u, 0xffffffffu, y >= inside.y && y < inside.w);
}

// Writes a word of the result, and gives its changed bits and its live ones.
fn store(word: u32, at: u32, plane: u32) -> vec2<u32> {
    let index = at + plane * plane_words();
    let old = result[index];
    result[index] = word;
    return vec2(word ^ old, word);
}

struct Report { changed: vec4<u32>, live: vec4<u32>, population: u32 }

fn rectangle(word: u32, x: u32, y: u32) -> vec4<u32> {
    let reach = vec4(params.side - x - countTrailingZeros(word), params.side - y, x + 32u - countLeadingZeros(word), y + 1u);
    return select(vec4(0u), reach, word != 0u);
}

// Takes what `store` gave for all planes of the word at (x, y).
fn noted(report: Report, stored: vec2<u32>, x: u32, y: u32) -> Report {
    let changed = max(report.changed, rectangle(stored.x, x, y));
    return Report(changed, max(report.live, rectangle(stored.y, x, y)), report.population + countOneBits(stored.y));
}

fn send_rectangle(at: u32, reach: vec4<u32>) {
    if reach.x > 0u {
        atomicMax(&reports[at], reach.x);
        atomicMax(&reports[at + 1u], reach.y);
        atomicMax(&reports[at + 2u], reach.z);
        atomicMax(&reports[at + 3u], reach.w);
    }
}

fn send(item: u32, report: Report) {
    send_rectangle(item * REPORT_WORDS, report.changed);
    send_rectangle(item * REPORT_WORDS + 4u, report.live);
    atomicAdd(&reports[item * REPORT_WORDS + 8u], report.population);
}
