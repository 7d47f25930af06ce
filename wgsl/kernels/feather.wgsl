// Blurs a mask's weights down the columns by a tent filter, in which a point counts for less the further it is from
// the centre. The twin of this shader is `Feather` in `src/ops/mask.rs`.

#import common/field
#import common/points

#input 0 weights

struct Feather {
    // The distance, in cells, at which a point no longer counts.
    radius: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Feather;

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    var sum = 0;
    for (var step = 1 - params.radius; step < params.radius; step++) {
        sum += weights_at(vec2<i32>(at) + vec2(0, step)) * (params.radius - abs(step));
    }
    return sum / (params.radius * params.radius);
}
