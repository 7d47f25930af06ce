// Blends the ground to one level towards the border. The twin of this shader is `src/ops/height/falloff.rs`.

#import common/field
#import common/points

// The index of `Outline::Square`. The other outline is round.
const SQUARE = 1u;
// A quarter, in fixed point. Distances are first worked out at a quarter of their size, so that their squares fit.
const QUARTER = 16384i;

struct Fade {
    // The height of the ground around the island.
    level: i32,
    // Where the blend starts and ends, as fractions of the way from the middle to the border.
    start: i32,
    end: i32,
    outline: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Fade;

fn new_value(at: vec2<u32>, height: i32) -> i32 {
    let last = vec2<i32>(band.size) - 1;
    let offset = abs(2 * vec2<i32>(at) - last) * QUARTER / last;
    let from_middle = 4 * select(isqrt(dot(offset, offset)), max(offset.x, offset.y), params.outline == SQUARE);
    return lerp(height, params.level, ramp(from_middle, params.start, params.end));
}
