//! Running cells a few generations in each frame of a window, which must never wait to read from the GPU.
//!
//! A frame's generations are an ordinary `life` step. That would wait in two ways: for a board of tiles to say where
//! its cells have got to, and for a census of the whole grid. So before each frame's step, a [`Lookahead`] has the
//! board start its generations some frames early, or else takes the census itself and collects it in a later frame.

use super::activity::{Census, census_gap, max_awake};
use super::kernel::Advance;
use super::run::{awake_limit, for_life_kernel};
use crate::automata::{Edges, LifeLike};
use crate::compute::{Executor, Pending};
use crate::ops::prelude::*;

/// What a frame can do without waiting.
pub enum FrameWork {
    /// It can run so many generations. They may be as many as an earlier frame wanted.
    Generations(u32),
    /// Nothing yet, since the GPU has not finished.
    Nothing,
    /// Nothing, since the next step will move the cells by way of the host. It should run on another thread.
    MoveCells,
}

/// What one frame of a run leaves for the next.
#[derive(Default)]
pub struct Lookahead {
    /// A census that is on its way from the GPU.
    census: Option<Pending<Census>>,
    /// The number of generations on the whole grid since the latest census was started.
    since_census: u64,
    /// The numbers of generations for which one run of Life's kernel is known to be compiled.
    compiled_runs: Vec<u32>,
}

impl Lookahead {
    /// Gets ready to run `wanted` more generations of the automaton that the cells last ran under, and says what this
    /// frame can do. `wanted` must not be 0. This asks for every shader that the frame's step will need, and leaves the
    /// cells as they are if it is cancelled. So a caller can have the compiling deferred here, where that is safe.
    pub async fn prepare(
        &mut self,
        executor: &mut Executor,
        state: &mut State,
        wanted: u32,
    ) -> Result<FrameWork> {
        if executor.backend.gpu().is_none() {
            return Ok(FrameWork::Generations(wanted));
        }
        let History { latest, generation, .. } = state.automata().history();
        let generation = *generation;
        let for_kernel = for_life_kernel(latest);
        let awake_limit = awake_limit(for_kernel.is_some(), state.size(), &executor.backend);
        match (state.automata_mut().board_mut(), for_kernel) {
            (Some(board), _) if board.is_mostly_free() => Ok(FrameWork::MoveCells),
            (Some(board), _) => {
                let ready = board.look_ahead(executor, generation, wanted, awake_limit).await?;
                Ok(ready.map_or(FrameWork::Nothing, FrameWork::Generations))
            }
            (None, Some((rule, edges))) => self.prepare_grid(executor, state, rule, edges, wanted).await,
            (None, None) => Ok(FrameWork::MoveCells),
        }
    }

    /// As [`Lookahead::prepare`], for cells on the whole grid.
    async fn prepare_grid(
        &mut self,
        executor: &mut Executor,
        state: &mut State,
        rule: LifeLike,
        edges: Edges,
        wanted: u32,
    ) -> Result<FrameWork> {
        let size = state.size();
        if let Some(census) = &self.census
            && let Some(activity) = census.poll()?
        {
            self.census = None;
            if activity.is_worth_tiles(size, &executor.backend) {
                // The next step's own census is now overdue, and that one moves the cells.
                state.automata_mut().history_mut().census_generation = 0;
                return Ok(FrameWork::MoveCells);
            }
        }
        let fused = executor.fused::<Advance>();
        for generations in [wanted.min(fused), wanted % fused] {
            if generations > 0 && !self.compiled_runs.contains(&generations) {
                let advance = Advance { rule, edges, generations };
                let unused = executor.make(&advance, &[&state.fields()[CELLS]], size).await?;
                executor.recycle(unused);
                self.compiled_runs.push(generations);
            }
        }
        let is_due = self.since_census >= census_gap(state.automata().history().generations_on_grid);
        if is_due && self.census.is_none() && max_awake(size, &executor.backend) > 0 {
            // This is the kernel that the frames run, so nothing new is compiled.
            let advance = Advance { rule, edges, generations: wanted.min(fused) };
            let before = &state.fields()[CELLS];
            let mut after = executor.make(&advance, &[before], size).await?;
            // Over an odd number of generations every blinker would count as changing.
            if advance.generations % 2 == 1 {
                after = executor.make(&advance, &[&after], size).await?;
            }
            self.census = Some(executor.start_reducing(&Census, &[&after, before]).await?);
            executor.recycle(after);
            self.since_census = 0;
        }
        self.since_census += u64::from(wanted);
        // The step's own census is put off until after the generations that it is about to run.
        let history = state.automata_mut().history_mut();
        history.census_generation = history.generations_on_grid + u64::from(wanted);
        Ok(FrameWork::Generations(wanted))
    }
}
