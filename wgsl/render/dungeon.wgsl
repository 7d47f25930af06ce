// Rooms, halls and walls as textured slabs, with every face drawn so that they show from every side.

const HALL = 1u;
const WALL = 2u;

struct Slab {
    @builtin(position) position: vec4<f32>,
    // In tiles from the dungeon's corner.
    @location(0) local: vec3<f32>,
    @location(1) @interpolate(flat) normal: vec3<f32>,
    @location(2) @interpolate(flat) kind: u32,
}

// An instance is x and y, then width and height, in 16 bits each, and the kind.
@vertex
fn slab(@builtin(vertex_index) vertex: u32, @location(0) instance: vec4<u32>) -> Slab {
    let face = vertex / 6u;
    // The six corners of a face's two triangles, a bit each.
    let across = vec2<f32>((vec2(0x1au, 0x34u) >> vec2(vertex % 6u)) & vec2(1u));
    let unit = vec3(f32(face & 1u), across);
    let corner = select(select(unit, unit.zxy, face >= 2u), unit.yzx, face >= 4u);
    let axis = vec3<f32>(vec3(face >> 1u) == vec3(0u, 1u, 2u));

    let rect = vec4<f32>((instance.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu));
    let low = vec3(rect.x, -0.3, rect.y);
    let local = low + corner * vec3(rect.z, select(0.3, 1.1, instance.z == WALL), rect.w);
    let world = frame.dungeon_corner + local * frame.tile_size;
    return Slab(frame.clip_from_world * vec4(world, 1.0), local, axis * (2.0 * unit.x - 1.0), instance.z);
}

fn walled(place: vec2<f32>) -> f32 {
    return textureSampleLevel(tiles, clamped, place / vec2<f32>(textureDimensions(tiles)), 0.0).g;
}

@fragment
fn shade_slab(in: Slab) -> @location(0) vec4<f32> {
    let upright = in.normal.y == 0.0;
    // The texture holds eight flagstones each way: one a tile on floors, and courses of them on walls.
    let uv = select(in.local.xz, vec2(in.local.x + in.local.z, (in.local.y + 0.3) * 2.73), upright);
    let stone = textureSample(stone_texture, repeating, uv / 8.0).rgb;
    let floor_tint = select(vec3(1.0, 0.76, 0.46), vec3(0.72, 0.33, 0.17), in.kind == HALL);
    let tint = select(floor_tint, vec3(0.27, 0.30, 0.37), in.kind == WALL);

    let on_floor = f32(in.kind != WALL && in.normal.y > 0.0);
    let sun = 1.0 - on_floor * 0.8 * walled(in.local.xz + 0.55 * SUN.xz);
    let sky = 1.0 - on_floor * walled(in.local.xz);
    let world = frame.dungeon_corner + in.local * frame.tile_size;
    return hazed(stone * tint * (lit(in.normal, sun, sky) + 0.1), world);
}
