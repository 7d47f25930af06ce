// The points of one level of the op `hydraulic`, which both of its shaders use. `src/ops/water/hydraulic.rs` explains
// the method and its terms.
//
// A level's point is four words. A row holds all its points' first words, then all their second words, and so on.
// From the highest bits to the lowest, they are:
//
//   0 height  the raw height
//   1 stream  water, in 16ths of one point's usual rain (23 bits); heading, in 128ths of a turn clockwise from east (7)
//   2 rock    hardness (8 bits); grain, which is a random byte (8); the water's load of sediment (16)
//   3 soil    the thickness of sediment, in 16,384ths of the unit (25 bits); rain, in 16ths of the usual (6)
//
// The unit is the usual raw drop between neighbours. Slopes and loads are in 4,096ths of it, and changes in 65,536ths.

#import common/band
#import common/field

// The level that the kernel reads. For `refine` it is the coarser one.
#input 0 level

// The most water that the 23 bits of a stream word hold.
const MAX_WATER = 0x7fffff;
// The most sediment that the 25 bits of a soil word hold.
const MAX_SEDIMENT = 0x1ffffff;

// One of the four words of the level's point that is nearest to `at`.
fn word_at(word: u32, at: vec2<i32>) -> i32 {
    let place = input_place(0u, at);
    return level[input_index(0u, vec2(word * band.widths.x + place.x, place.y))];
}

// Writes the four words of a point of the result.
fn write_point(at: vec2<u32>, point: vec4<i32>) {
    let first = result_index(at);
    result[first] = point.x;
    result[first + band.size.x] = point.y;
    result[first + 2u * band.size.x] = point.z;
    result[first + 3u * band.size.x] = point.w;
}
