// Lays four materials over a colour. Twin of `src/art/land/coat.rs`, which explains looks, mottle and bands.

#import common/field
#import common/points
#import common/lattice

// The opacities of the four materials, as bytes.
#input 0 opacity_bytes
#input 1 heights

struct Coat {
    // The four materials' looks. Each is red, green and blue, then four bits of mottle and four of bands.
    looks: vec4<u32>,
    // For each of three octaves, the distance from one point to the next in 65,536ths of a patch.
    noise_steps: vec4<u32>,
    noise_key: vec2<u32>,
    // A raw height that is shifted right by x and multiplied by y is in 65,536ths of a band.
    bands: vec2<u32>,
    // The look of the material that covers everything.
    first: u32,
    // Whether these four are laid straight over that material, and not over the colour so far.
    is_first: u32,
    // Whether any material has mottle or bands. If none has, the noise is skipped.
    varies: u32,
    // 255 in the byte of each opacity that is laid, and 0 in the others.
    laid_bytes: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Coat;

// A material's colour at a point. `light` and `warmth` are the noises of its mottle there, and `bed` is that of its
// bands.
fn varied(look: u32, light: i32, warmth: i32, bed: i32) -> vec3<i32> {
    let mottle = i32((look >> 24u) & 15u) * (light * vec3(8, 7, 6) + warmth * vec3(3, 1, -1));
    let change = mottle + i32(look >> 28u) * bed * vec3(6, 8, 9);
    return clamp((bytes_of(look).rgb * (65536 + change)) >> vec3(16u), vec3(0), vec3(255));
}

// One colour laid over another, with an opacity from 0 to 255.
fn over(under: vec3<i32>, colour: vec3<i32>, opacity: i32) -> vec3<i32> {
    // Multiplying by 257 and shifting divides by 255.
    return ((under * (255 - opacity) + colour * opacity + 128) * 257) >> vec3(16u);
}

fn octave(at: vec2<u32>, step: u32) -> vec4<i32> {
    return lattice_noise(params.noise_key, (at * step) >> vec2(8u));
}

fn new_value(at: vec2<u32>, so_far: i32) -> i32 {
    var noise = vec4(0);
    var bed = 0;
    if params.varies == 1u {
        let broad = octave(at, params.noise_steps.x);
        let middle = octave(at, params.noise_steps.y);
        noise = broad + middle + octave(at, params.noise_steps.z);
        let level = (bitcast<u32>(heights_at(vec2<i32>(at)) >> params.bands.x) * params.bands.y) >> 8u;
        let height = level + bitcast<u32>(2 * broad.w + (middle.w >> 1u));
        bed = lattice_noise(params.noise_key, vec2(height & 0xffffu, 0u)).x
            + lattice_noise(params.noise_key, vec2((height >> 2u) & 0xffffu, 0u)).y;
    }
    let opacities = bytes_of(bitcast<u32>(opacity_bytes_at(vec2<i32>(at))) & params.laid_bytes);
    var colour = select(bytes_of(u32(so_far)).rgb, varied(params.first, noise.w, noise.z, bed), params.is_first == 1u);
    colour = over(colour, varied(params.looks.x, noise.x, noise.y, bed), opacities.x);
    colour = over(colour, varied(params.looks.y, noise.y, noise.z, bed), opacities.y);
    colour = over(colour, varied(params.looks.z, noise.z, noise.w, bed), opacities.z);
    colour = over(colour, varied(params.looks.w, noise.w, noise.x, bed), opacities.w);
    return dot(colour, vec3(1, 256, 65536));
}
