// Fills a field with uniform random heights, a quad (four points side by side) at a time. The twin of this shader is
// `src/ops/height/random.rs`.

#import common/field
#import common/quads

struct RandomHeights {
    key: vec2<u32>,
    min: i32,
    // The highest height less the lowest, which is `min`.
    span: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: RandomHeights;

fn random_height(x: u32, y: u32) -> i32 {
    return params.min + bitcast<i32>(scale_to(hash(params.key, x, y, 0u), params.span));
}

fn new_quad(quad: u32, y: u32) -> vec4<i32> {
    let x = quad_columns(quad);
    return vec4(random_height(x.x, y), random_height(x.y, y), random_height(x.z, y), random_height(x.w, y));
}
