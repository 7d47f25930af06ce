//! Finding the rules that an edited level breaks.

use std::collections::{BTreeSet, HashSet};

use glam::DVec2;

use super::Level;
use super::geometry::Solid;
use super::routes::Routes;
use super::space::Space;

/// A disc around something that is wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    pub centre: DVec2,
    pub radius: f64,
    pub what: &'static str,
}

/// Names each kind of flaw, if there are any.
pub fn summary(level: &Level) -> Option<String> {
    let kinds = BTreeSet::from_iter(flaws(level).into_iter().map(|flaw| flaw.what));
    let kinds = Vec::from_iter(kinds).join(", ");
    (!kinds.is_empty()).then(|| format!("the level breaks its rules ({kinds}); the viewer marks where"))
}

pub fn flaws(level: &Level) -> Vec<Flaw> {
    let space = Space::of(level);
    let mut flaws = Vec::new();
    let mut mark = |solid: &Solid, what| flaws.push(Flaw { centre: solid.centre, radius: solid.reach, what });
    let mut routes = Routes::new(&space, level.ship_radius);
    let ship = Solid::disc(level.spawn, level.ship_radius);
    let can_fly = space.has_room(&ship, 0.0) && routes.fly_from(ship.centre) > 0.0;
    if !can_fly {
        mark(&ship, "the spawn is blocked");
    }
    let touched = routes.touched(space.solids.len());
    let hosts = HashSet::<_>::from_iter(level.resources.iter().map(|resource| resource.asteroid));
    for (index, solid) in space.solids.iter().enumerate() {
        let is_entity = index >= space.solids.len() - level.entities.len();
        let wanted = is_entity || level.asteroids.get(index).is_some_and(|body| hosts.contains(&body.id));
        if space.near(solid, 0.0).any(|other| other != index) {
            mark(solid, "overlap");
        } else if solid.margin_in(space.extent) < 0.0 {
            mark(solid, "out of bounds");
        } else if wanted && can_fly && !touched[index] {
            mark(solid, "no route");
        }
    }
    for (index, resource) in level.resources.iter().enumerate() {
        let Some(host) = level.asteroid(resource.asteroid) else { continue };
        let disc = Solid::disc(host.to_world(resource.offset), resource.radius);
        let local = Solid::disc(resource.offset, resource.radius);
        let mut earlier = level.resources[..index].iter().filter(|other| other.asteroid == host.id);
        if Solid::of(host).distance(disc.centre) > -resource.radius {
            mark(&disc, "outside its host");
        } else if earlier.any(|other| local.is_near(&Solid::disc(other.offset, other.radius), 0.0)) {
            mark(&disc, "overlap");
        }
    }
    flaws
}
