// The ways in which two values make one. Twin of `src/ops/mode.rs`.

const ADD = 0u;
const SUBTRACT = 1u;
const MULTIPLY = 2u;
const MIN = 3u;
const MAX = 4u;

// The result, held to the range of fixed point, and 1 if it had to be.
fn saturating(mode: u32, old: i32, other: i32) -> vec2<i32> {
    if mode == ADD {
        let held = clamp(old, LOWEST - min(other, 0), HIGHEST - max(other, 0));
        return vec2(held + other, i32(held != old));
    }
    if mode == SUBTRACT {
        let held = clamp(old, LOWEST + max(other, 0), HIGHEST + min(other, 0));
        return vec2(held - other, i32(held != old));
    }
    if mode == MULTIPLY {
        let high = vec2(old, other) >> vec2(16u);
        let low = vec2(old, other) & vec2(0xffff);
        let first = high.x * low.y + i32((u32(low.x) * u32(low.y)) >> 16u);
        let middle = low.x * high.y + (first & 0xffff);
        let whole = high.x * high.y + (first >> 16u) + (middle >> 16u);
        let fits = whole == clamp(whole, -32768, 32767);
        return select(vec2(select(HIGHEST, LOWEST, whole < 0), 1), vec2(whole * 65536 + (middle & 0xffff), 0), fits);
    }
    return vec2(select(select(other, max(old, other), mode == MAX), min(old, other), mode == MIN), 0);
}

fn combined(mode: u32, old: i32, other: i32) -> i32 {
    let outcome = saturating(mode, old, other);
    note_saturation(outcome.y == 1);
    return outcome.x;
}
