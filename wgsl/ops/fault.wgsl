// Faults. A line crosses each row once, so a row is the running sum of its crossings:
// `scatter` notes each crossing, `total` sums them by chunk, and `apply` adds the running sum to the heights.

#import common/field

// Whether sums can need 64 bits. Their upper words are otherwise never touched.
override WIDE: bool = false;

const LINES_PER_STRIP = 64u;

struct FaultSums {
    // The lines that `scatter` takes.
    first: u32,
    end: u32,
    // Words from a sum's lower half to its upper half.
    upper_offset: u32,
    // Words in a row of sums: one for each column, then a quad for each chunk's total.
    pitch: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: FaultSums;
// Each is a `FaultLine`: origin, per_row, per_column and lift.
@group(0) @binding(LIST) var<storage, read> lines: array<vec4<i32>>;
@group(0) @binding(RESULT) var<storage, read_write> heights: array<vec4<i32>>;
// Two views of the sums, which start as zeros. An entry point may use only one.
@group(0) @binding(SCRATCH) var<storage, read_write> shared_sums: array<atomic<u32>>;
@group(0) @binding(SCRATCH) var<storage, read_write> sum_quads: array<vec4<u32>>;

// A 64-bit number is a vec2 of its lower and upper words.
fn widened(value: i32) -> vec2<u32> {
    return bitcast<vec2<u32>>(vec2(value, value >> 31u));
}

fn plus(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return a + b + vec2(0u, u32(a.x > ~b.x));
}

fn add_to_sum(index: u32, value: vec2<u32>) {
    let before = atomicAdd(&shared_sums[index], value.x);
    if WIDE {
        atomicAdd(&shared_sums[index + params.upper_offset], value.y + u32(before > ~value.x));
    }
}

fn row_of_sums(y: u32) -> u32 {
    return (y - band.first_row) * params.pitch;
}

// The ceiling of side / per_column, held to 0..=width. The float is only a guess, within 1 of the
// quotient wherever that matters; integers settle it, and cost far less than an integer division.
fn first_lowered(side: i32, per_column: i32, width: i32) -> i32 {
    let guess = i32(clamp(f32(side) / max(f32(per_column), 1e-6) - 0.5, 0.0, f32(width)));
    let left = side - guess * per_column;
    return min(guess + i32(left > 0) + i32(left > per_column), width);
}

@compute @workgroup_size(WORKGROUP)
fn scatter(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let row = row_of_sums(strip.top);
    let width = i32(band.size.x);
    let first = params.first + strip.column * LINES_PER_STRIP;
    let end = min(first + LINES_PER_STRIP, params.end);
    var at_west = vec2(0u);
    for (var index = first; index < end; index++) {
        let line = lines[index];
        let x = first_lowered(line.x + line.y * i32(strip.top), line.z, width);
        let lowered = widened(-line.w);
        at_west = plus(at_west, select(widened(line.w), lowered, x == 0));
        if x > 0 && x < width {
            add_to_sum(row + u32(x), plus(lowered, lowered));
        }
    }
    add_to_sum(row, at_west);
}

fn load_quad(index: u32) -> array<vec2<u32>, 4> {
    let low = sum_quads[index];
    var high = vec4(0u);
    if WIDE {
        high = sum_quads[index + (params.upper_offset >> 2u)];
    }
    return array(vec2(low.x, high.x), vec2(low.y, high.y), vec2(low.z, high.z), vec2(low.w, high.w));
}

// The first quad of a chunk and the one after its last; the same for a spare invocation.
fn chunk_quads(strip: Strip) -> vec2<u32> {
    let quads = (quads_per_row() + band.columns - 1u) / band.columns;
    let first = strip.column * quads;
    return vec2(first, select(first, min(first + quads, quads_per_row()), strip.top < strip.bottom));
}

@compute @workgroup_size(WORKGROUP)
fn total(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    let row = row_of_sums(strip.top);
    let quads = chunk_quads(strip);
    var sum = vec2(0u);
    for (var quad = quads.x; quad < quads.y; quad++) {
        let steps = load_quad((row >> 2u) + quad);
        sum = plus(plus(sum, steps[0]), plus(plus(steps[1], steps[2]), steps[3]));
    }
    if quads.x < quads.y {
        sum_quads[(row >> 2u) + quads_per_row() + strip.column] = vec4(sum, 0u, 0u);
    }
}

// The saturated sum, and 1 if it saturated.
fn lifted(height: i32, lift: vec2<u32>) -> vec2<i32> {
    let exact = bitcast<vec2<i32>>(plus(widened(height), select(widened(bitcast<i32>(lift.x)), lift, WIDE)));
    let fits = exact.y == (exact.x >> 31u);
    return select(vec2((exact.y >> 31u) ^ HIGHEST, 1), vec2(exact.x, 0), fits);
}

@compute @workgroup_size(WORKGROUP)
fn apply(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let row = row_of_sums(strip.top);
    let totals = (row >> 2u) + quads_per_row();
    var lift = vec2(0u);
    for (var index = totals; index < totals + strip.column; index++) {
        lift = plus(lift, sum_quads[index].xy);
    }

    let quads = chunk_quads(strip);
    let width = vec4(band.size.x);
    let offset = result_quad(0u, strip.top);
    var saturated = vec4(0);
    for (var quad = quads.x; quad < quads.y; quad++) {
        let steps = load_quad((row >> 2u) + quad);
        let before = heights[offset + quad];
        lift = plus(lift, steps[0]);
        let a = lifted(before.x, lift);
        lift = plus(lift, steps[1]);
        let b = lifted(before.y, lift);
        lift = plus(lift, steps[2]);
        let c = lifted(before.z, lift);
        lift = plus(lift, steps[3]);
        let d = lifted(before.w, lift);
        heights[offset + quad] = vec4(a.x, b.x, c.x, d.x);
        saturated |= select(vec4(0), vec4(a.y, b.y, c.y, d.y), quad_columns(quad) < width);
    }
    note_saturation(any(saturated != vec4(0)));
}
