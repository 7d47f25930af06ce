//! Reads a floor's JSON, and finds the named rooms, the gated doors and the regions that its tiles show.
//!
//! A *tile* is an index into the map, in rows from the north. The JSON's `links` and `doors` are not read.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Verdict, require};
use crate::floor_checker::walking::Place;
use crate::random_flows::Gate;

const SOLID: u8 = b'#';
const ROOM_FLOOR: u8 = b'.';
const DOOR: u8 = b'+';

/// The parts of a floor's JSON that the checker reads.
#[derive(Deserialize)]
pub struct Floor {
    tiles: Vec<String>,
    rooms: Vec<Room>,
    pub(super) start: Place,
    pub(super) exit: Place,
    locks: Vec<Lock>,
    #[serde(default)]
    pub(super) keys: Vec<Key>,
    #[serde(default)]
    secret_doors: Vec<Place>,
    #[serde(default)]
    one_way_doors: Vec<OneWayDoor>,
}

#[derive(Deserialize)]
struct Room {
    x: u32,
    y: u32,
    w: u32,
    h: u32,
    name: Option<String>,
}

#[derive(Deserialize)]
struct Lock {
    door: Place,
    key: Place,
    name: String,
}

#[derive(Deserialize)]
pub(super) struct Key {
    pub name: String,
    pub at: Place,
}

#[derive(Deserialize)]
struct OneWayDoor {
    door: Place,
    from: Place,
}

/// A door that is locked, secret or one-way.
pub(super) struct GatedDoor {
    pub tile: usize,
    /// The two open tiles beside it. If it is one-way, it opens from the first.
    pub sides: [usize; 2],
    pub gate: Gate,
}

/// Sets of open tiles, within each of which the player can walk anywhere.
pub(super) struct Regions {
    /// The region of each tile, if it is in one.
    pub at: Vec<Option<usize>>,
    pub count: usize,
}

impl Floor {
    /// Reads the JSON, whose rows must be of one length, within a solid border.
    pub fn read(json: &[u8]) -> Verdict<Self> {
        let floor: Self = serde_json::from_slice(json).map_err(|error| error.to_string())?;
        for (y, row) in floor.tiles.iter().enumerate() {
            require!(row.len() == floor.width(), "row {y} is ragged");
            let is_outer = y == 0 || y + 1 == floor.tiles.len();
            let is_sealed = if is_outer {
                row.bytes().all(|sign| sign == SOLID)
            } else {
                row.starts_with('#') && row.ends_with('#')
            };
            require!(is_sealed, "the border is open in row {y}");
        }
        Ok(floor)
    }

    fn width(&self) -> usize {
        self.tiles[0].len()
    }

    fn tile_count(&self) -> usize {
        self.width() * self.tiles.len()
    }

    /// The character that stands for a tile.
    fn sign(&self, tile: usize) -> u8 {
        self.tiles[tile / self.width()].as_bytes()[tile % self.width()]
    }

    pub(super) fn tile_at(&self, [x, y]: Place) -> usize {
        y as usize * self.width() + x as usize
    }

    /// The four neighbours of a tile that is not on the border.
    pub(super) fn beside(&self, tile: usize) -> [usize; 4] {
        [tile - 1, tile + 1, tile - self.width(), tile + self.width()]
    }

    /// For each tile of a named room's floor, the index of its name in `names`. Each name must have one room, and no
    /// two of those rooms may touch.
    pub(super) fn named_rooms(&self, names: &[String]) -> Verdict<Vec<Option<usize>>> {
        let mut found = Vec::from_iter(self.rooms.iter().filter_map(|room| room.name.as_ref()));
        let mut expected = Vec::from_iter(names);
        found.sort();
        expected.sort();
        require!(found == expected, "the rooms are named {found:?}, and should be {expected:?}");

        let mut room_at = vec![None; self.tile_count()];
        for Room { x, y, w, h, name } in &self.rooms {
            let Some(room) = names.iter().position(|each| Some(each) == name.as_ref()) else { continue };
            let area = (*y..y + h).flat_map(|row| (*x..x + w).map(move |column| self.tile_at([column, row])));
            for tile in area.filter(|tile| self.sign(*tile) == ROOM_FLOOR) {
                let is_apart = |next: &usize| room_at[*next].is_none_or(|other| other == room);
                require!(self.beside(tile).iter().all(is_apart), "{name:?} touches another named room");
                room_at[tile] = Some(room);
            }
        }
        Ok(room_at)
    }

    /// Every gated door. Each must be a door in the tiles, with two open sides.
    pub(super) fn gated_doors(&self) -> Verdict<Vec<GatedDoor>> {
        let mut gates = BTreeMap::<Place, Gate>::new();
        for Lock { door, key, name } in &self.locks {
            let is_listed = self.keys.iter().any(|each| each.name == *name && each.at == *key);
            require!(is_listed, "the lock at {door:?} is wrong about where the key {name} is");
            let is_new = gates.entry(*door).or_default().lock.insert(name.clone());
            require!(is_new, "the lock at {door:?} is listed twice");
        }
        for door in &self.secret_doors {
            gates.entry(*door).or_default().is_secret = true;
        }
        for one_way in &self.one_way_doors {
            gates.entry(one_way.door).or_default().is_one_way = true;
        }

        let mut doors = Vec::new();
        for (place, gate) in gates {
            let tile = self.tile_at(place);
            require!(self.sign(tile) == DOOR, "the gate at {place:?} is not on a door");
            let open = Vec::from_iter(self.beside(tile).into_iter().filter(|next| self.sign(*next) != SOLID));
            require!(open.len() == 2, "the door at {place:?} has {} open sides", open.len());
            let mut sides = [open[0], open[1]];
            if let Some(one_way) = self.one_way_doors.iter().find(|one_way| one_way.door == place) {
                let from = self.tile_at(one_way.from);
                require!(
                    sides.contains(&from),
                    "the door at {place:?} opens from a tile that is not beside it"
                );
                sides.sort_by_key(|side| *side != from);
            }
            doors.push(GatedDoor { tile, sides, gate });
        }
        Ok(doors)
    }

    /// Whether each tile is one of these doors.
    pub(super) fn mask_of(&self, doors: &[GatedDoor]) -> Vec<bool> {
        let mut mask = vec![false; self.tile_count()];
        for door in doors {
            mask[door.tile] = true;
        }
        mask
    }

    /// Floods the open tiles that `includes` allows.
    pub(super) fn regions(&self, includes: impl Fn(usize) -> bool) -> Regions {
        let signs = self.tiles.concat().into_bytes();
        let mut regions = Regions { at: vec![None; signs.len()], count: 0 };
        let mut pending = Vec::new();
        for first in 0..signs.len() {
            pending.push(first);
            let mut is_new = false;
            while let Some(tile) = pending.pop() {
                if signs[tile] != SOLID && regions.at[tile].is_none() && includes(tile) {
                    regions.at[tile] = Some(regions.count);
                    pending.extend(self.beside(tile));
                    is_new = true;
                }
            }
            regions.count += usize::from(is_new);
        }
        regions
    }
}
