// Random cells, 32 to a word. Its twin, `src/ops/cells/cells.rs`, explains the method: for each binary digit of the
// density, from the lowest, the cells are ORed with a random word if it is 1, and ANDed with one if it is 0.

#import common/band
#import common/hash
#import common/points

// The number of binary digits to which the density is rounded.
const DENSITY_BITS = 24u;

struct RandomCells {
    key: vec2<u32>,
    // The chance that a cell is alive, with DENSITY_BITS bits of fraction.
    density: u32,
    // The number of states, dead included.
    states: u32,
    // The number of bit planes. Each row of cells is one row of the result for each binary digit of a state.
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
    // With more than two states, each live cell draws one, and is cleared if that lacks the bit of this row's plane.
    for (var bit = 0u; bit < select(0u, 32u, params.states > 2u); bit++) {
        let drawn = hash(key, 32u * at.x + bit, y, DENSITY_BITS) >> 16u;
        let state = 1u + ((drawn * (params.states - 1u)) >> 16u);
        alive &= ~((~(state >> (at.y % params.planes)) & 1u) << bit);
    }
    return bitcast<i32>(alive & inside_word(at.x));
}
