// The surface of the sea, lakes and rivers.

#import common/frame
#import common/air

// The colour of water of this depth in linear light, and how far it hides the bed. `colour` in `src/art/land/water.rs`
// is the same blend.
fn water_colour(depth: f32) -> vec4<f32> {
    let along = 3.0 * sqrt(clamp(1.4 * depth / (abs(depth) + frame.clarity), 0.0, 1.0));
    let colour = frame.water_colours * max(1.0 - abs(along - vec4(0.0, 1.0, 2.0, 3.0)), vec4(0.0));
    return vec4(colour.rgb * colour.rgb * (0.7 + 0.3 * colour.rgb), colour.a);
}

// The factor by which the sea's depth is multiplied at a place. It grows towards the grid's border, so that the sea
// there matches the deep sea that goes on to the horizon.
fn open_sea(place: vec2<f32>) -> f32 {
    let inside = min(place, vec2<f32>(frame.size - 1u) - place);
    let near = 1.0 - smoothstep(0.0, 0.16 * frame.span, min(inside.x, inside.y));
    return select(1.0 + 12.0 * near * near * near * near, 1.0, FLAT);
}

// The gradient of ripples, where a pixel is `footprint` cells across.
fn ripples(place: vec2<f32>, footprint: f32) -> vec2<f32> {
    let period = frame.span / 50.0;
    let level = log2(900.0 * footprint / period);
    let swell = textureSampleLevel(detail_texture, repeating, place * vec2(0.6, 1.0) / period, level).ba;
    let chop = textureSampleLevel(detail_texture, repeating, 5.3 * place.yx / period, level + 2.4).ab;
    return swell + chop - 1.0;
}

// Follows a ray from a point on the water, in growing steps. Gives the distance to the ground that it meets, and
// the fraction of the pixel that this ground covers.
fn ground_along(world: vec3<f32>, ray: vec3<f32>) -> vec2<f32> {
    // A ray that passes within this angle of a ridge shows part of it, which smooths the skyline.
    let blur = min(0.012, 0.4 * ray.y);
    var best = vec2(0.0);
    var reach = 0.002 * frame.span;
    var clearance = 0.0;
    for (var step = 0; step < 56; step++) {
        let at = world + ray * reach;
        let uv = relief_uv(at.xz);
        if at.y - blur * reach > frame.relief.x + frame.relief.y {
            break;
        }
        let ground = textureSampleLevel(relief, clamped, uv, 0.0);
        let above = select(frame.span, at.y - frame.datum - ground.z - ground.w, all(abs(uv - 0.5) < vec2(0.5)));
        if above < 0.0 && step > 0 {
            // The ray is under the ground, so go back to where it went in. The last step was 0.107 of `reach`.
            return vec2(reach * (1.0 + 0.107 * above / (clearance - above)), 1.0);
        }
        clearance = max(above, 0.0);
        let covered = 1.0 - clearance / (blur * reach);
        best = select(best, vec2(reach, covered), covered > best.y);
        reach *= 1.12;
    }
    return best;
}

// The colour that the water mirrors along a ray: the sky, or the ground that is in the way.
fn reflected(world: vec3<f32>, ray: vec3<f32>, roughness: f32) -> vec3<f32> {
    // Waves too small to see face the eye, so they show a higher sky, and no clouds.
    let sky = mix(sky_colour(ray), clear_sky(normalize(ray + UP * 0.4 * roughness)), min(3.0 * roughness, 1.0));
    let meeting = ground_along(world, ray);
    if meeting.y == 0.0 {
        return sky;
    }
    let hit = world + ray * meeting.x;
    let there = relief_uv(hit.xz);
    let blur = log2(0.008 * meeting.x / f32(frame.block));
    let slope = textureSampleLevel(relief, clamped, there, blur).xy;
    let visibility = textureSampleLevel(light, clamped, there, 0.0).xy;
    let plants = textureSampleLevel(cover, clamped, there, 3.0).b;
    let colour = mix(textureSampleLevel(colour_map, clamped, there, blur).rgb, FOLIAGE, min(1.6 * plants, 1.0));
    let ground = through_air(colour * lit(normalize(vec3(-slope.x, 1.0, -slope.y)), visibility.x, visibility.y), world, hit, 0.0);
    return mix(sky, ground, meeting.y);
}

// The colour of the water's surface at a point, with its reflection. `under` is the lit colour of what is under the
// surface, `sun` is the fraction of the sun that reaches it, and `roughness` is the steepness of its ripples.
fn water_surface(under: vec3<f32>, world: vec3<f32>, sun: f32, footprint: f32, roughness: f32) -> vec3<f32> {
    if FLAT {
        return under;
    }
    let view = normalize(world - frame.eye);
    var normal = UP;
    if FINE {
        let slope = roughness * ripples(world.xz, footprint);
        normal = normalize(vec3(slope.x, 1.0, slope.y));
    }
    let turned = reflect(view, normal);
    let ray = vec3(turned.x, max(turned.y, 0.004), turned.z);
    let grazing = 1.0 - abs(dot(view, normal));
    let mirror = 0.03 + (0.85 - 1.2 * roughness) * grazing * grazing * grazing * grazing;
    if !FINE {
        return mix(under, clear_sky(ray), mirror);
    }
    let glint = pow(max(dot(ray, frame.sun), 0.0), 260.0) * sun;
    return mix(under, reflected(world, ray, roughness), mirror) + sunlight() * glint * (0.15 + 2.0 * mirror);
}
