// Resizes a field by bilinear interpolation. The four corner points of the result are those of the original.
// The entry point `points` takes each word as one number, and `bytes` takes it as four, such as a colour's channels.

#import common/band
#import common/field
#import common/points
#input 0 original

// The value a fraction, from 0 to WHOLE, of the way from `a` to `b`. With `as_bytes`, each byte is blended separately.
fn blend(a: i32, b: i32, fraction: u32, as_bytes: bool) -> i32 {
    let shifts = vec4(0u, 8u, 16u, 24u);
    let a_bytes = (vec4(a) >> shifts) & vec4(255);
    let b_bytes = (vec4(b) >> shifts) & vec4(255);
    let sums = a_bytes * i32(WHOLE - fraction) + b_bytes * i32(fraction);
    let rounded = (sums + i32(WHOLE / 2u)) >> vec4(16u);
    return select(lerp(a, b, fraction), dot(rounded << shifts, vec4(1)), as_bytes);
}

// The value of one point of the result.
fn resampled(at: vec2<u32>, as_bytes: bool) -> i32 {
    let scaled = at * (input_size(0u) - 1u);
    let corner = vec2<i32>(scaled / (band.size - 1u));
    let fraction = ((scaled % (band.size - 1u)) << vec2(16u)) / (band.size - 1u);
    let north = blend(original_at(corner), original_at(corner + vec2(1, 0)), fraction.x, as_bytes);
    let south = blend(original_at(corner + vec2(0, 1)), original_at(corner + 1), fraction.x, as_bytes);
    return blend(north, south, fraction.y, as_bytes);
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
