//! Taking tiles some generations on.
//!
//! A *round* is one pass over a list of tiles, from one pool to the other: see [`Board`](super::Board). A
//! [`Stepper`] chooses the *method* by which a rule's rounds are run. Each method has a GPU kernel and a CPU
//! *twin*, which give the same cells.
//!
//! | method | runs | how |
//! |---|---|---|
//! | `bitwise` | rules on the nearest neighbours, and small rule files | logic gates on 32 cells at a time |
//! | `lookup` | large rule files | a walk down a decision tree for each cell |
//! | `sums` | Larger than Life | running sums |
//!
//! A kernel reads a tile and a *halo* of the cells around it. A wide halo lets it take several generations in
//! one round, and their number is the round's *depth*.

mod bitwise;
mod circuit;
pub mod gates;
mod item;
mod lookup;
mod round;
mod sums;
mod ternary;

use std::ops::Range;
use std::sync::Arc;

use glam::IVec2;

use item::WorkChunk;
pub use item::{TileReport, WorkItem};
pub use round::{Round, SeamCopy};

use super::Automaton;
use super::rule::Family;
use super::tile_map::{TILE_SIDE, planes_for};
use crate::base::{Result, Size, refuse};
use crate::compute::gpu::Job;
use crate::compute::{Backend, uniform};

/// How a tile's cells lie in its words: bit plane by bit plane, then in columns a word wide, then row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileLayout {
    /// The tile's side in cells: a power of two, from 32.
    pub side: usize,
    /// The number of bit planes.
    pub planes: usize,
}

impl TileLayout {
    /// The number of words in one bit plane of a tile.
    pub fn plane_words(self) -> usize {
        self.side * self.side / 32
    }

    /// The number of words in a tile.
    pub fn tile_words(self) -> usize {
        self.planes * self.plane_words()
    }

    /// The index of the word that holds one of the tile's cells, in its first bit plane.
    #[inline(always)]
    pub fn word(self, x: usize, y: usize) -> usize {
        x / 32 * self.side + y
    }
}

uniform! {
    /// What every kernel is told of a round. `side` and `planes` are the tiles' layout. `is_walled` says that
    /// the grid ends in walls, and `outside` is a word of the first bit plane beyond them. Only a GPU reads `grid`
    /// and `written_pool`, which `common/round.wgsl` describes.
    #[derive(Clone, Copy)]
    pub struct RoundParams { side: u32, planes: u32, generations: u32, outside: u32, grid: IVec2, written_pool: u32 }
        + { states: u32, is_walled: bool }
}

/// One of a GPU's kernels, and the entries of a list that it takes if the list has so many.
pub struct Pass {
    /// The kernel, whose rows are the entries: see [`Job::over_entries`].
    pub job: Job,
    pub entries: Range<u32>,
}

/// A way to step tiles under one rule, on either backend.
trait Method: Send + Sync {
    /// The most generations that it takes in one round.
    fn depth(&self) -> u32 {
        1
    }

    /// Whether its GPU kernels save time on the rows of a tile that are not stale.
    fn skips_rows_on_gpu(&self) -> bool {
        false
    }

    /// Roughly the nanoseconds that the twin takes over a tile, by which work is split among threads.
    fn cost(&self) -> usize;

    /// Steps some tiles on this thread.
    fn cpu(&self, params: RoundParams, chunk: &mut WorkChunk);

    /// The passes that step up to so many `items`, in a round of any length. `job` has both pools and the records,
    /// and the method gives it its shader.
    fn gpu(&self, params: RoundParams, items: u32, job: Job) -> Result<Vec<Pass>>;
}

/// An automaton, made ready for one grid and one backend.
pub struct Stepper {
    pub automaton: Automaton,
    pub size: Size,
    pub layout: TileLayout,
    /// The method for each generation, taken in turn. There are two only for some rules with birth on 0
    /// neighbours: see [`LocalRule::against_background`](super::rule::LocalRule::against_background).
    methods: Vec<Box<dyn Method>>,
}

impl Stepper {
    /// Refuses an automaton whose rule cannot run on its surface at this size.
    pub fn check(Automaton { rule, topology }: &Automaton, size: Size) -> Result<()> {
        let range = rule.range();
        let shortest = topology.area(size).extent().min_element();
        let is_local_of_two_states = matches!(rule.family, Family::Local(_)) && rule.states == 2;
        if topology.is_unbounded() && !rule.is_quiescent() && !is_local_of_two_states {
            refuse!("under {rule} empty space comes alive, so it needs a grid with edges");
        } else if range > 1 && topology.is_twisted() {
            refuse!("Larger than Life runs on a plane or a torus, and on no twisted surface");
        } else if topology.is_joined() && shortest < 2 * i64::from(range) {
            refuse!(
                "a torus must be at least twice the range, {} cells each way, and this is {size}",
                2 * range
            );
        }
        topology.check_fits(size)
    }

    pub fn new(automaton: &Automaton, size: Size, backend: &Backend) -> Result<Arc<Self>> {
        Self::check(automaton, size)?;
        let Automaton { rule, topology } = automaton;
        let mut layout = TileLayout { side: TILE_SIDE, planes: planes_for(rule.states) };
        let methods: Vec<Box<dyn Method>> = match &rule.family {
            Family::Local(local) => {
                let phases =
                    if topology.is_unbounded() { local.against_background() } else { vec![local.clone()] };
                let phase = |local| {
                    let circuit = circuit::of_local(local, rule.states);
                    Box::new(bitwise::Bitwise::new(circuit, local.life_like(), backend)) as Box<dyn Method>
                };
                phases.iter().map(phase).collect()
            }
            Family::Tree(tree) => match circuit::of_tree(tree) {
                Some(circuit) => vec![Box::new(bitwise::Bitwise::new(circuit, None, backend))],
                None => vec![Box::new(lookup::Lookup::new(tree, backend))],
            },
            Family::Large(large) => {
                layout.side = sums::tile_side(large, topology.area(size));
                vec![Box::new(sums::RunningSums::new(large, layout, backend))]
            }
        };
        Ok(Self { automaton: automaton.clone(), size, layout, methods }.into())
    }

    /// The number of methods, which generations take in turn.
    pub fn method_count(&self) -> usize {
        self.methods.len()
    }

    /// Whether the GPU kernels save time on the rows of a tile that are not stale.
    pub fn skips_rows_on_gpu(&self) -> bool {
        self.methods[0].skips_rows_on_gpu()
    }

    /// The number of the method for a round that starts from this generation.
    pub fn method_at(&self, generation: u64) -> usize {
        (generation % self.methods.len() as u64) as usize
    }

    /// What the kernels are told of a round of so many generations.
    pub fn round_params(&self, generations: u32, written_pool: usize) -> RoundParams {
        let Automaton { rule, topology } = &self.automaton;
        RoundParams {
            side: self.layout.side as u32,
            planes: self.layout.planes as u32,
            generations,
            outside: if topology.has_live_edges() { u32::MAX } else { 0 },
            grid: IVec2::select(topology.ends, self.size.sides().as_ivec2(), IVec2::ZERO),
            written_pool: written_pool as u32,
            states: rule.states,
            is_walled: topology.ends.any() && !topology.is_joined(),
        }
    }

    /// The passes by which the method with this number steps up to so many `items` on a GPU. `job` has both pools and
    /// the records. The caller gives each pass its list, and the parameters of its round.
    pub fn passes(&self, method: usize, items: u32, job: Job) -> Result<Vec<Pass>> {
        self.methods[method].gpu(self.round_params(self.depth(), 0), items, job)
    }

    /// The number of tiles along each axis that hold any of the grid's cells.
    pub fn grid_tiles(&self) -> IVec2 {
        self.size.sides().map(|cells| cells.div_ceil(self.layout.side as u32)).as_ivec2()
    }

    /// The number of tiles along each axis that are wholly on the grid.
    pub fn whole_tiles(&self) -> IVec2 {
        (self.size.sides() / self.layout.side as u32).as_ivec2()
    }

    /// How many tiles in from the border a cell may be born with no live cell near it: beside a live wall, or
    /// anywhere under a rule by which empty space comes alive.
    pub fn spontaneous_depth(&self) -> i32 {
        let Automaton { rule, topology } = &self.automaton;
        if !rule.is_quiescent() && !topology.is_unbounded() {
            i32::MAX
        } else if topology.has_live_edges() {
            // The last tile may be a sliver, so a wall may reach the one before it too.
            2
        } else {
            0
        }
    }

    /// The most generations in a round.
    pub fn depth(&self) -> u32 {
        if self.methods.len() > 1 || self.automaton.topology.is_twisted() {
            1
        } else {
            self.methods[0].depth()
        }
    }
}
