// Strokes. A stroke's segments are followed by one that is none, whose length says what to do with the nearest.
// Its start is the distances at which the stroke begins to fade and ends, and its data an amount and a share.

#import common/field
#import common/segment
#import common/tiles
#import common/mode

const LIFT = -1;
const TOWARDS_COARSE = -3;

// Where the source, a coarse copy of the ground, lies on the grid.
struct Strokes {
    origin: vec2<i32>,
    spacing: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Strokes;

// A quadratic B-spline, which leaves no crease.
fn spline(values: vec3<i32>, share: u32) -> i32 {
    return lerp(lerp(values.x, values.y, (WHOLE + share) / 2u), lerp(values.y, values.z, share / 2u), share);
}

fn smoothed(at: vec2<i32>) -> i32 {
    let spacing = u32(params.spacing);
    let halves = 2u * vec2<u32>(max(at - params.origin, vec2(0))) + spacing;
    let share = ((halves % (2u * spacing)) << vec2(15u)) / spacing;
    var rows: vec3<i32>;
    for (var y = -1; y <= 1; y++) {
        let middle = vec2<i32>(halves / (2u * spacing)) + vec2(0, y);
        let values = vec3(source_at(middle - vec2(1, 0)), source_at(middle), source_at(middle + vec2(1, 0)));
        rows = vec3(rows.yz, spline(values, share.x));
    }
    return spline(rows, share.y);
}

fn new_value(at: vec2<i32>, old: i32, first: i32, end: i32) -> i32 {
    var value = old;
    var least = HIGHEST;
    // Only the first stroke of a run reads the coarse copy.
    var coarse = 0;
    if input_size(0u).x > 0u {
        coarse = smoothed(at);
    }
    for (var index = first; index < end; index += 2) {
        let segment = segment_at(index);
        if segment.length >= 0 {
            least = min(least, nearest(segment, at).distance);
            continue;
        }
        let fade = select(WHOLE, ramp(least, segment.start.x, segment.start.y), least < segment.start.y);
        let weight = u32(lerp(segment.data.y, 0, fade));
        if segment.length == LIFT {
            value = combined(ADD, value, lerp(0, segment.data.x, weight));
        } else {
            value = lerp(value, select(segment.data.x, coarse, segment.length == TOWARDS_COARSE), weight);
        }
        least = HIGHEST;
    }
    return value;
}
