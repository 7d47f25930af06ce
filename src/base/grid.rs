//! Grids of words in main memory.

use bytemuck::TransparentWrapper;
use xxhash_rust::xxh3::Xxh3;

use super::{Error, Fixed, Result, Size};

/// 32 hex digits that identify the joined `parts`.
pub fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = Xxh3::new();
    parts.iter().for_each(|part| hasher.update(part));
    format!("{:032x}", hasher.digest128())
}

/// Zeros, or an error where `vec!` would abort.
pub fn zeroed<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>> {
    let mebibytes = count.saturating_mul(size_of::<T>()) >> 20;
    let failure =
        |()| Error::System(format!("{mebibytes} MiB is more than memory holds: use a smaller size"));
    bytemuck::allocation::try_zeroed_vec(count).map_err(failure)
}

/// How a row's points lie in its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A bit a point, lowest bit westmost. Bits beyond the row's end are 0.
    Bits,
    /// This many bits a point. A row is so many rows of [`Format::Bits`], the lowest bit's first.
    Planes(u32),
    /// This many words a point.
    Words(u32),
}

impl Format {
    pub const WORD: Self = Self::Words(1);

    pub fn bits(self) -> u32 {
        match self {
            Self::Bits => 1,
            Self::Planes(count) => count,
            Self::Words(count) => 32 * count,
        }
    }

    pub fn row_words(self, size: Size) -> u32 {
        match self {
            Self::Words(count) => size.width * count,
            _ => size.width.div_ceil(32) * self.bits(),
        }
    }
}

/// Rows of words, from the north.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub size: Size,
    pub format: Format,
    pub words: Vec<u32>,
}

impl Grid {
    pub fn zeros(size: Size, format: Format) -> Result<Self> {
        Ok(Self { size, format, words: zeroed(format.row_words(size) as usize * size.height as usize)? })
    }

    pub fn signed(&self) -> &[i32] {
        bytemuck::cast_slice(&self.words)
    }

    pub fn digest(&self) -> String {
        let Size { width, height } = self.size;
        digest(&[&width.to_le_bytes(), &height.to_le_bytes(), bytemuck::cast_slice(&self.words)])
    }

    fn check(&self, x: u32, y: u32) {
        assert!(x < self.size.width && y < self.size.height, "({x}, {y}) is outside {}", self.size);
    }
}

/// The `height` layer or a named field: signed 16.16 fixed point, in rows from the north.
#[derive(Clone, Debug, PartialEq, Eq, TransparentWrapper)]
#[repr(transparent)]
pub struct Heights {
    pub(crate) grid: Grid,
}

impl Heights {
    /// The raw value of a height of 1.
    pub const ONE: i32 = Fixed::ONE.0;

    /// The grid's size.
    pub fn size(&self) -> Size {
        self.grid.size
    }

    /// Every height times [`Heights::ONE`], row by row.
    pub fn raw(&self) -> &[i32] {
        self.grid.signed()
    }

    /// The height at column `x` of row `y`.
    ///
    /// # Panics
    /// If the point is outside the grid.
    pub fn get(&self, x: u32, y: u32) -> f64 {
        self.grid.check(x, y);
        Fixed(self.raw()[y as usize * self.grid.size.width as usize + x as usize]).to_f64()
    }

    /// A hash of the size and every height.
    pub fn digest(&self) -> String {
        self.grid.digest()
    }
}

/// The `cells` layer: a state for each cell, in as few bits as hold the highest.
#[derive(Clone, Debug, PartialEq, Eq, TransparentWrapper)]
#[repr(transparent)]
pub struct Cells {
    pub(crate) grid: Grid,
}

impl Cells {
    /// A grid of dead cells.
    pub fn dead(size: Size) -> Result<Self> {
        Ok(Self { grid: Grid::zeros(size, Format::Bits)? })
    }

    /// The grid's size.
    pub fn size(&self) -> Size {
        self.grid.size
    }

    /// Whether the cell at column `x` of row `y` is alive, which is in any state but 0.
    ///
    /// # Panics
    /// If the point is outside the grid.
    pub fn get(&self, x: u32, y: u32) -> bool {
        self.state(x, y) != 0
    }

    /// The state of the cell at column `x` of row `y`.
    ///
    /// # Panics
    /// If the point is outside the grid.
    pub fn state(&self, x: u32, y: u32) -> u8 {
        self.word_indices(x, y)
            .rev()
            .fold(0, |state, index| state << 1 | (self.grid.words[index] >> (x % 32) & 1) as u8)
    }

    /// Makes a cell alive, in state 1, or dead.
    ///
    /// # Panics
    /// If the point is outside the grid.
    pub fn set(&mut self, x: u32, y: u32, alive: bool) {
        for (plane, index) in self.word_indices(x, y).enumerate() {
            let bit = u32::from(alive && plane == 0);
            self.grid.words[index] = self.grid.words[index] & !(1 << (x % 32)) | bit << (x % 32);
        }
    }

    /// A hash of the size and every cell.
    pub fn digest(&self) -> String {
        self.grid.digest()
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, u32> {
        self.grid.words.chunks_exact(self.grid.format.row_words(self.grid.size) as usize)
    }

    /// From a row's first live cell to its last.
    pub(crate) fn live_columns(row: &[u32]) -> Option<std::ops::Range<u32>> {
        let first = row.iter().position(|word| *word != 0)?;
        let last = row.iter().rposition(|word| *word != 0)?;
        let end = 32 * last as u32 + 32 - row[last].leading_zeros();
        Some(32 * first as u32 + row[first].trailing_zeros()..end)
    }

    /// Of a cell's word in each plane.
    fn word_indices(&self, x: u32, y: u32) -> impl DoubleEndedIterator<Item = usize> + use<> {
        self.grid.check(x, y);
        let planes = self.grid.format.bits() as usize;
        let pitch = self.grid.size.words_per_row();
        (0..planes).map(move |plane| (y as usize * planes + plane) * pitch + x as usize / 32)
    }
}
