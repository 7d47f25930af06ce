//! The ghost tiles around a joined grid, written out for the kernels that keep the index.
//!
//! The ghosts lie on six *lines*. Three are columns of tiles: the one before the grid, the first that is not wholly on
//! it, and the one after that. Three are rows, likewise. The words start with a directory, which says for each position
//! along each line where its ghost is described. All the ghosts along an endless axis are alike, so a line that runs
//! that way has one position, whose sources are counted from the ghost. `ghost_at` in `common/tile_table.wgsl` reads this.
//!
//! | a ghost's description has | words |
//! |---|---|
//! | whether it is an exact copy of its one source | 1 |
//! | the number of its sources, and the position of each | 1, and 2 for each |
//! | where the copies into each of its columns of words start, and where the last end | 1 for each column, and 1 |
//! | the copies, each after the position of the tile that it reads | 7 for each |

use glam::IVec2;

use crate::automata::board::seams::{Ghost, Seams};
use crate::automata::step::{SeamCopy, Stepper};
use crate::compute::wgsl_constant;

/// The words of one copy, with the position of the tile that it reads.
const COPY_WORDS: usize = wgsl_constant!("automata/join", SEAM_COPY_WORDS) as usize;
const _: () = assert!(size_of::<IVec2>() + size_of::<SeamCopy>() == 4 * COPY_WORDS);

/// The ghosts of one surface. It is empty if the surface is not joined.
#[derive(Default)]
pub struct Ring {
    pub words: Vec<u32>,
    /// The number of positions on the lines whose ghosts have to be filled. A corner counts twice.
    pub filled: usize,
}

impl Ring {
    pub fn new(stepper: &Stepper) -> Self {
        let topology = stepper.automaton.topology;
        if !topology.is_joined() {
            return Self::default();
        }
        let whole_tiles = stepper.whole_tiles();
        let grid_tiles = stepper.grid_tiles();
        let mut positions = Vec::new();
        for (axis, other) in [(0, 1), (1, 0)] {
            for line in [-1, whole_tiles[axis], whole_tiles[axis] + 1] {
                let alongs = if topology.ends.test(other) { -1..=grid_tiles[other] } else { 0..=0 };
                for along in alongs {
                    let mut position = IVec2::splat(along);
                    position[axis] = line;
                    positions
                        .push((topology.ends.test(axis) && line <= grid_tiles[axis]).then_some(position));
                }
            }
        }
        let mut ring = Self { words: vec![0; positions.len()], filled: 0 };
        let mut seams = Seams::new(stepper);
        for (index, position) in positions.into_iter().enumerate() {
            if let Some(ghost) = position.and_then(|position| seams.ghost(position)) {
                ring.words[index] = ring.words.len() as u32;
                ring.describe(ghost, stepper.layout.side as u32);
            }
        }
        ring
    }

    /// Appends the description of a ghost of this side.
    fn describe(&mut self, ghost: &Ghost, side: u32) {
        let words_of = |position: IVec2| position.as_uvec2().to_array();
        if let Some(source) = ghost.copy_of {
            self.words.extend([1, 1]);
            self.words.extend(words_of(source));
            return;
        }
        self.filled += 1;
        self.words.extend([0, ghost.sources.len() as u32]);
        self.words.extend(ghost.sources.iter().copied().flat_map(words_of));
        let mut copies = ghost.copies.clone();
        copies.sort_by_key(|(_, copy)| copy.to);
        let columns = side / 32;
        let first_copy = self.words.len() + columns as usize + 1;
        for column in 0..=columns {
            let copies_before = copies.partition_point(|(_, copy)| copy.to < column * side);
            self.words.push((first_copy + COPY_WORDS * copies_before) as u32);
        }
        for (source, copy) in copies {
            self.words.extend(words_of(source));
            self.words.extend(bytemuck::cast_slice::<_, u32>(&[copy]));
        }
    }
}
