// Writes a material's opacity, from 0 to 255, into one byte of each word. The other bytes belong to other materials.
// Its twin is in `src/ops/paint.rs`.

#import common/field
#import common/points

// The weights of the step's mask, from 0 to 1.
#input 0 weights

struct Opacity {
    // The position of the byte's lowest bit.
    shift: u32,
    // This flag is 1 if the material covers everything, in which case the weights are not read.
    is_opaque: u32,
    // This flag is 1 if all four bytes are instead faded by the material's opacity.
    erases: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Opacity;

fn new_value(at: vec2<u32>, others: i32) -> i32 {
    var weight = WHOLE;
    if params.is_opaque == 0u {
        weight = u32(clamp(weights_at(vec2<i32>(at)), 0, i32(WHOLE)));
    }
    let opacity = (weight * 255u + WHOLE / 2u) >> 16u;
    if params.erases == 0u {
        return others | bitcast<i32>(opacity << params.shift);
    }
    let bytes = (vec4(bitcast<u32>(others)) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u);
    let faded = (bytes * (255u - opacity) + 127u) / 255u;
    return bitcast<i32>(dot(faded, vec4(1u, 0x100u, 0x10000u, 0x1000000u)));
}
