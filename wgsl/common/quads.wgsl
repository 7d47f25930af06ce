// The entry point of a kernel that works out a quad, which is four points side by side, at a time. The importer defines
//
//     fn new_quad(quad: u32, y: u32) -> vec4<i32>
//
// which is given the quad's number from the west, and its row. The kernel's Rust side must use `Strips::of(4)`.

#import common/band

@group(0) @binding(RESULT) var<storage, read_write> result_quads: array<vec4<i32>>;

@compute @workgroup_size(WORKGROUP)
fn points(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        result_quads[result_quad(strip.column, y)] = new_quad(strip.column, y);
    }
}
