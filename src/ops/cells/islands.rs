//! The op `islands`: the cellular automaton that clumps random cells into islands or caves.
//!
//! Its two limits make a Life-like rule, so it runs on the same kernel as [`life`](super::life).

use super::life::{MAX_GENERATIONS, evolve};
use crate::automata::{Automaton, Edges, LifeLike, Topology};
use crate::ops::prelude::*;

params! {
    /// Clumps the cells into islands, by counting the live ones among each cell's eight neighbours.
    pub struct Islands {
        /// the number of generations to run
        steps: Stated<u32> = 1, in 0..=MAX_GENERATIONS, as "Generations" in Number;
        /// a live cell with fewer live neighbours than this dies
        death_limit: u32 = 4, in 0..=9, as "Death limit" in Number;
        /// a dead cell with more live neighbours than this is born
        birth_limit: u32 = 4, in 0..=8, as "Birth limit" in Number;
        /// stops once the cells no longer change, or alternate between two patterns; steps is then a limit, 1000 if
        /// left out
        settle: Stated<bool> = false, as "Stop if settled";
        /// what lies beyond the grid
        edges: Stated<Edges> = Edges::Dead, as "Edges";
        /// what happens to the heights: mirror sets them to 1 on live cells and 0 elsewhere, and keep leaves them
        heights: Follow = Follow::Mirror, as "Heights";
    }
}

/// The limit on the generations of a step that has `settle` and gives no `steps`.
const SETTLING_STEPS: u32 = 1000;

impl Islands {
    /// The number of generations to run, and whether to stop once the cells have settled.
    fn length(&self) -> Generations {
        let settles = self.settle.value;
        Generations { count: if settles { self.steps.or(SETTLING_STEPS) } else { self.steps.value }, settles }
    }
}

impl Op for Islands {
    fn effects(&self) -> Effects<'_> {
        Effects::on_cells(Change::Update, self.heights)
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities {
            editor_hints: Some(self),
            sets_up_cells: Some(self),
            runs_generations: Some(self),
            ..Capabilities::default()
        }
    }

    fn check(&self) -> Result<()> {
        if self.settle.value && self.edges.value == Edges::None {
            refuse!(about "settle": "settle needs a grid with edges, and edges is none");
        }
        Ok(())
    }

    fn work(&self, points: f64) -> f64 {
        self.generations().work(points)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let rule = LifeLike::islands(self.death_limit, self.birth_limit).into();
        evolve(cx, Automaton { rule, topology: self.edges.value.into() }, self.length()).await
    }
}

impl EditorHints for Islands {
    fn suggested_values(&self, _: &State) -> Changes {
        self.changes(|islands| islands.steps = Stated::new(self.length().count))
    }
}

impl SetsUpCells for Islands {
    fn add_cell_settings(&self, _: &Source, settings: &mut CellSettings) {
        settings.ends &= Topology::from(self.edges.value).ends;
    }
}

impl RunsGenerations for Islands {
    fn generations(&self) -> Generations {
        self.length()
    }

    fn changes_to_run(&self, count: u32) -> Changes {
        Self { steps: Stated::new(count), settle: Self::default().settle, ..*self }.changes_from(self)
    }
}
