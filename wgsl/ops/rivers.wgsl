// Rivers' beds, water and levees, in three runs. A segment's data is the levels of its ends, and half its width.

#import common/field
#import common/segment
#import common/tiles
#import common/mode
#import common/standing_water

struct Channel {
    base: i32,
    // The rise of a bank over a cell, and a bed's depth for each cell of its half width.
    bank: i32,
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
// A river enters and leaves a lake over a sill, where its full depth is divided by this. A deeper cut could drain the lake.
const SILL_DIVISOR = 64u;

fn over(cells: i32, rise: i32) -> i32 {
    return saturating(MULTIPLY, cells << (16u - FRACTION_BITS), rise).x;
}

// The source and the second field are the heights and the water so far. The third is the heights with the beds cut.
fn new_value(at: vec2<i32>, old: i32, first: i32, end: i32) -> i32 {
    // How far beyond the nearest water's edge it is, and whose that is.
    var beyond = HIGHEST;
    var chosen = first;
    for (var index = first; index < end; index += 2) {
        let segment = segment_at(index);
        let found = nearest(segment, at).distance - segment.data.z;
        let is_nearer = found < min(beyond, BANK_REACH * segment.data.z);
        chosen = select(chosen, index, is_nearer);
        beyond = select(beyond, found, is_nearer);
    }
    let ground = source_at(at);
    // A bed goes on through a shallow lake, whose surface stays. Nothing else changes a lake.
    let in_lake = second_at(at) > 0;
    if beyond == HIGHEST || ground <= params.base || (in_lake && (beyond >= 0 || params.stage == LEVEES)) {
        return old;
    }
    let segment = segment_at(chosen);
    let half = segment.data.z;
    let shift = 17u - min(countLeadingZeros(u32(segment.length)), 17u);
    let share = (u32(nearest(segment, at).along >> shift) << 16u) / u32(max(segment.length >> shift, 1));
    let beside = highest_surface_beside(at);
    let along_river = max(lerp(segment.data.x, segment.data.y, share), beside);
    let level = select(along_river, saturating(ADD, ground, second_at(at)).x, in_lake);
    if params.stage == LEVEES {
        return max(ground, beside);
    }
    if params.stage == WATER {
        return select(old, i32(min(above(level, third_at(at)), u32(HIGHEST))), beyond < 0);
    }
    if beyond < 0 {
        let sunk = 2u * (WHOLE / 2u - min(ramp(beyond, -half, half), WHOLE / 2u));
        // It shoals with the ground towards the coast, to meet the sea floor with no step.
        let deepest = u32(over(half, params.depth));
        let depth = min(deepest, deepest / 32u + 3u * min(above(ground, params.base), deepest / 2u));
        let bed = saturating(SUBTRACT, level, lerp(0, i32(depth), sunk)).x;
        let sill = saturating(SUBTRACT, beside, i32(max(deepest / SILL_DIVISOR, 1u))).x;
        return min(ground, select(max(bed, sill), bed, in_lake));
    }
    let banked = min(ground, saturating(ADD, level, over(beyond, params.bank)).x);
    return lerp(banked, ground, ramp(beyond, half, BANK_REACH * half));
}
