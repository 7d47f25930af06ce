// The uniform, the samplers and the textures that every drawing shader is given, and a few helpers that all use.
//
// World space has x east, y up and z south, and its unit is one cell of the grid. A *place* is an x and a z. A
// pixel's *footprint* is the number of cells across it. Colours are in linear light until they are `encoded`.

struct Frame {
    clip_from_world: mat4x4<f32>,
    // Takes a pixel's clip x and y, and 1, to the direction of that pixel from the eye.
    ray_from_clip: mat3x3<f32>,
    eye: vec3<f32>,
    // The number of points along the grid's longer side.
    span: f32,
    // The number of the grid's points eastwards and southwards.
    size: vec2<u32>,
    // The cells that the relief texture covers each way.
    relief_extent: vec2<f32>,
    // The cells along a side of one texel of the relief texture.
    block: u32,
    // The relief texture holds heights less this, to spare its few bits.
    datum: f32,
    // World units in one raw unit of height.
    height_scale: f32,
    // The height of the sea. With no sea, it is far below any ground.
    sea: f32,
    // The depth at which water hides what is under it.
    clarity: f32,
    // The height of the underside of the block of ground.
    base: f32,
    // A patch gives way to the next coarser at this many of its own sides from the eye.
    lod_range: f32,
    // How far the eye is above or below all ground.
    lod_lift: f32,
    // Cells across a pixel: in the flat view anywhere, and otherwise at a distance of 1.
    footprint: f32,
    // The distance from the eye to the nearest ground. Haze starts there, so that a view from afar is not washed
    // out.
    clear_air: f32,
    // The lowest ground, and the rise from there to the highest.
    relief: vec2<f32>,
    // The lowest and highest value of a field in false colour.
    overlay_range: vec2<f32>,
    // The unit vector towards the sun.
    sun: vec3<f32>,
    // The height between two contours, in world units.
    contour_spacing: f32,
    // The climate's colours of level ground, slopes and sand, as columns, for ground that has no colour map.
    plain_colours: mat3x3<f32>,
    // The false colours in sRGB, as columns, from the overlay's lowest value to its highest.
    false_colours: mat4x4<f32>,
    // The water's colours in sRGB with their opacities, as columns, from the shore to deep water.
    water_colours: mat4x4<f32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var repeating: sampler;
@group(0) @binding(2) var clamped: sampler;
// The relief pyramid: the gradient eastwards and southwards, then the height in two parts that add up. For cells,
// the height is their density. A pass that reads one picture, such as a filter, finds that picture here instead.
@group(0) @binding(3) var relief: texture_2d<f32>;
// How much of the sun and of the sky each place sees.
@group(0) @binding(4) var light: texture_2d<f32>;
// For each tile of a dungeon: the ids of its ground and of what lies on that, its torchlight, and whether it is rock.
@group(0) @binding(5) var tiles: texture_2d<f32>;
// Noise that tiles: a fine grain, then rock and its gradient.
@group(0) @binding(6) var detail_texture: texture_2d<f32>;
@group(0) @binding(7) var tileset: texture_2d<f32>;
// The ground's colour.
@group(0) @binding(8) var colour_map: texture_2d<f32>;
// Lakes and rivers: the depth, which is negative on land; the fraction that is wet; and the depth, or 0 on land.
@group(0) @binding(9) var shores: texture_2d<f32>;
// The field that is laid over the ground.
@group(0) @binding(10) var overlay: texture_2d<f32>;
// How much objects hide the sun and the sky from the ground, and how much of it plants cover.
@group(0) @binding(11) var cover: texture_2d<f32>;
// How much of each of the user's three textures shows.
@group(0) @binding(12) var texture_weights: texture_2d<f32>;
// The user's textures.
@group(0) @binding(13) var grass_texture: texture_2d<f32>;
@group(0) @binding(14) var slope_texture: texture_2d<f32>;
@group(0) @binding(15) var rock_texture: texture_2d<f32>;

// Whether this is the flat view from above.
override FLAT: bool = false;
// Whether to draw the effects that a software driver cannot afford in a window.
override FINE: bool = false;
// Whether any ground is under a sea.
override SEA: bool = false;
// Whether the scene is a dungeon, which has no sky.
override UNDERGROUND: bool = false;

// What a wood looks like where its trees are not drawn.
const FOLIAGE = vec3(0.020, 0.042, 0.016);
const UP = vec3(0.0, 1.0, 0.0);

// The texture coordinates of a place, in any of the textures that cover the ground.
fn relief_uv(place: vec2<f32>) -> vec2<f32> {
    return (place + 0.5) / frame.relief_extent;
}

// A colour in linear light, encoded for the screen. The target is not an sRGB texture, since the window's interface
// needs one that is not, so each shader does this itself.
fn encoded(colour: vec3<f32>) -> vec4<f32> {
    return vec4(pow(max(colour, vec3(1e-6)), vec3(1.0 / 2.2)), 1.0);
}

// The corner of the unit square for each of the six vertices of its two triangles. The constants hold a bit for
// each.
fn quad_corner(vertex: u32) -> vec2<f32> {
    return vec2<f32>((vec2(0x1au, 0x34u) >> vec2(vertex % 6u)) & vec2(1u));
}

// The input of a fragment shader that fills its target. `uv` runs from 0 at the top left to 1 at the bottom right.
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
