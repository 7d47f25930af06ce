// Works out a formula at each point, a quad (four points side by side) at a time. `src/formula/kernel/wgsl.rs` writes the
// function that does so, from those here and in `common/fixed`. The twin is `src/formula/kernel/twin.rs`.

#import common/angle
#import common/field
#import common/fixed
#import common/quads

// The number of pieces in each of the two tables that `power` reads. `src/formula/kernel/power.rs` describes them.
const CURVE_PIECES = 1024u;
// 1, in those tables and in a logarithm's fraction, which have 30 bits of fraction.
const CURVE_ONE = 0x40000000;
// The entries in each of those tables, which has two to spare.
const CURVE_ENTRIES = CURVE_PIECES + 2u;
// Where the formula's numbers start in the list. They follow the table of `common/angle`.
const NUMBERS = ANGLE_PIECES + 2u;

struct Pass {
    // Half the length between neighbouring points, in fixed point.
    half_cell: i32,
    // Where the table of logarithms starts in the list, if the formula has a power. That of powers of two follows it.
    curves: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Pass;
@group(0) @binding(LIST) var<storage, read> list: array<i32>;
// Each input, as it is read if it has a word for each point.
@group(0) @binding(FIRST_INPUT) var<storage, read> quads_0: array<Quad>;
@group(0) @binding(FIRST_INPUT + 1) var<storage, read> quads_1: array<Quad>;
@group(0) @binding(FIRST_INPUT + 2) var<storage, read> quads_2: array<Quad>;
@group(0) @binding(FIRST_INPUT + 3) var<storage, read> quads_3: array<Quad>;
// Each input, as it is read if it is the cells, 32 to a word.
@group(0) @binding(FIRST_INPUT) var<storage, read> words_0: array<u32>;
@group(0) @binding(FIRST_INPUT + 1) var<storage, read> words_1: array<u32>;
@group(0) @binding(FIRST_INPUT + 2) var<storage, read> words_2: array<u32>;
@group(0) @binding(FIRST_INPUT + 3) var<storage, read> words_3: array<u32>;

// The index of a quad of row `y` in an input that has a word for each point.
fn quad_index(input: u32, quad: u32, y: u32) -> u32 {
    return input_index(input, vec2(4u * quad, y)) >> 2u;
}

// The index of the word that holds a quad of row `y`, in an input that is the cells.
fn word_index(input: u32, quad: u32, y: u32) -> u32 {
    return input_index(input, vec2(quad >> 3u, y));
}

// A quad's cells, as 0 or 1, from the word that holds them.
fn cells_in(word: u32, quad: u32) -> Quad {
    return bitcast<Quad>((Unsigned(word) >> (quad_columns(quad) & Unsigned(31u))) & Unsigned(1u)) * ONES;
}

// The places, from 0 to 1, of these columns or rows in a grid that has `count` of them.
fn place_of(indices: Unsigned, count: u32) -> Quad {
    return bitcast<Quad>(ratio_of(indices, Unsigned(count - 1u)));
}

// The slope of the first input, in degrees. The gradient is that of `common/gradient`.
fn slope(quad: u32, y: u32) -> Quad {
    let columns = quad_columns(quad);
    let last = band.size - 1u;
    let is_first = columns == Unsigned(0u);
    let is_last = columns == Unsigned(last.x);
    let here = quads_0[quad_index(0u, quad, y)];
    let before = quads_0[quad_index(0u, max(quad, 1u) - 1u, y)].w;
    let after = quads_0[quad_index(0u, min(quad + 1u, last.x >> 2u), y)].x;
    let west = select(Quad(before, here.xyz), here, is_first) >> Unsigned(2u);
    let east = select(Quad(here.yzw, after), here, is_last) >> Unsigned(2u);
    let north = quads_0[quad_index(0u, quad, max(y, 1u) - 1u)] >> Unsigned(2u);
    let south = quads_0[quad_index(0u, quad, min(y + 1u, last.y))] >> Unsigned(2u);
    let eastwards = (east - west) * (1 + Quad(is_first | is_last));
    let southwards = (south - north) * (1 + i32(y == 0u || y == last.y));
    let run = u32(params.half_cell);
    return Quad(
        angle(hypot(vec2(eastwards.x, southwards.x)), run),
        angle(hypot(vec2(eastwards.y, southwards.y)), run),
        angle(hypot(vec2(eastwards.z, southwards.z)), run),
        angle(hypot(vec2(eastwards.w, southwards.w)), run),
    );
}

fn entries_at(indices: Unsigned) -> Quad {
    return Quad(list[indices.x], list[indices.y], list[indices.z], list[indices.w]);
}

// The curve whose table starts at this index of the list, at a fraction of CURVE_ONE. It is a parabola through three
// entries.
fn curve_at(table: u32, fraction: Quad) -> Quad {
    let indices = table + bitcast<Unsigned>(fraction >> Unsigned(20u));
    let within = fraction & Quad(0xfffff);
    let first = entries_at(indices);
    let second = entries_at(indices + 1u);
    let bend = 2 * second - first - entries_at(indices + 2u);
    let twice_the_rise = 2 * (second - first) + ((bend * (0x100000 - within)) >> Unsigned(20u));
    return first + high_product(within * 2048, twice_the_rise);
}

// `size` to the power `exponent`, as 2 to the power of `exponent` times the logarithm of `size`, which must not be 0.
fn power_by_logarithm(size: Unsigned, exponent: Quad) -> Unsigned {
    let zeros = countLeadingZeros(size) & Unsigned(31u);
    let log_whole = 15 - bitcast<Quad>(zeros);
    let log_fraction = curve_at(params.curves, bitcast<Quad>((size << zeros) >> Unsigned(1u)) - CURVE_ONE);
    // The product's low bits give its fraction, and a guess at it then gives its whole part.
    let wrapped = exponent * log_whole * 16384 + wrapped_product(log_fraction, log_fraction >> FRACTION_BITS, exponent);
    let fraction = wrapped & Quad(CURVE_ONE - 1);
    let guess = Guess(exponent) / 65536.0 * (Guess(log_whole) + Guess(log_fraction) / f32(CURVE_ONE));
    let whole = Quad(round(clamp(guess, Guess(-64.0), Guess(64.0)) - Guess(fraction) / f32(CURVE_ONE)));

    let mantissa = bitcast<Unsigned>(curve_at(params.curves + CURVE_ENTRIES, fraction)) + u32(CURVE_ONE);
    let shift = bitcast<Unsigned>(14 - whole) & Unsigned(31u);
    let shifted = (mantissa + ((Unsigned(1u) << shift) >> Unsigned(1u))) >> shift;
    return select(select(shifted, Unsigned(0u), whole < Quad(-17)), Unsigned(GREATEST_MAGNITUDE), whole > Quad(14));
}

fn power(base: Quad, exponent: Quad) -> Quad {
    let is_whole = (exponent & FRACTIONS) == ZEROS;
    let close = power_by_logarithm(max(magnitude(base), Unsigned(1u)), exponent);
    let size = select(close, nearest_whole(close), is_whole & ((base & FRACTIONS) == ZEROS) & (exponent > ZEROS));
    var value = with_sign(size, (base < ZEROS) & is_true(exponent & ONES));
    value = select(value, ZEROS, (base < ZEROS) & !is_whole);
    value = select(value, select(truth(exponent == ZEROS), Quad(HIGHEST), exponent < ZEROS), base == ZEROS);
    value = select(value, base, exponent == ONES);
    return select(value, product(base, base), exponent == 2 * ONES);
}

// An alarm that is raised where `value` is at an end of the range, and where an earlier alarm is.
fn alarm(value: Quad, earlier: Quad) -> Quad {
    return earlier | Quad(magnitude(value) >= Unsigned(HIGHEST));
}

// Records whether an alarm is raised. The last quad of a row may reach past the grid, and those points do not count.
fn report(raised: Quad, quad: u32) {
    note_saturation(any(is_true(raised) & (quad_columns(quad) < Unsigned(band.size.x))));
}

#generated
// This stand-in is the formula whose value is its first number.
fn new_quad(quad: u32, y: u32) -> Quad {
    return Quad(list[NUMBERS]);
}
