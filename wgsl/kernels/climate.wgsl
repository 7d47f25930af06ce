// A climate's opacities of slope, rock, sand and snow, as the four bytes of each word. Twin of
// `src/art/land/climate.rs`.

#import common/field
#import common/points
#import common/lattice

#input 0 heights
// The weights of grass, slope and rock, as bytes.
#input 1 splat

struct Zones {
    // The heights between which sand ends.
    beach: vec2<i32>,
    // The heights between which the ground turns bare.
    tree_line: vec2<i32>,
    // The heights between which the ground turns white.
    snow_line: vec2<i32>,
    noise_key: vec2<u32>,
    // The distance from one point to the next, in 65,536ths of a patch of the noise.
    noise_step: u32,
    // How far noise and steepness can raise the tree line and the snow line, in raw heights.
    raggedness: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Zones;

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let height = heights_at(vec2<i32>(at));
    let weights = vec4<u32>(bytes_of(u32(splat_at(vec2<i32>(at)))));
    let grass = weights.x;
    let rock = weights.z;
    let noise = lattice_noise(params.noise_key, (at * params.noise_step) >> vec2(8u)).x;
    let lowering = part_of(params.raggedness, u32(noise + 128) * 128u + (255u - grass) * 64u);
    let effective_height = height - bitcast<i32>(min(lowering + part_of(params.raggedness, rock * 256u), above(height, LOWEST)));
    let sand = select(WHOLE - ramp(height, params.beach.x, params.beach.y), 0u, height >= params.beach.y);
    let bare = part_of(255u, ramp(effective_height, params.tree_line.x, params.tree_line.y));
    // Snow slides off cliffs.
    let snow_cover = 255u - min(2u * (max(rock, 100u) - 100u), 255u);
    let snow = part_of(snow_cover, ramp(effective_height, params.snow_line.x, params.snow_line.y));
    return bitcast<i32>(dot(vec4(255u - grass, max(rock, bare), part_of(255u - rock, sand), snow), vec4(1u, 0x100u, 0x10000u, 0x1000000u)));
}
