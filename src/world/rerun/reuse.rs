//! Using an op's earlier result in place of running it.
//!
//! Everything that an op can read has an *origin*: a number that two things share only if they hold the same values. A
//! field carries its own, and the world has one each for the cells, the paint and the georeference. The origin of a
//! result is a hash of its step, of the settings and of the origins of all that the step's effects say it reads. What
//! the op writes is then given origins that follow from that one.
//!
//! So an edit changes the origins of just those results that it can reach. An origin does not depend on when its
//! result was made, so one that had to be dropped, and is made again, still leads to those that are kept after it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use super::memory::Holdings;
use super::results::{Made, Outcome, Results, hash};
use crate::base::{Error, Result};
use crate::compute::Field;
use crate::ops::{CELLS, Change, Component, Effects, StepTitle};
use crate::recipe::Step;
use crate::world::World;

/// The origins of what an op can read besides fields. Each is 0 until a step has changed it.
#[derive(Clone, Copy, Default)]
pub struct Origins {
    /// Of the cells in either of their homes, with their history.
    cells: u64,
    paint: u64,
    georeference: u64,
}

impl Origins {
    /// Notes that a step with these effects has left a result with this origin.
    fn advance(&mut self, effects: &Effects, origin: u64) {
        if effects.writes_to(CELLS) {
            self.cells = origin;
        }
        if effects.components.contains(&Component::Paint) {
            self.paint = origin;
        }
        if effects.components.contains(&Component::Georeference) {
            self.georeference = origin;
        }
    }

    /// The origin of a field that has just been stored as a copy of the cells, or as a mirror of them.
    pub fn of_copy_of_cells(&self, name: &str) -> u64 {
        hash((self.cells, name))
    }
}

/// An origin that nothing else has, for a result that is not kept.
fn unique_origin() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

/// Whether a step sets something to nothing. That reads nothing, and is no more work than putting a result back.
fn clears(effects: &Effects) -> bool {
    effects.writes.iter().any(|(_, change)| *change == Change::Clear)
}

/// What a world needs while it is being run again.
pub struct Reuse {
    results: Arc<Mutex<Results>>,
    /// The seconds that the run's ops may still be expected to take, if there is a limit.
    seconds_left: Option<f64>,
    /// Whether the run has stopped at that limit.
    pub(super) has_given_up: bool,
    /// The ops that have been run.
    pub(super) ran: Vec<StepTitle>,
}

impl Reuse {
    pub(super) fn new(results: Arc<Mutex<Results>>, patience: Duration) -> Self {
        let seconds_left = (patience < Duration::MAX).then_some(patience.as_secs_f64());
        Self { results, seconds_left, has_given_up: false, ran: Vec::new() }
    }

    /// Notes that a step's op must be run, and stops the run if that is `expected` to take more seconds than are left.
    fn admit(&mut self, title: StepTitle, expected: Option<f64>) -> Result<()> {
        if let Some(left) = &mut self.seconds_left {
            *left -= expected.unwrap_or(f64::INFINITY);
            if *left < 0.0 {
                self.has_given_up = true;
                return Err(Error::Cancelled);
            }
        }
        self.ran.push(title);
        Ok(())
    }
}

/// The time at which some work began, and how long its backend had spent compiling by then.
struct Stopwatch(Instant, Duration);

/// How many of each thing that ops add to there were before an op ran.
struct Counts {
    lines: usize,
    stands: usize,
    warnings: usize,
}

impl World {
    /// Does what [`World::run_op`] does, by putting back the op's earlier result if the world is being run again and
    /// that is kept.
    pub(in crate::world) async fn run_step(
        &mut self,
        step: &Step,
        title: StepTitle,
        is_laid_again: bool,
    ) -> Result<Option<Field>> {
        let effects = step.effects();
        let Some(results) = self.reuse.as_ref().map(|reuse| reuse.results.clone()) else {
            self.origins.advance(&effects, unique_origin());
            return self.run_op(step, title, is_laid_again).await;
        };
        let number = results.lock().number_of(step);
        let origin = hash((number, is_laid_again, self.origin_of_inputs(&effects)));
        self.origins.advance(&effects, origin);
        let kept = results.lock().recall(origin);
        if let Some(outcome) = kept.filter(|outcome| self.can_take(outcome)) {
            self.put_back(&outcome, &effects, title);
            return Ok(outcome.weights.clone());
        }

        // A material is one pass, and is judged by fine detail that a coarser grid would not show.
        let only_paints = effects.writes.is_empty() && effects.components == [Component::Paint];
        let expected =
            if only_paints { Some(0.0) } else { results.lock().expected_seconds(step, self.size()) };
        self.reuse.as_mut().expect("it has results").admit(title, expected)?;
        let terrain = self.state.terrain();
        let before = Counts {
            lines: terrain.lines().len(),
            stands: terrain.stands().len(),
            warnings: self.state.warnings().len(),
        };
        let stopwatch = self.start_timing();
        let weights = self.run_op(step, title, is_laid_again).await?;
        let (took, has_saturated) = self.finish_timing(stopwatch).await?;
        results.lock().note_time(step, self.size(), took);

        for (name, _) in effects.writes.iter().filter(|(_, change)| *change != Change::Mirror) {
            if self.state.fields().contains(name) {
                self.state.fields_mut()[name].set_origin(hash((origin, name)));
            }
        }
        if !clears(&effects) {
            let outcome =
                Outcome { weights: weights.clone(), has_saturated, ..self.gather(&effects, title, &before) };
            results.lock().keep(origin, outcome.into(), took, &Holdings::of_world(self));
        }
        Ok(weights)
    }

    /// The weights of a `use` step's mask, whose fields are stored. Their origin does not depend on the part's steps.
    pub(in crate::world) async fn part_weights(&mut self, step: &Step) -> Result<Field> {
        let Some(results) = self.reuse.as_ref().map(|reuse| reuse.results.clone()) else {
            return step.mask.weights(&mut self.executor, &self.state).await;
        };
        let inputs = self.origin_of_inputs(&Effects::default().masked(step.mask.fields()));
        let origin = hash((format!("{:?}", step.mask), inputs));
        let kept = results.lock().recall(origin);
        if let Some(Outcome { weights: Some(weights), has_saturated, .. }) = kept.as_deref() {
            self.has_saturated |= has_saturated;
            return Ok(weights.clone());
        }
        let stopwatch = self.start_timing();
        let mut weights = step.mask.weights(&mut self.executor, &self.state).await?;
        let (took, has_saturated) = self.finish_timing(stopwatch).await?;
        weights.set_origin(origin);
        let outcome = Outcome { weights: Some(weights.clone()), has_saturated, ..Outcome::default() };
        results.lock().keep(origin, outcome.into(), took, &Holdings::of_world(self));
        Ok(weights)
    }

    /// A hash of the settings, and of the origins of all that a step with these effects reads.
    fn origin_of_inputs(&self, effects: &Effects) -> u64 {
        let Self { state, origins, .. } = self;
        let grid = (state.size().sides(), state.cell_size().to_bits(), state.is_cell_size_stated());
        let sea_level = self.sea_level.filter(|_| effects.reads_sea_level).map(f64::to_bits);
        let writes_cells = effects.writes_to(CELLS);
        let settings = &self.cell_settings;
        let folders = writes_cells.then_some((&settings.pattern_folders, &settings.rule_folders));
        let of_field = |name: &str| match name {
            CELLS if writes_cells => Some(origins.cells),
            _ => state.fields().get(name).map(Field::origin),
        };
        let mut read = Vec::from_iter(effects.depends_on().map(of_field));
        // An op that changes either of these builds on what is there.
        for (component, origin) in
            [(Component::Paint, origins.paint), (Component::Georeference, origins.georeference)]
        {
            read.push((effects.components.contains(&component) && !clears(effects)).then_some(origin));
        }
        hash((self.seed, self.backend().gpu().is_some(), grid, sea_level, folders, read))
    }

    /// Whether the op that left a result would not be refused under this world's settings.
    fn can_take(&self, outcome: &Outcome) -> bool {
        outcome
            .cells
            .as_ref()
            .is_none_or(|(_, settings)| self.cell_settings.runs_all_that_ran_under(settings))
    }

    fn start_timing(&self) -> Stopwatch {
        Stopwatch(Instant::now(), self.backend().compile_time())
    }

    /// Waits for the work that a stopwatch is timing. Returns how long it took, less any time spent compiling shaders,
    /// and whether it saturated. The world takes over the executor's record of that, so that the next work starts clean.
    async fn finish_timing(&mut self, Stopwatch(start, compiled): Stopwatch) -> Result<(Duration, bool)> {
        let has_saturated = self.executor.saturated().await?;
        if has_saturated {
            self.has_saturated = true;
            self.executor.forget_saturation()?;
        }
        Ok((start.elapsed().saturating_sub(self.backend().compile_time() - compiled), has_saturated))
    }

    /// What the op that has just run, with these effects, has left in the state.
    fn gather(&self, effects: &Effects, title: StepTitle, before: &Counts) -> Outcome {
        let state = &self.state;
        let terrain = state.terrain();
        let made = |component: &Component| match component {
            Component::DrainedArea => Made::DrainedArea(terrain.drained_area().cloned()),
            Component::Lines => Made::Lines(terrain.lines()[before.lines..].to_vec()),
            Component::Paint => Made::Paint(terrain.paint().clone()),
            Component::Objects => Made::Objects(terrain.stands()[before.stands..].to_vec()),
            Component::Georeference => Made::Georeference(terrain.georeference().cloned()),
            Component::Floors => Made::Floors(state.maps().floors().to_vec()),
            Component::Level => Made::Level(state.maps().level().cloned()),
        };
        Outcome {
            fields: state.fields().copies_of(effects.targets()),
            cells: effects.writes_to(CELLS).then(|| (state.automata().clone(), self.cell_settings.clone())),
            components: effects.components.iter().map(made).collect(),
            warnings: state.warnings()[before.warnings..]
                .iter()
                .map(|warning| (warning.clone(), title))
                .collect(),
            ..Outcome::default()
        }
    }

    /// Leaves the world as running an op would, from its earlier result. Its step may have another title now.
    fn put_back(&mut self, outcome: &Outcome, effects: &Effects, title: StepTitle) {
        let state = &mut self.state;
        // Cells that the op left in tiles have no field.
        for name in effects.targets() {
            state.fields_mut().remove(name);
        }
        state.fields_mut().extend(outcome.fields.clone());
        if let Some((automata, _)) = &outcome.cells {
            *state.automata_mut() = automata.clone();
        }
        for made in &outcome.components {
            let terrain = state.terrain_mut();
            match made {
                Made::DrainedArea(area) => terrain.set_drained_area(area.clone()),
                Made::Lines(lines) => terrain.set_lines([terrain.lines(), lines].concat()),
                Made::Paint(paint) => *terrain.paint_mut() = paint.clone(),
                Made::Objects(stands) => terrain.add_stands(stands),
                Made::Georeference(georeference) => terrain.set_georeference(georeference.clone()),
                Made::Floors(floors) => state.maps_mut().set_floors(floors.clone()),
                Made::Level(Some(level)) => state.maps_mut().set_level(level.clone()),
                Made::Level(None) => {}
            }
        }
        for (warning, old_title) in &outcome.warnings {
            state.add_warning(warning.clone().moved(old_title, title).about_step(title.number));
        }
        self.has_saturated |= outcome.has_saturated;
    }
}
