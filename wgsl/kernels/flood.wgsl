// Jump flooding. A point holds the row and the column of the nearest that counts, or UNFOUND.
// Ties go to the lowest word, so the order in which they are met does not matter.

#import common/field
#import common/points

const UNFOUND = -1;

struct Flood {
    level: i32,
    under: u32,
    // With none, a point that counts finds itself.
    jump: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Flood;

// What was found, after its distance squared.
fn scored(found: i32, at: vec2<i32>) -> vec2<i32> {
    let way = vec2(found & 0xffff, found >> 16u) - at;
    return vec2(select(dot(way, way), HIGHEST, found == UNFOUND), found);
}

fn nearer(a: vec2<i32>, b: vec2<i32>) -> vec2<i32> {
    return select(a, b, b.x < a.x || (b.x == a.x && b.y < a.y));
}

fn best_in_row(best: vec2<i32>, at: vec2<i32>, y: i32) -> vec2<i32> {
    let west = scored(source_at(vec2(at.x - params.jump, y)), at);
    let east = scored(source_at(vec2(at.x + params.jump, y)), at);
    return select(best, nearer(nearer(best, scored(source_at(vec2(at.x, y)), at)), nearer(west, east)), holds_row(y));
}

fn new_value(point: vec2<u32>, so_far: i32) -> i32 {
    let at = vec2<i32>(point);
    if params.jump == 0 {
        let counts = (source_at(at) > params.level) != (params.under == 1u);
        return select(so_far, select(UNFOUND, (at.y << 16u) | at.x, counts), holds_row(at.y));
    }
    let first = best_in_row(scored(select(so_far, UNFOUND, is_first_part()), at), at, at.y - params.jump);
    return best_in_row(best_in_row(first, at, at.y), at, at.y + params.jump).y;
}
