// Clamps each height to the range from `low` to `high`. The twin of this shader is `src/ops/height/clamp.rs`.

#import common/band
#import common/points

struct Bounds { low: i32, high: i32 }

@group(0) @binding(PARAMS) var<uniform> params: Bounds;

fn new_value(at: vec2<u32>, height: i32) -> i32 {
    return clamp(height, params.low, params.high);
}
