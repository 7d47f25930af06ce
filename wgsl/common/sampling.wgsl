// Reads a kernel's first input between its points, by bicubic interpolation. This gives the same values as
// `src/compute/cpu/sampling.rs`. The importer defines
//
//     fn sampled_at(point: vec2<i32>) -> i32
//
// which reads that input at a point.

#import common/field

// How far a Catmull-Rom curve through four values lies under the straight line between the middle two, at a
// `fraction` (from 0 to WHOLE) of the way between them.
//
// The middle two have the indices `first` and `first + 1` in a line whose last index is `last`. The curve has no bend
// at either end of that line.
fn sag(values: vec4<i32>, first: i32, last: i32, fraction: u32) -> i32 {
    // A bend is a second difference. It is divided by 8, so that it cannot overflow.
    let eighths = values >> vec4(3u);
    let bends = select(vec2(0), eighths.xy - 2 * eighths.yz + eighths.zw, vec2(0 < first, first + 1 < last));
    return lerp(0, lerp(bends.x, bends.y, fraction), (fraction * (WHOLE - fraction)) >> 14u);
}

// The Catmull-Rom curve through the four values around a position in fixed point, in a line whose last index is
// `last`. It is clamped between the middle two values, so that a mask stays within 0 to 1.
fn bounded_cubic(values: vec4<i32>, position: i32, last: i32) -> i32 {
    let fraction = u32(position) % WHOLE;
    let under = sag(values, position >> 16u, last, fraction);
    let clamped = clamp(lerp(values.y, values.z, fraction), LOWEST + max(under, 0), HIGHEST + min(under, 0));
    return clamp(clamped - under, min(values.y, values.z), max(values.y, values.z));
}

// The input's values at four points in a line, `step` apart, of which `at` is the second.
fn sampled_line(at: vec2<i32>, step: vec2<i32>) -> vec4<i32> {
    return vec4(sampled_at(at - step), sampled_at(at), sampled_at(at + step), sampled_at(at + 2 * step));
}

// The input's value at a position in fixed point that lies on it, by `bounded_cubic` along both axes.
fn sample_bicubic(position: vec2<i32>) -> i32 {
    let last = vec2<i32>(input_size(0u)) - 1;
    var rows: vec4<i32>;
    for (var row = 0; row < 4; row++) {
        let values = sampled_line((position >> vec2(16u)) + vec2(0, row - 1), vec2(1, 0));
        rows = vec4(rows.yzw, bounded_cubic(values, position.x, last.x));
    }
    return bounded_cubic(rows, position.y, last.y);
}
