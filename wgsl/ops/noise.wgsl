// Adds fractal gradient noise to a field. `src/ops/height/noise.rs` explains the method, and the twin of this shader
// is `src/ops/height/noise/twin.rs`.
//
// A *position* is in cells of the first octave's lattice, with 22 bits of fraction, and a *value* has 15 bits of
// fraction. A *draw* is a number that is hashed with a lattice's corners, so that each use of noise has gradients of
// its own.

#import common/field
#import common/hash
#import common/points

// 1, as a value.
const UNIT = 32768;
// Each draw's lattice is shifted by a multiple of these, along x and y, so that no two lattices share a line.
const SHIFT_Y = 0xc2b2ae35u;
const SHIFTS = vec2(GOLDEN, SHIFT_Y);
// The fraction of its detail that ridged noise keeps in a valley, as a value: an eighth.
const MIN_CREST = 4096;
// A dune is this many parts long. Three are its back, which faces the wind, and one is its steep face.
const DUNE_PARTS = 4;
// The draws of the broad and the fine noise that warp x. Those for y are the next. An octave's own draw is its number.
const BROAD_WARP_DRAW = 20u;
const FINE_WARP_DRAW = 22u;
// The draw of the noise that gives the first octave's dunes their height. Later octaves take the next ones.
const DUNE_HEIGHT_DRAW = 24u;
// The number of the finest octave that there can be, counted from 0.
const LAST_OCTAVE = 13u;
// The largest sum of octaves that counts, which is just under 1 with 22 bits of fraction.
const MAX_SUM = 0x3fffff;

// The indices of the variants of `NoiseKind`. Any other kind adds its octaves as they are.
const RIDGED = 1u;
const BILLOW = 3u;
const CELLULAR = 4u;
const DUNES = 5u;
override KIND: u32 = 0u;

struct Fractal {
    key: vec2<u32>,
    // A point's position on the lattice is its column or row times `cells`, over `divisor`.
    cells: vec2<u32>,
    divisor: vec2<u32>,
    // The number of lattice cells after which the noise repeats.
    period: vec2<u32>,
    octaves: u32,
    // Each octave's weight over the last's, as a value.
    gain: i32,
    // The first octave's weight, as a value. The weights of all the octaves add up to 1.
    first_weight: i32,
    // How far positions are warped, in 128ths.
    warp: i32,
    // The height that is added where the noise is 1, in fixed point.
    height: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Fractal;

// The value that the random gradient of a lattice corner gives at the offset `to` from that corner.
fn corner_value(cell: vec2<u32>, to: vec2<i32>, draw: u32) -> i32 {
    let drawn = hash(params.key, cell.x, cell.y, draw);
    return ((i32(drawn & 255u) - 128) * to.x + (i32(drawn >> 24u) - 128) * to.y) >> 7u;
}

// A position brought within one period. It must be less than two periods.
fn wrapped(position: vec2<u32>) -> vec2<u32> {
    return min(position, position - (params.period << vec2(22u)));
}

// The value of one octave of noise at a position.
fn gradient_noise(start: vec2<u32>, octave: u32, draw: u32) -> i32 {
    let position = wrapped(start + ((SHIFTS * (draw + 1u)) >> vec2(10u)));
    let cell = position >> vec2(22u - octave);
    let next = select(cell + 1u, vec2(0u), cell + 1u == params.period << vec2(octave));
    let t = vec2<i32>(((position << vec2(octave)) >> vec2(7u)) & vec2(0x7fffu));
    let square = (t * t) >> vec2(15u);
    // This is Perlin's fade curve, 6t^5 - 15t^4 + 10t^3, with 13 bits of fraction.
    let fade = (((square * t) >> vec2(15u)) * ((6 * square - 15 * t + 10 * UNIT) >> vec2(3u))) >> vec2(14u);
    let west = vec2(corner_value(cell, t, draw), corner_value(vec2(cell.x, next.y), t - vec2(0, UNIT), draw));
    let east = vec2(corner_value(vec2(next.x, cell.y), t - vec2(UNIT, 0), draw), corner_value(next, t - UNIT, draw));
    let rows = west + (((east - west) * fade.x) >> vec2(13u));
    return rows.x + (((rows.y - rows.x) * fade.y) >> 13u);
}

// One octave of Worley noise. Each lattice cell has one random point in it, and the value is twice the squared
// distance to the nearest of them, up to 1.
fn cellular(start: vec2<u32>, octave: u32) -> i32 {
    let position = wrapped(start + ((SHIFTS * (octave + 1u)) >> vec2(10u)));
    let period = params.period << vec2(octave);
    let t = vec2<i32>(((position << vec2(octave)) >> vec2(7u)) & vec2(0x7fffu));
    var least = 1u << 29u;
    for (var index = 0u; index < 9u; index++) {
        let step = vec2(index % 3u, index / 3u);
        let unwrapped = (position >> vec2(22u - octave)) + step - 1u;
        let cell = min(min(unwrapped, unwrapped + period), select(unwrapped, vec2(0u), unwrapped == period));
        let drawn = hash(params.key, cell.x, cell.y, octave);
        let offset = t + (1 - vec2<i32>(step)) * UNIT - vec2<i32>(vec2(drawn >> 17u, drawn & 0x7fffu));
        let sides = vec2<u32>(min(abs(offset), vec2(UNIT)));
        least = min(least, dot(sides, sides));
    }
    return i32(least >> 14u);
}

// One octave of dunes: ridges across the wind, each with a long back and a short face. The value `wander` moves their
// crests along the wind, and more noise makes them rise and die away.
fn dune(position: vec2<u32>, octave: u32, wander: i32) -> i32 {
    let phase = (i32((position.x << octave) >> 6u) + wander + (wander >> 1u)) & (UNIT - 1);
    let back = min(phase * DUNE_PARTS / 3, UNIT);
    let face = min((UNIT - phase) * DUNE_PARTS, UNIT);
    let profile = min((((back * back) >> 15u) * (2 * UNIT - back)) >> 15u, (face * face) >> 15u);
    let swell = gradient_noise(position, min(octave + 1u, LAST_OCTAVE), octave + DUNE_HEIGHT_DRAW);
    let height = clamp(UNIT * 5 / 8 + swell, 0, UNIT);
    return (profile * height) >> 15u;
}

fn new_value(at: vec2<u32>, height: i32) -> i32 {
    // The position is found by long division, 16 bits and then 6, since WGSL has no 64-bit integers.
    let whole = at * params.cells;
    let part = (whole % params.divisor) << vec2(16u);
    let fraction = ((part / params.divisor) << vec2(6u)) + ((part % params.divisor) << vec2(6u)) / params.divisor;
    var position = wrapped(((whole / params.divisor) << vec2(22u)) + fraction);
    if params.warp > 0 {
        let broad = vec2(
            gradient_noise(position, 0u, BROAD_WARP_DRAW),
            gradient_noise(position, 0u, BROAD_WARP_DRAW + 1u),
        );
        let fine = vec2(
            gradient_noise(position, 2u, FINE_WARP_DRAW),
            gradient_noise(position, 2u, FINE_WARP_DRAW + 1u),
        );
        let bend = broad + (fine >> vec2(2u));
        let shift = bitcast<vec2<u32>>((bend * params.warp) >> vec2(1u));
        position = wrapped(wrapped(position + (params.period << vec2(22u)) + shift));
    }
    var sum = 0;
    var weight = params.first_weight;
    var crest = UNIT;
    for (var octave = 0u; octave < params.octaves; octave++) {
        let value = clamp(2 * gradient_noise(position, octave, octave), -UNIT, UNIT);
        var layer = UNIT / 2 + (value >> 1u);
        if KIND == RIDGED {
            // A ridge's detail gathers on the crests of the octave before.
            let sharp = UNIT - abs(value);
            layer = (((sharp * sharp) >> 15u) * crest) >> 15u;
            crest = min(2 * layer + MIN_CREST, UNIT);
        } else if KIND == BILLOW {
            layer = (abs(value) * (2 * UNIT - abs(value))) >> 15u;
        } else if KIND == CELLULAR {
            layer = cellular(position, octave);
        } else if KIND == DUNES {
            layer = dune(position, octave, value >> 1u);
        }
        sum += (layer * weight) >> 8u;
        weight = (weight * params.gain) >> 15u;
    }
    let lift = bitcast<i32>(scale_to(u32(min(sum, MAX_SUM)) << 10u, u32(params.height)));
    note_saturation(height > HIGHEST - lift);
    return min(height, HIGHEST - lift) + lift;
}
