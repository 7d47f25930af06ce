// Draws the texture of tiling noise that gives the ground, the water and the clouds their detail.
//
// A `period` is the number of the lattice's cells across the texture, and each `salt` gives other noise.

#import common/frame
#import common/hash

// A random number from 0 to 1 for a point of the lattice.
fn lattice(point: vec2<f32>, period: f32, salt: u32) -> f32 {
    let at = vec2<u32>(point + period) % u32(period);
    return f32(hash(vec2(salt, u32(period)), at.x, at.y, 0u) >> 8u) / 16777216.0;
}

// The height at `place` of a plane through a corner of the lattice, which slopes in a random direction.
fn ramp(corner: vec2<f32>, place: vec2<f32>, period: f32, salt: u32) -> f32 {
    let angle = 6.2832 * lattice(corner, period, salt);
    return dot(vec2(cos(angle), sin(angle)), place - corner);
}

// Gradient noise, from about -1 to 1.
fn noise(uv: vec2<f32>, period: f32, salt: u32) -> f32 {
    let place = uv * period;
    let corner = floor(place);
    let t = smoothstep(vec2(0.0), vec2(1.0), place - corner);
    let north = mix(ramp(corner, place, period, salt), ramp(corner + vec2(1.0, 0.0), place, period, salt), t.x);
    let south = mix(ramp(corner + vec2(0.0, 1.0), place, period, salt), ramp(corner + 1.0, place, period, salt), t.x);
    return 1.6 * mix(north, south, t.y);
}

// The sum of octaves of noise, from `period` to the finest that the texture holds. Each is `gain` times as strong
// as the one before.
fn fractal(uv: vec2<f32>, period: f32, gain: f32, salt: u32) -> f32 {
    var sum = 0.0;
    var weight = 1.0;
    for (var octave = period; octave <= 256.0; octave *= 2.0) {
        sum += weight * noise(uv, octave, salt);
        weight *= gain;
    }
    return sum * sqrt(1.0 - gain * gain);
}

// The relief of rock, from about 0 to 1: blocks and ledges, with finer roughness on them.
fn rock(uv: vec2<f32>) -> f32 {
    let broad = fractal(uv, 4.0, 0.56, 1u);
    return 0.5 + 0.62 * broad + 0.035 * sin(16.0 * broad);
}

@fragment
// A texel: a fine grain, then the relief of rock, and then that relief's gradient.
fn detail(in: Screen) -> @location(0) vec4<f32> {
    let here = rock(in.uv);
    return vec4(0.5 + 0.6 * fractal(in.uv, 16.0, 0.85, 3u), here, 0.5 + 7.0 * vec2(dpdx(here), dpdy(here)));
}
