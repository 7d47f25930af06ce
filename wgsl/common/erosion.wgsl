// The points of a level of erosion.
//
// A point is two words. While pits are filled they are its water level and its ground. After that they are its
// height and its stream: the area that drains through it, times 16, plus the neighbour that it drains to.

struct Erosion {
    key: vec2<u32>,
    // The drop that stands, to a side neighbour and to a corner one.
    talus: vec2<u32>,
    // Points are 2^level cells apart.
    level: u32,
    // Nothing at or below this is worn.
    base: i32,
    strength: u32,
    creep: u32,
    // The drop that a stream with nothing upstream keeps. Larger ones keep less.
    grade: u32,
    wander: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Erosion;
@group(0) @binding(FIRST_INPUT) var<storage, read> previous: array<vec2<i32>>;
@group(0) @binding(RESULT) var<storage, read_write> next: array<vec2<i32>>;

// Neighbours are numbered 0 to 8 in rows, so a point's own number means that it drains nowhere.
const NOWHERE = 4;
// The stream of a point that drains only itself.
const DRY = 16 + NOWHERE;
// The most that a float holds exactly.
const MOST_AREA = 0xffffff;

fn point_at(at: vec2<i32>) -> vec2<i32> {
    let place = input_place(0u, at);
    return previous[((place.y * band.pitches.x - band.origins.x) >> 1u) + place.x];
}
