// Bilinear resampling, with the corners of both grids together.

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let scaled = at * (input_size(0u) - 1u);
    let corner = vec2<i32>(scaled / (band.size - 1u));
    let share = ((scaled % (band.size - 1u)) << vec2(16u)) / (band.size - 1u);
    let north = lerp(source_at(corner), source_at(corner + vec2(1, 0)), share.x);
    let south = lerp(source_at(corner + vec2(0, 1)), source_at(corner + 1), share.x);
    return lerp(north, south, share.y);
}
