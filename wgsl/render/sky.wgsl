// What lies behind the scene: a sky, and a far floor that takes the block's shadow.

@fragment
fn sky(in: Screen) -> @location(0) vec4<f32> {
    if FLAT {
        return encoded(NIGHT);
    }
    let ray = normalize(frame.ray_from_clip * vec3(2.0 * in.uv.x - 1.0, 1.0 - 2.0 * in.uv.y, 1.0));
    let above = mix(HAZE, vec3(0.13, 0.30, 0.66), sqrt(max(ray.y, 0.0)));
    let below = mix(HAZE, vec3(0.085, 0.125, 0.19), smoothstep(0.0, 0.85, -ray.y));

    let drop = frame.eye.y - frame.base;
    let half = 0.5 * vec2<f32>(frame.size - 1u);
    let on_floor = frame.eye.xz + ray.xz * drop / max(-ray.y, 1e-4) + 0.03 * frame.span * SUN.xz;
    let outside = length(max(abs(on_floor - half) - half, vec2(0.0))) / frame.span;
    let shadow = select(0.0, 0.62 * exp(-22.0 * outside), drop > 0.0);
    // Noise of one code hides the gradient's bands.
    let dither = fract(dot(in.position.xy, vec2(0.7549, 0.5698))) - 0.5;
    return encoded(select(below * (1.0 - shadow), above, ray.y > 0.0)) + vec4(vec3(dither / 255.0), 0.0);
}
