// One pass of jump flooding, which finds the nearest seed to each point. `src/compute/flood.rs` explains the method.
//
// A point holds a seed as `row << 16 | column`. The rows that it looks at may be far apart, so the input is bound one
// part at a time. Ties go to the lowest word, so the order in which seeds are met does not matter.

#import common/band
#import common/field
#import common/points
// The result of the pass before. In the first pass, it is the field whose values choose the seeds.
#input 0 previous

// The value of a point that knows of no seed.
const NO_SEED = -1;

struct Flood {
    // The seeds are the points above `level`, or, if `under` is 1, those at or below it.
    level: i32,
    under: u32,
    // The distance in cells to the points that are looked at. It is 0 in the first pass.
    jump: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Flood;

// A candidate for the seed of the point `at`. Its `x` is the squared distance to the seed, and its `y` is the seed.
fn candidate(seed: i32, at: vec2<i32>) -> vec2<i32> {
    let offset = vec2(seed & 0xffff, seed >> 16u) - at;
    return vec2(select(dot(offset, offset), HIGHEST, seed == NO_SEED), seed);
}

// The better of two candidates.
fn nearer(a: vec2<i32>, b: vec2<i32>) -> vec2<i32> {
    return select(a, b, b.x < a.x || (b.x == a.x && b.y < a.y));
}

// The best of the candidate `best` and the three that row `y` offers, if this dispatch has that row.
fn best_in_row(best: vec2<i32>, at: vec2<i32>, y: i32) -> vec2<i32> {
    let west = candidate(previous_at(vec2(at.x - params.jump, y)), at);
    let east = candidate(previous_at(vec2(at.x + params.jump, y)), at);
    let middle = candidate(previous_at(vec2(at.x, y)), at);
    return select(best, nearer(nearer(best, middle), nearer(west, east)), is_row_bound(y));
}

fn new_value(point: vec2<u32>, so_far: i32) -> i32 {
    let at = vec2<i32>(point);
    if params.jump == 0 {
        let is_seed = (previous_at(at) > params.level) != (params.under == 1u);
        return select(so_far, select(NO_SEED, (at.y << 16u) | at.x, is_seed), is_row_bound(at.y));
    }
    let earlier = candidate(select(so_far, NO_SEED, is_first_part()), at);
    let with_north = best_in_row(earlier, at, at.y - params.jump);
    let with_own_row = best_in_row(with_north, at, at.y);
    return best_in_row(with_own_row, at, at.y + params.jump).y;
}
