// Catmull-Rom resampling, with the corners of both grids together.

// The straight line between the middle two values, less a parabola that the outer two bend.
// It runs straight at the ends of the grid.
fn cubic(values: vec4<i32>, first: i32, last: i32, share: u32) -> i32 {
    // In eighths, so that the bends fit.
    let eighths = values >> vec4(3u);
    let bends = select(vec2(0), eighths.xy - 2 * eighths.yz + eighths.zw, vec2(0 < first, first + 1 < last));
    let sag = lerp(0, lerp(bends.x, bends.y, share), (share * (WHOLE - share)) >> 14u);
    let straight = lerp(values.y, values.z, share);
    let held = clamp(straight, LOWEST + max(sag, 0), HIGHEST + min(sag, 0));
    note_saturation(held != straight);
    return held - sag;
}

fn across(west: vec2<i32>, last: i32, share: u32) -> i32 {
    let values = vec4(
        source_at(west - vec2(1, 0)), source_at(west), source_at(west + vec2(1, 0)), source_at(west + vec2(2, 0)),
    );
    return cubic(values, west.x, last, share);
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
