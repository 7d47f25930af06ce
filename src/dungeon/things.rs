//! Scatters things, such as monsters and loot, over a finished floor.
//!
//! Each entry of the recipe's `things` has a list of candidate tiles, which suit its `where`, `depth` and `room`. Its things
//! go on tiles drawn from that list at random. A tile in a prefab, beside a door or near the start is used only if
//! the others run out. Each name has its own random numbers, so adding an entry does not change the draws of the rest.

use std::collections::HashSet;

use super::floors::{Attempt, Misfit, Spot, ThingRequest};
use super::prefab_mask::PrefabMask;
use super::walk::Distances;
use super::{Dungeon, Role, Thing, Tile, steps_between};
use crate::base::{Choice, Rng, SharedSort};

/// The number of steps within which a tile is near the start or the exit. Things keep this far from the start if they
/// can. In a cave, which has no rooms, `where = "start"` and `where = "exit"` mean this near.
const NEAR_STEPS: u32 = 4;

/// A tile on which a thing may stand, if it is free.
struct Candidate {
    index: u32,
    /// Tiles of one dead end have the same number here: the room's index, or in a cave the tile's own.
    dead_end: u32,
}

/// A floor while its things are being scattered.
struct Scatter<'a> {
    map: &'a Dungeon,
    distances: &'a Distances,
    prefab_mask: &'a PrefabMask,
    /// For each tile, whether a thing, a key, the start or the exit is on it.
    is_taken: Vec<bool>,
}

impl Scatter<'_> {
    /// The tiles that are at an entry's depth, in its kind of spot and in its room.
    fn candidates(&self, order: &ThingRequest) -> Vec<Candidate> {
        let map = self.map;
        let mut candidates = self.candidates_in_any_room(order);
        if let Some(name) = order.room.as_deref() {
            let room = (0..map.rooms.len()).find(|room| map.room_name(*room) == Some(name));
            let area = map.rooms[room.expect("every floor has the flow's rooms")];
            candidates.retain(|tile| area.contains(map.position(tile.index as usize)));
        }
        candidates
    }

    /// The tiles that are at an entry's depth and in its kind of spot.
    fn candidates_in_any_room(&self, order: &ThingRequest) -> Vec<Candidate> {
        let Self { map, distances, .. } = *self;
        let [min_depth, max_depth] = order.depth;
        let depth = |index: &u32| distances.depth(*index as usize);
        let role = match order.spot {
            Spot::Start => Some(Role::Start),
            Spot::Exit => Some(Role::Exit),
            Spot::DeadEnd => Some(Role::DeadEnd),
            _ => None,
        };
        if let Some(role) = role
            && !map.rooms.is_empty()
        {
            let floors = map.rooms_with(role).into_iter().flat_map(|room| {
                let floor = map.floor_of(map.rooms[room as usize]);
                floor.map(move |at| Candidate { index: map.index(at) as u32, dead_end: room })
            });
            return floors.filter(|tile| (min_depth..=max_depth).contains(&depth(&tile.index))).collect();
        }
        let tiles = &distances.nearest_first;
        let first = tiles.partition_point(|index| depth(index) < min_depth);
        let end = tiles.partition_point(|index| depth(index) <= max_depth);
        let suitable = tiles[first..end].iter().filter(|index| self.is_spot(**index as usize, order.spot));
        suitable.map(|&index| Candidate { index, dead_end: index }).collect()
    }

    /// Whether a tile is of a kind of spot. The start, the exit and dead ends are judged as in a cave, with no rooms.
    #[inline]
    fn is_spot(&self, index: usize, spot: Spot) -> bool {
        let map = self.map;
        let steps = &self.distances.steps;
        let walls = || map.neighbours(index).map(|other| map.tiles[other] == Tile::Solid);
        match spot {
            Spot::Hall => map.tiles[index] == Tile::Hall,
            _ if map.tiles[index] != Tile::Room => false,
            Spot::Any => true,
            Spot::Wall => walls().contains(&true),
            Spot::Corner => {
                let [west, east, north, south] = walls();
                (west || east) && (north || south)
            }
            Spot::Start => steps[index] <= NEAR_STEPS,
            // The second test rules out a tile that is close to the exit, but a long way round behind a wall.
            Spot::Exit => {
                steps_between(map.position(index), map.exit) <= NEAR_STEPS
                    && steps[index].abs_diff(steps[map.index(map.exit)]) <= NEAR_STEPS
            }
            // A nook is a tile from which every step leads back towards the start.
            Spot::DeadEnd => map
                .neighbours(index)
                .iter()
                .all(|other| map.tiles[*other] == Tile::Solid || steps[*other] < steps[index]),
        }
    }

    /// Draws the indices of `count` free tiles for an entry's things, or of as many as there are.
    fn choose_tiles(&self, order: &ThingRequest, count: usize, rng: &mut Rng) -> Vec<usize> {
        let mut candidates = self.candidates(order);
        let mut used_dead_ends = HashSet::new();
        let mut chosen = Vec::new();
        let mut second_best = Vec::new();
        while chosen.len() < count && !candidates.is_empty() {
            let candidate = candidates.swap_remove(rng.below(candidates.len() as u32) as usize);
            let index = candidate.index as usize;
            if self.is_taken[index] {
                continue;
            }
            let is_in_the_way = self.prefab_mask.covers(index)
                || self.map.count_beside(index, Tile::Door) > 0
                || (self.distances.steps[index] <= NEAR_STEPS && order.spot != Spot::Start);
            // Each dead end gets one of the entry's things before any gets two.
            if is_in_the_way || (order.spot == Spot::DeadEnd && !used_dead_ends.insert(candidate.dead_end)) {
                second_best.push(index);
            } else {
                chosen.push(index);
            }
        }
        second_best.truncate(count - chosen.len());
        chosen.extend(second_best);
        chosen
    }
}

impl Dungeon {
    /// Adds all the things that the floor must have, in the order of the recipe's entries.
    pub(super) async fn scatter_things(
        &mut self,
        attempt: &Attempt<'_>,
        distances: &Distances,
        prefab_mask: &PrefabMask,
    ) -> Result<(), Misfit> {
        let mut is_taken = vec![false; self.tiles.len()];
        let keys = self.locks.iter().map(|lock| lock.key).chain(self.keys.iter().map(|key| key.at));
        for at in self.things.iter().map(|thing| thing.at).chain(keys).chain([self.start, self.exit]) {
            is_taken[self.index(at)] = true;
        }
        let mut scatter = Scatter { map: self, distances, prefab_mask, is_taken };

        let orders = &attempt.contents.things;
        let count_of = |entry: usize| orders[entry].quota.on(attempt.floor) as usize;
        let mut entries = Vec::from_iter((0..orders.len()).filter(|entry| count_of(*entry) > 0));
        // The entries with the least choice go first.
        let mut choices = vec![0; orders.len()];
        for &entry in &entries {
            attempt.spend_pass().await?;
            choices[entry] = scatter.candidates(&orders[entry]).len();
        }
        entries.order_by_key(|entry| choices[*entry]);

        let mut tiles_of_entry = vec![Vec::new(); orders.len()];
        let mut placed = 0;
        for entry in entries {
            attempt.spend_pass().await?;
            let order = &orders[entry];
            let count = count_of(entry);
            let mut rng = attempt.key().named("things").named(&order.name).rng();
            let tiles = scatter.choose_tiles(order, count, &mut rng);
            placed += tiles.len();
            if tiles.len() < count {
                return Err(Misfit::things(placed, shortfall_message(order, count, tiles.len())));
            }
            for index in &tiles {
                scatter.is_taken[*index] = true;
            }
            tiles_of_entry[entry] = tiles;
        }
        for (order, tiles) in orders.iter().zip(tiles_of_entry) {
            for index in tiles {
                let at = self.position(index);
                let properties = order.properties.clone();
                self.things.push(Thing { name: order.name.to_string(), at, prefab: None, properties });
            }
        }
        Ok(())
    }
}

/// The message for an entry that asked for `wanted` things, of which only `fitted` found a tile.
fn shortfall_message(order: &ThingRequest, wanted: usize, fitted: usize) -> String {
    let ThingRequest { name, depth: [min_depth, max_depth], spot, room, .. } = order;
    let room = room.as_ref().map(|room| format!("in `{room}` ")).unwrap_or_default();
    let place = format!("{room}at depth {min_depth} to {max_depth} with where = {}", spot.name());
    format!("{wanted} of the thing `{name}` did not fit: {place} there was room for {fitted}")
}
