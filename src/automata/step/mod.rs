//! Taking tiles some generations on. Each family has a kernel and a twin, which all read and write the same.

mod bitwise;
mod circuit;
pub mod gates;
mod item;
mod lookup;
mod round;
mod sums;
pub mod ternary;

use std::sync::Arc;

use item::Part;
pub use item::{Item, Report};
pub use round::{Round, Strip};

use super::Automaton;
use super::rule::Family;
use super::tile_map::{SIDE, planes_for};
use crate::base::{Result, Size, refuse};
use crate::compute::gpu::{Command, Job};
use crate::compute::{Backend, uniform};

/// How a tile's cells lie in its words: plane by plane, then in columns a word wide, then row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// A power of two, from 32.
    pub side: usize,
    pub planes: usize,
}

impl Layout {
    pub fn plane_words(self) -> usize {
        self.side * self.side / 32
    }

    pub fn tile_words(self) -> usize {
        self.planes * self.plane_words()
    }

    /// Of the word that holds a cell of the tile, in its first plane.
    #[inline(always)]
    pub fn word(self, x: usize, y: usize) -> usize {
        x / 32 * self.side + y
    }
}

uniform! {
    /// What every kernel is told of a round.
    #[derive(Clone, Copy)]
    pub struct RoundParams { side: u32, planes: u32, generations: u32, outside: u32 } + { states: u32, is_walled: bool }
}

trait Method: Send + Sync {
    /// The most generations that it takes at once.
    fn depth(&self) -> u32 {
        1
    }

    /// About the nanoseconds that the twin takes over a tile, by which work is shared out.
    fn cost(&self) -> usize;

    fn cpu(&self, params: RoundParams, part: &mut Part);

    /// `job` has the items, both pools and the reports, and lacks its shader.
    fn gpu(&self, params: RoundParams, items: u32, job: Job) -> Result<Vec<Command>>;
}

/// An automaton, made ready for one grid and one backend.
pub struct Stepper {
    pub automaton: Automaton,
    pub size: Size,
    pub layout: Layout,
    /// Taken in turn, by the generation.
    methods: Vec<Box<dyn Method>>,
}

impl Stepper {
    /// Refuses a rule that cannot run on that surface.
    pub fn check(Automaton { rule, topology }: &Automaton, size: Size) -> Result<()> {
        let range = rule.range();
        let shortest = topology.area(size).extent().min_element();
        let is_life_like = matches!(rule.family, Family::Local(_)) && rule.states == 2;
        if topology.is_unbounded() && !rule.is_quiescent() && !is_life_like {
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
        let mut layout = Layout { side: SIDE, planes: planes_for(rule.states) };
        let methods = match &rule.family {
            Family::Local(local) => {
                let phases =
                    if topology.is_unbounded() { local.against_background() } else { vec![local.clone()] };
                let phase = |local| {
                    let circuit = circuit::of_local(local, rule.states);
                    Box::new(bitwise::Bitwise::new(circuit, local.life_like(), backend)) as Box<dyn Method>
                };
                phases.iter().map(phase).collect()
            }
            Family::Tree(tree) => vec![match circuit::of_tree(tree) {
                Some(circuit) => Box::new(bitwise::Bitwise::new(circuit, None, backend)) as Box<dyn Method>,
                None => Box::new(lookup::Lookup::new(tree, backend)),
            }],
            Family::Large(large) => {
                layout.side = sums::side(large, topology.area(size));
                vec![Box::new(sums::Sums::new(large, layout, backend)) as Box<dyn Method>]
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
