// Bilinear resampling, with the corners of both grids together.

#import common/field
#import common/points

fn blend(a: i32, b: i32, share: u32, as_bytes: bool) -> i32 {
    let shifts = vec4(0u, 8u, 16u, 24u);
    let sums = ((vec4(a) >> shifts) & vec4(255)) * i32(WHOLE - share) + ((vec4(b) >> shifts) & vec4(255)) * i32(share);
    return select(lerp(a, b, share), dot(((sums + 32768) >> vec4(16u)) << shifts, vec4(1)), as_bytes);
}

fn resampled(at: vec2<u32>, as_bytes: bool) -> i32 {
    let scaled = at * (input_size(0u) - 1u);
    let corner = vec2<i32>(scaled / (band.size - 1u));
    let share = ((scaled % (band.size - 1u)) << vec2(16u)) / (band.size - 1u);
    let north = blend(source_at(corner), source_at(corner + vec2(1, 0)), share.x, as_bytes);
    let south = blend(source_at(corner + vec2(0, 1)), source_at(corner + 1), share.x, as_bytes);
    return blend(north, south, share.y, as_bytes);
}

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    return resampled(at, false);
}

@compute @workgroup_size(WORKGROUP)
fn bytes(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        result[result_index(vec2(strip.column, y))] = resampled(vec2(strip.column, y), true);
    }
}
