// Counts a grid's squares of 32 by 32 cells: those that differ from the second field's, and those that are not empty.

#import common/field

@group(0) @binding(RESULT) var<storage, read_write> totals: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP)
fn census(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    var bits = vec2(0);
    for (var y = strip.top; y < strip.bottom; y++) {
        let word = source[input_index(0u, vec2(strip.column, y))];
        bits |= vec2(word ^ second[input_index(1u, vec2(strip.column, y))], word);
    }
    atomicAdd(&totals[0], u32(bits.x != 0));
    atomicAdd(&totals[1], u32(bits.y != 0));
}
