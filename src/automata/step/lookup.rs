//! The look-up method, which walks a rule's decision tree once for each cell. It runs the rules that are too
//! large for a circuit. The shader is `automata/lookup.wgsl`, and its CPU twin is here.

use fearless_simd::prelude::*;

use super::{Method, Pass, RoundParams, TileLayout, WorkChunk, WorkItem};
use crate::automata::rule::Tree;
use crate::base::Result;
use crate::compute::gpu::{GpuGrid, Job, PipelineKey};
use crate::compute::{Backend, Shader, shader, vectorised, wgsl_constant};

const SHADER: Shader = shader!("automata/lookup");
/// The index at which the nodes start in the uploaded tree, after its header.
const FIRST_NODE: usize = wgsl_constant!("automata/lookup", FIRST_NODE) as usize;
/// Roughly the nanoseconds that the twin takes over a tile.
const CPU_COST: usize = 2000;
/// Roughly the work of one tile on a GPU, by which long dispatches are split.
const GPU_WORK: u64 = 10_000;

/// A decision tree, made ready for one backend.
pub struct Lookup {
    tree: Tree,
    /// Whether an empty region stays empty, so that it can be skipped.
    is_quiescent: bool,
    /// The tree on the GPU, if there is one, in the form that `lookup.wgsl` describes.
    uploaded: Option<GpuGrid>,
}

/// The state of each cell of a tile and of a border one cell wide around it, row by row.
type States = [[u8; 34]; 34];

impl Lookup {
    pub fn new(tree: &Tree, backend: &Backend) -> Self {
        let mut words = vec![tree.root, tree.cells.len() as u32];
        words.extend(tree.cells.iter().map(|cell| *cell as u32));
        words.resize(FIRST_NODE, 0);
        words.extend(&tree.nodes);
        let uploaded = backend.gpu().map(|gpu| GpuGrid::from_words(gpu, "tree", &words));
        Self { tree: tree.clone(), is_quiescent: tree.next([0; 9]) == 0, uploaded }
    }

    /// Writes the next states of an item's stale cells into `new`, which has the tile's rows for each bit
    /// plane.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, around: &States, item: &WorkItem, new: &mut [[u32; 32]]) {
        let Tree { cells, nodes, root, .. } = &self.tree;
        let columns = item.stale[0] as usize..item.stale[2] as usize;
        let stale = u32::MAX >> (32 - columns.len()) << columns.start;
        for y in item.stale_rows() {
            // The node that each cell of the row has reached. After the last level it is the cell's next state.
            let mut reached = [0; 32];
            if !self.is_quiescent || around[y..y + 3] != [[0; 34]; 3] {
                reached = [*root; 32];
                // The whole row goes down a level at a time, so that no read waits for the one before.
                for cell in cells {
                    let states = &around[y + cell / 3][cell % 3 + columns.start..];
                    for (node, state) in reached[columns.clone()].iter_mut().zip(states) {
                        *node = nodes[*node as usize + usize::from(*state)];
                    }
                }
            }
            for (plane, words) in new.iter_mut().enumerate() {
                let mut clear = 0;
                for x in (0..32).step_by(S::u32s::LEN) {
                    let states = S::u32s::from_slice(simd, &reached[x..][..S::u32s::LEN]);
                    clear |= ((states & 1 << plane).simd_eq(0).to_bitmask() as u32) << x;
                }
                words[y] = words[y] & !stale | !clear & stale;
            }
        }
    }
}

/// Spreads eight bits over eight bytes: byte n is 1 if bit n is set, and otherwise 0.
#[inline(always)]
fn spread(bits: u8) -> u64 {
    let picked = (u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
    ((picked + 0x7f7f_7f7f_7f7f_7f7f) >> 7) & 0x0101_0101_0101_0101
}

/// Unpacks an item's bit planes into a byte for each cell. It fills only the rows that the stale ones read.
#[inline(always)]
fn unpack(params: RoundParams, item: &WorkItem, source: &[[u32; 32]], around: &mut States) {
    let planes = params.planes as usize;
    let columns = u64::from(item.columns(-1)) | u64::from(item.columns(31)) << 32;
    for row in item.stale_rows().start..item.stale_rows().end + 2 {
        let tiles = &item.neighbours[3 * row.div_ceil(32)..];
        let inside = if !params.is_walled {
            u64::MAX
        } else if item.has_row(row as i32 - 1) {
            columns
        } else {
            0
        };
        let mut states = [0u64; 5];
        for plane in 0..planes {
            let word =
                |column: usize| u64::from(source[tiles[column] as usize * planes + plane][(row + 31) % 32]);
            let outside = if plane == 0 && params.outside != 0 { !inside } else { 0 };
            let bits = (word(0) >> 31 | word(1) << 1 | word(2) << 33) & inside | outside;
            for (eight, byte) in states.iter_mut().zip(bits.to_le_bytes()) {
                *eight |= spread(byte) << plane;
            }
        }
        around[row].copy_from_slice(&states.map(u64::to_le_bytes).as_flattened()[..34]);
    }
}

impl Method for Lookup {
    fn cost(&self) -> usize {
        CPU_COST
    }

    fn cpu(&self, params: RoundParams, chunk: &mut WorkChunk) {
        let layout = TileLayout { side: 32, planes: params.planes as usize };
        let new = &mut [[0; 32]; 8][..layout.planes];
        let mut around = [[0; 34]; 34];
        for (index, item) in chunk.items.iter().enumerate() {
            new.as_flattened_mut().copy_from_slice(chunk.old(layout, index));
            unpack(params, item, chunk.source.as_chunks().0, &mut around);
            vectorised!(simd => self.step(simd, &around, item, new));
            vectorised!(simd => chunk.commit(simd, layout, index, new.as_flattened_mut()));
        }
    }

    fn gpu(&self, params: RoundParams, items: u32, mut job: Job) -> Result<Vec<Pass>> {
        job.key = PipelineKey::new(SHADER, "look_up");
        job.inputs.extend(self.uploaded.clone());
        let job = job.constant("WALLED", params.is_walled.into()).over_entries(items, 32, GPU_WORK);
        Ok(vec![Pass { job, entries: 0..items }])
    }
}
