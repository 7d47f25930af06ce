// Stretches the heights from `least` upwards.

struct Stretch {
    // In 32.32 fixed point, the whole part first.
    factor: vec2<u32>,
    least: i32,
    low: i32,
    high: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Stretch;

@compute @workgroup_size(WORKGROUP)
fn remap(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        let rise = above(result[result_index(at)], params.least);
        let fraction = select(scale_to(rise, params.factor.y - 1u), 0u, params.factor.y == 0u);
        let scaled = min(rise * params.factor.x + fraction, above(params.high, params.low));
        result[result_index(at)] = params.low + bitcast<i32>(scaled);
    }
}
