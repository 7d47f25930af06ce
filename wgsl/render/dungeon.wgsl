// Draws a dungeon with the built-in tileset, by torchlight. The world's unit is a tile. `src/render/dungeon.rs`
// explains the slabs that it is made of.

#import common/frame

// The kinds of slab.
const FLOOR = 0u;
const WALL = 1u;
const DOOR = 2u;
const CARD = 3u;
const SCONCE = 4u;
const LINE = 5u;
const DECAL = 6u;

// The pixels along a side of a tile in the tileset.
const TILE_SIDE = 16;
const TILE_PIXELS = f32(TILE_SIDE);
// The tiles in a row of the tileset.
const SHEET_COLUMNS = 8u;
// The fraction of a wall's tile that shows its top. The rest shows its face.
const WALL_TOP = 0.375;
// The height between one decal of a pile and the next, in tiles. It is enough for the depth test to tell them apart.
const DECAL_GAP = 0.02;
// The light far from any flame.
const GLOOM = vec3(0.52, 0.54, 0.72);
// The light that a flame adds on its own tile.
const TORCH = vec3(1.35, 0.88, 0.36);

struct Slab {
    @builtin(position) position: vec4<f32>,
    @location(0) world: vec3<f32>,
    // Coordinates in tiles. On a top they run over the map, and on a side they run along it and down it.
    @location(1) uv: vec2<f32>,
    @location(2) @interpolate(flat) normal: vec3<f32>,
    // The slab's kind, and the id of the tile on its sides.
    @location(3) @interpolate(flat) look: vec2<u32>,
}

// An instance is a `Slab` of `dungeon.rs`.
@vertex
// One of the 36 vertices of a slab. An instance is a `Slab` of `src/render/dungeon.rs`.
fn slab(@builtin(vertex_index) vertex: u32, @location(0) instance: vec4<u32>) -> Slab {
    let face = vertex / 6u;
    let across = quad_corner(vertex);
    let rect = vec4<f32>((instance.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu)) / 8.0;
    let heights = vec2<f32>(bitcast<vec2<i32>>(vec2(instance.z << 16u, instance.z)) >> vec2(16u)) / 8.0;
    let look = vec2(instance.w & 0xffffu, instance.w >> 16u);
    let base = vec3(rect.x, heights.x, rect.y);
    if look.x == CARD || look.x == SCONCE {
        // Only the first of the six faces has any area. A card faces the eye, and a sconce the south.
        let right = select(normalize(frame.ray_from_clip[0]), vec3(1.0, 0.0, 0.0), look.x == SCONCE);
        let up = select(normalize(frame.ray_from_clip[1]), UP, look.x == SCONCE);
        let place = base + f32(face == 0u) * (right * (across.x - 0.5) * rect.z + up * across.y * (heights.y - heights.x));
        // A card's top is drawn as if it were nearer, so that it does not lean into the wall behind it.
        let nearer = place + f32(look.x == CARD) * 0.5 * across.y * normalize(frame.eye - place);
        return Slab(frame.clip_from_world * vec4(nearer, 1.0), base, vec2(across.x, 1.0 - across.y), vec3(0.0), look);
    }
    if look.x == DECAL {
        // Only the first of the six faces has any area. The second of the heights counts gaps, and not eighths.
        let offset = f32(face == 0u) * across * rect.zw;
        let place = base + vec3(offset.x, 8.0 * heights.y * DECAL_GAP, offset.y);
        return Slab(frame.clip_from_world * vec4(place, 1.0), place, across, UP, look);
    }
    let unit = vec3(f32(face & 1u), across);
    let corner = select(select(unit, unit.zxy, face >= 2u), unit.yzx, face >= 4u);
    let axis = vec3<f32>(vec3(face >> 1u) == vec3(0u, 1u, 2u));
    // Nothing is seen from below.
    let world = base + f32(face != 2u) * corner * vec3(rect.z, heights.y - heights.x, rect.w);
    let top = select(0.0, WALL_TOP, look.x == WALL);
    let uv = select(vec2(dot(world.xz, axis.zx), mix(1.0, top, corner.y)), world.xz, axis.y > 0.0);
    return Slab(frame.clip_from_world * vec4(world, 1.0), world, uv, axis * (2.0 * unit.x - 1.0), look);
}

// A tile's colour, multiplied by its alpha. `footprint` is the tile's pixels across one pixel of the screen. The
// tile's pixels stay crisp squares, however near they are.
fn tile_colour(id: u32, uv: vec2<f32>, footprint: vec2<f32>) -> vec4<f32> {
    let level = clamp(log2(sqrt(footprint.x * footprint.y)) - 0.4, 0.0, 4.0);
    let pixel = uv * TILE_PIXELS;
    let seam = round(pixel);
    let sharp = seam + clamp((pixel - seam) / min(footprint, vec2(1.0)), vec2(-0.5), vec2(0.5));
    let inset = 0.5 * exp2(ceil(level));
    let corner = TILE_PIXELS * vec2<f32>(vec2(id % SHEET_COLUMNS, id / SHEET_COLUMNS));
    let place = corner + clamp(sharp, vec2(inset), vec2(TILE_PIXELS - inset));
    return textureSampleLevel(tileset, clamped, place / vec2<f32>(textureDimensions(tileset)), level);
}

// The torchlight at a place, and the fraction of rock around it.
fn surroundings(place: vec2<f32>) -> vec2<f32> {
    return textureSampleLevel(tiles, clamped, place / vec2<f32>(textureDimensions(tiles)), 0.0).ba;
}

fn is_rock(cell: vec2<i32>) -> bool {
    return textureLoad(tiles, clamp(cell, vec2(0), vec2<i32>(textureDimensions(tiles)) - 1), 0).a > 0.5;
}

// A wall's top is stone with a pale rim, where it stands over the floor.
fn wall_top(id: u32, uv: vec2<f32>, footprint: vec2<f32>) -> vec4<f32> {
    let stone = tile_colour(id, vec2(fract(uv.x), mix(0.45, 0.72, fract(2.0 * uv.y))), footprint);
    let toward = vec2<i32>(floor(uv + 0.14 * sign(fract(uv) - 0.5)));
    let cell = vec2<i32>(uv);
    let is_inner = is_rock(toward) && is_rock(vec2(toward.x, cell.y)) && is_rock(vec2(cell.x, toward.y));
    return vec4(stone.rgb * select(1.75, 1.05, is_inner), 1.0);
}

@fragment
fn shade_slab(in: Slab) -> @location(0) vec4<f32> {
    let footprint = max(fwidth(in.uv) * TILE_PIXELS, vec2(1e-4));
    let kind = in.look.x;
    var colour: vec4<f32>;
    var is_void = false;
    if kind == LINE {
        return vec4(0.27, 0.88, 1.0, 1.0);
    } else if kind == FLOOR {
        let last = vec2<i32>(textureDimensions(tiles)) - 1;
        let ids = vec2<u32>(255.0 * textureLoad(tiles, min(vec2<i32>(in.uv), last), 0).rg + 0.5);
        let over = tile_colour(ids.y, fract(in.uv), footprint) * f32(ids.y > 0u);
        colour = over + tile_colour(ids.x, fract(in.uv), footprint) * (1.0 - over.a);
        is_void = ids.x == 0u;
    } else if kind == WALL && in.normal.y > 0.0 {
        colour = wall_top(in.look.y, in.uv, footprint);
    } else if kind == DECAL {
        colour = tile_colour(in.look.y, in.uv, footprint);
    } else {
        // A door's top is its lintel.
        colour = tile_colour(in.look.y, vec2(fract(in.uv.x), select(in.uv.y, 0.12, in.normal.y > 0.0)), footprint);
    }
    if colour.a < 0.45 {
        discard;
    }
    let albedo = colour.rgb / colour.a;
    // The flat view shows the tiles as they are exported.
    if FLAT || is_void || kind == SCONCE {
        return vec4(albedo, 1.0);
    }
    let around = surroundings(in.world.xz + 0.5 * in.normal.xz);
    var light = GLOOM + TORCH * around.x * around.x;
    if kind == CARD || kind == DECAL {
        light = 0.55 + 0.5 * light;
    } else if kind == FLOOR {
        light *= 1.0 - 1.1 * min(around.y, 0.6);
    } else if in.normal.y > 0.0 {
        light = mix(light, 1.5 * GLOOM, 0.55);
    } else {
        light *= 1.5 + 0.35 * dot(in.normal, frame.sun);
    }
    return encoded(pow(albedo, vec3(2.2)) * light);
}
