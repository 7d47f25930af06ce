// Masks: a weight for each point, and the blend that limits a step by it.

struct Mask {
    // The weight rises from x to y, and falls from z to w.
    ramps: vec4<i32>,
    // 0 height, 1 slope, 2 cells.
    kind: u32,
    // Of the tent that softens the cells.
    radius: i32,
    invert: u32,
}

@group(0) @binding(1) var<uniform> params: Mask;

// The cells are softened along their rows here, and down their columns by `feather`.
fn weight(at: vec2<i32>) -> u32 {
    if params.kind == 2u {
        var sum = 0;
        for (var step = 1 - params.radius; step < params.radius; step++) {
            let cell = source_place(at + vec2(step, 0));
            sum += ((source_word(cell.x >> 5u, cell.y) >> (cell.x & 31u)) & 1) * (params.radius - abs(step));
        }
        return (u32(sum) << 16u) / u32(params.radius * params.radius);
    }
    var value = source_at(at);
    if params.kind == 1u {
        let gradient = half_gradient(at);
        let shift = excess_bits(vec3(gradient, 0));
        value = min(isqrt(dot(gradient >> vec2(shift), gradient >> vec2(shift))), 0x7fffffff >> shift) << shift;
    }
    let rising = select(ramp(value, params.ramps.x, params.ramps.y), WHOLE, value >= params.ramps.y);
    return min(rising, WHOLE - ramp(value, params.ramps.z, params.ramps.w));
}

@compute @workgroup_size(WORKGROUP)
fn mask(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        let plain = weight(vec2<i32>(at));
        result[result_index(at.x, at.y)] = i32(select(plain, WHOLE - plain, params.invert == 1u));
    }
}

@compute @workgroup_size(WORKGROUP)
fn feather(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        var sum = 0;
        for (var step = 1 - params.radius; step < params.radius; step++) {
            sum += source_at(vec2<i32>(at) + vec2(0, step)) * (params.radius - abs(step));
        }
        result[result_index(at.x, at.y)] = sum / (params.radius * params.radius);
    }
}

@compute @workgroup_size(WORKGROUP)
fn blend(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        let index = result_index(at.x, at.y);
        result[index] = lerp(source_at(vec2<i32>(at)), result[index], u32(second_at(at)));
    }
}
