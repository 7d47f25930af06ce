//! Grids of words in main memory.

use bytemuck::TransparentWrapper;
use xxhash_rust::xxh3::Xxh3;

use super::{Error, Fixed, Result, Size, refuse};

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
        |()| Error::system(format!("{mebibytes} MiB is more than memory holds: use a smaller size"));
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

    /// From a value for each point, row by row. Each is rounded to the nearest 1/65,536, and must be a possible height.
    pub fn from_values<T: Copy + Into<f64>>(size: Size, values: &[T]) -> Result<Self> {
        size.check_holds_heights()?;
        check_count(size, values.len())?;
        let is_possible = |value: f64| (Fixed::MIN.to_f64()..=-Fixed::MIN.to_f64()).contains(&value);
        if let Some(index) = values.iter().position(|value| !is_possible((*value).into())) {
            let [x, y] = [index % size.width as usize, index / size.width as usize];
            refuse!(
                "the value at x = {x}, y = {y} is {}: each must be from -32768 to 32768",
                values[index].into()
            );
        }
        let mut grid = Grid::zeros(size, Format::WORD)?;
        grid.words
            .iter_mut()
            .zip(values)
            .for_each(|(word, value)| *word = Fixed::new((*value).into()).0 as u32);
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

    /// Every height, row by row. They are exact.
    pub fn values(&self) -> Result<Vec<f64>> {
        let mut values = zeroed(self.raw().len())?;
        values.iter_mut().zip(self.raw()).for_each(|(value, raw)| *value = Fixed(*raw).to_f64());
        Ok(values)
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

    /// From a state for each cell, row by row.
    pub fn from_states(size: Size, states: &[u8]) -> Result<Self> {
        check_count(size, states.len())?;
        let planes = states.iter().fold(1, |all, state| all | state).ilog2() + 1;
        let mut grid = Grid::zeros(size, if planes == 1 { Format::Bits } else { Format::Planes(planes) })?;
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
                    cells
                        .iter_mut()
                        .enumerate()
                        .for_each(|(bit, state)| *state |= ((word >> bit & 1) << plane) as u8);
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

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, u32> {
        self.grid.words.chunks_exact(self.grid.format.row_words(self.grid.size) as usize)
    }

    /// Of a cell's word in each plane.
    fn word_indices(&self, x: u32, y: u32) -> impl DoubleEndedIterator<Item = usize> + use<> {
        self.grid.check(x, y);
        let planes = self.grid.format.bits() as usize;
        let pitch = self.grid.size.words_per_row();
        (0..planes).map(move |plane| (y as usize * planes + plane) * pitch + x as usize / 32)
    }
}
