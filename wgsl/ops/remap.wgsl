// Maps one range of values linearly onto another. Values outside the old range go to the ends of the new one. The
// twin of this shader is `src/ops/height/remap.rs`.

#import common/field
#import common/points

struct Stretch {
    // The new range's size over the old one's: the whole part (`x`), and 32 bits of fraction (`y`).
    factor: vec2<u32>,
    old_low: i32,
    old_high: i32,
    new_low: i32,
    new_high: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Stretch;

fn new_value(at: vec2<u32>, height: i32) -> i32 {
    let rise = above(min(height, params.old_high), params.old_low);
    // This is the upper word of `rise * factor.y`. `scale_to` multiplies by one more than it is given.
    let fraction = select(scale_to(rise, params.factor.y - 1u), 0u, params.factor.y == 0u);
    let scaled = min(rise * params.factor.x + fraction, above(params.new_high, params.new_low));
    return params.new_low + bitcast<i32>(scaled);
}
