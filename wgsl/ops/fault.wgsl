// Adds fault lines to the heights. The twin of this shader is `src/ops/height/fault.rs`, which explains why a row's
// change is a running sum of the drops where lines cross it.
//
// The *sums* are a scratch buffer with an entry for each point of the band. A row is cut into *chunks* of columns, so
// that several invocations can share it. Three entry points run in turn:
//
// 1. `scatter` adds each line's drop to the sum at the column where it crosses each row.
// 2. `total` adds up each chunk's sums.
// 3. `apply` starts from the totals of the chunks to the west, and adds the running sum to its own chunk's heights.
//
// If the shape shares workgroup memory, and there are not very many lines, `segments` does all of that in one dispatch,
// with no scratch buffer. A workgroup takes a *segment* of a row, a quad for each invocation, and keeps its sums in
// workgroup memory.

#import common/band
#import common/field

// Whether the sums can need 64 bits. If not, their upper words are never touched.
override WIDE: bool = false;

// The number of lines whose crossings of a row one invocation of `scatter` records.
const LINES_PER_STRIP = 64u;

struct FaultSums {
    // The index of the first line that `scatter` takes, and the index after its last. `segments` takes all the lines
    // before `end`.
    first: u32,
    end: u32,
    // The number of words from the lower half of a 64-bit sum to its upper half.
    upper_offset: u32,
    // The number of words in a row of sums: one for each column, and then a quad for each chunk's total.
    pitch: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: FaultSums;
// Each is a `FaultLine`, with its `origin`, `per_row`, `per_column` and `lift` as `x`, `y`, `z` and `w`.
@group(0) @binding(LIST) var<storage, read> lines: array<vec4<i32>>;
@group(0) @binding(RESULT) var<storage, read_write> heights: array<vec4<i32>>;
// Two views of the sums, which start as zeros. An entry point may use only one.
@group(0) @binding(SCRATCH) var<storage, read_write> shared_sums: array<atomic<u32>>;
@group(0) @binding(SCRATCH) var<storage, read_write> sum_quads: array<vec4<u32>>;

// A value as a 64-bit number, which is held as its lower word (`x`) and its upper word (`y`).
fn widened(value: i32) -> vec2<u32> {
    return bitcast<vec2<u32>>(vec2(value, value >> 31u));
}

// The sum of two 64-bit numbers.
fn plus(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return a + b + vec2(0u, u32(a.x > ~b.x));
}

// Adds a 64-bit number to the sum whose lower word has this index, atomically.
fn add_to_sum(index: u32, value: vec2<u32>) {
    let before = atomicAdd(&shared_sums[index], value.x);
    if WIDE {
        atomicAdd(&shared_sums[index + params.upper_offset], value.y + u32(before > ~value.x));
    }
}

// The index of the first sum of row `y`.
fn row_of_sums(y: u32) -> u32 {
    return (y - band.first_row) * params.pitch;
}

// The first column that a line lowers, given its `side` at column 0. That is the ceiling of `side / per_column`,
// clamped from 0 to `width`. The float is only a guess, within 1 of the quotient wherever that matters. Integers then
// correct it, and cost far less than an integer division.
fn first_lowered(side: i32, per_column: i32, width: i32) -> i32 {
    let guess = i32(clamp(f32(side) / max(f32(per_column), 1e-6) - 0.5, 0.0, f32(width)));
    let left = side - guess * per_column;
    return min(guess + i32(left > 0) + i32(left > per_column), width);
}

// Records where some of the lines cross one row.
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
    // The change to the row's first point, which is added to the sums only once.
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

// Four neighbouring sums, as 64-bit numbers. The index counts quads.
fn load_quad(index: u32) -> array<vec2<u32>, 4> {
    let low = sum_quads[index];
    var high = vec4(0u);
    if WIDE {
        high = sum_quads[index + (params.upper_offset >> 2u)];
    }
    return array(vec2(low.x, high.x), vec2(low.y, high.y), vec2(low.z, high.z), vec2(low.w, high.w));
}

// The first quad of an invocation's chunk, and the quad after its last. A spare invocation gets an empty range.
fn chunk_quads(strip: Strip) -> vec2<u32> {
    let quads = (quads_per_row() + band.columns - 1u) / band.columns;
    let first = strip.column * quads;
    return vec2(first, select(first, min(first + quads, quads_per_row()), strip.top < strip.bottom));
}

// Adds up the sums of one chunk of a row, and stores the total after the row's sums.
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

// A height plus a 64-bit lift. `x` is the result, clamped to the range of fixed point, and `y` is 1 if it had to be
// clamped.
fn lifted(height: i32, lift: vec2<u32>) -> vec2<i32> {
    let exact = bitcast<vec2<i32>>(plus(widened(height), select(widened(bitcast<i32>(lift.x)), lift, WIDE)));
    let fits = exact.y == (exact.x >> 31u);
    return select(vec2((exact.y >> 31u) ^ HIGHEST, 1), vec2(exact.x, 0), fits);
}

// Adds the running sum to the heights of one chunk of a row.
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

// The most quads in a segment, which is the largest workgroup that WebGPU promises.
const MAX_SEGMENT_QUADS = 256u;

// A workgroup's memory is *slots*, each of which holds a 64-bit number. The first are the *steps*: the change in lift
// at each column of the segment. From this slot on, `sum_to_west` has two copies of a sum for each quad.
const FIRST_QUAD_SLOT = 4u * MAX_SEGMENT_QUADS;
const SLOTS = FIRST_QUAD_SLOT + 2u * MAX_SEGMENT_QUADS;

var<workgroup> lower_words: array<atomic<u32>, SLOTS>;
var<workgroup> upper_words: array<atomic<u32>, SLOTS>;

fn load_slot(slot: u32) -> vec2<u32> {
    var value = vec2(atomicLoad(&lower_words[slot]), 0u);
    if WIDE {
        value.y = atomicLoad(&upper_words[slot]);
    }
    return value;
}

fn store_slot(slot: u32, value: vec2<u32>) {
    atomicStore(&lower_words[slot], value.x);
    if WIDE {
        atomicStore(&upper_words[slot], value.y);
    }
}

// Adds a number to a slot, atomically.
fn add_to_slot(slot: u32, value: vec2<u32>) {
    let before = atomicAdd(&lower_words[slot], value.x);
    if WIDE {
        atomicAdd(&upper_words[slot], value.y + u32(before > ~value.x));
    }
}

// Records where every WORKGROUP-th line, from the one at `first`, crosses the segment of row `y` that starts at the
// column `west`.
fn cross_segment(first: u32, west: i32, y: i32) {
    let east = min(west + 4 * i32(WORKGROUP), i32(band.size.x));
    // The change to the segment's first point, which is added to the steps only once.
    var at_west = vec2(0u);
    for (var index = first; index < params.end; index += WORKGROUP) {
        let line = lines[index];
        let x = first_lowered(line.x + line.y * y, line.z, east);
        let lowered = widened(-line.w);
        at_west = plus(at_west, select(widened(line.w), lowered, x <= west));
        if x > west && x < east {
            add_to_slot(u32(x - west), plus(lowered, lowered));
        }
    }
    if any(at_west != vec2(0u)) {
        add_to_slot(0u, at_west);
    }
}

// The sum of the 64-bit numbers that the invocations before the one with this `index` give as `own`. The whole
// workgroup must call this together. Each round doubles the number of invocations that each sum covers.
fn sum_to_west(index: u32, own: vec2<u32>) -> vec2<u32> {
    var sum = vec2(0u);
    // Each round writes the copy that the round before did not, so that one barrier is enough.
    var copy = 0u;
    for (var covered = 1u; covered < WORKGROUP; covered *= 2u) {
        let slot = FIRST_QUAD_SLOT + copy * MAX_SEGMENT_QUADS + index;
        store_slot(slot, plus(sum, own));
        workgroupBarrier();
        sum = plus(sum, select(vec2(0u), load_slot(slot - min(covered, index)), index >= covered));
        copy ^= 1u;
    }
    return sum;
}

// Adds all the lines to one segment of a row. The host pads each row of invocations to whole workgroups.
@compute @workgroup_size(WORKGROUP)
fn segments(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let segment = strip_of(group.x * WORKGROUP);
    let columns = quad_columns(index);
    store_slot(columns.x, vec2(0u));
    store_slot(columns.y, vec2(0u));
    store_slot(columns.z, vec2(0u));
    store_slot(columns.w, vec2(0u));
    workgroupBarrier();
    cross_segment(index, 4 * i32(segment.column), i32(segment.top));
    workgroupBarrier();

    // These are the running sums within the quad.
    let to_a = load_slot(columns.x);
    let to_b = plus(to_a, load_slot(columns.y));
    let to_c = plus(to_b, load_slot(columns.z));
    let to_d = plus(to_c, load_slot(columns.w));
    let lift = sum_to_west(index, to_d);

    let quad = segment.column + index;
    if quad < quads_per_row() {
        let before = heights[result_quad(quad, segment.top)];
        let a = lifted(before.x, plus(lift, to_a));
        let b = lifted(before.y, plus(lift, to_b));
        let c = lifted(before.z, plus(lift, to_c));
        let d = lifted(before.w, plus(lift, to_d));
        heights[result_quad(quad, segment.top)] = vec4(a.x, b.x, c.x, d.x);
        let saturated = select(vec4(0), vec4(a.y, b.y, c.y, d.y), quad_columns(quad) < vec4(band.size.x));
        note_saturation(any(saturated != vec4(0)));
    }
}
