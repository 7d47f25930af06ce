// What every drawing shader is given. World space is in cells: x east, y up, z south.

struct Frame {
    clip_from_world: mat4x4<f32>,
    // Takes clip x, y and 1 to the direction of that pixel.
    ray_from_clip: mat3x3<f32>,
    eye: vec3<f32>,
    // The grid's longer side.
    span: f32,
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
    clarity: f32,
    // The underside of the block of ground.
    base: f32,
    // A patch gives way to the next coarser at this many of its own sides from the eye.
    lod_range: f32,
    // How far the eye is above or below all ground.
    lod_lift: f32,
    // Cells across a pixel: in the flat view anywhere, and otherwise at a distance of 1.
    footprint: f32,
    // From the eye to the nearest ground. Haze starts there, so that a view from afar is not washed out.
    clear_air: f32,
    // The lowest ground, and the rise from there to the highest.
    relief: vec2<f32>,
    // The lowest and highest value of a field in false colour.
    overlay_range: vec2<f32>,
    // Towards it.
    sun: vec3<f32>,
    // The climate's level ground, slopes and sand, for ground that has no colour map.
    plain_colours: mat3x3<f32>,
    // In sRGB: from that lowest value to the highest, and from the shore to deep water.
    false_colours: mat4x4<f32>,
    water_colours: mat4x4<f32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var repeating: sampler;
@group(0) @binding(2) var clamped: sampler;
// Eastward and southward gradient, then height in two parts; for cells the height is their density.
// A pass that filters a picture finds it here instead.
@group(0) @binding(3) var relief: texture_2d<f32>;
// How much of the sun and of the sky each place sees.
@group(0) @binding(4) var light: texture_2d<f32>;
// For each tile of a dungeon: the ids of its ground and of what lies on that, its torchlight, and whether it is rock.
@group(0) @binding(5) var tiles: texture_2d<f32>;
// Noise that tiles: a fine grain, then rock and its gradient.
@group(0) @binding(6) var detail_texture: texture_2d<f32>;
@group(0) @binding(7) var tileset: texture_2d<f32>;
@group(0) @binding(8) var colour_map: texture_2d<f32>;
// Of lakes and rivers: the depth, which is negative on land; the share that is wet; and the depth or 0.
@group(0) @binding(9) var shores: texture_2d<f32>;
// The field that is laid over the ground.
@group(0) @binding(10) var overlay: texture_2d<f32>;
// How much objects hide the sun and the sky from the ground, and how much of it plants cover.
@group(0) @binding(11) var cover: texture_2d<f32>;
// A user's textures, and their weights.
@group(0) @binding(12) var shares: texture_2d<f32>;
@group(0) @binding(13) var grass_texture: texture_2d<f32>;
@group(0) @binding(14) var slope_texture: texture_2d<f32>;
@group(0) @binding(15) var rock_texture: texture_2d<f32>;

// Whether this is the flat view from above.
override FLAT: bool = false;
// Whether to draw the effects that a software driver cannot afford in a window.
override FINE: bool = false;
override SEA: bool = false;
override UNDERGROUND: bool = false;

// What a wood looks like where its trees are not drawn.
const FOLIAGE = vec3(0.020, 0.042, 0.016);
const UP = vec3(0.0, 1.0, 0.0);

fn relief_uv(place: vec2<f32>) -> vec2<f32> {
    return (place + 0.5) / frame.relief_extent;
}

// Targets are not sRGB, which the overlay needs, so each shader encodes its own colour.
fn encoded(colour: vec3<f32>) -> vec4<f32> {
    return vec4(pow(max(colour, vec3(1e-6)), vec3(1.0 / 2.2)), 1.0);
}

// The six corners of a square's two triangles, a bit each.
fn quad_corner(vertex: u32) -> vec2<f32> {
    return vec2<f32>((vec2(0x1au, 0x34u) >> vec2(vertex % 6u)) & vec2(1u));
}

struct Screen {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

// One triangle over the whole target, as far away as can be.
@vertex
fn screen(@builtin(vertex_index) index: u32) -> Screen {
    let uv = 2.0 * vec2(f32(index & 1u), f32(index >> 1u));
    return Screen(vec4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}
