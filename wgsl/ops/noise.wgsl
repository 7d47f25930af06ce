// Fractal gradient noise. Places are in lattice cells with 22 bits of fraction, and values have 15.

#import common/field
#import common/points

// 1, as a value.
const UNIT = 32768;
// Each octave is shifted by a multiple of these, so that their lattices share no line.
const SHIFTS = vec2(GOLDEN, 0xc2b2ae35u);
// The least share of its detail that a ridge keeps, in a valley.
const LEAST_CREST = UNIT / 8;
// The share of a dune that faces the wind is 3 over this.
const DUNE_PARTS = 4;

const RIDGED = 1u;
const BILLOW = 3u;
const CELLULAR = 4u;
const DUNES = 5u;
override KIND: u32 = 0u;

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

// The squared distance to the nearest of the points that lie one to a lattice cell.
fn cellular(start: vec2<u32>, octave: u32) -> i32 {
    let place = wrapped(start + ((SHIFTS * (octave + 1u)) >> vec2(10u)));
    let period = params.period << vec2(octave);
    let t = vec2<i32>(((place << vec2(octave)) >> vec2(7u)) & vec2(0x7fffu));
    var least = 1u << 29u;
    for (var index = 0u; index < 9u; index++) {
        let step = vec2(index % 3u, index / 3u);
        let unwrapped = (place >> vec2(22u - octave)) + step - 1u;
        let cell = min(min(unwrapped, unwrapped + period), select(unwrapped, vec2(0u), unwrapped == period));
        let drawn = hash(params.key, cell.x, cell.y, octave);
        let way = t + (1 - vec2<i32>(step)) * UNIT - vec2<i32>(vec2(drawn >> 17u, drawn & 0x7fffu));
        let sides = vec2<u32>(min(abs(way), vec2(UNIT)));
        least = min(least, dot(sides, sides));
    }
    return i32(least >> 14u);
}

// Ridges across the wind, with a long back and a short face, whose crests wander and die away.
fn dune(place: vec2<u32>, octave: u32, wander: i32) -> i32 {
    let phase = (i32((place.x << octave) >> 6u) + wander + (wander >> 1u)) & (UNIT - 1);
    let back = min(phase * DUNE_PARTS / 3, UNIT);
    let face = min((UNIT - phase) * DUNE_PARTS, UNIT);
    let profile = min((((back * back) >> 15u) * (2 * UNIT - back)) >> 15u, (face * face) >> 15u);
    let height = clamp(UNIT * 5 / 8 + gradient_noise(place, min(octave + 1u, 13u), octave + 24u), 0, UNIT);
    return (profile * height) >> 15u;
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
        var layer = UNIT / 2 + (value >> 1u);
        if KIND == RIDGED {
            // A ridge's detail gathers on the crests of the octave before.
            let sharp = UNIT - abs(value);
            layer = (((sharp * sharp) >> 15u) * crest) >> 15u;
            crest = min(2 * layer + LEAST_CREST, UNIT);
        } else if KIND == BILLOW {
            layer = (abs(value) * (2 * UNIT - abs(value))) >> 15u;
        } else if KIND == CELLULAR {
            layer = cellular(place, octave);
        } else if KIND == DUNES {
            layer = dune(place, octave, value >> 1u);
        }
        sum += (layer * weight) >> 8u;
        weight = (weight * params.gain) >> 15u;
    }
    let lift = bitcast<i32>(scale_to(u32(min(sum, 0x3fffff)) << 10u, u32(params.height)));
    note_saturation(height > HIGHEST - lift);
    return min(height, HIGHEST - lift) + lift;
}
