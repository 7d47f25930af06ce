// The weights of a disc, a band or a polygon.

#import common/field
#import common/points
#import common/segment

struct Coverage {
    // The distances at which the weight starts to fall, and reaches 0.
    full: i32,
    none: i32,
    count: i32,
    is_filled: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Coverage;

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let point = vec2<i32>(at << vec2(FRACTION_BITS));
    var least = HIGHEST;
    var winding = 0;
    for (var index = 0; index < params.count; index++) {
        // An edge's data is its end.
        let edge = segment_at(2 * index);
        let low = min(edge.start, edge.data.xy);
        let high = max(edge.start, edge.data.xy);
        if abs(point.y - clamp(point.y, low.y, high.y)) <= params.none {
            let found = nearest(edge, vec2<i32>(at));
            least = min(least, found.distance);
            // The edges that cross this row to the east are counted, southwards less northwards.
            let turn = i32(edge.start.y <= point.y) - i32(edge.data.y <= point.y);
            winding += select(0, turn, point.x < low.x || (point.x <= high.x && found.across * turn > 0));
        }
    }
    return i32(WHOLE - select(ramp(least, params.full, params.none), 0u, winding != 0 && params.is_filled == 1u));
}
