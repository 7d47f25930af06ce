//! Finds the rules that an edited level breaks.
//!
//! In a generated level nothing overlaps, all is in bounds, each resource is wholly inside its host, and the ship can
//! fly from the spawn to every entity and every host. A level that breaks these rules is still loaded, with a warning.

use std::collections::{BTreeSet, HashSet};

use glam::DVec2;

use super::Level;
use super::geometry::Solid;
use super::routes::Routes;
use super::space::Space;

/// Something that is wrong with a level, and the circle with which the viewer marks it.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    /// The circle's centre, in world space.
    pub centre: DVec2,
    /// The circle's radius, in units.
    pub radius: f64,
    /// A few words for the user that say what is wrong, such as "overlap".
    pub what: &'static str,
}

impl Flaw {
    fn of(solid: &Solid, what: &'static str) -> Self {
        Self { centre: solid.centre, radius: solid.reach, what }
    }
}

/// A warning that names each kind of flaw in a level, or `None` if it has none.
pub fn summary(level: &Level) -> Option<String> {
    let kinds = BTreeSet::from_iter(flaws(level).into_iter().map(|flaw| flaw.what));
    if kinds.is_empty() {
        return None;
    }
    let kinds = Vec::from_iter(kinds).join(", ");
    Some(format!("the level breaks its rules ({kinds}); the viewer marks where"))
}

/// Every flaw in a level. Nothing is given more than one.
pub fn flaws(level: &Level) -> Vec<Flaw> {
    let mut flaws = flaws_in_open_space(level);
    flaws.extend(flaws_of_resources(level));
    flaws
}

/// The flaws of the spawn, the bodies, the debris and the entities.
fn flaws_in_open_space(level: &Level) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    let space = Space::of(level);
    let mut routes = Routes::new(&space, level.ship_radius);
    let ship = Solid::disc(level.spawn, level.ship_radius);
    let can_fly = space.has_room(&ship, 0.0) && routes.fly_from(ship.centre) > 0.0;
    if !can_fly {
        flaws.push(Flaw::of(&ship, "the spawn is blocked"));
    }
    let touched = routes.touched(space.solids.len());
    let hosts = HashSet::<_>::from_iter(level.resources.iter().map(|resource| resource.asteroid));
    for (index, solid) in space.solids.iter().enumerate() {
        let is_entity = index >= space.solids.len() - level.entities.len();
        let needs_route =
            is_entity || level.asteroids.get(index).is_some_and(|body| hosts.contains(&body.id));
        if space.near(solid, 0.0).any(|other| other != index) {
            flaws.push(Flaw::of(solid, "overlap"));
        } else if solid.margin_in(space.extent) < 0.0 {
            flaws.push(Flaw::of(solid, "out of bounds"));
        } else if needs_route && can_fly && !touched[index] {
            flaws.push(Flaw::of(solid, "no route"));
        }
    }
    flaws
}

/// The resources that stick out of their hosts, or overlap an earlier resource.
fn flaws_of_resources(level: &Level) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for (index, resource) in level.resources.iter().enumerate() {
        let Some(host) = level.asteroid(resource.asteroid) else { continue };
        let in_world = Solid::disc(host.to_world(resource.offset), resource.radius);
        let in_host = Solid::disc(resource.offset, resource.radius);
        let mut earlier = level.resources[..index].iter().filter(|other| other.asteroid == host.id);
        if Solid::of(host).distance(in_world.centre) > -resource.radius {
            flaws.push(Flaw::of(&in_world, "outside its host"));
        } else if earlier.any(|other| in_host.is_near(&Solid::disc(other.offset, other.radius), 0.0)) {
            flaws.push(Flaw::of(&in_world, "overlap"));
        }
    }
    flaws
}
