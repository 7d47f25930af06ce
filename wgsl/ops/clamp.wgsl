// Cuts the heights off.

#import common/field
#import common/points

struct Bounds { low: i32, high: i32 }

@group(0) @binding(PARAMS) var<uniform> params: Bounds;

fn new_value(at: vec2<u32>, height: i32) -> i32 {
    return clamp(height, params.low, params.high);
}
