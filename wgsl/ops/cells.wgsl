// Random cells, 32 at a time: compares each cell's random number with the density, one binary digit a draw.

const DENSITY_BITS = 24u;

struct RandomCells {
    key: vec2<u32>,
    // In units of 2^-DENSITY_BITS.
    density: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: RandomCells;
@group(0) @binding(RESULT) var<storage, read_write> result_words: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn cells(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    let key = params.key;
    let density = params.density;
    for (var y = strip.top; y < strip.bottom; y++) {
        var alive = 0u - (density >> DENSITY_BITS);
        for (var digit = countTrailingZeros(density); digit < DENSITY_BITS; digit++) {
            let drawn = hash(key, strip.column, y, digit);
            alive = select(alive & drawn, alive | drawn, ((density >> digit) & 1u) == 1u);
        }
        result_words[y * words_per_row() + strip.column - band.result_origin] = alive & inside_word(strip.column);
    }
}
