// Bilinear resampling, with the corners of both grids together.

@compute @workgroup_size(WORKGROUP)
fn resample(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        let scaled = at * (input_size(0u) - 1u);
        let corner = vec2<i32>(scaled / (band.size - 1u));
        let share = ((scaled % (band.size - 1u)) << vec2(16u)) / (band.size - 1u);
        let north = lerp(source_at(corner), source_at(corner + vec2(1, 0)), share.x);
        let south = lerp(source_at(corner + vec2(0, 1)), source_at(corner + 1), share.x);
        result[result_index(at)] = lerp(north, south, share.y);
    }
}
