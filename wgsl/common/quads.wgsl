// The entry point of a shader that gives each four points their `new_quad`.

@group(0) @binding(RESULT) var<storage, read_write> result_quads: array<vec4<i32>>;

@compute @workgroup_size(WORKGROUP)
fn points(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        result_quads[result_quad(strip.column, y)] = new_quad(strip.column, y);
    }
}
