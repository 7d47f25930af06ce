//! Larger than Life. A cell's count is a few entries of a table of running sums: four for a square and eight for a
//! diamond, whatever the range. A disc takes two for each step in its outline.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::{Item, Keep, Layout, Method, RoundParams};
use crate::base::{Result, refuse, runs};
use crate::compute::gpu::{Command, Job, PipelineKey, Plane};
use crate::compute::{Backend, Shader, shader, vectorised};
use crate::model::automata::Area;
use crate::model::automata::rule::{Large, Shape};

const SHADER: Shader = shader!("automata/sums", "common/band", "automata/round");
const MOST_SCRATCH_BYTES: u64 = 64 << 20;

/// For each byte, the bits that are set up to each of its eight.
const RUNNING_COUNTS: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = ((index / 8) as u8 & (255 >> (7 - index % 8))).count_ones();
        index += 1;
    }
    table
};

/// A tile's side: large enough that its halo is the lesser part, unless that leaves a grid in one piece.
pub fn side(large: &Large, grid: Area) -> usize {
    let least = (2 * large.range as usize).next_power_of_two().max(128);
    let roomy = (4 * large.range as usize).next_power_of_two().min(1024);
    1 << roomy.min(grid.extent().max_element().min(4096) as usize / 2).max(least).ilog2()
}

pub struct Sums {
    large: Large,
    layout: Layout,
    /// The tile and its halo make a patch: the words to each side of the tile, and the rows above and below.
    halo: [usize; 2],
    /// The patch's words across, and its rows.
    patch: [usize; 2],
    /// Where each entry is in the table for the tile's first cell, and 1 or -1.
    taps: Vec<[u32; 2]>,
    /// As `sums.wgsl` reads it.
    uploaded: Option<Plane>,
}

/// Offsets from a cell, and their signs.
fn taps(large: &Large) -> BTreeMap<[i32; 2], i32> {
    let range = large.range as i32;
    let mut taps = BTreeMap::new();
    let mut add = |plus: [[i32; 2]; 2], minus: [[i32; 2]; 2]| {
        plus.into_iter().for_each(|at| *taps.entry(at).or_default() += 1);
        minus.into_iter().for_each(|at| *taps.entry(at).or_default() -= 1);
    };
    if large.shape == Shape::Diamond {
        // Its light and its dark squares each make a square that stands on a corner.
        for side in [range, range + 1] {
            add([[0, side - 1], [0, -side - 1]], [[-side, -1], [side, -1]]);
        }
    } else {
        for y in -range..=range {
            let half = large.half_width(y);
            add([[half, y], [-half - 1, y - 1]], [[-half - 1, y], [half, y - 1]]);
        }
    }
    taps.retain(|_, sign| *sign != 0);
    taps
}

impl Sums {
    pub fn new(large: &Large, layout: Layout, backend: &Backend) -> Self {
        let reach = large.range as usize + 2;
        let halo = [reach.div_ceil(32), reach];
        let patch = [layout.side / 32 + 2 * halo[0], layout.side + 2 * halo[1]];
        let place = |[x, y]: [i32; 2]| (halo[1] as i32 + y) * 32 * patch[0] as i32 + 32 * halo[0] as i32 + x;
        let taps = Vec::from_iter(taps(large).into_iter().map(|(at, sign)| [place(at) as u32, sign as u32]));
        let head = [large.birth, large.survival, [large.range, taps.len() as u32]];
        let uploaded =
            backend.gpu().map(|gpu| Plane::holding(gpu, "taps", [&head[..], &taps].concat().as_flattened()));
        Self { large: large.clone(), layout, halo, patch, taps, uploaded }
    }

    /// The cells in state 1, of a row of the patch.
    #[inline(always)]
    fn gather(&self, params: RoundParams, item: &Item, source: &[u32], row: usize, words: &mut [u32]) {
        let Layout { side, planes } = self.layout;
        let shift = side.ilog2();
        // From the north-west corner of the tile to the north-west.
        let y = row + side - self.halo[1];
        for (column, word) in words.iter_mut().enumerate() {
            let x = 32 * (column + side / 32 - self.halo[0]);
            let slot = item.around[3 * (y >> shift) + (x >> shift)] as usize;
            let at = slot * self.layout.tile_words() + self.layout.word(x & (side - 1), y & (side - 1));
            *word = source[at];
            for plane in 1..planes {
                *word &= !source[at + plane * self.layout.plane_words()];
            }
            if params.is_walled {
                let inside = if item.has_row(y as i32 - side as i32) {
                    item.columns(x as i32 - side as i32)
                } else {
                    0
                };
                *word = *word & inside | params.outside & !inside;
            }
        }
    }

    /// Each entry is the sum of the cells to its north-west, or for a diamond of those on its diagonals and between.
    #[inline(always)]
    fn sum(&self, params: RoundParams, item: &Item, source: &[u32], table: &mut [u32]) {
        let width = 32 * self.patch[0];
        let mut words = vec![0; self.patch[0]];
        // The sums down to the south-east. Each row is read one place further on, so nothing moves.
        let mut diagonals =
            vec![0u32; if self.large.shape == Shape::Diamond { width + self.patch[1] } else { 0 }];
        table[..width].fill(0);
        for row in 1..self.patch[1] {
            self.gather(params, item, source, row, &mut words);
            let (above, own) = table[(row - 1) * width..][..2 * width].split_at_mut(width);
            if self.large.shape == Shape::Diamond {
                let diagonals = &mut diagonals[self.patch[1] - row..][..width];
                for (sums, word) in diagonals.as_chunks_mut::<32>().0.iter_mut().zip(&words) {
                    (0..32).for_each(|bit| sums[bit] += word >> bit & 1);
                }
                for ((own, diagonal), above) in own.iter_mut().zip(&*diagonals).zip(&above[1..]) {
                    *own = diagonal.wrapping_add(*above);
                }
                own[width - 1] = diagonals[width - 1];
            } else {
                let mut before = 0;
                let bytes: &[u8] = bytemuck::cast_slice(&words);
                for ((own, above), byte) in
                    own.as_chunks_mut::<8>().0.iter_mut().zip(above.as_chunks::<8>().0).zip(bytes)
                {
                    let counts = RUNNING_COUNTS[usize::from(*byte)];
                    let above = *above;
                    *own =
                        std::array::from_fn(|bit| above[bit].wrapping_add(before).wrapping_add(counts[bit]));
                    before += counts[7];
                }
            }
        }
    }

    /// Which of the 32 cells from an entry on have a count for birth, and which for survival.
    #[inline(always)]
    fn judge(&self, table: &[u32]) -> [u32; 2] {
        let mut counts = [0u32; 32];
        for [offset, sign] in &self.taps {
            let entries = &table[*offset as usize..][..32];
            if *sign == 1 {
                (0..32).for_each(|x| counts[x] = counts[x].wrapping_add(entries[x]));
            } else {
                (0..32).for_each(|x| counts[x] = counts[x].wrapping_sub(entries[x]));
            }
        }
        let mut judged = [0; 2];
        for (bits, [least, most]) in judged.iter_mut().zip([self.large.birth, self.large.survival]) {
            for (x, count) in counts.iter().enumerate() {
                *bits |= u32::from((least <= *count) & (*count <= most)) << x;
            }
        }
        judged
    }

    #[inline(always)]
    fn step(&self, states: u32, table: &[u32], old: &[u32], new: &mut [u32]) {
        let Layout { side, planes } = self.layout;
        let pitch = self.layout.plane_words();
        for y in 0..side {
            for x in (0..side).step_by(32) {
                let [is_born, survives] = self.judge(&table[y * 32 * self.patch[0] + x..]);
                let at = self.layout.word(x, y);
                let mut dying = 0;
                let mut is_last = u32::MAX;
                for plane in 0..planes {
                    dying |= if plane > 0 { old[at + plane * pitch] } else { 0 };
                    is_last &= old[at + plane * pitch] ^ ((states - 1) >> plane & 1).wrapping_sub(1);
                }
                // These go on to the next state, and from the last to 0.
                let mut carry = dying | old[at] & !survives | !old[at] & is_born;
                let ends = is_last & carry;
                for plane in 0..planes {
                    new[at + plane * pitch] = (old[at + plane * pitch] ^ carry) & !ends;
                    carry &= old[at + plane * pitch];
                }
            }
        }
    }
}

impl Method for Sums {
    fn cost(&self) -> usize {
        self.layout.side.pow(2) * (12 + self.taps.len()) / 16
    }

    fn cpu(&self, params: RoundParams, items: &[Item], source: &[u32], keep: Keep) {
        thread_local!(static TABLE: RefCell<Vec<u32>> = RefCell::default());
        let length = self.layout.tile_words();
        let mut new = vec![0; length];
        TABLE.with_borrow_mut(|table| {
            table.resize(32 * self.patch[0] * self.patch[1], 0);
            for (index, item) in items.iter().enumerate() {
                let old = &source[item.around[4] as usize * length..][..length];
                vectorised!(_ => self.sum(params, item, source, table));
                vectorised!(_ => self.step(params.states, table, old, &mut new));
                keep(index, &mut new);
            }
        });
    }

    fn gpu(&self, params: RoundParams, items: u32, mut job: Job) -> Result<Vec<Command>> {
        let [words, rows] = self.patch.map(|side| side as u32);
        let is_square = self.large.shape == Shape::Square;
        let bytes = 4 * u64::from(words * rows * if is_square { 2 } else { 2 + 32 });
        let group = (job.gpu.limits.max_storage_buffer_binding_size.min(MOST_SCRATCH_BYTES) / bytes) as u32;
        if group == 0 {
            refuse!("a range of {} is too much for {}: use --backend cpu", self.large.range, job.gpu.name());
        }
        job.key = PipelineKey::new(SHADER, "gather");
        job.inputs.extend(self.uploaded.clone());
        job.status = Some(job.gpu.storage("patches", bytes * u64::from(group.min(items)))?);
        let job = job.constant("WALLED", params.is_walled.into()).constant("HAS_TABLE", (!is_square).into());
        let cells = u64::from(params.side).pow(2);
        let columns = params.side / 32;
        let sum = |way| (job.clone().entry("sum").constant("WAY", way), 32 * words, 4 * cells);
        let mut passes = vec![(job.clone(), rows, cells / 8)];
        passes.extend(match self.large.shape {
            Shape::Square => vec![(job.clone().entry("slide"), 2 * columns, cells)],
            Shape::Diamond => vec![sum(1), sum(2)],
            Shape::Disc => vec![sum(0)],
        });
        passes.extend(
            (!is_square).then(|| (job.entry("tap"), columns * params.side, cells * self.taps.len() as u64)),
        );
        let mut commands = Vec::new();
        for (first, count) in runs(items, group) {
            for (job, columns, work) in &passes {
                // The shader numbers its patches from the first of the held rows.
                let job = Job { held_rows: Some(first..first + count), ..job.clone() };
                commands.extend(job.entries(first..first + count, *columns, *work)?);
            }
        }
        Ok(commands)
    }
}
