// The textures, which all tile. Grass, slope and rock share their noise and borrow each other's colours,
// so that they match wherever they are blended.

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

// The instance picks the texture: grass, slope, rock or the dungeon's stone.
@fragment
fn material(in: Screen) -> @location(0) vec4<f32> {
    let broad = fractal(in.uv, 4.0, 0.55, 1u);
    let patches = fractal(in.uv, 10.0, 0.75, 2u);
    let grain = fractal(in.uv, 64.0, 0.85, 3u);

    let moss = vec3(0.060, 0.135, 0.030);
    let meadow = vec3(0.135, 0.225, 0.048);
    let earth = vec3(0.235, 0.185, 0.105);
    let granite = vec3(0.30, 0.285, 0.265);
    let grass = mix(moss, meadow, smoothstep(-0.9, 0.6, patches)) * (1.0 + 0.35 * grain);
    let scrub = mix(earth, mix(meadow, earth, 0.35), smoothstep(-0.1, 0.5, patches));
    let bank = mix(scrub, granite, smoothstep(0.25, 0.7, grain - 0.4 * patches)) * (1.0 + 0.25 * grain);
    let cracks = smoothstep(0.0, 0.22, abs(patches));
    let rock = mix(granite, earth, smoothstep(-0.2, 1.0, broad)) * (0.72 + 0.36 * cracks) * (1.0 + 0.4 * grain);

    let within = abs(fract(8.0 * in.uv) - 0.5) + 0.012 * grain;
    let mortar = smoothstep(0.43, 0.485, max(within.x, within.y));
    let flag = 0.44 + 0.13 * lattice(floor(8.0 * in.uv), 8.0, 4u) + 0.05 * patches + 0.04 * grain;
    let stone = vec3(flag * (1.0 - 0.5 * mortar));

    var colours = array(grass, bank, rock, stone);
    return vec4(colours[in.instance], 0.5 + 0.7 * select(patches, broad, in.instance == 0u));
}
