// Reductions. A strip is reduced in registers, and then merged atomically into totals that start as 0.

#import common/field

@group(0) @binding(RESULT) var<storage, read_write> totals: array<atomic<u32>>;
@group(0) @binding(FIRST_INPUT) var<storage, read> cells: array<u32>;
@group(0) @binding(FIRST_INPUT) var<storage, read> heights: array<vec4<i32>>;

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
        if atomicAdd(&totals[0], live) > ~live {
            atomicAdd(&totals[1], 1u);
        }
    }
}

// How far the lowest value is below the highest possible, and the reverse.
@compute @workgroup_size(WORKGROUP)
fn extremes(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    let quads = quads_per_row();
    let offset = source_quad(strip.column, 0u);
    var deepest = vec4(0u);
    var tallest = vec4(0u);
    for (var y = strip.top; y < strip.bottom; y++) {
        let above_lowest = bitcast<vec4<u32>>(heights[y * quads + offset]) ^ vec4(0x80000000u);
        deepest = max(deepest, ~above_lowest);
        tallest = max(tallest, above_lowest);
    }
    let inside = quad_columns(strip.column) < vec4(band.size.x);
    atomicMax(&totals[0], largest(select(vec4(0u), deepest, inside)));
    atomicMax(&totals[1], largest(select(vec4(0u), tallest, inside)));
}

fn largest(v: vec4<u32>) -> u32 {
    return max(max(v.x, v.y), max(v.z, v.w));
}

@compute @workgroup_size(WORKGROUP)
fn differs(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    var bits = 0;
    for (var y = strip.top; y < strip.bottom; y++) {
        bits |= source[input_index(0u, vec2(strip.column, y))] ^ second[input_index(1u, vec2(strip.column, y))];
    }
    atomicOr(&totals[0], bitcast<u32>(bits));
}

struct Mean { least: i32 }

@group(0) @binding(PARAMS) var<uniform> params: Mean;

// Two words of the sum of how far the chosen values are above the lowest possible, and their number.
@compute @workgroup_size(WORKGROUP)
fn mean(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    var sums = vec3(0u);
    for (var y = strip.top; y < strip.bottom; y++) {
        let at = vec2<i32>(vec2(strip.column, y));
        let value = above(source_at(at), LOWEST);
        sums += select(vec3(0u), vec3(value, u32(sums.x > ~value), 1u), second_at(at) >= params.least);
    }
    if sums.z > 0u {
        atomicAdd(&totals[1], sums.y + u32(atomicAdd(&totals[0], sums.x) > ~sums.x));
        atomicAdd(&totals[2], sums.z);
    }
}
