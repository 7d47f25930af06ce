// Draws trees, rocks and bridges, and the map of the shade that they cast. The buffer `layer` holds a model, with a
// row for each vertex. An instance is an `Instance` of `src/render/objects.rs`.

#import common/frame
#import common/air
#import common/ground

// Whether the objects that are drawn on the cover map are plants.
override PLANT: bool = false;

struct Object {
    foot: vec3<f32>,
    height: f32,
    // The rotation about the vertical, in turns.
    yaw: f32,
}

fn object_of(instance: vec4<u32>) -> Object {
    return Object(bitcast<vec3<f32>>(instance.xyz), bitcast<f32>(instance.w), f32(instance.w & 255u) / 256.0);
}

// A vertex's position, normal or colour, for a `part` of 0, 1 or 2.
fn part_of_vertex(vertex: u32, part: u32) -> vec3<f32> {
    let first = 3u * part;
    return bitcast<vec3<f32>>(vec3(layer_word(first, vertex), layer_word(first + 1u, vertex), layer_word(first + 2u, vertex)));
}

struct Shaded {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(perspective, centroid) colour: vec4<f32>,
}

// A model is lit at its vertices, since most of its triangles are smaller than a pixel.
@vertex
fn model(@builtin(vertex_index) vertex: u32, @location(0) instance: vec4<u32>) -> Shaded {
    let object = object_of(instance);
    let turn = vec2(cos(6.2832 * object.yaw), sin(6.2832 * object.yaw));
    let turned = mat3x3(vec3(turn.x, 0.0, turn.y), UP, vec3(-turn.y, 0.0, turn.x));
    let local = part_of_vertex(vertex, 0u);
    let normal = turned * part_of_vertex(vertex, 1u);
    let world = object.foot + turned * local * object.height;

    let visibility = textureSampleLevel(light, clamped, relief_uv(object.foot.xz), 0.0).xy;
    let crowding = textureSampleLevel(cover, clamped, relief_uv(world.xz), 2.5).g;
    // Low parts are in the shade of the neighbours.
    let open = mix(1.0 - 0.85 * crowding, 1.0, smoothstep(0.0, 0.8, local.y));
    // The yaw is random, so it also serves to vary the colour.
    let variation = fract(object.yaw * vec2(37.0, 91.0)) - 0.5;
    let colour = part_of_vertex(vertex, 2u) * (1.0 + 0.55 * variation.x + vec3(0.5, 0.15, -0.1) * variation.y);
    // Light comes through leaves, so the side away from the sun is not black.
    let leaning = normalize(normal + 0.25 * frame.sun);
    // In a wood on a slope that faces away from the sun, each is shaded by the next.
    let slope = textureSampleLevel(relief, clamped, relief_uv(object.foot.xz), 1.0).xy;
    let facing = mix(1.0, clamp(1.0 - dot(slope, frame.sun.xz) / frame.sun.y, 0.2, 1.4), crowding);
    return Shaded(frame.clip_from_world * vec4(world, 1.0), hazed(colour * lit(leaning, visibility.x * open * facing, visibility.y * open), world));
}

// The bridges are one model, whose vertices are already in their places.
@vertex
fn bridge(@builtin(vertex_index) vertex: u32) -> Shaded {
    let world = part_of_vertex(vertex, 0u);
    let visibility = textureSampleLevel(light, clamped, relief_uv(world.xz), 0.0).xy;
    let colour = part_of_vertex(vertex, 2u) * lit(part_of_vertex(vertex, 1u), visibility.x, visibility.y);
    // The flat view has the ground at a height of 0, and sees as far up as 1.
    let flat_height = 0.5 + 0.4 * clamp((world.y - frame.relief.x) / frame.relief.y - 0.5, -1.0, 1.0);
    let drawn = vec3(world.x, select(world.y, flat_height, FLAT), world.z);
    return Shaded(frame.clip_from_world * vec4(drawn, 1.0), hazed(colour, world));
}

@fragment
fn shade_model(in: Shaded) -> @location(0) vec4<f32> {
    return in.colour;
}

// A corner of the quad that an object draws on the cover map.
struct Footprint {
    @builtin(position) position: vec4<f32>,
    // The offset from the object's foot, in its own heights: away from the sun, and across.
    @location(0) local: vec2<f32>,
    // The object's radius and the length of its shadow, in its own heights.
    @location(1) @interpolate(flat) shape: vec2<f32>,
}

// A quad on the cover map, around an object and its shadow.
@vertex
fn footprint(@builtin(vertex_index) vertex: u32, @location(0) instance: vec4<u32>) -> Footprint {
    let object = object_of(instance);
    var radius = 0.2;
    for (var index = 0u; index < min(u32(window.last.y), 12u); index++) {
        radius = max(radius, 0.85 * length(part_of_vertex(index, 0u).xz));
    }
    let shadow = min(length(frame.sun.xz) / frame.sun.y, 3.0);
    let corner = quad_corner(vertex);
    let local = mix(vec2(-2.0 * radius), vec2(shadow + 2.0 * radius, 2.0 * radius), corner);
    let away = -normalize(frame.sun.xz);
    let uv = relief_uv(object.foot.xz + (away * local.x + vec2(-away.y, away.x) * local.y) * object.height);
    return Footprint(vec4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), local, vec2(radius, shadow));
}

@fragment
// How much an object hides the sun and the sky from a place on the ground, and how much of it a plant covers.
fn shade_footprint(in: Footprint) -> @location(0) vec4<f32> {
    let radius = in.shape.x;
    let along = clamp(in.local.x / in.shape.y, 0.1, 0.85);
    let from_shadow = distance(in.local, vec2(along * in.shape.y, 0.0)) / (radius * (1.1 - 0.7 * along * along));
    let from_foot = length(in.local) / radius;
    let hidden = 1.0 - smoothstep(vec3(0.7, 0.4, 0.9), vec3(1.15, 2.0, 1.5), vec3(from_shadow, from_foot, from_foot));
    return vec4(hidden.rg, hidden.b * f32(PLANT), 0.0);
}
