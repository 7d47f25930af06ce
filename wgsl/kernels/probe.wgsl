// Reads a field at a list of positions. The field is bound one part at a time, and each position is read by the dispatch
// that has its row. The host's side is `src/compute/probe.rs`.

#import common/band
#import common/field
#import common/points
#input 0 probed
// For each point of the result, two words: a position's x and y, in cells and in fixed point.
#input 1 positions

// The `reading` that gives the highest of the four points around a position. The other interpolates between them.
const HIGHEST_OF_FOUR = 1u;

struct Probe { reading: u32 }

@group(0) @binding(PARAMS) var<uniform> params: Probe;

fn new_value(at: vec2<u32>, so_far: i32) -> i32 {
    let first = input_index(1u, vec2(2u * at.x, at.y));
    let position = vec2(positions[first], positions[first + 1u]);
    let corner = position >> vec2(16u);
    if !is_row_bound(corner.y) {
        return so_far;
    }
    let north = vec2(probed_at(corner), probed_at(corner + vec2(1, 0)));
    let south = vec2(probed_at(corner + vec2(0, 1)), probed_at(corner + 1));
    if params.reading == HIGHEST_OF_FOUR {
        return max(max(north.x, north.y), max(south.x, south.y));
    }
    let fraction = vec2<u32>(position) % WHOLE;
    return lerp(lerp(north.x, north.y, fraction.x), lerp(south.x, south.y, fraction.x), fraction.y);
}
