//! Stage 2: craters, and the pushes that come with them.

use glam::DVec2;

use super::budget::{Blast, Budget};
use super::carve::{self, Outline};
use super::clusters::LEAST_GAP;
use super::geometry::{Solid, area_and_centre, snap};
use super::physics::Push;
use super::{Asteroid, Attempt, Damage, Draft, Event, MAX_THINGS, no_fit};
use crate::base::turn;

const ATTEMPTS: u32 = 200;
const SPALL_CHANCE: f64 = 0.6;
const BULLET_RANGE: f64 = 520.0;
/// Impulse for each unit of a crater's area.
const FORCE: f64 = 620.0;

/// Cuts a blast's craters. Gives an event for each, and the pushes.
pub fn blast(draft: &mut Draft, budget: &Budget, blast: Blast) -> Attempt<(Vec<Event>, Vec<Push>)> {
    let takes_it = |body: &Asteroid| {
        body.parent.is_none() && (!blast.charge || budget.catalogue.sizes[&body.size].takes_charges)
    };
    let bodies = &draft.level.asteroids;
    let targets = Vec::from_iter((0..bodies.len()).filter(|index| takes_it(&bodies[*index])));
    let mut impact = Impact { draft, budget, blast, events: Vec::new(), pushes: Vec::new() };
    for _ in 0..ATTEMPTS {
        // The larger of two, since miners go for the large ones.
        let drawn = [0, 1].map(|_| *impact.draft.rng.pick(&targets).expect("the budget has one"));
        let [first, second] = drawn.map(|index| impact.draft.space.solids[index].reach);
        let target = drawn[usize::from(second > first)];
        let strike = if blast.charge { Impact::charge } else { Impact::bullets };
        strike(&mut impact, target);
        if !impact.events.is_empty() {
            return Ok((impact.events, impact.pushes));
        }
    }
    let what = if blast.charge { "charge" } else { "fan of bullets" };
    let craters = impact.draft.level.damage.len();
    no_fit!("a {what} did not fit, after {craters} craters: ask for less destruction, or for more asteroids")
}

struct Impact<'a> {
    draft: &'a mut Draft,
    budget: &'a Budget,
    blast: Blast,
    events: Vec<Event>,
    pushes: Vec<Push>,
}

impl Impact<'_> {
    fn charge(&mut self, target: usize) {
        let solid = self.draft.space.solids[target].clone();
        let outward = turn(self.draft.rng.angle());
        let centre = solid.rim(outward);
        let radius = (solid.reach * self.draft.rng.range(0.24, 0.36)).round();
        let along =
            turn(self.draft.rng.range(-1.0, 1.0).signum() * 1.15 * radius / solid.reach).rotate(outward);
        let spall = self.draft.rng.chance(SPALL_CHANCE).then(|| solid.rim(along));
        if !self.dig(target, centre, radius, spall, -outward, centre) {
            return;
        }
        // The wave pushes the face of each body around, less as it goes.
        let space = &self.draft.space;
        for body in space.around(centre, 4.0 * radius).into_iter().filter(|body| *body != target) {
            let other = &space.solids[body];
            let away = (other.centre - centre).normalize_or(outward);
            let falloff = (1.0 - other.distance(centre) / (4.0 * radius)).max(0.0);
            let strength = falloff * 0.35 * FORCE * radius * other.reach.min(radius);
            self.pushes.push(Push { body, impulse: away * strength, at: other.rim(turn(0.3).rotate(-away)) });
        }
    }

    fn bullets(&mut self, target: usize) {
        let solid = self.draft.space.solids[target].clone();
        let outward = turn(self.draft.rng.angle());
        let gun = solid.rim(outward) + outward * self.draft.rng.range(50.0, 200.0);
        if !self.draft.space.has_room(&Solid::disc(gun, 4.0), 4.0) {
            return;
        }
        let rays = self.draft.rng.between(5, 9);
        for index in 0..rays {
            let ray = turn(0.8 * ((f64::from(index) + self.draft.rng.fraction()) / f64::from(rays) - 0.5))
                .rotate(-outward);
            let space = &self.draft.space;
            let hit = |index: usize| space.solids[index].hit(gun, ray).map(|distance| (distance, index));
            let hits = space.around(gun, BULLET_RANGE).into_iter().filter_map(hit);
            let first = hits.min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((distance, body)) = first.filter(|(distance, _)| *distance < BULLET_RANGE) {
                let radius = self.draft.rng.between(5, 9).into();
                self.dig(body, gun + ray * distance, radius, None, ray, gun);
            }
        }
    }

    /// Cuts one crater, and a crack around `spall`. Does nothing if that would leave too little of the body.
    fn dig(
        &mut self,
        index: usize,
        centre: DVec2,
        radius: f64,
        spall: Option<DVec2>,
        heading: DVec2,
        from: DVec2,
    ) -> bool {
        let Draft { level, space, rng, craters, .. } = &mut *self.draft;
        let body = &level.asteroids[index];
        let offset = snap(body.to_local(centre));
        let mut pieces =
            carve::cut(std::slice::from_ref(&body.outline), &[carve::crater(offset.into(), radius, rng)]);
        if let Some(spall) = spall {
            pieces = carve::cut(&pieces, &carve::crack(body.to_local(spall), 1.1 * radius, LEAST_GAP, rng));
        }
        let whole = if body.parent.is_none() { self.budget.catalogue.sizes[&body.size].radius } else { 0.0 };
        if pieces.first().is_none_or(|main| area_and_centre(main).0 < whole * whole)
            || level.asteroids.len() + pieces.len() > MAX_THINGS
        {
            return false;
        }
        let kind = if self.blast.charge { "charge" } else { "bullet" }.into();
        if rng.chance(self.blast.debris_chance) {
            craters.push(level.damage.len());
        }
        level.damage.push(Damage { kind, asteroid: body.id, offset, radius, ..Damage::default() });
        let broken: Vec<_> = pieces.drain(1..).map(|piece| broken_off(body, &piece, self.budget)).collect();
        let body = &mut level.asteroids[index];
        body.outline = pieces.remove(0);
        body.colliders = Vec::new();
        space.put(index, Solid::of(body));
        broken.into_iter().for_each(|piece| self.draft.add(piece));

        // Off centre, so that it spins.
        let impulse = turn(self.draft.rng.range(-0.5, 0.5)).rotate(heading) * FORCE * radius * radius;
        self.pushes.push(Push { body: index, impulse, at: centre });
        self.events.push(Event::Crater { from: from.into(), at: centre.into(), radius });
        true
    }
}

/// A piece as a body of its own, with its origin at its centre and the size that is nearest to it.
fn broken_off(parent: &Asteroid, piece: &Outline, budget: &Budget) -> Asteroid {
    let (area, centre) = area_and_centre(piece);
    let centre = snap(centre);
    let radius = (area / std::f64::consts::PI).sqrt();
    let sizes = budget.catalogue.sizes.iter();
    let nearest = sizes.min_by(|a, b| (a.1.radius - radius).abs().total_cmp(&(b.1.radius - radius).abs()));
    Asteroid {
        parent: Some(parent.id),
        size: nearest.expect("there are built-in sizes").0.clone(),
        preset: None,
        position: snap(parent.to_world(centre).into()),
        outline: piece.iter().map(|[x, y]| [x - centre[0], y - centre[1]]).collect(),
        colliders: Vec::new(),
        ..parent.clone()
    }
}
