//! A grid's size.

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

    /// Checks both sides against the limits.
    pub fn new(width: i64, height: i64) -> Result<Self> {
        if [width, height].iter().any(|side| !(2..=i64::from(Self::MAX_SIDE)).contains(side)) {
            refuse!("size {width}x{height} is out of range: each side must be from 2 to {}", Self::MAX_SIDE);
        }
        Ok(Self { width: width as u32, height: height as u32 })
    }

    /// Cells from west to east.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Cells from north to south.
    pub fn height(self) -> u32 {
        self.height
    }

    pub(crate) fn square(side: u32) -> Self {
        Self { width: side, height: side }
    }

    pub(crate) fn sides(self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    /// Steps from the first point to the last, across and down.
    pub(crate) fn spans(self) -> DVec2 {
        self.sides().as_dvec2() - 1.0
    }

    /// The same shape, with this many points on its longer side.
    pub(crate) fn scaled(self, longer: u32) -> Self {
        let [width, height] = [self.width, self.height]
            .map(|side| 1 + ((side - 1) * (longer - 1) / (self.width.max(self.height) - 1)).max(1));
        Self { width, height }
    }

    /// The largest grid has one point more than 32 bits can count.
    pub(crate) fn area(self) -> usize {
        (self.width as usize).saturating_mul(self.height as usize)
    }

    pub(crate) fn words_per_row(self) -> usize {
        self.width.div_ceil(32) as usize
    }

    /// The bits of a row's last word that are cells. The others are always 0.
    pub(crate) fn last_word_mask(self) -> u32 {
        u32::MAX >> (self.width.wrapping_neg() % 32)
    }

    pub(crate) fn check_holds_heights(self) -> Result<()> {
        let limit = Self::MAX_HEIGHTS_SIDE;
        if self.width.max(self.height) > limit {
            refuse!("size {self} is too large for heights: each side must be from 2 to {limit}");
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

/// Splits `total` steps into runs of at most `most`, each with the number done before it.
pub fn runs(total: u32, most: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..total).step_by(most as usize).map(move |done| (done, most.min(total - done)))
}
