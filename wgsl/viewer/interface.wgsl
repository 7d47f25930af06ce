// The interface's triangles, already in clip space. Colours are in sRGB, and multiplied by their alpha.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) colour: vec4<f32>,
}

@vertex
fn corner(@location(0) place: vec4<f32>, @location(1) colour: vec4<f32>) -> Corner {
    return Corner(vec4(place.xy, 0.0, 1.0), place.zw, colour);
}

@fragment
fn textured(in: Corner) -> @location(0) vec4<f32> {
    return in.colour * textureSampleLevel(picture, filtering, in.uv, 0.0);
}

@fragment
fn plain(in: Corner) -> @location(0) vec4<f32> {
    return in.colour;
}
