// Copies a field into a texture that has the same texels as the relief texture. Each texel is the mean of a block
// of points.

#import common/frame
#import common/ground

// Whether 0 and 1 stand for the frame's `overlay_range`.
override SCALED: bool = false;

// One of the points that a texel stands for. `index` counts them in rows.
fn point_of(texel: vec2<f32>, index: u32) -> vec2<i32> {
    return min(vec2<i32>(vec2<u32>(texel) * frame.block + vec2(index % frame.block, index / frame.block)), window.last);
}

@fragment
// A texel of a field of numbers, from 0 to 1.
fn field(in: Screen) -> @location(0) vec4<f32> {
    var sum = 0.0;
    for (var index = 0u; index < frame.block * frame.block; index++) {
        sum += stored(point_of(in.position.xy, index));
    }
    let value = sum / f32(frame.block * frame.block) / select(65536.0, 1.0, CELLS);
    let range = select(vec2(0.0, 1.0), frame.overlay_range, SCALED);
    return vec4(clamp((value - range.x) / max(range.y - range.x, 1e-9), 0.0, 1.0));
}

// The mean of each byte of the words in a texel's block, from 0 to 1.
fn mean_bytes(texel: vec2<f32>) -> vec4<f32> {
    var sum = vec4(0.0);
    for (var index = 0u; index < frame.block * frame.block; index++) {
        let point = vec2<u32>(point_of(texel, index));
        sum += unpack4x8unorm(layer_word(point.x, point.y));
    }
    return sum / f32(frame.block * frame.block);
}

@fragment
// A texel of a field whose bytes are weights.
fn bytes(in: Screen) -> @location(0) vec4<f32> {
    return mean_bytes(in.position.xy);
}

@fragment
// A texel of a field whose bytes are an sRGB colour, in linear light.
fn colours(in: Screen) -> @location(0) vec4<f32> {
    return pow(max(mean_bytes(in.position.xy), vec4(1e-6)), vec4(2.2));
}

// As `shores` in `frame.wgsl`.
@fragment
// A texel of a field of depths, with the channels of `shores` in `common/frame.wgsl`.
fn depths(in: Screen) -> @location(0) vec4<f32> {
    var sum = vec3(0.0);
    for (var index = 0u; index < frame.block * frame.block; index++) {
        let depth = clamp(height_at(point_of(in.position.xy, index)), -6e4, 6e4);
        sum += vec3(depth, f32(depth > 0.0), max(depth, 0.0));
    }
    return vec4(sum / f32(frame.block * frame.block), 0.0);
}
