//! Stage 3: places the ship's spawn point, the craters' debris and the entities.
//!
//! The spawn goes in the main region of open space. Each entity then goes where the ship can reach it, as near to its
//! catalogue rule as there is room for: the count is a promise, and the rule only a preference. Entities can wall one
//! another in, so the routes are searched again afterwards, and any that are cut off are placed anew. A fixture cannot
//! be, so the attempt fails if one is cut off.

use glam::DVec2;

use super::budget::Budget;
use super::catalogue::EntityRule;
use super::draft::{Draft, Failure, StageResult, no_fit};
use super::fixtures::Fixture;
use super::geometry::{Solid, lerp, snap};
use super::layout::Layout;
use super::routes::Routes;
use super::space::Space;
use super::{Damage, Debris, Entity, Level};
use crate::base::{Monitor, unit_vector};

/// The number of places that are tried for the spawn or an entity while its preferences gradually give way.
const PREFERRING_TRIES: u32 = 400;
/// The most places that are tried for the spawn.
const MAX_SPAWN_TRIES: u32 = 5 * PREFERRING_TRIES;
/// The most places that are tried for one entity.
const MAX_ENTITY_TRIES: u32 = 2 * PREFERRING_TRIES;
/// The number of places that are drawn for each piece of debris that a crater should leave.
const TRIES_PER_DEBRIS: u32 = 20;
/// The most rounds of placing entities, each of which places those that the round before left walled in.
const MAX_ROUNDS: u32 = 8;
/// The least open space around debris or an entity, in units.
const MIN_CLEARANCE: f64 = 2.0;
/// The open space that debris and entities leave around the ship at its spawn, in units.
const SPAWN_CLEARANCE: f64 = 16.0;
/// The distance that an entity prefers to keep from the border, in units.
const BORDER_MARGIN: f64 = 40.0;
/// The radius of a dud bullet, in units.
const DUD_RADIUS: f64 = 4.0;
/// What a message suggests when there is too little open space.
const REMEDY: &str = "ask for less, or for a larger level, more spread or a smaller ship_radius";

/// Places the spawn, the debris and the entities. Returns, for each body by its index, whether the ship can touch it.
pub async fn populate(draft: &mut Draft, budget: &Budget, monitor: &Monitor) -> StageResult<Vec<bool>> {
    let fixed_count = draft.level.entities.len();
    if fixed_count > 0 || !draft.level.debris.is_empty() {
        draft.space = Space::of(&draft.level);
    }
    let mut routes = Routes::new(&draft.space, draft.level.ship_radius);
    let mut measured_count = draft.space.solids.len();
    if budget.fixtures.spawn.is_some() {
        fly_from_fixed_spawn(draft, budget, &mut routes)?;
    } else {
        draft.level.spawn = choose_spawn(draft, &mut routes)?;
    }
    for crater in std::mem::take(&mut draft.craters_with_debris) {
        scatter_debris(draft, crater);
    }
    if fixed_count > 0 {
        // The new debris must come before the fixed entities among the solids, which changes their indices.
        draft.space = Space::of(&draft.level);
        routes = Routes::new(&draft.space, draft.level.ship_radius);
        routes.fly_from(draft.level.spawn.into());
        measured_count = draft.space.solids.len();
    }

    let mut unplaced = Vec::from_iter(budget.lists.entities.iter().map(|order| order.entity.clone()));
    for round in 0..MAX_ROUNDS {
        for same_rule in unplaced.chunk_by(|a, b| a.rule == b.rule) {
            let rule = &budget.catalogue.entities[&same_rule[0].rule];
            let anchors = anchors(draft, rule);
            for entity in same_rule {
                monitor.yield_now().await?;
                place_entity(draft, &routes, entity, rule, &anchors)?;
            }
        }
        // The first round only adds solids. Before each later one some were removed, so the routes start afresh.
        if round == 0 {
            routes.add_solids(&draft.space, measured_count);
        } else {
            routes = Routes::new(&draft.space, draft.level.ship_radius);
        }
        routes.fly_from(draft.level.spawn.into());
        let mut chokes = draft.chokes.iter().chain(&budget.fixtures.access.chokes);
        if !chokes.all(|choke| routes.comes_within(*choke, 0.0)) {
            no_fit!("the choke points did not fit where the ship can reach: {REMEDY}");
        }
        let is_touched = routes.touched(draft.space.solids.len());
        // The entities that were placed here are the last of the solids.
        let first_placed = Fixture::Entity(fixed_count).solid_index(&draft.level);
        unplaced = remove_walled_in(&mut draft.level.entities, &is_touched[first_placed..]);
        if unplaced.is_empty() {
            check_fixtures_are_reached(draft, budget, &is_touched)?;
            return Ok(is_touched);
        }
        draft.space = Space::of(&draft.level);
    }
    let some = format!("{} of the entities, {} among them,", unplaced.len(), unplaced[0].rule);
    no_fit!("{some} did not fit where the ship can reach: {REMEDY}")
}

/// Removes and returns the entities that the ship cannot touch. `is_touched` is about the last of them, and any before
/// those stay.
fn remove_walled_in(entities: &mut Vec<Entity>, is_touched: &[bool]) -> Vec<Entity> {
    let first = entities.len() - is_touched.len();
    let mut is_touched = is_touched.iter();
    entities.extract_if(first.., |_| is_touched.next() == Some(&false)).collect()
}

/// Fails if the ship has been cut off from a fixture that it must reach. `is_touched` is about each solid.
fn check_fixtures_are_reached(draft: &Draft, budget: &Budget, is_touched: &[bool]) -> StageResult<()> {
    let fixtures = &budget.fixtures;
    match fixtures.access.targets.iter().find(|target| !is_touched[target.solid_index(&draft.level)]) {
        Some(target) => {
            let name = fixtures.name(*target);
            Err(Failure::CutOff(format!("the rest did not fit without walling in {name}: {REMEDY}")))
        }
        None => Ok(()),
    }
}

/// Leaves `routes` marking what can be reached from a spawn that is a fixture, and fails if that has been walled in.
fn fly_from_fixed_spawn(draft: &Draft, budget: &Budget, routes: &mut Routes) -> StageResult<()> {
    let fixtures = &budget.fixtures;
    let share = routes.fly_from(draft.level.spawn.into());
    // A wall is meant to shut off part of the field, and its choke points are checked later.
    if share == 0.0 || (budget.layout == Layout::Clusters && fixtures.access.is_spawn_walled_in(share)) {
        let name = fixtures.name(Fixture::Spawn);
        return Err(Failure::CutOff(format!(
            "the asteroids did not fit without walling in {name}: {REMEDY}"
        )));
    }
    Ok(())
}

/// Draws a place for the spawn in the main region of open space, near the border and with room around it if it can.
/// `routes` is left marking what can be reached from there.
fn choose_spawn(draft: &mut Draft, routes: &mut Routes) -> StageResult<[f64; 2]> {
    let extent = draft.space.extent;
    let radius = draft.level.ship_radius;
    let mut flood_count = 0;
    for tried in 0..MAX_SPAWN_TRIES {
        let strain = (f64::from(tried) / f64::from(PREFERRING_TRIES)).min(1.0);
        let point = routes.snapped(draft.rng.point(DVec2::ZERO, extent));
        let ship = Solid::disc(snap(point), radius);
        // The distance from the border, as a fraction of the field. It is at most 0.5, so full strain allows any.
        let inset = (point.min(extent - point) / extent).min_element();
        let is_near_border = inset < lerp(0.14, 0.6, strain);
        let clearance = lerp(90.0, 8.0, strain);
        if is_near_border && ship.margin_in(extent) > clearance && draft.space.has_room(&ship, clearance) {
            // The first place must reach half of the open space, the second a quarter, the third a sixth, and so on.
            flood_count += 1;
            if routes.fly_from(point) > 0.5 / f64::from(flood_count) {
                return Ok(snap(point));
            }
        }
    }
    no_fit!("the spawn did not fit: there is no open space for ship_radius = {radius}")
}

/// Whether a disc is in bounds, has `clearance` units of open space around it, and is off the spawn and the lanes.
fn has_room(draft: &Draft, disc: &Solid, clearance: f64) -> bool {
    let ship = Solid::disc(draft.level.spawn, draft.level.ship_radius);
    !disc.is_near(&ship, SPAWN_CLEARANCE)
        && draft.space.has_room(disc, clearance)
        && !draft.blocks_a_lane(disc)
}

/// A crater's centre in world space.
fn centre_of(crater: &Damage, level: &Level) -> DVec2 {
    level.asteroid(crater.asteroid).expect("a crater is on a body").to_world(crater.offset).into()
}

/// Scatters debris around the crater with this index: 3 to 7 pieces of shrapnel for a charge, or one dud for a bullet.
/// A recipe gives no count for debris, so a piece that finds no room is left out.
fn scatter_debris(draft: &mut Draft, crater: usize) {
    let crater = &draft.level.damage[crater];
    let centre = centre_of(crater, &draft.level);
    let max_distance = 30.0 + 2.0 * crater.radius;
    let is_charge = crater.kind == Damage::CHARGE;
    let kind = if is_charge { Debris::SHRAPNEL } else { Debris::DUD };
    let wanted = if is_charge { draft.rng.between(3, 7) } else { 1 };
    let mut placed = 0;
    // Every try draws its numbers, even once there are enough pieces. Stopping early would change every seed's level.
    for _ in 0..TRIES_PER_DEBRIS * wanted {
        let position =
            snap(centre + unit_vector(draft.rng.angle()) * draft.rng.range(0.4, 1.0) * max_distance);
        let radius = if is_charge { draft.rng.between(3, 6).into() } else { DUD_RADIUS };
        let disc = Solid::disc(position, radius);
        if placed < wanted && has_room(draft, &disc, MIN_CLEARANCE) {
            draft.level.debris.push(Debris { kind: kind.into(), position, radius, ..Debris::default() });
            draft.space.push(disc);
            placed += 1;
        }
    }
}

/// Everything in the level that a rule's `near` names. A crater counts only if a charge made it, and is a point.
fn anchors(draft: &Draft, rule: &EntityRule) -> Vec<Solid> {
    let level = &draft.level;
    let wants = |name: &str| rule.near.iter().any(|near| near == name);
    let mut anchors = Vec::new();
    for (body, solid) in level.asteroids.iter().zip(&draft.space.solids) {
        if wants("asteroid") || wants(&body.size) {
            anchors.push(solid.clone());
        }
    }
    if wants("crater") {
        for crater in level.damage.iter().filter(|crater| crater.kind == Damage::CHARGE) {
            anchors.push(Solid::disc(centre_of(crater, level), 0.0));
        }
    }
    if wants("spawn") {
        anchors.push(Solid::disc(level.spawn, level.ship_radius));
    }
    anchors
}

/// Adds one entity by its `rule`, beside one of the `anchors` if it can and otherwise anywhere.
fn place_entity(
    draft: &mut Draft,
    routes: &Routes,
    entity: &Entity,
    rule: &EntityRule,
    anchors: &[Solid],
) -> StageResult<()> {
    let extent = draft.space.extent;
    let spawn = DVec2::from(draft.level.spawn);
    let [min_gap, max_gap] = rule.gap;
    for tried in 0..MAX_ENTITY_TRIES {
        // The strain is 0 for the first quarter of the preferring tries, and reaches 1 at three quarters.
        let strain = (2.0 * f64::from(tried) / f64::from(PREFERRING_TRIES) - 0.5).clamp(0.0, 1.0);
        let ray = unit_vector(draft.rng.angle());
        let position = snap(match draft.rng.pick(anchors) {
            Some(anchor) if tried < PREFERRING_TRIES => {
                anchor.rim(ray) + ray * (rule.radius + draft.rng.range(min_gap, max_gap))
            }
            _ => draft.rng.point(DVec2::ZERO, extent),
        });
        let disc = Solid::disc(position, rule.radius);
        if disc.centre.distance(spawn) >= rule.remoteness * (1.0 - strain) * extent.length()
            && disc.margin_in(extent) >= BORDER_MARGIN * (1.0 - strain)
            && has_room(draft, &disc, lerp(rule.clearance, 0.0, strain).max(MIN_CLEARANCE))
            && routes.comes_within(disc.centre, rule.radius + draft.level.ship_radius)
        {
            draft.level.entities.push(Entity { position, ..entity.clone() });
            draft.space.push(disc);
            return Ok(());
        }
    }
    no_fit!("a {} did not fit, after {} entities: {REMEDY}", entity.rule, draft.level.entities.len())
}
