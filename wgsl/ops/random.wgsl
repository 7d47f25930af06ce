// Uniform random heights.

#import common/field
#import common/quads

struct RandomHeights {
    key: vec2<u32>,
    min: i32,
    // max - min
    span: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: RandomHeights;

fn height(x: u32, y: u32) -> i32 {
    return params.min + bitcast<i32>(scale_to(hash(params.key, x, y, 0u), params.span));
}

fn new_quad(quad: u32, y: u32) -> vec4<i32> {
    let x = quad_columns(quad);
    return vec4(height(x.x, y), height(x.y, y), height(x.z, y), height(x.w, y));
}
