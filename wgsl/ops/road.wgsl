// A road's bed and banks, or its weight. A segment's data is the heights of its ends.
// The inputs are the heights without this road, the water, and the weight of earlier roads.

#import common/field
#import common/segment
#import common/tiles
#import common/mode
#import common/standing_water

struct Bed {
    // It is level up to the first distance, and has no effect beyond the second.
    edge: i32,
    reach: i32,
    // The rise of a bank over a cell.
    bank: i32,
    is_weight: u32,
    // Ground at or under this level is sea floor, if there is a sea.
    has_sea: u32,
    sea: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Bed;

fn new_value(at: vec2<i32>, old: i32, first: i32, end: i32) -> i32 {
    // How far the nearest of the road is, its height, and the lowest and highest ground that banks allow.
    var least = params.reach;
    var level = 0;
    var allowed = vec2(LOWEST, HIGHEST);
    for (var index = first; index < end; index += 2) {
        let segment = segment_at(index);
        let found = nearest(segment, at);
        let shift = 17u - min(countLeadingZeros(u32(segment.length)), 17u);
        let share = (u32(found.along >> shift) << 16u) / u32(max(segment.length >> shift, 1));
        let height = lerp(segment.data.x, segment.data.y, share);
        let beyond = clamp(found.distance - params.edge, 0, HIGHEST >> (16u - FRACTION_BITS)) << (16u - FRACTION_BITS);
        let play = saturating(MULTIPLY, beyond, params.bank).x;
        let banks = vec2(saturating(SUBTRACT, height, play).x, saturating(ADD, height, play).x);
        allowed = select(allowed, vec2(max(allowed.x, banks.x), min(allowed.y, banks.y)), found.distance < params.reach);
        level = select(level, height, found.distance < least);
        least = min(least, found.distance);
    }
    let is_wet = second_at(at) > 0 || (params.has_sea == 1u && source_at(at) <= params.sea);
    if least >= params.reach || is_wet {
        return old;
    }
    if params.is_weight == 1u {
        return max(old, i32(WHOLE - ramp(least, params.edge, params.reach)));
    }
    // Two parts of the road may be too near for their banks to meet.
    let banked = lerp(min(max(old, allowed.x), allowed.y), max(min(old, allowed.y), allowed.x), WHOLE / 2u);
    let faded = lerp(banked, old, ramp(least, params.edge + (params.reach - params.edge) / 3, params.reach));
    let built = select(faded, level, least <= params.edge);
    // A cut stops at the level of any water beside it, and the beds of earlier roads stay.
    let held = max(built, min(highest_surface_beside(at), old));
    return lerp(held, old, u32(clamp(third_at(at), 0, i32(WHOLE))));
}
