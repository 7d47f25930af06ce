//! Stage 4: resources, in slots that come from each host's depth field.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::DVec2;

use super::budget::Deposit;
use super::depth::Depth;
use super::geometry::GRID;
use super::{Asteroid, Attempt, Draft, Level, Resource, no_fit};
use crate::base::Rng;
use crate::compute::Executor;

/// Units between slots.
const PITCH: f64 = 4.0;
/// More than the depth field's rounding. A slot this near to a layer's boundary is not used.
const DOUBT: f64 = 0.4;
const VEIN_ATTEMPTS: u32 = 60;

/// There are tens of thousands, so it is small. Its lengths are in sixteenths of a unit.
#[derive(Clone, Copy)]
struct Slot {
    host: u16,
    offset: [i16; 2],
    distance: u16,
    depth: u16,
}

impl Slot {
    fn offset(&self) -> DVec2 {
        DVec2::from(self.offset.map(f64::from)) / GRID
    }
}

/// Slots by their depth.
type Pools = Vec<Vec<Slot>>;

/// Each host's slots, worked out when first wanted, and what has been put in it.
#[derive(Default)]
struct Hosts {
    slots: HashMap<u16, Vec<Slot>>,
    /// The depth at each distance, or 0 where it is in doubt.
    depths: Vec<u16>,
    taken: HashMap<u16, Vec<(DVec2, f64)>>,
}

pub async fn seed(
    draft: &mut Draft,
    deposits: &[Deposit],
    reachable: &[bool],
    executor: &mut Executor,
) -> Attempt<()> {
    let Draft { level, rng, .. } = draft;
    let mut hosts = Hosts::default();
    for deposit @ Deposit { kind, count, radius, depths, .. } in deposits {
        let is_host = |body: &&Asteroid| deposit.hosts.contains(&body.kind) && reachable[body.id as usize];
        let mut allowed = Vec::from_iter(level.asteroids.iter().filter(is_host).map(|body| body.id as u16));
        rng.shuffle(&mut allowed);
        let mut pools = Pools::new();
        for (surveyed, host) in allowed.into_iter().enumerate() {
            // In a vast level a sample of the hosts gives as much choice as all of them.
            let pooled = || pools.iter().map(Vec::len).sum::<usize>();
            if surveyed > 200 + *count as usize && pooled() > 100 * *count as usize {
                break;
            }
            if let Entry::Vacant(entry) = hosts.slots.entry(host) {
                entry.insert(slots_of(level, host, &mut hosts.depths, executor).await?);
            }
            add_suitable(deposit, hosts.slots[&host].iter(), &mut pools);
        }
        for (done, length) in crate::base::runs(deposit.count, deposit.vein) {
            let vein = (0..VEIN_ATTEMPTS).find_map(|_| hosts.vein(deposit, length, &mut pools, rng));
            let Some(vein) = vein else {
                let veins = if length > 1 { format!(" in veins of {length}") } else { String::new() };
                let types = deposit.hosts.join(" or ");
                let place = format!("depth {} to {} in the {types}", depths.start(), depths.end());
                let left = format!("{} of {count} {kind} resources", count - done);
                no_fit!("{left} did not fit{veins} at {place} asteroids that the ship can reach");
            };
            for slot @ Slot { host, depth, .. } in vein {
                let offset = slot.offset();
                hosts.taken.entry(host).or_default().push((offset, deposit.radius));
                let resource = Resource {
                    kind: kind.clone(),
                    radius: *radius,
                    depth: depth.into(),
                    ..Resource::default()
                };
                level.resources.push(Resource { asteroid: host.into(), offset: offset.into(), ..resource });
            }
        }
    }
    Ok(())
}

async fn slots_of(
    level: &Level,
    host: u16,
    known: &mut Vec<u16>,
    executor: &mut Executor,
) -> Attempt<Vec<Slot>> {
    let raster = Depth::around(&level.asteroids[host as usize].outline, PITCH);
    let depths = executor.make(&raster, &[], raster.size).await?;
    let depths = depths.read().await?;
    let deepest = depths.signed().iter().copied().max().unwrap_or(0);
    known.extend((known.len() as i32..=deepest).map(|distance| {
        let [least, most] = [-DOUBT, DOUBT].map(|doubt| level.depth_at(f64::from(distance) / GRID + doubt));
        if least == most { least as u16 } else { 0 }
    }));
    let mut slots = Vec::with_capacity(raster.size.area());
    for (y, row) in (0..).zip(depths.signed().chunks_exact(raster.size.width as usize)) {
        for (x, &distance) in
            (0..).zip(row).filter(|(_, distance)| **distance > 0 && known[**distance as usize] > 0)
        {
            let offset = raster.place(x, y).to_array().map(|part| part as i16);
            slots.push(Slot { host, offset, distance: distance as u16, depth: known[distance as usize] });
        }
    }
    Ok(slots)
}

fn add_suitable<'a>(deposit: &Deposit, slots: impl Iterator<Item = &'a Slot>, pools: &mut Pools) {
    let least = ((deposit.radius + DOUBT) * GRID) as u16;
    for slot in slots.filter(|slot| slot.distance > least && deposit.weight(slot.depth.into()) > 0.0) {
        if pools.len() <= slot.depth as usize {
            pools.resize(slot.depth as usize + 1, Vec::new());
        }
        pools[slot.depth as usize].push(*slot);
    }
}

/// Draws a depth by its weight, and then one of its slots. Slots that turn out to be taken are dropped.
fn draw(
    deposit: &Deposit,
    pools: &mut Pools,
    rng: &mut Rng,
    is_free: impl Fn(&Slot) -> bool,
) -> Option<Slot> {
    loop {
        let weights =
            (0..).zip(&*pools).map(|(depth, pool)| if pool.is_empty() { 0.0 } else { deposit.weight(depth) });
        let chosen = rng.weighted(&Vec::from_iter(weights))?;
        let pool = &mut pools[chosen];
        while !pool.is_empty() {
            let slot = pool.swap_remove(rng.below(pool.len() as u32) as usize);
            if is_free(&slot) {
                return Some(slot);
            }
        }
    }
}

impl Hosts {
    /// Slots on one host, each beside an earlier one.
    fn vein(&self, deposit: &Deposit, length: u32, pools: &mut Pools, rng: &mut Rng) -> Option<Vec<Slot>> {
        let clear_of = |slot: &Slot, (offset, radius): (DVec2, f64)| {
            slot.offset().distance(offset) > radius + deposit.radius + 0.5
        };
        let is_free = |slot: &Slot| {
            self.taken.get(&slot.host).into_iter().flatten().all(|other| clear_of(slot, *other))
        };
        let mut vein = vec![draw(deposit, pools, rng, is_free)?];
        let mut nearby = Pools::new();
        while vein.len() < length as usize {
            let last = vein[vein.len() - 1];
            let reach = 2.0 * deposit.radius + 1.25 * PITCH;
            // They lie in rows from the north.
            let slots = &self.slots[&last.host];
            let [first, end] = [-1.0, 1.0].map(|side| {
                slots.partition_point(|slot| slot.offset().y < last.offset().y + side * (reach + 1.0))
            });
            let beside =
                slots[first..end].iter().filter(|slot| slot.offset().distance(last.offset()) <= reach);
            add_suitable(deposit, beside, &mut nearby);
            let apart = |slot: &Slot| {
                is_free(slot) && vein.iter().all(|other| clear_of(slot, (other.offset(), deposit.radius)))
            };
            vein.push(draw(deposit, &mut nearby, rng, apart)?);
        }
        Some(vein)
    }
}
