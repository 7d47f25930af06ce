// A climate's opacities of slope, rock, sand and snow, from the heights and their splat map.

#import common/field
#import common/points
#import common/lattice

struct Zones {
    // The heights over which sand ends, and over which bare rock and snow begin.
    beach: vec2<i32>,
    tree_line: vec2<i32>,
    snow_line: vec2<i32>,
    noise_key: vec2<u32>,
    noise_step: u32,
    // How far noise and steepness can raise those two lines.
    raggedness: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Zones;

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let height = source_at(vec2<i32>(at));
    let weights = vec4<u32>(bytes_of(u32(second_at(vec2<i32>(at)))));
    let grass = weights.x;
    let rock = weights.z;
    let noise = lattice_noise(params.noise_key, (at * params.noise_step) >> vec2(8u)).x;
    let lowered = part_of(params.raggedness, u32(noise + 128) * 128u + (255u - grass) * 64u);
    let lifted = height - bitcast<i32>(min(lowered + part_of(params.raggedness, rock * 256u), above(height, LOWEST)));
    let sand = select(WHOLE - ramp(height, params.beach.x, params.beach.y), 0u, height >= params.beach.y);
    let bare = part_of(255u, ramp(lifted, params.tree_line.x, params.tree_line.y));
    // Snow slides off cliffs.
    let holds = 255u - min(2u * (max(rock, 100u) - 100u), 255u);
    let snow = part_of(holds, ramp(lifted, params.snow_line.x, params.snow_line.y));
    return bitcast<i32>(dot(vec4(255u - grass, max(rock, bare), part_of(255u - rock, sand), snow), vec4(1u, 0x100u, 0x10000u, 0x1000000u)));
}
