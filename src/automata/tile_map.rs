//! Cells in the host's memory, in tiles of 32 by 32 that exist only where something has been put.
//!
//! This is the form in which patterns are read, edited and written. To be run, they are uploaded as a
//! [`Board`](super::Board).

use glam::{I64Vec2, IVec2};
use rustc_hash::FxHashMap;

use super::Area;
use crate::base::{Cells, Grid, Packing, Result, Size};

/// The side of a tile, in cells. A tile's row is one word in each bit plane.
pub const TILE_SIDE: usize = 32;
/// The most words that a map's tiles may hold between them: as many as the largest grid of two states.
pub const MAX_WORDS: usize = 1 << 27;

/// 32 cells side by side, as one `u32` for each of the eight bit planes that a state can need.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Word(pub [u32; 8]);

impl Word {
    /// A mask of the cells whose state is not 0.
    pub fn live(self) -> u32 {
        self.0.iter().fold(0, |live, plane| live | plane)
    }

    /// The state of the cell that is `bit` places from the westmost.
    pub fn state(self, bit: u32) -> u8 {
        self.0.iter().rev().fold(0, |state, plane| state << 1 | (plane >> bit & 1) as u8)
    }

    /// A mask of the cells that are in this state or a higher one.
    fn at_least(self, state: u32) -> u32 {
        if state > 255 {
            return 0;
        }
        // The states are compared from their lowest bit up, so that each plane overrules those below it.
        let mut mask = u32::MAX;
        for (plane, bits) in self.0.into_iter().enumerate() {
            mask = if state >> plane & 1 == 1 { mask & bits } else { mask | bits };
        }
        mask
    }

    /// A copy in which the cells of the mask `bits` are in this state.
    fn with(self, bits: u32, state: u8) -> Self {
        Self(std::array::from_fn(|plane| {
            if state >> plane & 1 == 1 { self.0[plane] | bits } else { self.0[plane] & !bits }
        }))
    }
}

/// The words that have a live cell, each with the position of its westmost cell. They come row by row from
/// the north, and from the west in each row.
pub type Words<'a> = Box<dyn Iterator<Item = (I64Vec2, Word)> + 'a>;

/// The words of a dense grid that have a live cell.
pub fn words_of(cells: &Cells) -> Words<'_> {
    let pitch = cells.size().words_per_row();
    let rows = (0..).zip(cells.rows());
    Box::new(rows.flat_map(move |(y, row)| {
        let is_live = move |column: &usize| row[*column..].iter().step_by(pitch).any(|word| *word != 0);
        (0..pitch).filter(is_live).map(move |column| {
            let planes = std::array::from_fn(|plane| row.get(plane * pitch + column).copied().unwrap_or(0));
            (I64Vec2::new(32 * column as i64, y), Word(planes))
        })
    }))
}

/// The number of bit planes that so many states need.
pub fn planes_for(states: u32) -> usize {
    (states.max(2) - 1).ilog2() as usize + 1
}

/// The position, in cells, of a tile's north-west cell.
pub fn corner(tile: IVec2) -> I64Vec2 {
    tile.as_i64vec2() * TILE_SIDE as i64
}

/// The position, in tiles, of the tile that holds a cell.
#[inline]
fn tile_of(cell: I64Vec2) -> IVec2 {
    (cell >> i64::from(TILE_SIDE.ilog2())).as_ivec2()
}

/// Cells on an unbounded plane. Those that are in no tile are in state 0.
#[derive(Clone)]
pub struct TileMap {
    /// The number of states. Every cell's state is lower.
    pub states: u32,
    /// Where each tile starts in `words`, by its position in tiles.
    starts: FxHashMap<IVec2, usize>,
    /// The tiles' words. Each tile is stored plane by plane, and each plane row by row.
    words: Vec<u32>,
    /// The position and start of the tile that was last asked for. Runs that follow one another are mostly in
    /// one tile, so this saves a look-up.
    latest: Option<(IVec2, usize)>,
}

impl TileMap {
    /// An empty map for cells of so many states, or of two if that is more.
    pub fn new(states: u32) -> Self {
        Self { states: states.max(2), starts: FxHashMap::default(), words: Vec::new(), latest: None }
    }

    pub fn from_cells(cells: &Cells) -> Self {
        let mut map = Self::new(1 << cells.grid.format.bits());
        for (start, word) in words_of(cells) {
            map.set_word(start, word);
        }
        map
    }

    /// The number of bit planes in each tile.
    pub fn planes(&self) -> usize {
        planes_for(self.states)
    }

    /// The number of words that the tiles take up.
    pub fn stored_words(&self) -> usize {
        self.words.len()
    }

    /// Each tile's position, in tiles, and its words. They come in no particular order, and some may be empty.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, &[u32])> {
        self.starts.iter().map(|(at, start)| (*at, &self.words[*start..][..TILE_SIDE * self.planes()]))
    }

    /// The words of the tile at a position in tiles. An empty tile is made there if there is none.
    pub fn tile_mut(&mut self, at: IVec2) -> &mut [u32] {
        let length = TILE_SIDE * self.planes();
        let start = match self.latest {
            Some((latest, start)) if latest == at => start,
            _ => *self.starts.entry(at).or_insert(self.words.len()),
        };
        self.latest = Some((at, start));
        if start == self.words.len() {
            self.words.resize(start + length, 0);
        }
        &mut self.words[start..][..length]
    }

    /// Sets the 32 cells from `start` eastwards. `start.x` must be a multiple of 32.
    fn set_word(&mut self, start: I64Vec2, word: Word) {
        let tile = self.tile_mut(tile_of(start));
        let row_in_each_plane = tile[start.y as usize % TILE_SIDE..].iter_mut().step_by(TILE_SIDE);
        for (stored, bits) in row_in_each_plane.zip(word.0) {
            *stored = bits;
        }
    }

    /// Sets `length` cells from `start` eastwards. It stops early once the map holds more than
    /// [`MAX_WORDS`], which the caller must check for.
    #[inline]
    pub fn set_run(&mut self, mut start: I64Vec2, length: i64, state: u8) {
        let end = start.x + length;
        while start.x < end && self.words.len() <= MAX_WORDS {
            let taken = (32 - (start.x & 31)).min(end - start.x);
            let bits = u32::MAX >> (32 - taken) << (start.x & 31);
            for (plane, words) in self.tile_mut(tile_of(start)).chunks_exact_mut(TILE_SIDE).enumerate() {
                let word = &mut words[start.y as usize % TILE_SIDE];
                *word = if state >> plane & 1 == 1 { *word | bits } else { *word & !bits };
            }
            start.x += taken;
        }
    }

    /// The words that have a live cell.
    pub fn words(&self) -> Words<'_> {
        let mut tiles = Vec::from_iter(self.tiles());
        tiles.sort_unstable_by_key(|(at, _)| (at.y, at.x));
        // A band is the tiles that share their rows of cells.
        let bands = Vec::from_iter(tiles.chunk_by(|a, b| a.0.y == b.0.y).map(<[_]>::to_vec));
        let words = bands.into_iter().flat_map(|band| {
            let across = band.len();
            (0..TILE_SIDE * across).map(move |index| {
                let (at, tile) = band[index % across];
                let row = index / across;
                let planes =
                    std::array::from_fn(|plane| tile.get(plane * TILE_SIDE + row).copied().unwrap_or(0));
                (corner(at) + I64Vec2::new(0, row as i64), Word(planes))
            })
        });
        Box::new(words.filter(|(_, word)| word.live() != 0))
    }

    /// The position and state of each live cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (I64Vec2, u8)> {
        let cells = self.words().flat_map(|(start, word)| {
            (0..32).map(move |bit| (start + I64Vec2::new(bit.into(), 0), word.state(bit)))
        });
        cells.filter(|(_, state)| *state != 0)
    }

    /// The smallest rectangle that holds the live cells.
    pub fn bounds(&self) -> Area {
        bounds_of(self.words())
    }

    /// A map of so many states with `change` applied to each live word, and the number of cells that it
    /// changed.
    fn mapped(&self, states: u32, change: impl Fn(I64Vec2, Word) -> Word) -> (Self, u64) {
        let mut map = Self::new(states);
        let mut changed = 0;
        for (start, old) in self.words() {
            let new = change(start, old);
            let differences = Word(std::array::from_fn(|plane| old.0[plane] ^ new.0[plane]));
            changed += u64::from(differences.live().count_ones());
            if new.live() != 0 {
                map.set_word(start, new);
            }
        }
        (map, changed)
    }

    /// The cells within an area, and the number of live cells that were left out.
    pub fn cropped(&self, area: Area) -> (Self, u64) {
        self.mapped(self.states, |start, word| word.with(!area.bits(start), 0))
    }

    /// The cells in a map of exactly so many states. Cells in higher states are put in the last one, and the
    /// second value is their number.
    pub fn with_states(self, states: u32) -> (Self, u64) {
        if states >= self.states && planes_for(states) == self.planes() {
            return (Self { states, ..self }, 0);
        }
        self.mapped(states, |_, word| word.with(word.at_least(states), (states - 1) as u8))
    }

    /// Pastes the live cells of `other`, moved by `offset`. With `erases`, it kills the cells under them
    /// instead. This map must have room for their states.
    pub fn paste(&mut self, other: &Self, offset: I64Vec2, erases: bool) {
        let shift = offset & 31;
        for (at, tile) in other.tiles() {
            // Once moved, a tile overlaps four: two columns of them, each two tiles high.
            let mut parts = [[Word::default(); 2 * TILE_SIDE]; 2];
            for (index, word) in tile.iter().enumerate() {
                let wide = u64::from(*word) << shift.x;
                parts[0][index % TILE_SIDE + shift.y as usize].0[index / TILE_SIDE] = wide as u32;
                parts[1][index % TILE_SIDE + shift.y as usize].0[index / TILE_SIDE] = (wide >> 32) as u32;
            }
            let first = tile_of(corner(at) + offset);
            for (part, rows) in (0..).zip(parts.as_flattened().chunks_exact(TILE_SIDE)) {
                let to = first + IVec2::new(part / 2, part % 2);
                let live: [u32; TILE_SIDE] = std::array::from_fn(|row| rows[row].live());
                if live != [0; TILE_SIDE] && (!erases || self.starts.contains_key(&to)) {
                    for (index, own) in self.tile_mut(to).iter_mut().enumerate() {
                        let laid = if erases { 0 } else { rows[index % TILE_SIDE].0[index / TILE_SIDE] };
                        *own = *own & !live[index % TILE_SIDE] | laid;
                    }
                }
            }
        }
    }

    /// Some rows of the first bit plane as dense rows of `pitch` words, with every cell moved `left` places
    /// east. The moved cells must fit those rows.
    pub fn dense_rows(&self, rows: std::ops::Range<u32>, left: u32, pitch: usize) -> Vec<u32> {
        // The spare word takes what is shifted out of the last one.
        let mut words = vec![0; rows.len() * pitch + 1];
        for band in rows.start / 32..rows.end.div_ceil(32) {
            for column in 0..pitch as u32 - left / 32 {
                let Some(start) = self.starts.get(&IVec2::new(column as i32, band as i32)) else { continue };
                for y in rows.start.max(32 * band)..rows.end.min(32 * band + 32) {
                    let wide = u64::from(self.words[start + y as usize % TILE_SIDE]) << (left % 32);
                    let at = (y - rows.start) as usize * pitch + (left / 32 + column) as usize;
                    words[at] |= wide as u32;
                    words[at + 1] |= (wide >> 32) as u32;
                }
            }
        }
        words.pop();
        words
    }

    /// The cells that lie on a grid of this size, as a dense grid with as few bit planes as they need.
    pub fn window(&self, size: Size) -> Result<Cells> {
        let (inside, _) = self.cropped(size.into());
        let highest_plane = |(_, word): (I64Vec2, Word)| word.0.iter().rposition(|plane| *plane != 0);
        let planes = inside.words().filter_map(highest_plane).max().map_or(1, |last| last + 1);
        let mut grid =
            Grid::zeros(size, if planes == 1 { Packing::Bits } else { Packing::Planes(planes as u32) })?;
        let pitch = size.words_per_row();
        for (start, word) in inside.words() {
            let own = &mut grid.words[start.y as usize * planes * pitch + start.x as usize / 32..];
            for plane in 0..planes {
                own[plane * pitch] = word.0[plane];
            }
        }
        Ok(Cells { grid })
    }

    /// A hash of every live cell's position and state, in hexadecimal.
    pub fn digest(&self) -> String {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        for (start, word) in self.words() {
            hasher.update(bytemuck::cast_slice(&start.to_array()));
            hasher.update(bytemuck::cast_slice(&word.0));
        }
        format!("{:032x}", hasher.digest128())
    }
}

/// The smallest rectangle that holds the live cells of these words.
pub fn bounds_of(words: Words) -> Area {
    words.map(|(start, word)| Area::of_word(start, word.live())).fold(Area::EMPTY, Area::union)
}
