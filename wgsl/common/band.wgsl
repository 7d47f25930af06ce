// Every kernel runs on a band of rows, cut into strips: an invocation walks one strip from north to south.

// Bindings. The fields that are read are FIRST_INPUT and the three after it.
const PARAMS = 1;
const RESULT = 2;
const STATUS = 3;
const SCRATCH = 4;
const LIST = 5;
const FIRST_INPUT = 6;

override WORKGROUP: u32 = 64u;
override STRIP_ROWS: u32 = 1u;

struct Band {
    // The whole grid, in cells.
    size: vec2<u32>,
    first_row: u32,
    end_row: u32,
    // Strips side by side.
    columns: u32,
    // Words of the result that lie before its binding, and in each of its rows.
    result_origin: u32,
    result_pitch: u32,
    // The same for each field that is read, and its size.
    origins: vec4<u32>,
    pitches: vec4<u32>,
    widths: vec4<u32>,
    heights: vec4<u32>,
    // In a kernel that gathers: the first of the source's rows that are bound, and one past the last.
    held_rows: vec2<u32>,
}

@group(0) @binding(0) var<uniform> band: Band;

struct Strip {
    column: u32,
    top: u32,
    // One past the last row; at most `top` for a spare invocation.
    bottom: u32,
}

fn strip_of(invocation: u32) -> Strip {
    let top = band.first_row + invocation / band.columns * STRIP_ROWS;
    return Strip(invocation % band.columns, top, min(top + STRIP_ROWS, band.end_row));
}

fn words_per_row() -> u32 {
    return (band.size.x + 31u) >> 5u;
}

// Rows of heights are padded to whole quads of four. The padding holds nothing of meaning.
fn quads_per_row() -> u32 {
    return (band.size.x + 3u) >> 2u;
}

fn quad_columns(quad: u32) -> vec4<u32> {
    return 4u * quad + vec4(0u, 1u, 2u, 3u);
}

fn source_quad(quad: u32, y: u32) -> u32 {
    return y * quads_per_row() + quad - (band.origins.x >> 2u);
}

fn result_quad(quad: u32, y: u32) -> u32 {
    return y * quads_per_row() + quad - (band.result_origin >> 2u);
}

// The bits of a row's word that are cells. The others are always 0.
fn inside_word(word: u32) -> u32 {
    let last = words_per_row() - 1u;
    let partial = 0xffffffffu >> ((0u - band.size.x) & 31u);
    return select(select(0u, partial, word == last), 0xffffffffu, word < last);
}
