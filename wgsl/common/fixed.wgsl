// The operations of formulas, on four numbers in fixed point at a time. This gives the same values as
// `src/formula/kernel/arithmetic.rs`, which says what each gives. A result beyond the range is held at its nearer end.
//
// WGSL has no 64-bit integers. So a result's low 32 bits are worked out with integers that may wrap, and a float, which
// GPUs round differently, serves only as a guess that those bits then settle.

#import common/field

alias Quad = vec4<i32>;
alias Unsigned = vec4<u32>;
alias Guess = vec4<f32>;

const ZEROS = Quad(0);
const ONES = Quad(65536);
// The bits of a number's fraction.
const FRACTIONS = Quad(0xffff);
// The shift that takes a number's fraction away.
const FRACTION_BITS = Unsigned(16u);
// The magnitude of the lowest number, which is 1 more than that of the highest.
const GREATEST_MAGNITUDE = 0x80000000u;

fn is_true(a: Quad) -> vec4<bool> {
    return a != ZEROS;
}

// 1 for true, and 0 for false.
fn truth(condition: vec4<bool>) -> Quad {
    return select(ZEROS, ONES, condition);
}

fn magnitude(a: Quad) -> Unsigned {
    return bitcast<Unsigned>(abs(a));
}

fn with_sign(size: Unsigned, is_negative: vec4<bool>) -> Quad {
    let below = Unsigned(0u) - min(size, Unsigned(GREATEST_MAGNITUDE));
    return bitcast<Quad>(select(min(size, Unsigned(HIGHEST)), below, is_negative));
}

// A result, from its low 32 bits and a guess at it. If it has wrapped, the two are at least 2^32 apart.
fn settled(wrapped: Quad, guess: Guess) -> Quad {
    let end = select(Quad(HIGHEST), Quad(LOWEST), guess < Guess(0.0));
    return select(wrapped, end, abs(guess - Guess(wrapped)) > Guess(f32(GREATEST_MAGNITUDE)));
}

// The low 32 bits of a product in fixed point. The first factor may have 33 bits, so its whole part is given too.
fn wrapped_product(a: Quad, whole_of_a: Quad, b: Quad) -> Quad {
    let fractions = bitcast<Unsigned>((a & FRACTIONS) * (b & FRACTIONS));
    let rounded = bitcast<Quad>((fractions + 0x8000u) >> FRACTION_BITS);
    return a * (b >> FRACTION_BITS) + whole_of_a * (b & FRACTIONS) + rounded;
}

// `a * b / 2^32`, to the nearest whole number, by long multiplication of 16-bit halves.
fn high_product(a: Quad, b: Quad) -> Quad {
    let lows = bitcast<Unsigned>((a & FRACTIONS) * (b & FRACTIONS));
    let high_by_low = (a >> FRACTION_BITS) * (b & FRACTIONS) + bitcast<Quad>(lows >> FRACTION_BITS);
    let middle = (a & FRACTIONS) * (b >> FRACTION_BITS) + (high_by_low & FRACTIONS);
    let rounded = ((middle >> Unsigned(15u)) + 1) >> Unsigned(1u);
    return (a >> FRACTION_BITS) * (b >> FRACTION_BITS) + (high_by_low >> FRACTION_BITS) + rounded;
}

// `above / below` in fixed point, to the nearest. `below` must be from 1 to 2^31, and the result no more than 2^31.
fn ratio_of(above: Unsigned, below: Unsigned) -> Unsigned {
    let reciprocal = 1.0 / Guess(below);
    let guess = Unsigned(min(Guess(above) * reciprocal * 65536.0 + 0.5, Guess(f32(GREATEST_MAGNITUDE))));
    // What a close guess leaves over is small, so it is exact although both products wrap.
    let rest = (above << FRACTION_BITS) - guess * below;
    let correction = bitcast<Unsigned>(Quad(round(Guess(bitcast<Quad>(rest)) * reciprocal)));
    let last_rest = bitcast<Quad>(rest - correction * below);
    let is_too_low = last_rest >= bitcast<Quad>((below + 1u) >> Unsigned(1u));
    let is_too_high = last_rest < -bitcast<Quad>(below >> Unsigned(1u));
    return guess + correction + Unsigned(is_too_low) - Unsigned(is_too_high);
}

fn sum(a: Quad, b: Quad) -> Quad {
    return min(max(a, LOWEST - min(b, ZEROS)), HIGHEST - max(b, ZEROS)) + b;
}

fn difference(a: Quad, b: Quad) -> Quad {
    return min(max(a, LOWEST + max(b, ZEROS)), HIGHEST + min(b, ZEROS)) - b;
}

fn negated(a: Quad) -> Quad {
    return -max(a, Quad(-HIGHEST));
}

fn product(a: Quad, b: Quad) -> Quad {
    return settled(wrapped_product(a, a >> FRACTION_BITS, b), Guess(a) * Guess(b) / 65536.0);
}

// `a` times the factor `whole + part / 2^32`.
fn scaled(a: Quad, whole: Quad, part: Quad) -> Quad {
    let factor = Guess(whole) + Guess(part) / 4294967296.0;
    return settled(a * whole + high_product(a, part), Guess(a) * factor);
}

fn quotient(a: Quad, b: Quad) -> Quad {
    let is_beyond_range = ((magnitude(a) >> Unsigned(15u)) >= magnitude(b)) & is_true(a);
    let size = ratio_of(magnitude(a), max(magnitude(b), Unsigned(1u)));
    return with_sign(select(size, Unsigned(GREATEST_MAGNITUDE), is_beyond_range), (a ^ b) < ZEROS);
}

// A magnitude, rounded to the nearest whole number.
fn nearest_whole(size: Unsigned) -> Unsigned {
    return (size + 0x8000u) & Unsigned(0xffff0000u);
}

fn rounded(a: Quad) -> Quad {
    return with_sign(nearest_whole(magnitude(a)), a < ZEROS);
}

fn square_root(a: Quad) -> Quad {
    let positive = max(a, Quad(1));
    let square = positive * 65536;
    let guess = Quad(sqrt(Guess(positive)) * 256.0);
    // One step of Newton's method leaves the root within 1. The differences are small, so they are exact.
    let root = guess + Quad(round(Guess(square - guess * guess) / Guess(2 * guess)));
    let rest = square - root * root;
    return select(ZEROS, root + Quad(rest > root) - Quad(rest <= -root), a > ZEROS);
}

fn interpolated(a: Quad, b: Quad, fraction: Quad) -> Quad {
    let borrow = Quad((b & FRACTIONS) < (a & FRACTIONS));
    let whole_span = (b >> FRACTION_BITS) - (a >> FRACTION_BITS) - borrow;
    let span = Guess(whole_span) + Guess((b - a) & FRACTIONS) / 65536.0;
    return settled(a + wrapped_product(b - a, whole_span, fraction), Guess(a) + span * Guess(fraction));
}

fn smooth_step(start: Quad, end: Quad, x: Quad) -> Quad {
    let low = min(start, end);
    let high = max(start, end);
    let span = bitcast<Unsigned>(high - low);
    let above_low = bitcast<Unsigned>(min(max(x, low), high) - low);
    let along = select(above_low, span - above_low, start > end);
    // A span of 32 bits loses one, to suit `ratio_of`.
    let shift = span >> Unsigned(31u);
    let t = ratio_of(along >> shift, max(span >> shift, Unsigned(1u)));
    // The curve is symmetric, and in its first half the square of `t` fits.
    let nearer = min(t, WHOLE - t);
    let square = nearer * nearer;
    let rise = bitcast<Quad>((3u * square - (square >> Unsigned(15u)) * nearer + 0x8000u) >> FRACTION_BITS);
    return select(select(ONES - rise, rise, t == nearer), truth(x >= start), start == end);
}
