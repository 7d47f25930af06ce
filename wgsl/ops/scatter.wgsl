// One round of placing objects as blue noise. Its twin, `src/ops/cover/scatter.rs`, explains the method.
//
// Each empty square draws a place. It keeps the place unless that is too near an object, or too near a neighbour's
// new place with a draw at least as high. A square is 0, or TAKEN plus its object's offsets south and east in ten
// bits each.

#import common/band
#import common/field
#import common/hash
#import common/points

// The squares, as the round before left them.
#input 0 squares

struct PlaceObjects {
    key: vec2<u32>,
    round: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: PlaceObjects;

// The side of a square, in the units of an object's offset within it.
const SIDE = 1024;
// The least distance between two objects. It is a little over one side, so that the spacing still holds once positions
// have been rounded in a file.
const MIN_DISTANCE = 1026;
// The bit that marks a square as holding an object. It is the first above the two offsets.
const TAKEN = 0x100000u;

// The offset east and south within its square of the place that a square's word, or a random draw, holds.
fn offset(word: u32) -> vec2<i32> {
    return vec2<i32>(vec2(word, word >> 10u) & vec2(1023u));
}

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let own = squares_at(vec2<i32>(at));
    let drawn = hash(params.key, at.x, at.y, params.round);
    var is_free = true;
    // The block of 3 by 3 squares is numbered in rows, so number 4 is the square itself.
    for (var neighbour = 0; neighbour < 9; neighbour++) {
        let step = vec2(neighbour % 3, neighbour / 3) - 1;
        let there = vec2<u32>(vec2<i32>(at) + step);
        let placed = u32(squares_at(vec2<i32>(at) + step));
        let other = select(hash(params.key, there.x, there.y, params.round), placed, placed != 0u);
        let apart = step * SIDE + offset(other) - offset(drawn);
        let has_priority = neighbour != 4 && all(there < band.size) && (placed != 0u || other >= drawn);
        is_free = is_free && !(has_priority && dot(apart, apart) < MIN_DISTANCE * MIN_DISTANCE);
    }
    return select(select(0, i32((drawn % TAKEN) | TAKEN), is_free), own, own != 0);
}
