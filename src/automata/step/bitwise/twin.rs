//! The CPU twin of `automata/circuit.wgsl`.
//!
//! A tile's stale cells are cut into *strips* 16 cells wide. With a halo of 8 cells on each side, each row of
//! a strip fills one word, so a shift reaches the cells to the west and east, and the words before and after
//! hold those to the north and south. Several strips lie end to end in a [`Register`], each with halo rows
//! above and below, so that a gate is one loop over SIMD vectors.
//!
//! Wrong values leak in at the sides of a word and the ends of a strip. They spread by one cell a generation,
//! and so stay within the halo.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::program::Program;
use crate::automata::step::circuit::{GateKind, ONE};
use crate::automata::step::gates::{BlockSums, NextState, advance_states, full_add, with_rule};
use crate::automata::step::{RoundParams, TileLayout, WorkChunk, WorkItem};
use crate::compute::vectorised;

/// The number of a tile's columns in one strip.
const STRIP_WIDTH: u32 = 16;
/// The most generations in a round, which is the width of the halo that fills the rest of a strip's word.
pub const MAX_DEPTH: u32 = (32 - STRIP_WIDTH) / 2;
/// The most rows in a strip: a tile's, and the halo above and below.
const MAX_STRIP_ROWS: usize = 32 + 2 * MAX_DEPTH as usize;
/// The most words that are stepped together. With more, a circuit's registers outgrow the nearest cache.
const BATCH_WORDS: usize = 400;
/// The number of words in the widest SIMD vector.
const LANES: usize = 16;
/// The number of spare words at each end of a register, since strips are copied whole and each row is read
/// with those above and below it.
const MARGIN: usize = MAX_STRIP_ROWS;

/// The values of one wire for a batch of strips, a word for each row. It is aligned for the widest vector.
#[repr(align(64))]
struct Register([u32; BATCH_WORDS + 2 * MARGIN]);

/// Some rows of 16 columns of a tile, and where they lie in the registers.
#[derive(Clone, Copy)]
struct TileStrip {
    /// The index of the tile among the chunk's items.
    item: usize,
    /// The tile's column at which the strip starts, from 0 to 16.
    left: i32,
    /// The tile's row at which the strip starts.
    top: usize,
    /// The tile's row after the strip's last.
    bottom: usize,
    /// The index, in a register, of the word for the row `top`.
    start: usize,
}

/// Steps a chunk's tiles, a batch of strips at a time.
pub fn run(program: &Program, params: RoundParams, chunk: &mut WorkChunk) {
    // Each thread keeps its workspace, since allocating one takes as long as a small pattern's round.
    // What it last held can reach only the halo.
    thread_local!(static WORKSPACE: Cell<Option<Workspace>> = const { Cell::new(None) });
    let blank = || Box::new(Register([0; _]));
    let mut work = WORKSPACE.take().unwrap_or_else(|| Workspace {
        params,
        cells: Vec::new(),
        registers: vec![blank(), Box::new(Register([u32::MAX; _]))],
        spare: blank(),
        inside: blank(),
        strips: Vec::new(),
        end: MARGIN,
    });
    work.params = params;
    work.cells.resize_with(params.planes as usize, blank);
    work.registers.resize_with(program.registers, blank);
    let mut done = 0;
    while done < chunk.items.len() {
        let first = done;
        done = work.plan_strips(chunk.items, first);
        vectorised!(simd => work.load(simd, chunk));
        let is_near_wall = |item: &WorkItem| !item.is_within(32, MAX_DEPTH as i32);
        let is_walled = params.is_walled && chunk.items[first..done].iter().any(is_near_wall);
        if is_walled {
            work.find_walls(chunk.items);
        }
        match program.counts {
            Some(counts) => {
                with_rule!(counts, gates => vectorised!(simd => work.life(simd, gates, is_walled)))
            }
            None => vectorised!(simd => work.circuit(simd, program, is_walled)),
        }
        vectorised!(simd => work.store(simd, chunk));
    }
    WORKSPACE.set(Some(work));
}

/// The memory in which a batch of strips is stepped.
#[expect(clippy::vec_box, reason = "registers are swapped, not copied")]
struct Workspace {
    params: RoundParams,
    /// The cells' states, a register for each bit plane.
    cells: Vec<Box<Register>>,
    /// The program's registers. The first two are the constants, and are never written.
    registers: Vec<Box<Register>>,
    /// The register that a gate writes, which is then swapped into its place.
    spare: Box<Register>,
    /// A mask of the cells that are within the grid's walls. It is filled only for a batch that is near one.
    inside: Box<Register>,
    strips: Vec<TileStrip>,
    /// The index after the last word of a register that is in use.
    end: usize,
}

/// Loads a vector of words from the index `at` on.
#[inline(always)]
fn vector<S: Simd>(simd: S, words: &[u32], at: usize) -> S::u32s {
    S::u32s::from_slice(simd, &words[at..at + S::u32s::LEN])
}

impl Workspace {
    /// Cuts the items from `first` on into strips, until the batch is full. It returns the index of the first
    /// item that was left out.
    fn plan_strips(&mut self, items: &[WorkItem], first: usize) -> usize {
        let halo = self.params.generations as usize;
        self.strips.clear();
        self.end = MARGIN;
        let mut item = first;
        while let Some(WorkItem { stale: [left, top, right, bottom], .. }) = items.get(item) {
            let rows = (bottom - top) as usize + 2 * halo;
            let lefts = if right - left > STRIP_WIDTH {
                &[0, STRIP_WIDTH as i32][..]
            } else {
                &[*left.min(&STRIP_WIDTH) as i32]
            };
            if self.end + lefts.len() * rows > MARGIN + BATCH_WORDS {
                break;
            }
            for left in lefts {
                let start = self.end + halo;
                self.strips.push(TileStrip {
                    item,
                    left: *left,
                    top: *top as usize,
                    bottom: *bottom as usize,
                    start,
                });
                self.end += rows;
            }
            item += 1;
        }
        self.end = self.end.next_multiple_of(LANES);
        item
    }

    /// Copies each strip and its halo from the source pool into `cells`.
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, chunk: &WorkChunk) {
        let (source, _) = chunk.source.as_chunks::<32>();
        let planes = self.cells.len();
        let halo = self.params.generations as usize;
        // The rows of the tile and of those above and below it.
        let mut rows = [0; 2 * 32 + MAX_STRIP_ROWS];
        for (plane, cells) in self.cells.iter_mut().enumerate() {
            for strip in &self.strips {
                // The halo's first column, counted from the west side of the tile to the west.
                let column = (strip.left + 32 - MAX_DEPTH as i32) as u32;
                // The two columns of tiles that the strip and its halo lie in, with the west one first.
                let around = &chunk.items[strip.item].neighbours[column as usize / 32..][..8];
                // Of the tiles above and below, only the rows that the halo can reach are read.
                for (band, first, end) in [
                    (0, 32 - S::u32s::LEN.max(MAX_DEPTH as usize), 32),
                    (1, 0, 32),
                    (2, 0, S::u32s::LEN.max(MAX_DEPTH as usize)),
                ] {
                    let west = &source[around[3 * band] as usize * planes + plane];
                    let east = &source[around[3 * band + 1] as usize * planes + plane];
                    for at in (first..end).step_by(S::u32s::LEN) {
                        let words = vector(simd, west, at) >> (column % 32)
                            | vector(simd, east, at) << 1 << (31 - column % 32);
                        words.store_slice(&mut rows[32 * band + at..][..S::u32s::LEN]);
                    }
                }
                // A copy of fixed length is faster. The next strip writes over what is too much.
                cells.0[strip.start - halo..][..MAX_STRIP_ROWS]
                    .copy_from_slice(&rows[32 + strip.top - halo..][..MAX_STRIP_ROWS]);
            }
        }
    }

    /// Writes the stepped strips over their tiles in the target pool, and reports on each tile.
    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, chunk: &mut WorkChunk) {
        let layout = TileLayout { side: 32, planes: self.cells.len() };
        let mut new = [[0; 32]; 8];
        let new = &mut new[..layout.planes];
        let row_numbers: [u32; 32] = std::array::from_fn(|row| row as u32);
        let zero = S::u32s::splat(simd, 0);
        for strips in self.strips.chunk_by(|a, b| a.item == b.item) {
            let TileStrip { item, top, bottom, .. } = strips[0];
            let (old, _) = chunk.old(layout, item).as_chunks::<32>();
            for ((new, old), cells) in new.iter_mut().zip(old).zip(&self.cells) {
                for at in (0..32).step_by(S::u32s::LEN) {
                    let is_stale =
                        (vector(simd, &row_numbers, at) - top as u32).simd_lt((bottom - top) as u32);
                    let mut words = vector(simd, old, at);
                    for strip in strips {
                        let columns = is_stale.select(S::u32s::splat(simd, 0xffff << strip.left), zero);
                        let stepped =
                            vector(simd, &cells.0, strip.start - top + at) >> MAX_DEPTH << strip.left as u32;
                        words = words & !columns | stepped & columns;
                    }
                    words.store_slice(&mut new[at..][..S::u32s::LEN]);
                }
            }
            chunk.commit(simd, layout, item, new.as_flattened_mut());
        }
    }

    /// Fills `inside` for the strips of this batch.
    fn find_walls(&mut self, items: &[WorkItem]) {
        let halo = self.params.generations as usize;
        for TileStrip { item, left, top, bottom, start } in &self.strips {
            let columns = items[*item].columns(left - MAX_DEPTH as i32);
            let rows =
                (*top as i32 - halo as i32..(bottom + halo) as i32).zip(&mut self.inside.0[start - halo..]);
            rows.for_each(|(y, word)| *word = if items[*item].has_row(y) { columns } else { 0 });
        }
    }

    /// Gives the cells beyond the walls the walls' state: 1 or 0 in the first bit plane, and 0 in the others.
    #[inline(always)]
    fn apply_walls<S: Simd>(&mut self, simd: S) {
        let mut outside = S::u32s::splat(simd, self.params.outside);
        for cells in &mut self.cells {
            let read = [&cells.0[MARGIN..], &self.inside.0[MARGIN..], &self.inside.0[MARGIN..]];
            apply_gate(
                simd,
                &mut self.spare,
                self.end,
                read,
                #[inline(always)]
                |cells, inside, _| cells & inside | outside & !inside,
            );
            std::mem::swap(cells, &mut self.spare);
            outside = S::u32s::splat(simd, 0);
        }
    }

    /// Runs the round's generations of a Life-like rule, or of Generations on top of one.
    #[inline(always)]
    fn life<S: Simd>(&mut self, simd: S, rule: impl NextState, is_walled: bool) {
        for _ in 0..self.params.generations {
            if is_walled {
                self.apply_walls(simd);
            }
            let Self { cells, registers, spare, end, .. } = self;
            let alive = if cells.len() == 1 {
                &*cells[0]
            } else {
                cells_in_state_one(simd, cells, &mut registers[ONE + 1], *end)
            };
            let rows = [&alive.0[MARGIN - 1..], &alive.0[MARGIN..], &alive.0[MARGIN + 1..]];
            apply_gate(
                simd,
                spare,
                *end,
                rows,
                #[inline(always)]
                |above, alive, below| {
                    // Each column of three is summed, and then three columns side by side.
                    let [low, high] = full_add::<S>(above, alive, below);
                    let [ones, carry] = full_add::<S>(low << 1, low, low >> 1);
                    let [twos, fours] = full_add::<S>(high << 1, high, high >> 1);
                    rule.next(simd, BlockSums { alive, ones, twos: [carry, twos], fours })
                },
            );
            match cells.len() {
                1 => std::mem::swap(&mut cells[0], spare),
                _ => self.decay(),
            }
        }
    }

    /// Finishes a generation of a Generations rule, once `spare` says which cells the counts would make alive.
    #[inline(never)]
    fn decay(&mut self) {
        match self.cells.len() {
            2 => vectorised!(simd => self.decay_planes::<_, 2>(simd)),
            3 => vectorised!(simd => self.decay_planes::<_, 3>(simd)),
            _ => vectorised!(simd => self.decay_planes::<_, 8>(simd)),
        }
    }

    /// The body of [`Workspace::decay`], compiled for exactly 2 or 3 bit planes, or for any number up to 8.
    #[inline(always)]
    fn decay_planes<S: Simd, const MAX_PLANES: usize>(&mut self, simd: S) {
        let cells = if MAX_PLANES < 8 { &mut self.cells[..MAX_PLANES] } else { &mut self.cells[..] };
        let zero = S::u32s::splat(simd, 0);
        let mut planes = [zero; MAX_PLANES];
        let planes = &mut planes[..cells.len()];
        for at in (MARGIN..self.end.min(MARGIN + BATCH_WORDS)).step_by(S::u32s::LEN) {
            let mut dying = zero;
            for (index, (plane, cells)) in planes.iter_mut().zip(&*cells).enumerate() {
                *plane = vector(simd, &cells.0, at);
                dying |= if index > 0 { *plane } else { zero };
            }
            // A dying cell always goes to its next state. A dead or live one does if the counts change it.
            let advancing = dying | planes[0] ^ vector(simd, &self.spare.0, at);
            advance_states(planes, self.params.states, advancing);
            for (plane, cells) in planes.iter().zip(&mut *cells) {
                plane.store_slice(&mut cells.0[at..][..S::u32s::LEN]);
            }
        }
    }

    /// Runs the round's generations of any circuit.
    #[inline(always)]
    fn circuit<S: Simd>(&mut self, simd: S, program: &Program, is_walled: bool) {
        for _ in 0..self.params.generations {
            if is_walled {
                self.apply_walls(simd);
            }
            let Self { cells, registers, spare, end, .. } = self;
            for ((kind, [a, b, c]), register) in &program.gates {
                let read =
                    [&registers[*a].0[MARGIN..], &registers[*b].0[MARGIN..], &registers[*c].0[MARGIN..]];
                match *kind {
                    GateKind::Input { row, plane } => apply_gate(
                        simd,
                        spare,
                        *end,
                        [&cells[plane].0[MARGIN + row - 1..]; 3],
                        #[inline(always)]
                        |a, _, _| a,
                    ),
                    GateKind::West => apply_gate(
                        simd,
                        spare,
                        *end,
                        read,
                        #[inline(always)]
                        |a, _, _| a << 1,
                    ),
                    GateKind::East => apply_gate(
                        simd,
                        spare,
                        *end,
                        read,
                        #[inline(always)]
                        |a, _, _| a >> 1,
                    ),
                    GateKind::Parity => apply_gate(
                        simd,
                        spare,
                        *end,
                        read,
                        #[inline(always)]
                        |a, b, c| a ^ b ^ c,
                    ),
                    GateKind::Majority => apply_gate(
                        simd,
                        spare,
                        *end,
                        read,
                        #[inline(always)]
                        |a, b, c| full_add::<S>(a, b, c)[1],
                    ),
                    GateKind::Select => apply_gate(
                        simd,
                        spare,
                        *end,
                        read,
                        #[inline(always)]
                        |a, b, c| a & b | !a & c,
                    ),
                    GateKind::Constant(_) => unreachable!("they have registers of their own"),
                }
                std::mem::swap(&mut registers[*register], spare);
            }
            for (cells, output) in cells.iter_mut().zip(&program.outputs) {
                cells.0[MARGIN..*end].copy_from_slice(&registers[*output].0[MARGIN..*end]);
            }
        }
    }
}

/// Writes a mask of the cells in state 1 to `result`, and returns it. There must be at least two bit planes.
#[inline(always)]
fn cells_in_state_one<'a, S: Simd>(
    simd: S,
    cells: &[Box<Register>],
    result: &'a mut Register,
    end: usize,
) -> &'a Register {
    apply_gate(
        simd,
        result,
        end,
        [&cells[0].0[MARGIN..], &cells[1].0[MARGIN..], &cells[cells.len() - 1].0[MARGIN..]],
        #[inline(always)]
        |a, b, c| a & !(b | c),
    );
    for plane in cells.iter().take(cells.len() - 1).skip(2) {
        result.0.iter_mut().zip(&plane.0).for_each(|(word, higher)| *word &= !higher);
    }
    result
}

/// Sets each word of `result` from [`MARGIN`] up to `end` to a function of three inputs. Each input starts at
/// the word that goes with the first of those.
#[inline(always)]
fn apply_gate<S: Simd>(
    simd: S,
    result: &mut Register,
    end: usize,
    [a, b, c]: [&[u32]; 3],
    gate: impl Fn(S::u32s, S::u32s, S::u32s) -> S::u32s,
) {
    let (results, _) = result.0[MARGIN..end].as_chunks_mut::<LANES>();
    let inputs = a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0).zip(c.as_chunks::<LANES>().0);
    for (result, ((a, b), c)) in results.iter_mut().zip(inputs) {
        for index in 0..LANES / S::u32s::LEN {
            let at = index * S::u32s::LEN;
            gate(vector(simd, a, at), vector(simd, b, at), vector(simd, c, at))
                .store_slice(&mut result[at..][..S::u32s::LEN]);
        }
    }
}
