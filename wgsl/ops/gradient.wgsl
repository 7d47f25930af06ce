// Combines a linear ramp with the field. The twin of this shader is `src/ops/height/gradient.rs`, which explains the
// method.

#import common/field
#import common/points
#import common/mode

struct Incline {
    // The ramp's values at its start and at its end. Either may be the larger.
    low: i32,
    high: i32,
    // The number of bits of fraction in each of `terms`.
    fraction_bits: u32,
    mode: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Incline;
// The progress along the ramp, from 0 at its start to 1 at its end, that each column adds, and then each row.
@group(0) @binding(LIST) var<storage, read> terms: array<i32>;

fn new_value(at: vec2<u32>, old: i32) -> i32 {
    let progress = u32(max(terms[at.x] + terms[band.size.x + at.y], 0));
    // With 32 bits of fraction, 1 does not fit, so the largest fraction stands for it.
    let is_past_end = (progress >> params.fraction_bits) > 0u;
    let fraction = select(progress << (32u - params.fraction_bits), 0xffffffffu, is_past_end);
    let rise = scale_to(fraction, above(params.high, params.low)) - scale_to(fraction, above(params.low, params.high));
    return combined(params.mode, old, params.low + bitcast<i32>(rise));
}
