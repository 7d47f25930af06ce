// Makes heights that mirror the cells: 1 on each live cell, and 0 elsewhere. It writes a quad (four points side by
// side) at a time. The twin of this shader is `src/world/mirror.rs`.

#import common/field
#import common/quads

// The cells, a bit for each. A word holds 32 of them, which is 8 quads.
#input 0 cells

fn new_quad(quad: u32, y: u32) -> vec4<i32> {
    let word = cells[input_index(0u, vec2(quad >> 3u, y))];
    return ((vec4(word) >> (quad_columns(quad) & vec4(31u))) & vec4(1)) * i32(WHOLE);
}
