//! Makes new asteroids from the stock, for the layouts to place.

use super::catalogue::{Catalogue, Shape};
use super::geometry::snap_angle;
use super::lists::Stock;
use super::{Asteroid, carve};
use crate::base::Rng;

/// The least distance between two outlines when they are placed, in units. It keeps bodies from starting the physics
/// simulation in contact.
pub const MIN_GAP: f64 = 4.0;
/// The radius of an asteroid's core, as a fraction of its size's radius. Testing the disc of the core for
/// room is cheap, and rules out most places before the outline is tested.
pub const CORE_FRACTION: f64 = 0.35;

/// A new asteroid at the origin, and its shape. Its roughness is random, and so are its shape and its rotation unless the
/// stock gives them.
pub fn new_body<'a>(
    rng: &mut Rng,
    catalogue: &'a Catalogue,
    stock: &Stock,
    cluster: u32,
) -> (Asteroid, &'a Shape) {
    let Stock { size, kind, radius, extra, .. } = stock.clone();
    let drawn_shape = *rng.pick(&catalogue.shapes_of(&size)).expect("there are built-in shapes");
    let shape = stock.shape.as_ref().map_or(drawn_shape, |name| &catalogue.shapes[name]);
    let outline = carve::rough_outline(&shape.radii, radius, rng);
    let rotation = snap_angle(stock.rotation.unwrap_or(rng.angle()));
    (Asteroid { size, kind, cluster, outline, rotation, extra, ..Asteroid::default() }, shape)
}
