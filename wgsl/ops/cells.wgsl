// Random cells, 32 at a time: compares each cell's random number with the density, one binary digit a draw.

#import common/field
#import common/points

const DENSITY_BITS = 24u;

struct RandomCells {
    key: vec2<u32>,
    // In units of 2^-DENSITY_BITS.
    density: u32,
    states: u32,
    // Each row of cells is so many rows of bits.
    planes: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: RandomCells;

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let key = params.key;
    let density = params.density;
    let y = at.y / params.planes;
    var alive = 0u - (density >> DENSITY_BITS);
    for (var digit = countTrailingZeros(density); digit < DENSITY_BITS; digit++) {
        let drawn = hash(key, at.x, y, digit);
        alive = select(alive & drawn, alive | drawn, ((density >> digit) & 1u) == 1u);
    }
    for (var bit = 0u; bit < select(0u, 32u, params.states > 2u); bit++) {
        let drawn = hash(key, 32u * at.x + bit, y, DENSITY_BITS) >> 16u;
        let state = 1u + ((drawn * (params.states - 1u)) >> 16u);
        alive &= ~((~(state >> (at.y % params.planes)) & 1u) << bit);
    }
    return bitcast<i32>(alive & inside_word(at.x));
}
