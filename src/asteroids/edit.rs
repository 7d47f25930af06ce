//! The edits that the viewer makes to a level: picking, moving, rotating, removing and adding.
//!
//! Each keeps the references between bodies, craters and resources valid, and each resource's depth true. An edit may
//! break the level's other rules, which `review` then reports.

use std::iter::once;

use glam::DVec2;

use super::catalogue::Catalogue;
use super::geometry::{Solid, snap, snap_angle};
use super::{Asteroid, Entity, Level, MAX_THINGS, Resource, carve};
use crate::base::{Key, Result, refuse};

/// Something in a level that can be selected. A number is its index in the level's list of that kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selection {
    Spawn,
    Resource(usize),
    Entity(usize),
    Debris(usize),
    Asteroid(usize),
}

/// Something that can be added, by its names in the built-in catalogue.
#[derive(Clone, Debug, PartialEq)]
pub enum Addition {
    /// An asteroid, by the names of its size and its type.
    Asteroid { size: String, kind: String },
    /// An entity, by the name of its rule.
    Entity(String),
    /// A resource, by the name of its type.
    Resource(String),
}

impl Level {
    /// The shape of a thing in world space, or `None` if the level does not have it.
    pub(crate) fn solid(&self, thing: Selection) -> Option<Solid> {
        Some(match thing {
            Selection::Spawn => Solid::disc(self.spawn, self.ship_radius),
            Selection::Resource(index) => {
                let resource = self.resources.get(index)?;
                Solid::disc(self.asteroid(resource.asteroid)?.to_world(resource.offset), resource.radius)
            }
            Selection::Entity(index) => {
                Solid::disc(self.entities.get(index)?.position, self.entities[index].radius)
            }
            Selection::Debris(index) => {
                Solid::disc(self.debris.get(index)?.position, self.debris[index].radius)
            }
            Selection::Asteroid(index) => Solid::of(self.asteroids.get(index)?),
        })
    }

    /// The topmost thing within `slack` units of a point.
    pub(crate) fn thing_at(&self, point: DVec2, slack: f64) -> Option<Selection> {
        let resources = (0..self.resources.len()).map(Selection::Resource);
        let entities = (0..self.entities.len()).map(Selection::Entity);
        let debris = (0..self.debris.len()).map(Selection::Debris);
        let bodies = (0..self.asteroids.len()).rev().map(Selection::Asteroid);
        let mut things = once(Selection::Spawn).chain(resources).chain(entities).chain(debris).chain(bodies);
        things.find(|thing| self.solid(*thing).is_some_and(|solid| solid.distance(point) < slack))
    }

    /// Moves a thing's centre to a point in world space, which may be outside the field by up to the field's own size.
    /// A resource takes whichever asteroid it is then over as its host.
    pub(crate) fn move_to(&mut self, thing: Selection, place: DVec2) {
        if self.solid(thing).is_none() {
            return;
        }
        let position = snap(place.clamp(-self.extent(), 2.0 * self.extent()));
        match thing {
            Selection::Spawn => self.spawn = position,
            Selection::Entity(index) => self.entities[index].position = position,
            Selection::Debris(index) => self.debris[index].position = position,
            Selection::Asteroid(index) => self.asteroids[index].position = position,
            Selection::Resource(index) => {
                let former = self.asteroid(self.resources[index].asteroid);
                let Some(host) = self.host_at(place).or(former) else { return };
                let id = host.id;
                let offset = snap(host.to_local(position.into()));
                let depth = self.depth_at((-Solid::of(host).distance(place)).max(0.0));
                let resource = &mut self.resources[index];
                resource.asteroid = id;
                resource.offset = offset;
                resource.depth = depth;
            }
        }
    }

    /// The topmost body that has a point inside it.
    fn host_at(&self, place: DVec2) -> Option<&Asteroid> {
        self.asteroids.iter().rfind(|body| Solid::of(body).distance(place) < 0.0)
    }

    /// Turns an asteroid clockwise on screen. Anything else is refused.
    pub(crate) fn rotate(&mut self, thing: Selection, radians: f64) -> Result<()> {
        let Selection::Asteroid(index) = thing else {
            refuse!("Only asteroids have a rotation; a resource turns with its host")
        };
        if let Some(body) = self.asteroids.get_mut(index) {
            body.rotation = snap_angle(body.rotation + radians);
        }
        Ok(())
    }

    /// Removes a thing. An asteroid takes its craters and resources with it. The spawn is refused.
    pub(crate) fn remove(&mut self, thing: Selection) -> Result<()> {
        if self.solid(thing).is_none() {
            return Ok(());
        }
        match thing {
            Selection::Spawn => refuse!("A level needs its spawn"),
            Selection::Resource(index) => {
                self.resources.remove(index);
            }
            Selection::Entity(index) => {
                self.entities.remove(index);
            }
            Selection::Debris(index) => {
                self.debris.remove(index);
            }
            Selection::Asteroid(index) => {
                let id = self.asteroids.remove(index).id;
                self.resources.retain(|resource| resource.asteroid != id);
                self.damage.retain(|crater| crater.asteroid != id);
                for body in &mut self.asteroids {
                    if body.parent == Some(id) {
                        body.parent = None;
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds something at a point in world space, and returns it. A resource must be put on an asteroid.
    pub(crate) fn add(&mut self, kind: &Addition, place: DVec2) -> Result<Selection> {
        if [self.asteroids.len(), self.entities.len(), self.resources.len()].contains(&MAX_THINGS) {
            refuse!(OverLimit: "A level holds at most {MAX_THINGS} bodies, entities or resources");
        }
        let catalogue = Catalogue::built_in();
        let thing = match kind.clone() {
            Addition::Asteroid { size, kind } => {
                self.asteroids.push(self.new_asteroid(size, kind, place));
                Selection::Asteroid(self.asteroids.len() - 1)
            }
            Addition::Entity(rule) => {
                let radius = catalogue.entities[&rule].radius;
                self.entities.push(Entity { rule, radius, ..Entity::default() });
                Selection::Entity(self.entities.len() - 1)
            }
            Addition::Resource(kind) => {
                let Some(host) = self.host_at(place) else {
                    refuse!("A resource lies inside an asteroid: click on one")
                };
                let radius = catalogue.resources[&kind].radius;
                self.resources.push(Resource { kind, asteroid: host.id, radius, ..Resource::default() });
                Selection::Resource(self.resources.len() - 1)
            }
        };
        self.move_to(thing, place);
        Ok(thing)
    }

    /// An asteroid at the origin, with an unused id and a cluster of its own. `place` only seeds its outline.
    fn new_asteroid(&self, size: String, kind: String, place: DVec2) -> Asteroid {
        let catalogue = Catalogue::built_in();
        let id = self.unused_id();
        let cluster = self.unused_cluster();
        let rng = &mut Key::new(id.into(), "added", place.x as u32).rng();
        let shape = *rng.pick(&catalogue.shapes_of(&size)).expect("there are built-in shapes");
        let outline = carve::rough_outline(&shape.radii, catalogue.sizes[&size].radius, rng);
        let colliders = self.colliders_of(&outline);
        Asteroid { id, cluster, size, kind, colliders, outline, ..Asteroid::default() }
    }
}
