// A heightmap at a place. Positions on it are in pixels, in fixed point.

#import common/field
#import common/points
#import common/sampling
#import common/mode

// By which rounding may put a point of its edge outside it.
const TOLERANCE = 2;

struct Imprint {
    // The first and last column and row that it may touch.
    bounds: vec4<i32>,
    // From its middle to its last pixel, and from its edge to where it has faded in.
    half: vec2<i32>,
    fade: vec2<i32>,
    mode: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Imprint;
// How far from its middle each column lies, and then each row.
@group(0) @binding(LIST) var<storage, read> terms: array<vec2<i32>>;

fn new_value(at: vec2<u32>, old: i32) -> i32 {
    let offset = terms[at.x] + terms[band.size.x + at.y];
    let inset = params.half - abs(offset);
    let position = clamp(offset, -params.half, params.half) + params.half;
    let is_near = all(vec2<i32>(at) >= params.bounds.xy) && all(vec2<i32>(at) <= params.bounds.zw);
    if !is_near || min(inset.x, inset.y) < -TOLERANCE || !holds_row(position.y >> 16u) {
        return old;
    }
    let ramps = vec2(ramp(inset.x, 0, params.fade.x), ramp(inset.y, 0, params.fade.y));
    let weights = select(vec2(WHOLE), ramps, params.fade > vec2(0));
    return lerp(old, combined(params.mode, old, source_sample(position)), part_of(weights.x, weights.y));
}
