// The field that a kernel writes, indexing into the fields that it reads, and the integer arithmetic that kernels
// share. The arithmetic gives the same bits as `src/compute/cpu/arithmetic.rs`.
//
// A shader names each field that it reads with the `#input` directive. It may also declare a binding again with another
// type, but each entry point may use only one of the declarations of a binding.

#import common/band
#import common/hash

// 1 in fixed point, which has 16 bits of fraction. As a fraction, it is all of an amount.
const WHOLE = 65536u;
// The largest and the smallest `i32`, which are the ends of the range of fixed point.
const HIGHEST = 0x7fffffff;
const LOWEST = -HIGHEST - 1;

@group(0) @binding(RESULT) var<storage, read_write> result: array<i32>;
// This flag is 1 once a kernel has saturated, that is, has clamped a value to the range of fixed point.
@group(0) @binding(STATUS) var<storage, read_write> status: atomic<u32>;

// Records that a value was clamped, if `saturated` is true.
fn note_saturation(saturated: bool) {
    if saturated {
        atomicStore(&status, 1u);
    }
}

// The width and height, in points, of the input with this number.
fn input_size(input: u32) -> vec2<u32> {
    return vec2(band.widths[input], band.heights[input]);
}

// The point of an input that is nearest to `at`. So a point outside a field repeats the nearest one inside.
fn input_place(input: u32, at: vec2<i32>) -> vec2<u32> {
    return vec2<u32>(clamp(at, vec2(0), vec2<i32>(input_size(input)) - 1));
}

// The index, in an input's binding, of the word at this column and row. The column counts words.
fn input_index(input: u32, word: vec2<u32>) -> u32 {
    return word.y * band.pitches[input] + word.x - band.origins[input];
}

// In a kernel that is run by `Job::gather`: whether row `y` of the first input is in the part that this dispatch has.
// That is so for exactly one of the dispatches that cover a point.
fn is_row_bound(y: i32) -> bool {
    let row = input_place(0u, vec2(0, y)).y;
    return row >= band.bound_rows.x && row < band.bound_rows.y;
}

// In a kernel that is run by `Job::gather`: whether this dispatch has the first part of the first input. If so, no
// earlier dispatch has written the result.
fn is_first_part() -> bool {
    return band.bound_rows.x == 0u;
}

// The index, in the result's binding, of the word at this column and row. The column counts words.
fn result_index(word: vec2<u32>) -> u32 {
    return word.y * band.result_pitch + word.x - band.result_origin;
}

// How far `a` is above `b`, or 0 if it is not. It cannot overflow.
fn above(a: i32, b: i32) -> u32 {
    return select(0u, bitcast<u32>(a - b), a > b);
}

// `amount` times a fraction from 0 to WHOLE, rounded down.
fn part_of(amount: u32, fraction: u32) -> u32 {
    return (amount >> 16u) * fraction + (((amount & 0xffffu) * fraction) >> 16u);
}

// The value that lies a fraction, from 0 to WHOLE, of the way from `a` to `b`. It is rounded towards `a`.
fn lerp(a: i32, b: i32, fraction: u32) -> i32 {
    return a + bitcast<i32>(part_of(above(b, a), fraction) - part_of(above(a, b), fraction));
}

// Smoothstep: an S-curve that rises from 0 where `value` is `low` to WHOLE where it is `high`.
fn ramp(value: i32, low: i32, high: i32) -> u32 {
    let span = max(above(high, low), 1u);
    // The curve is t * t * (3 - 2 * t). `t` has 15 bits of fraction, so that its square fits.
    let shift = 17u - min(countLeadingZeros(span), 17u);
    let t = ((min(above(value, low), span) >> shift) << 15u) / (span >> shift);
    return (((t * t) >> 15u) * (3u * 32768u - 2u * t)) >> 14u;
}

// The right shift that leaves at most 14 bits in each component of a vector, so that its squared length fits an `i32`.
fn excess_bits(v: vec3<i32>) -> u32 {
    return 18u - min(countLeadingZeros(u32(abs(v.x) | abs(v.y) | abs(v.z))), 18u);
}

// The square root of `n`, which must not be negative, rounded down. GPUs round a float's root differently, so that is
// only a guess, which integers then correct by at most 1.
fn isqrt(n: i32) -> i32 {
    let guess = u32(sqrt(f32(n)));
    return i32(guess + u32((guess + 1u) * (guess + 1u) <= u32(n)) - u32(guess * guess > u32(n)));
}

// The length of a vector, rounded down. Only the top 20 bits of the longer side count. The float is only a guess, which
// integers then correct by at most 1: the squares may wrap, but their difference is small and so is exact.
fn hypot(v: vec2<i32>) -> u32 {
    let sides = bitcast<vec2<u32>>(abs(v));
    let shift = 12u - min(countLeadingZeros(sides.x | sides.y), 12u);
    let short = sides >> vec2(shift);
    let guess = u32(length(vec2<f32>(short)));
    let rest = bitcast<i32>(dot(short, short) - guess * guess);
    return (guess + u32(rest > i32(2u * guess)) - u32(rest < 0)) << shift;
}
