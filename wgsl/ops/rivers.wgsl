// Lays rivers into the grid, in three stages: their beds and banks, their water, and their levees. Its twin is
// `src/ops/water/rivers/channel.rs`.
//
// A segment's data is the raw water levels at its start and at its end, and half its width in cells. A point is
// shaped by the segment whose water's edge is nearest.

#import common/band
#import common/field
#import common/segment
#import common/tiles
#import common/mode
#import common/standing_water

// The heights and the depth of the water so far.
#input 0 ground
#input 1 water

// The heights with the beds cut, which only the stage WATER reads.
#input 2 cut_ground

struct Channel {
    // The sea level. Nothing at or under it changes.
    base: i32,
    // The raw height by which a bank rises over one cell.
    bank: i32,
    // A bed's raw depth for each cell of its half width.
    depth: i32,
    stage: u32,
}

// The stage writes the heights, with the beds and banks cut.
const BED = 0u;
// The stage writes the depth of water in those beds.
const WATER = 1u;
// The stage writes the heights, with any dry point that is lower than the water beside it raised to hold that.
const LEVEES = 2u;

@group(0) @binding(PARAMS) var<uniform> params: Channel;

// How far a bank reaches beyond the water's edge, in half widths.
const BANK_REACH = 3;
// A river enters and leaves a lake over a sill, where its full depth is divided by this. A deeper cut could drain
// the lake.
const SILL_DIVISOR = 64u;

// The raw rise over a distance, given the rise over one cell.
fn rise_over(cells: i32, rise: i32) -> i32 {
    return saturating(MULTIPLY, cells << (16u - FRACTION_BITS), rise).x;
}

// A point's new height or depth of water. The segments near it lie in the list from `first` to `end`.
fn new_value(at: vec2<i32>, old: i32, first: i32, end: i32) -> i32 {
    // The point's distance beyond the nearest water's edge, which is negative in a river, and that segment's index.
    var beyond = HIGHEST;
    var chosen = first;
    for (var index = first; index < end; index += 2) {
        let segment = segment_at(index);
        let beyond_this = nearest(segment, at).distance - segment.data.z;
        let is_nearer = beyond_this < min(beyond, BANK_REACH * segment.data.z);
        chosen = select(chosen, index, is_nearer);
        beyond = select(beyond, beyond_this, is_nearer);
    }
    let ground = ground_at(at);
    // A bed goes on through a shallow lake, whose surface stays. Nothing else changes a lake.
    let in_lake = water_at(at) > 0;
    if beyond == HIGHEST || ground <= params.base || (in_lake && (beyond >= 0 || params.stage == LEVEES)) {
        return old;
    }
    let segment = segment_at(chosen);
    let half_width = segment.data.z;
    // The fraction of the way along the segment. The shift leaves 15 bits of its length, so that the division fits
    // 32 bits.
    let shift = 17u - min(countLeadingZeros(u32(segment.length)), 17u);
    let fraction = (u32(nearest(segment, at).along >> shift) << 16u) / u32(max(segment.length >> shift, 1));
    let beside = highest_surface_beside(at);
    let along_river = max(lerp(segment.data.x, segment.data.y, fraction), beside);
    let level = select(along_river, saturating(ADD, ground, water_at(at)).x, in_lake);
    if params.stage == LEVEES {
        return max(ground, beside);
    }
    if params.stage == WATER {
        return select(old, i32(min(above(level, cut_ground_at(at)), u32(HIGHEST))), beyond < 0);
    }
    if beyond < 0 {
        // The bed's cross-section, from WHOLE on the centre line to 0 at the water's edge.
        let profile = 2u * (WHOLE / 2u - min(ramp(beyond, -half_width, half_width), WHOLE / 2u));
        // The bed grows shallower as the ground falls to the coast, so that it meets the sea floor with no step.
        let deepest = u32(rise_over(half_width, params.depth));
        let depth = min(deepest, deepest / 32u + 3u * min(above(ground, params.base), deepest / 2u));
        let bed = saturating(SUBTRACT, level, lerp(0, i32(depth), profile)).x;
        let sill = saturating(SUBTRACT, beside, i32(max(deepest / SILL_DIVISOR, 1u))).x;
        return min(ground, select(max(bed, sill), bed, in_lake));
    }
    let banked = min(ground, saturating(ADD, level, rise_over(beyond, params.bank)).x);
    return lerp(banked, ground, ramp(beyond, half_width, BANK_REACH * half_width));
}
