//! The running-sums method, which runs Larger than Life.
//!
//! A tile and its halo make a *patch*. A table of running sums is made over the patch, and a cell's count is
//! then a few entries of that table, added and subtracted. Each of those entries is a *tap*. A square takes
//! four taps and a diamond eight, whatever the range. A disc takes two for each step in its outline.
//!
//! For a square or a disc the table is a summed-area table. For a diamond it is the same turned by 45°. The
//! shader is `automata/sums.wgsl`, which has a faster way for squares, and its CPU twin is `twin`.

mod twin;

use std::collections::BTreeMap;

use super::{Method, Pass, RoundParams, TileLayout, WorkChunk};
use crate::automata::Area;
use crate::automata::rule::{LargerThanLife, Shape};
use crate::base::{Result, batches, refuse};
use crate::compute::gpu::{GpuGrid, Job, PipelineKey};
use crate::compute::{Backend, Shader, shader, wgsl_constant};

const SHADER: Shader = shader!("automata/sums");
/// The most GPU memory that patches take at once. A round with more tiles is run in groups.
const MAX_SCRATCH_BYTES: u64 = 64 << 20;
/// The number of cells by which a patch's halo is wider than the rule's range.
const EXTRA_HALO: usize = wgsl_constant!("automata/sums", EXTRA_HALO) as usize;
/// The words of GPU memory that each word of a patch takes, apart from any table.
const PATCH_ENTRY_WORDS: u32 = wgsl_constant!("automata/sums", PATCH_ENTRY_WORDS) as u32;
/// The ways in which the shader's `sum` pass can run, which the shader explains.
const SOUTH: u32 = wgsl_constant!("automata/sums", SOUTH) as u32;
const SOUTH_EAST: u32 = wgsl_constant!("automata/sums", SOUTH_EAST) as u32;
const SOUTH_WEST: u32 = wgsl_constant!("automata/sums", SOUTH_WEST) as u32;

/// The side of a tile, in cells. It is large enough that the halo is the lesser part of a patch, unless that
/// would leave the grid in one piece.
pub fn tile_side(large: &LargerThanLife, grid: Area) -> usize {
    let smallest = (2 * large.range as usize).next_power_of_two().max(128);
    let preferred = (4 * large.range as usize).next_power_of_two().min(1024);
    let half_of_grid = grid.extent().max_element().min(4096) as usize / 2;
    1 << preferred.min(half_of_grid).max(smallest).ilog2()
}

/// A Larger than Life rule, made ready for one layout and one backend.
pub struct RunningSums {
    large: LargerThanLife,
    layout: TileLayout,
    /// The halo's width, in words, on each side of the tile.
    halo_words: usize,
    /// The halo's height, in rows, above the tile and below it.
    halo_rows: usize,
    /// The patch's width, in words.
    patch_words: usize,
    /// The patch's height, in rows.
    patch_rows: usize,
    /// Each tap's index in the table, for the tile's first cell, and its sign as 1 or -1. The signs alternate.
    taps: Vec<[u32; 2]>,
    /// Whether every count fits 16 bits, so that the twin's table can too.
    is_narrow: bool,
    /// The rule and its taps on the GPU, if there is one, in the form that `sums.wgsl` describes.
    uploaded: Option<GpuGrid>,
}

/// The taps of a rule's neighbourhood: the sign of each, by its offset from the cell. Those that cancel are
/// left out.
fn taps(large: &LargerThanLife) -> BTreeMap<[i32; 2], i32> {
    let range = large.range as i32;
    let mut taps = BTreeMap::new();
    let mut add = |plus: [[i32; 2]; 2], minus: [[i32; 2]; 2]| {
        for at in plus {
            *taps.entry(at).or_default() += 1;
        }
        for at in minus {
            *taps.entry(at).or_default() -= 1;
        }
    };
    if large.shape == Shape::Diamond {
        // On a chessboard, a diamond's light cells and its dark ones each make a square that stands on a
        // corner.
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

impl RunningSums {
    pub fn new(large: &LargerThanLife, layout: TileLayout, backend: &Backend) -> Self {
        let halo_rows = large.range as usize + EXTRA_HALO;
        let halo_words = halo_rows.div_ceil(32);
        let patch_words = layout.side / 32 + 2 * halo_words;
        let patch_rows = layout.side + 2 * halo_rows;
        let place =
            |[x, y]: [i32; 2]| (halo_rows as i32 + y) * 32 * patch_words as i32 + 32 * halo_words as i32 + x;
        let (plus, minus): (Vec<_>, Vec<_>) = taps(large).into_iter().partition(|(_, sign)| *sign > 0);
        let pairs = plus.into_iter().zip(minus).flat_map(<[_; 2]>::from);
        let taps = Vec::from_iter(pairs.map(|(at, sign)| [place(at) as u32, sign as u32]));
        let head = [large.birth, large.survival, [large.range, taps.len() as u32]];
        let uploaded = backend
            .gpu()
            .map(|gpu| GpuGrid::from_words(gpu, "taps", [&head[..], &taps].concat().as_flattened()));
        Self {
            large: large.clone(),
            layout,
            halo_words,
            halo_rows,
            patch_words,
            patch_rows,
            taps,
            is_narrow: large.cells() < u16::MAX.into(),
            uploaded,
        }
    }

    /// The number of invocations among which the shader's `slide` shares a column of a tile's words. Each must first
    /// add up a whole neighbourhood's rows, so a software driver wants few. A card wants many, and gets as many as leave
    /// each about a quarter of a neighbourhood's rows to step.
    fn pieces(&self, is_for_hardware: bool) -> u32 {
        let rows = (self.large.range / 2).next_power_of_two().max(2);
        if is_for_hardware { self.layout.side as u32 / rows } else { 2 }
    }
}

impl Method for RunningSums {
    fn skips_rows_on_gpu(&self) -> bool {
        true
    }

    fn cost(&self) -> usize {
        self.layout.side.pow(2) * (8 + self.taps.len()) / 32
    }

    fn cpu(&self, params: RoundParams, chunk: &mut WorkChunk) {
        twin::run(self, params, chunk);
    }

    fn gpu(&self, params: RoundParams, items: u32, mut job: Job) -> Result<Vec<Pass>> {
        let words = self.patch_words as u32;
        let rows = self.patch_rows as u32;
        let is_square = self.large.shape == Shape::Square;
        // A table has an entry for each of a word's 32 cells.
        let table_words = if is_square { 0 } else { 32 };
        let bytes = 4 * u64::from(words * rows * (PATCH_ENTRY_WORDS + table_words));
        // The number of tiles whose patches fit the scratch buffer at once.
        let group = (job.gpu.limits.max_storage_buffer_binding_size.min(MAX_SCRATCH_BYTES) / bytes) as u32;
        if group == 0 {
            refuse!(
                OverLimit: "a range of {} is too much for {}: use the CPU backend",
                self.large.range,
                job.gpu.name()
            );
        }
        job.key = PipelineKey::new(SHADER, "gather");
        job.inputs.extend(self.uploaded.clone());
        job.status = Some(job.gpu.storage("patches", bytes * u64::from(group.min(items)))?);
        let job = job.constant("WALLED", params.is_walled.into()).constant("HAS_TABLE", (!is_square).into());
        let job = job.constant("PLANES", params.planes).constant("STATES", params.states);
        let cells = u64::from(params.side).pow(2);
        let columns = params.side / 32;
        // Each entry point is given its invocations for one tile, and roughly the work of one tile.
        let entry = |name, invocations, work| job.clone().entry(name).over_entries(items, invocations, work);
        let sum = |way| entry("sum", 32 * words, 4 * cells).constant("WAY", way);
        let mut jobs = vec![entry("gather", rows, cells / 8)];
        match self.large.shape {
            Shape::Square => {
                let pieces = self.pieces(job.gpu.tuning.is_for_hardware());
                jobs.push(entry("slide", pieces * columns, cells).constant("PIECES", pieces));
            }
            Shape::Diamond => jobs.extend([sum(SOUTH_EAST), sum(SOUTH_WEST)]),
            Shape::Disc => jobs.push(sum(SOUTH)),
        }
        if !is_square {
            jobs.push(entry("tap", columns * params.side, cells * self.taps.len() as u64));
        }
        let mut passes = Vec::new();
        for (first, count) in batches(items, group) {
            for job in &jobs {
                // The shader numbers its patches from the first of the held rows.
                let job = Job { bound_rows: Some(first..first + count), ..job.clone() };
                passes.push(Pass { job, entries: first..first + count });
            }
        }
        Ok(passes)
    }
}
