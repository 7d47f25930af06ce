//! Stage 1 for the `clusters` layout: spends the stock of asteroids, a cluster at a time.
//!
//! 1. The largest asteroid that is left is the cluster's *leader*. It is put at a random open place.
//! 2. The leader may get one of its shape's *presets*, which are fixed groups of smaller neighbours.
//! 3. More members are drawn from the stock, each beside a larger member, until the cluster has its share.
//!
//! The budget's `spread` sets the gaps, how large clusters are, and how much of the field the leaders use.

use glam::DVec2;

use super::Asteroid;
use super::bodies::{CORE_FRACTION, MIN_GAP, new_body};
use super::budget::Budget;
use super::catalogue::{PresetMember, Shape};
use super::draft::{Draft, StageResult, no_fit};
use super::geometry::{Solid, lerp, snap};
use super::lists::Stock;
use crate::base::{Rng, unit_vector};

/// The most places that are tried for a leader.
const MAX_LEADER_TRIES: u32 = 600;
/// The number of tries after which a leader has given up all its preferences.
const TRIES_TO_FULL_STRAIN: f64 = 150.0;
/// The number of attempts at the level after which even its first leader has no preferences.
const ATTEMPTS_TO_FULL_STRAIN: f64 = 4.0;
/// The number of tries that a cluster gets for each member that it should have.
const TRIES_PER_MEMBER: u32 = 12;
/// The most members that a cluster aims for, besides its leader.
const MAX_FOLLOWERS: f64 = 24.0;
/// How many times more likely a member is to be drawn if it is of its neighbour's type of rock. It makes a cluster
/// look like one broken asteroid.
const SAME_TYPE_WEIGHT: f64 = 8.0;
/// The fraction of their part of the field that the asteroids cover when `spread` is 0.
const CONDENSED_COVERAGE: f64 = 0.36;
/// The units that are added to each asteroid's radius in working out that coverage.
const CONDENSED_PADDING: f64 = 16.0;
/// The radius, in units, from which a leader keeps the whole of its preferred gap. A smaller one keeps less.
const FULL_GAP_RADIUS: f64 = 150.0;

/// The progress of stage 1.
pub struct Clusters {
    /// The asteroids that are still to be placed.
    stock: Vec<Stock>,
    /// The `cluster` of the next cluster's asteroids.
    next_cluster: u32,
    /// The strain, from 0 to 1, at which the search for a leader's place starts. It rises as searches get longer, since
    /// a crowded field stays crowded.
    base_strain: f64,
}

impl Clusters {
    /// Starts with the whole stock. `attempt` is the number of earlier attempts at the level.
    pub fn new(budget: &Budget, attempt: u32) -> Self {
        let base_strain = (f64::from(attempt) / ATTEMPTS_TO_FULL_STRAIN).min(1.0);
        Self {
            stock: budget.lists.asteroids.clone(),
            next_cluster: budget.fixtures.level.unused_cluster(),
            base_strain,
        }
    }

    /// Places the next cluster, and returns its asteroids for the caller to add to the draft. The leader is first.
    /// Returns `None` once the stock is spent.
    pub fn next(&mut self, draft: &mut Draft, budget: &Budget) -> StageResult<Option<Vec<Asteroid>>> {
        let Some(largest) = self.radii_left().reduce(f64::max) else { return Ok(None) };
        let wanted = self.draw_member_count(largest, budget.spread, &mut draft.rng);
        let is_largest = |stock: &Stock| stock.radius == largest;
        let entry = self.draw_entry(&mut draft.rng, is_largest, None).expect("the largest is in stock");
        let (leader, shape) =
            new_body(&mut draft.rng, &budget.catalogue, &self.stock[entry], self.next_cluster);
        let leader = self.place_leader(draft, budget, leader)?;
        self.stock[entry].count -= 1;

        let mut members = vec![leader];
        let preset_chance = lerp(0.85, 0.4, budget.spread);
        if draft.rng.chance(preset_chance) {
            self.add_a_preset(draft, budget, shape, &mut members);
        }
        self.add_random_members(draft, budget, wanted, &mut members);
        self.next_cluster += 1;
        Ok(Some(members))
    }

    /// The radius of each entry of the stock that is not spent.
    fn radii_left(&self) -> impl Iterator<Item = f64> {
        self.stock.iter().filter(|stock| stock.count > 0).map(|stock| stock.radius)
    }

    /// Draws the number of members, its leader included, that a cluster should have. The smaller asteroids are shared
    /// out roughly in proportion to the leaders' radii. More `spread` leaves more of them to lie alone.
    fn draw_member_count(&self, leader_radius: f64, spread: f64, rng: &mut Rng) -> usize {
        // The smallest size weighs next to nothing, since it can lead no others.
        let smallest = self.stock.iter().map(|stock| stock.radius).fold(f64::MAX, f64::min);
        let weight = |radius: f64| radius - 0.9 * smallest;
        let total_weight: f64 =
            self.stock.iter().map(|stock| f64::from(stock.count) * weight(stock.radius)).sum();
        let smaller = self.stock.iter().filter(|stock| stock.radius < leader_radius);
        let smaller_count: u32 = smaller.map(|stock| stock.count).sum();
        let fair_count = f64::from(smaller_count) * weight(leader_radius) / total_weight;
        let followers = fair_count * rng.range(0.6, 1.9) * lerp(1.5, 0.3, spread);
        1 + followers.round().min(MAX_FOLLOWERS) as usize
    }

    /// Draws the index of an allowed entry of the stock, by how many it has left and whether it is of the favoured
    /// type.
    fn draw_entry(
        &self,
        rng: &mut Rng,
        is_allowed: impl Fn(&Stock) -> bool,
        favoured_type: Option<&str>,
    ) -> Option<usize> {
        let weight = |stock: &Stock| {
            let count = if is_allowed(stock) { f64::from(stock.count) } else { 0.0 };
            if Some(&*stock.kind) == favoured_type { count * SAME_TYPE_WEIGHT } else { count }
        };
        rng.weighted(&Vec::from_iter(self.stock.iter().map(weight)))
    }

    /// Moves a leader to an open place. It prefers a wide gap from other clusters and, with little `spread`, the middle
    /// of the field. Both give way as the strain rises.
    fn place_leader(
        &mut self,
        draft: &mut Draft,
        budget: &Budget,
        mut body: Asteroid,
    ) -> StageResult<Asteroid> {
        let extent = draft.space.extent;
        let spread = budget.spread;
        let radius = budget.catalogue.sizes[&body.size].radius;
        // A scale is the fraction of the field's width and height in which leaders are put.
        let condensed_scale = (budget.coverage(CONDENSED_PADDING) / CONDENSED_COVERAGE).sqrt().min(1.0);
        let preferred_scale = lerp(condensed_scale, 1.0, (2.0 * spread).min(1.0));
        let full_gap = lerp(24.0, 200.0, spread);
        let preferred_gap = full_gap * lerp((radius / FULL_GAP_RADIUS).sqrt().min(1.0), 1.0, spread * spread);
        for tried in 0..MAX_LEADER_TRIES {
            let strain = (self.base_strain + f64::from(tried) / TRIES_TO_FULL_STRAIN).min(1.0);
            let scale = lerp(preferred_scale, 1.0, strain);
            let max_offset = (0.5 * extent * scale - 0.7 * radius).max(DVec2::ZERO);
            let offset = draft.rng.point(-max_offset, max_offset);
            // A condensed field is round, like a swarm, until it needs the corners, which are at √2.
            if (offset / max_offset.max(DVec2::ONE)).length() > lerp(1.1, 1.5, (2.0 * spread).max(strain)) {
                continue;
            }
            body.position = snap(0.5 * extent + offset);
            let gap = lerp(preferred_gap.max(MIN_GAP), MIN_GAP, strain);
            if draft.space.has_room(&Solid::disc(body.position, CORE_FRACTION * radius), gap)
                && draft.has_room_for_body(&Solid::of(&body), gap)
            {
                // After a long search, the next starts a twentieth of the way towards the strain that this one needed.
                self.base_strain =
                    (self.base_strain + 0.05 * (strain - self.base_strain - 0.1).max(0.0)).min(1.0);
                return Ok(body);
            }
        }
        let left: u32 = self.stock.iter().map(|stock| stock.count).sum();
        let Asteroid { size, kind, .. } = body;
        let remedy = format!("make the level larger than {}x{}, or ask for fewer", extent.x, extent.y);
        let all = budget.lists.asteroid_count();
        no_fit!("a {size} {kind} asteroid did not fit, with {left} of {all} still to place: {remedy}")
    }

    /// Tries the presets of the leader's shape in a random order, and keeps the first that is in stock and fits.
    /// `members` holds only the leader.
    fn add_a_preset(
        &mut self,
        draft: &mut Draft,
        budget: &Budget,
        shape: &Shape,
        members: &mut Vec<Asteroid>,
    ) {
        let mut names = Vec::from_iter(&shape.presets);
        draft.rng.shuffle(&mut names);
        for name in names {
            let stock_before = self.stock.clone();
            if self.add_preset_members(draft, budget, &budget.catalogue.presets[name], members) {
                for member in members {
                    member.preset = Some(name.clone());
                }
                return;
            }
            self.stock = stock_before;
            members.truncate(1);
        }
    }

    /// Adds a preset's members around the leader. It stops and returns false at one that is not in stock or has no
    /// room.
    fn add_preset_members(
        &mut self,
        draft: &mut Draft,
        budget: &Budget,
        preset: &[PresetMember],
        members: &mut Vec<Asteroid>,
    ) -> bool {
        for PresetMember { size, bearing, gap } in preset {
            let leader = &members[0];
            let leader_radius = budget.catalogue.sizes[&leader.size].radius;
            let is_allowed = |stock: &Stock| stock.size == *size && stock.radius < leader_radius;
            let Some(entry) = self.draw_entry(&mut draft.rng, is_allowed, Some(&leader.kind)) else {
                return false;
            };
            let (body, _) =
                new_body(&mut draft.rng, &budget.catalogue, &self.stock[entry], self.next_cluster);
            let member = moved_beside(leader, body, leader.rotation + bearing.to_radians(), *gap);
            if !fits(draft, &member, members) {
                return false;
            }
            self.stock[entry].count -= 1;
            members.push(member);
        }
        true
    }

    /// Adds members, each at a random bearing from a larger one, until there are `wanted` or the tries run out.
    fn add_random_members(
        &mut self,
        draft: &mut Draft,
        budget: &Budget,
        wanted: usize,
        members: &mut Vec<Asteroid>,
    ) {
        let radius_of = |member: &Asteroid| budget.catalogue.sizes[&member.size].radius;
        let max_extra_gap = lerp(24.0, 150.0, budget.spread);
        for _ in 0..wanted as u32 * TRIES_PER_MEMBER {
            let smallest_left = self.radii_left().reduce(f64::min);
            let has_smaller =
                |member: &&Asteroid| smallest_left.is_some_and(|radius| radius < radius_of(member));
            let anchors = Vec::from_iter(members.iter().filter(has_smaller));
            // The anchor is drawn even for a full cluster. Testing for that first would change every seed's level.
            let Some(anchor) = draft.rng.pick(&anchors) else { break };
            if members.len() >= wanted {
                break;
            }
            let is_smaller = |stock: &Stock| stock.radius < radius_of(anchor);
            let entry = self
                .draw_entry(&mut draft.rng, is_smaller, Some(&anchor.kind))
                .expect("a smaller one is in stock");
            let bearing = draft.rng.angle();
            let gap = MIN_GAP + draft.rng.range(0.1, 1.0) * max_extra_gap;
            let (body, _) =
                new_body(&mut draft.rng, &budget.catalogue, &self.stock[entry], self.next_cluster);
            let member = moved_beside(anchor, body, bearing, gap);
            if fits(draft, &member, members) {
                self.stock[entry].count -= 1;
                members.push(member);
            }
        }
    }
}

/// Moves a body from the origin to about `gap` units from the anchor's outline, at a bearing in radians.
fn moved_beside(anchor: &Asteroid, body: Asteroid, bearing: f64, gap: f64) -> Asteroid {
    let ray = unit_vector(bearing);
    let own_radius = Solid::of(&body).rim(-ray).length();
    Asteroid { position: snap(Solid::of(anchor).rim(ray) + ray * (gap + own_radius)), ..body }
}

/// Whether a new member is in bounds, and clear of the fixtures, of the earlier clusters and of its own cluster's `members`.
fn fits(draft: &Draft, body: &Asteroid, members: &[Asteroid]) -> bool {
    let solid = Solid::of(body);
    draft.has_room_for_body(&solid, 2.0 * MIN_GAP)
        && !members.iter().any(|member| Solid::of(member).is_near(&solid, MIN_GAP))
}
