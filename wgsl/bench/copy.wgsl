// Copies heights, four at a time: the speed of memory, which no single pass can beat.

@group(0) @binding(SOURCE) var<storage, read> source_quads: array<vec4<u32>>;
@group(0) @binding(RESULT) var<storage, read_write> result_quads: array<vec4<u32>>;

@compute @workgroup_size(WORKGROUP)
fn copy(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        result_quads[result_quad(strip.column, y)] = source_quads[source_quad(strip.column, y)];
    }
}
