// Masks: a weight for each point, and the blend that limits a step by it.

const SLOPE = 2u;
const CELLS = 3u;

struct Weights {
    // The weight rises from x to y, and falls from z to w.
    ramps: vec4<i32>,
    kind: u32,
    // Of the tent that softens the cells.
    radius: i32,
    invert: u32,
}

struct Feather { radius: i32 }

@group(0) @binding(PARAMS) var<uniform> params: Weights;
@group(0) @binding(PARAMS) var<uniform> tent: Feather;

// The cells are softened along their rows here, and down their columns by `feather`.
fn weight(at: vec2<i32>) -> u32 {
    if params.kind == CELLS {
        var sum = 0;
        for (var step = 1 - params.radius; step < params.radius; step++) {
            let cell = input_place(0u, at + vec2(step, 0));
            let word = source[input_index(0u, vec2(cell.x >> 5u, cell.y))];
            sum += ((word >>  (cell.x & 31u)) & 1) * (params.radius - abs(step));
        }
        return (u32(sum) << 16u) / u32(params.radius * params.radius);
    }
    var value = source_at(at);
    if params.kind == SLOPE {
        let gradient = half_gradient(at);
        let shift = excess_bits(vec3(gradient, 0));
        value = min(isqrt(dot(gradient >> vec2(shift), gradient >> vec2(shift))), HIGHEST >> shift) << shift;
    }
    let rising = select(ramp(value, params.ramps.x, params.ramps.y), WHOLE, value >= params.ramps.y);
    return min(rising, WHOLE - ramp(value, params.ramps.z, params.ramps.w));
}

@compute @workgroup_size(WORKGROUP)
fn mask(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        let plain = weight(vec2<i32>(at));
        result[result_index(at)] = i32(select(plain, WHOLE - plain, params.invert == 1u));
    }
}

@compute @workgroup_size(WORKGROUP)
fn feather(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        var sum = 0;
        for (var step = 1 - tent.radius; step < tent.radius; step++) {
            sum += source_at(vec2<i32>(at) + vec2(0, step)) * (tent.radius - abs(step));
        }
        result[result_index(at)] = sum / (tent.radius * tent.radius);
    }
}

@compute @workgroup_size(WORKGROUP)
fn blend(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        let index = result_index(at);
        result[index] = lerp(source_at(vec2<i32>(at)), result[index], u32(second_at(vec2<i32>(at))));
    }
}
