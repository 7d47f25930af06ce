//! Classifies each room by the part that it plays in a walk from the start to the exit.

use super::walk::{Distances, UNREACHED};
use super::{Dungeon, Rect};
use crate::base::choice;

choice! {
    /// The part that a room plays in a walk from the start to the exit.
    #[derive(serde::Serialize)]
    #[serde(rename_all = "snake_case")]
    #[non_exhaustive]
    pub enum Role {
        /// The room holds the start.
        Start = "start",
        /// The room holds the exit.
        Exit = "exit",
        /// The room has only one hall.
        DeadEnd = "dead_end",
        /// The shortest walk to the exit crosses the room.
        Path = "path",
        /// The room has none of the other roles.
        Side = "side",
    }
}

/// What is known of a room from walking the map.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct RoomRole {
    /// The room's role. If several apply, this is the first of them in the order of [`Role`]'s variants.
    pub role: Role,
    /// The distance from the start to the room's nearest tile, as a fraction of the longest walk from the start. It is
    /// rounded to three decimals.
    pub depth: f64,
}

impl Dungeon {
    /// The indices of the rooms with a role, which must be the start, the exit or a dead end. One room may be both the
    /// start and the exit, but neither counts as a dead end.
    pub(super) fn rooms_with(&self, role: Role) -> Vec<u32> {
        let start_room = self.room_holding(self.start);
        let exit_room = self.room_holding(self.exit);
        match role {
            Role::Start => Vec::from_iter(start_room),
            Role::Exit => Vec::from_iter(exit_room),
            Role::DeadEnd => {
                let mut hall_counts = vec![0; self.rooms.len()];
                for room in self.links.as_flattened() {
                    hall_counts[*room as usize] += 1;
                }
                let is_dead_end = |&room: &u32| {
                    hall_counts[room as usize] == 1 && Some(room) != start_room && Some(room) != exit_room
                };
                (0..self.rooms.len() as u32).filter(is_dead_end).collect()
            }
            Role::Path | Role::Side => unreachable!("only `roles` walks the map to tell these apart"),
        }
    }

    /// For each tile, whether it is on one chosen shortest walk from the start to the exit.
    fn tiles_on_path(&self, distances: &Distances) -> Vec<bool> {
        let steps = &distances.steps;
        let mut is_on_path = vec![false; steps.len()];
        let exit = self.index(self.exit);
        let mut next = if steps[exit] == UNREACHED { None } else { Some(exit) };
        while let Some(index) = next {
            is_on_path[index] = true;
            next = self.neighbours(index).into_iter().find(|other| steps[*other] < steps[index]);
        }
        is_on_path
    }

    /// Each room's role and depth, in the order of `rooms`.
    pub fn roles(&self) -> Vec<RoomRole> {
        if self.rooms.is_empty() {
            return Vec::new();
        }
        let distances = self.distances();
        let is_on_path = self.tiles_on_path(&distances);
        let path_or_side = |room: &Rect| {
            let floor = || self.floor_of(*room).map(|at| self.index(at));
            let nearest = floor().min_by_key(|index| distances.steps[*index]);
            let depth = nearest.map_or(1.0, |index| distances.depth(index));
            let role = if floor().any(|index| is_on_path[index]) { Role::Path } else { Role::Side };
            RoomRole { role, depth: (depth * 1e3).round() / 1e3 }
        };
        let mut roles = Vec::from_iter(self.rooms.iter().map(path_or_side));
        // Each of these overrides those before it.
        for role in [Role::DeadEnd, Role::Exit, Role::Start] {
            for room in self.rooms_with(role) {
                roles[room as usize].role = role;
            }
        }
        roles
    }
}
