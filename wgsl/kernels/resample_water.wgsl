// Lakes and rivers on a grid of another size. Twin of `src/art/land/resample_water.rs`, which explains the method.

#import common/band
#import common/field
#import common/points
#import common/mode

#input 0 terrain
// The water's depth.
#input 1 water

struct ResampleWater {
    // Whether the result is the height of the water's surface, and not its depth.
    is_surface: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: ResampleWater;

// Stands for the water level of a dry point. No ground is under it.
const DRY: i32 = LOWEST;

// Blends the values at a cell's corners, in reading order. `fraction` is the way east and south, in 65,536ths.
fn bilinear(values: vec4<i32>, fraction: vec2<u32>) -> i32 {
    return lerp(lerp(values.x, values.y, fraction.x), lerp(values.z, values.w, fraction.x), fraction.y);
}

// Blends two water levels. A dry point leaves the other's level as it is.
fn blend_levels(a: i32, b: i32, fraction: u32) -> i32 {
    if a == DRY || b == DRY {
        return max(a, b);
    }
    return lerp(a, b, fraction);
}

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let scaled = at * (input_size(0u) - 1u);
    let north_west = vec2<i32>(scaled / (band.size - 1u));
    let fraction = ((scaled % (band.size - 1u)) << vec2(16u)) / (band.size - 1u);
    var heights: vec4<i32>;
    var depths: vec4<i32>;
    var levels: vec4<i32>;
    for (var index = 0; index < 4; index++) {
        let corner = north_west + vec2(index & 1, index >> 1u);
        let height = terrain_at(corner);
        let depth = max(water_at(corner), 0);
        heights[index] = height;
        depths[index] = depth;
        levels[index] = select(DRY, saturating(ADD, height, depth).x, depth > 0);
    }
    let ground = bilinear(heights, fraction);
    let north = blend_levels(levels.x, levels.y, fraction.x);
    let south = blend_levels(levels.z, levels.w, fraction.x);
    let level = blend_levels(north, south, fraction.y);
    let depth = i32(min(above(level, ground), u32(bilinear(depths, fraction))));
    return select(depth, ground + depth, params.is_surface == 1u);
}
