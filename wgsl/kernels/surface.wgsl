// An asteroid's texture: a bevelled, faceted and pocked rock, lit from one side and scorched around its craters.
// Twin of `src/art/surface.rs`, which explains the method and the parameters. Fractions and slopes are in 256ths,
// and the other numbers were chosen by eye.

#import common/field
#import common/hash
#import common/points

// Each pixel's distance inside the body's outline.
#input 0 depths

struct Surface {
    corner: vec2<i32>,
    key: vec2<u32>,
    colour: vec3<i32>,
    step: i32,
    light: vec2<i32>,
    radius: i32,
    crater_count: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Surface;
// Each crater's x, y and radius, and then 1 if a charge made it.
@group(0) @binding(LIST) var<storage, read> craters: array<vec4<i32>>;

// A distance that is added to every place to make it positive, so that division rounds down.
const SHIFT = 16384;

// Four random bytes for a cell of a lattice. Each `draw` gives other bytes.
fn bytes(cell: vec2<i32>, draw: u32) -> vec4<i32> {
    return vec4<i32>((vec4(hash(params.key, u32(cell.x), u32(cell.y), draw)) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u));
}

// Four smooth noises from -128 to 127, on a lattice whose cells are `side` wide.
fn noise(place: vec2<i32>, side: i32, draw: u32) -> vec4<i32> {
    let cell = (place + SHIFT) / side;
    let t = (place + SHIFT - cell * side) * 256 / side;
    let north = bytes(cell, draw) * (256 - t.x) + bytes(cell + vec2(1, 0), draw) * t.x;
    let south = bytes(cell + vec2(0, 1), draw) * (256 - t.x) + bytes(cell + 1, draw) * t.x;
    return ((north * (256 - t.y) + south * t.y) >> vec4(16u)) - 128;
}

// Four random values from -128 to 127, which are the same all over one facet. The facets are the Voronoi cells of
// points about `side` apart.
fn facet(place: vec2<i32>, side: i32, draw: u32) -> vec4<i32> {
    let home = (place + SHIFT) / side;
    var least = HIGHEST;
    var nearest = vec4(0);
    for (var index = 0; index < 9; index++) {
        let cell = home + vec2(index % 3, index / 3) - 1;
        let drawn = bytes(cell, draw);
        let to = cell * side + ((drawn.xy * side) >> vec2(8u)) - place - SHIFT;
        nearest = select(nearest, drawn - 128, dot(to, to) < least);
        least = min(least, dot(to, to));
    }
    return nearest;
}

// The slope of an old impact: a bowl, then a raised rim. About half of the cells of a lattice `side` wide have one.
fn pock(place: vec2<i32>, side: i32, draw: u32) -> vec2<i32> {
    let cell = (place + SHIFT) / side;
    let drawn = bytes(cell, draw);
    let away = place + SHIFT - cell * side - (((drawn.xy + 256) * side) / 768);
    let radius = side * (drawn.z + 128) / 1600;
    let from_centre = isqrt(dot(away, away)) * 256 / radius;
    let steepness = select(max(340 - from_centre, 0) * 2, -230, from_centre < 256);
    return select(vec2(0), away * steepness / radius, drawn.w < 120);
}

// One pixel's red, green, blue and alpha, as the bytes of a word.
fn shade(pixel: vec2<i32>) -> u32 {
    let depth = depths_at(pixel);
    let place = params.corner + pixel * params.step;
    let radius = params.radius;
    let grain = noise(place, 44, 0u);
    let broad = noise(place, radius / 3 + 120, 1u);
    let bent = place + (noise(place, 170, 2u).xy >> vec2(2u)) + (grain.zw >> vec2(4u));
    let large = facet(bent, radius / 4 + 170, 3u);
    let small = facet(bent, radius / 14 + 80, 4u);

    let west_east = depths_at(pixel - vec2(2, 0)) - depths_at(pixel + vec2(2, 0));
    let outward = vec2(west_east, depths_at(pixel - vec2(0, 2)) - depths_at(pixel + vec2(0, 2))) * 64 / params.step;
    let bevel = clamp(256 - (depth + large.x * radius / 2000) * 256 / (radius / 3 + 30), 0, 256);
    let slope = outward * (bevel * bevel / 190) / 256 + clamp(place * 120 / radius, vec2(-256), vec2(256))
        + large.zw / 2 + small.zw / 5 + pock(bent, radius / 2 + 260, 5u) + pock(bent, radius / 6 + 170, 6u) / 2;
    let lit = max((dot(slope, params.light) * 3 / 4 + 44000) / isqrt(dot(slope, slope) + 65536), 0);

    var burn = 0;
    var ember = 0;
    for (var index = 0u; index < params.crater_count; index++) {
        let crater = craters[index];
        let away = isqrt(dot(place - crater.xy, place - crater.xy));
        let heat = clamp(540 + broad.z + grain.y / 2 - away * 256 / crater.z, 0, 256);
        burn = max(burn, heat);
        ember = max(ember, crater.w * heat * clamp(200 + grain.x - 4 * depth, 0, 256) / 256);
    }
    let tint = 256 + broad.x / 4 + large.y / 10 + grain.x / 7 + vec3(broad.y, 0, -broad.y) / 6;
    let albedo = params.colour * tint / 256;
    let light = vec3(52, 56, 84) + vec3(290, 280, 250) * lit / 256;
    let colour = albedo * light / 256 * (256 - burn * 3 / 4) / 256 + vec3(255, 110, 24) * ember / 256;
    let rgba = vec4<u32>(clamp(vec4(colour, depth * 255 / params.step + 128), vec4(0), vec4(255)));
    return select(0u, rgba.x | (rgba.y << 8u) | (rgba.z << 16u) | (rgba.w << 24u), depth > -2 * params.step);
}

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    return bitcast<i32>(shade(vec2<i32>(at)));
}
