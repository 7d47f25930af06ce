// Draws an asteroid level's sprites, as quads on the ground plane. Each sprite's image is bound as `relief`.

#import common/frame

struct Quad {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) opacity: f32,
}

// A corner of a sprite. An instance holds the bits of floats: the centre and the extent, and then the rotation and
// the opacity.
@vertex
fn quad(@builtin(vertex_index) vertex: u32, @location(0) place: vec4<u32>, @location(1) look: vec4<u32>) -> Quad {
    let uv = quad_corner(vertex);
    let local = (uv - 0.5) * bitcast<vec2<f32>>(place.zw);
    let angle = bitcast<f32>(look.x);
    let world = bitcast<vec2<f32>>(place.xy) + mat2x2(cos(angle), sin(angle), -sin(angle), cos(angle)) * local;
    return Quad(frame.clip_from_world * vec4(world.x, 0.0, world.y, 1.0), uv, bitcast<f32>(look.y));
}

// The image's colours are already encoded, and multiplied by its alpha.
@fragment
fn shade_quad(in: Quad) -> @location(0) vec4<f32> {
    return textureSampleBias(relief, clamped, in.uv, -0.5) * in.opacity;
}
