// Turns slopes into steps.

#import common/field
#import common/points

struct Treads {
    step: i32,
    // The level part on each side of a multiple of `step`.
    tread: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Treads;

fn new_value(at: vec2<u32>, height: i32) -> i32 {
    let step = u32(params.step);
    let over = i32(select(step - 1u - u32(~height) % step, u32(height) % step, height >= 0));
    let change = i32(part_of(step, ramp(over, params.tread, params.step - params.tread))) - over;
    let held = clamp(height, LOWEST - min(change, 0), HIGHEST - max(change, 0));
    note_saturation(held != height);
    return held + change;
}
