// Reading the source between its points. Twin of `src/compute/cpu/sampling.rs`.

// How far a Catmull-Rom curve lies under the straight line between the middle two values.
// It runs straight at the ends of the grid.
fn sag(values: vec4<i32>, first: i32, last: i32, share: u32) -> i32 {
    // In eighths, so that the bends fit.
    let eighths = values >> vec4(3u);
    let bends = select(vec2(0), eighths.xy - 2 * eighths.yz + eighths.zw, vec2(0 < first, first + 1 < last));
    return lerp(0, lerp(bends.x, bends.y, share), (share * (WHOLE - share)) >> 14u);
}

// That curve at a position in fixed point, held between the middle two values so that a mask stays in 0 to 1.
fn bounded_cubic(values: vec4<i32>, position: i32, last: i32) -> i32 {
    let share = u32(position) % WHOLE;
    let under = sag(values, position >> 16u, last, share);
    let held = clamp(lerp(values.y, values.z, share), LOWEST + max(under, 0), HIGHEST + min(under, 0));
    return clamp(held - under, min(values.y, values.z), max(values.y, values.z));
}

// Four points in a line, of which `at` is the second.
fn source_line(at: vec2<i32>, step: vec2<i32>) -> vec4<i32> {
    return vec4(source_at(at - step), source_at(at), source_at(at + step), source_at(at + 2 * step));
}

// At a position in fixed point that lies on the source.
fn source_sample(position: vec2<i32>) -> i32 {
    let last = vec2<i32>(input_size(0u)) - 1;
    var rows: vec4<i32>;
    for (var row = 0; row < 4; row++) {
        let values = source_line((position >> vec2(16u)) + vec2(0, row - 1), vec2(1, 0));
        rows = vec4(rows.yzw, bounded_cubic(values, position.x, last.x));
    }
    return bounded_cubic(rows, position.y, last.y);
}
