// The entry point of a shader that gives each point, or each word of cells, its `new_value`.

@compute @workgroup_size(WORKGROUP)
fn points(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        let at = vec2(strip.column, y);
        result[result_index(at)] = new_value(at, result[result_index(at)]);
    }
}
