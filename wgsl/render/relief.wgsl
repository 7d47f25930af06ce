// Makes the relief pyramid's base and the light map, which `src/render/relief.rs` explains.

#import common/frame
#import common/ground

// A number just under the greatest that a 16-bit float holds.
const HALF_FLOAT_MAX = 65000.0;

// The base of the relief pyramid.
@fragment
// A texel of the relief pyramid's base.
fn summarise(in: Screen) -> @location(0) vec4<f32> {
    let block = frame.block;
    let corner = vec2<u32>(in.position.xy) * block;
    if CELLS {
        let count = min(corner + block, frame.size) - corner;
        var live = 0u;
        for (var y = corner.y; y < corner.y + count.y; y++) {
            live += countOneBits((layer_word(corner.x >> 5u, y) >> (corner.x & 31u)) << (32u - block));
        }
        return vec4(0.0, 0.0, f32(live) / f32(count.x * count.y), 0.0);
    }
    let texel = relief_at(vec2<i32>(corner + block / 2u), i32(max(block / 2u, 1u)));
    // One half float would make steps of the heights, which would cast shadows.
    let coarse = 16.0 * round(texel.z / 16.0);
    return clamp(vec4(texel.xy, coarse, texel.z - coarse), vec4(-HALF_FLOAT_MAX), vec4(HALF_FLOAT_MAX));
}

// The height of the ground or the sea, less the datum, blurred over `blur` cells.
fn surface(uv: vec2<f32>, blur: f32) -> f32 {
    let texel = textureSampleLevel(relief, clamped, uv, log2(blur / f32(frame.block)));
    return max(texel.z + texel.w, frame.sea - frame.datum);
}

// Sun and sky seen from each place, found by looking for the horizon.
@fragment
// A texel of the light map: how much of the sun and of the sky a place sees. Both are found by looking for the
// horizon.
fn illuminate(in: Screen) -> @location(0) vec4<f32> {
    let texel = abs(dpdx(in.uv.x)) * frame.relief_extent.x;
    let here = surface(in.uv, texel);
    let towards_sun = normalize(frame.sun.xz) / frame.relief_extent;

    let sun_rise = frame.sun.y / length(frame.sun.xz);
    // Nothing further than this can be high enough.
    let furthest = min(frame.span, 1.3 * (frame.relief.x + frame.relief.y - frame.datum - here) / sun_rise);
    var horizon = -1e3;
    for (var reach = 1.5 * texel; reach < furthest; reach = reach * select(1.14, 1.05, FINE) + 0.5 * texel) {
        let uv = in.uv + towards_sun * reach;
        let rise = (surface(uv, max(texel, reach / select(24.0, 80.0, FINE))) - here) / reach;
        horizon = max(horizon, select(-1e3, rise, all(abs(uv - 0.5) <= vec2(0.5))));
    }
    let penumbra = select(0.14, 0.07, FINE);
    let sun = smoothstep(-penumbra, penumbra, sun_rise - horizon);

    // The samples lie on a spiral. Opposite directions are taken together, so that an even slope hides nothing.
    let count = select(6u, 14u, FINE);
    var hidden = 0.0;
    for (var index = 0u; index < count; index++) {
        let angle = 2.4 * f32(index);
        let reach = 1.5 * texel * pow(0.07 * frame.span / texel, f32(index) / f32(count - 1u));
        let step = vec2(cos(angle), sin(angle)) * reach / frame.relief_extent;
        let blur = max(texel, 0.4 * reach);
        let rises = (vec2(surface(in.uv + step, blur), surface(in.uv - step, blur)) - here) / reach;
        hidden += max(dot(rises, inverseSqrt(1.0 + rises * rises)), 0.0) / f32(count);
    }
    return vec4(sun, clamp(1.0 - 1.7 * hidden, 0.25, 1.0), 0.0, 1.0);
}
