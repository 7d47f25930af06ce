//! Grids in main memory.
//!
//! A [`Grid`] is rows of 32-bit words, from the north row to the south one, and its [`Packing`] says how a row's
//! points are packed into them. [`Heights`] and [`Cells`] are the public views of a grid: one fixed-point
//! number for each point, and a few bits for each.

use bytemuck::TransparentWrapper;
use xxhash_rust::xxh3::Xxh3;

use super::{Cause, Error, Fixed, Result, Size, refuse};

/// A 128-bit hash of the `parts` laid end to end, as 32 hexadecimal digits. It is XXH3, which is not
/// cryptographic.
pub fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = Xxh3::new();
    for part in parts {
        hasher.update(part);
    }
    format!("{:032x}", hasher.digest128())
}

/// A vector of `count` zeros. If there is too little memory it returns an error, where `vec!` would abort.
pub fn zeroed<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>> {
    let Ok(zeros) = bytemuck::allocation::try_zeroed_vec(count) else {
        let mebibytes = count.saturating_mul(size_of::<T>()) >> 20;
        let message = format!("{mebibytes} MiB is more than memory holds: use a smaller size");
        return Err(Error::system(message).because(Cause::OverLimit));
    };
    Ok(zeros)
}

/// How the points of a row are packed into 32-bit words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// One bit for each point. A word's lowest bit is its westmost point, and bits beyond the row's end are 0.
    Bits,
    /// This many bits for each point, stored as bit planes. A row is that many runs of words, each packed as
    /// [`Packing::Bits`]. The first run holds the lowest bit of every point.
    Planes(u32),
    /// This many whole words for each point.
    Words(u32),
}

impl Packing {
    /// One word for each point, as heights have.
    pub const WORD: Self = Self::Words(1);

    /// The number of bits that one point takes.
    pub fn bits(self) -> u32 {
        match self {
            Self::Bits => 1,
            Self::Planes(count) => count,
            Self::Words(count) => 32 * count,
        }
    }

    /// The number of words in one row of a grid of this size.
    pub fn row_words(self, size: Size) -> u32 {
        match self {
            Self::Words(count) => size.width * count,
            _ => size.width.div_ceil(32) * self.bits(),
        }
    }
}

/// A rectangle of points in main memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub size: Size,
    pub format: Packing,
    /// The rows, from the north, each of [`Packing::row_words`] words.
    pub words: Vec<u32>,
}

impl Grid {
    /// A grid whose every point is 0.
    pub fn zeros(size: Size, format: Packing) -> Result<Self> {
        Ok(Self { size, format, words: zeroed(format.row_words(size) as usize * size.height as usize)? })
    }

    /// The words as signed numbers, which is how heights are read.
    pub fn signed(&self) -> &[i32] {
        bytemuck::cast_slice(&self.words)
    }

    /// A hash of the size and every word.
    pub fn digest(&self) -> String {
        let Size { width, height } = self.size;
        digest(&[&width.to_le_bytes(), &height.to_le_bytes(), bytemuck::cast_slice(&self.words)])
    }

    /// Panics if column `x` of row `y` is outside the grid.
    fn assert_inside(&self, x: u32, y: u32) {
        assert!(x < self.size.width && y < self.size.height, "({x}, {y}) is outside {}", self.size);
    }
}

/// Refuses a list of `count` values unless it has one for each point of a grid of this size.
fn check_count(size: Size, count: usize) -> Result<()> {
    if count != size.area() {
        refuse!("size {size} needs {} values, and {count} were given", size.area());
    }
    Ok(())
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

    /// Makes heights from a value for each point, row by row. Each value must be from -32768 to 32768, and is
    /// rounded to the nearest 1/65,536.
    pub fn from_values<T: Copy + Into<f64>>(size: Size, values: &[T]) -> Result<Self> {
        size.check_holds_heights()?;
        check_count(size, values.len())?;
        let is_possible = |value: f64| (Fixed::MIN.to_f64()..=-Fixed::MIN.to_f64()).contains(&value);
        if let Some(index) = values.iter().position(|value| !is_possible((*value).into())) {
            let x = index % size.width as usize;
            let y = index / size.width as usize;
            refuse!(
                "the value at x = {x}, y = {y} is {}: each must be from -32768 to 32768",
                values[index].into()
            );
        }
        let mut grid = Grid::zeros(size, Packing::WORD)?;
        for (word, value) in grid.words.iter_mut().zip(values) {
            *word = Fixed::new((*value).into()).0 as u32;
        }
        Ok(Self { grid })
    }

    /// The grid's size.
    pub fn size(&self) -> Size {
        self.grid.size
    }

    /// Every height times [`Heights::ONE`], row by row.
    pub fn raw(&self) -> &[i32] {
        self.grid.signed()
    }

    /// Every height, row by row. An `f64` holds each one exactly.
    pub fn values(&self) -> Result<Vec<f64>> {
        let mut values = zeroed(self.raw().len())?;
        for (value, raw) in values.iter_mut().zip(self.raw()) {
            *value = Fixed(*raw).to_f64();
        }
        Ok(values)
    }

    /// The height at column `x` of row `y`.
    ///
    /// # Panics
    /// If the point is outside the grid.
    pub fn get(&self, x: u32, y: u32) -> f64 {
        self.grid.assert_inside(x, y);
        Fixed(self.raw()[y as usize * self.grid.size.width as usize + x as usize]).to_f64()
    }

    /// A hash of the size and every height.
    pub fn digest(&self) -> String {
        self.grid.digest()
    }
}

/// The `cells` layer: a state for each cell, stored in as few bits as the highest state needs.
#[derive(Clone, Debug, PartialEq, Eq, TransparentWrapper)]
#[repr(transparent)]
pub struct Cells {
    pub(crate) grid: Grid,
}

impl Cells {
    /// A grid of dead cells.
    pub fn dead(size: Size) -> Result<Self> {
        Ok(Self { grid: Grid::zeros(size, Packing::Bits)? })
    }

    /// Makes cells from a state for each one, row by row. State 0 is dead.
    pub fn from_states(size: Size, states: &[u8]) -> Result<Self> {
        check_count(size, states.len())?;
        let used_bits = states.iter().fold(1, |bits, state| bits | state);
        let planes = used_bits.ilog2() + 1;
        let format = if planes == 1 { Packing::Bits } else { Packing::Planes(planes) };
        let mut grid = Grid::zeros(size, format)?;
        let mut words = grid.words.iter_mut();
        for row in states.chunks_exact(size.width as usize) {
            for plane in 0..planes {
                for (cells, word) in row.chunks(32).zip(&mut words) {
                    *word = cells.iter().rfold(0, |word, state| word << 1 | u32::from(state >> plane & 1));
                }
            }
        }
        Ok(Self { grid })
    }

    /// Every cell's state, row by row.
    pub fn states(&self) -> Result<Vec<u8>> {
        let size = self.size();
        let mut states = zeroed::<u8>(size.area())?;
        for (row, planes) in states.chunks_exact_mut(size.width as usize).zip(self.rows()) {
            for (plane, words) in planes.chunks_exact(size.words_per_row()).enumerate() {
                for (cells, word) in row.chunks_mut(32).zip(words) {
                    for (bit, state) in cells.iter_mut().enumerate() {
                        *state |= ((word >> bit & 1) << plane) as u8;
                    }
                }
            }
        }
        Ok(states)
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

    /// The words of each row, from the north. A row's words include all its bit planes.
    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, u32> {
        self.grid.words.chunks_exact(self.grid.format.row_words(self.grid.size) as usize)
    }

    /// The index of the word that holds a cell's bit in each plane, from the lowest plane.
    fn word_indices(&self, x: u32, y: u32) -> impl DoubleEndedIterator<Item = usize> + use<> {
        self.grid.assert_inside(x, y);
        let planes = self.grid.format.bits() as usize;
        let words_per_plane = self.grid.size.words_per_row();
        (0..planes).map(move |plane| (y as usize * planes + plane) * words_per_plane + x as usize / 32)
    }
}
