//! The grid's size, and its two layers as they lie in main memory.

use std::fmt;
use std::str::FromStr;

use xxhash_rust::xxh3::Xxh3;

use crate::error::refuse;
use crate::{Error, Result};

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

    pub(crate) fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub(crate) fn words_per_row(self) -> usize {
        self.width.div_ceil(32) as usize
    }

    /// Rows of cells that are moved to a backend at a time, so that no second copy of a large grid is made.
    pub(crate) fn rows_per_transfer(self) -> u32 {
        (1 << 20) / self.words_per_row() as u32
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

    fn digest(self, content: &[u8]) -> String {
        digest(&[&self.width.to_le_bytes(), &self.height.to_le_bytes(), content])
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 256, height: 256 }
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

/// 32 hex digits that identify the joined `parts`.
pub(crate) fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = Xxh3::new();
    parts.iter().for_each(|part| hasher.update(part));
    format!("{:032x}", hasher.digest128())
}

/// Zeros, or an error where `vec!` would abort.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(count).map_err(|()| {
        Error::Input(format!(
            "{} MiB is more than memory holds: use a smaller size",
            (count * size_of::<T>()) >> 20
        ))
    })
}

/// The `height` layer: signed 16.16 fixed point, in rows from the north.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heights {
    pub(crate) size: Size,
    pub(crate) raw: Vec<i32>,
}

impl Heights {
    /// The raw value of a height of 1.
    pub const ONE: i32 = 1 << 16;

    pub(crate) fn flat(size: Size) -> Result<Self> {
        Ok(Self { size, raw: zeroed(size.area())? })
    }

    pub(crate) fn to_real(raw: i32) -> f64 {
        f64::from(raw) / f64::from(Self::ONE)
    }

    pub(crate) fn to_raw(height: f64) -> i32 {
        (height * f64::from(Self::ONE)).round() as i32
    }

    /// The grid's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every height times [`Heights::ONE`], row by row.
    pub fn raw(&self) -> &[i32] {
        &self.raw
    }

    /// The height at column `x` of row `y`.
    ///
    /// # Panics
    /// If the point is outside the grid.
    pub fn get(&self, x: u32, y: u32) -> f64 {
        assert!(x < self.size.width && y < self.size.height, "({x}, {y}) is outside {}", self.size);
        Self::to_real(self.raw[y as usize * self.size.width as usize + x as usize])
    }

    /// A hash of the size and every height.
    pub fn digest(&self) -> String {
        self.size.digest(bytemuck::cast_slice(&self.raw))
    }
}

/// The `cells` layer: a bit a cell, lowest bit westmost, each row starting a new word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    pub(crate) size: Size,
    pub(crate) words: Vec<u32>,
}

impl Cells {
    /// A grid of dead cells.
    pub fn dead(size: Size) -> Result<Self> {
        Ok(Self { size, words: zeroed(size.words_per_row() * size.height as usize)? })
    }

    /// The grid's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether the cell at column `x` of row `y` is alive.
    ///
    /// # Panics
    /// If the point is outside the grid.
    pub fn get(&self, x: u32, y: u32) -> bool {
        self.words[self.word_index(x, y)] >> (x % 32) & 1 == 1
    }

    /// Makes a cell alive or dead.
    ///
    /// # Panics
    /// If the point is outside the grid.
    pub fn set(&mut self, x: u32, y: u32, alive: bool) {
        let index = self.word_index(x, y);
        self.words[index] = self.words[index] & !(1 << (x % 32)) | u32::from(alive) << (x % 32);
    }

    /// A hash of the size and every cell.
    pub fn digest(&self) -> String {
        self.size.digest(bytemuck::cast_slice(&self.words))
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, u32> {
        self.words.chunks_exact(self.size.words_per_row())
    }

    /// From a row's first live cell to its last.
    pub(crate) fn live_columns(row: &[u32]) -> Option<std::ops::Range<u32>> {
        let (first, last) =
            (row.iter().position(|word| *word != 0)?, row.iter().rposition(|word| *word != 0)?);
        Some(
            32 * first as u32 + row[first].trailing_zeros()
                ..32 * last as u32 + 32 - row[last].leading_zeros(),
        )
    }

    fn word_index(&self, x: u32, y: u32) -> usize {
        assert!(x < self.size.width && y < self.size.height, "({x}, {y}) is outside {}", self.size);
        y as usize * self.size.words_per_row() + x as usize / 32
    }
}
