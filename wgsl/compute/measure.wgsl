// Population, and the lowest and highest height. A strip is reduced in registers, then merged atomically.

@group(0) @binding(2) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read> heights: array<vec4<i32>>;
@group(0) @binding(3) var<storage, read_write> earlier: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn population(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    let words = words_per_row();
    let offset = strip.column - band.source_origin;
    var live = 0u;
    for (var y = strip.top; y < strip.bottom; y++) {
        live += countOneBits(cells[y * words + offset]);
    }
    if live > 0u {
        if atomicAdd(&status.population_low, live) > ~live {
            atomicAdd(&status.population_high, 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn range(@builtin(global_invocation_id) id: vec3<u32>) {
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
    atomicMax(&status.deepest, largest(select(vec4(0u), deepest, inside)));
    atomicMax(&status.tallest, largest(select(vec4(0u), tallest, inside)));
}

fn largest(v: vec4<u32>) -> u32 {
    return max(max(v.x, v.y), max(v.z, v.w));
}

// How near a live cell comes to the border, and whether any cell differs from the other buffer's.
@compute @workgroup_size(WORKGROUP)
fn watch(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    var margin = 0xffffffffu;
    var differs = 0u;
    for (var y = strip.top; y < strip.bottom; y++) {
        let at = y * words_per_row() + strip.column;
        let word = cells[at - band.source_origin];
        let west = 32u * strip.column + countTrailingZeros(word);
        let east = band.size.x - 32u * (strip.column + 1u) + countLeadingZeros(word);
        margin = select(margin, min(min(margin, min(west, east)), min(y, band.size.y - 1u - y)), word != 0u);
        differs |= word ^ earlier[at - band.result_origin];
    }
    atomicMax(&status.nearness, ~margin);
    atomicOr(&status.differs, differs);
}
