// Turns slopes into steps.

struct Treads {
    step: i32,
    // The level part on each side of a multiple of `step`.
    tread: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Treads;

@compute @workgroup_size(WORKGROUP)
fn terrace(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        let height = result[result_index(at)];
        let step = u32(params.step);
        let over = i32(select(step - 1u - u32(~height) % step, u32(height) % step, height >= 0));
        let change = i32(part_of(step, ramp(over, params.tread, params.step - params.tread))) - over;
        let held = clamp(height, LOWEST - min(change, 0), HIGHEST - max(change, 0));
        note_saturation(held != height);
        result[result_index(at)] = held + change;
    }
}
