// Normal, splat and slope maps, as red, green and blue bytes.

#import common/field
#import common/points

const NORMAL = 0u;
const SPLAT = 1u;
// A normal's length.
const UNIT = 4096;
// Grass is gone at a slope of 1 / GRASS_RATE. Rock starts there, and grows by ROCK_RATE of a byte to a unit.
const GRASS_RATE = 5;
const ROCK_RATE = 2;

struct Map {
    // Half the distance between neighbours, in raw heights.
    spacing: vec2<i32>,
    kind: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Map;

fn shrunk(v: vec3<i32>) -> vec3<i32> {
    return v / (1 << excess_bits(v));
}

// East, north and up, with a length of UNIT.
fn normal_at(at: vec2<i32>) -> vec3<i32> {
    let gradient = half_gradient(at);
    let east = shrunk(vec3(-gradient.x, params.spacing.x, 0)).xy;
    let north = shrunk(vec3(gradient.y, params.spacing.y, 0)).xy;
    let runs = max(vec2(east.y, north.y), vec2(1));
    let wide = vec3(east.x * runs.y, north.x * runs.x, runs.x * runs.y);
    // Grown first, so that a short one loses no precision.
    let room = max(countLeadingZeros(u32(abs(wide.x) | abs(wide.y) | wide.z)), 18u) - 18u;
    let normal = shrunk(wide * (1 << room));
    return normal * UNIT / isqrt(dot(normal, normal));
}

fn to_byte(value: i32) -> i32 {
    return (value * 255 + UNIT / 2) / UNIT;
}

fn texel(normal: vec3<i32>) -> vec3<i32> {
    let slope = UNIT - normal.z;
    let grass = clamp(255 - to_byte(GRASS_RATE * slope), 0, 255);
    let rock = clamp(to_byte(ROCK_RATE * slope) - 255 * ROCK_RATE / GRASS_RATE, 0, 255);
    switch params.kind {
        case NORMAL: { return ((normal + UNIT) * 255 + UNIT) / (2 * UNIT); }
        case SPLAT: { return vec3(grass, 255 - grass - rock, rock); }
        default: { return vec3(to_byte(slope)); }
    }
}

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    return dot(texel(normal_at(vec2<i32>(at))), vec3(1, 256, 65536));
}
