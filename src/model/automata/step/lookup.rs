//! Running a rule that is too large for a circuit, by walking its tree for each cell.

use super::{Item, Keep, Method, RoundParams};
use crate::base::Result;
use crate::compute::gpu::{Command, Job, PipelineKey, Plane};
use crate::compute::{Backend, Shader, shader, vectorised};
use crate::model::automata::rule::Tree;

const SHADER: Shader = shader!("automata/lookup", "common/band", "automata/round");

pub struct Lookup {
    tree: Tree,
    is_quiescent: bool,
    /// As `lookup.wgsl` reads it.
    uploaded: Option<Plane>,
}

/// A tile's states, and those of the cells around it.
type States = [[u8; 34]; 34];

impl Lookup {
    pub fn new(tree: &Tree, backend: &Backend) -> Self {
        let mut words = vec![tree.root, tree.cells.len() as u32];
        words.extend((0..9).map(|level| tree.cells.get(level).map_or(0, |cell| *cell as u32)));
        words.extend(&tree.nodes);
        let uploaded = backend.gpu().map(|gpu| Plane::holding(gpu, "tree", &words));
        Self { tree: tree.clone(), is_quiescent: tree.next([0; 9]) == 0, uploaded }
    }

    #[inline(always)]
    fn step(&self, around: &States, new: &mut [[u32; 32]]) {
        let Tree { cells, nodes, root, .. } = &self.tree;
        let is_empty = around.each_ref().map(|row| self.is_quiescent && *row == [0; 34]);
        for y in 0..32 {
            let mut reached = [0; 32];
            if is_empty[y..y + 3] != [true; 3] {
                reached = [*root; 32];
                // A level at a time, so that no read waits for the one before.
                for cell in cells {
                    for (node, state) in reached.iter_mut().zip(&around[y + cell / 3][cell % 3..]) {
                        *node = nodes[*node as usize + usize::from(*state)];
                    }
                }
            }
            for (plane, words) in new.iter_mut().enumerate() {
                words[y] = 0;
                for (x, state) in reached.iter().enumerate() {
                    words[y] |= (state >> plane & 1) << x;
                }
            }
        }
    }
}

#[inline(always)]
fn unpack(params: RoundParams, item: &Item, source: &[[u32; 32]]) -> States {
    let planes = params.planes as usize;
    let mut around = [[0; 34]; 34];
    for (y, states) in (-1..).zip(&mut around) {
        let tiles = &item.around[3 * ((y + 32) as usize / 32)..];
        let inside = u64::from(item.columns(-1)) | u64::from(item.columns(31)) << 32;
        let inside = if !params.is_walled {
            u64::MAX
        } else if item.has_row(y) {
            inside
        } else {
            0
        };
        for plane in 0..planes {
            let word =
                |column: usize| u64::from(source[tiles[column] as usize * planes + plane][y as usize % 32]);
            let outside = if plane == 0 && params.outside != 0 { !inside } else { 0 };
            let bits = (word(0) >> 31 | word(1) << 1 | word(2) << 33) & inside | outside;
            for (x, state) in states.iter_mut().enumerate() {
                *state |= ((bits >> x & 1) as u8) << plane;
            }
        }
    }
    around
}

impl Method for Lookup {
    fn cost(&self) -> usize {
        5000
    }

    fn cpu(&self, params: RoundParams, items: &[Item], source: &[u32], keep: Keep) {
        let new = &mut [[0; 32]; 8][..params.planes as usize];
        for (index, item) in items.iter().enumerate() {
            vectorised!(_ => self.step(&unpack(params, item, source.as_chunks().0), new));
            keep(index, new.as_flattened_mut());
        }
    }

    fn gpu(&self, params: RoundParams, items: u32, mut job: Job) -> Result<Vec<Command>> {
        job.key = PipelineKey::new(SHADER, "look_up");
        job.inputs.extend(self.uploaded.clone());
        Ok(job.constant("WALLED", params.is_walled.into()).entries(0..items, 32, 10_000)?.collect())
    }
}
