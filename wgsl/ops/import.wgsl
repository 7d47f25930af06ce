// Resamples a heightmap to the result's size by Catmull-Rom curves. The corners of the two grids coincide. The twin
// of this shader is `Bicubic` in `src/ops/height/import.rs`.

#import common/field
#import common/points
#import common/sampling

#input 0 heightmap

fn sampled_at(point: vec2<i32>) -> i32 {
    return heightmap_at(point);
}

// The curve through four values, a `fraction` of the way between the middle two. Those have the indices `first` and
// `first + 1` in a line whose last index is `last`.
fn cubic(values: vec4<i32>, first: i32, last: i32, fraction: u32) -> i32 {
    let under = sag(values, first, last, fraction);
    let straight = lerp(values.y, values.z, fraction);
    let clamped = clamp(straight, LOWEST + max(under, 0), HIGHEST + min(under, 0));
    note_saturation(clamped != straight);
    return clamped - under;
}

// The curve along a row of the heightmap, a `fraction` of the way from the pixel `west` to the next.
fn across(west: vec2<i32>, last: i32, fraction: u32) -> i32 {
    return cubic(sampled_line(west, vec2(1, 0)), west.x, last, fraction);
}

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let scaled = at * (input_size(0u) - 1u);
    let last = vec2<i32>(input_size(0u)) - 1;
    let corner = vec2<i32>(scaled / (band.size - 1u));
    let fraction = ((scaled % (band.size - 1u)) << vec2(16u)) / (band.size - 1u);
    let rows = vec4(
        across(corner - vec2(0, 1), last.x, fraction.x), across(corner, last.x, fraction.x),
        across(corner + vec2(0, 1), last.x, fraction.x), across(corner + vec2(0, 2), last.x, fraction.x),
    );
    return cubic(rows, corner.y, last.y, fraction.y);
}
