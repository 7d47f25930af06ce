// Reads the source at the positions that the second field lists, each as two words of fixed point.

#import common/field
#import common/points

const HIGHEST_OF_FOUR = 1u;

struct Probe { reading: u32 }

@group(0) @binding(PARAMS) var<uniform> params: Probe;

fn new_value(at: vec2<u32>, so_far: i32) -> i32 {
    let first = input_index(1u, vec2(2u * at.x, at.y));
    let position = vec2(second[first], second[first + 1u]);
    let corner = position >> vec2(16u);
    if !holds_row(corner.y) {
        return so_far;
    }
    let north = vec2(source_at(corner), source_at(corner + vec2(1, 0)));
    let south = vec2(source_at(corner + vec2(0, 1)), source_at(corner + 1));
    if params.reading == HIGHEST_OF_FOUR {
        return max(max(north.x, north.y), max(south.x, south.y));
    }
    let share = vec2<u32>(position) % WHOLE;
    return lerp(lerp(north.x, north.y, share.x), lerp(south.x, south.y, share.x), share.y);
}
