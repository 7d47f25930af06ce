// Random cells, 32 at a time: compares each cell's random number with the density, one binary digit a draw.

const DENSITY_BITS = 24u;

struct RandomCells {
    key: vec2<u32>,
    // In units of 2^-DENSITY_BITS.
    density: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: RandomCells;

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let key = params.key;
    let density = params.density;
    var alive = 0u - (density >> DENSITY_BITS);
    for (var digit = countTrailingZeros(density); digit < DENSITY_BITS; digit++) {
        let drawn = hash(key, at.x, at.y, digit);
        alive = select(alive & drawn, alive | drawn, ((density >> digit) & 1u) == 1u);
    }
    return bitcast<i32>(alive & inside_word(at.x));
}
