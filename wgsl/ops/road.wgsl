// Cuts and fills the ground to a road's line, or else marks the road's weight in a field. The twin of this shader is
// `src/ops/height/road/bed.rs`, which explains the method. The first two words of a segment's data are the heights of
// its ends.

#import common/field
#import common/segment
#import common/tiles
#import common/mode
#import common/standing_water

// The heights without this road, the water's depth, and the weight of the roads that are built already.
#input 0 ground
#input 1 water
#input 2 earlier_roads

struct Bed {
    // The distance from the centre line to the bed's edge, in the fixed point of `common/segment`.
    edge: i32,
    // The distance from the centre line beyond which nothing changes.
    reach: i32,
    // The rise of a bank over one cell.
    bank: i32,
    // This flag is 1 if the result is the road's weight, and not the ground.
    is_weight: u32,
    // This flag is 1 if there is a sea. Ground at or under the level `sea` is then sea floor.
    has_sea: u32,
    sea: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Bed;

fn new_value(at: vec2<i32>, old: i32, first: i32, end: i32) -> i32 {
    // The distance to the nearest place on the line, and the line's height there.
    var least = params.reach;
    var level = 0;
    // The lowest (`x`) and the highest (`y`) ground that the banks allow.
    var allowed = vec2(LOWEST, HIGHEST);
    for (var index = first; index < end; index += 2) {
        let segment = segment_at(index);
        let place = nearest(segment, at);
        // Lengths along the segment are cut to 15 bits, so that one can be shifted left by 16 and divided.
        let shift = 17u - min(countLeadingZeros(u32(segment.length)), 17u);
        let fraction = (u32(place.along >> shift) << 16u) / u32(max(segment.length >> shift, 1));
        let height = lerp(segment.data.x, segment.data.y, fraction);
        let beyond = clamp(place.distance - params.edge, 0, HIGHEST >> (16u - FRACTION_BITS)) << (16u - FRACTION_BITS);
        let leeway = saturating(MULTIPLY, beyond, params.bank).x;
        let banks = vec2(saturating(SUBTRACT, height, leeway).x, saturating(ADD, height, leeway).x);
        let narrowed = vec2(max(allowed.x, banks.x), min(allowed.y, banks.y));
        allowed = select(allowed, narrowed, place.distance < params.reach);
        level = select(level, height, place.distance < least);
        least = min(least, place.distance);
    }
    let is_wet = water_at(at) > 0 || (params.has_sea == 1u && ground_at(at) <= params.sea);
    if least >= params.reach || is_wet {
        return old;
    }
    if params.is_weight == 1u {
        return max(old, i32(WHOLE - ramp(least, params.edge, params.reach)));
    }
    // Where two parts of the road are too near for their banks to meet, the lowest that is allowed is above the
    // highest, and the ground goes half way between them.
    let banked = lerp(min(max(old, allowed.x), allowed.y), max(min(old, allowed.y), allowed.x), WHOLE / 2u);
    let faded = lerp(banked, old, ramp(least, params.edge + (params.reach - params.edge) / 3, params.reach));
    let built = select(faded, level, least <= params.edge);
    // A cut stops at the level of any water beside it, and the beds of earlier roads stay.
    let dammed = max(built, min(highest_surface_beside(at), old));
    return lerp(dammed, old, u32(clamp(earlier_roads_at(at), 0, i32(WHOLE))));
}
