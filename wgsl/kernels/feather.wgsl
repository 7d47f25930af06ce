// Softens a mask down its columns, by a tent.

#import common/field
#import common/points

struct Feather { radius: i32 }

@group(0) @binding(PARAMS) var<uniform> params: Feather;

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    var sum = 0;
    for (var step = 1 - params.radius; step < params.radius; step++) {
        sum += source_at(vec2<i32>(at) + vec2(0, step)) * (params.radius - abs(step));
    }
    return sum / (params.radius * params.radius);
}
