// One round of blue noise. Each empty square draws a place, and keeps it unless an object is too near, or the place of a
// higher draw. A square holds 0, or TAKEN and its object's offsets south and east.

#import common/field
#import common/points

struct Throw {
    key: vec2<u32>,
    round: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Throw;

const SIDE = 1024;
const LEAST_SQUARE = (SIDE + 2) * (SIDE + 2);
const TAKEN = 0x100000u;

fn offset(word: u32) -> vec2<i32> {
    return vec2<i32>(vec2(word, word >> 10u) & vec2(1023u));
}

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let own = source_at(vec2<i32>(at));
    let drawn = hash(params.key, at.x, at.y, params.round);
    var is_free = true;
    for (var way = 0; way < 9; way++) {
        let step = vec2(way % 3, way / 3) - 1;
        let there = vec2<u32>(vec2<i32>(at) + step);
        let held = u32(source_at(vec2<i32>(at) + step));
        let other = select(hash(params.key, there.x, there.y, params.round), held, held != 0u);
        let apart = step * SIDE + offset(other) - offset(drawn);
        let counts = way != 4 && all(there < band.size) && (held != 0u || other >= drawn);
        is_free = is_free && !(counts && dot(apart, apart) < LEAST_SQUARE);
    }
    return select(select(0, i32((drawn % TAKEN) | TAKEN), is_free), own, own != 0);
}
