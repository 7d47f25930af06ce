// Gives each point its weight, from 0 to WHOLE, in a disc, a band or a polygon. The twin of this shader is
// `src/ops/height/area.rs`, which explains the method. Distances are in the fixed point of `common/segment`.

#import common/field
#import common/points
#import common/segment

struct Coverage {
    // The distances from the nearest edge at which the weight starts to fall, and at which it reaches 0.
    fade_start: i32,
    fade_end: i32,
    edge_count: i32,
    // This flag is 1 if the points that the edges wind around have the full weight.
    is_filled: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Coverage;

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let point = vec2<i32>(at << vec2(FRACTION_BITS));
    var least_distance = HIGHEST;
    var winding = 0;
    for (var index = 0; index < params.edge_count; index++) {
        // The first two words of an edge's data are the position of its end.
        let edge = segment_at(2 * index);
        let low = min(edge.start, edge.data.xy);
        let high = max(edge.start, edge.data.xy);
        if abs(point.y - clamp(point.y, low.y, high.y)) <= params.fade_end {
            let place = nearest(edge, vec2<i32>(at));
            least_distance = min(least_distance, place.distance);
            // This is 1 if the edge crosses the row southwards, and -1 if northwards. The winding number is the sum
            // of the crossings to the east of the point.
            let crossing = i32(edge.start.y <= point.y) - i32(edge.data.y <= point.y);
            winding += select(0, crossing, point.x < low.x || (point.x <= high.x && place.across * crossing > 0));
        }
    }
    let is_inside = winding != 0 && params.is_filled == 1u;
    return i32(WHOLE - select(ramp(least_distance, params.fade_start, params.fade_end), 0u, is_inside));
}
