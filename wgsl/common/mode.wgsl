// The ways in which an op can combine a new value with a field's old one, such as by adding. Values are in fixed
// point. This gives the same values as `src/ops/mode.rs`.

#import common/field

// The indices of the variants of `Mode`. Any other index replaces the old value.
const ADD = 0u;
const SUBTRACT = 1u;
const MULTIPLY = 2u;
const MIN = 3u;
const MAX = 4u;

// Combines two values. `x` is the result, clamped to the range of fixed point, and `y` is 1 if it had to be clamped.
fn saturating(mode: u32, old: i32, other: i32) -> vec2<i32> {
    if mode == ADD {
        let clamped = clamp(old, LOWEST - min(other, 0), HIGHEST - max(other, 0));
        return vec2(clamped + other, i32(clamped != old));
    }
    if mode == SUBTRACT {
        let clamped = clamp(old, LOWEST + max(other, 0), HIGHEST + min(other, 0));
        return vec2(clamped - other, i32(clamped != old));
    }
    if mode == MULTIPLY {
        // WGSL has no 64-bit integers, so this is long multiplication of the whole parts and the fractions.
        let high = vec2(old, other) >> vec2(16u);
        let low = vec2(old, other) & vec2(0xffff);
        let high_by_low = high.x * low.y + i32((u32(low.x) * u32(low.y)) >> 16u);
        let middle = low.x * high.y + (high_by_low & 0xffff);
        let whole = high.x * high.y + (high_by_low >> 16u) + (middle >> 16u);
        let fits = whole == clamp(whole, -32768, 32767);
        return select(vec2(select(HIGHEST, LOWEST, whole < 0), 1), vec2(whole * 65536 + (middle & 0xffff), 0), fits);
    }
    return vec2(select(select(other, max(old, other), mode == MAX), min(old, other), mode == MIN), 0);
}

// Combines two values, and records it if the result had to be clamped to the range of fixed point.
fn combined(mode: u32, old: i32, other: i32) -> i32 {
    let outcome = saturating(mode, old, other);
    note_saturation(outcome.y == 1);
    return outcome.x;
}
