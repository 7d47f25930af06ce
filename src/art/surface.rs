//! Paints an asteroid's texture: a bevelled, faceted and pocked rock, lit from one side and scorched around its
//! craters.
//!
//! The input is the body's depth field, which holds each pixel's distance inside the outline. A slope is built up
//! from a bevel along the outline, a bulge over the whole body, flat facets and old impacts, and is then lit.
//! Places and lengths are in grid units (see `rock.rs`). Fractions and slopes are in 256ths, and the other numbers
//! were chosen by eye.

use glam::{IVec2, IVec3, IVec4, Vec4Swizzles, ivec2, ivec3};

use crate::base::{Key, Result};
use crate::compute::{Footprint, Kernel, Shader, cpu, shader, uniform, wgsl_constant};

/// A distance that is added to every place to make it positive, so that division rounds down.
const SHIFT: i32 = wgsl_constant!("kernels/surface", SHIFT) as i32;

uniform! {
    /// The kernel that gives each pixel of a depth field its red, green, blue and alpha.
    pub struct Surface {
        /// The place of the first pixel.
        corner: IVec2,
        key: Key,
        /// The rock's red, green and blue, from 0 to 255.
        colour: IVec3,
        /// The distance between pixels.
        step: i32,
        /// The direction of the light, with a length of 256.
        light: IVec2,
        /// The body's rough radius, which sets the size of its features.
        radius: i32,
        crater_count: u32,
    } + {
        /// Each crater's x, y and radius, and then 1 if a charge made it, which leaves embers.
        craters: Vec<[i32; 4]>,
    }
}

impl Kernel for Surface {
    const SHADER: Shader = shader!("kernels/surface");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 2, cost: 32 }
    }

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.craters)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [depths, ..] = job.inputs;
        job.points(|pixel, _| shade(pixel, self, |pixel| depths.at(pixel)))
    }
}

/// Four random bytes for a cell of a lattice. Each `draw` gives other bytes.
fn bytes(key: Key, cell: IVec2, draw: u32) -> IVec4 {
    key.hash(cell.x as u32, cell.y as u32, draw).to_le_bytes().map(i32::from).into()
}

/// Four smooth noises from -128 to 127, on a lattice whose cells are `side` wide.
fn noise(key: Key, place: IVec2, side: i32, draw: u32) -> IVec4 {
    let cell = (place + SHIFT) / side;
    let t = (place + SHIFT - cell * side) * 256 / side;
    let north = bytes(key, cell, draw) * (256 - t.x) + bytes(key, cell + IVec2::X, draw) * t.x;
    let south = bytes(key, cell + IVec2::Y, draw) * (256 - t.x) + bytes(key, cell + 1, draw) * t.x;
    ((north * (256 - t.y) + south * t.y) >> 16) - 128
}

/// Four random values from -128 to 127, which are the same all over one facet. The facets are the Voronoi cells of
/// points about `side` apart.
fn facet(key: Key, place: IVec2, side: i32, draw: u32) -> IVec4 {
    let home = (place + SHIFT) / side;
    let point = |index: i32| {
        let cell = home + ivec2(index % 3, index / 3) - 1;
        let drawn = bytes(key, cell, draw);
        let to: IVec2 = cell * side + ((drawn.xy() * side) >> 8) - place - SHIFT;
        (to.length_squared(), drawn - 128)
    };
    (0..9).map(point).min_by_key(|(distance, _)| *distance).expect("nine").1
}

/// The slope of an old impact: a bowl, then a raised rim. About half of the cells of a lattice `side` wide have
/// one.
fn pock(key: Key, place: IVec2, side: i32, draw: u32) -> IVec2 {
    let cell = (place + SHIFT) / side;
    let drawn = bytes(key, cell, draw);
    let away = place + SHIFT - cell * side - (drawn.xy() + 256) * side / 768;
    let radius = side * (drawn.z + 128) / 1600;
    let from_centre = away.length_squared().isqrt() * 256 / radius;
    let steepness = if from_centre < 256 { -230 } else { (340 - from_centre).max(0) * 2 };
    if drawn.w < 120 { away * steepness / radius } else { IVec2::ZERO }
}

/// One pixel's red, green, blue and alpha, as the bytes of a word.
fn shade(pixel: IVec2, surface: &Surface, depth_at: impl Fn(IVec2) -> i32) -> u32 {
    let Surface { key, radius, .. } = *surface;
    let depth = depth_at(pixel);
    let place = surface.corner + pixel * surface.step;
    if depth <= -2 * surface.step {
        return 0;
    }
    let grain = noise(key, place, 44, 0);
    let broad = noise(key, place, radius / 3 + 120, 1);
    let bent = place + (noise(key, place, 170, 2).xy() >> 2) + (grain.zw() >> 4);
    let large = facet(key, bent, radius / 4 + 170, 3);
    let small = facet(key, bent, radius / 14 + 80, 4);

    let outward =
        IVec2::from(IVec2::AXES.map(|axis| depth_at(pixel - 2 * axis) - depth_at(pixel + 2 * axis))) * 64
            / surface.step;
    let bevel = (256 - (depth + large.x * radius / 2000) * 256 / (radius / 3 + 30)).clamp(0, 256);
    let slope = outward * (bevel * bevel / 190) / 256
        + (place * 120 / radius).clamp(IVec2::splat(-256), IVec2::splat(256))
        + large.zw() / 2
        + small.zw() / 5
        + pock(key, bent, radius / 2 + 260, 5)
        + pock(key, bent, radius / 6 + 170, 6) / 2;
    let lit = ((slope.dot(surface.light) * 3 / 4 + 44000) / (slope.length_squared() + 65536).isqrt()).max(0);

    let mut burn = 0;
    let mut ember = 0;
    for crater in surface.craters.iter().copied().map(IVec4::from) {
        let away = (place - crater.xy()).length_squared().isqrt();
        let heat = (540 + broad.z + grain.y / 2 - away * 256 / crater.z).clamp(0, 256);
        burn = burn.max(heat);
        ember = ember.max(crater.w * heat * (200 + grain.x - 4 * depth).clamp(0, 256) / 256);
    }
    let tint = 256 + broad.x / 4 + large.y / 10 + grain.x / 7 + ivec3(broad.y, 0, -broad.y) / 6;
    let albedo = surface.colour * tint / 256;
    let light = ivec3(52, 56, 84) + ivec3(290, 280, 250) * lit / 256;
    let colour = albedo * light / 256 * (256 - burn * 3 / 4) / 256 + ivec3(255, 110, 24) * ember / 256;
    let rgba = colour.extend(depth * 255 / surface.step + 128);
    u32::from_le_bytes(rgba.to_array().map(|channel| channel.clamp(0, 255) as u8))
}
