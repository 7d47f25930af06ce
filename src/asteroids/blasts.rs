//! Stage 2: cuts the craters of a blast out of the asteroids, and works out the pushes that come with them.
//!
//! A *charge* makes one large crater on an asteroid's rim. It may also crack a piece off beside the crater, which is
//! called *spalling*, and its shock wave pushes the bodies around. A *fan of bullets* is a few rays from a gun in open
//! space, each of which makes a small crater where it first hits. A piece that is cut off becomes a body of its own.
//! The pushes are then simulated by `physics`.

use glam::DVec2;

use super::bodies::MIN_GAP;
use super::budget::Budget;
use super::carve::{self, Outline};
use super::draft::{Draft, StageResult, no_fit};
use super::geometry::{Solid, area_and_centre, snap};
use super::lists::Blast;
use super::physics::Push;
use super::{Asteroid, Damage, Event, MAX_THINGS};
use crate::base::unit_vector;

/// The most targets that are tried for one blast.
const MAX_TRIES: u32 = 200;
/// The impulse on a cratered body is this times the square of the crater's radius.
const IMPULSE_PER_AREA: f64 = 620.0;
/// The most, in radians, that a crater's push strays from its heading, so that the body also spins.
const MAX_PUSH_SKEW: f64 = 0.5;

/// The probability that a charge cracks a piece off beside its crater.
const SPALL_CHANCE: f64 = 0.6;
/// The distance along the rim from a crater's centre to that of its crack, in radii of the crater.
const SPALL_OFFSET: f64 = 1.15;
/// The radius of that crack, in radii of the crater.
const SPALL_RADIUS: f64 = 1.1;
/// The distance at which a charge's shock wave has died away, in radii of its crater.
const WAVE_RANGE: f64 = 4.0;
/// The strength of the shock wave at its centre, as a fraction of the push on the cratered body.
const WAVE_STRENGTH: f64 = 0.35;
/// The angle, in radians, by which the wave strikes a body off its centre, so that the body spins.
const WAVE_SKEW: f64 = 0.3;

/// The furthest that a bullet flies, in units.
const BULLET_RANGE: f64 = 520.0;
/// The width of a fan of bullets, in radians.
const FAN_ANGLE: f64 = 0.8;
/// The radius of the gun, and also the open space that it needs around it, in units.
const GUN_RADIUS: f64 = 4.0;

/// What a blast did.
#[derive(Default)]
pub struct Outcome {
    /// An [`Event::Crater`] for each crater that was cut.
    pub craters: Vec<Event>,
    pub pushes: Vec<Push>,
}

/// Sets off a blast, on random asteroids in turn until it cuts at least one crater.
pub fn set_off(draft: &mut Draft, budget: &Budget, blast: Blast) -> StageResult<Outcome> {
    let can_be_target = |body: &Asteroid| {
        body.parent.is_none() && (!blast.is_charge || budget.catalogue.sizes[&body.size].takes_charges)
    };
    let bodies = &draft.level.asteroids;
    let targets = Vec::from_iter(
        (0..bodies.len())
            .filter(|index| !budget.fixtures.keeps_shape(*index) && can_be_target(&bodies[*index])),
    );
    let mut blaster = Blaster { draft, budget, blast, outcome: Outcome::default() };
    for _ in 0..MAX_TRIES {
        let target = blaster.draw_target(&targets);
        if blast.is_charge {
            blaster.detonate_charge(target);
        } else {
            blaster.fire_bullets(target);
        }
        if !blaster.outcome.craters.is_empty() {
            return Ok(blaster.outcome);
        }
    }
    let what = if blast.is_charge { "charge" } else { "fan of bullets" };
    let craters = draft.level.damage.len();
    no_fit!("a {what} did not fit, after {craters} craters: ask for less destruction, or for more asteroids")
}

/// One blast while it is being set off.
struct Blaster<'a> {
    draft: &'a mut Draft,
    budget: &'a Budget,
    blast: Blast,
    outcome: Outcome,
}

/// A crater to be cut. Its points are in world space.
struct Hit {
    /// The index of the body that is hit.
    body: usize,
    centre: DVec2,
    /// The crater's radius, in units.
    radius: f64,
    /// The centre of a ring-shaped crack to cut as well.
    spall: Option<DVec2>,
    /// The unit vector along which the body is pushed.
    heading: DVec2,
    /// The gun, or the centre of a charge.
    source: DVec2,
}

impl Blaster<'_> {
    /// Draws two of these bodies and returns the larger, so that large asteroids are mined the most.
    fn draw_target(&mut self, targets: &[usize]) -> usize {
        let [first, second] = [0, 1].map(|_| *self.draft.rng.pick(targets).expect("the budget has a target"));
        let solids = &self.draft.space.solids;
        if solids[second].reach > solids[first].reach { second } else { first }
    }

    /// Sets off a charge at a random point of a body's rim. Its crater's radius is about 0.3 of the body's.
    fn detonate_charge(&mut self, target: usize) {
        let Draft { space, rng, .. } = &mut *self.draft;
        let solid = &space.solids[target];
        let outward = unit_vector(rng.angle());
        let centre = solid.rim(outward);
        let radius = (solid.reach * rng.range(0.24, 0.36)).round();
        let spall_side = rng.range(-1.0, 1.0).signum();
        let towards_spall = unit_vector(spall_side * SPALL_OFFSET * radius / solid.reach).rotate(outward);
        let spall = if rng.chance(SPALL_CHANCE) { Some(solid.rim(towards_spall)) } else { None };
        let hit = Hit { body: target, centre, radius, spall, heading: -outward, source: centre };
        if self.cut_crater(&hit) {
            self.push_with_shock_wave(&hit);
        }
    }

    /// Pushes the other bodies around a charge away from it, less the further they are.
    fn push_with_shock_wave(&mut self, hit: &Hit) {
        let Hit { centre, radius, .. } = *hit;
        let space = &self.draft.space;
        let range = WAVE_RANGE * radius;
        for body in space.around(centre, range) {
            if body == hit.body {
                continue;
            }
            let solid = &space.solids[body];
            let away = (solid.centre - centre).normalize_or(-hit.heading);
            let falloff = (1.0 - solid.distance(centre) / range).max(0.0);
            // A body smaller than the crater catches less of the wave.
            let strength = falloff * WAVE_STRENGTH * IMPULSE_PER_AREA * radius * solid.reach.min(radius);
            let at = solid.rim(unit_vector(WAVE_SKEW).rotate(-away));
            self.outcome.pushes.push(Push { body, impulse: away * strength, at });
        }
    }

    /// Fires 5 to 9 bullets at a body, from a gun 50 to 200 units off its rim. Nothing happens if the gun has no room.
    fn fire_bullets(&mut self, target: usize) {
        let Draft { space, rng, .. } = &mut *self.draft;
        let outward = unit_vector(rng.angle());
        let gun = space.solids[target].rim(outward) + outward * rng.range(50.0, 200.0);
        if !space.has_room(&Solid::disc(gun, GUN_RADIUS), GUN_RADIUS) {
            return;
        }
        let bullet_count = rng.between(5, 9);
        for bullet in 0..bullet_count {
            // Each bullet has its own slice of the fan, and a random place in that.
            let across_fan = (f64::from(bullet) + self.draft.rng.fraction()) / f64::from(bullet_count);
            let heading = unit_vector(FAN_ANGLE * (across_fan - 0.5)).rotate(-outward);
            if let Some((body, distance)) = self.first_in_line(gun, heading) {
                let radius = self.draft.rng.between(5, 9).into();
                let centre = gun + heading * distance;
                self.cut_crater(&Hit { body, centre, radius, spall: None, heading, source: gun });
            }
        }
    }

    /// The index of the first body that a bullet hits, and its distance from the gun, if one is in range.
    fn first_in_line(&self, gun: DVec2, heading: DVec2) -> Option<(usize, f64)> {
        let space = &self.draft.space;
        let nearby = space.around(gun, BULLET_RANGE).into_iter();
        let hits = nearby.filter_map(|body| Some((body, space.solids[body].cast_ray(gun, heading)?)));
        hits.filter(|(_, distance)| *distance < BULLET_RANGE).min_by(|(_, a), (_, b)| a.total_cmp(b))
    }

    /// Cuts a crater and pushes its body. Returns false, and changes no body, if this one must keep its shape, or
    /// if the cut would leave too little of it or make too many.
    fn cut_crater(&mut self, hit: &Hit) -> bool {
        let Hit { body: index, centre, radius, .. } = *hit;
        if self.budget.fixtures.keeps_shape(index) {
            return false;
        }
        let Draft { level, space, rng, craters_with_debris, .. } = &mut *self.draft;
        let body = &level.asteroids[index];
        let offset = snap(body.to_local(centre));
        let crater = carve::crater(offset.into(), radius, rng);
        let mut pieces = carve::cut(std::slice::from_ref(&body.outline), &[crater]);
        if let Some(spall) = hit.spall {
            let crack = carve::crack(body.to_local(spall), SPALL_RADIUS * radius, MIN_GAP, rng);
            pieces = carve::cut(&pieces, &crack);
        }
        // An asteroid of the stock keeps its size's radius squared, which is about a third of its area.
        let size_radius = self.budget.catalogue.sizes[&body.size].radius;
        let min_area = if body.parent.is_none() { size_radius * size_radius } else { 0.0 };
        if pieces.first().is_none_or(|largest| area_and_centre(largest).0 < min_area)
            || level.asteroids.len() + pieces.len() > MAX_THINGS
        {
            return false;
        }

        if rng.chance(self.blast.debris_chance) {
            craters_with_debris.push(level.damage.len());
        }
        let kind = if self.blast.is_charge { Damage::CHARGE } else { Damage::BULLET };
        level.damage.push(Damage {
            kind: kind.into(),
            asteroid: body.id,
            offset,
            radius,
            ..Damage::default()
        });
        let fragments = Vec::from_iter(pieces.drain(1..).map(|piece| fragment(body, &piece, self.budget)));
        let body = &mut level.asteroids[index];
        body.outline = pieces.remove(0);
        body.colliders = Vec::new();
        space.replace(index, Solid::of(body));
        for fragment in fragments {
            self.draft.add_body(fragment);
        }

        let skew = self.draft.rng.range(-MAX_PUSH_SKEW, MAX_PUSH_SKEW);
        let impulse = unit_vector(skew).rotate(hit.heading) * IMPULSE_PER_AREA * radius * radius;
        self.outcome.pushes.push(Push { body: index, impulse, at: centre });
        self.outcome.craters.push(Event::Crater { from: hit.source.into(), at: centre.into(), radius });
        true
    }
}

/// A piece of a body's outline as a body of its own. Its origin is its centroid, and its size is the catalogue's
/// nearest to a disc of the same area. It has none of its parent's properties.
fn fragment(parent: &Asteroid, piece: &Outline, budget: &Budget) -> Asteroid {
    let (area, centre) = area_and_centre(piece);
    let centre = snap(centre);
    let radius = (area / std::f64::consts::PI).sqrt();
    let sizes = budget.catalogue.sizes.iter();
    let nearest =
        sizes.min_by(|(_, a), (_, b)| (a.radius - radius).abs().total_cmp(&(b.radius - radius).abs()));
    let (size, _) = nearest.expect("there are built-in sizes");
    Asteroid {
        parent: Some(parent.id),
        size: size.clone(),
        preset: None,
        position: snap(parent.to_world(centre).into()),
        outline: piece.iter().map(|[x, y]| [x - centre[0], y - centre[1]]).collect(),
        colliders: Vec::new(),
        extra: Default::default(),
        ..parent.clone()
    }
}
