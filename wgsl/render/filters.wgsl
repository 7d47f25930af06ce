// Passes that turn one picture into another. The picture that they read is bound as `relief`.

#import common/frame

// The next mipmap level.
@fragment
// A texel of the next mipmap level.
fn halve(in: Screen) -> @location(0) vec4<f32> {
    return textureSampleLevel(relief, clamped, in.uv, 0.0);
}

// The luma of the pixel at an offset from another.
fn brightness(pixel: vec2<i32>, dx: i32, dy: i32) -> f32 {
    let at = clamp(pixel + vec2(dx, dy), vec2(0), vec2<i32>(textureDimensions(relief)) - 1);
    return dot(textureLoad(relief, at, 0).rgb, vec3(0.299, 0.587, 0.114));
}

// Sobel's gradient, dark on white.
@fragment
// The length of the Sobel gradient, dark on white.
fn edges(in: Screen) -> @location(0) vec4<f32> {
    let p = vec2<i32>(in.position.xy);
    let falling = brightness(p, 1, 1) - brightness(p, -1, -1);
    let rising = brightness(p, 1, -1) - brightness(p, -1, 1);
    let gx = falling + rising + 2.0 * (brightness(p, 1, 0) - brightness(p, -1, 0));
    let gy = falling - rising + 2.0 * (brightness(p, 0, 1) - brightness(p, 0, -1));
    return vec4(vec3(1.0 - min(sqrt(gx * gx + gy * gy), 1.0)), 1.0);
}
