// What lies behind the scene: the sky, and the open sea or else a far floor that takes the block's shadow.

#import common/frame
#import common/air
#import common/water

// The colour around the flat view.
const NIGHT = vec3(0.0045, 0.006, 0.011);

// The squares along each side of the picture, in the grid that `sky_corner` draws.
const SKY_SQUARES = 40u;

// The colour behind the scene at a point of the picture.
fn backdrop(uv: vec2<f32>) -> vec4<f32> {
    if UNDERGROUND {
        // The colour of the tileset's solid rock.
        return vec4(vec3(22.0, 19.0, 30.0) / 255.0, 1.0);
    }
    if FLAT {
        return encoded(NIGHT);
    }
    let ray = normalize(frame.ray_from_clip * vec3(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 1.0));
    let drop = frame.eye.y - select(frame.base, frame.sea, SEA);
    let away = drop / max(-ray.y, 1e-5);
    let world = frame.eye + ray * away;
    var colour: vec3<f32>;
    if ray.y > 0.0 {
        colour = sky_colour(ray);
    } else if SEA && drop > 0.0 {
        let under = water_colour(1e3 * frame.clarity).rgb * lit(UP, 1.0, 1.0);
        let surface = water_surface(under, world, 1.0, away * frame.footprint * inverseSqrt(max(-ray.y, 1e-5)), 0.3);
        colour = through_air(surface, frame.eye, world, frame.clear_air);
    } else {
        let half = 0.5 * vec2<f32>(frame.size - 1u);
        let outside = length(max(abs(world.xz + 0.03 * frame.span * frame.sun.xz - half) - half, vec2(0.0))) / frame.span;
        let shadow = select(0.0, 0.62 * exp(-22.0 * outside), drop > 0.0);
        colour = mix(haze(ray), vec3(0.085, 0.125, 0.19), smoothstep(0.0, 0.85, -ray.y)) * (1.0 - shadow);
    }
    return exposed(colour);
}

// A colour with noise of 1/255 added, which hides the bands of a gradient.
fn dithered(colour: vec4<f32>, pixel: vec2<f32>) -> vec4<f32> {
    let dither = select(fract(dot(pixel, vec2(0.7549, 0.5698))) - 0.5, 0.0, FLAT || UNDERGROUND);
    return colour + vec4(vec3(dither / 255.0), 0.0);
}

@fragment
fn sky(in: Screen) -> @location(0) vec4<f32> {
    return dithered(backdrop(in.uv), in.position.xy);
}

struct Shaded {
    @builtin(position) position: vec4<f32>,
    @location(0) colour: vec4<f32>,
}

// With no clouds and no sea it changes slowly, and is found only at the corners of a grid.
@vertex
// A corner of a grid over the picture. A sky with no clouds and no sea changes slowly, so it is shaded only at
// these corners.
fn sky_corner(@builtin(vertex_index) vertex: u32) -> Shaded {
    let uv = (vec2(f32(vertex / 6u % SKY_SQUARES), f32(vertex / 6u / SKY_SQUARES)) + quad_corner(vertex)) / f32(SKY_SQUARES);
    return Shaded(vec4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), backdrop(uv));
}

@fragment
fn smooth_sky(in: Shaded) -> @location(0) vec4<f32> {
    return dithered(in.colour, in.position.xy);
}
