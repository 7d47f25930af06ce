// Summaries of a layer, made when it changes: buffers have no mipmaps.

const HALF_FLOAT_MAX = 65000.0;

// The base of the relief pyramid.
@fragment
fn summarise(in: Screen) -> @location(0) vec4<f32> {
    let block = frame.block;
    let corner = vec2<u32>(in.position.xy) * block;
    if CELLS {
        let count = min(corner + block, frame.size) - corner;
        var live = 0u;
        for (var y = corner.y; y < corner.y + count.y; y++) {
            live += countOneBits((layer_word(corner.x >> 5u, y) >> (corner.x & 31u)) << (32u - block));
        }
        return vec4(0.0, 0.0, f32(live) / f32(count.x * count.y), 1.0);
    }
    let texel = relief_at(vec2<i32>(corner + block / 2u), i32(max(block / 2u, 1u)));
    return vec4(clamp(texel, vec3(-HALF_FLOAT_MAX), vec3(HALF_FLOAT_MAX)), 1.0);
}

fn surface(uv: vec2<f32>, blur: f32) -> f32 {
    return max(textureSampleLevel(relief, clamped, uv, log2(blur / f32(frame.block))).z, frame.sea - frame.datum);
}

// Sun and sky seen from each place, found by looking for the horizon.
@fragment
fn illuminate(in: Screen) -> @location(0) vec4<f32> {
    let texel = abs(dpdx(in.uv.x)) * frame.relief_extent.x;
    let here = surface(in.uv, texel);
    let towards_sun = normalize(SUN.xz) / frame.relief_extent;

    var horizon = -1e3;
    for (var reach = 1.5 * texel; reach < frame.span; reach = reach * 1.14 + 0.5 * texel) {
        let uv = in.uv + towards_sun * reach;
        let rise = (surface(uv, max(texel, reach / 24.0)) - here) / reach;
        horizon = max(horizon, select(-1e3, rise, all(uv >= vec2(0.0))));
    }
    let sun = smoothstep(-0.14, 0.14, SUN.y / length(SUN.xz) - horizon);

    var hidden = 0.0;
    for (var index = 0u; index < 12u; index++) {
        let angle = 2.4 * f32(index);
        let reach = frame.span * 0.006 * pow(1.3, f32(index));
        let uv = in.uv + vec2(cos(angle), sin(angle)) * reach / frame.relief_extent;
        let rise = max(surface(uv, 0.6 * reach) - here, 0.0) / reach;
        hidden += rise * inverseSqrt(1.0 + rise * rise) / 12.0;
    }
    return vec4(sun, clamp(1.0 - 1.3 * hidden, 0.25, 1.0), 0.0, 1.0);
}
