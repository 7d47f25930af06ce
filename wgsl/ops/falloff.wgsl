// Brings the ground to one level towards the border.

#import common/field
#import common/points

const SQUARE = 1u;
// Distances are first worked out at a quarter, so that their squares fit.
const QUARTER = i32(WHOLE / 4u);

struct Fade {
    level: i32,
    // Shares of the way from the middle to the border.
    start: i32,
    end: i32,
    outline: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Fade;

fn new_value(at: vec2<u32>, height: i32) -> i32 {
    let last = vec2<i32>(band.size) - 1;
    let out = abs(2 * vec2<i32>(at) - last) * QUARTER / last;
    let way = 4 * select(isqrt(dot(out, out)), max(out.x, out.y), params.outline == SQUARE);
    return lerp(height, params.level, ramp(way, params.start, params.end));
}
