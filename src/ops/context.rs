//! What an op is given to work with, besides the values of its parameters.

use std::fmt::{self, Display};
use std::path::PathBuf;

use glam::BVec2;

use crate::automata::Suffix;
use crate::base::{Key, Result, Warning};
use crate::compute::{Executor, Field, Kernel};
use crate::ops::{Source, State};

/// What all of a recipe's steps on cells say about rules and edges. It is gathered before any step runs, because a
/// pattern is read and placed before the step that runs it.
#[derive(Clone)]
pub struct CellSettings {
    /// For x and y, whether every step takes the cells to end at the grid's edges, and not to go on beyond them.
    pub ends: BVec2,
    /// The first suffix, such as `:T40,20`, that a step's rule has. It gives the grid's size and edges.
    pub grid: Option<Suffix>,
    /// Whether any step names a rule.
    pub names_rule: bool,
    /// The folders that hold the recipe's pattern files, which are searched first for a rule file.
    pub pattern_folders: Vec<PathBuf>,
    /// The folders that steps name in their parameter `rules`, which are searched next.
    pub rule_folders: Vec<PathBuf>,
}

impl CellSettings {
    /// The settings of a recipe with no step on cells.
    pub const NONE: &Self = &Self {
        ends: BVec2::TRUE,
        grid: None,
        names_rule: false,
        pattern_folders: Vec::new(),
        rule_folders: Vec::new(),
    };

    /// Whether any step that ran under `earlier` does the same under these settings. The folders decide which rule it
    /// finds, and the rest only whether a pattern is refused.
    pub fn runs_all_that_ran_under(&self, earlier: &Self) -> bool {
        self.pattern_folders == earlier.pattern_folders
            && self.rule_folders == earlier.rule_folders
            && (self.names_rule || !earlier.names_rule)
            && !(self.ends & !earlier.ends).any()
    }
}

/// What a step takes from its recipe.
pub struct Setup<'a> {
    /// The recipe's seed.
    pub seed: u64,
    /// Where the step's own random numbers start: a hash of the seed, the op's name and the step's variant.
    pub key: Key,
    /// Where the step's files are read from.
    pub source: &'a Source,
    pub cell_settings: &'a CellSettings,
}

/// How a message names a step: as `step 3 (smooth)`, or as `smooth` if it is in no recipe.
#[derive(Clone, Copy)]
pub struct StepTitle {
    pub op: &'static str,
    /// The step's number in its recipe, from 1.
    pub number: Option<usize>,
    /// Whether the op is that of a step inside the part which the numbered step uses.
    pub is_in_part: bool,
}

impl Display for StepTitle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let within = if self.is_in_part { ", in its part" } else { "" };
        match self.number {
            Some(number) => write!(formatter, "step {number} ({}{within})", self.op),
            None => formatter.write_str(self.op),
        }
    }
}

/// All that a running op can reach. Ops call it `cx`.
pub struct Context<'a> {
    pub executor: &'a mut Executor,
    pub state: &'a mut State,
    pub step: Setup<'a>,
    /// The field that a step on heights works on.
    pub field: &'a str,
    /// The weights of the step's mask, from 0 to 1. The world applies them afterwards to the fields that the op writes.
    pub weights: Option<&'a Field>,
    /// The recipe's sea level. An op that uses it says so in its effects.
    pub sea_level: Option<f64>,
    pub title: StepTitle,
    /// Whether the step has run before, and is now following a later change of the ground or the water.
    pub is_laid_again: bool,
}

impl Context<'_> {
    /// Records a warning, with the step's title before its message.
    pub fn warn(&mut self, warning: Warning) {
        self.warn_untitled(warning.at(self.title));
    }

    /// Records a warning whose message needs no title, because it names its own file or subject.
    pub fn warn_untitled(&mut self, warning: Warning) {
        self.state.add_warning(warning.about_step(self.title.number));
    }

    /// A copy of the step's own field as it is now. It takes no memory until the step changes the field.
    pub fn before(&self) -> Field {
        self.state.fields()[self.field].clone()
    }

    /// Runs a kernel on the step's own field.
    pub async fn run(&mut self, kernel: &impl Kernel, inputs: &[&Field]) -> Result<()> {
        self.executor.run(kernel, inputs, &mut self.state.fields_mut()[self.field]).await
    }

    /// Runs a kernel to make a new field of the grid's size, which is no part of the world.
    pub async fn make(&mut self, kernel: &impl Kernel, inputs: &[&Field]) -> Result<Field> {
        self.executor.make(kernel, inputs, self.state.size()).await
    }

    /// Runs a kernel that reads no other field on the field of this name.
    pub async fn update(&mut self, name: &str, kernel: &impl Kernel) -> Result<()> {
        self.executor.run(kernel, &[], &mut self.state.fields_mut()[name]).await
    }

    /// Takes the field of this name through `total` passes of a kernel that reads its neighbours, by ping-pong between two
    /// buffers. `kernel` makes the kernel that takes a given number of passes at once.
    pub async fn iterate<K: Kernel>(
        &mut self,
        name: &str,
        total: u32,
        kernel: impl Fn(u32) -> K,
    ) -> Result<()> {
        self.executor.iterate(&mut self.state.fields_mut()[name], total, kernel).await
    }
}
