//! Stage 1: spending the stock of asteroids, a cluster at a time.

use glam::DVec2;

use super::budget::{Budget, Stock};
use super::catalogue::Shape;
use super::formation::{self, Layout};
use super::geometry::{Solid, lerp, snap, snap_angle};
use super::{Asteroid, Attempt, Draft, carve, no_fit};
use crate::base::{Rng, turn};

const LEADER_ATTEMPTS: u32 = 600;
const MEMBER_ATTEMPTS: u32 = 12;
/// No two outlines start closer, so that none starts in contact.
pub const LEAST_GAP: f64 = 4.0;

pub struct Clusters {
    stock: Vec<Stock>,
    count: u32,
    /// How far the search for room has had to give way, from 0 to 1. A crowded field stays crowded.
    crowding: f64,
}

impl Clusters {
    pub fn new(budget: &Budget, attempt: u32) -> Self {
        Self { stock: budget.asteroids.clone(), count: 0, crowding: (f64::from(attempt) / 4.0).min(1.0) }
    }

    /// Makes the next cluster's bodies, if there is stock left.
    pub fn next(&mut self, draft: &mut Draft, budget: &Budget) -> Attempt<Option<Vec<Asteroid>>> {
        let Some(largest) = self.radii_left().reduce(f64::max) else { return Ok(None) };
        if budget.layout != Layout::Clusters {
            self.stock.clear();
            return formation::arrange(draft, budget).map(Some);
        }
        // Each cluster takes about its share, by girth, of what is smaller, and leaves some of that adrift.
        let smallest = self.stock.iter().map(|stock| stock.radius).fold(f64::MAX, f64::min);
        let girth = |radius: f64| radius - 0.9 * smallest;
        let all: f64 = self.stock.iter().map(|stock| f64::from(stock.count) * girth(stock.radius)).sum();
        let smaller = self.stock.iter().filter(|stock| stock.radius < largest).map(|stock| stock.count);
        let share = f64::from(smaller.sum::<u32>()) * girth(largest) / all;
        let total = 1
            + (share * draft.rng.range(0.6, 1.9) * lerp(1.5, 0.3, budget.spread)).round().min(24.0) as usize;

        let is_largest = |stock: &Stock| stock.radius == largest;
        let index = self.choose(&mut draft.rng, is_largest, None).expect("it is in stock");
        let (leader, shape) = self.body(&mut draft.rng, budget, index);
        let leader = self.place_leader(draft, budget, leader)?;
        self.stock[index].count -= 1;
        let mut members = vec![leader];
        if draft.rng.chance(lerp(0.85, 0.4, budget.spread)) {
            self.use_preset(draft, budget, shape, &mut members);
        }
        for _ in 0..total as u32 * MEMBER_ATTEMPTS {
            let radius = |member: &Asteroid| budget.catalogue.sizes[&member.size].radius;
            let smallest_left = self.radii_left().reduce(f64::min);
            let can_host = |member: &&Asteroid| smallest_left.is_some_and(|least| least < radius(member));
            let hosts = Vec::from_iter(members.iter().filter(can_host));
            let Some(host) = draft.rng.pick(&hosts).filter(|_| members.len() < total) else { break };
            let smaller = |stock: &Stock| stock.radius < radius(host);
            let index = self.choose(&mut draft.rng, smaller, Some(&host.kind)).expect("it is in stock");
            let bearing = draft.rng.angle();
            let gap = LEAST_GAP + draft.rng.range(0.1, 1.0) * lerp(24.0, 150.0, budget.spread);
            let member = beside(host, self.body(&mut draft.rng, budget, index).0, bearing, gap);
            if fits(draft, &member, &members) {
                self.stock[index].count -= 1;
                members.push(member);
            }
        }
        self.count += 1;
        Ok(Some(members))
    }

    fn radii_left(&self) -> impl Iterator<Item = f64> {
        self.stock.iter().filter(|stock| stock.count > 0).map(|stock| stock.radius)
    }

    /// Draws from the stock, leaning towards one type so that a cluster looks like one broken rock.
    fn choose(&self, rng: &mut Rng, allowed: impl Fn(&Stock) -> bool, like: Option<&str>) -> Option<usize> {
        let weight = |stock: &Stock| {
            f64::from(stock.count * u32::from(allowed(stock)))
                * if Some(&*stock.kind) == like { 8.0 } else { 1.0 }
        };
        rng.weighted(&Vec::from_iter(self.stock.iter().map(weight)))
    }

    fn body<'a>(&self, rng: &mut Rng, budget: &'a Budget, index: usize) -> (Asteroid, &'a Shape) {
        body(rng, budget, &self.stock[index], self.count)
    }

    fn place_leader(&mut self, draft: &mut Draft, budget: &Budget, mut body: Asteroid) -> Attempt<Asteroid> {
        let extent = draft.space.extent;
        let radius = budget.catalogue.sizes[&body.size].radius;
        let condensed = (budget.filling(16.0) / 0.36).sqrt().min(1.0);
        let loose = lerp(24.0, 200.0, budget.spread);
        let padding = loose * lerp((radius / 150.0).sqrt().min(1.0), 1.0, budget.spread * budget.spread);
        for attempt in 0..LEADER_ATTEMPTS {
            let strain = (self.crowding + f64::from(attempt) / 150.0).min(1.0);
            let side = lerp(lerp(condensed, 1.0, (2.0 * budget.spread).min(1.0)), 1.0, strain);
            let half = (0.5 * extent * side - 0.7 * radius).max(DVec2::ZERO);
            let place = draft.rng.point(-half, half);
            // A condensed field is round, like a swarm, until it needs the corners.
            if (place / half.max(DVec2::ONE)).length() > lerp(1.1, 1.5, (2.0 * budget.spread).max(strain)) {
                continue;
            }
            body.position = snap(0.5 * extent + place);
            let gap = lerp(padding.max(LEAST_GAP), LEAST_GAP, strain);
            if draft.space.has_room(&Solid::disc(body.position, 0.35 * radius), gap)
                && draft.space.has_room(&Solid::of(&body), gap)
            {
                self.crowding = (self.crowding + 0.05 * (strain - self.crowding - 0.1).max(0.0)).min(1.0);
                return Ok(body);
            }
        }
        let left: u32 = self.stock.iter().map(|stock| stock.count).sum();
        let DVec2 { x, y } = extent;
        let Asteroid { size, kind, .. } = body;
        let remedy = format!("make the level larger than {x}x{y}, or ask for fewer");
        let all = budget.bodies();
        no_fit!("a {size} {kind} asteroid did not fit, with {left} of {all} still to place: {remedy}")
    }

    /// Adds the first of the shape's presets, in a random order, that the stock can pay for and that hits nothing.
    fn use_preset(&mut self, draft: &mut Draft, budget: &Budget, shape: &Shape, members: &mut Vec<Asteroid>) {
        let leader = members[0].clone();
        let mut names = Vec::from_iter(&shape.presets);
        let radius = budget.catalogue.sizes[&leader.size].radius;
        draft.rng.shuffle(&mut names);
        for name in names {
            let before = self.stock.clone();
            let placed = budget.catalogue.presets[name].iter().all(|(size, bearing, gap)| {
                let smaller = |stock: &Stock| stock.size == *size && stock.radius < radius;
                let like = Some(&*leader.kind);
                let Some(index) = self.choose(&mut draft.rng, smaller, like) else { return false };
                let body = self.body(&mut draft.rng, budget, index).0;
                let member = beside(&leader, body, leader.rotation + bearing.to_radians(), *gap);
                self.stock[index].count -= 1;
                fits(draft, &member, members).then(|| members.push(member)).is_some()
            });
            if placed {
                return members.iter_mut().for_each(|member| member.preset = Some(name.clone()));
            }
            self.stock = before;
            members.truncate(1);
        }
    }
}

/// A new one, at the origin.
pub fn body<'a>(rng: &mut Rng, budget: &'a Budget, stock: &Stock, cluster: u32) -> (Asteroid, &'a Shape) {
    let Stock { size, kind, radius, .. } = stock.clone();
    let shape = *rng.pick(&budget.catalogue.shapes_of(&size)).expect("there are built-in shapes");
    let outline = carve::rough(&shape.radii, radius, rng);
    let rotation = snap_angle(rng.angle());
    (Asteroid { size, kind, cluster, outline, rotation, ..Asteroid::default() }, shape)
}

/// Puts a body about `gap` from the host's outline.
fn beside(host: &Asteroid, body: Asteroid, bearing: f64, gap: f64) -> Asteroid {
    let ray = turn(bearing);
    let position = snap(Solid::of(host).rim(ray) + ray * (gap + Solid::of(&body).rim(-ray).length()));
    Asteroid { position, ..body }
}

fn fits(draft: &Draft, body: &Asteroid, members: &[Asteroid]) -> bool {
    let solid = Solid::of(body);
    draft.space.has_room(&solid, 2.0 * LEAST_GAP)
        && !members.iter().any(|member| Solid::of(member).is_near(&solid, LEAST_GAP))
}
