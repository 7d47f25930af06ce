//! The width and height of a grid, their limits, and how they are written as text.

use std::fmt;
use std::str::FromStr;

use glam::{DVec2, UVec2};

use super::{Error, Result, refuse};

/// A grid's width and height, each from 2 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Size {
    /// The longest side of a grid of cells.
    pub const MAX_SIDE: u32 = 65_536;
    /// The longest side of a grid that needs heights.
    pub const MAX_HEIGHTS_SIDE: u32 = 16_385;

    /// Makes a size, or returns an error if a side is not from 2 to [`Size::MAX_SIDE`].
    pub fn new(width: i64, height: i64) -> Result<Self> {
        if [width, height].iter().any(|side| !(2..=i64::from(Self::MAX_SIDE)).contains(side)) {
            refuse!("size {width}x{height} is out of range: each side must be from 2 to {}", Self::MAX_SIDE);
        }
        Ok(Self { width: width as u32, height: height as u32 })
    }

    /// The number of points from west to east.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The number of points from north to south.
    pub fn height(self) -> u32 {
        self.height
    }

    /// A square size. The side is not checked against the limits.
    pub(crate) fn square(side: u32) -> Self {
        Self { width: side, height: side }
    }

    /// The width and the height as a vector.
    pub(crate) fn sides(self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    /// The number of steps from the first point to the last, across and down. Each is one less than its side.
    pub(crate) fn spans(self) -> DVec2 {
        self.sides().as_dvec2() - 1.0
    }

    /// A size with the proportions of this one, and `longer_side` points on its longer side.
    pub(crate) fn scaled(self, longer_side: u32) -> Self {
        let longer_span = self.width.max(self.height) - 1;
        let scale = |side: u32| 1 + ((side - 1) * (longer_side - 1) / longer_span).max(1);
        Self { width: scale(self.width), height: scale(self.height) }
    }

    /// The number of points. It saturates where `usize` has 32 bits, since the largest grid has 2³² points.
    pub(crate) fn area(self) -> usize {
        (self.width as usize).saturating_mul(self.height as usize)
    }

    /// The number of 32-bit words in a row that has one bit for each point.
    pub(crate) fn words_per_row(self) -> usize {
        self.width.div_ceil(32) as usize
    }

    /// A mask of the bits that are cells in the last word of a row of bits. The row's other bits are always 0.
    pub(crate) fn last_word_mask(self) -> u32 {
        u32::MAX >> (self.width.wrapping_neg() % 32)
    }

    /// Refuses a size that is too large for a grid of heights.
    pub(crate) fn check_holds_heights(self) -> Result<()> {
        let limit = Self::MAX_HEIGHTS_SIDE;
        if self.width.max(self.height) > limit {
            refuse!(OverLimit: "size {self} is too large for heights: each side must be from 2 to {limit}");
        }
        Ok(())
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::square(256)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = Error;

    /// Reads `N` or `WxH`.
    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Self::new(width, height),
            _ => refuse!("`{text}` is not a size: give N or WxH, with sides from 2 to {}", Self::MAX_SIDE),
        }
    }
}

/// Splits `total` steps into runs of at most `max_length`. Each item is the number of steps before a run, and
/// then that run's length.
pub fn batches(total: u32, max_length: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..total).step_by(max_length as usize).map(move |done| (done, max_length.min(total - done)))
}
