// Remap, clamp, terrace and falloff, in place; and resampling. See `Shaping` in `pass.rs` for the numbers.

struct Shaping {
    numbers: vec4<i32>,
    factor: vec2<u32>,
    kind: u32,
}

@group(0) @binding(1) var<uniform> params: Shaping;

fn shaped(height: i32, at: vec2<u32>) -> i32 {
    let n = params.numbers;
    switch params.kind {
        case 0u: {
            let rise = above(height, n.x);
            let fraction = select(scale_to(rise, params.factor.y - 1u), 0u, params.factor.y == 0u);
            return n.y + bitcast<i32>(min(rise * params.factor.x + fraction, above(n.z, n.y)));
        }
        case 1u: {
            return clamp(height, n.x, n.y);
        }
        case 2u: {
            let step = u32(n.x);
            let over = select(step - 1u - u32(~height) % step, u32(height) % step, height >= 0);
            let tread = i32(part_of(step, WHOLE - u32(n.y)) / 2u);
            let change = i32(part_of(step, ramp(i32(over), tread, n.x - tread))) - i32(over);
            return select(max(height, -0x7fffffff - 1 - min(change, 0)), min(height, 0x7fffffff - max(change, 0)), change > 0) + change;
        }
        default: {
            let last = vec2<i32>(band.size) - 1;
            let out = abs(2 * vec2<i32>(at) - last) * 16384 / last;
            return lerp(height, n.x, ramp(4 * select(isqrt(dot(out, out)), max(out.x, out.y), n.w == 1), n.y, n.z));
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn shape(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        result[result_index(at.x, at.y)] = shaped(result[result_index(at.x, at.y)], at);
    }
}

// Bilinear, with the corners of both grids together.
@compute @workgroup_size(WORKGROUP)
fn resample(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        let scaled = at * (band.source_size - 1u);
        let corner = vec2<i32>(scaled / (band.size - 1u));
        let share = ((scaled % (band.size - 1u)) << vec2(16u)) / (band.size - 1u);
        let north = lerp(source_at(corner), source_at(corner + vec2(1, 0)), share.x);
        result[result_index(at.x, at.y)] = lerp(north, lerp(source_at(corner + vec2(0, 1)), source_at(corner + 1), share.x), share.y);
    }
}
