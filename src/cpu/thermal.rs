//! Talus. Two neighbours work out the same amount to pass between them, so no mass is made or lost.

use super::field::{Input, above};
use crate::pass::Talus;

#[inline(always)]
pub fn settle(params: &Talus, source: Input, y: i32, row: &mut [i32]) {
    let here = source.row(y);
    row.copy_from_slice(here);
    for dy in (-1..=1).filter(|dy| (0..=source.last().y).contains(&(y + dy))) {
        for (from, to, dx) in [(1, 0, -1), (0, 0, 0), (0, 1, 1)] {
            let stands = params.drops[usize::from(dx != 0 && dy != 0)];
            for ((height, here), there) in
                row[from..].iter_mut().zip(&here[from..]).zip(&source.row(y + dy)[to..])
            {
                let (gained, lost) = (
                    above(*there, *here).saturating_sub(stands) >> 3,
                    above(*here, *there).saturating_sub(stands) >> 3,
                );
                *height = height.wrapping_add_unsigned(gained.wrapping_sub(lost));
            }
        }
    }
}
