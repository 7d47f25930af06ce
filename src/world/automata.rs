//! The steps on cells: patterns, and automata that stop when they settle or warn when they reach the border.

use super::{Grids, World};
use crate::kernels::{Automaton, Density, runs};
use crate::pattern::Pattern;
use crate::random::Key;
use crate::recipe::{Edges, Op, Rule};
use crate::{Dungeon, Result, Size, Step};

/// The most generations of a `settle` that gives no `steps`.
const SETTLING_STEPS: u32 = 1000;

/// What the cells have been through.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lineage {
    pub generation: u64,
    /// The rule and edges that they last ran under.
    pub latest: Automaton,
    /// What `life` takes where it says nothing.
    pub defaults: Automaton,
    /// For a pattern from an unbounded file, the generations for which it cannot reach the border.
    grace: Option<u32>,
}

impl Lineage {
    /// The rule and edges of an `islands` or `life` step.
    pub fn automaton(&self, Step { values, declaration, .. }: &Step) -> Automaton {
        if declaration.op != Op::Life {
            return Automaton {
                rule: Rule::islands(values.whole("death_limit"), values.whole("birth_limit")),
                edges: values.edges(),
            };
        }
        Automaton {
            rule: if values.has("rule") { values.rule() } else { self.defaults.rule },
            edges: if values.has("edges") { values.edges() } else { self.defaults.edges },
        }
    }
}

impl World {
    pub(super) fn sow(&mut self, key: Key, density: f64) -> Result<()> {
        self.lineage = Lineage::default();
        self.grids.kernels().seed_cells(key, Density::new(density))
    }

    pub(super) fn stamp(&mut self, step: &Step, key: Key) -> Result<()> {
        let (pattern, mode) = (Pattern::of(step)?, step.values.choice("mode"));
        let ([left, top], pitch) = (pattern.place(step, self.size)?, self.size.words_per_row());
        if mode == "replace" {
            self.sow(key, 0.0)?;
            self.lineage.generation = pattern.generation();
            self.lineage.defaults.edges = Edges::Dead;
            self.lineage.grace = pattern.edges().is_none().then_some(0);
        }
        let Lineage { latest, defaults, grace, .. } = &mut self.lineage;
        if mode == "replace" || (mode == "add" && pattern.rule().is_some()) {
            *defaults = Automaton {
                rule: pattern.rule().unwrap_or(defaults.rule),
                edges: pattern.edges().unwrap_or(defaults.edges),
            };
            *latest = *defaults;
        }
        *grace = grace.map(|_| 0);
        runs(pattern.extent().y as u32, self.size.rows_per_transfer()).try_for_each(|(done, count)| {
            self.monitor.check()?;
            self.grids.kernels().stamp(
                &pattern.rows_at(done..done + count, left, pitch),
                top + done,
                mode == "erase",
            )
        })
    }

    pub(super) fn evolve(&mut self, step: &Step) -> Result<()> {
        let (automaton, settles) =
            (self.lineage.automaton(step), step.is(Op::Islands) && step.values.flag("settle"));
        let total =
            if settles && !step.values.has("steps") { SETTLING_STEPS } else { step.values.whole("steps") };
        self.lineage.latest = automaton;
        // A step that names its edges means them.
        if step.values.has("edges") || settles {
            self.lineage.grace = None;
        }
        let mut left = total;
        while left > 0 {
            // Powers of two keep down the number of kernels that are compiled.
            let most = self.grace()?.map_or(if settles { 2 } else { left }, |grace| 1 << grace.ilog2());
            let count = most.min(left);
            self.monitor.within(total - left..total - left + count, total, || {
                self.grids.kernels().life(automaton, count)
            })?;
            left -= count;
            self.lineage.generation = self.lineage.generation.saturating_add(count.into());
            self.lineage.grace = self.lineage.grace.map(|grace| grace - count);
            if settles && !self.grids.kernels().watch()?.differs {
                return Ok(());
            }
        }
        if settles {
            self.warnings.push(format!("the islands had not settled after {total} steps"));
        }
        self.grace().map(drop)
    }

    /// Grows a cave's rock on a grid of its own.
    pub(super) fn cave(&self, step: &Step, key: Key) -> Result<Dungeon> {
        let values = &step.values;
        let mut grids = Grids::new(
            &self.backend,
            Size { width: values.whole("width"), height: values.whole("height") },
            &self.monitor,
        )?;
        let (kernels, rule) =
            (grids.kernels(), Rule::islands(values.whole("death_limit"), values.whole("birth_limit")));
        kernels.seed_cells(key, Density::new(values.real("density")))?;
        kernels.life(Automaton { rule, edges: Edges::Alive }, values.whole("steps"))?;
        Ok(crate::dungeon::cave::from_rock(&*kernels.cells()?, values))
    }

    /// Renews the grace if it has run out. Nothing outruns a cell a generation.
    fn grace(&mut self) -> Result<Option<u32>> {
        if self.lineage.grace == Some(0) {
            self.lineage.grace = Some(self.grids.kernels().watch()?.margin).filter(|margin| *margin > 0);
            if self.lineage.grace.is_none() {
                let (generation, size) = (self.lineage.generation, self.size);
                self.warnings.push(format!(
                    "the pattern reached the border of the {size} grid at generation {generation}, and from there may differ \
                     from its unbounded self: use a larger size"
                ));
            }
        }
        Ok(self.lineage.grace)
    }
}
