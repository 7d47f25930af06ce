//! The rigid-body simulation after a blast. It holds only the bodies nearby, so its cost does not grow with the level.

use std::collections::BTreeSet;

use glam::DVec2;
use rapier2d::prelude::*;

use super::geometry::{Solid, snap, snap_angle};
use super::{Draft, carve};

/// Each body's cushion, which keeps outlines apart when they rest in contact.
const SKIN: f32 = 1.2;
const DAMPING: f32 = 2.6;
const TOP_SPEED: f32 = 190.0;
const TOP_SPIN: f32 = 5.0;
/// Further than any body slides: its speed over the damping, and more for one that a heavier one hits.
const TRAVEL: f64 = 100.0;
/// A body rests once no point of it moves this far in a second.
const REST_SPEED: f32 = 2.0;
const MOST_TICKS: u32 = 300;
pub const TICKS_PER_SECOND: f32 = 30.0;

pub struct Push {
    pub body: usize,
    pub impulse: DVec2,
    pub at: DVec2,
}

pub struct Simulation {
    world: Box<PhysicsWorld>,
    /// The level's point at the simulation's origin, which spares f32's precision.
    origin: DVec2,
    /// Each free body, and the position and rotation that it started with.
    moving: Vec<(usize, RigidBodyHandle, [f64; 2], f64)>,
    ticks: u32,
}

fn vector(point: DVec2) -> Vector {
    Vector::new(point.x as f32, point.y as f32)
}

impl Simulation {
    pub fn new(draft: &mut Draft, pushes: &[Push]) -> Self {
        let around = |bodies: &[usize]| {
            let solids = bodies.iter().map(|index| &draft.space.solids[*index]);
            let reached = |solid: &Solid| draft.space.around(solid.centre, solid.reach + TRAVEL);
            BTreeSet::from_iter(solids.flat_map(reached))
        };
        let free = Vec::from_iter(around(&Vec::from_iter(pushes.iter().map(|push| push.body))));
        let present = around(&free);
        let origin = pushes[0].at.round();
        let mut world = Box::new(PhysicsWorld::new());
        world.gravity = Vector::ZERO;
        world.integration_parameters.dt = 1.0 / TICKS_PER_SECOND;
        world.integration_parameters.length_unit = 50.0;
        // Contacts are foreseen a tick's travel ahead, so that nothing needs continuous detection.
        world.integration_parameters.normalized_prediction_distance = 0.15;
        world.integration_parameters.max_ccd_substeps = 0;

        let mut moving = Vec::new();
        for index in present {
            let asteroid = &mut draft.level.asteroids[index];
            if asteroid.colliders.is_empty() {
                asteroid.colliders = carve::convex_pieces(&asteroid.outline);
            }
            let piece = |points: &Vec<[f64; 2]>| {
                SharedShape::convex_polyline(points.iter().map(|point| vector((*point).into())).collect())
            };
            let pieces = asteroid.colliders.iter().filter_map(piece).map(|shape| (Pose::IDENTITY, shape));
            let collider = ColliderBuilder::compound(pieces.collect()).contact_skin(SKIN).restitution(0.3);
            let pose = Pose::new(vector(DVec2::from(asteroid.position) - origin), asteroid.rotation as f32);
            let is_free = free.contains(&index) && index >= 2 * draft.chokes.len();
            let body = if is_free { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() };
            let (handle, _) =
                world.insert(body.pose(pose).linear_damping(DAMPING).angular_damping(DAMPING), collider);
            moving.extend(is_free.then_some((index, handle, asteroid.position, asteroid.rotation)));
        }
        for (corner, inward) in [(DVec2::ZERO, 1.0), (draft.space.extent, -1.0)] {
            let is_near = |axis: &DVec2| {
                let mut solids = free.iter().map(|index| &draft.space.solids[*index]);
                solids.any(|solid| (solid.centre - corner).dot(*axis).abs() < solid.reach + TRAVEL)
            };
            for axis in DVec2::AXES.into_iter().filter(is_near).map(vector) {
                let wall = ColliderBuilder::new(SharedShape::halfspace(axis * inward))
                    .translation(vector(corner - origin));
                world.insert_collider(wall.contact_skin(SKIN), None);
            }
        }
        for (index, handle, ..) in &moving {
            let body = &mut world.bodies[*handle];
            body.recompute_mass_properties_from_colliders(&world.colliders);
            for push in pushes.iter().filter(|push| push.body == *index) {
                body.apply_impulse_at_point(vector(push.impulse), vector(push.at - origin), true);
            }
            let top_spin = TOP_SPIN.min(TOP_SPEED / draft.space.solids[*index].reach as f32);
            body.set_linvel(body.linvel().clamp_length_max(TOP_SPEED), true);
            body.set_angvel(body.angvel().clamp(-top_spin, top_spin), true);
        }
        Self { world, origin, moving, ticks: 0 }
    }

    /// Advances a tick and moves the level's bodies. Says whether anything is still moving.
    pub fn tick(&mut self, draft: &mut Draft) -> bool {
        self.world.step();
        self.ticks += 1;
        let mut restless = false;
        for (index, handle, ..) in &self.moving {
            let body = &self.world.bodies[*handle];
            let asteroid = &mut draft.level.asteroids[*index];
            let reach = draft.space.solids[*index].reach as f32;
            restless |= body.linvel().length() + body.angvel().abs() * reach > REST_SPEED;
            let offset = DVec2::new(body.translation().x.into(), body.translation().y.into());
            let angle = libm::atan2(body.rotation().sin().into(), body.rotation().cos().into());
            asteroid.position = snap(self.origin + offset);
            asteroid.rotation = snap_angle(angle);
        }
        restless && self.ticks < MOST_TICKS
    }

    /// Records where the bodies rest. A solver leaves no promise, so if any overlap or block a lane, all go back to where they were.
    pub fn finish(self, draft: &mut Draft) -> bool {
        let update = |draft: &mut Draft| {
            for (index, ..) in &self.moving {
                draft.space.put(*index, Solid::of(&draft.level.asteroids[*index]));
            }
            self.moving.iter().all(|(index, ..)| {
                let solid = &draft.space.solids[*index];
                solid.margin_in(draft.space.extent) > 0.1
                    && draft.space.near(solid, 0.1).all(|other| other == *index)
            })
        };
        let is_in_a_lane = |draft: &Draft| {
            self.moving.iter().any(|(index, ..)| draft.blocks_a_lane(&draft.space.solids[*index]))
        };
        (update(draft) && !is_in_a_lane(draft)) || {
            for &(index, _, position, rotation) in &self.moving {
                draft.level.asteroids[index].position = position;
                draft.level.asteroids[index].rotation = rotation;
            }
            update(draft)
        }
    }
}
