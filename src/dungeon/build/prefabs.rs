//! Joins the prefabs to the rest of a BSP dungeon.
//!
//! The cuts that reserved the prefabs' leaves get no hall while the tree is laid out, so the map is then in several
//! parts. They are joined as in Kruskal's algorithm: pairs of rooms that face each other across those cuts are taken
//! in a random order, and a hall is dug wherever it joins two parts. A prefab can be entered only at its own doors,
//! so its halls are found by a search and may bend many times.

use super::Draft;
use crate::base::SharedSort;
use crate::dungeon::disjoint_sets::DisjointSets;
use crate::dungeon::floors::{Misfit, Site};
use crate::dungeon::{Rect, Tile};

/// How far the joining of a map's parts has come.
struct Connections {
    /// The sets of rooms that halls connect.
    parts: DisjointSets,
    /// For each room, whether it has been given a hall while the parts were joined.
    is_entered: Vec<bool>,
}

impl Connections {
    /// Whether a hall between two rooms would join two parts, and leave every dead end a dead end.
    fn is_worth_joining(&mut self, draft: &Draft, rooms: [u32; 2]) -> bool {
        let is_full = |room: &u32| draft.is_dead_end(*room) && self.is_entered[*room as usize];
        // Two dead ends that are joined cannot be joined to anything else.
        let would_be_cut_off = rooms.iter().all(|room| draft.is_dead_end(*room)) && self.is_entered.len() > 2;
        if rooms.iter().any(is_full) || would_be_cut_off {
            return false;
        }
        self.parts.find(rooms[0]) != self.parts.find(rooms[1])
    }

    fn record_hall(&mut self, rooms: [u32; 2]) {
        self.parts.union(rooms);
        for room in rooms {
            self.is_entered[room as usize] = true;
        }
    }
}

impl Draft<'_> {
    pub(super) fn is_prefab(&self, room: u32) -> bool {
        (room as usize) < self.prefabs.len()
    }

    /// Whether a room is a prefab that may have only one hall. That holds for an exit in the strict attempts alone.
    pub(super) fn is_dead_end(&self, room: u32) -> bool {
        self.prefabs.get(room as usize).is_some_and(|prefab| match prefab.order.site {
            Site::DeadEnd => true,
            Site::Exit if self.attempt.is_strict() => true,
            _ => prefab.has_one_entrance(),
        })
    }

    /// Digs a hall between two rooms of any kind, and returns whether there was a way. With `keep_apart`, a hall
    /// between ordinary rooms may not touch other floor even at a corner.
    pub(super) fn link(&mut self, rooms: [u32; 2], keep_apart: bool) -> bool {
        if rooms.iter().any(|room| self.is_prefab(*room)) {
            self.dig_winding_hall(rooms, self.bounds_of_leaves(&rooms))
        } else {
            self.join(keep_apart, |_| rooms)
        }
    }

    /// Tells the attempt of the work of finding a hall between two rooms, which may search both their leaves.
    pub(super) async fn spend_on_link(&self, rooms: [u32; 2]) -> Result<(), Misfit> {
        let Rect { w, h, .. } = self.bounds_of_leaves(&rooms);
        self.attempt.spend((w * h) as usize).await
    }

    /// The smallest rectangle that holds the leaves of these rooms.
    fn bounds_of_leaves(&self, rooms: &[u32]) -> Rect {
        let leaves = rooms.iter().map(|room| self.map.leaves[*room as usize]);
        leaves.reduce(Rect::union).expect("there is at least one room")
    }

    /// The positions at which a new hall could have its door to a room, in rows from the north.
    fn door_sites(&self, room: u32) -> Vec<[u32; 2]> {
        let map = &self.map;
        if let Some(prefab) = self.prefabs.get(room as usize) {
            return prefab.entrances().into_iter().filter(|at| map.tile_at(*at) == Tile::Solid).collect();
        }
        let area = map.rooms[room as usize];
        let is_own_floor =
            |index: usize| map.tiles[index] == Tile::Room && area.contains(map.position(index));
        let can_be_door = |at: &[u32; 2]| {
            let index = map.index(*at);
            map.tiles[index] == Tile::Solid
                && !self.prefab_mask.covers(index)
                && map.count_beside(index, Tile::Room) == 1
                && map
                    .around(index)
                    .into_iter()
                    .all(|other| map.tiles[other] == Tile::Solid || is_own_floor(other))
        };
        area.grown(1, map.interior()).positions().filter(can_be_door).collect()
    }

    /// Digs the shortest hall between two rooms that stays `within` an area and touches nothing else, however often
    /// it must bend. Returns whether there was one.
    fn dig_winding_hall(&mut self, rooms: [u32; 2], within: Rect) -> bool {
        let Self { map, prefab_mask, .. } = &*self;
        let [from, to] = rooms.map(|room| self.door_sites(room));
        let goals = Vec::from_iter(to.into_iter().map(|at| map.index(at)));
        let is_goal = |index: usize| goals.binary_search(&index).is_ok();
        let is_rock = |index: usize| map.tiles[index] == Tile::Solid;
        // A prefab's wall may be so thin that its floor touches the outside at a corner. A hall may pass there.
        let is_prefab_floor = |index: usize| prefab_mask.covers(index) && map.tiles[index] == Tile::Room;
        let can_dig = |index: usize| {
            is_rock(index)
                && !prefab_mask.covers(index)
                && map.around(index).into_iter().all(|other| is_rock(other) || is_prefab_floor(other))
        };
        match map.shortest_passage(&from, within.intersection(map.interior()), can_dig, is_goal) {
            // The hall needs a tile between its two doors.
            Some(hall) if hall.len() > 2 => {
                self.add_hall(rooms, hall);
                true
            }
            _ => false,
        }
    }

    /// Whether the halls, which have no cycle yet, connect every room.
    fn is_connected(&self) -> bool {
        self.halls.len() + 1 == self.map.rooms.len()
    }

    /// Digs halls across the cuts that were made for prefabs, until the rooms and halls are one tree.
    pub(super) async fn join_prefabs(&mut self) -> Result<(), Misfit> {
        if self.prefabs.is_empty() {
            return Ok(());
        }
        let room_count = self.map.rooms.len();
        let mut connections =
            Connections { parts: DisjointSets::new(room_count), is_entered: vec![false; room_count] };
        for link in &self.map.links {
            connections.parts.union(*link);
        }
        let mut pairs = self.facing_leaves(|parent| parent.holds_prefab);
        self.rng.shuffle(&mut pairs);
        // Pairs with a prefab go first, while the ways to its doors are free.
        pairs.order_by_key(|pair| !pair.iter().any(|room| self.is_prefab(*room)));
        for keep_apart in [true, false] {
            for &pair in &pairs {
                self.spend_on_link(pair).await?;
                if connections.is_worth_joining(self, pair) && self.link(pair, keep_apart) {
                    connections.record_hall(pair);
                }
            }
        }
        for prefab in 0..self.prefabs.len() as u32 {
            if self.is_connected() {
                break;
            }
            self.join_around(prefab, &pairs, &mut connections).await?;
        }
        if self.is_connected() {
            return Ok(());
        }
        let unentered = connections.is_entered[..self.prefabs.len()].iter().position(|entered| !entered);
        Err(Misfit::doors(self.prefabs[unentered.unwrap_or(0)].order))
    }

    /// Joins those of a prefab's neighbours that are still apart, by halls that go around it. `pairs` are the rooms
    /// that face each other.
    async fn join_around(
        &mut self,
        prefab: u32,
        pairs: &[[u32; 2]],
        connections: &mut Connections,
    ) -> Result<(), Misfit> {
        self.attempt.spend(pairs.len()).await?;
        let own_pairs = pairs.iter().filter(|pair| pair.contains(&prefab));
        let neighbours = Vec::from_iter(own_pairs.map(|&[a, b]| if a == prefab { b } else { a }));
        for &a in &neighbours {
            for &b in &neighbours {
                self.spend_on_link([a, b]).await?;
                if a < b
                    && connections.is_worth_joining(self, [a, b])
                    && self.dig_winding_hall([a, b], self.bounds_of_leaves(&[a, b, prefab]))
                {
                    connections.record_hall([a, b]);
                }
            }
        }
        Ok(())
    }
}
