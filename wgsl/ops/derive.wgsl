// Measures of the source.

#import common/field
#import common/points
#import common/mode

const SLOPE = 0u;
const ASPECT = 1u;
const CURVATURE = 2u;
const FLOW = 3u;
const ANGLE_PIECES = 256u;
const FLOW_DOUBLINGS = 16;
const DEGREE = 65536;

struct Measure {
    kind: u32,
    // For slope, half a cell. For curvature, 10 over a cell. For flow, the logarithm of the area that is 0.
    // For distance, a cell.
    scale: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Measure;
// The angle of each tangent from 0 to 1.
@group(0) @binding(LIST) var<storage, read> angles: array<i32>;

// From 0 to 90 degrees.
fn angle(opposite: u32, adjacent: u32) -> i32 {
    let shift = 16u - min(countLeadingZeros(opposite | adjacent), 16u);
    let ratio = ((min(opposite, adjacent) >> shift) << 16u) / max(max(opposite, adjacent) >> shift, 1u) * ANGLE_PIECES;
    let acute = lerp(angles[ratio >> 16u], angles[(ratio >> 16u) + 1u], ratio % WHOLE);
    return select(acute, 90 * DEGREE - acute, opposite > adjacent);
}

fn bulge(at: vec2<i32>, step: vec2<i32>) -> i32 {
    let here = source_at(at);
    let both = combined(ADD, combined(SUBTRACT, here, source_at(at + step)), combined(SUBTRACT, here, source_at(at - step)));
    return select(0, both, all(at >= step) && all(at + step < vec2<i32>(band.size)));
}

fn new_value(point: vec2<u32>, unused: i32) -> i32 {
    let at = vec2<i32>(point);
    if params.kind == SLOPE {
        return angle(hypot(half_gradient(at)), u32(params.scale));
    }
    if params.kind == ASPECT {
        let rise = half_gradient(at);
        let off_meridian = angle(bitcast<u32>(abs(rise.x)), bitcast<u32>(abs(rise.y)));
        let eastern = select(off_meridian, 180 * DEGREE - off_meridian, rise.y < 0);
        return select(eastern, 360 * DEGREE - eastern, rise.x > 0 && eastern > 0);
    }
    if params.kind == CURVATURE {
        let sum = combined(ADD, bulge(at, vec2(1, 0)), bulge(at, vec2(0, 1)));
        return combined(MULTIPLY, combined(MULTIPLY, sum, params.scale), params.scale);
    }
    let here = source_at(at);
    if params.kind == FLOW {
        // A float's bits are a logarithm, and an area that erosion counts converts exactly.
        return min(max(bitcast<i32>(f32(here)) - params.scale, 0) / (FLOW_DOUBLINGS << 7u), i32(WHOLE));
    }
    // The source is what `kernels/flood.wgsl` found.
    if here < 0 {
        return HIGHEST;
    }
    return combined(MULTIPLY, i32(hypot((vec2(here & 0xffff, here >> 16u) - at) * 65536)), params.scale);
}
