// Rough logarithms and square roots, which are the same on every GPU, as WGSL's own are not. This gives the same
// values as `src/compute/cpu/arithmetic.rs`.

// An approximate base-2 logarithm of a positive number, with 23 bits of fraction. It is the bits of the number as an
// `f32`, less those of 1.0, so it is straight between powers of two. The conversion to `f32` is exact up to 2^24.
fn log_of(number: i32) -> u32 {
    return bitcast<u32>(f32(number)) - 0x3f800000u;
}

// About 16 times the square root of the number whose `log_of` is `logarithm`. It halves the logarithm, and shifts the
// mantissa of that half, with its leading 1, by the exponent.
fn root(logarithm: u32) -> u32 {
    return (((logarithm >> 1u) & 0x7fffffu) | 0x800000u) >> (19u - (logarithm >> 24u));
}
