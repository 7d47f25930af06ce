//! Playing Life and the other cellular automata: running, pausing, stepping, and choosing the rule.
//!
//! All of it is recorded in the recipe. A *run* is a step that advances the cells by some generations. Playing appends
//! one run, and then on each frame applies more generations straight to the world on screen and lengthens that run to
//! match. A [`Lookahead`] sees to it that no frame waits for the GPU. Playing makes nothing that could not be played again,
//! so it does not mark the work as unsaved.

use std::collections::VecDeque;

use egui::{Button, Ui};

use super::pen::{is_blank, works_on_cells};
use super::{KeyHelp, Tool};
use crate::automata::{Automaton, Edges, RuleName};
use crate::base::{Choice, Result, refuse};
use crate::ops::cells::islands::Islands;
use crate::ops::cells::life::{FrameWork, Life, Lookahead, MAX_GENERATIONS};
use crate::ops::cells::pattern::{Mode, PutPattern};
use crate::ops::{CELLS, Change, Follow, Layer, Op, Setup};
use crate::params::{Params, Stated, Typed};
use crate::recipe::Step;
use crate::viewer::state::compiler::Compiler;
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::viewport::Census;
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::{self, ACCENT, key_button, transport};
use crate::world::World;
use crate::world::rerun::{are_same_run, divisible_generations};

/// The most generations in one frame.
const MAX_SPEED: u32 = 1024;
/// The cell updates in a run's first frame, which any machine does without freezing the window.
const FIRST_FRAME_UPDATES: usize = 1 << 30;
/// After a frame that took fewer seconds than this, the next may do twice the generations.
const QUICK_FRAME_SECONDS: f32 = 0.2;
/// After a frame that took more seconds than this, the next does half the generations.
const SLOW_FRAME_SECONDS: f32 = 0.5;
/// How many of the latest counts the graph of the population shows.
const GRAPH_POINTS: usize = 300;

/// The tool that runs the cells.
#[derive(Default)]
pub struct LifePlayer {
    is_playing: bool,
    /// The edit count just after the run that is still being lengthened was added. Any other edit ends that run.
    recording_since: Option<u64>,
    /// The user's speed: there are two to this power generations in a frame.
    speed_doublings: u32,
    /// The most generations that this machine has shown that it can do in a frame without freezing the window.
    affordable_speed: u32,
    lookahead: Lookahead,
    graph: PopulationGraph,
}

/// A run of the op `O`, with the settings of the latest such step unless a pattern has since brought its own.
fn next_run<O: Op + Params>(state: &State, generations: u32) -> Result<Step> {
    let replaces_cells =
        |step: &Step| step.get::<PutPattern>().is_some_and(|pattern| pattern.mode == Mode::Replace);
    let mut since_pattern = state.recipe().enabled_steps().rev().take_while(|step| !replaces_cells(step));
    let template = match since_pattern.find(|step| step.get::<O>().is_some()) {
        Some(latest) => latest.as_template()?,
        None => Step::of(O::default())?,
    };
    let run = template.running_for(generations)?;

    // Cells that were drawn over a terrain go on leaving it alone.
    let drawn = state.recipe().enabled_steps().next_back().and_then(Step::get::<PutPattern>);
    let mut changes = Vec::new();
    if drawn.is_some_and(|pattern| pattern.heights == Follow::Keep)
        && let Some(heights) = run.declaration.params.iter().find(|param| param.name == "heights")
    {
        changes.push((heights, Follow::Keep.to_value()));
    }
    run.with(changes)
}

/// Turns to the flat view for a run that leaves the heights alone, since the view in 3D would show only those.
fn bring_into_sight(state: &mut State, run: &Step) {
    if !state.view().flat && !run.changes(Layer::Height) {
        state.set_flat(true);
    }
}

/// Makes the last step longer or shorter by some generations, and removes it if none is left.
/// Returns `false`, and does nothing, if it is not a run that can be so changed, or a formula gives its length.
fn resize_last_run(state: &mut State, by: i32) -> Result<bool> {
    let Some(last) = state.recipe().steps().last() else { return Ok(false) };
    let Some(count) = divisible_generations(last).and_then(|count| count.checked_add_signed(by)) else {
        return Ok(false);
    };
    let Ok(resized) = last.running_for(count) else { return Ok(false) };
    if resized.derived != last.derived {
        return Ok(false);
    }
    state.focus_mut().set_chosen(false);
    state.edit(None, |recipe| {
        recipe.steps.pop();
        if count > 0 {
            recipe.steps.push(resized);
        }
        Ok(())
    })?;
    Ok(true)
}

/// Appends a run. It takes the place of a last run of no generations, which only set the rule.
fn add_run(state: &mut State, run: Step) -> Result<()> {
    let is_empty_run = |last: &Step| last.get::<Life>().is_some() && divisible_generations(last) == Some(0);
    if state.recipe().steps().last().is_some_and(is_empty_run) {
        state.focus_mut().set_chosen(false);
        state.replace_last(run)
    } else {
        state.append(run)
    }
}

/// Records a new rule or new edges at once, in a `run` of no generations, so that the cells take the rule's colours.
///
/// A rule's name may have a suffix that gives the grid's size and edges, as in `B3/S23:T100,80`. A step has either
/// that or `edges`, so whichever is newer removes the other.
fn set_rule_or_edges(
    state: &mut State,
    run: &Step,
    rule: Option<RuleName>,
    mut edges: Option<Edges>,
) -> Result<()> {
    let life = run.get::<Life>().expect("it is a run of Life");
    let new_suffix = rule.as_ref().and_then(|rule| rule.suffix);
    let old_suffix = life.rule.value.suffix;
    // The plane that a pattern brought is stated too, so that it outlasts a new soup.
    let is_on_plane = state.shown().automaton().topology == Edges::None.into();
    if edges.is_none() && new_suffix.is_none() && is_on_plane {
        edges = Some(Edges::None);
    }
    let changes = life.changes(|life| {
        if let Some(rule) = rule {
            life.rule = Stated::new(rule);
        }
        if let Some(edges) = edges {
            life.rule.value.suffix = None;
            life.edges = Stated::new(edges);
        } else {
            life.rule.value.suffix = new_suffix.or(old_suffix);
            life.edges.is_stated &= new_suffix.is_none();
        }
    });
    let size = new_suffix.map(|suffix| suffix.size(state.world().size()));
    add_run(state, run.with(changes)?)?;
    if size.is_some() {
        state.amend(|recipe| recipe.size = size);
    }
    if !state.view().flat {
        state.set_flat(true);
    }
    Ok(())
}

impl LifePlayer {
    /// The generations in a frame that the user has asked for.
    fn speed(&self) -> u32 {
        1 << self.speed_doublings
    }

    fn stop(&mut self) {
        self.is_playing = false;
        self.recording_since = None;
    }

    /// Stops and refuses if no cell is alive.
    async fn check_alive(&mut self, state: &mut State) -> Result<()> {
        let latest = state.recipe().enabled_steps().rfind(|step| step.changes(Layer::Cells));
        let is_cleared = latest.is_none_or(|step| step.effects().writes.contains(&(CELLS, Change::Clear)));
        // Counting waits for the GPU, so it is done only to confirm that the latest frame's count of none still holds.
        let may_be_dead = state.is_current() && state.viewport().last_frame().census.population == 0;
        if is_cleared || (may_be_dead && state.world_mut().population_async().await? == 0) {
            self.stop();
            refuse!(StepOrder: "No cell is alive: press L to seed Life, C for islands, or D to draw");
        }
        Ok(())
    }

    /// Appends a run of one frame's generations, which later frames will lengthen.
    async fn start_run(&mut self, state: &mut State) -> Result<()> {
        self.check_alive(state).await?;
        let affordable = FIRST_FRAME_UPDATES / state.world().size().area();
        self.affordable_speed = affordable.clamp(1, MAX_SPEED as usize).next_power_of_two() as u32;
        let run = next_run::<Life>(state, self.speed())?;
        bring_into_sight(state, &run);
        state.without_marking_unsaved(|state| add_run(state, run))?;
        self.recording_since = Some(state.edit_count());
        self.lookahead = Lookahead::default();
        Ok(())
    }

    /// Runs one frame's generations. The last frame took `seconds`.
    async fn run_frame(&mut self, state: &mut State, seconds: f32) -> Result<()> {
        let so_far = state.recipe().steps().last().and_then(divisible_generations);
        let has_room = so_far.is_some_and(|so_far| so_far < MAX_GENERATIONS - MAX_SPEED);
        if self.recording_since.is_none() || !has_room {
            return self.start_run(state).await;
        }
        if seconds > SLOW_FRAME_SECONDS {
            self.affordable_speed = self.affordable_speed.div_ceil(2);
        } else if seconds < QUICK_FRAME_SECONDS {
            self.affordable_speed = MAX_SPEED.min(2 * self.affordable_speed);
        }
        let outcome = self.lengthen_run(state, self.speed().min(self.affordable_speed)).await;
        if outcome.is_err() {
            self.stop();
        }
        outcome
    }

    /// Lengthens the last run by about `wanted` generations, unless the GPU has yet to finish them, or their shaders
    /// are still being compiled.
    async fn lengthen_run(&mut self, state: &mut State, wanted: u32) -> Result<()> {
        state.compiler.poll()?;
        if state.compiler.is_busy() {
            return Ok(());
        }
        let World { executor, state: world, .. } = state.world_mut();
        let deferring = Compiler::defer();
        let work = self.lookahead.prepare(executor, world, wanted).await;
        if state.compiler.finish(deferring) {
            return Ok(());
        }
        match work? {
            FrameWork::Generations(count) => state.extend_last_run(&next_run::<Life>(state, count)?).await,
            FrameWork::Nothing => Ok(()),
            FrameWork::MoveCells => {
                // The recipe gets ahead of the world, which catches up in the background as after any edit.
                let last = state.recipe().steps().last().expect("the last step is a run");
                let longer = last.running_for(wanted + divisible_generations(last).expect("it is a run"))?;
                state.amend(|recipe| *recipe.steps.last_mut().expect("it is a run") = longer);
                Ok(())
            }
        }
    }

    /// Adds one generation of `islands`.
    async fn grow_islands(&mut self, state: &mut State) -> Result<()> {
        self.check_alive(state).await?;
        let run = next_run::<Islands>(state, 1)?;
        bring_into_sight(state, &run);
        state.add(run)
    }

    /// Pauses, and goes on by one generation.
    async fn step_forward(&mut self, state: &mut State) -> Result<()> {
        self.check_alive(state).await?;
        self.is_playing = false;
        let run = next_run::<Life>(state, 1)?;
        bring_into_sight(state, &run);
        let continues_last = state.recipe().steps().last().is_some_and(|last| are_same_run(&run, last));
        state.without_marking_unsaved(|state| {
            if continues_last && resize_last_run(state, 1)? { Ok(()) } else { state.append(run) }
        })
    }

    /// Pauses, and goes back by one generation.
    fn step_back(&mut self, state: &mut State) -> Result<()> {
        self.is_playing = false;
        if !state.without_marking_unsaved(|state| resize_last_run(state, -1))? {
            refuse!(
                "There is no generation to go back to: the last step is not a run, or a formula gives its length"
            );
        }
        Ok(())
    }
}

impl Tool for LifePlayer {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        let mut keys = Vec::new();
        if is_blank(state) || (works_on_cells(state) && state.focus().pen().is_none()) {
            keys.extend([("L", "seed Life"), ("C", "seed islands")]);
        }
        if works_on_cells(state) {
            keys.extend([
                ("V", "grow islands"),
                ("G", "hold to run Life"),
                ("P", if self.is_playing { "pause" } else { "play" }),
                (". ,", "step, back"),
                ("+ -", "speed"),
            ]);
        }
        keys
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        let Shortcut::Plain(key) = shortcut else { return Ok(false) };
        match key {
            Key::V => self.grow_islands(state).await?,
            Key::G => self.start_run(state).await?,
            Key::P if self.is_playing => self.is_playing = false,
            Key::P => {
                self.start_run(state).await?;
                self.is_playing = true;
            }
            Key::Period => self.step_forward(state).await?,
            Key::Comma => self.step_back(state)?,
            Key::Plus | Key::Equals => self.speed_doublings = MAX_SPEED.ilog2().min(self.speed_doublings + 1),
            Key::Minus => self.speed_doublings = self.speed_doublings.saturating_sub(1),
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn tick(&mut self, state: &mut State, seconds: f32, held: &[Key]) -> Result<()> {
        self.graph.add(state.viewport().last_frame().census);
        if self.recording_since != Some(state.edit_count()) {
            self.recording_since = None;
        }
        let should_run = self.is_playing || (held.contains(&Key::G) && self.recording_since.is_some());
        if should_run && state.is_current() && !state.focus().is_in_stroke() {
            self.run_frame(state, seconds).await?;
        }
        Ok(())
    }

    fn is_moving(&self, state: &State) -> bool {
        self.is_playing && state.is_current()
    }

    fn notice(&mut self, state: &State, event: Event) {
        let ends_in_run =
            state.shown().recipe().steps().last().is_some_and(|step| step.generations().is_some());
        match event {
            Event::Arrived if !ends_in_run => self.graph.counts.clear(),
            Event::Reverted | Event::Cancelled => self.is_playing = false,
            Event::Loaded => *self = Self::default(),
            Event::Appended | Event::Arrived | Event::DragCancelled => {}
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        works_on_cells(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        key_button(ui, state, Button::new("Back"), Key::Comma);
        transport(ui, state, self.is_playing, format!("{} a frame", self.speed()));
        ui.separator();

        // The controls show the rule and the edges that the next run would have.
        let run = next_run::<Life>(state, 0)?;
        let World { state: world, cell_settings, .. } = state.world();
        let setup = Setup { cell_settings, ..run.setup(0) };
        let life = run.get::<Life>().expect("it is a run of Life");
        let Automaton { rule, topology } = life.automaton(&setup, world.automata().history())?;
        let suffix = if topology.edges().is_some() { None } else { topology.suffix(world.size()) };
        let new_rule = widgets::rule(ui, &RuleName::new(&rule, suffix).to_string(), false);
        ui.label("edges");
        let new_edges = widgets::choice(ui, Edges::NAMES, topology.edges().map(Edges::index));
        ui.separator();

        self.graph.show(ui);
        let fade = ui.selectable_label(state.view().fade, "Fade");
        if fade.on_hover_text("Dims live cells as they age, in the flat view").clicked() {
            state.view_mut().fade ^= true;
        }
        if new_rule.is_some() || new_edges.is_some() {
            set_rule_or_edges(state, &run, new_rule.transpose()?, new_edges.map(|index| Edges::ALL[index]))?;
        }
        Ok(())
    }
}

/// A small graph of the population over the latest generations.
#[derive(Default)]
struct PopulationGraph {
    /// The counts, in order of generation.
    counts: VecDeque<Census>,
}

impl PopulationGraph {
    /// Adds a count, in place of any of that generation or later. A graph of nothing but zeros is left empty.
    fn add(&mut self, census: Census) {
        if census.population == 0 && self.counts.iter().all(|count| count.population == 0) {
            self.counts.clear();
            return;
        }
        self.counts.retain(|count| count.generation < census.generation);
        self.counts.push_back(census);
        if self.counts.len() > GRAPH_POINTS {
            self.counts.pop_front();
        }
    }

    fn show(&self, ui: &mut Ui) {
        let (rect, response) = ui.allocate_exact_size([90.0, 20.0].into(), egui::Sense::hover());
        ui.painter().rect_filled(rect, 3, ui.visuals().extreme_bg_color);
        let (Some(first), Some(last)) = (self.counts.front(), self.counts.back()) else {
            let font = egui::FontId::proportional(11.0);
            let colour = ui.visuals().weak_text_color();
            ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, "population", font, colour);
            return;
        };
        let peak = self.counts.iter().map(|count| count.population).max().unwrap_or_default();
        let point = |count: &Census| {
            let across = (count.generation - first.generation) as f32
                / (last.generation - first.generation).max(1) as f32;
            rect.shrink(2.0).lerp_inside([across, 1.0 - count.population as f32 / peak.max(1) as f32])
        };
        ui.painter().line(self.counts.iter().map(point).collect(), (1.2, ACCENT));
        response.on_hover_text(format!(
            "Population from generation {} to {}; the most is {peak}",
            first.generation, last.generation
        ));
    }
}
