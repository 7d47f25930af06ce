//! Running an automaton.

mod activity;
mod kernel;
mod rule_search;
mod run;
mod tiles;

use std::path::PathBuf;

pub use activity::is_worth_tiles;
pub use kernel::Advance;
pub use rule_search::rule_folders;
pub use run::{evolve, on_grid};

use crate::automata::step::Stepper;
use crate::automata::{Automaton, Edges, Rule, RuleName, Topology};
use crate::ops::prelude::*;
use crate::params::{Kind, Param};

pub const MOST_GENERATIONS: u32 = 1_000_000_000;

params! {
    /// Runs Conway's Life, or any other of Golly's automata. Its rule and edges default to those of the `life` or `pattern` step before it.
    pub struct Life {
        /// generations to run
        steps: Stated<u32> = 1, in 0..=MOST_GENERATIONS;
        /// as B36/S23, B2-a/S12, B2/S34H, 345/2/4 or R5,C0,M1,S34..58,B34..45,NM; a name such as HighLife or WireWorld; or a .rule file's. A suffix such as :K40*,20 gives the grid
        rule: Stated<RuleName> = RuleName::default();
        /// what lies beyond the grid; with none it is a window on an unbounded plane
        edges: Stated<Edges> = Edges::Wrap;
        /// false passes over earlier life steps, so that rule and edges default to the pattern's, or to Life on a torus
        inherit: bool = true;
        /// a folder of .rule files
        rules: Option<PathBuf>;
        /// mirror sets heights to 1 on live cells and 0 elsewhere
        heights: Follow = Follow::Mirror;
    }
}

impl Life {
    fn stated_rule(&self, step: &Setup) -> Result<Option<Rule>> {
        let find = || self.rule.value.find(&step.source.files, &rule_folders(step, self));
        self.rule.is_stated.then(|| step.source.load(find).map(|rule| Rule::clone(&rule))).transpose()
    }

    fn stated_topology(&self) -> Option<Topology> {
        let edges = self.edges.is_stated.then(|| self.edges.value.into());
        self.rule.value.suffix.map(|suffix| suffix.topology).or(edges)
    }

    /// The rule and edges that this step takes where it gives none.
    fn defaults<'a>(&self, history: &'a History) -> &'a Automaton {
        if self.inherit { &history.defaults } else { &history.original }
    }

    pub fn automaton(&self, step: &Setup, history: &History) -> Result<Automaton> {
        let defaults = self.defaults(history);
        Ok(Automaton {
            rule: self.stated_rule(step)?.unwrap_or_else(|| defaults.rule.clone()),
            topology: self.stated_topology().unwrap_or(defaults.topology),
        })
    }
}

/// The `rules` that a saved step needs, if it has none and its rule came from a file.
pub fn found_folder(given: &Option<PathBuf>, rule: Option<&Rule>, source: &Source) -> Option<PathBuf> {
    let found = |folder: &PathBuf| match folder.is_absolute() {
        true => Some(folder.clone()),
        false => source.files.relative(folder, &source.folder).map(Into::into),
    };
    given.clone().or_else(|| found(rule?.folder.as_ref()?))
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
        match self.rule.value.suffix {
            Some(suffix) if self.edges.is_stated && suffix.topology != self.edges.value.into() => {
                refuse!(
                    "the rule's `{suffix}` and edges both say what lies beyond the grid: give one of them"
                )
            }
            _ => Ok(()),
        }
    }

    fn prepare(&self, step: &Setup, planned: &Planned) -> Result<()> {
        let size = planned.size;
        if let Some(suffix) = self.rule.value.suffix.filter(|suffix| suffix.size(size) != size) {
            refuse!("the rule's `{suffix}` needs a size of {}, and the grid is {size}", suffix.size(size));
        }
        let stated = self.stated_rule(step)?.zip(self.stated_topology());
        stated.map_or(Ok(()), |(rule, topology)| Stepper::check(&Automaton { rule, topology }, size))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let length = Generations { count: self.steps.value, settles: false };
        let automaton = self.automaton(&cx.step, cx.state.automata().history())?;
        cx.state.automata_mut().history_mut().defaults = automaton.clone();
        if self.stated_topology().is_some_and(Topology::is_unbounded) {
            cx.state.automata_mut().history_mut().is_plane_assumed = false;
        }
        evolve(cx, automaton, length).await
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
            life.edges = edges.map_or(life.edges, Stated::new);
            if !life.rule.is_stated {
                life.rule = Stated::new(RuleName::new(
                    rule,
                    topology.suffix(state.size()).filter(|_| edges.is_none()),
                ));
            }
        })
    }
}

impl SetsUpCells for Life {
    fn add_cell_settings(&self, source: &Source, settings: &mut CellSettings) {
        settings.ends &= self.stated_topology().map_or(settings.ends, |topology| topology.ends);
        settings.grid = settings.grid.or(self.rule.value.suffix);
        settings.names_rule |= self.rule.is_stated;
        settings.rule_folders.extend(self.rules.iter().map(|folder| source.folder.join(folder)));
    }

    fn params_to_save(&self, source: &Source) -> Changes {
        self.changes(|life| {
            life.rules = found_folder(&self.rules, source.loaded::<Rule>().as_deref(), source)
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
