// Draws the triangles of egui's interface. Their positions are already in clip space. Colours are in sRGB, and are
// multiplied by their alpha.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) colour: vec4<f32>,
}

@vertex
fn corner(@location(0) position_and_uv: vec4<f32>, @location(1) colour: vec4<f32>) -> Corner {
    return Corner(vec4(position_and_uv.xy, 0.0, 1.0), position_and_uv.zw, colour);
}

@fragment
fn textured(in: Corner) -> @location(0) vec4<f32> {
    return in.colour * textureSampleLevel(picture, filtering, in.uv, 0.0);
}

// For triangles with no texture. A software driver is much quicker with no sample to take.
@fragment
fn plain(in: Corner) -> @location(0) vec4<f32> {
    return in.colour;
}
