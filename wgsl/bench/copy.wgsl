// Copies a field, four points at a time. This measures the speed of memory, which no single pass can beat.

#import common/band
#import common/quads

@group(0) @binding(FIRST_INPUT) var<storage, read> original_quads: array<vec4<i32>>;

fn new_quad(quad: u32, y: u32) -> vec4<i32> {
    return original_quads[first_input_quad(quad, y)];
}
