// What covers the ground: the colour map, and detail that is finer than the grid.

#import common/frame

// Whether there is a colour map.
override COLOURED: bool = false;
// Whether the user has given textures.
override TEXTURED: bool = false;

struct Surface {
    colour: vec3<f32>,
    normal: vec3<f32>,
}

// The value at a place of a texture that covers the ground.
fn map_at(map: texture_2d<f32>, place: vec2<f32>) -> vec3<f32> {
    return textureSample(map, clamped, relief_uv(place)).rgb;
}

// How far each of the three axes faces a surface, as weights that add up to 1.
fn facing(normal: vec3<f32>) -> vec3<f32> {
    let squared = normal * normal;
    return squared * squared / dot(squared, squared);
}

// A picture that is projected along all three axes and blended, so that a cliff does not stretch it.
fn triplanar(picture: texture_2d<f32>, at: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    if !FINE {
        return textureSample(picture, repeating, at.xz + vec2(0.6, -0.8) * at.y).rgb;
    }
    let views = mat3x3(
        textureSample(picture, repeating, at.zy).rgb,
        textureSample(picture, repeating, at.xz).rgb,
        textureSample(picture, repeating, at.xy).rgb,
    );
    return views * facing(normal);
}

// The generated noise at a point of a surface.
struct Detail {
    // A fine grain, from -0.5 to 0.5.
    grain: f32,
    // The relief of rock, from -0.5 to 0.5.
    rock: f32,
    // The gradient of that relief, in world space.
    gradient: vec3<f32>,
}

// The generated noise, projected along all three axes. On walls it is flattened, as beds of rock are.
fn detail(at: vec3<f32>, normal: vec3<f32>) -> Detail {
    let weights = facing(normal);
    let east = (textureSample(detail_texture, repeating, at.zy * vec2(1.0, 1.5)) - 0.5) * weights.x;
    let up = (textureSample(detail_texture, repeating, at.xz) - 0.5) * weights.y;
    let south = (textureSample(detail_texture, repeating, at.xy * vec2(1.0, 1.5)) - 0.5) * weights.z;
    let sum = east + up + south;
    return Detail(sum.r, sum.g, vec3(up.b + south.b, east.a + south.a, east.b + up.a));
}

// The ground's colour and its bumped normal at a point.
fn surface_of(world: vec3<f32>, normal: vec3<f32>, footprint: f32) -> Surface {
    let at = world / min(frame.span / 14.0, 400.0);
    let steep = smoothstep(0.08, 0.35, 1.0 - normal.y);
    var surface = Surface(mix(frame.plain_colours[0], frame.plain_colours[1], steep), normal);
    var place = world.xz;
    var shade: f32;
    if FINE {
        let broad = detail(at, normal);
        let fine = detail(8.7 * at, normal);
        // Ground underfoot is seen at a slant, which would blur it.
        let near = textureSampleBias(detail_texture, repeating, 90.0 * (at.xz + 0.6 * at.y), -1.2) - 0.5;
        // A colour map has few points on a cliff, so its beds are drawn here.
        let beds = textureSample(detail_texture, repeating, vec2(0.13 * (at.x + at.z), 5.0 * at.y + 0.06 * broad.rock)) - 0.5;
        let cliff = smoothstep(0.45, 0.8, 1.0 - normal.y);
        let bumps = (1.3 * broad.gradient + fine.gradient) * mix(0.25, 2.4, steep) + vec3(0.7 * near.b, 2.0 * beds.a * cliff, 0.7 * near.a);
        surface.normal = normalize(normal - bumps + normal * dot(bumps, normal));
        let cracks = smoothstep(0.0, 0.035, abs(broad.rock + 0.35 * fine.rock)) - 0.9;
        shade = 0.5 * broad.grain + 0.6 * fine.grain + 0.9 * near.r + 0.4 * near.g + (0.8 * broad.rock + 0.6 * fine.rock) * (0.25 + 0.75 * steep);
        shade = max(shade + 0.22 * cracks * steep + 0.8 * beds.g * cliff, -0.8);
        // Materials then meet in a ragged line, and not in a blur as wide as a cell.
        place += 2.2 * f32(frame.block) * vec2(broad.grain + fine.rock, fine.grain + fine.gradient.x) * max(1.0 - footprint, 0.0);
    } else {
        let noise = textureSample(detail_texture, repeating, at.xz + vec2(0.6, -0.8) * at.y).rg - 0.5;
        shade = 0.6 * noise.r + noise.g * (0.2 + 0.7 * steep);
    }
    if COLOURED {
        surface.colour = map_at(colour_map, place);
    } else if SEA {
        surface.colour = mix(frame.plain_colours[2], surface.colour, smoothstep(0.0, frame.clarity, world.y - frame.sea));
    }
    surface.colour *= 1.0 + shade;
    if TEXTURED {
        let scaled = world / min(frame.span / 3.3, 400.0);
        let pictures = mat3x3(
            textureSample(grass_texture, repeating, scaled.xz).rgb,
            triplanar(slope_texture, scaled, normal),
            triplanar(rock_texture, 1.7 * scaled, normal),
        );
        var weights = UP.yxx;
        if COLOURED {
            weights = map_at(texture_weights, place);
        }
        return Surface(select(vec3(0.0), surface.colour, COLOURED) + pictures * weights, normal);
    }
    return surface;
}
