// A ramp between two places.

#import common/field
#import common/points
#import common/mode

struct Incline {
    low: i32,
    high: i32,
    // Of the terms' fractions.
    bits: u32,
    mode: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Incline;
// How far along the ramp each column lies, and then each row.
@group(0) @binding(LIST) var<storage, read> terms: array<i32>;

fn new_value(at: vec2<u32>, old: i32) -> i32 {
    let way = u32(max(terms[at.x] + terms[band.size.x + at.y], 0));
    let fraction = select(way << (32u - params.bits), 0xffffffffu, (way >> params.bits) > 0u);
    let rise = scale_to(fraction, above(params.high, params.low)) - scale_to(fraction, above(params.low, params.high));
    return combined(params.mode, old, params.low + bitcast<i32>(rise));
}
