//! The op `life`, which runs Conway's Game of Life or any other cellular automaton.
//!
//! There are two engines, and they give the same cells:
//!
//! - *Life's kernel* steps the whole grid, with one bit for each cell. It runs only Life-like rules, which have two
//!   states and depend on the count of a cell's eight neighbours, and only on a grid with plain edges. [`kernel`]
//!   explains its method.
//! - A [`Board`](crate::automata::Board) of *tiles* steps only the regions that are changing. It runs every rule,
//!   and its cells may reach beyond the grid.
//!
//! [`run`] moves the cells between the two, and [`activity`] judges which is faster. This file works out the rule
//! and edges that a step takes, and [`rule_search`] says where rule files are looked for. `lookahead` lets a window run
//! the cells without waiting for the GPU.

mod activity;
mod kernel;
mod lookahead;
mod patches;
mod rule_search;
mod run;
mod twin;

use std::path::PathBuf;

pub use activity::Activity;
pub use kernel::Advance;
pub use lookahead::{FrameWork, Lookahead};
pub use rule_search::{rule_folders, rules_param_to_save};
pub use run::{evolve, for_life_kernel};

use crate::automata::step::Stepper;
use crate::automata::{Automaton, Edges, Rule, RuleName, Topology};
use crate::ops::prelude::*;
use crate::params::{Kind, Param};

/// The most generations that one step may run.
pub const MAX_GENERATIONS: u32 = 1_000_000_000;

params! {
    /// Runs Conway's Life, or any other of Golly's automata. Its rule and edges default to those of the `life` or
    /// `pattern` step before it.
    pub struct Life {
        /// the number of generations to run
        steps: Stated<u32> = 1, in 0..=MAX_GENERATIONS, as "Generations" in Number;
        /// a rule such as B36/S23, B2-a/S12, B2/S34H, 345/2/4 or R5,C0,M1,S34..58,B34..45,NM; a name such as HighLife
        /// or WireWorld; or the name of a .rule file. A suffix such as :K40*,20 gives the grid's size and edges
        rule: Stated<RuleName> = RuleName::default(), as "Rule";
        /// what lies beyond the grid; with none, the grid is a window on an unbounded plane
        edges: Stated<Edges> = Edges::Wrap, as "Edges";
        /// false ignores earlier life steps, so that rule and edges default to the pattern's, or else to Life on a torus
        inherit: bool = true, as "Follow earlier";
        /// a folder in which to look for .rule files
        rules: Option<PathBuf>, as "Rules folder";
        /// what happens to the heights: mirror sets them to 1 on live cells and 0 elsewhere, and keep leaves them
        heights: Follow = Follow::Mirror, as "Heights";
    }
}

impl Life {
    /// The rule that this step names, if it names one. A rule's file is read only once.
    fn stated_rule(&self, step: &Setup) -> Result<Option<Rule>> {
        if !self.rule.is_stated {
            return Ok(None);
        }
        let find = || self.rule.value.find(&step.source.files, &rule_folders(step, self));
        let rule = step.source.load(find).map_err(|error| error.about_parameter("rule"))?;
        Ok(Some(Rule::clone(&rule)))
    }

    /// The edges that this step gives, by its rule's suffix or else by `edges`.
    fn stated_topology(&self) -> Option<Topology> {
        match self.rule.value.suffix {
            Some(suffix) => Some(suffix.topology),
            None if self.edges.is_stated => Some(self.edges.value.into()),
            None => None,
        }
    }

    /// The rule and edges that this step takes where it gives none.
    fn defaults<'a>(&self, history: &'a History) -> &'a Automaton {
        if self.inherit { &history.defaults } else { &history.original }
    }

    /// The rule and edges that this step runs under, after the steps that `history` records.
    pub fn automaton(&self, step: &Setup, history: &History) -> Result<Automaton> {
        let defaults = self.defaults(history);
        Ok(Automaton {
            rule: self.stated_rule(step)?.unwrap_or_else(|| defaults.rule.clone()),
            topology: self.stated_topology().unwrap_or(defaults.topology),
        })
    }
}

impl Op for Life {
    fn effects(&self) -> Effects<'_> {
        Effects::on_cells(Change::Update, self.heights)
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities {
            editor_hints: Some(self),
            sets_up_cells: Some(self),
            keeps_file: Some(self),
            runs_generations: Some(self),
            ..Capabilities::default()
        }
    }

    fn check(&self) -> Result<()> {
        if let Some(suffix) = self.rule.value.suffix
            && self.edges.is_stated
            && suffix.topology != self.edges.value.into()
        {
            refuse!(about "edges":
                "the rule's `{suffix}` and edges both say what lies beyond the grid: give one of them");
        }
        Ok(())
    }

    fn prepare(&self, step: &Setup, planned: &Planned) -> Result<()> {
        let size = planned.size;
        if let Some(suffix) = self.rule.value.suffix {
            let needed = suffix.size(size);
            if needed != size {
                refuse!(about "rule": "the rule's `{suffix}` needs a size of {needed}, and the grid is {size}");
            }
        }
        // A rule or edges that come from earlier steps can be checked only when the step runs.
        if let Some(rule) = self.stated_rule(step)?
            && let Some(topology) = self.stated_topology()
        {
            Stepper::check(&Automaton { rule, topology }, size)
                .map_err(|error| error.about_parameter("rule"))?;
        }
        Ok(())
    }

    fn work(&self, points: f64) -> f64 {
        self.generations().work(points)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let automaton = self.automaton(&cx.step, cx.state.automata().history())?;
        cx.state.automata_mut().history_mut().defaults = automaton.clone();
        if self.stated_topology().is_some_and(Topology::is_unbounded) {
            cx.state.automata_mut().history_mut().is_plane_assumed = false;
        }
        evolve(cx, automaton, self.generations()).await
    }
}

impl EditorHints for Life {
    fn is_best_seen_flat(&self) -> bool {
        true
    }

    fn values_in_force(&self, state: &State) -> Changes {
        let Automaton { rule, topology } = self.defaults(state.automata().history());
        let edges = self.stated_topology().unwrap_or(*topology).edges();
        self.changes(|life| {
            if let Some(edges) = edges {
                life.edges = Stated::new(edges);
            }
            if !life.rule.is_stated {
                // A surface that `edges` has no word for can be shown only as the rule's suffix.
                let suffix = if edges.is_none() { topology.suffix(state.size()) } else { None };
                life.rule = Stated::new(RuleName::new(rule, suffix));
            }
        })
    }
}

impl SetsUpCells for Life {
    fn add_cell_settings(&self, source: &Source, settings: &mut CellSettings) {
        if let Some(topology) = self.stated_topology() {
            settings.ends &= topology.ends;
        }
        settings.grid = settings.grid.or(self.rule.value.suffix);
        settings.names_rule |= self.rule.is_stated;
        if let Some(folder) = &self.rules {
            settings.rule_folders.push(source.folder.join(folder));
        }
    }

    fn params_to_save(&self, source: &Source) -> Changes {
        self.changes(|life| {
            life.rules =
                rules_param_to_save(self.rules.as_deref(), source.loaded::<Rule>().as_deref(), source)
        })
    }
}

impl KeepsFile for Life {
    fn keeps_file_after_change(&self, changed: &Param) -> bool {
        !matches!(changed.kind, Kind::Rule | Kind::File)
    }
}

impl RunsGenerations for Life {
    fn generations(&self) -> Generations {
        Generations { count: self.steps.value, settles: false }
    }

    fn changes_to_run(&self, count: u32) -> Changes {
        self.changes(|life| life.steps = Stated::new(count))
    }
}
