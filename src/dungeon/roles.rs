//! The part that each room plays.

use super::Dungeon;
use super::walk::UNREACHED;
use crate::base::choice;

choice! {
    /// What a room is to one who walks from the start to the exit.
    #[derive(serde::Serialize)]
    #[serde(rename_all = "snake_case")]
    #[non_exhaustive]
    pub enum Role {
        /// It holds the start.
        Start = "start",
        /// It holds the exit.
        Exit = "exit",
        /// It has one hall.
        DeadEnd = "dead_end",
        /// The shortest walk to the exit crosses it.
        Path = "path",
        /// Any other.
        Side = "side",
    }
}

/// What is known of a room from walking the map.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct RoomRole {
    /// The first that it has.
    pub role: Role,
    /// Where it is first entered, as a share of the longest walk from the start, to three decimals.
    pub depth: f64,
}

impl Dungeon {
    /// The rooms that are the start, the exit or a dead end. Only the first two can be the same room.
    pub(super) fn rooms_with(&self, role: Role) -> Vec<u32> {
        let ends = [self.start, self.exit].map(|at| self.room_holding(at));
        if role != Role::DeadEnd {
            return Vec::from_iter(ends[usize::from(role == Role::Exit)]);
        }
        let mut halls = vec![0; self.rooms.len()];
        self.links.iter().flatten().for_each(|room| halls[*room as usize] += 1);
        (0..)
            .zip(halls)
            .filter(|(room, halls)| *halls == 1 && !ends.contains(&Some(*room)))
            .map(|(room, _)| room)
            .collect()
    }

    /// Each room's role and depth, in the order of `rooms`.
    pub fn roles(&self) -> Vec<RoomRole> {
        if self.rooms.is_empty() {
            return Vec::new();
        }
        let distances = self.distances();
        let steps = &distances.steps;
        let exit = Some(self.index(self.exit)).filter(|exit| steps[*exit] != UNREACHED);
        let back =
            |index: &usize| self.beside(*index).into_iter().find(|other| steps[*other] < steps[*index]);
        let mut is_on_path = vec![false; steps.len()];
        std::iter::successors(exit, back).for_each(|index| is_on_path[index] = true);
        let role = |room: &super::Rect| {
            let floor = || self.floor_of(*room).map(|at| self.index(at));
            let depth = floor().min_by_key(|index| steps[*index]).map_or(1.0, |index| distances.depth(index));
            let role = if floor().any(|index| is_on_path[index]) { Role::Path } else { Role::Side };
            RoomRole { role, depth: (depth * 1e3).round() / 1e3 }
        };
        let mut roles = Vec::from_iter(self.rooms.iter().map(role));
        for role in [Role::DeadEnd, Role::Exit, Role::Start] {
            self.rooms_with(role).into_iter().for_each(|room| roles[room as usize].role = role);
        }
        roles
    }
}
