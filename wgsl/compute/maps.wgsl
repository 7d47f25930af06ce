// Normal, splat and slope maps, as red, green and blue bytes.

struct Mapping {
    // Half the distance between neighbours, in raw heights.
    spacing: vec2<i32>,
    // 0 normal, 1 splat, 2 slope.
    kind: u32,
}

@group(0) @binding(1) var<uniform> params: Mapping;

fn shrunk(v: vec3<i32>) -> vec3<i32> {
    return v / (1 << excess_bits(v));
}

// East, north and up, with a length of 4096.
fn normal_at(at: vec2<i32>) -> vec3<i32> {
    let gradient = half_gradient(at);
    let east = shrunk(vec3(-gradient.x, params.spacing.x, 0)).xy;
    let north = shrunk(vec3(gradient.y, params.spacing.y, 0)).xy;
    let runs = max(vec2(east.y, north.y), vec2(1));
    let wide = vec3(east.x * runs.y, north.x * runs.x, runs.x * runs.y);
    // Grown first, so that a short one loses no precision.
    let normal = shrunk(wide * (1 << (max(countLeadingZeros(u32(abs(wide.x) | abs(wide.y) | wide.z)), 18u) - 18u)));
    return normal * 4096 / isqrt(dot(normal, normal));
}

fn texel(normal: vec3<i32>) -> vec3<i32> {
    let slope = 4096 - normal.z;
    let grass = clamp(255 - (slope * 1275 + 2048) / 4096, 0, 255);
    let rock = clamp((slope * 510 + 2048) / 4096 - 102, 0, 255);
    switch params.kind {
        case 0u: { return ((normal + 4096) * 255 + 4096) / 8192; }
        case 1u: { return vec3(grass, 255 - grass - rock, rock); }
        default: { return vec3((slope * 255 + 2048) / 4096); }
    }
}

@compute @workgroup_size(WORKGROUP)
fn map(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = point_of(id.x);
    if at.y < band.end_row {
        result[result_index(at.x, at.y)] = dot(texel(normal_at(vec2<i32>(at))), vec3(1, 256, 65536));
    }
}
