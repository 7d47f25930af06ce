// Works out a mask's weight at each point, from 0 to WHOLE. The twin of this shader is `Weights` in
// `src/ops/mask.rs`.

#import common/field
#import common/points
#import common/gradient

// The field that the weights come from: the heights, a named field, or the cells with 32 to a word.
#input 0 mask_field

// The indices of the variants of `MaskKind`. Any other kind compares the field itself with the bounds.
const SLOPE = 2u;
const CELLS = 3u;
const WEIGHTS = 4u;

struct Weights {
    // For a mask with bounds: the weight rises between the values `x` and `y`, and falls between `z` and `w`.
    ramps: vec4<i32>,
    kind: u32,
    // For a mask of cells: the radius of the tent filter that blurs it, in cells.
    radius: i32,
    // This flag is 1 if each weight is to be taken from WHOLE.
    invert: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Weights;

fn sampled_at(point: vec2<i32>) -> i32 {
    return mask_field_at(point);
}

// The weight at a point, before it is inverted. A mask of cells is blurred only along the rows here, and
// `feather.wgsl` then blurs it down the columns.
fn weight(at: vec2<i32>) -> u32 {
    if params.kind == CELLS {
        var sum = 0;
        for (var step = 1 - params.radius; step < params.radius; step++) {
            let cell = input_place(0u, at + vec2(step, 0));
            let word = mask_field[input_index(0u, vec2(cell.x >> 5u, cell.y))];
            sum += ((word >> (cell.x & 31u)) & 1) * (params.radius - abs(step));
        }
        return (u32(sum) << 16u) / u32(params.radius * params.radius);
    }
    var value = mask_field_at(at);
    if params.kind == WEIGHTS {
        return u32(clamp(value, 0, i32(WHOLE)));
    }
    if params.kind == SLOPE {
        // The value is the gradient's length. Low bits are dropped first, so that its square fits.
        let gradient = half_gradient(at);
        let shift = excess_bits(vec3(gradient, 0));
        value = min(isqrt(dot(gradient >> vec2(shift), gradient >> vec2(shift))), HIGHEST >> shift) << shift;
    }
    let rising = select(ramp(value, params.ramps.x, params.ramps.y), WHOLE, value >= params.ramps.y);
    return min(rising, WHOLE - ramp(value, params.ramps.z, params.ramps.w));
}

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let uninverted = weight(vec2<i32>(at));
    return i32(select(uninverted, WHOLE - uninverted, params.invert == 1u));
}
