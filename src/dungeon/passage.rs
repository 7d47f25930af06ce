//! Finds the shortest way to dig through rock, by breadth-first search.

use std::collections::VecDeque;

use super::halls::Hall;
use super::{Dungeon, Rect};

/// The distance of a tile that the search has not come to.
const UNSEEN: u32 = 0;
/// The distance of a tile that cannot be dug.
const BLOCKED: u32 = u32::MAX;

/// A position's west, east, north and south neighbours. A *side* is an index into these, and `side ^ 1` is opposite it.
pub fn beside([x, y]: [u32; 2]) -> [[u32; 2]; 4] {
    [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
}

impl Dungeon {
    /// The shortest path from one of the positions `from` to a tile that `is_goal`, with both its ends. The tiles
    /// between them are all ones that `can_dig` allows. Both functions take a tile's index.
    ///
    /// The path stays `within` an area, which must not include the map's border, and goes straight on where it can.
    pub(super) fn shortest_passage(
        &self,
        from: &[[u32; 2]],
        within: Rect,
        can_dig: impl Fn(usize) -> bool,
        is_goal: impl Fn(usize) -> bool,
    ) -> Option<Hall> {
        // For each tile of `within`, the number of tiles on the shortest path to it. A slot is an index into this.
        let mut distances = vec![UNSEEN; (within.w * within.h) as usize];
        let slot_of = |at: [u32; 2]| {
            within.contains(at).then(|| ((at[1] - within.y) * within.w + at[0] - within.x) as usize)
        };
        let mut queue = VecDeque::new();
        for &at in from {
            if let Some(slot) = slot_of(at) {
                distances[slot] = 1;
                queue.push_back((at, slot));
            }
        }
        let (mut at, mut side_back, goal) = 'search: loop {
            let (at, slot) = queue.pop_front()?;
            for (side, next) in beside(at).into_iter().enumerate() {
                let Some(next_slot) = slot_of(next) else { continue };
                if distances[next_slot] != UNSEEN {
                    continue;
                }
                if is_goal(self.index(next)) {
                    break 'search (at, side ^ 1, next);
                }
                if can_dig(self.index(next)) {
                    distances[next_slot] = distances[slot] + 1;
                    queue.push_back((next, next_slot));
                } else {
                    distances[next_slot] = BLOCKED;
                }
            }
        };

        // Walk back from the goal, trying the direction of the last step before the others.
        let mut path = vec![goal, at];
        for distance in (1..distances[slot_of(at)?]).rev() {
            let leads_back =
                |side: &usize| slot_of(beside(at)[*side]).is_some_and(|slot| distances[slot] == distance);
            side_back = [side_back, 0, 1, 2, 3].into_iter().find(leads_back)?;
            at = beside(at)[side_back];
            path.push(at);
        }
        path.reverse();
        Some(path)
    }
}
