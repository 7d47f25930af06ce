//! Straight and L-shaped halls: proposing, digging and widening them.
//!
//! A hall is proposed as an L between a random tile of each of two rooms, less the tiles that are in those rooms. It
//! is accepted only if no step leads out of it, except through its ends into its own rooms. So halls never cross or
//! merge, and the map's `links` say exactly which rooms are joined.

use super::floors::{Attempt, Misfit};
use super::prefab_mask::PrefabMask;
use super::{Dungeon, Tile, steps_between};
use crate::base::{Rng, SharedSort};

/// The positions of a hall's tiles in order, from one room's door to the other's.
pub type Hall = Vec<[u32; 2]>;

/// In place of a hall's index, for a tile that is in no hall.
const NO_HALL: u32 = u32::MAX;

/// How much rock a hall must have around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Clearance {
    /// This many tiles in every direction, diagonals included, except towards the hall's own rooms. The hall must also
    /// have a tile between its two doors.
    Apart(u32),
    /// Just enough that no step leads out of the hall. It may touch other floor at a corner.
    Sealed,
}

/// Every position on an L, its ends and its elbow included. The line is straight if the ends line up. With
/// `across_first`, its first leg runs west or east.
fn l_shaped_line(from: [u32; 2], to: [u32; 2], across_first: bool) -> impl Iterator<Item = [u32; 2]> {
    let [first_axis, second_axis] = if across_first { [0, 1] } else { [1, 0] };
    let first_length = from[first_axis].abs_diff(to[first_axis]);
    let second_length = from[second_axis].abs_diff(to[second_axis]);
    let along = move |axis: usize, steps: u32| {
        if from[axis] < to[axis] { from[axis] + steps } else { from[axis] - steps }
    };
    (0..first_length + second_length + 1).map(move |step| {
        let first = along(first_axis, step.min(first_length));
        let second = along(second_axis, step.saturating_sub(first_length));
        if across_first { [first, second] } else { [second, first] }
    })
}

impl Dungeon {
    /// Draws a hall between the two rooms of `link`, and returns it if it has the clearance and enters no prefab.
    pub(super) fn propose_hall(
        &self,
        link: [u32; 2],
        clearance: Clearance,
        prefab_mask: &PrefabMask,
        rng: &mut Rng,
    ) -> Option<Hall> {
        let rooms = link.map(|room| self.rooms[room as usize]);
        let [from, to] = rooms.map(|room| room.random_position(rng));
        // An `end` is 0 for the room that the hall leaves, and 1 for the room that it enters.
        let is_in_room = |end: usize, at: [u32; 2]| rooms[end].contains(at) && self.tile_at(at) == Tile::Room;
        let mut hall: Hall = l_shaped_line(from, to, rng.chance(0.5)).collect();
        hall.retain(|at| !is_in_room(0, *at) && !is_in_room(1, *at));

        let reach = match clearance {
            Clearance::Apart(tiles) => tiles,
            Clearance::Sealed => 1,
        };
        let has_clearance = |(step, &[x, y]): (usize, &[u32; 2])| {
            let columns = x.saturating_sub(reach)..self.width.min(x + reach + 1);
            let mut rows = y.saturating_sub(reach)..self.height.min(y + reach + 1);
            rows.all(|other_y| {
                columns.clone().all(|other_x| {
                    let other = [other_x, other_y];
                    let away = [x.abs_diff(other_x), y.abs_diff(other_y)];
                    // The hall's own rooms may be near it, but only a door may touch one.
                    let is_own_room = |end: usize, door_step: usize| {
                        is_in_room(end, other) && (step == door_step || away[0].max(away[1]) > 1)
                    };
                    self.tile_at(other) == Tile::Solid
                        || (clearance == Clearance::Sealed && away == [1, 1])
                        || is_own_room(0, 0)
                        || is_own_room(1, hall.len() - 1)
                })
            })
        };
        let fits = (clearance == Clearance::Sealed || hall.len() > 2)
            && is_in_room(0, from)
            && is_in_room(1, to)
            && hall.iter().enumerate().all(has_clearance)
            && self.runs_from_door_to_door(&hall)
            && !hall.iter().any(|at| prefab_mask.covers(self.index(*at)));
        fits.then_some(hall)
    }

    /// Whether an L-shaped hall is unbroken, and each of its ends opens on exactly one tile of a room. In a room that
    /// is not a rectangle, an L may instead cross a pillar or graze a wall.
    fn runs_from_door_to_door(&self, hall: &[[u32; 2]]) -> bool {
        let ends = [hall[0], hall[hall.len() - 1]];
        steps_between(ends[0], ends[1]) as usize + 1 == hall.len()
            && ends.iter().all(|end| self.count_beside(self.index(*end), Tile::Room) == 1)
    }

    /// Digs a hall, with a door at each end. A hall of two tiles gets one door, since two would stand side by side.
    pub(super) fn dig(&mut self, hall: &Hall) {
        for (step, at) in hall.iter().enumerate() {
            let is_door = step == 0 || (step > 1 && step == hall.len() - 1);
            self.set(*at, if is_door { Tile::Door } else { Tile::Hall });
        }
    }

    /// Lists the doors of the halls, which are in the order of `links`, before the prefabs' inner doors that are listed
    /// already.
    pub(super) fn list_doors(&mut self, halls: &[Hall]) {
        self.entrances = halls.iter().map(|hall| hall[0]).collect();
        let doors =
            Vec::from_iter(halls.iter().flatten().copied().filter(|at| self.tile_at(*at) == Tile::Door));
        self.doors.splice(..0, doors);
    }

    /// Widens the halls to `width` tiles, wherever a wall can stay between them and all other floor.
    ///
    /// A square brush is swept along the halls one of its tiles at a time, from its centre outwards, so that two halls
    /// which run close together take turns at the rock between them.
    pub(super) async fn widen(
        &mut self,
        halls: &[Hall],
        width: u32,
        prefab_mask: &PrefabMask,
        attempt: &Attempt<'_>,
    ) -> Result<(), Misfit> {
        let hall_tiles =
            || (0..).zip(halls).flat_map(|(hall, tiles)| tiles.iter().map(move |at| (hall, *at)));
        let mut hall_of_tile = vec![NO_HALL; self.tiles.len()];
        for (hall, at) in hall_tiles() {
            hall_of_tile[self.index(at)] = hall;
        }
        let centred = |offset: u32| offset as i32 - (width as i32 - 1) / 2;
        let mut brush = Vec::from_iter((0..width * width).map(|at| [at % width, at / width].map(centred)));
        brush.order_by_key(|[dx, dy]| dx.abs() + dy.abs());
        for [dx, dy] in brush {
            attempt.spend_pass().await?;
            for (hall, [x, y]) in hall_tiles() {
                let at = [x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)];
                if !self.interior().contains(at) || prefab_mask.covers(self.index(at)) {
                    continue;
                }
                let index = self.index(at);
                let mut around = self.around(index).into_iter();
                if self.tiles[index] == Tile::Solid
                    && self.neighbours(index).iter().any(|other| self.tiles[*other] == Tile::Hall)
                    && around.all(|other| self.tiles[other] == Tile::Solid || hall_of_tile[other] == hall)
                {
                    self.tiles[index] = Tile::Hall;
                    hall_of_tile[index] = hall;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hall_is_unbroken_in_every_direction_and_with_either_elbow() {
        let from = [5, 5];
        for to in [2, 5, 9].into_iter().flat_map(|x| [1, 5, 7].map(|y| [x, y])) {
            for (across_first, elbow) in [(true, [to[0], 5]), (false, [5, to[1]])] {
                let path = Vec::from_iter(l_shaped_line(from, to, across_first));
                assert_eq!(path.len() as u32, 1 + to[0].abs_diff(5) + to[1].abs_diff(5));
                assert!(path[0] == from && path.contains(&elbow) && path[path.len() - 1] == to);
                let length =
                    |pair: &[[u32; 2]]| pair[0][0].abs_diff(pair[1][0]) + pair[0][1].abs_diff(pair[1][1]);
                assert!(path.windows(2).all(|pair| length(pair) == 1));
            }
        }
    }
}
