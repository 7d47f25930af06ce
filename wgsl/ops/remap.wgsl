// Stretches the heights from `least` to `most`.

#import common/field
#import common/points

struct Stretch {
    // In 32.32 fixed point, the whole part first.
    factor: vec2<u32>,
    least: i32,
    most: i32,
    low: i32,
    high: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Stretch;

fn new_value(at: vec2<u32>, height: i32) -> i32 {
    let rise = above(min(height, params.most), params.least);
    let fraction = select(scale_to(rise, params.factor.y - 1u), 0u, params.factor.y == 0u);
    let scaled = min(rise * params.factor.x + fraction, above(params.high, params.low));
    return params.low + bitcast<i32>(scaled);
}
