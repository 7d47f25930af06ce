// The floor of a square root, for n below 2^31. The float is only a guess, which integers settle.
fn isqrt(n: i32) -> i32 {
    let guess = u32(sqrt(f32(n)));
    return i32(guess + u32((guess + 1u) * (guess + 1u) <= u32(n)) - u32(guess * guess > u32(n)));
}
