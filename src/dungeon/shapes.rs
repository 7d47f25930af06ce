//! The shapes of rooms. A room is dug as a rectangle, and its shape then turns some of that back into rock.

use super::{Dungeon, Rect, Tile};
use crate::base::{Rng, choice};

choice! {
    /// The shape of a dungeon's room.
    #[non_exhaustive]
    pub enum Shape {
        /// The whole rectangle.
        Rectangle = "rectangle",
        /// The ellipse that fits the rectangle.
        Round = "round",
        /// The rectangle with its corners cut off diagonally.
        Octagon = "octagon",
        /// The rectangle with a block taken from each corner.
        Cross = "cross",
        /// An L: the rectangle with one quarter taken out.
        Ell = "ell",
        /// The rectangle with a ring of pillars near its walls.
        Pillars = "pillars",
    }
}

/// The distance from one pillar to the next, in tiles.
const PILLAR_SPACING: u32 = 3;

impl Dungeon {
    /// Digs the room with this index in a rectangle, and gives it one of `shapes`, drawn at random. It stays a rectangle
    /// if its shape would bury `start`.
    pub(super) fn dig_room(
        &mut self,
        index: usize,
        room: Rect,
        shapes: &[Shape],
        start: Option<[u32; 2]>,
        rng: &mut Rng,
    ) {
        self.rooms[index] = room;
        self.fill(room, Tile::Room);
        let shape = *rng.pick(shapes).expect("there is at least one shape");
        let rock = shape.rock_in(room, rng);
        if !start.is_some_and(|at| rock.contains(&at)) {
            for at in rock {
                self.set(at, Tile::Solid);
            }
        }
    }
}

impl Shape {
    /// The shortest side, in tiles, on which the shape can be drawn. A smaller room stays a rectangle.
    fn min_side(self) -> u32 {
        if self == Self::Pillars { 5 } else { 4 }
    }

    /// The positions in a room's rectangle that stay rock. The rest is in one piece, and reaches all four sides.
    fn rock_in(self, room: Rect, rng: &mut Rng) -> Vec<[u32; 2]> {
        let Rect { w, h, .. } = room;
        if self == Self::Rectangle || w.min(h) < self.min_side() {
            return Vec::new();
        }
        // The corner that an L lacks: 0 is north-west, 1 north-east, 2 south-west and 3 south-east.
        let corner = rng.below(4) as usize;
        let is_rock = |at: &[u32; 2]| {
            let x = at[0] - room.x;
            let y = at[1] - room.y;
            // The columns and rows between the tile and the nearest corner.
            let across = x.min(w - 1 - x);
            let down = y.min(h - 1 - y);
            match self {
                Self::Rectangle => false,
                Self::Round => {
                    // The tile's offset from the centre, scaled so that the ellipse is a circle of radius w × h.
                    let u = u64::from((w - 1 - 2 * across) * h);
                    let v = u64::from((h - 1 - 2 * down) * w);
                    u * u + v * v > u64::from(w * h).pow(2)
                }
                Self::Octagon => across + down < w.min(h).div_ceil(4),
                Self::Cross => across < (w + 1) / 4 && down < (h + 1) / 4,
                Self::Ell => [x, w - 1 - x][corner % 2] < w / 2 && [y, h - 1 - y][corner / 2] < h / 2,
                Self::Pillars => {
                    // No pillar stands at the middle of a side, where it would touch its mirror image.
                    let is_in_line = |from_wall: u32, side: u32| {
                        from_wall % PILLAR_SPACING == 1 && 2 * from_wall + 2 < side
                    };
                    is_in_line(across, w) && is_in_line(down, h) && (across == 1 || down == 1)
                }
            }
        };
        room.positions().filter(is_rock).collect()
    }
}
