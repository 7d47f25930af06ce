// Zeroes a field, a word at a time.

@compute @workgroup_size(WORKGROUP)
fn reset(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        result[result_index(vec2(strip.column, y))] = 0;
    }
}
