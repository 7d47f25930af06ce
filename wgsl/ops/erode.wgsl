// Stream-power erosion, coarse to fine. The coarsest level's pits are filled, and no later pass can make one:
// carving only lowers a point and never to the neighbour that it drains to, and refining keeps every stream falling.

#import common/field
#import common/points
#import common/erosion

struct Take { areas: u32, base: i32 }

@group(0) @binding(PARAMS) var<uniform> taken: Take;

fn put(invocation: u32, point: vec2<i32>) {
    let strip = strip_of(invocation);
    if strip.top < strip.bottom {
        next[result_index(vec2(2u * strip.column, strip.top)) >> 1u] = point;
    }
}

// A spare invocation works on the band's first row, and writes nothing.
fn place_of(invocation: u32) -> vec2<i32> {
    let strip = strip_of(invocation);
    return vec2(i32(strip.column), i32(select(band.first_row, strip.top, strip.top < strip.bottom)));
}

// The heights as they were, at a point of this level.
fn original(at: vec2<i32>) -> i32 {
    return second_at(at << vec2(params.level));
}

@compute @workgroup_size(WORKGROUP)
fn flood(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    let ground = source_at(at << vec2(params.level));
    let is_outlet = ground <= params.base || any(at == vec2(0)) || any(at == vec2<i32>(band.size) - 1);
    put(id.x, vec2(select(HIGHEST, ground, is_outlet), ground));
}

@compute @workgroup_size(WORKGROUP)
fn wet(@builtin(global_invocation_id) id: vec3<u32>) {
    let point = point_at(place_of(id.x));
    note_saturation(point.x == HIGHEST && point.y != HIGHEST);
    put(id.x, vec2(point.x, DRY));
}

fn mean(a: i32, b: i32) -> i32 {
    return (a >> 1u) + (b >> 1u) + (a & b & 1);
}

// Keeps a point on its own side of the coast. One that `was` sea floor keeps that height. One that was land stays
// above `base`, by an eighth of what `nearby` is above it. The lowest `base` stands for no sea.
fn keep_coast(height: i32, was: i32, nearby: i32, base: i32) -> i32 {
    let least = base + i32(max(above(min(was, nearby), base) / 8u, 1u));
    return select(select(max(height, least), was, was <= base), height, base == LOWEST);
}

// Whether either of two neighbours drains to the other. `way` leads from the first to the second.
fn joined(a: vec2<i32>, b: vec2<i32>, way: i32) -> bool {
    return way != NOWHERE && ((a.y & 15) == way || (b.y & 15) == 8 - way);
}

@compute @workgroup_size(WORKGROUP)
fn refine(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    let odd = at & vec2(1);
    let corner = at >> vec2(1u);
    // A new point lies between two old ones, or at the crossing of two such pairs.
    let a = point_at(corner);
    let b = point_at(corner + odd);
    let c = point_at(corner + vec2(odd.x, 0));
    let d = point_at(corner + vec2(0, odd.y));
    let rising = vec2(odd.x, -odd.y);
    let was = mean(mean(original(at - odd), original(at + odd)), mean(original(at + rising), original(at - rising)));
    let middle = mean(mean(a.x, b.x), mean(c.x, d.x));
    // A quarter of the height, moved by what the original has at this point and the coarser level lacks.
    let quarter = (middle >> 2u) + (original(at) >> 2u) - (was >> 2u);
    var height = clamp(quarter, LOWEST >> 2u, HIGHEST >> 2u) << 2u;
    let lowest = min(min(a.x, b.x), min(c.x, d.x));
    if lowest > params.base {
        height = max(height, mean(lowest, mean(lowest, middle)));
    }

    var nearby = max(max(a.x, b.x), max(c.x, d.x));
    var stream = DRY;
    let way = NOWHERE + odd.x + 3 * odd.y;
    let first = joined(a, b, way);
    let other = all(odd == vec2(1)) && joined(c, d, 6);
    if first || other {
        // Where two streams cross, the lower one keeps the point.
        let takes_other = other && (!first || mean(c.x, d.x) < mean(a.x, b.x));
        let p = select(a, c, takes_other);
        let q = select(b, d, takes_other);
        let ahead = select(way, 6, takes_other);
        height = mean(p.x, q.x);
        nearby = max(p.x, q.x);
        let area = select(q.y, p.y, p.x > q.x) >> 4u;
        stream = (min(4 * area, MOST_AREA) << 4u) | select(8 - ahead, ahead, p.x > q.x);
    }
    if way == NOWHERE {
        height = a.x;
        stream = (min(4 * (a.y >> 4u) - 3, MOST_AREA) << 4u) | (a.y & 15);
    }
    let is_held = quarter > (HIGHEST >> 2u) || ((LOWEST >> 2u) > quarter && lowest <= params.base);
    note_saturation(is_held && stream == DRY && way != NOWHERE);
    put(id.x, vec2(keep_coast(height, original(at), nearby, params.base), stream));
}

// `Take`: the finest level's heights, or the areas of its streams.
fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let point = point_at(vec2<i32>(at));
    let height = keep_coast(point.x, second_at(vec2<i32>(at)), point.x, taken.base);
    return select(height, point.y >> 4u, taken.areas == 1u);
}
