//! Larger than Life. A cell's count is a few entries of a table of running sums: four for a square and eight for a
//! diamond, whatever the range. A disc takes two for each step in its outline.

mod twin;

use std::collections::BTreeMap;

use super::{Layout, Method, Part, RoundParams};
use crate::automata::Area;
use crate::automata::rule::{Large, Shape};
use crate::base::{Result, refuse, runs};
use crate::compute::gpu::{Command, Job, PipelineKey, Plane};
use crate::compute::{Backend, Shader, shader};

const SHADER: Shader = shader!("automata/sums");
const MOST_SCRATCH_BYTES: u64 = 64 << 20;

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
    /// Where each entry is in the table for the tile's first cell, and 1 or -1. The signs alternate.
    taps: Vec<[u32; 2]>,
    /// Whether every count fits 16 bits.
    is_narrow: bool,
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
        let (plus, minus): (Vec<_>, Vec<_>) = taps(large).into_iter().partition(|(_, sign)| *sign > 0);
        let pairs = plus.into_iter().zip(minus).flat_map(<[_; 2]>::from);
        let taps = Vec::from_iter(pairs.map(|(at, sign)| [place(at) as u32, sign as u32]));
        let head = [large.birth, large.survival, [large.range, taps.len() as u32]];
        let uploaded =
            backend.gpu().map(|gpu| Plane::holding(gpu, "taps", [&head[..], &taps].concat().as_flattened()));
        Self {
            large: large.clone(),
            layout,
            halo,
            patch,
            taps,
            is_narrow: large.cells() < u16::MAX.into(),
            uploaded,
        }
    }
}

impl Method for Sums {
    fn cost(&self) -> usize {
        self.layout.side.pow(2) * (8 + self.taps.len()) / 32
    }

    fn cpu(&self, params: RoundParams, part: &mut Part) {
        twin::run(self, params, part);
    }

    fn gpu(&self, params: RoundParams, items: u32, mut job: Job) -> Result<Vec<Command>> {
        let [words, rows] = self.patch.map(|side| side as u32);
        let is_square = self.large.shape == Shape::Square;
        let bytes = 4 * u64::from(words * rows * if is_square { 2 } else { 2 + 32 });
        let group = (job.gpu.limits.max_storage_buffer_binding_size.min(MOST_SCRATCH_BYTES) / bytes) as u32;
        if group == 0 {
            refuse!(
                "a range of {} is too much for {}: use the CPU backend",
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
