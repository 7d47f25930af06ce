// One pass of thermal erosion, in which material slides down slopes that are too steep. The twin of this shader is
// `src/ops/height/thermal.rs`, which explains the method. Heights are in fixed point, with 16 bits of fraction.

#import common/band
#import common/field
#import common/points

// The heights before this pass. This line also declares `ground_at(point)`, which reads them.
#input 0 ground

// An excess drop is shifted right by this many bits to give the amount that slides. That is an eighth, since a point
// may give to all eight of its neighbours at once. The twin reads this constant from here.
const SLIDE_SHIFT = 3u;

// These fields must match those of the Rust struct of the same name.
struct Slide {
    // The largest drop that does not slide: to a side neighbour (`x`) and to a corner one (`y`).
    stable_drops: vec2<u32>,
}

@group(0) @binding(PARAMS) var<uniform> params: Slide;

// The amount that slides from a point at the height `giver` to a neighbour at the height `taker`.
fn slid(giver: i32, taker: i32, stable_drop: u32) -> u32 {
    return (max(above(giver, taker), stable_drop) - stable_drop) >> SLIDE_SHIFT;
}

// `common/points` calls this for each point. The kernel does not work in place, so the old value means nothing.
fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let here = ground_at(vec2<i32>(at));
    // The sum wraps, and is read as signed at the end.
    var change = 0u;
    // The 3 by 3 points around this one are numbered in rows. The point itself moves nothing.
    for (var index = 0; index < 9; index++) {
        let neighbour = vec2<i32>(at) + vec2(index % 3, index / 3) - 1;
        // A negative coordinate becomes a huge unsigned one, so this tests all four borders.
        let is_on_grid = all(vec2<u32>(neighbour) < band.size);
        let there = select(here, ground_at(neighbour), is_on_grid);
        let is_corner = (index & 1) == 0;
        let stable_drop = select(params.stable_drops.x, params.stable_drops.y, is_corner);
        change += slid(there, here, stable_drop);
        change -= slid(here, there, stable_drop);
    }
    return here + bitcast<i32>(change);
}
