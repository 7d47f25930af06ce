//! Stage 2: craters, and the pushes that come with them.

use glam::DVec2;

use super::budget::{Blast, Budget};
use super::carve::{self, Outline};
use super::clusters::LEAST_GAP;
use super::geometry::{Solid, area_and_centre, snap, turn};
use super::physics::Push;
use super::{Asteroid, Damage, Event, MAX_THINGS, Site};
use crate::Result;
use crate::error::refuse;

const ATTEMPTS: u32 = 200;
const SPALL_CHANCE: f64 = 0.6;
const BULLET_RANGE: f64 = 520.0;
/// Impulse for each unit of a crater's area.
const FORCE: f64 = 620.0;

/// Cuts a blast's craters. Gives an event for each, and the pushes.
pub fn blast(site: &mut Site, budget: &Budget, blast: Blast) -> Result<(Vec<Event>, Vec<Push>)> {
    let takes_it = |body: &Asteroid| {
        body.parent.is_none() && (!blast.charge || budget.catalogue.sizes[&body.size].takes_charges)
    };
    let targets = Vec::from_iter(
        (0..site.level.asteroids.len()).filter(|index| takes_it(&site.level.asteroids[*index])),
    );
    let mut scene = Scene { site, budget, blast, events: Vec::new(), pushes: Vec::new() };
    for _ in 0..ATTEMPTS {
        // The larger of two, since miners go for the large ones.
        let drawn = [0, 1].map(|_| *scene.site.dice.pick(&targets).expect("the budget has one"));
        let target = drawn
            [usize::from(scene.site.space.solids[drawn[1]].reach > scene.site.space.solids[drawn[0]].reach)];
        if blast.charge {
            scene.charge(target)
        } else {
            scene.bullets(target)
        }
        if !scene.events.is_empty() {
            return Ok((scene.events, scene.pushes));
        }
    }
    let what = if blast.charge { "charge" } else { "fan of bullets" };
    refuse!(
        "a {what} did not fit, after {} craters: ask for less destruction, or for more asteroids",
        scene.site.level.damage.len()
    )
}

struct Scene<'a> {
    site: &'a mut Site,
    budget: &'a Budget,
    blast: Blast,
    events: Vec<Event>,
    pushes: Vec<Push>,
}

impl Scene<'_> {
    fn charge(&mut self, target: usize) {
        let (solid, outward) = (self.site.space.solids[target].clone(), turn(self.site.dice.angle()));
        let (centre, radius) = (solid.rim(outward), (solid.reach * self.site.dice.range(0.24, 0.36)).round());
        let along =
            turn(self.site.dice.range(-1.0, 1.0).signum() * 1.15 * radius / solid.reach).rotate(outward);
        let spall = self.site.dice.chance(SPALL_CHANCE).then(|| solid.rim(along));
        if !self.dig(target, centre, radius, spall, -outward, centre) {
            return;
        }
        // The wave pushes the face of each body around, less as it goes.
        for index in self.site.space.around(centre, 4.0 * radius).into_iter().filter(|index| *index != target)
        {
            let other = &self.site.space.solids[index];
            let away = (other.centre - centre).normalize_or(outward);
            let strength = (1.0 - other.distance(centre) / (4.0 * radius)).max(0.0)
                * 0.35
                * FORCE
                * radius
                * other.reach.min(radius);
            self.pushes.push(Push {
                body: index,
                impulse: away * strength,
                at: other.rim(turn(0.3).rotate(-away)),
            });
        }
    }

    fn bullets(&mut self, target: usize) {
        let (solid, outward) = (self.site.space.solids[target].clone(), turn(self.site.dice.angle()));
        let gun = solid.rim(outward) + outward * self.site.dice.range(50.0, 200.0);
        if !self.site.space.has_room(&Solid::disc(gun, 4.0), 4.0) {
            return;
        }
        let rays = self.site.dice.between(5, 9);
        for index in 0..rays {
            let ray = turn(0.8 * ((f64::from(index) + self.site.dice.fraction()) / f64::from(rays) - 0.5))
                .rotate(-outward);
            let hit =
                |index: usize| self.site.space.solids[index].hit(gun, ray).map(|distance| (distance, index));
            let first = self
                .site
                .space
                .around(gun, BULLET_RANGE)
                .into_iter()
                .filter_map(hit)
                .min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((distance, body)) = first.filter(|(distance, _)| *distance < BULLET_RANGE) {
                let radius = self.site.dice.between(5, 9).into();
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
        let Site { level, space, dice, craters, .. } = &mut *self.site;
        let body = &level.asteroids[index];
        let offset = snap(body.to_local(centre));
        let mut pieces =
            carve::cut(std::slice::from_ref(&body.outline), &[carve::crater(offset.into(), radius, dice)]);
        if let Some(spall) = spall {
            pieces = carve::cut(&pieces, &carve::crack(body.to_local(spall), 1.1 * radius, LEAST_GAP, dice));
        }
        let whole = if body.parent.is_none() { self.budget.catalogue.sizes[&body.size].radius } else { 0.0 };
        if pieces.first().is_none_or(|main| area_and_centre(main).0 < whole * whole)
            || level.asteroids.len() + pieces.len() > MAX_THINGS
        {
            return false;
        }
        let kind = if self.blast.charge { "charge" } else { "bullet" };
        if dice.chance(self.blast.debris_chance) {
            craters.push(level.damage.len());
        }
        level.damage.push(Damage {
            kind: kind.into(),
            asteroid: body.id,
            offset,
            radius,
            ..Damage::default()
        });
        let broken: Vec<_> = pieces.drain(1..).map(|piece| broken_off(body, &piece, self.budget)).collect();
        let body = &mut level.asteroids[index];
        (body.outline, body.colliders) = (pieces.remove(0), Vec::new());
        space.put(index, Solid::of(body));
        broken.into_iter().for_each(|piece| self.site.add(piece));

        // Off centre, so that it spins.
        let impulse = turn(self.site.dice.range(-0.5, 0.5)).rotate(heading) * FORCE * radius * radius;
        self.pushes.push(Push { body: index, impulse, at: centre });
        self.events.push(Event::Crater { from: from.into(), at: centre.into(), radius });
        true
    }
}

/// A piece as a body of its own, with its origin at its centre and the size that is nearest to it.
fn broken_off(parent: &Asteroid, piece: &Outline, budget: &Budget) -> Asteroid {
    let (area, centre) = area_and_centre(piece);
    let (centre, radius) = (snap(centre), (area / std::f64::consts::PI).sqrt());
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
