//! The shape of a hall.

use super::Rect;
use crate::random::Dice;

pub fn point_in(area: &Rect, dice: &mut Dice) -> [u32; 2] {
    [area.x + dice.below(area.w), area.y + dice.below(area.h)]
}

/// The two legs of an L, both of which include the elbow. One is a single tile if the ends line up.
pub fn legs(from: [u32; 2], to: [u32; 2], across_first: bool) -> [Rect; 2] {
    let elbow = if across_first { [to[0], from[1]] } else { [from[0], to[1]] };
    [from, to].map(|[x, y]| Rect {
        x: x.min(elbow[0]),
        y: y.min(elbow[1]),
        w: x.abs_diff(elbow[0]) + 1,
        h: y.abs_diff(elbow[1]) + 1,
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_hall_is_unbroken_in_every_direction_and_with_either_elbow() {
        let from = [5, 5];
        for to in [2, 5, 9].into_iter().flat_map(|x| [1, 5, 7].map(|y| [x, y])) {
            for across_first in [false, true] {
                let tiles = |leg: Rect| {
                    (leg.x..leg.x + leg.w).flat_map(move |x| (leg.y..leg.y + leg.h).map(move |y| [x, y]))
                };
                let dug: HashSet<_> = legs(from, to, across_first).into_iter().flat_map(tiles).collect();
                let (mut at, mut walked) = (from, HashSet::from([from]));
                for axis in if across_first { [0, 1] } else { [1, 0] } {
                    while at[axis] != to[axis] {
                        at[axis] = if at[axis] < to[axis] { at[axis] + 1 } else { at[axis] - 1 };
                        walked.insert(at);
                    }
                }
                assert_eq!(dug, walked, "to {to:?}, across first: {across_first}");
            }
        }
    }
}
