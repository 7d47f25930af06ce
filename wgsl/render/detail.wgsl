// The generated texture of the ground, which tiles.

#import common/frame
#import common/hash

fn lattice(point: vec2<f32>, period: f32, salt: u32) -> f32 {
    let at = vec2<u32>(point + period) % u32(period);
    return f32(hash(vec2(salt, u32(period)), at.x, at.y, 0u) >> 8u) / 16777216.0;
}

fn ramp(corner: vec2<f32>, place: vec2<f32>, period: f32, salt: u32) -> f32 {
    let angle = 6.2832 * lattice(corner, period, salt);
    return dot(vec2(cos(angle), sin(angle)), place - corner);
}

// Gradient noise, about -1 to 1.
fn noise(uv: vec2<f32>, period: f32, salt: u32) -> f32 {
    let place = uv * period;
    let corner = floor(place);
    let t = smoothstep(vec2(0.0), vec2(1.0), place - corner);
    let north = mix(ramp(corner, place, period, salt), ramp(corner + vec2(1.0, 0.0), place, period, salt), t.x);
    let south = mix(ramp(corner + vec2(0.0, 1.0), place, period, salt), ramp(corner + 1.0, place, period, salt), t.x);
    return 1.6 * mix(north, south, t.y);
}

// Octaves from `period` to the finest that the texture holds, each `gain` times the last.
fn fractal(uv: vec2<f32>, period: f32, gain: f32, salt: u32) -> f32 {
    var sum = 0.0;
    var weight = 1.0;
    for (var octave = period; octave <= 256.0; octave *= 2.0) {
        sum += weight * noise(uv, octave, salt);
        weight *= gain;
    }
    return sum * sqrt(1.0 - gain * gain);
}

// Blocks and ledges, with finer roughness on them.
fn rock(uv: vec2<f32>) -> f32 {
    let broad = fractal(uv, 4.0, 0.56, 1u);
    return 0.5 + 0.62 * broad + 0.035 * sin(16.0 * broad);
}

@fragment
fn detail(in: Screen) -> @location(0) vec4<f32> {
    let here = rock(in.uv);
    return vec4(0.5 + 0.6 * fractal(in.uv, 16.0, 0.85, 3u), here, 0.5 + 7.0 * vec2(dpdx(here), dpdy(here)));
}
