// A kernel's fields, and the arithmetic that kernels share. Twin of `src/compute/cpu/arithmetic.rs`.
// A shader may declare other views of these bindings, and an entry point may use one view of each.

#import common/band
#import common/hash

// 1 in fixed point: all of an amount, as a share.
const WHOLE = 65536u;
const HIGHEST = 0x7fffffff;
const LOWEST = -HIGHEST - 1;

@group(0) @binding(RESULT) var<storage, read_write> result: array<i32>;
@group(0) @binding(STATUS) var<storage, read_write> status: atomic<u32>;
@group(0) @binding(FIRST_INPUT) var<storage, read> source: array<i32>;
@group(0) @binding(FIRST_INPUT + 1) var<storage, read> second: array<i32>;
@group(0) @binding(FIRST_INPUT + 2) var<storage, read> third: array<i32>;
@group(0) @binding(FIRST_INPUT + 3) var<storage, read> fourth: array<i32>;

// Says whether a value was held to the range of fixed point.
fn note_saturation(saturated: bool) {
    if saturated {
        atomicStore(&status, 1u);
    }
}

fn input_size(input: u32) -> vec2<u32> {
    return vec2(band.widths[input], band.heights[input]);
}

// A point outside a field repeats the nearest.
fn input_place(input: u32, at: vec2<i32>) -> vec2<u32> {
    return vec2<u32>(clamp(at, vec2(0), vec2<i32>(input_size(input)) - 1));
}

// Of a word's column and row.
fn input_index(input: u32, word: vec2<u32>) -> u32 {
    return word.y * band.pitches[input] + word.x - band.origins[input];
}

fn source_at(at: vec2<i32>) -> i32 {
    return source[input_index(0u, input_place(0u, at))];
}

fn second_at(at: vec2<i32>) -> i32 {
    return second[input_index(1u, input_place(1u, at))];
}

fn third_at(at: vec2<i32>) -> i32 {
    return third[input_index(2u, input_place(2u, at))];
}

fn fourth_at(at: vec2<i32>) -> i32 {
    return fourth[input_index(3u, input_place(3u, at))];
}

// In a kernel that gathers: whether this dispatch is the one that reads that row of the source.
fn holds_row(y: i32) -> bool {
    let row = input_place(0u, vec2(0, y)).y;
    return row >= band.held_rows.x && row < band.held_rows.y;
}

fn is_first_part() -> bool {
    return band.held_rows.x == 0u;
}

fn result_index(word: vec2<u32>) -> u32 {
    return word.y * band.result_pitch + word.x - band.result_origin;
}

// How far `a` is above `b`, or 0.
fn above(a: i32, b: i32) -> u32 {
    return select(0u, bitcast<u32>(a - b), a > b);
}

// `share` is at most WHOLE.
fn part_of(amount: u32, share: u32) -> u32 {
    return (amount >> 16u) * share + (((amount & 0xffffu) * share) >> 16u);
}

fn lerp(a: i32, b: i32, share: u32) -> i32 {
    return a + bitcast<i32>(part_of(above(b, a), share) - part_of(above(a, b), share));
}

// An S-curve from 0 at `low` to WHOLE at `high`.
fn ramp(value: i32, low: i32, high: i32) -> u32 {
    let span = max(above(high, low), 1u);
    // `t` has 15 bits, so that its square fits.
    let shift = 17u - min(countLeadingZeros(span), 17u);
    let t = ((min(above(value, low), span) >> shift) << 15u) / (span >> shift);
    return (((t * t) >> 15u) * (3u * 32768u - 2u * t)) >> 14u;
}

// The number of bits by which a vector must shrink, to 14 a part, for its squared length to fit.
fn excess_bits(v: vec3<i32>) -> u32 {
    return 18u - min(countLeadingZeros(u32(abs(v.x) | abs(v.y) | abs(v.z))), 18u);
}

// Half the rise over a point's two neighbours, eastwards and southwards. At the border it is of the one.
fn half_gradient(at: vec2<i32>) -> vec2<i32> {
    let after = vec2(source_at(at + vec2(1, 0)), source_at(at + vec2(0, 1))) >> vec2(2u);
    let before = vec2(source_at(at - vec2(1, 0)), source_at(at - vec2(0, 1))) >> vec2(2u);
    return (after - before) * (1 + vec2<i32>(input_place(0u, at + 1) - input_place(0u, at - 1) == vec2(1u)));
}

// The floor of a square root, for n below 2^31. The float is only a guess, which integers settle.
fn isqrt(n: i32) -> i32 {
    let guess = u32(sqrt(f32(n)));
    return i32(guess + u32((guess + 1u) * (guess + 1u) <= u32(n)) - u32(guess * guess > u32(n)));
}

// A vector's length, to 20 bits. The float is only a guess, which the low word of the squares settles.
fn hypot(v: vec2<i32>) -> u32 {
    let sides = bitcast<vec2<u32>>(abs(v));
    let shift = 12u - min(countLeadingZeros(sides.x | sides.y), 12u);
    let short = sides >> vec2(shift);
    let guess = u32(length(vec2<f32>(short)));
    let rest = bitcast<i32>(dot(short, short) - guess * guess);
    return (guess + u32(rest > i32(2u * guess)) - u32(rest < 0)) << shift;
}
