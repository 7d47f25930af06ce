// Normal, splat and slope maps of a heightmap, with red, green and blue bytes in each word. Twin of
// `src/art/maps.rs`.

#import common/field
#import common/points
#import common/gradient

#input 0 heights

// The kinds of map. Any other kind is a slope map.
const NORMAL = 0u;
const SPLAT = 1u;
// The whole number that stands for 1, which is a normal's length.
const UNIT = 4096;
// In a splat map, grass is gone at a slope of 1 / GRASS_RATE.
const GRASS_RATE = 5;
// Rock starts where grass is gone, and grows this many times as fast as the slope.
const ROCK_RATE = 2;

struct Map {
    // Half the distance between neighbours, in raw heights.
    spacing: vec2<i32>,
    kind: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Map;

// The values that `half_gradient` reads.
fn sampled_at(point: vec2<i32>) -> i32 {
    return heights_at(point);
}

// A vector divided by a power of two, so that its squared length fits in 32 bits.
fn shrunk(v: vec3<i32>) -> vec3<i32> {
    return v / (1 << excess_bits(v));
}

// The normal's parts east, north and up, with a length of UNIT.
fn normal_at(at: vec2<i32>) -> vec3<i32> {
    let gradient = half_gradient(at);
    let east = shrunk(vec3(-gradient.x, params.spacing.x, 0)).xy;
    let north = shrunk(vec3(gradient.y, params.spacing.y, 0)).xy;
    let runs = max(vec2(east.y, north.y), vec2(1));
    let wide = vec3(east.x * runs.y, north.x * runs.x, runs.x * runs.y);
    // A short vector is scaled up first, so that it loses no precision.
    let spare_bits = max(countLeadingZeros(u32(abs(wide.x) | abs(wide.y) | wide.z)), 18u) - 18u;
    let normal = shrunk(wide * (1 << spare_bits));
    return normal * UNIT / isqrt(dot(normal, normal));
}

// Scales a value from 0 to UNIT to a byte.
fn to_byte(value: i32) -> i32 {
    return (value * 255 + UNIT / 2) / UNIT;
}

// The map's red, green and blue for ground with this normal.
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
