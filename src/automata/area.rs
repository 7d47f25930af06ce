//! Rectangles of cells. The x axis runs east and the y axis south, from the grid's north-west cell.

use glam::I64Vec2;

use crate::base::Size;

/// A rectangle of cells, or of tiles. It is empty unless `high` is greater than `low` on both axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// The first column and row.
    pub low: I64Vec2,
    /// The column and row after the last.
    pub high: I64Vec2,
}

impl Area {
    /// The empty area whose union with any other is that other.
    pub const EMPTY: Self = Self { low: I64Vec2::MAX, high: I64Vec2::MIN };
    /// Where cells may lie on the "unbounded" plane. The limit keeps a cell's coordinates within an `i32`.
    pub const PLANE: Self = Self { low: I64Vec2::splat(-2_000_000_000), high: I64Vec2::splat(2_000_000_000) };

    /// The area that starts at `low`, and is `extent` cells wide and high.
    pub fn new(low: I64Vec2, extent: I64Vec2) -> Self {
        Self { low, high: low + extent }
    }

    pub fn is_empty(self) -> bool {
        self.low.cmpge(self.high).any()
    }

    /// This area or, if it is empty, an empty one at (0, 0), whose corners are safe to do arithmetic on.
    pub fn or_zero(self) -> Self {
        if self.is_empty() { Self::new(I64Vec2::ZERO, I64Vec2::ZERO) } else { self }
    }

    /// The width and height, which are both 0 for an empty area.
    pub fn extent(self) -> I64Vec2 {
        if self.is_empty() { I64Vec2::ZERO } else { self.high.saturating_sub(self.low) }
    }

    /// The smallest rectangle that holds both areas.
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn contains(self, other: Self) -> bool {
        other.is_empty() || self.union(other) == self
    }

    pub fn moved(self, by: I64Vec2) -> Self {
        if self.is_empty() { Self::EMPTY } else { Self { low: self.low + by, high: self.high + by } }
    }

    /// A mask of the 32 cells from `start` eastwards: bit n is set if the nth of them is in this area.
    #[inline(always)]
    pub fn bits(self, start: I64Vec2) -> u32 {
        let before = |x: i64| ((1u64 << (x - start.x).clamp(0, 32)) - 1) as u32;
        if (self.low.y..self.high.y).contains(&start.y) {
            before(self.high.x) & !before(self.low.x)
        } else {
            0
        }
    }

    /// The area from the first to the last set bit of a word, whose bit 0 is the cell at `start`.
    #[inline(always)]
    pub fn of_word(start: I64Vec2, word: u32) -> Self {
        let [low, high] = [word.trailing_zeros(), 32 - word.leading_zeros()].map(i64::from);
        let area = Self { low: start + I64Vec2::new(low, 0), high: start + I64Vec2::new(high, 1) };
        if word == 0 { Self::EMPTY } else { area }
    }
}

impl From<Size> for Area {
    fn from(size: Size) -> Self {
        Self::new(I64Vec2::ZERO, size.sides().as_i64vec2())
    }
}
