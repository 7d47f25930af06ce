// The bindings of a pass over a field, and the arithmetic that the terrain kernels share.
// Twin of `src/cpu/field.rs`.

const WHOLE = 65536u;

@group(0) @binding(2) var<storage, read> source: array<i32>;
@group(0) @binding(3) var<storage, read_write> result: array<i32>;
@group(0) @binding(4) var<storage, read_write> second: array<i32>;

fn source_word(word: u32, y: u32) -> i32 {
    return source[y * band.pitches.x + word - band.source_origin];
}

// A point outside the source repeats the nearest.
fn source_place(at: vec2<i32>) -> vec2<u32> {
    return vec2<u32>(clamp(at, vec2(0), vec2<i32>(band.source_size) - 1));
}

fn source_at(at: vec2<i32>) -> i32 {
    return source_word(source_place(at).x, source_place(at).y);
}

fn second_at(at: vec2<u32>) -> i32 {
    return second[at.y * band.pitches.y + at.x - band.second_origin];
}

fn result_index(word: u32, y: u32) -> u32 {
    return y * band.pitches.z + word - band.result_origin;
}

// The point that an invocation works out. A spare one's y is at least `band.end_row`.
fn point_of(invocation: u32) -> vec2<u32> {
    return vec2(strip_of(invocation).column, strip_of(invocation).top);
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
    let shift = 17u - min(countLeadingZeros(span), 17u);
    let t = ((min(above(value, low), span) >> shift) << 15u) / (span >> shift);
    return (((t * t) >> 15u) * (3u * 32768u - 2u * t)) >> 14u;
}

// The number of bits by which a vector must shrink for its squared length to fit.
fn excess_bits(v: vec3<i32>) -> u32 {
    return 18u - min(countLeadingZeros(u32(abs(v.x) | abs(v.y) | abs(v.z))), 18u);
}

// Half the rise over a point's two neighbours, eastwards and southwards. At the border it is of the one.
fn half_gradient(at: vec2<i32>) -> vec2<i32> {
    let after = vec2(source_at(at + vec2(1, 0)), source_at(at + vec2(0, 1))) >> vec2(2u);
    let before = vec2(source_at(at - vec2(1, 0)), source_at(at - vec2(0, 1))) >> vec2(2u);
    return (after - before) * (1 + vec2<i32>(source_place(at + 1) - source_place(at - 1) == vec2(1u)));
}
