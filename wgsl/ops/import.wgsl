// Catmull-Rom resampling, with the corners of both grids together.

#import common/field
#import common/points
#import common/sampling

fn cubic(values: vec4<i32>, first: i32, last: i32, share: u32) -> i32 {
    let under = sag(values, first, last, share);
    let straight = lerp(values.y, values.z, share);
    let held = clamp(straight, LOWEST + max(under, 0), HIGHEST + min(under, 0));
    note_saturation(held != straight);
    return held - under;
}

fn across(west: vec2<i32>, last: i32, share: u32) -> i32 {
    return cubic(source_line(west, vec2(1, 0)), west.x, last, share);
}

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let scaled = at * (input_size(0u) - 1u);
    let last = vec2<i32>(input_size(0u)) - 1;
    let corner = vec2<i32>(scaled / (band.size - 1u));
    let share = ((scaled % (band.size - 1u)) << vec2(16u)) / (band.size - 1u);
    let rows = vec4(
        across(corner - vec2(0, 1), last.x, share.x), across(corner, last.x, share.x),
        across(corner + vec2(0, 1), last.x, share.x), across(corner + vec2(0, 2), last.x, share.x),
    );
    return cubic(rows, corner.y, last.y, share.y);
}
