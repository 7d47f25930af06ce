//! Gathers all that decides one asteroid's texture, and has the kernels paint it.
//!
//! Places and lengths that a kernel is given are in *grid units*, the sixteenths of a level's unit that [`to_grid`]
//! gives.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};
use std::hash::{DefaultHasher, Hash, Hasher};

use glam::IVec2;

use super::image::Image;
use super::surface::Surface;
use crate::asteroids::depth::{Depth, to_grid};
use crate::asteroids::geometry::area_and_centre;
use crate::asteroids::{Asteroid, Group, Level};
use crate::base::{Key, Result, unit_vector};
use crate::compute::Executor;

/// The light is painted on, from the north-west as the body lies, to the nearest of this many directions.
const LIGHT_DIRECTIONS: f64 = 24.0;
/// The most craters that scorch one asteroid. Each pixel loops over them all, so this keeps a dispatch short.
const MAX_CRATERS: usize = 256;
/// The greatest offset or radius of a crater, in the level's units. It keeps the kernel's squared distances in 32 bits.
const MAX_CRATER_LENGTH: f64 = 500.0;

/// An asteroid, with the numbers from which its texture is painted.
pub struct Rock<'a> {
    body: &'a Asteroid,
    /// The source of the texture's randomness.
    key: Key,
    colour: [u8; 3],
    /// The direction of the light in the body's own axes, with a length of 256.
    light: IVec2,
    /// Roughly the radius of a disc of the body's area, in grid units. It sets the size of the facets.
    radius: i32,
    /// The craters, as [`Surface`] takes them.
    craters: Vec<[i32; 4]>,
}

impl<'a> Rock<'a> {
    /// The rocks of all a level's asteroids, in the same order.
    pub fn all(level: &'a Level) -> Vec<Self> {
        let mut craters = HashMap::<u32, Vec<_>>::new();
        for crater in &level.damage {
            let bounded = |length: f64| length.clamp(-MAX_CRATER_LENGTH, MAX_CRATER_LENGTH);
            let place = to_grid(crater.offset.map(bounded));
            let radius = to_grid([bounded(crater.radius.max(1.0)); 2]).x;
            let is_charge = i32::from(crater.kind == "charge");
            craters.entry(crater.asteroid).or_default().push([place.x, place.y, radius, is_charge]);
        }
        let rock = |body: &'a Asteroid| {
            let direction = ((1.25 * PI - body.rotation) / TAU * LIGHT_DIRECTIONS).round();
            let area = area_and_centre(&body.outline).0.abs().max(64.0);
            // The radius is rounded to coarse steps, so that a crater seldom changes the rest of the surface.
            let radius = libm::exp2((2.0 * libm::log2(area / PI)).round() / 4.0);
            Self {
                body,
                key: Key::new(body.id.into(), &body.kind, 0),
                colour: level.style(Group::Type, &body.kind).colour,
                light: (unit_vector(direction * TAU / LIGHT_DIRECTIONS) * 256.0).as_ivec2(),
                radius: to_grid([radius; 2]).x,
                craters: craters.get(&body.id).into_iter().flatten().take(MAX_CRATERS).copied().collect(),
            }
        };
        level.asteroids.iter().map(rock).collect()
    }

    /// The area of the rectangle that the rock's image covers, in the level's units.
    pub fn area(&self) -> f64 {
        let half =
            self.body.outline.iter().fold(IVec2::ZERO, |half, point| half.max(to_grid(*point).abs())) / 16;
        4.0 * f64::from(half.element_product())
    }

    /// A hash of all that decides the rock's image at this pitch.
    pub fn identity(&self, pitch: f64) -> u64 {
        let mut hasher = DefaultHasher::new();
        let outline: &[u8] = bytemuck::cast_slice(&self.body.outline);
        (self.key, self.colour, self.light, &self.craters, pitch.to_bits(), outline).hash(&mut hasher);
        hasher.finish()
    }

    /// The rock's image, centred on the body's origin, with `pitch` of the level's units to a pixel.
    pub async fn paint(&self, pitch: f64, executor: &mut Executor) -> Result<Image> {
        let depth @ Depth { corner, step, size, .. } = &Depth::around(&self.body.outline, pitch);
        let surface = Surface {
            corner: *corner,
            step: *step,
            key: self.key,
            colour: self.colour.map(i32::from).into(),
            light: self.light,
            radius: self.radius,
            crater_count: self.craters.len() as u32,
            craters: self.craters.clone(),
        };
        let depths = executor.make(depth, &[], *size).await?;
        let colours = executor.make(&surface, &[&depths], *size).await?;
        let pixels = bytemuck::cast_slice(&colours.read().await?.words).to_vec();
        Ok(Image { size: size.sides().into(), pixels })
    }
}
