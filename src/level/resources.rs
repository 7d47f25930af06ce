//! Stage 4: resources, in slots that come from each host's depth field.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use glam::DVec2;

use super::budget::Lode;
use super::geometry::GRID;
use super::{Level, Resource, Site};
use crate::Result;
use crate::error::refuse;
use crate::random::Dice;
use crate::stencil::{Stencil, Stencils};

/// Units between slots.
const PITCH: f64 = 4.0;
/// More than the depth field's rounding. A slot this near to a layer's boundary is not used.
const DOUBT: f64 = 0.4;
const VEIN_ATTEMPTS: u32 = 60;

#[derive(Clone, Copy)]
struct Slot {
    host: u32,
    offset: DVec2,
    distance: f64,
    depth: u32,
}

/// Each host's slots, worked out when first wanted, and what has been put in it.
#[derive(Default)]
struct Hosts {
    slots: HashMap<u32, Vec<Slot>>,
    taken: HashMap<u32, Vec<(DVec2, f64)>>,
}

pub fn seed(site: &mut Site, lodes: &[Lode], reachable: &[bool], stencils: &dyn Stencils) -> Result<()> {
    let mut hosts = Hosts::default();
    for lode in lodes {
        let (level, dice) = (&mut site.level, &mut site.dice);
        let allowed = level
            .asteroids
            .iter()
            .filter(|body| lode.hosts.contains(&body.kind) && reachable[body.id as usize]);
        let mut allowed: Vec<_> = allowed.map(|body| body.id).collect();
        dice.shuffle(&mut allowed);
        let mut pools = BTreeMap::<u32, Vec<Slot>>::new();
        for (surveyed, host) in allowed.into_iter().enumerate() {
            // In a vast level a sample of the hosts gives as much choice as all of them.
            if surveyed > 200 + lode.count as usize
                && pools.values().map(Vec::len).sum::<usize>() > 100 * lode.count as usize
            {
                break;
            }
            if let Entry::Vacant(entry) = hosts.slots.entry(host) {
                entry.insert(slots_of(level, host, stencils)?);
            }
            hosts.slots[&host]
                .iter()
                .filter(|slot| suits(lode, slot))
                .for_each(|slot| pools.entry(slot.depth).or_default().push(*slot));
        }
        for (done, length) in crate::kernels::runs(lode.count, lode.vein) {
            let Some(vein) = (0..VEIN_ATTEMPTS).find_map(|_| hosts.vein(lode, length, &mut pools, dice))
            else {
                let (kind, first, last, hosts) =
                    (&lode.kind, lode.depths.start(), lode.depths.end(), lode.hosts.join(" or "));
                let (left, veins) = (
                    lode.count - done,
                    if length > 1 { format!(" in veins of {length}") } else { String::new() },
                );
                refuse!(
                    "{left} of {} {kind} resources did not fit{veins} at depth {first} to {last} in the {hosts} asteroids that the ship can reach",
                    lode.count
                );
            };
            for Slot { host, offset, depth, .. } in vein {
                hosts.taken.entry(host).or_default().push((offset, lode.radius));
                let (kind, radius) = (lode.kind.clone(), lode.radius);
                level.resources.push(Resource {
                    kind,
                    asteroid: host,
                    offset: offset.into(),
                    radius,
                    depth,
                    ..Resource::default()
                });
            }
        }
    }
    Ok(())
}

fn slots_of(level: &Level, host: u32, stencils: &dyn Stencils) -> Result<Vec<Slot>> {
    let stencil = Stencil::around(&level.asteroids[host as usize].outline, PITCH);
    let slot = |(index, distance): (usize, i32)| {
        let distance = f64::from(distance) / GRID;
        let depth = level.depth_at(distance - DOUBT);
        (distance > 0.0 && depth == level.depth_at(distance + DOUBT)).then(|| Slot {
            host,
            offset: stencil.place(index),
            distance,
            depth,
        })
    };
    Ok(stencils.depths(&stencil)?.into_iter().enumerate().filter_map(slot).collect())
}

fn suits(lode: &Lode, slot: &Slot) -> bool {
    lode.weight(slot.depth) > 0.0 && slot.distance > lode.radius + DOUBT
}

/// Draws a depth by its weight, and then one of its slots. Slots that turn out to be taken are dropped.
fn draw(
    lode: &Lode,
    pools: &mut BTreeMap<u32, Vec<Slot>>,
    dice: &mut Dice,
    is_free: impl Fn(&Slot) -> bool,
) -> Option<Slot> {
    loop {
        let weights =
            pools.iter().map(|(depth, pool)| if pool.is_empty() { 0.0 } else { lode.weight(*depth) });
        let chosen = dice.weighted(&Vec::from_iter(weights))?;
        let pool = pools.values_mut().nth(chosen)?;
        while !pool.is_empty() {
            let slot = pool.swap_remove(dice.below(pool.len() as u32) as usize);
            if is_free(&slot) {
                return Some(slot);
            }
        }
    }
}

impl Hosts {
    /// Slots on one host, each beside an earlier one.
    fn vein(
        &self,
        lode: &Lode,
        length: u32,
        pools: &mut BTreeMap<u32, Vec<Slot>>,
        dice: &mut Dice,
    ) -> Option<Vec<Slot>> {
        let clear_of = |slot: &Slot, (offset, radius): (DVec2, f64)| {
            slot.offset.distance(offset) > radius + lode.radius + 0.5
        };
        let is_free = |slot: &Slot| {
            self.taken.get(&slot.host).into_iter().flatten().all(|other| clear_of(slot, *other))
        };
        let mut vein = vec![draw(lode, pools, dice, is_free)?];
        let mut nearby = BTreeMap::<u32, Vec<Slot>>::new();
        while vein.len() < length as usize {
            let last = vein[vein.len() - 1];
            let beside = |slot: &&Slot| {
                suits(lode, slot) && slot.offset.distance(last.offset) <= 2.0 * lode.radius + 1.25 * PITCH
            };
            self.slots[&last.host]
                .iter()
                .filter(beside)
                .for_each(|slot| nearby.entry(slot.depth).or_default().push(*slot));
            let apart = |slot: &Slot| {
                is_free(slot) && vein.iter().all(|other| clear_of(slot, (other.offset, lode.radius)))
            };
            vein.push(draw(lode, &mut nearby, dice, apart)?);
        }
        Some(vein)
    }
}
