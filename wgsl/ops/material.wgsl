// Puts a material's opacity in one byte of each word.

#import common/field
#import common/points

struct Opacity {
    shift: u32,
    // Whether it has no mask, and so no source.
    is_whole: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Opacity;

fn new_value(at: vec2<u32>, others: i32) -> i32 {
    var weight = WHOLE;
    if params.is_whole == 0u {
        weight = u32(clamp(source_at(vec2<i32>(at)), 0, i32(WHOLE)));
    }
    return others | bitcast<i32>(((weight * 255u + WHOLE / 2u) >> 16u) << params.shift);
}
