//! Rectangles of tiles, in which leaves, rooms and prefabs are all given.

use serde::{Deserialize, Serialize};

use crate::base::Rng;

/// A rectangle of tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    /// The westmost column.
    pub x: u32,
    /// The northmost row.
    pub y: u32,
    /// The width, in tiles.
    pub w: u32,
    /// The height, in tiles.
    pub h: u32,
}

impl Rect {
    /// A rectangle from its north-west corner, and its width and height.
    pub(super) fn new([x, y]: [u32; 2], [w, h]: [u32; 2]) -> Self {
        Self { x, y, w, h }
    }

    /// The rectangle from `low` up to, but not including, `end`. It is empty if `end` is not past `low`.
    pub(super) fn between(low: [u32; 2], end: [u32; 2]) -> Self {
        Self::new(low, [0, 1].map(|axis| end[axis].saturating_sub(low[axis])))
    }

    /// The smallest rectangle that holds all these positions, or `None` if there are none.
    pub(super) fn bounding(positions: impl Iterator<Item = [u32; 2]>) -> Option<Self> {
        positions.map(|at| Self::new(at, [1, 1])).reduce(Self::union)
    }

    /// The rectangle's first column and row.
    pub(super) fn low(&self) -> [u32; 2] {
        [self.x, self.y]
    }

    /// The column and row just past the rectangle's last.
    pub(super) fn end(&self) -> [u32; 2] {
        [self.x + self.w, self.y + self.h]
    }

    /// The width and the height.
    pub(super) fn sides(&self) -> [u32; 2] {
        [self.w, self.h]
    }

    /// The rectangle with `margin` more tiles on each side, clipped to `limit`.
    pub(super) fn grown(&self, margin: u32, limit: Rect) -> Self {
        Self::between(
            [0, 1].map(|axis| self.low()[axis].saturating_sub(margin).max(limit.low()[axis])),
            [0, 1].map(|axis| (self.end()[axis] + margin).min(limit.end()[axis])),
        )
    }

    /// The tiles that are in both rectangles.
    pub(super) fn intersection(&self, other: Rect) -> Self {
        self.grown(0, other)
    }

    /// The smallest rectangle that holds both.
    pub(super) fn union(self, other: Self) -> Self {
        Self::between(
            [self.x.min(other.x), self.y.min(other.y)],
            [0, 1].map(|axis| self.end()[axis].max(other.end()[axis])),
        )
    }

    /// Whether a column and row are inside the rectangle.
    pub(crate) fn contains(&self, [x, y]: [u32; 2]) -> bool {
        x.wrapping_sub(self.x) < self.w && y.wrapping_sub(self.y) < self.h
    }

    /// The column and row of each tile in the rectangle, in rows from the north.
    pub(crate) fn positions(self) -> impl Iterator<Item = [u32; 2]> {
        (self.y..self.y + self.h).flat_map(move |y| (self.x..self.x + self.w).map(move |x| [x, y]))
    }

    /// A position in the rectangle, drawn uniformly.
    pub(super) fn random_position(&self, rng: &mut Rng) -> [u32; 2] {
        [self.x + rng.below(self.w), self.y + rng.below(self.h)]
    }

    /// The Manhattan distance from a position to the nearest tile of the rectangle, which must not be empty.
    pub(super) fn steps_to(&self, [x, y]: [u32; 2]) -> u32 {
        x.abs_diff(x.clamp(self.x, self.x + self.w - 1)) + y.abs_diff(y.clamp(self.y, self.y + self.h - 1))
    }

    /// The Manhattan distance from the rectangle's centre to a tile's centre, in half tiles so that it is whole.
    pub(super) fn distance_from_centre(&self, [x, y]: [u32; 2]) -> u32 {
        (2 * x + 1).abs_diff(2 * self.x + self.w) + (2 * y + 1).abs_diff(2 * self.y + self.h)
    }
}
