// Combines a heightmap, scaled and turned, with the field. The twin of this shader is `src/ops/height/stamp.rs`,
// which explains the method. Distances on the heightmap are in pixels, in fixed point.

#import common/field
#import common/points
#import common/sampling
#import common/mode

#input 0 heightmap

// How far rounding may put a point of the heightmap's edge outside it, in 65,536ths of a pixel.
const TOLERANCE = 2;

struct Imprint {
    // The first column and row of the grid that the stamp may touch, and then the last.
    bounds: vec4<i32>,
    // The distances from the heightmap's middle to its last column and row.
    half: vec2<i32>,
    // The distances from the heightmap's edges over which it fades in.
    fade: vec2<i32>,
    mode: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Imprint;
// The offset from the heightmap's middle that each of the grid's columns adds, and then each row.
@group(0) @binding(LIST) var<storage, read> terms: array<vec2<i32>>;

fn sampled_at(point: vec2<i32>) -> i32 {
    return heightmap_at(point);
}

fn new_value(at: vec2<u32>, old: i32) -> i32 {
    let offset = terms[at.x] + terms[band.size.x + at.y];
    let inset = params.half - abs(offset);
    let position = clamp(offset, -params.half, params.half) + params.half;
    let is_near = all(vec2<i32>(at) >= params.bounds.xy) && all(vec2<i32>(at) <= params.bounds.zw);
    if !is_near || min(inset.x, inset.y) < -TOLERANCE || !is_row_bound(position.y >> 16u) {
        return old;
    }
    let ramps = vec2(ramp(inset.x, 0, params.fade.x), ramp(inset.y, 0, params.fade.y));
    let weights = select(vec2(WHOLE), ramps, params.fade > vec2(0));
    return lerp(old, combined(params.mode, old, sample_bicubic(position)), part_of(weights.x, weights.y));
}
