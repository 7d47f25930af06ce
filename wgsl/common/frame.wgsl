// What every drawing shader is given. World space is in cells: x east, y up, z south.

struct Frame {
    clip_from_world: mat4x4<f32>,
    // Takes clip x, y and 1 to the direction of that pixel.
    ray_from_clip: mat3x3<f32>,
    eye: vec3<f32>,
    // The grid's longer side.
    span: f32,
    // The dungeon's north-west corner, and the side of a tile: 0 with no dungeon.
    dungeon_corner: vec3<f32>,
    tile_size: f32,
    size: vec2<u32>,
    // Cells that the relief texture covers, and the side of each of its texels.
    relief_extent: vec2<f32>,
    block: u32,
    // The relief texture holds heights less this, to spare its few bits.
    datum: f32,
    // World units in one raw unit of height.
    height_scale: f32,
    sea: f32,
    // The depth at which water hides what is under it.
    opaque_depth: f32,
    // The underside of the block of ground.
    base: f32,
    // A patch gives way to the next coarser at this many of its own sides from the eye.
    lod_range: f32,
    // How far the eye is above or below all ground.
    lod_lift: f32,
    // Cells across a pixel, in the flat view.
    footprint: f32,
    // The lowest ground, and the rise from there to the highest.
    relief: vec2<f32>,
    // The lowest and highest value of a field in false colour, and the sRGB colours from one to the other.
    overlay_range: vec2<f32>,
    false_colours: mat4x4<f32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var repeating: sampler;
@group(0) @binding(2) var clamped: sampler;
// Eastward and southward gradient, then height; for cells the height is their density.
// A pass that filters a picture finds it here instead.
@group(0) @binding(3) var relief: texture_2d<f32>;
// How much of the sun and of the sky each place sees.
@group(0) @binding(4) var light: texture_2d<f32>;
// The dungeon's footprint and its walls.
@group(0) @binding(5) var tiles: texture_2d<f32>;
@group(0) @binding(6) var grass_texture: texture_2d<f32>;
@group(0) @binding(7) var slope_texture: texture_2d<f32>;
@group(0) @binding(8) var rock_texture: texture_2d<f32>;
@group(0) @binding(9) var stone_texture: texture_2d<f32>;
// The road's weight, and the field that is laid over the ground.
@group(0) @binding(10) var road: texture_2d<f32>;
@group(0) @binding(11) var overlay: texture_2d<f32>;

// Whether this is the flat view from above.
override FLAT: bool = false;

// From the west-north-west, as on a map, and low enough to model the slopes.
const SUN = vec3(-0.7722, 0.5446, -0.3272);
const HAZE = vec3(0.62, 0.71, 0.80);
const NIGHT = vec3(0.0045, 0.006, 0.011);

fn lit(normal: vec3<f32>, sun: f32, sky: f32) -> vec3<f32> {
    let ambient = mix(vec3(0.26, 0.23, 0.20), vec3(0.33, 0.42, 0.58), normal.y * 0.5 + 0.5);
    return vec3(2.25, 1.98, 1.55) * max(dot(normal, SUN), 0.0) * sun + ambient * sky;
}

// Targets are not sRGB, which the overlay needs, so each shader encodes its own colour.
fn encoded(colour: vec3<f32>) -> vec4<f32> {
    return vec4(pow(max(colour, vec3(1e-6)), vec3(1.0 / 2.2)), 1.0);
}

fn hazed(colour: vec3<f32>, world: vec3<f32>) -> vec4<f32> {
    let beyond = distance(world, frame.eye) - distance(frame.eye, vec3(0.5, 0.0, 0.5) * frame.span);
    let far = clamp(beyond / frame.span + 0.35, 0.0, 1.0);
    return encoded(mix(colour, HAZE, select(0.13 * far * far, 0.0, FLAT)));
}

struct Screen {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat) instance: u32,
}

// One triangle over the whole target, as far away as can be.
@vertex
fn screen(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Screen {
    let uv = 2.0 * vec2(f32(index & 1u), f32(index >> 1u));
    return Screen(vec4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv, instance);
}
