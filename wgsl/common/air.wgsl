// Sunlight, the sky and haze. A `ray` is a unit vector from the eye, and colours are in linear light. The numbers
// were chosen by eye.

#import common/frame

// The sky's colour at the horizon.
const HORIZON = vec3(0.56, 0.70, 0.82);
// The sky's colour straight up.
const ZENITH = vec3(0.035, 0.19, 0.52);
// How much of each colour the air scatters, over the grid's longer side.
const SCATTERING = vec3(0.13, 0.18, 0.28);

// The colour of the sun's light, which reddens as the sun sinks.
fn sunlight() -> vec3<f32> {
    return mix(vec3(3.0, 1.95, 1.1), vec3(2.5, 2.33, 2.03), smoothstep(0.05, 0.6, frame.sun.y));
}

// The light that falls on a surface. `sun` and `sky` are the fractions of each that the surface can see.
fn lit(normal: vec3<f32>, sun: f32, sky: f32) -> vec3<f32> {
    let ambient = mix(vec3(0.24, 0.21, 0.16), vec3(0.32, 0.42, 0.60), normal.y * 0.5 + 0.5);
    return sunlight() * max(dot(normal, frame.sun), 0.0) * sun + ambient * sky;
}

// The colour of deep air, which is brighter towards the sun.
fn haze(ray: vec3<f32>) -> vec3<f32> {
    let towards = max(dot(ray, frame.sun), 0.0);
    return HORIZON + sunlight() * (0.10 * towards * towards * towards);
}

// The sky's colour with no clouds and no sun.
fn clear_sky(ray: vec3<f32>) -> vec3<f32> {
    let low = 1.0 - clamp(ray.y, 0.0, 1.0);
    return mix(ZENITH, haze(ray), 0.25 * low + 0.75 * low * low * low * low * low * low);
}

// The sky's colour. With the fine effects it has clouds and the sun.
fn sky_colour(ray: vec3<f32>) -> vec3<f32> {
    let clear = clear_sky(ray);
    if !FINE {
        return clear;
    }
    // Clouds lie on a level sheet, and are brighter where they thin towards the sun.
    let uv = 0.085 * ray.xz / (max(ray.y, 0.0) + 0.13);
    let thickness = clouds(uv);
    let lighting = clamp(0.72 + 1.3 * (thickness - clouds(uv + 0.009 * frame.sun.xz)) - 0.35 * thickness, 0.0, 1.0);
    let cloud = mix(vec3(0.44, 0.50, 0.62), 0.55 + 0.27 * sunlight(), lighting);
    let towards = max(dot(ray, frame.sun), 0.0);
    let glare = sunlight() * (0.25 * pow(towards, 90.0) + 4.0 * smoothstep(0.9997, 0.99985, towards));
    return mix(clear + glare, cloud, 0.92 * smoothstep(0.0, 0.5, thickness) * smoothstep(0.0, 0.16, ray.y));
}

// The thickness of cloud at a place on the sheet of clouds. It is 0 where the sky is clear.
fn clouds(uv: vec2<f32>) -> f32 {
    let broad = textureSampleLevel(detail_texture, repeating, uv, 0.0).g;
    return max(3.2 * (broad + 0.2 * textureSampleLevel(detail_texture, repeating, 3.7 * uv.yx, 0.0).g) - 2.0, 0.0);
}

// A colour made ready for the screen. Bright values are eased towards white, so that they do not clip.
fn exposed(colour: vec3<f32>) -> vec4<f32> {
    if !FINE && !FLAT {
        // This polynomial is within 2/255 of the curve below, and has no powers, which a software driver is slow at.
        let root = sqrt(clamp(colour, vec3(0.0), vec3(2.25)));
        return vec4(-0.0007 + root * (1.3857 + root * (-1.6624 + root * (3.4354 + root * (-3.395 + root * (1.3058 + root * -0.1458))))), 1.0);
    }
    let squared = colour * colour;
    return encoded(colour * inverseSqrt(sqrt(1.0 + squared * squared)));
}

// The colour of the point `world` as it is seen from `start`, through air that is thinner higher up. The first
// `clear` of the distance has no haze.
fn through_air(colour: vec3<f32>, start: vec3<f32>, world: vec3<f32>, clear: f32) -> vec3<f32> {
    let range = distance(world, start);
    let density = 1.0 / (1.0 + 9.0 * max(world.y - max(frame.relief.x, frame.sea), 0.0) / frame.span);
    let depth = max(range - clear, 0.0) / frame.span * density / (1.0 + 1.5 * clear / frame.span);
    let transmitted = 1.0 / (1.0 + SCATTERING * depth);
    return mix(haze((world - start) / range), colour, transmitted);
}

// The colour of the point `world` as the eye sees it, made ready for the screen.
fn hazed(colour: vec3<f32>, world: vec3<f32>) -> vec4<f32> {
    if FLAT {
        return exposed(colour);
    }
    return exposed(through_air(colour, frame.eye, world, frame.clear_air));
}
