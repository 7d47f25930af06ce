//! The rigid-body simulation after a blast, which runs on rapier until the bodies rest.
//!
//! Only the bodies near the blast take part, so the cost does not grow with the level. Those within sliding distance of
//! a pushed body can move. Those within sliding distance of these are fixed obstacles, as is the border. There is no
//! gravity, and damping brings everything to rest.

use std::collections::BTreeSet;

use glam::DVec2;
use rapier2d::prelude::*;

use super::draft::Draft;
use super::geometry::{Solid, snap, snap_angle};
use super::space::Space;
use super::{Asteroid, carve};

/// The number of steps in a simulated second.
pub const TICKS_PER_SECOND: f32 = 30.0;
/// The simulation stops after this many ticks, even if something still moves.
const MAX_TICKS: u32 = 300;
/// The cushion around each body, in units, which keeps outlines apart when they rest in contact.
const SKIN: f32 = 1.2;
/// The rate at which speed and spin decay, per second.
const DAMPING: f32 = 2.6;
/// The fraction of their closing speed with which two bodies bounce apart.
const RESTITUTION: f32 = 0.3;
/// The greatest speed that a push gives to a body, or by spin to its rim, in units per second.
const MAX_SPEED: f32 = 190.0;
/// The greatest spin that a push gives to a body, in radians per second.
const MAX_SPIN: f32 = 5.0;
/// Further than any body slides, in units. That is [`MAX_SPEED`] over [`DAMPING`], and more for a body that a heavier
/// one hits.
const MAX_TRAVEL: f64 = 100.0;
/// A body is at rest once no point of it moves faster than this, in units per second.
const REST_SPEED: f32 = 2.0;
/// The number of units that rapier takes for a metre. Its tolerances are scaled by this.
const UNITS_PER_METRE: f32 = 50.0;
/// How far ahead rapier looks for contacts, in metres. It is more than a body travels in a tick, so that nothing needs
/// continuous collision detection.
const PREDICTION_METRES: f32 = 0.15;
/// The least distance, in units, from a body at rest to another or to the border.
const MIN_RESTING_GAP: f64 = 0.1;

/// An impulse on a body.
pub struct Push {
    /// The body's index in the level.
    pub body: usize,
    pub impulse: DVec2,
    /// The point at which the impulse acts, in world space.
    pub at: DVec2,
}

/// A body that is free to move.
struct Mover {
    /// The body's index in the level.
    index: usize,
    handle: RigidBodyHandle,
    /// The body's position before the simulation, to which it returns if the result cannot be used.
    first_position: [f64; 2],
    /// The body's rotation before the simulation.
    first_rotation: f64,
}

/// The simulation of one blast.
pub struct Simulation {
    world: Box<PhysicsWorld>,
    /// The point of the level that is the simulation's origin. It is near the blast, since rapier works in `f32`.
    origin: DVec2,
    movers: Vec<Mover>,
    /// The number of ticks so far.
    ticks: u32,
}

fn to_rapier(vector: DVec2) -> Vector {
    Vector::new(vector.x as f32, vector.y as f32)
}

/// The indices, in order, of these bodies and of all that they could slide into.
fn within_travel(space: &Space, bodies: impl Iterator<Item = usize>) -> BTreeSet<usize> {
    let solids = bodies.map(|index| &space.solids[index]);
    solids.flat_map(|solid| space.around(solid.centre, solid.reach + MAX_TRAVEL)).collect()
}

fn empty_world() -> Box<PhysicsWorld> {
    let mut world = Box::new(PhysicsWorld::new());
    world.gravity = Vector::ZERO;
    world.integration_parameters.dt = 1.0 / TICKS_PER_SECOND;
    world.integration_parameters.length_unit = UNITS_PER_METRE;
    world.integration_parameters.normalized_prediction_distance = PREDICTION_METRES;
    world.integration_parameters.max_ccd_substeps = 0;
    world
}

impl Simulation {
    /// Sets the bodies moving after a blast. There must be at least one push.
    pub fn new(draft: &mut Draft, pushes: &[Push]) -> Self {
        let near_blast = within_travel(&draft.space, pushes.iter().map(|push| push.body));
        let mut simulation =
            Self { world: empty_world(), origin: pushes[0].at.round(), movers: Vec::new(), ticks: 0 };
        for index in within_travel(&draft.space, near_blast.iter().copied()) {
            let can_move = near_blast.contains(&index) && !draft.is_anchored(index);
            let asteroid = &mut draft.level.asteroids[index];
            if index < draft.fixed_body_count {
                // A file's colliders may have been edited into anything, and must be left as they are.
                let mut copy = Asteroid { colliders: Vec::new(), ..asteroid.clone() };
                simulation.add_body(index, &mut copy, can_move);
            } else {
                simulation.add_body(index, asteroid, can_move);
            }
        }
        simulation.add_borders(&draft.space, &near_blast);
        simulation.apply(pushes, &draft.space);
        simulation
    }

    /// Adds the level's body with this index, and gives it colliders if it has none.
    fn add_body(&mut self, index: usize, asteroid: &mut Asteroid, can_move: bool) {
        if asteroid.colliders.is_empty() {
            asteroid.colliders = carve::convex_pieces(&asteroid.outline);
        }
        let shape_of = |points: &Vec<[f64; 2]>| {
            SharedShape::convex_polyline(points.iter().map(|point| to_rapier((*point).into())).collect())
        };
        let shapes = asteroid.colliders.iter().filter_map(shape_of).map(|shape| (Pose::IDENTITY, shape));
        let shapes = Vec::from_iter(shapes);
        // A file's outline may enclose nothing.
        if shapes.is_empty() {
            return;
        }
        let collider = ColliderBuilder::compound(shapes).contact_skin(SKIN).restitution(RESTITUTION);
        let pose =
            Pose::new(to_rapier(DVec2::from(asteroid.position) - self.origin), asteroid.rotation as f32);
        let body = if can_move { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() };
        let body = body.pose(pose).linear_damping(DAMPING).angular_damping(DAMPING);
        let (handle, _) = self.world.insert(body, collider);
        if can_move {
            self.movers.push(Mover {
                index,
                handle,
                first_position: asteroid.position,
                first_rotation: asteroid.rotation,
            });
        }
    }

    /// Adds a wall along each side of the field that one of these bodies could slide to.
    fn add_borders(&mut self, space: &Space, bodies: &BTreeSet<usize>) {
        for (corner, inward) in [(DVec2::ZERO, 1.0), (space.extent, -1.0)] {
            for axis in DVec2::AXES {
                let is_near =
                    |solid: &Solid| (solid.centre - corner).dot(axis).abs() < solid.reach + MAX_TRAVEL;
                if bodies.iter().any(|index| is_near(&space.solids[*index])) {
                    let wall = ColliderBuilder::new(SharedShape::halfspace(to_rapier(axis) * inward))
                        .translation(to_rapier(corner - self.origin));
                    self.world.insert_collider(wall.contact_skin(SKIN), None);
                }
            }
        }
    }

    /// Applies the pushes to the bodies that can move, and limits the speed and spin that result.
    fn apply(&mut self, pushes: &[Push], space: &Space) {
        let world = &mut *self.world;
        for mover in &self.movers {
            let body = &mut world.bodies[mover.handle];
            body.recompute_mass_properties_from_colliders(&world.colliders);
            for push in pushes.iter().filter(|push| push.body == mover.index) {
                body.apply_impulse_at_point(to_rapier(push.impulse), to_rapier(push.at - self.origin), true);
            }
            let max_spin = MAX_SPIN.min(MAX_SPEED / space.solids[mover.index].reach as f32);
            body.set_linvel(body.linvel().clamp_length_max(MAX_SPEED), true);
            body.set_angvel(body.angvel().clamp(-max_spin, max_spin), true);
        }
    }

    /// Advances by one tick and moves the level's bodies. Returns whether another tick is needed.
    pub fn tick(&mut self, draft: &mut Draft) -> bool {
        self.world.step();
        self.ticks += 1;
        let mut is_any_moving = false;
        for mover in &self.movers {
            let body = &self.world.bodies[mover.handle];
            let reach = draft.space.solids[mover.index].reach as f32;
            is_any_moving |= body.linvel().length() + body.angvel().abs() * reach > REST_SPEED;
            let offset = DVec2::new(body.translation().x.into(), body.translation().y.into());
            let angle = libm::atan2(body.rotation().sin().into(), body.rotation().cos().into());
            let asteroid = &mut draft.level.asteroids[mover.index];
            asteroid.position = snap(self.origin + offset);
            asteroid.rotation = snap_angle(angle);
        }
        is_any_moving && self.ticks < MAX_TICKS
    }

    /// Records in the draft's space where the bodies came to rest. The solver does not promise to keep them apart, so
    /// if any overlaps another, leaves the field or enters a lane or a moat, all go back to where they started. Returns false if
    /// they are not clear of one another even there.
    pub fn settle(&self, draft: &mut Draft) -> bool {
        self.update_space(draft);
        let is_in_the_way = |mover: &Mover| draft.is_in_the_way(&draft.space.solids[mover.index]);
        if self.are_all_clear(&draft.space) && !self.movers.iter().any(is_in_the_way) {
            return true;
        }
        for mover in &self.movers {
            let asteroid = &mut draft.level.asteroids[mover.index];
            asteroid.position = mover.first_position;
            asteroid.rotation = mover.first_rotation;
        }
        self.update_space(draft);
        self.are_all_clear(&draft.space)
    }

    /// Moves the solids in the draft's space to where the level's bodies are.
    fn update_space(&self, draft: &mut Draft) {
        for mover in &self.movers {
            draft.space.replace(mover.index, Solid::of(&draft.level.asteroids[mover.index]));
        }
    }

    /// Whether every body that can move is in bounds and touches no other.
    fn are_all_clear(&self, space: &Space) -> bool {
        self.movers.iter().all(|mover| {
            let solid = &space.solids[mover.index];
            solid.margin_in(space.extent) > MIN_RESTING_GAP
                && space.near(solid, MIN_RESTING_GAP).all(|other| other == mover.index)
        })
    }
}
