//! Taking tiles some generations on.
//!
//! A [`Round`] is one pass over a list of tiles, from one pool to the other: see [`Board`](super::Board). A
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

use std::sync::Arc;

use item::WorkChunk;
pub use item::{TileReport, WorkItem};
pub use round::{Round, SeamCopy};

use super::Automaton;
use super::rule::Family;
use super::tile_map::{TILE_SIDE, planes_for};
use crate::base::{Result, Size, refuse};
use crate::compute::gpu::{Command, Job};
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
    /// the grid ends in walls, and `outside` is a word of the first bit plane beyond them.
    #[derive(Clone, Copy)]
    pub struct RoundParams { side: u32, planes: u32, generations: u32, outside: u32 } + { states: u32, is_walled: bool }
}

/// A way to step tiles under one rule, on either backend.
trait Method: Send + Sync {
    /// The most generations that it takes in one round.
    fn depth(&self) -> u32 {
        1
    }

    /// Roughly the nanoseconds that the twin takes over a tile, by which work is split among threads.
    fn cost(&self) -> usize;

    /// Steps some tiles on this thread.
    fn cpu(&self, params: RoundParams, chunk: &mut WorkChunk);

    /// The commands that step so many `items`. `job` has the items, both pools and the reports, and the
    /// method gives it its shader.
    fn gpu(&self, params: RoundParams, items: u32, job: Job) -> Result<Vec<Command>>;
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

    /// The most generations in a round.
    pub fn depth(&self) -> u32 {
        if self.methods.len() > 1 || self.automaton.topology.is_twisted() {
            1
        } else {
            self.methods[0].depth()
        }
    }
}
