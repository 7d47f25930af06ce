// The parameters and the points of one level of erosion, which both of its shaders use. `src/ops/height/erode.rs`
// explains the method.
//
// A point is two words. While pits are being filled, they are the water's level and the ground's height. After that
// they are its height and its *stream*, which is `area << DIRECTION_BITS | direction`. The area is the number of points
// that drain through it, and the direction is that of the neighbour that it drains to. The 3 by 3 points around a point
// are numbered from 0 to 8 in rows, so the opposite of a direction is 8 less it.

#import common/band
#import common/field

// The number of a stream's low bits that hold its direction.
const DIRECTION_BITS = 4u;
const DIRECTION_MASK = (1i << DIRECTION_BITS) - 1;
// The direction of a point that drains to no neighbour. It is the point's own number.
const NOWHERE = 4;
// The stream of a point that nothing drains to, and that drains nowhere.
const NO_STREAM = (1i << DIRECTION_BITS) | NOWHERE;
// The largest area that is counted. Its logarithm is taken through an `f32`, which is exact only up to 2^24.
const MAX_AREA = 0xffffff;

// Drops are in fixed point.
struct Erosion {
    key: vec2<u32>,
    // The largest drop that does not slide: to a side neighbour (`x`) and to a corner one (`y`).
    talus: vec2<u32>,
    // The level's points are 2^level cells apart.
    level: u32,
    // The sea level, at or under which nothing is worn. It is LOWEST if there is no sea.
    base: i32,
    // The fraction of its drop, in 65,536ths, that a point with an area of 1 loses in a pass.
    strength: u32,
    // The fraction of its height above the mean of its side neighbours, in 65,536ths, that a point loses in a pass.
    creep: u32,
    // The drop that a stream with an area of 1 keeps. Another keeps this over the square root of its area.
    grade: u32,
    // When a point chooses where to drain, each slope is lessened by 0 to 7 times this many 256ths, at random.
    wander: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Erosion;
// The level that the kernel reads, and the one that it writes.
@group(0) @binding(FIRST_INPUT) var<storage, read> previous: array<vec2<i32>>;
@group(0) @binding(RESULT) var<storage, read_write> next: array<vec2<i32>>;

// A point of the level that the kernel reads, or the nearest one if `at` is outside it.
fn point_at(at: vec2<i32>) -> vec2<i32> {
    let place = input_place(0u, at);
    // Pitches and origins count words, of which a point has two.
    return previous[((place.y * band.pitches.x - band.origins.x) >> 1u) + place.x];
}
