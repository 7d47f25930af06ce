// A mask's weight at each point.

#import common/field
#import common/points

const SLOPE = 2u;
const CELLS = 3u;
const WEIGHTS = 4u;

struct Weights {
    // The weight rises from x to y, and falls from z to w.
    ramps: vec4<i32>,
    kind: u32,
    // Of the tent that softens the cells.
    radius: i32,
    invert: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Weights;

// The cells are softened along their rows here, and down their columns by `feather.wgsl`.
fn weight(at: vec2<i32>) -> u32 {
    if params.kind == CELLS {
        var sum = 0;
        for (var step = 1 - params.radius; step < params.radius; step++) {
            let cell = input_place(0u, at + vec2(step, 0));
            let word = source[input_index(0u, vec2(cell.x >> 5u, cell.y))];
            sum += ((word >> (cell.x & 31u)) & 1) * (params.radius - abs(step));
        }
        return (u32(sum) << 16u) / u32(params.radius * params.radius);
    }
    var value = source_at(at);
    if params.kind == WEIGHTS {
        return u32(clamp(value, 0, i32(WHOLE)));
    }
    if params.kind == SLOPE {
        let gradient = half_gradient(at);
        let shift = excess_bits(vec3(gradient, 0));
        value = min(isqrt(dot(gradient >> vec2(shift), gradient >> vec2(shift))), HIGHEST >> shift) << shift;
    }
    let rising = select(ramp(value, params.ramps.x, params.ramps.y), WHOLE, value >= params.ramps.y);
    return min(rising, WHOLE - ramp(value, params.ramps.z, params.ramps.w));
}

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let plain = weight(vec2<i32>(at));
    return i32(select(plain, WHOLE - plain, params.invert == 1u));
}
