// Reductions of a field to a few numbers. Each invocation reduces its strip, and the answers are merged atomically into
// four totals that start as 0. `src/compute/measure.rs` decodes them.
//
// A reduction that merges has two entry points. In the first, every invocation merges its own answer into the totals. A
// hardware GPU has so many invocations that they would queue there. So in the second, whose name ends in
// `_by_workgroup`, a workgroup first merges its answers in workgroup memory.

#import common/band
#import common/field
// The two fields that `differs` compares.
#input 0 one_field
#input 1 other_field
// The field that `mean` measures, and the one that chooses its points.
#input 0 values
#input 1 weights

struct Mean { least: i32 }

@group(0) @binding(PARAMS) var<uniform> params: Mean;
@group(0) @binding(RESULT) var<storage, read_write> totals: array<atomic<u32>>;
// The input of `population`, with a bit for each cell.
@group(0) @binding(FIRST_INPUT) var<storage, read> cells: array<u32>;
// The input of `extremes`, as quads of four points.
@group(0) @binding(FIRST_INPUT) var<storage, read> heights: array<vec4<i32>>;

// The number of totals that the reductions use.
const USED_TOTALS = 3u;

// The totals of one workgroup's strips.
var<workgroup> subtotals: array<atomic<u32>, USED_TOTALS>;

// Adds a 64-bit number (`x` and `y`, the low word first) and a count (`z`) to the totals. `a > ~b` says whether `a + b`
// wraps, and so is the carry.
fn add_to_totals(sums: vec3<u32>) {
    if any(sums != vec3(0u)) {
        let high = sums.y + u32(atomicAdd(&totals[0], sums.x) > ~sums.x);
        if high > 0u {
            atomicAdd(&totals[1], high);
        }
        if sums.z > 0u {
            atomicAdd(&totals[2], sums.z);
        }
    }
}

// Raises each of the first two totals to a value, if it is lower.
fn raise_totals(maxima: vec2<u32>) {
    atomicMax(&totals[0], maxima.x);
    atomicMax(&totals[1], maxima.y);
}

// Sets the subtotals to 0. Here and below, `index` is the invocation's within its workgroup, all of which must make the
// call together.
fn clear_subtotals(index: u32) {
    if index < USED_TOTALS {
        atomicStore(&subtotals[index], 0u);
    }
    workgroupBarrier();
}

// As `add_to_totals`, with one addition for the whole workgroup.
fn add_by_workgroup(index: u32, sums: vec3<u32>) {
    clear_subtotals(index);
    atomicAdd(&subtotals[1], sums.y + u32(atomicAdd(&subtotals[0], sums.x) > ~sums.x));
    atomicAdd(&subtotals[2], sums.z);
    workgroupBarrier();
    if index == 0u {
        add_to_totals(vec3(atomicLoad(&subtotals[0]), atomicLoad(&subtotals[1]), atomicLoad(&subtotals[2])));
    }
}

// As `raise_totals`, with one raise for the whole workgroup.
fn raise_by_workgroup(index: u32, maxima: vec2<u32>) {
    clear_subtotals(index);
    atomicMax(&subtotals[0], maxima.x);
    atomicMax(&subtotals[1], maxima.y);
    workgroupBarrier();
    if index == 0u {
        raise_totals(vec2(atomicLoad(&subtotals[0]), atomicLoad(&subtotals[1])));
    }
}

// Counts the bits that are set. The totals are the count's low and high words.
fn strip_population(strip: Strip) -> vec3<u32> {
    let words = words_per_row();
    let offset = strip.column - band.origins.x;
    var live = 0u;
    for (var y = strip.top; y < strip.bottom; y++) {
        live += countOneBits(cells[y * words + offset]);
    }
    return vec3(live, 0u, 0u);
}

// The largest of a vector's components.
fn largest(v: vec4<u32>) -> u32 {
    return max(max(v.x, v.y), max(v.z, v.w));
}

// Finds the lowest and the highest value. The totals are how far the lowest is below HIGHEST, and how far the highest
// is above LOWEST.
fn strip_extremes(strip: Strip) -> vec2<u32> {
    let quads = quads_per_row();
    let offset = first_input_quad(strip.column, 0u);
    var deepest = vec4(0u);
    var tallest = vec4(0u);
    for (var y = strip.top; y < strip.bottom; y++) {
        let above_lowest = bitcast<vec4<u32>>(heights[y * quads + offset]) ^ vec4(0x80000000u);
        deepest = max(deepest, ~above_lowest);
        tallest = max(tallest, above_lowest);
    }
    // The padding at the end of a row is left out.
    let inside = quad_columns(strip.column) < vec4(band.size.x);
    return vec2(largest(select(vec4(0u), deepest, inside)), largest(select(vec4(0u), tallest, inside)));
}

// Sums how far the values are above LOWEST, over the points whose weight is at least `params.least`. The totals are the
// sum's low and high words, and then the number of those points.
fn strip_sums(strip: Strip) -> vec3<u32> {
    var sums = vec3(0u);
    for (var y = strip.top; y < strip.bottom; y++) {
        let at = vec2<i32>(vec2(strip.column, y));
        let value = above(values_at(at), LOWEST);
        sums += select(vec3(0u), vec3(value, u32(sums.x > ~value), 1u), weights_at(at) >= params.least);
    }
    return sums;
}

@compute @workgroup_size(WORKGROUP)
fn population(@builtin(global_invocation_id) id: vec3<u32>) {
    add_to_totals(strip_population(strip_of(id.x)));
}

@compute @workgroup_size(WORKGROUP)
fn population_by_workgroup(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    add_by_workgroup(index, strip_population(strip_of(id.x)));
}

@compute @workgroup_size(WORKGROUP)
fn extremes(@builtin(global_invocation_id) id: vec3<u32>) {
    raise_totals(strip_extremes(strip_of(id.x)));
}

@compute @workgroup_size(WORKGROUP)
fn extremes_by_workgroup(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    raise_by_workgroup(index, strip_extremes(strip_of(id.x)));
}

@compute @workgroup_size(WORKGROUP)
fn mean(@builtin(global_invocation_id) id: vec3<u32>) {
    add_to_totals(strip_sums(strip_of(id.x)));
}

@compute @workgroup_size(WORKGROUP)
fn mean_by_workgroup(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    add_by_workgroup(index, strip_sums(strip_of(id.x)));
}

// Compares two fields of cells. The first total is 1 if any bit differs. Every invocation that finds one stores the
// same value, so there is nothing to merge, and one entry point serves every shape.
@compute @workgroup_size(WORKGROUP)
fn differs(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    var bits = 0;
    for (var y = strip.top; y < strip.bottom; y++) {
        let word = vec2(strip.column, y);
        bits |= one_field[input_index(0u, word)] ^ other_field[input_index(1u, word)];
    }
    if bits != 0 {
        atomicStore(&totals[0], 1u);
    }
}
