// Turns slopes into level treads with risers between them. The twin of this shader is `src/ops/height/terrace.rs`,
// which explains the method. Heights are in fixed point, with 16 bits of fraction.

#import common/field
#import common/points

// These fields must match those of the Rust struct of the same name.
struct Treads {
    // The height from one tread to the next.
    step: i32,
    // Heights within this distance of a multiple of `step` are moved onto it.
    half_tread: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Treads;

// The remainder from 0 to `divisor - 1`, even of a negative value, as Rust's `rem_euclid` gives it.
fn rem_euclid(value: i32, divisor: u32) -> i32 {
    return i32(select(divisor - 1u - u32(~value) % divisor, u32(value) % divisor, value >= 0));
}

// `common/points` calls this for each point, with the point's old height.
fn new_value(at: vec2<u32>, height: i32) -> i32 {
    let step = u32(params.step);
    let above_tread = rem_euclid(height, step);
    let riser_climbed = ramp(above_tread, params.half_tread, params.step - params.half_tread);
    let change = i32(part_of(step, riser_climbed)) - above_tread;
    // A height that would leave the range of fixed point stops at its end, and the user is warned.
    let clamped = clamp(height, LOWEST - min(change, 0), HIGHEST - max(change, 0));
    note_saturation(clamped != height);
    return clamped + change;
}
