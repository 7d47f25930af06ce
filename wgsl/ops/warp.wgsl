// Moves a field sideways, by an amount that differs from point to point. The twin of this shader is
// `src/ops/height/warp.rs`.

#import common/field
#import common/points
#import common/sampling
#import common/mode

// The field before it is moved, and the two that say how far it moves along each axis.
#input 0 before
#input 1 eastwards
#input 2 southwards

struct Displace {
    // The cells moved, eastwards and southwards, for each 1 that an input is above `neutral`, in fixed point.
    factors: vec2<i32>,
    // The value of `eastwards` and `southwards` that moves nothing.
    neutral: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Displace;

fn sampled_at(point: vec2<i32>) -> i32 {
    return before_at(point);
}

fn new_value(at: vec2<u32>, so_far: i32) -> i32 {
    let amounts = vec2(eastwards[input_index(1u, at)], southwards[input_index(2u, at)]) - params.neutral;
    let shift = vec2(
        saturating(MULTIPLY, amounts.x, params.factors.x).x,
        saturating(MULTIPLY, amounts.y, params.factors.y).x,
    );
    let here = vec2<i32>(at << vec2(16u));
    // The shift is clamped so that the position stays on the grid.
    let position = here - clamp(shift, here - vec2<i32>((band.size - 1u) << vec2(16u)), here);
    if !is_row_bound(position.y >> 16u) {
        return so_far;
    }
    return sample_bicubic(position);
}
