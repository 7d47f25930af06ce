//! The shortest way through rock.

use std::collections::VecDeque;

use super::halls::Path;
use super::{Dungeon, Rect};

/// The steps of a tile that cannot be dug.
const BLOCKED: u32 = u32::MAX;

impl Dungeon {
    /// From one of the tiles `from` to one at which it `arrives`, both included. It goes straight on where it can.
    /// `within` must not take in the border.
    pub(super) fn passage(
        &self,
        from: &[[u32; 2]],
        within: Rect,
        can_dig: impl Fn(usize) -> bool,
        arrives: impl Fn(usize) -> bool,
    ) -> Option<Path> {
        let beside = |[x, y]: [u32; 2]| [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
        let slot = |at: [u32; 2]| {
            within.holds(at).then(|| ((at[1] - within.y) * within.w + at[0] - within.x) as usize)
        };
        // From 1, so that 0 is a tile not yet seen.
        let mut steps = vec![0; (within.w * within.h) as usize];
        let mut queue = VecDeque::from_iter(from.iter().filter_map(|at| Some((*at, slot(*at)?))));
        queue.iter().for_each(|(_, slot)| steps[*slot] = 1);
        let (mut at, mut side, end) = 'search: loop {
            let (at, here) = queue.pop_front()?;
            for (side, next) in beside(at).into_iter().enumerate() {
                let Some(there) = slot(next).filter(|there| steps[*there] == 0) else { continue };
                if arrives(self.index(next)) {
                    break 'search (at, side ^ 1, next);
                }
                steps[there] = BLOCKED;
                if can_dig(self.index(next)) {
                    steps[there] = steps[here] + 1;
                    queue.push_back((next, there));
                }
            }
        };
        let mut path = vec![end, at];
        for left in (1..steps[slot(at)?]).rev() {
            let leads_back =
                |side: &usize| slot(beside(at)[*side]).is_some_and(|before| steps[before] == left);
            side = [side, 0, 1, 2, 3].into_iter().find(leads_back)?;
            at = beside(at)[side];
            path.push(at);
        }
        path.reverse();
        Some(path)
    }
}
