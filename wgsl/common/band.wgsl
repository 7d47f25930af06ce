// What every kernel is told about the part of the grid that it writes. The host's side is `src/compute/gpu/job.rs`.
//
// One dispatch writes a band of rows. The band is cut into strips, and each invocation walks one strip from north to
// south. A large field does not fit one binding, so only the rows near the band may be bound. An index into a field
// must therefore subtract the field's origin, as the functions here and in `field.wgsl` do.

// The binding of `band`, below.
const BAND_BINDING = 0;
// The binding of the kernel's parameters, a uniform.
const PARAMS = 1;
// The binding of the field that the kernel writes.
const RESULT = 2;
// The binding of the word that records whether a value was clamped to the range of fixed point.
const STATUS = 3;
// The binding of a buffer that the kernel may read and write as it likes.
const SCRATCH = 4;
// The binding of the kernel's list, which it may only read.
const LIST = 5;
// The binding of the first field that the kernel reads. The others follow it.
const FIRST_INPUT = 6;
// The most fields that a kernel reads. That makes 8 storage buffers in all, which is what WebGPU promises.
const MAX_INPUTS = 4;

// The number of invocations in a workgroup. The host sets it for each pipeline.
override WORKGROUP: u32 = 64u;
// The number of rows in a strip. The host sets it for each pipeline.
override STRIP_ROWS: u32 = 1u;

struct Band {
    // The width and height of the whole grid, in points.
    size: vec2<u32>,
    // The first row that this dispatch writes, and one past the last.
    first_row: u32,
    end_row: u32,
    // The number of strips that lie side by side across the grid.
    columns: u32,
    // The number of the result's words that lie before its binding.
    result_origin: u32,
    // The number of words from the start of one row of the result to the start of the next.
    result_pitch: u32,
    // The number of input rows that are read above the band, and again below it.
    halo: u32,
    // For each input, the number of its words that lie before its binding.
    origins: vec4<u32>,
    // For each input, the number of words from the start of one row to the start of the next.
    pitches: vec4<u32>,
    // Each input's width and height, in points.
    widths: vec4<u32>,
    heights: vec4<u32>,
    // In a kernel that is run by `Job::gather`: the first row of the first input that is bound, and one past the last.
    bound_rows: vec2<u32>,
}

@group(0) @binding(BAND_BINDING) var<uniform> band: Band;

// The part of the band that one invocation writes.
struct Strip {
    // The strip's number from the west. It counts points, words or quads, as the kernel's `Strips` says.
    column: u32,
    // The first row.
    top: u32,
    // One past the last row. It is at most `top` for an invocation that only fills out the last workgroup.
    bottom: u32,
}

// The strip of the invocation with this global index.
fn strip_of(invocation: u32) -> Strip {
    let top = band.first_row + invocation / band.columns * STRIP_ROWS;
    return Strip(invocation % band.columns, top, min(top + STRIP_ROWS, band.end_row));
}

// The number of words in a row of a field that has one bit for each point.
fn words_per_row() -> u32 {
    return (band.size.x + 31u) >> 5u;
}

// The number of quads in a row of a field that has one word for each point. A quad is four points side by side.
// A row is padded to whole quads, and the padding may hold anything.
fn quads_per_row() -> u32 {
    return (band.size.x + 3u) >> 2u;
}

// The columns of a quad's four points.
fn quad_columns(quad: u32) -> vec4<u32> {
    return 4u * quad + vec4(0u, 1u, 2u, 3u);
}

// The index of a quad of row `y` in the first input, when that is declared as an array of `vec4`.
fn first_input_quad(quad: u32, y: u32) -> u32 {
    return y * quads_per_row() + quad - (band.origins.x >> 2u);
}

// The index of a quad of row `y` in the result, when that is declared as an array of `vec4`.
fn result_quad(quad: u32, y: u32) -> u32 {
    return y * quads_per_row() + quad - (band.result_origin >> 2u);
}

// A mask of the bits of a row's word that lie on the grid, in a field of one bit a point. The others must stay 0.
fn inside_word(word: u32) -> u32 {
    let last = words_per_row() - 1u;
    let partial = 0xffffffffu >> ((0u - band.size.x) & 31u);
    return select(select(0u, partial, word == last), 0xffffffffu, word < last);
}
