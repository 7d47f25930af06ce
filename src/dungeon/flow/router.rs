//! Finds halls between given pairs of rooms, such that none touches another hall or any other room.
//!
//! Each hall is the cheapest path that an A* search finds. Bends cost extra, and so does running along a room's wall,
//! where doors may be wanted. A path may pass too near another hall at a high cost. That hall is then *ripped up* and
//! searched for again, and the contested tiles become dearer for good, so that the hall with another way takes it.
//!
//! Tiles are named by their index in the map.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::planar::Edge;
use crate::base::Rng;
use crate::dungeon::floors::{Attempt, Misfit};
use crate::dungeon::halls::Hall;
use crate::dungeon::placement::Placement;
use crate::dungeon::template::Cell;
use crate::dungeon::{Dungeon, Rect, Tile};

/// The cost of one tile of hall. The other costs are in the same unit.
const STEP: u32 = 2;
const BEND: u32 = 7;
/// The further cost of a tile that is just outside a room's wall.
const BESIDE_WALL: u8 = 3;
/// The further cost of a tile that is on or beside another hall.
const CONTESTED: u32 = 40;
/// What is added to a tile's cost each time that a hall is ripped up for it.
const HISTORY: u8 = 12;
/// Each door site has a random cost below this, so that doors do not all line up with corners.
const DOOR_CHOICE: u32 = 4;
/// In place of a tile's further cost, for a tile that no hall may have.
const BLOCKED: u8 = u8::MAX;
/// The number of searches that are allowed for each hall, on average.
const SEARCHES_PER_HALL: usize = 4;
/// The number of searches that are allowed besides, since one knot may take many to undo.
const SPARE_SEARCHES: usize = 30;
/// In place of a hall's index, for a tile that is in no hall.
const NO_HALL: u16 = u16::MAX;
/// In place of the cost of the path to a tile, for one that the search has not come to.
const UNSEEN: u32 = u32::MAX;

/// A place where a room could have a door.
#[derive(Clone, Copy)]
struct DoorSite {
    door: usize,
    /// The tile outside the door, which is the hall's first.
    porch: usize,
    /// The side of the door that the porch is on, as an index into [`Dungeon::neighbours`].
    side: u8,
    cost: u32,
}

/// The halls of one floor, while they are being found.
pub struct Router<'a> {
    map: &'a Dungeon,
    /// The door sites of each room.
    sites: Vec<Vec<DoorSite>>,
    /// For each tile, what a hall pays for it besides [`STEP`], or [`BLOCKED`].
    costs: Vec<u8>,
    /// For each tile, the index of the hall that it is in, or [`NO_HALL`].
    hall_at: Vec<u16>,
    /// For each tile, how many tiles of halls are on it or around it.
    crowding: Vec<u8>,
    /// For each tile, the cost of the current search's best path to it, or [`UNSEEN`].
    path_costs: Vec<u32>,
    /// For each tile that the search has come to, the side towards which its path's last step goes.
    headings: Vec<u8>,
    /// The tiles that the current search has come to.
    seen: Vec<usize>,
}

impl<'a> Router<'a> {
    /// Prepares for a map that has its rooms and no halls. `prefabs` is in the order of the map's own.
    pub fn new(map: &'a Dungeon, prefabs: &[Placement], rng: &mut Rng) -> Self {
        let tile_count = map.tiles.len();
        let mut router = Self {
            map,
            sites: Vec::new(),
            costs: vec![BLOCKED; tile_count],
            hall_at: vec![NO_HALL; tile_count],
            crowding: vec![0; tile_count],
            path_costs: vec![UNSEEN; tile_count],
            headings: vec![0; tile_count],
            seen: Vec::new(),
        };
        router.set_costs(map.interior(), 0);
        let mut prefab_of_room = vec![None; map.rooms.len()];
        for (prefab, placement) in map.prefabs.iter().zip(prefabs) {
            prefab_of_room[prefab.room.expect("a dungeon's prefab has a room") as usize] = Some(placement);
        }
        for room in &map.rooms {
            router.set_costs(room.grown(2, map.interior()), BESIDE_WALL);
        }
        for (room, prefab) in map.rooms.iter().zip(&prefab_of_room) {
            router.block_room(*room, *prefab);
        }
        for (room, prefab) in map.rooms.iter().zip(&prefab_of_room) {
            let sites = router.door_sites(*room, *prefab, rng);
            router.sites.push(sites);
        }
        router
    }

    fn set_costs(&mut self, area: Rect, cost: u8) {
        for y in area.y..area.y + area.h {
            self.costs[self.map.index([area.x, y])..][..area.w as usize].fill(cost);
        }
    }

    /// Keeps halls out of a prefab, or out of an ordinary room's rectangle and the wall around that.
    fn block_room(&mut self, room: Rect, prefab: Option<&Placement>) {
        let Some(prefab) = prefab else { return self.set_costs(room.grown(1, self.map.area()), BLOCKED) };
        for (at, _) in prefab.cells().filter(|(_, cell)| *cell != Cell::Outside) {
            self.costs[self.map.index(at)] = BLOCKED;
        }
    }

    /// The places for a room's doors. Those of a prefab are its entrances. Those of another room are in the wall
    /// around its rectangle, wherever floor lies behind that.
    fn door_sites(&self, room: Rect, prefab: Option<&Placement>, rng: &mut Rng) -> Vec<DoorSite> {
        let map = self.map;
        let doors = match prefab {
            Some(prefab) => prefab.entrances(),
            None => {
                let rows = (room.x..room.x + room.w).flat_map(|x| [[x, room.y - 1], [x, room.y + room.h]]);
                let columns = (room.y..room.y + room.h).flat_map(|y| [[room.x - 1, y], [room.x + room.w, y]]);
                rows.chain(columns).collect()
            }
        };
        let mut sites = Vec::new();
        for door in doors.into_iter().filter(|at| map.interior().contains(*at)).map(|at| map.index(at)) {
            if map.count_beside(door, Tile::Room) > 0 {
                for (side, porch) in (0..).zip(map.neighbours(door)) {
                    if self.costs[porch] != BLOCKED {
                        sites.push(DoorSite { door, porch, side, cost: rng.below(DOOR_CHOICE) });
                    }
                }
            }
        }
        sites
    }

    /// A hall for each pair of rooms, from the first room's door to the second's. If they cannot all be found, the
    /// inner error is the index of the pair that was searched for most often.
    pub async fn route(
        mut self,
        pairs: &[Edge],
        attempt: &Attempt<'_>,
    ) -> Result<Result<Vec<Hall>, usize>, Misfit> {
        let rooms = &self.map.rooms;
        let mut shortest_first = Vec::from_iter(0..pairs.len());
        shortest_first.sort_by_key(|pair| {
            let [from, to] = pairs[*pair].map(|room| rooms[room]);
            from.distance_from_centre([to.x + to.w / 2, to.y + to.h / 2])
        });
        let mut queue = VecDeque::from(shortest_first);
        let mut paths = vec![Vec::new(); pairs.len()];
        let mut searches = vec![0; pairs.len()];
        for _ in 0..SEARCHES_PER_HALL * pairs.len() + SPARE_SEARCHES {
            let Some(hall) = queue.pop_front() else { break };
            searches[hall] += 1;
            let Some(path) = self.search(pairs[hall]) else { return Ok(Err(hall)) };
            attempt.spend(self.seen.len()).await?;
            let contested = Vec::from_iter(path.iter().copied().filter(|tile| self.crowding[*tile] > 0));
            for tile in contested {
                if self.costs[tile] != BLOCKED {
                    self.costs[tile] = self.costs[tile].saturating_add(HISTORY).min(BLOCKED - 1);
                }
                for near in self.map.around(tile).into_iter().chain([tile]) {
                    if self.hall_at[near] != NO_HALL {
                        let other = usize::from(self.hall_at[near]);
                        self.mark(&std::mem::take(&mut paths[other]), NO_HALL);
                        queue.push_back(other);
                    }
                }
            }
            self.mark(&path, hall as u16);
            paths[hall] = path;
        }
        if !queue.is_empty() {
            return Ok(Err((0..pairs.len()).max_by_key(|hall| searches[*hall]).expect("a hall is left")));
        }
        let positions = |path: Vec<usize>| path.into_iter().map(|tile| self.map.position(tile)).collect();
        Ok(Ok(paths.into_iter().map(positions).collect()))
    }

    /// Records that these tiles are in a hall, or with [`NO_HALL`] that they no longer are.
    fn mark(&mut self, path: &[usize], hall: u16) {
        let change = if hall == NO_HALL { -1 } else { 1 };
        for &tile in path {
            self.hall_at[tile] = hall;
            for near in self.map.around(tile).into_iter().chain([tile]) {
                self.crowding[near] = self.crowding[near].wrapping_add_signed(change);
            }
        }
    }

    /// What a path pays for passing too near another hall at a tile.
    fn contest_cost(&self, tile: usize) -> u32 {
        if self.crowding[tile] > 0 { CONTESTED } else { 0 }
    }

    fn tile_cost(&self, tile: usize) -> u32 {
        STEP + u32::from(self.costs[tile]) + self.contest_cost(tile)
    }

    /// The cheapest path between two rooms, with both its doors, or `None` if rooms or the border wall one of them in.
    fn search(&mut self, [from, to]: Edge) -> Option<Vec<usize>> {
        let map = self.map;
        for tile in self.seen.drain(..) {
            self.path_costs[tile] = UNSEEN;
        }
        // The search runs from `to`, so that walking back along it gives the path in order.
        let goal_area = Rect::bounding(self.sites[from].iter().map(|site| map.position(site.porch)))?;
        let estimate = |tile: usize| STEP * goal_area.steps_to(map.position(tile));
        // Each entry is a path's cost with the estimate for the rest, then that estimate, and then its last tile.
        let mut heap = BinaryHeap::new();
        for site in &self.sites[to] {
            let cost = site.cost + self.contest_cost(site.door) + self.tile_cost(site.porch);
            if cost < self.path_costs[site.porch] {
                self.path_costs[site.porch] = cost;
                self.headings[site.porch] = site.side;
                self.seen.push(site.porch);
                heap.push(Reverse((cost + estimate(site.porch), estimate(site.porch), site.porch as u32)));
            }
        }
        let mut best: Option<(u32, DoorSite)> = None;
        while let Some(Reverse((total, rest, tile))) = heap.pop()
            && best.is_none_or(|(cost, _)| total < cost)
        {
            let tile = tile as usize;
            let cost = total - rest;
            if cost > self.path_costs[tile] {
                continue;
            }
            let heading = self.headings[tile];
            let bend = |side: u8| if side == heading { 0 } else { BEND };
            if rest == 0 {
                for site in self.sites[from].iter().filter(|site| site.porch == tile) {
                    let whole_cost = cost + bend(site.side ^ 1) + site.cost + self.contest_cost(site.door);
                    if best.is_none_or(|(cost, _)| whole_cost < cost) {
                        best = Some((whole_cost, *site));
                    }
                }
            }
            for (side, next) in (0..).zip(map.neighbours(tile)) {
                let next_cost = cost + bend(side) + self.tile_cost(next);
                if self.costs[next] != BLOCKED && next_cost < self.path_costs[next] {
                    self.path_costs[next] = next_cost;
                    self.headings[next] = side;
                    self.seen.push(next);
                    let rest = estimate(next);
                    heap.push(Reverse((next_cost + rest, rest, next as u32)));
                }
            }
        }

        let (_, DoorSite { door, porch, .. }) = best?;
        let mut path = vec![door, porch];
        let mut tile = porch;
        // The walk ends on the other door, which is the only tile of the path that is blocked.
        while self.costs[tile] != BLOCKED {
            tile = map.neighbours(tile)[usize::from(self.headings[tile] ^ 1)];
            path.push(tile);
        }
        Some(path)
    }
}
