//! Stage 4: places the resources inside the asteroids that the ship can reach.
//!
//! An asteroid that may hold a resource is a *host*. Its depth field gives a square lattice of *slots* inside it, each
//! with its distance from the outline, and so its layer. For each deposit of the budget, the suitable slots of its
//! hosts are pooled by layer. A resource draws a layer by the deposit's weights, and then a free slot in that
//! layer. In a *vein*, each further resource is drawn in the same way from the slots beside the earlier ones.

use std::collections::HashMap;

use glam::DVec2;

use super::budget::Budget;
use super::depth::Depth;
use super::draft::{Draft, StageResult, no_fit};
use super::fixtures::Origin;
use super::geometry::{GRID, area_and_centre};
use super::lists::Deposit;
use super::{Asteroid, Level, Resource};
use crate::base::{Rng, batches};
use crate::compute::Executor;

/// The distance between neighbouring slots, in units.
const SLOT_PITCH: f64 = 4.0;
/// More than the depth field's rounding error, in units. A slot this near to the boundary of a layer is not used.
const DEPTH_TOLERANCE: f64 = 0.4;
/// The least distance between the edges of two resources, in units.
const MIN_GAP: f64 = 0.5;
/// The most times that one vein is started afresh, after running out of slots.
const MAX_VEIN_TRIES: u32 = 60;
/// In a vast level a sample of the hosts gives as much choice as all of them. The sample has this many hosts, and one
/// more for each resource of the deposit.
const MIN_SAMPLED_HOSTS: usize = 200;
/// The sample grows until it also has this many slots for each resource of the deposit.
const MIN_SLOTS_PER_RESOURCE: usize = 100;

/// A place for a resource's centre. There are tens of thousands, so the fields are small.
#[derive(Clone, Copy)]
struct Slot {
    /// The index in the level of the asteroid that the slot is in.
    host: u16,
    /// The slot's position in its host's frame, in sixteenths of a unit.
    offset: [i16; 2],
    /// The slot's distance from its host's outline, in sixteenths of a unit.
    distance: u16,
    /// The layer that the slot is in, from 1.
    depth: u16,
}

impl Slot {
    /// The slot's position in its host's frame, in units.
    fn offset(&self) -> DVec2 {
        DVec2::from(self.offset.map(f64::from)) / GRID
    }
}

/// The slots that suit one deposit, in a list for each layer.
#[derive(Default)]
struct Pools(Vec<Vec<Slot>>);

impl Pools {
    fn slot_count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// Adds those slots that are in a layer that the deposit allows, and where its resource is wholly inside the host.
    fn add_suitable<'a>(&mut self, deposit: &Deposit, slots: impl Iterator<Item = &'a Slot>) {
        let min_distance = ((deposit.radius + DEPTH_TOLERANCE) * GRID) as u16;
        for slot in
            slots.filter(|slot| slot.distance > min_distance && deposit.weight(slot.depth.into()) > 0.0)
        {
            let depth = usize::from(slot.depth);
            if self.0.len() <= depth {
                self.0.resize(depth + 1, Vec::new());
            }
            self.0[depth].push(*slot);
        }
    }

    /// Draws a layer by its weight, and takes a random free slot out of it. Slots that are not free are dropped as they
    /// are met. Returns `None` when no free slot is left.
    fn take_one(
        &mut self,
        deposit: &Deposit,
        rng: &mut Rng,
        is_free: impl Fn(&Slot) -> bool,
    ) -> Option<Slot> {
        loop {
            let weights = (0..)
                .zip(&self.0)
                .map(|(depth, pool)| if pool.is_empty() { 0.0 } else { deposit.weight(depth) });
            let depth = rng.weighted(&Vec::from_iter(weights))?;
            let pool = &mut self.0[depth];
            while !pool.is_empty() {
                let slot = pool.swap_remove(rng.below(pool.len() as u32) as usize);
                if is_free(&slot) {
                    return Some(slot);
                }
            }
        }
    }
}

/// The room that a resource takes in its host's frame, in units.
#[derive(Clone, Copy)]
struct Disc {
    centre: DVec2,
    radius: f64,
}

/// What is known of the hosts, by their indices in the level.
#[derive(Default)]
struct Hosts {
    /// The slots of each host that has been surveyed, in rows from the north.
    slots: HashMap<u16, Vec<Slot>>,
    /// The layer at each distance from an outline, in sixteenths of a unit. It is 0 near the boundary of two layers.
    depth_at_distance: Vec<u16>,
    /// The resources that are in each host so far.
    occupied: HashMap<u16, Vec<Disc>>,
}

/// Adds every deposit's resources to the level. `is_reachable` says, for each body, whether the ship can touch it.
pub async fn place_all(
    draft: &mut Draft,
    budget: &Budget,
    is_reachable: &[bool],
    executor: &mut Executor,
) -> StageResult<()> {
    let Draft { level, rng, .. } = draft;
    let mut hosts = Hosts::default();
    hosts.note_fixed_resources(level);
    for deposit in &budget.lists.resources {
        let is_host = |(index, body): &(usize, &Asteroid)| {
            // A file's outline may enclose nothing.
            deposit.hosts.contains(&body.kind)
                && is_reachable[*index]
                && area_and_centre(&body.outline).0 != 0.0
        };
        let suitable = level.asteroids.iter().enumerate().filter(is_host).map(|(index, _)| index as u16);
        let (mut pinned, mut others): (Vec<_>, Vec<_>) =
            suitable.partition(|host| budget.fixtures.origin_of_body((*host).into()) == Some(Origin::Pinned));
        rng.shuffle(&mut others);
        let count = deposit.count as usize;
        let mut pools = Pools::default();
        for (sampled, host) in others.into_iter().enumerate() {
            if sampled > MIN_SAMPLED_HOSTS + count && pools.slot_count() > MIN_SLOTS_PER_RESOURCE * count {
                break;
            }
            hosts.survey(level, host, executor).await?;
            pools.add_suitable(deposit, hosts.slots[&host].iter());
        }
        for (placed, length) in batches(deposit.count, deposit.vein_length) {
            executor.monitor.yield_now().await?;
            let vein = loop {
                match (0..MAX_VEIN_TRIES).find_map(|_| hosts.draw_vein(deposit, length, &mut pools, rng)) {
                    Some(vein) => break vein,
                    None if pinned.is_empty() => no_fit!("{}", shortfall_message(deposit, placed, length)),
                    // A pinned asteroid is meant to stay as it is, so it takes more only once the others are full.
                    None => {
                        for host in std::mem::take(&mut pinned) {
                            hosts.survey(level, host, executor).await?;
                            pools.add_suitable(deposit, hosts.slots[&host].iter());
                        }
                    }
                }
            };
            for slot in vein {
                let disc = Disc { centre: slot.offset(), radius: deposit.radius };
                hosts.occupied.entry(slot.host).or_default().push(disc);
                level.resources.push(Resource {
                    kind: deposit.kind.clone(),
                    asteroid: level.asteroids[usize::from(slot.host)].id,
                    offset: disc.centre.into(),
                    radius: disc.radius,
                    depth: slot.depth.into(),
                    extra: deposit.extra.clone(),
                });
            }
        }
    }
    Ok(())
}

/// The message for a deposit of which `placed` resources fitted, and then a vein of `length` did not.
fn shortfall_message(deposit: &Deposit, placed: u32, length: u32) -> String {
    let Deposit { kind, count, depths, hosts, .. } = deposit;
    let veins = if length > 1 { format!(" in veins of {length}") } else { String::new() };
    let place = format!("depth {} to {} in the {}", depths.start(), depths.end(), hosts.join(" or "));
    let left = format!("{} of {count} {kind} resources", count - placed);
    format!("{left} did not fit{veins} at {place} asteroids that the ship can reach")
}

impl Hosts {
    /// Records the room that the resources which are in a level already take.
    fn note_fixed_resources(&mut self, level: &Level) {
        for resource in &level.resources {
            let host = level.asteroids.iter().position(|body| body.id == resource.asteroid);
            let disc = Disc { centre: resource.offset.into(), radius: resource.radius };
            self.occupied.entry(host.expect("a resource is in a body") as u16).or_default().push(disc);
        }
    }

    /// Finds a host's slots from its depth field, unless they are known already.
    async fn survey(&mut self, level: &Level, host: u16, executor: &mut Executor) -> StageResult<()> {
        if self.slots.contains_key(&host) {
            return Ok(());
        }
        let kernel = Depth::around(&level.asteroids[host as usize].outline, SLOT_PITCH);
        let field = executor.make(&kernel, &[], kernel.size).await?;
        let field = field.read().await?;
        let distances = field.signed();
        self.tabulate_depths(level, distances.iter().copied().max().unwrap_or(0));

        let mut slots = Vec::with_capacity(kernel.size.area());
        for (y, row) in (0..).zip(distances.chunks_exact(kernel.size.width as usize)) {
            for (x, &distance) in (0..).zip(row) {
                let depth = if distance > 0 { self.depth_at_distance[distance as usize] } else { 0 };
                if depth > 0 {
                    let offset = kernel.pixel_centre(x, y).to_array().map(|part| part as i16);
                    slots.push(Slot { host, offset, distance: distance as u16, depth });
                }
            }
        }
        self.slots.insert(host, slots);
        Ok(())
    }

    /// Extends `depth_at_distance` as far as `max_distance`, in sixteenths of a unit.
    fn tabulate_depths(&mut self, level: &Level, max_distance: i32) {
        for distance in self.depth_at_distance.len() as i32..=max_distance {
            let units = f64::from(distance) / GRID;
            let shallowest = level.depth_at(units - DEPTH_TOLERANCE);
            let deepest = level.depth_at(units + DEPTH_TOLERANCE);
            self.depth_at_distance.push(if shallowest == deepest { deepest as u16 } else { 0 });
        }
    }

    /// Draws `length` free slots on one host, each beside an earlier one. Returns `None` if the vein runs out of room.
    fn draw_vein(
        &self,
        deposit: &Deposit,
        length: u32,
        pools: &mut Pools,
        rng: &mut Rng,
    ) -> Option<Vec<Slot>> {
        let is_clear_of = |slot: &Slot, other: Disc| {
            slot.offset().distance(other.centre) > other.radius + deposit.radius + MIN_GAP
        };
        let is_free = |slot: &Slot| {
            self.occupied
                .get(&slot.host)
                .is_none_or(|discs| discs.iter().all(|other| is_clear_of(slot, *other)))
        };
        // Two resources are neighbours if there is little more than one slot between their edges.
        let max_step = 2.0 * deposit.radius + 1.25 * SLOT_PITCH;
        let mut vein = vec![pools.take_one(deposit, rng, is_free)?];
        let mut neighbours = Pools::default();
        while vein.len() < length as usize {
            neighbours.add_suitable(deposit, self.slots_near(vein[vein.len() - 1], max_step));
            let disc_at = |slot: &Slot| Disc { centre: slot.offset(), radius: deposit.radius };
            let is_usable =
                |slot: &Slot| is_free(slot) && vein.iter().all(|other| is_clear_of(slot, disc_at(other)));
            vein.push(neighbours.take_one(deposit, rng, is_usable)?);
        }
        Some(vein)
    }

    /// The slots of the same host that are within `reach` units of a slot.
    fn slots_near(&self, slot: Slot, reach: f64) -> impl Iterator<Item = &Slot> {
        let centre = slot.offset();
        // The slots are in rows from the north, so a binary search finds the rows that are near.
        let slots = &self.slots[&slot.host];
        let first = slots.partition_point(|other| other.offset().y < centre.y - (reach + 1.0));
        let end = slots.partition_point(|other| other.offset().y < centre.y + (reach + 1.0));
        slots[first..end].iter().filter(move |other| other.offset().distance(centre) <= reach)
    }
}
