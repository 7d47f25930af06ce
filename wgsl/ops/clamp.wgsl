// Cuts the heights off.

struct Bounds {
    low: i32,
    high: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Bounds;

@compute @workgroup_size(WORKGROUP)
fn clamp_heights(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        result[result_index(at)] = clamp(result[result_index(at)], params.low, params.high);
    }
}
