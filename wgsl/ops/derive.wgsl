// Takes a measure of a field at each point, such as its slope. The twin of this shader is `src/ops/height/derive.rs`,
// which explains the measures.

#import common/angle
#import common/field
#import common/points
#import common/mode
#import common/gradient

// The field that is measured; or for flow, the drained areas; or for distance, what `kernels/flood.wgsl` found.
#input 0 measured

// The indices of the variants of `MeasureKind`. Any other kind is distance.
const SLOPE = 0u;
const ASPECT = 1u;
const CURVATURE = 2u;
const FLOW = 3u;

// The number of times that the drained area doubles as flow runs from 0 to 1, which is the whole grid.
const FLOW_DOUBLINGS = 16;

struct Measure {
    kind: u32,
    // A number whose meaning depends on `kind`.
    // For slope, half the cell size. For curvature, 10 over the cell size. For distance, the cell size. Those are in
    // fixed point. For flow, the bits of the area whose flow is 0, as an `f32`.
    scale: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Measure;
// The table of `common/angle`.
@group(0) @binding(LIST) var<storage, read> list: array<i32>;

fn sampled_at(point: vec2<i32>) -> i32 {
    return measured_at(point);
}

// The sum of the drops to a point's two neighbours along the axis of `step`. At the border it is 0.
fn bulge(at: vec2<i32>, step: vec2<i32>) -> i32 {
    let here = measured_at(at);
    let drop_ahead = combined(SUBTRACT, here, measured_at(at + step));
    let drop_behind = combined(SUBTRACT, here, measured_at(at - step));
    let both = combined(ADD, drop_ahead, drop_behind);
    return select(0, both, all(at >= step) && all(at + step < vec2<i32>(band.size)));
}

fn new_value(point: vec2<u32>, unused: i32) -> i32 {
    let at = vec2<i32>(point);
    if params.kind == SLOPE {
        return angle(hypot(half_gradient(at)), u32(params.scale));
    }
    if params.kind == ASPECT {
        let rise = half_gradient(at);
        // The angle from north or south is unfolded into the eastern half of the compass, and then the whole.
        let off_meridian = angle(bitcast<u32>(abs(rise.x)), bitcast<u32>(abs(rise.y)));
        let eastern = select(off_meridian, 180 * DEGREE - off_meridian, rise.y < 0);
        return select(eastern, 360 * DEGREE - eastern, rise.x > 0 && eastern > 0);
    }
    if params.kind == CURVATURE {
        let sum = combined(ADD, bulge(at, vec2(1, 0)), bulge(at, vec2(0, 1)));
        return combined(MULTIPLY, combined(MULTIPLY, sum, params.scale), params.scale);
    }
    let here = measured_at(at);
    if params.kind == FLOW {
        // A float's bits are a logarithm with 23 bits of fraction, and any area that erosion counts converts exactly.
        // The shift by 7 leaves fixed point's 16 bits.
        return min(max(bitcast<i32>(f32(here)) - params.scale, 0) / (FLOW_DOUBLINGS << 7u), i32(WHOLE));
    }
    // The value is the nearest point, packed as `row << 16 | column`, or is negative if there is none.
    if here < 0 {
        return HIGHEST;
    }
    return combined(MULTIPLY, i32(hypot((vec2(here & 0xffff, here >> 16u) - at) * 65536)), params.scale);
}
