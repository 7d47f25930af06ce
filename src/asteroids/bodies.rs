//! Makes new asteroids from the stock, for the layouts to place.

use super::budget::{Budget, Stock};
use super::catalogue::Shape;
use super::geometry::snap_angle;
use super::{Asteroid, carve};
use crate::base::Rng;

/// The least distance between two outlines when they are placed, in units. It keeps bodies from starting the physics
/// simulation in contact.
pub const MIN_GAP: f64 = 4.0;
/// The radius of an asteroid's core, as a fraction of its size's radius. Testing the disc of the core for
/// room is cheap, and rules out most places before the outline is tested.
pub const CORE_FRACTION: f64 = 0.35;

/// A new asteroid at the origin, with a random shape, roughness and rotation, and the shape that was drawn for it.
pub fn new_body<'a>(rng: &mut Rng, budget: &'a Budget, stock: &Stock, cluster: u32) -> (Asteroid, &'a Shape) {
    let Stock { size, kind, radius, .. } = stock.clone();
    let shape = *rng.pick(&budget.catalogue.shapes_of(&size)).expect("there are built-in shapes");
    let outline = carve::rough_outline(&shape.radii, radius, rng);
    let rotation = snap_angle(rng.angle());
    (Asteroid { size, kind, cluster, outline, rotation, ..Asteroid::default() }, shape)
}
