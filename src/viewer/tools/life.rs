//! Playing Life. All of it is recorded in the recipe.

use std::collections::VecDeque;

use egui::{Button, Pos2, Ui};

use super::{Event, State, Tool};
use crate::automata::{Automaton, Edges, RuleName};
use crate::base::{Choice, Result, refuse};
use crate::ops::cells::islands::Islands;
use crate::ops::cells::life::{Life, MOST_GENERATIONS};
use crate::ops::cells::pattern::{Mode, PutPattern};
use crate::ops::{CELLS, Change, Follow, Layer, Op, Setup};
use crate::params::{Params, Stated, Typed};
use crate::recipe::Step;
use crate::viewer::state::snapshots::{divisible, same_run};
use crate::viewer::widgets::{self, ACCENT, key_button, transport};
use crate::world::World;

const TOP_SPEED: u32 = 1024;
/// Cell updates in a run's first frame, which any machine does without freezing the window.
const FIRST_FRAME_UPDATES: usize = 1 << 30;
const GRAPH_POINTS: usize = 300;
const HELP: [(&str, &str); 5] =
    [("C", "seed islands"), ("V", "grow them"), ("L", "seed Life"), ("G", "hold to run it"), ("P", "play")];

#[derive(Default)]
pub struct LifePlayer {
    playing: bool,
    /// The edit that began the run which is still being added to.
    recording: Option<u64>,
    /// Doublings of the generations in a frame.
    faster: u32,
    /// As many generations as the machine has shown that it can do without freezing the window.
    pace: u32,
    /// Generations and their populations.
    graph: VecDeque<(u64, u64)>,
}

/// A step with the settings of the latest of its op, unless a pattern has since brought its own.
fn continuing<O: Op + Params>(state: &State, generations: u32) -> Result<Step> {
    let replaces =
        |step: &Step| step.get::<PutPattern>().is_some_and(|pattern| pattern.mode == Mode::Replace);
    let mut since = state.recipe().enabled_steps().rev().take_while(|step| !replaces(step));
    let latest = since.find(|step| step.get::<O>().is_some()).map(Step::without_comments);
    // Cells that were drawn over a terrain go on leaving it alone.
    let drawn = state.recipe().enabled_steps().next_back().and_then(Step::get::<PutPattern>);
    let keeps = drawn.is_some_and(|pattern| pattern.heights == Follow::Keep);
    let step = latest.map_or_else(|| Step::of(O::default()), Ok)?.running_for(generations)?;
    let heights = step.declaration.params.iter().filter(|param| keeps && param.name == "heights");
    step.with(heights.map(|param| (param, Follow::Keep.to_value())).collect())
}

/// Turns to the flat view for a run that leaves the heights alone, since the view in 3D would show only those.
fn bring_into_sight(state: &mut State, run: &Step) {
    if !state.view.flat && !run.changes(Layer::Height) {
        state.set_flat(true);
    }
}

/// Makes the last step, if it is a run of this kind, longer or shorter by one.
fn nudge(state: &mut State, like: Option<&Step>, by: i32) -> Option<Result<()>> {
    let last = state.recipe().steps().last().filter(|last| like.is_none_or(|like| same_run(like, last)))?;
    let count = divisible(last)?.checked_add_signed(by)?;
    let nudged = last.running_for(count).ok()?;
    state.focus.is_chosen = false;
    Some(state.edit(None, |recipe| {
        recipe.steps.pop();
        recipe.steps.extend((count > 0).then_some(nudged));
        Ok(())
    }))
}

/// Adds a run, in the place of a last one that only set the rule.
fn add_run(state: &mut State, run: Step) -> Result<()> {
    let is_empty = |last: &Step| last.get::<Life>().is_some() && divisible(last) == Some(0);
    if !state.recipe().steps().last().is_some_and(is_empty) {
        return state.append(run);
    }
    state.focus.is_chosen = false;
    state.replace_last(run)
}

/// Records a new rule or edges at once, as a run of no generations, so that the cells take its colours.
fn choose(state: &mut State, run: &Step, rule: Option<RuleName>, edges: Option<Edges>) -> Result<()> {
    let life = run.get::<Life>().expect("it is a run");
    let suffix = rule.as_ref().and_then(|rule| rule.suffix);
    let earlier = life.rule.value.suffix;
    // The plane that a pattern brought is stated too, so that it outlasts a new soup.
    let is_on_plane = state.automaton().topology == Edges::None.into();
    let edges = edges.or((is_on_plane && suffix.is_none()).then_some(Edges::None));
    let changes = life.changes(|life| {
        life.rule = rule.map_or(life.rule.clone(), Stated::new);
        life.rule.value.suffix = suffix.or(earlier).filter(|_| edges.is_none());
        life.edges = edges.map_or(
            Stated { is_stated: life.edges.is_stated && suffix.is_none(), ..life.edges },
            Stated::new,
        );
    });
    let size = suffix.map(|suffix| suffix.size(state.world().size()));
    add_run(state, run.with(changes)?)?;
    state.document.now.recipe.size = size.or(state.recipe().size);
    if !state.view.flat {
        state.set_flat(true);
    }
    Ok(())
}

impl LifePlayer {
    async fn check_alive(&mut self, state: &mut State) -> Result<()> {
        let latest = state.recipe().enabled_steps().rfind(|step| step.changes(Layer::Cells));
        let cleared = latest.is_none_or(|step| step.effects().writes.contains(&(CELLS, Change::Clear)));
        if cleared || (state.is_current() && state.runner.world.population_async().await? == 0) {
            self.recording = None;
            self.playing = false;
            refuse!("No cell is alive: press L to seed Life, C for islands, or D to draw");
        }
        Ok(())
    }

    async fn start_run(&mut self, state: &mut State) -> Result<()> {
        self.check_alive(state).await?;
        let affordable = FIRST_FRAME_UPDATES / state.world().size().area();
        self.pace = affordable.clamp(1, TOP_SPEED as usize).next_power_of_two() as u32;
        let run = continuing::<Life>(state, 1 << self.faster)?;
        bring_into_sight(state, &run);
        add_run(state, run)?;
        self.recording = Some(state.edits);
        Ok(())
    }

    /// Runs a frame's generations on the world that is on screen, with no snapshot and no task.
    async fn run_frame(&mut self, state: &mut State, seconds: f32) -> Result<()> {
        let so_far = state.recipe().steps().last().filter(|_| self.recording.is_some()).and_then(divisible);
        let Some(so_far) = so_far.filter(|so_far| *so_far < MOST_GENERATIONS - TOP_SPEED) else {
            return self.start_run(state).await;
        };
        let doubled = TOP_SPEED.min(self.pace << u32::from(seconds < 0.2));
        self.pace = if seconds > 0.5 { self.pace.div_ceil(2) } else { doubled };
        let count = self.pace.min(1 << self.faster);
        let known = state.world().state.warnings().to_vec();
        let before = state.world().generation();
        let part = continuing::<Life>(state, count)?;
        let outcome = state.runner.world.apply_async(&part).await;
        // At a limit the cells stay as they were after the last generation that fitted.
        let count = if outcome.is_ok() { count } else { (state.world().generation() - before) as u32 };
        for recipe in [&mut state.document.now.recipe, &mut state.runner.shown] {
            let last = recipe.steps.last_mut().expect("it is being recorded");
            *last = last.running_for(so_far + count)?;
        }
        state.document.touch();
        state.warn_of_new(&known);
        outcome.inspect_err(|_| (self.playing, self.recording) = (false, None))
    }

    fn count(&mut self, (generation, population): (u64, u64)) {
        if population == 0 && self.graph.iter().all(|(_, population)| *population == 0) {
            return self.graph.clear();
        }
        self.graph.retain(|(earlier, _)| *earlier < generation);
        self.graph.push_back((generation, population));
        self.graph.drain(..self.graph.len().saturating_sub(GRAPH_POINTS));
    }
}

impl Tool for LifePlayer {
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        &HELP
    }

    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        match key {
            "v" => {
                self.check_alive(state).await?;
                let step = continuing::<Islands>(state, 1)?;
                bring_into_sight(state, &step);
                state.append(step)?;
            }
            "g" => self.start_run(state).await?,
            "p" if self.playing => self.playing = false,
            "p" => self.start_run(state).await.map(|()| self.playing = true)?,
            "." => {
                self.check_alive(state).await?;
                self.playing = false;
                let step = continuing::<Life>(state, 1)?;
                bring_into_sight(state, &step);
                nudge(state, Some(&step), 1).unwrap_or_else(|| state.append(step))?;
            }
            "," => {
                self.playing = false;
                let refusal =
                    || refuse!("The last step is not a run of generations, so there is none to go back to");
                nudge(state, None, -1).unwrap_or_else(refusal)?;
            }
            "+" | "=" => self.faster = TOP_SPEED.ilog2().min(self.faster + 1),
            "-" => self.faster = self.faster.saturating_sub(1),
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn tick(&mut self, state: &mut State, seconds: f32, held: &[&str]) -> Result<()> {
        self.count(state.shown.population);
        self.recording.take_if(|edit| *edit != state.edits);
        let runs = self.playing || (held.contains(&"g") && self.recording.is_some());
        if runs && state.is_current() && !state.is_in_stroke() {
            self.run_frame(state, seconds).await
        } else {
            Ok(())
        }
    }

    fn is_moving(&self, state: &State) -> bool {
        self.playing && state.is_current()
    }

    fn notice(&mut self, state: &State, event: Event) {
        let last_run = state.runner.shown.steps().last().and_then(|step| step.generations());
        match event {
            Event::Arrived if last_run.is_none() => self.graph.clear(),
            Event::Reverted | Event::Cancelled => self.playing = false,
            Event::Loaded => *self = Self::default(),
            Event::Appended | Event::Arrived => {}
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        super::works_on_cells(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        key_button(ui, state, Button::new("Back"), ",");
        transport(ui, state, self.playing, format!("{} a frame", 1 << self.faster));
        ui.separator();
        let run = continuing::<Life>(state, 0)?;
        let World { state: world, cell_settings, .. } = state.world();
        let setup = Setup { cell_settings, ..run.setup(0) };
        let Automaton { rule, topology } =
            run.get::<Life>().expect("just made").automaton(&setup, world.automata().history())?;
        let suffix = topology.suffix(world.size()).filter(|_| topology.edges().is_none());
        let rule = widgets::rule(ui, &RuleName::new(&rule, suffix).to_string(), false);
        ui.label("edges");
        let edges = widgets::choice(ui, Edges::NAMES, topology.edges().map(Edges::index))
            .map(|index| Edges::ALL[index]);
        ui.separator();
        graph(ui, &self.graph);
        let fade = ui
            .selectable_label(state.view.fade, "Fade")
            .on_hover_text("Dims live cells as they age, in the flat view");
        state.view.fade ^= fade.clicked();
        if rule.is_some() || edges.is_some() { choose(state, &run, rule.transpose()?, edges) } else { Ok(()) }
    }
}

fn graph(ui: &mut Ui, counts: &VecDeque<(u64, u64)>) {
    let (rect, response) = ui.allocate_exact_size([90.0, 20.0].into(), egui::Sense::hover());
    ui.painter().rect_filled(rect, 3, ui.visuals().extreme_bg_color);
    let Some(((first, _), (last, _))) = counts.front().zip(counts.back()) else {
        let (font, colour) = (egui::FontId::proportional(11.0), ui.visuals().weak_text_color());
        ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, "population", font, colour);
        return;
    };
    let most = counts.iter().map(|(_, population)| *population).max().unwrap_or_default();
    let inner = rect.shrink(2.0);
    let point = |(generation, population): &(u64, u64)| -> Pos2 {
        let across = (generation - first) as f32 / (last - first).max(1) as f32;
        inner.lerp_inside([across, 1.0 - *population as f32 / most.max(1) as f32])
    };
    ui.painter().line(counts.iter().map(point).collect(), (1.2, ACCENT));
    response.on_hover_text(format!("Population from generation {first} to {last}; the most is {most}"));
}
