//! Stage 3: the spawn, debris and entities, all in space that the ship can reach.

use glam::DVec2;

use super::budget::Budget;
use super::catalogue::EntityRule;
use super::geometry::{Solid, lerp, snap};
use super::routes::Routes;
use super::space::Space;
use super::{Attempt, Debris, Draft, Entity, no_fit};
use crate::base::turn;

const ATTEMPTS: u32 = 400;
/// Times that entities which others have walled in are placed again.
const ROUNDS: u32 = 8;
const LEAST_CLEARANCE: f64 = 2.0;
const REMEDY: &str = "ask for less, or for a larger level, more spread or a smaller ship_radius";

/// Places them all, and says which asteroids the ship can touch.
pub fn populate(draft: &mut Draft, budget: &Budget) -> Attempt<Vec<bool>> {
    let mut routes = Routes::new(&draft.space, draft.level.ship_radius);
    draft.level.spawn = spawn(draft, &mut routes)?;
    std::mem::take(&mut draft.craters).into_iter().for_each(|crater| scatter_debris(draft, crater));

    let mut wanted = budget.entities.clone();
    for round in 0..ROUNDS {
        for run in wanted.chunk_by(|a, b| a == b) {
            let rule = &budget.catalogue.entities[&run[0]];
            let anchors = anchors(draft, rule);
            run.iter().try_for_each(|name| place(draft, &routes, name, rule, &anchors))?;
        }
        match round {
            0 => routes.add(&draft.space, draft.level.asteroids.len()),
            _ => routes = Routes::new(&draft.space, draft.level.ship_radius),
        }
        routes.fly_from(draft.level.spawn.into());
        if !draft.chokes.iter().all(|choke| routes.comes_within(*choke, 0.0)) {
            no_fit!("the choke points did not fit where the ship can reach: {REMEDY}");
        }
        let mut touched = routes.touched(draft.space.solids.len());
        let mut reached = touched.split_off(touched.len() - draft.level.entities.len()).into_iter();
        let walled_in = draft.level.entities.extract_if(.., |_| reached.next() == Some(false));
        wanted = walled_in.map(|entity| entity.rule).collect();
        if wanted.is_empty() {
            return Ok(touched);
        }
        draft.space = Space::of(&draft.level);
    }
    let some = format!("{} of the entities, {} among them,", wanted.len(), wanted[0]);
    no_fit!("{some} did not fit where the ship can reach: {REMEDY}")
}

/// An open place in the main body of open space, near the border if it can be.
fn spawn(draft: &mut Draft, routes: &mut Routes) -> Attempt<[f64; 2]> {
    let extent = draft.space.extent;
    let radius = draft.level.ship_radius;
    let mut floods = 0;
    for attempt in 0..5 * ATTEMPTS {
        let strain = (f64::from(attempt) / f64::from(ATTEMPTS)).min(1.0);
        let point = routes.snapped(draft.rng.point(DVec2::ZERO, extent));
        let ship = Solid::disc(snap(point), radius);
        let inset = (point.min(extent - point) / extent).min_element();
        let room = lerp(90.0, 8.0, strain);
        let near_border = inset < lerp(0.14, 0.6, strain);
        if near_border && ship.margin_in(extent) > room && draft.space.has_room(&ship, room) {
            floods += 1;
            if routes.fly_from(point) > 0.5 / f64::from(floods) {
                return Ok(snap(point));
            }
        }
    }
    no_fit!("the spawn did not fit: there is no open space for ship_radius = {radius}")
}

fn has_room(draft: &Draft, disc: &Solid, clearance: f64) -> bool {
    let ship = Solid::disc(draft.level.spawn, draft.level.ship_radius);
    !disc.is_near(&ship, 16.0) && draft.space.has_room(disc, clearance) && !draft.blocks_a_lane(disc)
}

/// Debris is by chance, so a piece that finds no room is left out.
fn scatter_debris(draft: &mut Draft, crater: usize) {
    let crater = draft.level.damage[crater].clone();
    let centre = DVec2::from(draft.level.asteroids[crater.asteroid as usize].to_world(crater.offset));
    let (kind, count) =
        if crater.kind == "charge" { ("shrapnel", draft.rng.between(3, 7)) } else { ("dud", 1) };
    let before = draft.level.debris.len();
    for _ in 0..20 * count {
        let position =
            snap(centre + turn(draft.rng.angle()) * draft.rng.range(0.4, 1.0) * (30.0 + 2.0 * crater.radius));
        let disc = Solid::disc(position, if kind == "dud" { 4.0 } else { draft.rng.between(3, 6).into() });
        if draft.level.debris.len() < before + count as usize && has_room(draft, &disc, LEAST_CLEARANCE) {
            let debris = Debris { kind: kind.into(), position, radius: disc.reach, ..Debris::default() };
            draft.level.debris.push(debris);
            draft.space.put(draft.space.solids.len(), disc);
        }
    }
}

/// What a rule wants to be near, of all that the level has.
fn anchors(draft: &Draft, rule: &EntityRule) -> Vec<Solid> {
    let level = &draft.level;
    let wants = |name: &str| rule.near.iter().any(|near| near == name);
    let bodies = level.asteroids.iter().zip(&draft.space.solids);
    let bodies = bodies.filter(|(body, _)| wants("asteroid") || wants(&body.size));
    let craters = level.damage.iter().filter(|crater| wants("crater") && crater.kind == "charge");
    let craters = craters
        .map(|crater| Solid::disc(level.asteroids[crater.asteroid as usize].to_world(crater.offset), 0.0));
    let spawn = wants("spawn").then(|| Solid::disc(level.spawn, level.ship_radius));
    bodies.map(|(_, solid)| solid.clone()).chain(craters).chain(spawn).collect()
}

/// Follows the rule as far as there is room to: the count is a promise, and the rule a preference.
fn place(draft: &mut Draft, routes: &Routes, name: &str, rule: &EntityRule, near: &[Solid]) -> Attempt<()> {
    let extent = draft.space.extent;
    let spawn = DVec2::from(draft.level.spawn);
    for attempt in 0..2 * ATTEMPTS {
        let strain = (2.0 * f64::from(attempt) / f64::from(ATTEMPTS) - 0.5).clamp(0.0, 1.0);
        let ray = turn(draft.rng.angle());
        let position = snap(match draft.rng.pick(near).filter(|_| attempt < ATTEMPTS) {
            Some(anchor) => anchor.rim(ray) + ray * (rule.radius + draft.rng.range(rule.gap[0], rule.gap[1])),
            None => draft.rng.point(DVec2::ZERO, extent),
        });
        let disc = Solid::disc(position, rule.radius);
        if disc.centre.distance(spawn) >= rule.remoteness * (1.0 - strain) * extent.length()
            && disc.margin_in(extent) >= 40.0 * (1.0 - strain)
            && has_room(draft, &disc, lerp(rule.clearance, 0.0, strain).max(LEAST_CLEARANCE))
            && routes.comes_within(disc.centre, rule.radius + draft.level.ship_radius)
        {
            let entity = Entity { rule: name.into(), position, radius: rule.radius, ..Entity::default() };
            draft.level.entities.push(entity);
            draft.space.put(draft.space.solids.len(), disc);
            return Ok(());
        }
    }
    no_fit!("a {name} did not fit, after {} entities: {REMEDY}", draft.level.entities.len())
}
