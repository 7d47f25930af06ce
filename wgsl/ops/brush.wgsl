// Applies a batch of brush strokes. The twin of this shader is `src/ops/height/brush.rs`, which explains the method.
//
// In a tile's list, each stroke's segments are followed by an *action*, which is stored as a segment with a negative
// length. That length says what the action does. Its `start` holds the distances at which the stroke begins to fade
// and ends. Its `data` holds its amount, and the weight of its full effect.

#import common/field
#import common/segment
#import common/tiles
#import common/mode

// A small field of local means of the ground under the batch's first stroke. It is empty if that stroke needs none.
#input 0 coarse_copy

// The lengths that mark each action: to add the amount, to move towards it, or to move towards the coarse copy.
const LIFT = -1;
const TOWARDS_VALUE = -2;
const TOWARDS_COARSE = -3;

struct Strokes {
    // The point of the grid on which the coarse copy's north-west point lies.
    origin: vec2<i32>,
    // The number of the grid's cells between neighbouring points of the coarse copy.
    spacing: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Strokes;

// A quadratic B-spline over three values. `fraction` runs from half a cell before the middle one to half a cell after
// it.
fn spline(values: vec3<i32>, fraction: u32) -> i32 {
    return lerp(lerp(values.x, values.y, (WHOLE + fraction) / 2u), lerp(values.y, values.z, fraction / 2u), fraction);
}

// The coarse copy at a point of the grid, by a spline, which leaves no crease.
fn smoothed(at: vec2<i32>) -> i32 {
    let spacing = u32(params.spacing);
    // This is the position on the copy plus half of one of its cells, in halves of the grid's cells.
    let halves = 2u * vec2<u32>(max(at - params.origin, vec2(0))) + spacing;
    let fraction = ((halves % (2u * spacing)) << vec2(15u)) / spacing;
    var rows: vec3<i32>;
    for (var y = -1; y <= 1; y++) {
        let middle = vec2<i32>(halves / (2u * spacing)) + vec2(0, y);
        let east = vec2(1, 0);
        let values = vec3(coarse_copy_at(middle - east), coarse_copy_at(middle), coarse_copy_at(middle + east));
        rows = vec3(rows.yz, spline(values, fraction.x));
    }
    return spline(rows, fraction.y);
}

fn new_value(at: vec2<i32>, old: i32, first: i32, end: i32) -> i32 {
    var value = old;
    var least_distance = HIGHEST;
    // Only the first stroke of a batch reads the coarse copy.
    var coarse = 0;
    if input_size(0u).x > 0u {
        coarse = smoothed(at);
    }
    for (var index = first; index < end; index += 2) {
        let segment = segment_at(index);
        if segment.length >= 0 {
            least_distance = min(least_distance, nearest(segment, at).distance);
            continue;
        }
        let is_in_reach = least_distance < segment.start.y;
        let fade = select(WHOLE, ramp(least_distance, segment.start.x, segment.start.y), is_in_reach);
        let weight = u32(lerp(segment.data.y, 0, fade));
        if segment.length == LIFT {
            value = combined(ADD, value, lerp(0, segment.data.x, weight));
        } else {
            value = lerp(value, select(segment.data.x, coarse, segment.length == TOWARDS_COARSE), weight);
        }
        least_distance = HIGHEST;
    }
    return value;
}
