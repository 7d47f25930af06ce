//! Finds the rules that an edited level breaks.
//!
//! In a generated level nothing overlaps, all is in bounds, each resource is wholly inside its host, and the ship can
//! fly from the spawn to every entity and every host. A level that breaks these rules is still loaded, with a warning.

use std::collections::HashSet;

use glam::DVec2;

use super::Level;
use super::fixtures::Fixture;
use super::geometry::Solid;
use super::routes::Routes;
use super::space::Space;

/// A warning names this many flaws, and after them only the first of each other kind, so that it stays short.
const MAX_NAMED: usize = 3;

/// Something that is wrong with a level, and the circle with which the viewer marks it.
#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    /// The circle's centre, in world space.
    pub centre: DVec2,
    /// The circle's radius, in units.
    pub radius: f64,
    /// A few words for the user that say what is wrong, such as "overlap".
    pub what: &'static str,
    /// A sentence that names the things at fault. Two things that overlap have the same one.
    details: String,
}

impl Flaw {
    fn of(solid: &Solid, what: &'static str, details: String) -> Self {
        Self { centre: solid.centre, radius: solid.reach, what, details }
    }
}

/// A warning that gives each kind of flaw in a level and names the first few, or `None` if it has none.
pub fn summary(level: &Level) -> Option<String> {
    let mut flaws = flaws(level);
    // The viewer cannot mend colliders, so `flaws`, which it marks, leaves these out.
    for body in level.asteroids.iter().filter(|body| !body.colliders_fit()) {
        let details = format!("delete the `colliders` of asteroid {} to have them made again", body.id);
        flaws.push(Flaw::of(&Solid::of(body), "colliders that do not fit their outline", details));
    }
    let (mut kinds, mut details) = (Vec::new(), Vec::new());
    let mut is_cut_short = false;
    for flaw in &flaws {
        let is_new_kind = !kinds.contains(&flaw.what);
        if is_new_kind {
            kinds.push(flaw.what);
        }
        if details.contains(&&*flaw.details) {
            continue;
        }
        if is_new_kind || details.len() < MAX_NAMED {
            details.push(&*flaw.details);
        } else {
            is_cut_short = true;
        }
    }
    details.extend(is_cut_short.then_some("and there is more"));
    (!kinds.is_empty())
        .then(|| format!("the level breaks its rules ({}): {}", kinds.join(", "), details.join("; ")))
}

/// A thing that has no id, by its kind and its place to the nearest unit.
fn thing_at(kind: &str, place: DVec2) -> String {
    format!("the {kind} at [{:.0}, {:.0}]", place.x, place.y)
}

/// The name of the solid with this index in the level's space.
fn name_of(level: &Level, index: usize) -> String {
    let (kind, place) = match Fixture::of_solid(index, level) {
        Fixture::Body(index) => return format!("asteroid {}", level.asteroids[index].id),
        Fixture::Debris(index) => (&*level.debris[index].kind, level.debris[index].position),
        Fixture::Entity(index) => (&*level.entities[index].rule, level.entities[index].position),
        Fixture::Spawn => ("spawn", level.spawn),
    };
    thing_at(kind, place.into())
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
        let details = format!("the ship cannot leave {}", name_of(level, space.solids.len()));
        flaws.push(Flaw::of(&ship, "the spawn is blocked", details));
    }
    let touched = routes.touched(space.solids.len());
    let hosts = HashSet::<_>::from_iter(level.resources.iter().map(|resource| resource.asteroid));
    for (index, solid) in space.solids.iter().enumerate() {
        let is_entity = index >= space.solids.len() - level.entities.len();
        let needs_route =
            is_entity || level.asteroids.get(index).is_some_and(|body| hosts.contains(&body.id));
        if let Some(other) = space.near(solid, 0.0).find(|other| *other != index) {
            let details =
                format!("{} overlaps {}", name_of(level, index.max(other)), name_of(level, index.min(other)));
            flaws.push(Flaw::of(solid, "overlap", details));
        } else if solid.margin_in(space.extent) < 0.0 {
            flaws.push(Flaw::of(
                solid,
                "out of bounds",
                format!("{} is out of bounds", name_of(level, index)),
            ));
        } else if needs_route && can_fly && !touched[index] {
            flaws.push(Flaw::of(
                solid,
                "no route",
                format!("the ship cannot reach {}", name_of(level, index)),
            ));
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
        let name = || thing_at(&format!("{} resource", resource.kind), in_world.centre);
        if Solid::of(host).distance(in_world.centre) > -resource.radius {
            flaws.push(Flaw::of(
                &in_world,
                "outside its host",
                format!("{} sticks out of asteroid {}", name(), host.id),
            ));
        } else if earlier.any(|other| in_host.is_near(&Solid::disc(other.offset, other.radius), 0.0)) {
            flaws.push(Flaw::of(
                &in_world,
                "overlap",
                format!("{} overlaps another in asteroid {}", name(), host.id),
            ));
        }
    }
    flaws
}
