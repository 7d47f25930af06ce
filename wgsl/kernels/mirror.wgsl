// Heights from cells.

#import common/field
#import common/quads

fn new_quad(quad: u32, y: u32) -> vec4<i32> {
    let word = source[input_index(0u, vec2(quad >> 3u, y))];
    return ((vec4(word) >> (quad_columns(quad) & vec4(31u))) & vec4(1)) * i32(WHOLE);
}
