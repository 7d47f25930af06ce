//! Rooms that are not rectangles.

use super::Rect;
use crate::base::{Rng, choice};

choice! {
    #[non_exhaustive]
    pub enum Shape {
        Rectangle = "rectangle", Round = "round", Octagon = "octagon", Cross = "cross", Ell = "ell", Pillars = "pillars",
    }
}

impl Shape {
    /// The tiles of a rectangle that stay rock. The rest is in one piece, and reaches all four sides.
    pub(super) fn rock_in(self, room: Rect, rng: &mut Rng) -> Vec<[u32; 2]> {
        let Rect { w, h, .. } = room;
        if self == Self::Rectangle || w.min(h) < if self == Self::Pillars { 5 } else { 4 } {
            return Vec::new();
        }
        let corner = rng.below(4);
        let is_rock = |[x, y]: &[u32; 2]| {
            let [x, y] = [x - room.x, y - room.y];
            // From the nearest corner.
            let [across, down] = [x.min(w - 1 - x), y.min(h - 1 - y)];
            match self {
                Self::Rectangle => false,
                Self::Round => {
                    let [u, v] = [(w - 1 - 2 * across) * h, (h - 1 - 2 * down) * w].map(u64::from);
                    u * u + v * v > u64::from(w * h).pow(2)
                }
                Self::Octagon => across + down < w.min(h).div_ceil(4),
                Self::Cross => across < (w + 1) / 4 && down < (h + 1) / 4,
                Self::Ell => {
                    [x, w - 1 - x][corner as usize % 2] < w / 2 && [y, h - 1 - y][corner as usize / 2] < h / 2
                }
                Self::Pillars => {
                    let is_row = |from_wall: u32, side: u32| from_wall % 3 == 1 && 2 * from_wall + 2 < side;
                    is_row(across, w) && is_row(down, h) && (across == 1 || down == 1)
                }
            }
        };
        room.places().filter(is_rock).collect()
    }
}
