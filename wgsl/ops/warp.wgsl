// Moves the source east by the second field and south by the third.

#import common/field
#import common/points
#import common/sampling
#import common/mode

struct Displace {
    // Cells for each 1 above `still`.
    factors: vec2<i32>,
    still: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Displace;

fn new_value(at: vec2<u32>, so_far: i32) -> i32 {
    let amounts = vec2(second[input_index(1u, at)], third[input_index(2u, at)]) - params.still;
    let shift = vec2(saturating(MULTIPLY, amounts.x, params.factors.x).x, saturating(MULTIPLY, amounts.y, params.factors.y).x);
    let here = vec2<i32>(at << vec2(16u));
    let position = here - clamp(shift, here - vec2<i32>((band.size - 1u) << vec2(16u)), here);
    if !holds_row(position.y >> 16u) {
        return so_far;
    }
    return source_sample(position);
}
