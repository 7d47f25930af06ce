//! Scattering things over the floor.

use std::collections::HashSet;

use super::floors::{Attempt, Misfit, Spot, ThingOrder};
use super::placement::Kept;
use super::walk::Distances;
use super::{Dungeon, Role, Thing, Tile};
use crate::base::Choice;

/// Steps from the start that are left clear if they can be. In a cave, the start and the exit reach this far.
const LANDING: u32 = 4;

/// A tile, and the room or nook that it is in.
type Candidate = (u32, u32);

impl Dungeon {
    /// The tiles on which a thing may stand, if they are free.
    fn candidates(&self, order: &ThingOrder, distances: &Distances) -> Vec<Candidate> {
        let [least, most] = order.depth;
        let tiles = &distances.order;
        let depth = |index: &u32| distances.depth(*index as usize);
        let in_range = &tiles[tiles.partition_point(|index| depth(index) < least)
            ..tiles.partition_point(|index| depth(index) <= most)];
        let walls = |index: usize| self.beside(index).map(|other| self.tiles[other] == Tile::Solid);
        let is_near = |index: usize, other| super::steps_between(self.place(index), other) <= LANDING;
        let role = match order.spot {
            Spot::Start => Some(Role::Start),
            Spot::Exit => Some(Role::Exit),
            Spot::DeadEnd => Some(Role::DeadEnd),
            _ => None,
        };
        if let Some(role) = role.filter(|_| !self.rooms.is_empty()) {
            let rooms = self.rooms_with(role).into_iter();
            let floors = rooms.flat_map(|room| {
                self.floor_of(self.rooms[room as usize]).map(move |at| (self.index(at) as u32, room))
            });
            return floors.filter(|(index, _)| (least..=most).contains(&depth(index))).collect();
        }
        let suits = |index: usize| match order.spot {
            Spot::Hall => self.tiles[index] == Tile::Hall,
            _ if self.tiles[index] != Tile::Room => false,
            Spot::Any => true,
            Spot::Wall => walls(index).contains(&true),
            Spot::Corner => {
                matches!(walls(index), [west, east, north, south] if (west || east) && (north || south))
            }
            Spot::Start => distances.steps[index] <= LANDING,
            Spot::Exit => {
                is_near(index, self.exit)
                    && distances.steps[index].abs_diff(distances.steps[self.index(self.exit)]) <= LANDING
            }
            // A nook, from which every step leads back.
            Spot::DeadEnd => self.beside(index).iter().all(|other| {
                self.tiles[*other] == Tile::Solid || distances.steps[*other] < distances.steps[index]
            }),
        };
        in_range.iter().filter(|index| suits(**index as usize)).map(|index| (*index, *index)).collect()
    }

    pub(super) fn scatter(
        &mut self,
        attempt: &Attempt,
        distances: &Distances,
        kept: &Kept,
    ) -> Result<(), Misfit> {
        let mut is_taken = vec![false; self.tiles.len()];
        let marks = self.things.iter().map(|thing| thing.at).chain(self.locks.iter().map(|lock| lock.key));
        marks.chain([self.start, self.exit]).for_each(|at| is_taken[self.index(at)] = true);
        let wanted = |order: &ThingOrder| order.quota.on(attempt.floor) as usize;
        let mut orders =
            Vec::from_iter(attempt.contents.things.iter().enumerate().filter(|(_, order)| wanted(order) > 0));
        // Those with the least choice go first.
        orders.sort_by_cached_key(|(_, order)| self.candidates(order, distances).len());
        let mut placed = Vec::new();
        for (entry, order) in orders {
            let mut rng = attempt.key().named("things").named(&order.name).rng();
            let mut candidates = self.candidates(order, distances);
            let mut rooms = HashSet::new();
            let mut chosen = Vec::new();
            let mut second_best = Vec::new();
            while chosen.len() < wanted(order) && !candidates.is_empty() {
                let (index, room) = candidates.swap_remove(rng.below(candidates.len() as u32) as usize);
                let index = index as usize;
                let is_unwelcome = kept.has(index)
                    || self.count_beside(index, Tile::Door) > 0
                    || (distances.steps[index] <= LANDING && order.spot != Spot::Start);
                match is_taken[index] {
                    true => {}
                    false if is_unwelcome || (order.spot == Spot::DeadEnd && !rooms.insert(room)) => {
                        second_best.push(index)
                    }
                    false => chosen.push(index),
                }
            }
            chosen.extend(second_best.into_iter().take(wanted(order) - chosen.len()));
            if chosen.len() < wanted(order) {
                let ThingOrder { name, depth: [least, most], spot, .. } = order;
                let room = format!(
                    "at depth {least} to {most} with where = {} there was room for {}",
                    spot.name(),
                    chosen.len()
                );
                let message = format!("{} of the thing `{name}` did not fit: {room}", wanted(order));
                return Err(Misfit::things(placed.len() + chosen.len(), message));
            }
            chosen.iter().for_each(|index| is_taken[*index] = true);
            placed.extend(chosen.into_iter().map(|index| (entry, self.place(index))));
        }
        placed.sort_by_key(|(entry, _)| *entry);
        let thing = |(entry, at): (usize, _)| Thing {
            name: attempt.contents.things[entry].name.to_string(),
            at,
            ..Thing::default()
        };
        self.things.extend(placed.into_iter().map(thing));
        Ok(())
    }
}
