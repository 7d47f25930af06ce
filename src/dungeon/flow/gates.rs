//! Puts a flow's stairs, keys and gates on a map whose rooms and halls are dug.

use std::collections::{HashMap, HashSet};

use super::plan::Plan;
use crate::base::SharedSort;
use crate::dungeon::floors::Misfit;
use crate::dungeon::halls::Hall;
use crate::dungeon::{Dungeon, Ends, Lock, NamedKey, OneWayDoor, Rect, Tile};

impl Plan {
    /// Sets the start, the exit and the keys. Each that is not `settled` goes on the free tile nearest to the middle of
    /// its room. The exit stays in `exit_area`.
    pub(super) fn place_stairs_and_keys(
        &self,
        map: &mut Dungeon,
        settled: Ends,
        exit_area: Rect,
    ) -> Result<(), Misfit> {
        let things = map.things.iter().map(|thing| thing.at);
        let mut taken: HashSet<[u32; 2]> = things.chain(settled.start).chain(settled.exit).collect();
        let mut take_tile = |map: &Dungeon, room: usize, within: Rect| {
            let area = map.rooms[room];
            let free = map.floor_of(area.intersection(within)).filter(|at| !taken.contains(at));
            let at = free.min_by_key(|at| area.distance_from_centre(*at))?;
            taken.insert(at);
            Some(at)
        };
        let is_full = |room: usize| Misfit::full_room(&self.flow.rooms[room].name);

        let start = settled.start.or_else(|| take_tile(map, self.course.start, map.area()));
        map.start = start.ok_or_else(|| is_full(self.course.start))?;
        let exit = settled.exit.or_else(|| take_tile(map, self.course.exit, exit_area));
        map.exit = exit.filter(|at| exit_area.contains(*at)).ok_or_else(Misfit::stairs)?;
        for (index, room) in self.flow.rooms.iter().enumerate() {
            for name in &room.keys {
                let at = take_tile(map, index, map.area()).ok_or_else(|| is_full(index))?;
                map.keys.push(NamedKey { name: name.clone(), at });
            }
        }
        Ok(())
    }

    /// Puts each link's gate on the first door of its hall, which is the one that the player comes to sooner. The map
    /// must have its keys, and `halls` must start with one for each link: its last, if there are rooms along it.
    pub(super) fn place_gates(&self, map: &mut Dungeon, halls: &[Hall]) {
        let ranks = &self.course.ranks;
        let key_ranks =
            self.flow.rooms.iter().zip(ranks).flat_map(|(room, rank)| room.keys.iter().map(move |_| *rank));
        // Each key's position, and the rank of its room.
        let keys: HashMap<&str, ([u32; 2], usize)> =
            map.keys.iter().zip(key_ranks).map(|(key, rank)| (key.name.as_str(), (key.at, rank))).collect();
        let mut ranked_locks = Vec::new();
        for ((link, &[near_room, _]), hall) in self.flow.links.iter().zip(&self.edges).zip(halls) {
            let door = hall[0];
            let needed = link.gate.keys.iter().map(|name| keys[name.as_str()]);
            // The door can be opened once its near room and the last of its keys have been reached.
            let rank = needed.clone().map(|(_, rank)| rank).fold(ranks[near_room], usize::max);
            ranked_locks.extend(needed.map(|(key, _)| (rank, Lock { door, key })));
            if link.gate.is_secret {
                map.secret_doors.push(door);
            }
            if link.gate.is_one_way {
                let from = if link.rooms[0] == near_room { tile_inside(map, door) } else { hall[1] };
                map.one_way_doors.push(OneWayDoor { door, from });
            }
        }
        ranked_locks.order_by_key(|(rank, _)| *rank);
        map.locks = ranked_locks.into_iter().map(|(_, lock)| lock).collect();
    }
}

/// The position of the tile of a room that a door opens on.
fn tile_inside(map: &Dungeon, door: [u32; 2]) -> [u32; 2] {
    let floor = map.neighbours(map.index(door)).into_iter().find(|tile| map.tiles[*tile] == Tile::Room);
    map.position(floor.expect("a door has floor beside it"))
}
