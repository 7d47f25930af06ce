//! Digging halls that touch nothing but their two rooms.

use super::placement::Kept;
use super::{Dungeon, Rect, Tile};
use crate::base::Rng;

/// A hall's tiles, from one room's door to the other's.
pub type Path = Vec<[u32; 2]>;

/// How much rock a hall must have around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Clearance {
    /// This many tiles on every side, with a frame for each door and a tile between the two.
    Apart(u32),
    /// Just enough that no step leads out of it.
    Sealed,
}

pub fn point_in(area: &Rect, rng: &mut Rng) -> [u32; 2] {
    [area.x + rng.below(area.w), area.y + rng.below(area.h)]
}

/// Every tile of an L, its ends and its elbow included. It is straight if the ends line up.
fn bend(from: [u32; 2], to: [u32; 2], across_first: bool) -> impl Iterator<Item = [u32; 2]> {
    let [first, second] = if across_first { [0, 1] } else { [1, 0] };
    let lengths = [first, second].map(|axis| from[axis].abs_diff(to[axis]));
    let along = move |axis: usize, steps: u32| {
        if from[axis] < to[axis] { from[axis] + steps } else { from[axis] - steps }
    };
    (0..lengths[0] + lengths[1] + 1).map(move |step| {
        let parts = [along(first, step.min(lengths[0])), along(second, step.saturating_sub(lengths[0]))];
        if across_first { parts } else { [parts[1], parts[0]] }
    })
}

impl Dungeon {
    /// A hall between a random point of each room, if it would be clear of everything else.
    pub(super) fn propose(
        &self,
        link: [u32; 2],
        clearance: Clearance,
        kept: &Kept,
        rng: &mut Rng,
    ) -> Option<Path> {
        let rooms = link.map(|room| self.rooms[room as usize]);
        let [from, to] = rooms.map(|room| point_in(&room, rng));
        let is_in = |room: usize, at: [u32; 2]| rooms[room].holds(at) && self.at(at) == Tile::Room;
        let is_outside = |at: &[u32; 2]| !is_in(0, *at) && !is_in(1, *at);
        let mut path: Path = bend(from, to, rng.chance(0.5)).collect();
        path.retain(is_outside);
        let is_clear = |(step, &[x, y]): (usize, &[u32; 2])| {
            let reach = if let Clearance::Apart(reach) = clearance { reach } else { 1 };
            let columns = x.saturating_sub(reach)..self.width.min(x + reach + 1);
            (y.saturating_sub(reach)..self.height.min(y + reach + 1)).all(|other_y| {
                columns.clone().all(|other_x| {
                    let other = [other_x, other_y];
                    let away = [x.abs_diff(other_x), y.abs_diff(other_y)];
                    let is_own = |room: usize, door: usize| {
                        is_in(room, other) && (step == door || away[0].max(away[1]) > 1)
                    };
                    self.tiles[self.index(other)] == Tile::Solid
                        || (clearance == Clearance::Sealed && away == [1, 1])
                        || is_own(0, 0)
                        || is_own(1, path.len() - 1)
                })
            })
        };
        // In a room that is no rectangle, an L may start in rock, cross a pillar or graze a wall.
        let is_whole = || {
            let ends = [path[0], path[path.len() - 1]];
            super::steps_between(ends[0], ends[1]) as usize + 1 == path.len()
                && ends.iter().all(|end| self.count_beside(self.index(*end), Tile::Room) == 1)
        };
        let fits = (clearance == Clearance::Sealed || path.len() > 2)
            && is_in(0, from)
            && is_in(1, to)
            && path.iter().enumerate().all(is_clear)
            && is_whole()
            && !path.iter().any(|at| kept.has(self.index(*at)));
        fits.then_some(path)
    }

    /// A hall of two tiles gets one door, since two would stand side by side.
    pub(super) fn dig(&mut self, path: &Path) {
        for (step, at) in path.iter().enumerate() {
            let index = self.index(*at);
            let is_door = step == 0 || (step > 1 && step == path.len() - 1);
            self.tiles[index] = if is_door { Tile::Door } else { Tile::Hall };
        }
    }

    /// Widens the halls, a tile at a time and each in turn, wherever that keeps a wall around them.
    pub(super) fn widen(&mut self, halls: &[Path], width: u32, kept: &Kept) {
        let mut owners = vec![u32::MAX; self.tiles.len()];
        let steps = || (0..).zip(halls).flat_map(|(hall, path)| path.iter().map(move |at| (hall, *at)));
        steps().for_each(|(hall, at)| owners[self.index(at)] = hall);
        let centred = |n: u32| n as i32 - (width as i32 - 1) / 2;
        let mut brush = Vec::from_iter((0..width * width).map(|at| [at % width, at / width].map(centred)));
        brush.sort_by_key(|[dx, dy]| dx.abs() + dy.abs());
        for [dx, dy] in brush {
            for (hall, [x, y]) in steps() {
                let at = [x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)];
                if !self.inner().holds(at) || kept.has(self.index(at)) {
                    continue;
                }
                let index = self.index(at);
                let mut around = self.around(index).into_iter();
                if self.tiles[index] == Tile::Solid
                    && self.beside(index).iter().any(|other| self.tiles[*other] == Tile::Hall)
                    && around.all(|other| self.tiles[other] == Tile::Solid || owners[other] == hall)
                {
                    self.tiles[index] = Tile::Hall;
                    owners[index] = hall;
                }
            }
        }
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
                let path = Vec::from_iter(bend(from, to, across_first));
                assert_eq!(path.len() as u32, 1 + to[0].abs_diff(5) + to[1].abs_diff(5));
                assert!(path[0] == from && path.contains(&elbow) && path[path.len() - 1] == to);
                let length =
                    |pair: &[[u32; 2]]| pair[0][0].abs_diff(pair[1][0]) + pair[0][1].abs_diff(pair[1][1]);
                assert!(path.windows(2).all(|pair| length(pair) == 1));
            }
        }
    }
}
