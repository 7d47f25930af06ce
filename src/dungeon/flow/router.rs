//! Finds halls between given pairs of rooms, such that none touches another hall or any other room.
//!
//! Each hall is a cheap path that an A* search finds, the shortest halls first. Bends cost extra, and so does running
//! along a room's wall, where doors may be wanted. Until its turn, a hall *claims* the line on which it was drawn. That
//! makes the line dear, so the other halls pass on the side of it that the drawing has them on.
//!
//! A path may pass too near a finished hall at a high cost. That hall is then *ripped up* and searched for again. The
//! contested tiles become dearer for good, and so does ripping up that hall once more, so the halls take turns to give way.
//!
//! Tiles are named by their index in the map.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::mem::take;

use super::planar::Edge;
use crate::base::{Rng, SharedSort};
use crate::dungeon::floors::{Attempt, Misfit};
use crate::dungeon::halls::Hall;
use crate::dungeon::passage::beside;
use crate::dungeon::placement::Placement;
use crate::dungeon::template::Cell;
use crate::dungeon::{Dungeon, Rect, Tile};

/// The cost of one tile of hall. The other costs are in the same unit.
const STEP: u32 = 2;
const BEND: u32 = 7;
/// The further cost of a tile that is just outside a room's wall.
const BESIDE_WALL: u8 = 3;
/// The further cost of a tile for each tile around it that is on another hall's drawn line.
const CLAIMED: u32 = 10;
/// The further cost of a tile that is on or beside another hall.
const CONTESTED: u32 = 30;
/// What is added to that for each unit of the tile's crowding.
const CROWDED: u32 = 20;
/// What is added to a tile's cost each time that a hall is ripped up for it.
const HISTORY: u8 = 8;
/// The search expects each tile that is left to cost this. It is over [`STEP`], which trades the very cheapest path for speed.
const EXPECTED_STEP: u32 = 3;
/// Each door site has a random cost below this, so that doors do not all line up with corners.
const DOOR_CHOICE: u32 = 4;
/// In place of a tile's further cost, for a tile that no hall may have.
const BLOCKED: u8 = u8::MAX;
/// The most searches for one hall in a floor's first attempt. Starting afresh is usually quicker than going on.
const FIRST_PATIENCE: i16 = 9;
/// Each later attempt allows one more search for a hall, up to this many.
const MAX_PATIENCE: i16 = 20;
/// The most searches for all halls together, as a number for each hall.
const MEAN_SEARCHES: usize = 3;
/// A floor is too crowded if, before each hall has had its turn, one in this many has been ripped up. In trials on dense
/// flows, no such floor was ever finished.
const HALLS_PER_EARLY_RIP: usize = 4;
/// The early rips that are allowed besides, since one knot is a large share of a small floor.
const SPARE_EARLY_RIPS: usize = 3;
/// In place of a hall's index, for a tile that is in no hall.
const NO_HALL: u16 = u16::MAX;
/// In place of the cost of the path to a tile, for one that the search has not come to.
const UNSEEN: u32 = u32::MAX;

/// Why a floor's halls were given up.
pub enum Stuck {
    /// The hall with this index found no lasting way.
    At(usize),
    /// The floor is far too crowded.
    Everywhere,
}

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

/// The tiles from which a search may go on, each with the expected cost of a whole path through it. An entry has that
/// cost in its high half and the tile in its low half, so that comparing two is quick.
#[derive(Default)]
struct Frontier(BinaryHeap<Reverse<u64>>);

impl Frontier {
    fn push(&mut self, cost: u32, tile: usize) {
        self.0.push(Reverse(u64::from(cost) << 32 | tile as u64));
    }

    /// Takes out the least cost and its tile.
    fn pop(&mut self) -> Option<(u32, usize)> {
        self.0.pop().map(|Reverse(entry)| ((entry >> 32) as u32, entry as u32 as usize))
    }
}

/// Changes the count of each of these tiles, and of the eight around each.
fn add_around(counts: &mut [u16], map: &Dungeon, tiles: &[usize], change: i16) {
    for &tile in tiles {
        for near in map.around(tile).into_iter().chain([tile]) {
            counts[near] = counts[near].wrapping_add_signed(change);
        }
    }
}

/// The halls of one floor, while they are being found.
pub struct Router<'a> {
    map: &'a Dungeon,
    /// The door sites of each room.
    sites: Vec<Vec<DoorSite>>,
    /// For each room, whether it is a prefab.
    is_prefab: Vec<bool>,
    /// For each tile, what a hall pays for it besides [`STEP`], or [`BLOCKED`].
    costs: Vec<u8>,
    /// For each tile, the index of the hall that it is in, or [`NO_HALL`].
    hall_at: Vec<u16>,
    /// For each tile, the tiles of halls on it or around it, each counted as often as its hall has been searched for.
    crowding: Vec<u16>,
    /// For each tile, the tiles of drawn lines on it or around it, of halls that have not had their turn.
    claims: Vec<u16>,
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
            is_prefab: Vec::new(),
            costs: vec![BLOCKED; tile_count],
            hall_at: vec![NO_HALL; tile_count],
            crowding: vec![0; tile_count],
            claims: vec![0; tile_count],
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
            router.is_prefab.push(prefab.is_some());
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

    /// A hall for each pair of rooms, from the first room's door to the second's. `lines` has the tiles on which each
    /// was drawn. The inner error says why they cannot all be found.
    pub async fn route(
        mut self,
        pairs: &[Edge],
        mut lines: Vec<Vec<usize>>,
        attempt: &Attempt<'_>,
    ) -> Result<Result<Vec<Hall>, Stuck>, Misfit> {
        let map = self.map;
        for line in &lines {
            add_around(&mut self.claims, map, line, 1);
        }
        let mut shortest_first = Vec::from_iter(0..pairs.len());
        shortest_first.order_by_key(|hall| lines[*hall].len());
        let mut queue = VecDeque::from(shortest_first);
        let mut paths = vec![Vec::new(); pairs.len()];
        let mut searches = vec![0; pairs.len()];
        let patience = MAX_PATIENCE.min(FIRST_PATIENCE + attempt.number as i16);
        let mut search_count = 0;
        let most_searches = MEAN_SEARCHES * pairs.len() + MAX_PATIENCE as usize;
        while let Some(hall) = queue.pop_front() {
            add_around(&mut self.claims, map, &take(&mut lines[hall]), -1);
            searches[hall] += 1;
            search_count += 1;
            let path = if searches[hall] <= patience && search_count < most_searches {
                self.search(pairs[hall])
            } else {
                None
            };
            let Some(path) = path else { return Ok(Err(Stuck::At(hall))) };
            attempt.spend(self.seen.len()).await?;

            let contested = Vec::from_iter(path.iter().copied().filter(|tile| self.crowding[*tile] > 0));
            for tile in contested {
                if self.costs[tile] != BLOCKED {
                    self.costs[tile] = self.costs[tile].saturating_add(HISTORY).min(BLOCKED - 1);
                }
                for near in map.around(tile).into_iter().chain([tile]) {
                    if self.hall_at[near] != NO_HALL {
                        let other = usize::from(self.hall_at[near]);
                        self.mark(pairs[other], &take(&mut paths[other]), NO_HALL, -searches[other]);
                        queue.push_back(other);
                    }
                }
            }
            self.mark(pairs[hall], &path, hall as u16, searches[hall]);
            paths[hall] = path;
            let ripped_up = search_count + queue.len() - pairs.len();
            if search_count <= pairs.len() && ripped_up > pairs.len() / HALLS_PER_EARLY_RIP + SPARE_EARLY_RIPS
            {
                return Ok(Err(Stuck::Everywhere));
            }
        }
        let positions = |path: Vec<usize>| path.into_iter().map(|tile| map.position(tile)).collect();
        Ok(Ok(paths.into_iter().map(positions).collect()))
    }

    /// Records that the tiles of a path between two rooms are in a hall, or with [`NO_HALL`] that they no longer are, and changes the crowding
    /// around each by this much.
    fn mark(&mut self, rooms: Edge, path: &[usize], hall: u16, crowding: i16) {
        path.iter().for_each(|tile| self.hall_at[*tile] = hall);
        add_around(&mut self.crowding, self.map, path, crowding);
        // A prefab's doors cannot move, so they may meet at a corner.
        for (room, door) in rooms.into_iter().zip([path[0], path[path.len() - 1]]) {
            if self.is_prefab[room] {
                let [_, _, _, _, corners @ ..] = self.map.around(door);
                for corner in corners {
                    self.crowding[corner] = self.crowding[corner].wrapping_add_signed(-crowding);
                }
            }
        }
    }

    /// What a path pays at a tile for coming near other halls, whether they are finished or only drawn.
    fn contest_cost(&self, tile: usize) -> u32 {
        let crowding = u32::from(self.crowding[tile]);
        let for_finished = if crowding > 0 { CONTESTED + CROWDED * crowding } else { 0 };
        for_finished + CLAIMED * u32::from(self.claims[tile])
    }

    fn tile_cost(&self, tile: usize) -> u32 {
        STEP + u32::from(self.costs[tile]) + self.contest_cost(tile)
    }

    /// A cheap path between two rooms, with both its doors, or `None` if rooms or the border wall one of them in.
    fn search(&mut self, [from, to]: Edge) -> Option<Vec<usize>> {
        let map = self.map;
        for tile in self.seen.drain(..) {
            self.path_costs[tile] = UNSEEN;
        }
        // The search runs from `to`, so that walking back along it gives the path in order.
        let goal_area = Rect::bounding(self.sites[from].iter().map(|site| map.position(site.porch)))?;
        let estimate = |at: [u32; 2]| EXPECTED_STEP * goal_area.steps_to(at);
        let mut frontier = Frontier::default();
        for site in &self.sites[to] {
            let cost = site.cost + self.contest_cost(site.door) + self.tile_cost(site.porch);
            if cost < self.path_costs[site.porch] {
                self.path_costs[site.porch] = cost;
                self.headings[site.porch] = site.side;
                self.seen.push(site.porch);
                frontier.push(cost + estimate(map.position(site.porch)), site.porch);
            }
        }
        let mut best: Option<(u32, DoorSite)> = None;
        while let Some((total, tile)) = frontier.pop()
            && best.is_none_or(|(cost, _)| total < cost)
        {
            let at = map.position(tile);
            let cost = total - estimate(at);
            if cost > self.path_costs[tile] {
                continue;
            }
            let heading = self.headings[tile];
            let bend = |side: u8| if side == heading { 0 } else { BEND };
            if goal_area.contains(at) {
                for site in self.sites[from].iter().filter(|site| site.porch == tile) {
                    let whole_cost = cost + bend(site.side ^ 1) + site.cost + self.contest_cost(site.door);
                    if best.is_none_or(|(cost, _)| whole_cost < cost) {
                        best = Some((whole_cost, *site));
                    }
                }
            }
            for (side, next_at) in (0..).zip(beside(at)) {
                let next = map.index(next_at);
                let next_cost = cost + bend(side) + self.tile_cost(next);
                if self.costs[next] != BLOCKED && next_cost < self.path_costs[next] {
                    self.path_costs[next] = next_cost;
                    self.headings[next] = side;
                    self.seen.push(next);
                    frontier.push(next_cost + estimate(next_at), next);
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
