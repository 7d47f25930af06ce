// Fractal gradient noise. Places are in lattice cells with 22 bits of fraction, and values have 15.

struct Noise {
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

@group(0) @binding(1) var<uniform> params: Noise;

fn slant(cell: vec2<u32>, to: vec2<i32>, draw: u32) -> i32 {
    let drawn = hash(params.key, cell.x, cell.y, draw);
    return ((i32(drawn & 255u) - 128) * to.x + (i32(drawn >> 24u) - 128) * to.y) >> 7u;
}

fn wrapped(place: vec2<u32>) -> vec2<u32> {
    return min(place, place - (params.period << vec2(22u)));
}

fn gradient_noise(start: vec2<u32>, octave: u32, draw: u32) -> i32 {
    // Each octave is shifted, so that their lattices share no line.
    let place = wrapped(start + ((vec2(0x9e3779b9u, 0xc2b2ae35u) * (draw + 1u)) >> vec2(10u)));
    let cell = place >> vec2(22u - octave);
    let next = select(cell + 1u, vec2(0u), cell + 1u == params.period << vec2(octave));
    let t = vec2<i32>(((place << vec2(octave)) >> vec2(7u)) & vec2(0x7fffu));
    let square = (t * t) >> vec2(15u);
    let fade = (((square * t) >> vec2(15u)) * ((6 * square - 15 * t + 327680) >> vec2(3u))) >> vec2(14u);
    let west = vec2(slant(cell, t, draw), slant(vec2(cell.x, next.y), t - vec2(0, 32768), draw));
    let east = vec2(slant(vec2(next.x, cell.y), t - vec2(32768, 0), draw), slant(next, t - 32768, draw));
    let rows = west + (((east - west) * fade.x) >> vec2(13u));
    return rows.x + (((rows.y - rows.x) * fade.y) >> 13u);
}

@compute @workgroup_size(WORKGROUP)
fn noise(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y >= band.end_row {
        return;
    }
    let whole = at * params.cells;
    let part = (whole % params.divisor) << vec2(16u);
    var place = ((whole / params.divisor) << vec2(22u)) + ((part / params.divisor) << vec2(6u)) + ((part % params.divisor) << vec2(6u)) / params.divisor;
    place = wrapped(place);
    if params.warp > 0 {
        let broad = vec2(gradient_noise(place, 0u, 20u), gradient_noise(place, 0u, 21u));
        let bend = broad + (vec2(gradient_noise(place, 2u, 22u), gradient_noise(place, 2u, 23u)) >> vec2(2u));
        place = wrapped(wrapped(place + (params.period << vec2(22u)) + bitcast<vec2<u32>>((bend * params.warp) >> vec2(1u))));
    }
    var sum = 0;
    var weight = params.first_weight;
    var crest = 32768;
    for (var octave = 0u; octave < params.octaves; octave++) {
        let value = clamp(2 * gradient_noise(place, octave, octave), -32768, 32768);
        // A ridge's detail gathers on the crests of the octave before.
        let sharp = 32768 - abs(value);
        let ridge = (((sharp * sharp) >> 15u) * crest) >> 15u;
        crest = min(2 * ridge + 4096, 32768);
        sum += (select(16384 + (value >> 1u), ridge, params.ridged == 1u) * weight) >> 8u;
        weight = (weight * params.gain) >> 15u;
    }
    let lift = bitcast<i32>(scale_to(u32(min(sum, 0x3fffff)) << 10u, u32(params.height)));
    let before = result[result_index(at.x, at.y)];
    result[result_index(at.x, at.y)] = min(before, 0x7fffffff - lift) + lift;
    if before > 0x7fffffff - lift {
        atomicStore(&status.saturated, 1u);
    }
}
