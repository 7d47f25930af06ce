//! The automaton that clumps cells.

use super::life::{MOST_GENERATIONS, evolve};
use crate::automata::{Automaton, Edges, LifeLike, Topology};
use crate::ops::prelude::*;

params! {
    /// Clumps the cells into islands, by each one's count of eight neighbours.
    pub struct Islands {
        /// generations to run
        steps: Stated<u32> = 1, in 0..=MOST_GENERATIONS;
        /// a live cell with fewer neighbours dies
        death_limit: u32 = 4, in 0..=9;
        /// a dead cell with more neighbours is born
        birth_limit: u32 = 4, in 0..=8;
        /// stops once nothing changes, or two states alternate; steps is then the most, 1000 unless given
        settle: Stated<bool> = false;
        /// what lies beyond the grid
        edges: Stated<Edges> = Edges::Dead;
        /// mirror sets heights to 1 on live cells and 0 elsewhere
        heights: Follow = Follow::Mirror;
    }
}

/// The most generations of a `settle` that gives no `steps`.
const SETTLING_STEPS: u32 = 1000;

impl Islands {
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
        Capabilities { sets_up_cells: Some(self), runs_generations: Some(self), ..Capabilities::default() }
    }

    fn check(&self) -> Result<()> {
        if self.settle.value && self.edges.value == Edges::None {
            refuse!("settle needs a grid with edges, and edges is none");
        }
        Ok(())
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let rule = LifeLike::islands(self.death_limit, self.birth_limit).into();
        evolve(cx, Automaton { rule, topology: self.edges.value.into() }, self.length()).await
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
