// The kernels that start each level of erosion, and the one that reads the results off the finest. The twin of this
// shader is `src/ops/height/erode/levels.rs`, and `src/ops/height/erode.rs` explains the method.

#import common/band
#import common/field
#import common/points
#import common/erosion

// The heights before erosion are the first input of `flood`, and the second of `refine` and `new_value`.
#input 0 ground
#input 1 original

// The direction of a point's neighbour to the south-west.
const SOUTH_WEST = 6;

// The parameters of `new_value`. The other entry points take an `Erosion`.
struct Extract {
    // This flag is 1 if the result is the areas, and not the heights.
    areas: u32,
    // The sea level, or LOWEST if there is no sea.
    base: i32,
}

@group(0) @binding(PARAMS) var<uniform> extract: Extract;

// Writes an invocation's point of the new level.
fn put(invocation: u32, point: vec2<i32>) {
    let strip = strip_of(invocation);
    if strip.top < strip.bottom {
        next[result_index(vec2(2u * strip.column, strip.top)) >> 1u] = point;
    }
}

// The column and row of an invocation's point. A spare invocation works on the band's first row, and writes nothing.
fn place_of(invocation: u32) -> vec2<i32> {
    let strip = strip_of(invocation);
    return vec2(i32(strip.column), i32(select(band.first_row, strip.top, strip.top < strip.bottom)));
}

// The height before erosion, at a point of this level.
fn original_on_level(at: vec2<i32>) -> i32 {
    return original_at(at << vec2(params.level));
}

// Makes the coarsest level. The outlets, which are the border and the sea, start dry. Everywhere else the water is as
// high as it can be.
@compute @workgroup_size(WORKGROUP)
fn flood(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    let height = ground_at(at << vec2(params.level));
    let is_outlet = height <= params.base || any(at == vec2(0)) || any(at == vec2<i32>(band.size) - 1);
    put(id.x, vec2(select(HIGHEST, height, is_outlet), height));
}

// Fills the pits: the surface of the water that is left after draining becomes the ground.
@compute @workgroup_size(WORKGROUP)
fn fill(@builtin(global_invocation_id) id: vec3<u32>) {
    let point = point_at(place_of(id.x));
    note_saturation(point.x == HIGHEST && point.y != HIGHEST);
    put(id.x, vec2(point.x, NO_STREAM));
}

// The mean of two heights, rounded down. It cannot overflow.
fn mean(a: i32, b: i32) -> i32 {
    return (a >> 1u) + (b >> 1u) + (a & b & 1);
}

// A point's new `height`, kept on its own side of the coast. `was` is its original height.
//
// Sea floor keeps its original height. Land stays above the sea level `base` by at least an eighth of the height that
// it had above it, or that `nearby` has if that is less. A `base` of LOWEST means that there is no sea.
fn keep_coast(height: i32, was: i32, nearby: i32, base: i32) -> i32 {
    let least = base + i32(max(above(min(was, nearby), base) / 8u, 1u));
    return select(select(max(height, least), was, was <= base), height, base == LOWEST);
}

// Whether either of two neighbours drains to the other. `direction` leads from the first to the second.
fn joined(a: vec2<i32>, b: vec2<i32>, direction: i32) -> bool {
    return direction != NOWHERE && ((a.y & DIRECTION_MASK) == direction || (b.y & DIRECTION_MASK) == 8 - direction);
}

// Makes a level from the next coarser one and the original heights.
//
// A point that the coarse level has too keeps its height and its direction. A new point on a stream joins that
// stream, half way down it. Any other new point takes the mean of the old ones around it, and the original's detail.
@compute @workgroup_size(WORKGROUP)
fn refine(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    let odd = at & vec2(1);
    let corner = at >> vec2(1u);
    // A new point lies between the old points `a` and `b`. In the middle of a cell, it also lies between `c` and `d`.
    let a = point_at(corner);
    let b = point_at(corner + odd);
    let c = point_at(corner + vec2(odd.x, 0));
    let d = point_at(corner + vec2(0, odd.y));
    let rising = vec2(odd.x, -odd.y);
    let original_middle = mean(
        mean(original_on_level(at - odd), original_on_level(at + odd)),
        mean(original_on_level(at + rising), original_on_level(at - rising)),
    );
    let middle = mean(mean(a.x, b.x), mean(c.x, d.x));
    // The detail is what the original has at this point and the coarse level lacks. Quarters cannot overflow.
    let quarter = (middle >> 2u) + (original_on_level(at) >> 2u) - (original_middle >> 2u);
    var height = clamp(quarter, LOWEST >> 2u, HIGHEST >> 2u) << 2u;
    let lowest = min(min(a.x, b.x), min(c.x, d.x));
    // On land, the point stays above the lowest of the old ones, so that the detail makes no pit.
    if lowest > params.base {
        height = max(height, mean(lowest, mean(lowest, middle)));
    }

    var nearby = max(max(a.x, b.x), max(c.x, d.x));
    var stream = NO_STREAM;
    let a_to_b = NOWHERE + odd.x + 3 * odd.y;
    let ab_is_stream = joined(a, b, a_to_b);
    let cd_is_stream = all(odd == vec2(1)) && joined(c, d, SOUTH_WEST);
    if ab_is_stream || cd_is_stream {
        // Where two streams cross, the lower one keeps the point.
        let takes_cd = cd_is_stream && (!ab_is_stream || mean(c.x, d.x) < mean(a.x, b.x));
        let p = select(a, c, takes_cd);
        let q = select(b, d, takes_cd);
        let ahead = select(a_to_b, SOUTH_WEST, takes_cd);
        height = mean(p.x, q.x);
        nearby = max(p.x, q.x);
        let area = select(q.y, p.y, p.x > q.x) >> DIRECTION_BITS;
        stream = (min(4 * area, MAX_AREA) << DIRECTION_BITS) | select(8 - ahead, ahead, p.x > q.x);
    }
    if a_to_b == NOWHERE {
        height = a.x;
        // Each point upstream stands for four on this level. The point itself still counts as one.
        stream = (min(4 * (a.y >> DIRECTION_BITS) - 3, MAX_AREA) << DIRECTION_BITS) | (a.y & DIRECTION_MASK);
    }
    let is_clamped = quarter > (HIGHEST >> 2u) || ((LOWEST >> 2u) > quarter && lowest <= params.base);
    note_saturation(is_clamped && stream == NO_STREAM && a_to_b != NOWHERE);
    put(id.x, vec2(keep_coast(height, original_on_level(at), nearby, params.base), stream));
}

// Reads the heights or the areas off the finest level.
fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let point = point_at(vec2<i32>(at));
    let height = keep_coast(point.x, original_at(vec2<i32>(at)), point.x, extract.base);
    return select(height, point.y >> DIRECTION_BITS, extract.areas == 1u);
}
