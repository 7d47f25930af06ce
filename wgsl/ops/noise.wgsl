// Fractal gradient noise. Places are in lattice cells with 22 bits of fraction, and values have 15.

// 1, as a value.
const UNIT = 32768;
// Each octave is shifted by a multiple of these, so that their lattices share no line.
const SHIFTS = vec2(GOLDEN, 0xc2b2ae35u);
// The least share of its detail that a ridge keeps, in a valley.
const LEAST_CREST = UNIT / 8;

struct Fractal {
    key: vec2<u32>,
    // A point is at `index * cells / divisor`, whatever the grid's size.
    cells: vec2<u32>,
    divisor: vec2<u32>,
    // The lattice repeats after this many cells.
    period: vec2<u32>,
    octaves: u32,
    gain: i32,
    first_weight: i32,
    ridged: u32,
    warp: i32,
    height: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Fractal;

fn slant(cell: vec2<u32>, to: vec2<i32>, draw: u32) -> i32 {
    let drawn = hash(params.key, cell.x, cell.y, draw);
    return ((i32(drawn & 255u) - 128) * to.x + (i32(drawn >> 24u) - 128) * to.y) >> 7u;
}

fn wrapped(place: vec2<u32>) -> vec2<u32> {
    return min(place, place - (params.period << vec2(22u)));
}

fn gradient_noise(start: vec2<u32>, octave: u32, draw: u32) -> i32 {
    let place = wrapped(start + ((SHIFTS * (draw + 1u)) >> vec2(10u)));
    let cell = place >> vec2(22u - octave);
    let next = select(cell + 1u, vec2(0u), cell + 1u == params.period << vec2(octave));
    let t = vec2<i32>(((place << vec2(octave)) >> vec2(7u)) & vec2(0x7fffu));
    let square = (t * t) >> vec2(15u);
    // 6t^5 - 15t^4 + 10t^3, with 13 bits.
    let fade = (((square * t) >> vec2(15u)) * ((6 * square - 15 * t + 10 * UNIT) >> vec2(3u))) >> vec2(14u);
    let west = vec2(slant(cell, t, draw), slant(vec2(cell.x, next.y), t - vec2(0, UNIT), draw));
    let east = vec2(slant(vec2(next.x, cell.y), t - vec2(UNIT, 0), draw), slant(next, t - UNIT, draw));
    let rows = west + (((east - west) * fade.x) >> vec2(13u));
    return rows.x + (((rows.y - rows.x) * fade.y) >> 13u);
}

fn new_value(at: vec2<u32>, height: i32) -> i32 {
    let whole = at * params.cells;
    let part = (whole % params.divisor) << vec2(16u);
    let fraction = ((part / params.divisor) << vec2(6u)) + ((part % params.divisor) << vec2(6u)) / params.divisor;
    var place = wrapped(((whole / params.divisor) << vec2(22u)) + fraction);
    if params.warp > 0 {
        let broad = vec2(gradient_noise(place, 0u, 20u), gradient_noise(place, 0u, 21u));
        let bend = broad + (vec2(gradient_noise(place, 2u, 22u), gradient_noise(place, 2u, 23u)) >> vec2(2u));
        let shift = bitcast<vec2<u32>>((bend * params.warp) >> vec2(1u));
        place = wrapped(wrapped(place + (params.period << vec2(22u)) + shift));
    }
    var sum = 0;
    var weight = params.first_weight;
    var crest = UNIT;
    for (var octave = 0u; octave < params.octaves; octave++) {
        let value = clamp(2 * gradient_noise(place, octave, octave), -UNIT, UNIT);
        // A ridge's detail gathers on the crests of the octave before.
        let sharp = UNIT - abs(value);
        let ridge = (((sharp * sharp) >> 15u) * crest) >> 15u;
        crest = min(2 * ridge + LEAST_CREST, UNIT);
        sum += (select(UNIT / 2 + (value >> 1u), ridge, params.ridged == 1u) * weight) >> 8u;
        weight = (weight * params.gain) >> 15u;
    }
    let lift = bitcast<i32>(scale_to(u32(min(sum, 0x3fffff)) << 10u, u32(params.height)));
    note_saturation(height > HIGHEST - lift);
    return min(height, HIGHEST - lift) + lift;
}
