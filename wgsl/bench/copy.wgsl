// Copies heights, four at a time: the speed of memory, which no single pass can beat.

#import common/field
#import common/quads

@group(0) @binding(FIRST_INPUT) var<storage, read> source_quads: array<vec4<i32>>;

fn new_quad(quad: u32, y: u32) -> vec4<i32> {
    return source_quads[source_quad(quad, y)];
}
