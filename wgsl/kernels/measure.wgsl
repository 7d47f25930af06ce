// Reductions of a field to a few numbers. Each invocation reduces its strip, and then merges its answer atomically into
// four totals that start as 0. `src/compute/measure.rs` decodes them.

#import common/band
#import common/field
// The two fields that `differs` compares.
#input 0 one_field
#input 1 other_field
// The field that `mean` measures, and the one that chooses its points.
#input 0 values
#input 1 weights

@group(0) @binding(RESULT) var<storage, read_write> totals: array<atomic<u32>>;
// The input of `population`, with a bit for each cell.
@group(0) @binding(FIRST_INPUT) var<storage, read> cells: array<u32>;
// The input of `extremes`, as quads of four points.
@group(0) @binding(FIRST_INPUT) var<storage, read> heights: array<vec4<i32>>;

// Counts the bits that are set. The totals are the count's low and high words.
@compute @workgroup_size(WORKGROUP)
fn population(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    let words = words_per_row();
    let offset = strip.column - band.origins.x;
    var live = 0u;
    for (var y = strip.top; y < strip.bottom; y++) {
        live += countOneBits(cells[y * words + offset]);
    }
    if live > 0u {
        // If the low word wraps, 1 is carried to the high word.
        if atomicAdd(&totals[0], live) > ~live {
            atomicAdd(&totals[1], 1u);
        }
    }
}

// Finds the lowest and the highest value. The totals are how far the lowest is below HIGHEST, and how far the highest is
// above LOWEST.
@compute @workgroup_size(WORKGROUP)
fn extremes(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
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
    atomicMax(&totals[0], largest(select(vec4(0u), deepest, inside)));
    atomicMax(&totals[1], largest(select(vec4(0u), tallest, inside)));
}

// The largest of a vector's components.
fn largest(v: vec4<u32>) -> u32 {
    return max(max(v.x, v.y), max(v.z, v.w));
}

// Compares two fields of cells. The first total is not 0 if any bit differs.
@compute @workgroup_size(WORKGROUP)
fn differs(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    var bits = 0;
    for (var y = strip.top; y < strip.bottom; y++) {
        let word = vec2(strip.column, y);
        bits |= one_field[input_index(0u, word)] ^ other_field[input_index(1u, word)];
    }
    atomicOr(&totals[0], bitcast<u32>(bits));
}

struct Mean { least: i32 }

@group(0) @binding(PARAMS) var<uniform> params: Mean;

// Sums how far the values are above LOWEST, over the points whose weight is at least `params.least`. The totals are the
// sum's low and high words, and then the number of those points.
@compute @workgroup_size(WORKGROUP)
fn mean(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    // The strip's own three totals. `a > ~b` says whether `a + b` wraps, and so is the carry.
    var sums = vec3(0u);
    for (var y = strip.top; y < strip.bottom; y++) {
        let at = vec2<i32>(vec2(strip.column, y));
        let value = above(values_at(at), LOWEST);
        sums += select(vec3(0u), vec3(value, u32(sums.x > ~value), 1u), weights_at(at) >= params.least);
    }
    if sums.z > 0u {
        atomicAdd(&totals[1], sums.y + u32(atomicAdd(&totals[0], sums.x) > ~sums.x));
        atomicAdd(&totals[2], sums.z);
    }
}
