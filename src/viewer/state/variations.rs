//! Variations of the recipe: with other seeds, or with one knob across its range.
//!
//! One task makes their pictures in order, on a coarser grid where that gives the same ground. It uses the results of
//! the viewer's own runs and adds to them, so the steps that a knob does not reach are run once at most.

use async_channel::Receiver;
use toml_edit::Value as Toml;

use super::State;
use super::picture::{Picture, coarsened};
use super::shown::MAX_PREVIEW_SIDE;
use super::task::Task;
use crate::art::{Image, sketch};
use crate::base::{Monitor, Result};
use crate::compute::Backend;
use crate::formula::Quantity;
use crate::recipe::{Recipe, Variable};
use crate::world::World;
use crate::world::rerun::{Reruns, Terms};

/// The number of seeds that are tried at a time, and the most values of a number. It fills rows of 2, 3, 4 or 6.
pub const PAGE: usize = 12;
/// The most pixels on a side of a picture.
const SIDE: u32 = 256;

/// How a variation differs from the recipe.
#[derive(Clone)]
enum Change {
    Seed(u64),
    /// The variable of this name has this value.
    Knob(String, Toml),
}

impl Change {
    fn apply(&self, recipe: &mut Recipe) -> Result<()> {
        match self {
            Self::Seed(seed) => {
                recipe.seed = *seed;
                recipe.bind()
            }
            Self::Knob(name, value) => recipe.write_variables([(&**name, value.clone())]),
        }
    }
}

/// One variation.
pub struct Variation {
    change: Change,
    /// The variation's seed or its knob's value, in words.
    pub caption: String,
    /// Whether the variation is the recipe as it stands.
    pub is_current: bool,
    /// Its picture or why it has none, once it has been run.
    pub outcome: Option<Result<Picture>>,
}

/// A variation's index, and its picture or the reason why it has none.
type Outcome = (usize, Result<Image>);

/// Some variations of a recipe, and the task that is making their pictures. Dropping this stops the task.
pub struct Variations {
    recipe: Recipe,
    /// The name of the knob that is varied, or `None` for the seed.
    knob: Option<String>,
    list: Vec<Variation>,
    /// The task, and the channel by which it sends each variation's index and picture.
    work: Option<(Task<()>, Receiver<Outcome>)>,
}

/// The numbers that a variable is tried at: across its range, or else from half its `value` to twice that.
fn numbers_to_try(variable: &Variable, value: f64) -> Vec<f64> {
    let other_end = if value == 0.0 { 1.0 } else { 2.0 * value };
    let low = variable.min.unwrap_or(other_end.min(0.5 * value));
    let high = variable.max.unwrap_or(other_end.max(0.5 * value));
    let gap = (high - low) / (PAGE - 1) as f64;
    if !gap.is_normal() {
        return vec![value];
    }
    // With no step of its own, a value is rounded to the greatest power of ten that is within the gap.
    let step = variable.step.unwrap_or_else(|| 10f64.powf(gap.log10().floor()));
    // A knob's own steps are counted from its least value, as they are on its slider.
    let start = variable.step.and(variable.min).unwrap_or(0.0);
    let rounded = |index: usize| {
        let multiple = start + ((low - start + gap * index as f64) / step).round() * step;
        // Twelve digits leave out the error of that product, as in 0.30000000000000004.
        format!("{multiple:.11e}").parse().unwrap_or(multiple).clamp(low, high)
    };
    let mut numbers = Vec::from_iter((0..PAGE).map(rounded));
    numbers.dedup();
    numbers
}

/// The variations of one of a recipe's variables. There are none for a formula, a place or a colour.
fn knob_variations(recipe: &Recipe, variable: &Variable) -> Vec<Variation> {
    let variation = |value: Toml, shown: String, is_current| Variation {
        change: Change::Knob(variable.name.clone(), value),
        caption: format!("{} {shown}", variable.name),
        is_current,
        outcome: None,
    };
    match recipe.value_of(&variable.name).filter(|_| variable.formula().is_none()) {
        Some(Quantity::Word(current)) => variable
            .choices
            .iter()
            .map(|word| variation(word.into(), word.clone(), word == current))
            .collect(),
        Some(&Quantity::Number(current)) if variable.is_flag() => [(false, "off"), (true, "on")]
            .map(|(flag, shown)| variation(flag.into(), shown.into(), flag == (current != 0.0)))
            .into(),
        Some(&Quantity::Number(current)) => {
            let unit = variable.unit.as_ref().map(|unit| format!(" {unit}")).unwrap_or_default();
            let of_number = |number: f64| {
                // Adding 0 turns -0 into 0.
                let text = (number + 0.0).to_string();
                let value = text.parse::<i64>().map_or(number.into(), Toml::from);
                variation(value, text + &unit, number == current)
            };
            numbers_to_try(variable, current).into_iter().map(of_number).collect()
        }
        _ => Vec::new(),
    }
}

/// The names of the variables that can be varied.
pub fn knobs(recipe: &Recipe) -> Vec<String> {
    let can_vary = |variable: &&Variable| knob_variations(recipe, variable).len() > 1;
    recipe.variables().iter().filter(can_vary).map(|variable| variable.name.clone()).collect()
}

impl Variations {
    /// The variations of a recipe's knob, or with no knob its first page of seeds, from its own. None is run yet.
    pub fn new(recipe: &Recipe, knob: Option<&str>) -> Self {
        let variable = knob.and_then(|name| recipe.variable(name));
        let mut variations = Self {
            recipe: recipe.clone(),
            knob: variable.map(|variable| variable.name.clone()),
            list: variable.map(|variable| knob_variations(recipe, variable)).unwrap_or_default(),
            work: None,
        };
        if variable.is_none() {
            variations.add_seeds();
        }
        variations
    }

    /// The name of the knob that is varied, or `None` for the seed.
    pub fn knob(&self) -> Option<&str> {
        self.knob.as_deref()
    }

    pub fn list(&self) -> &[Variation] {
        &self.list
    }

    /// Adds the next page of seeds.
    pub fn add_seeds(&mut self) {
        for offset in self.list.len()..self.list.len() + PAGE {
            let seed = self.recipe.seed.wrapping_add(offset as u64);
            let caption = format!("Seed {seed}");
            self.list.push(Variation {
                change: Change::Seed(seed),
                caption,
                is_current: offset == 0,
                outcome: None,
            });
        }
    }

    /// Takes the pictures that have been made, and starts on any others. Each that is made asks `context` for a frame.
    pub fn advance(&mut self, state: &State, context: &egui::Context) {
        if let Some((_, pictures)) = &self.work {
            let has_ended = pictures.is_closed();
            while let Ok((index, image)) = pictures.try_recv() {
                self.list[index].outcome = Some(image.map(Picture::from));
            }
            if !has_ended {
                return;
            }
            // A task that has failed as a whole would fail again.
            if let Some((task, _)) = self.work.take_if(|(task, _)| task.is_finished())
                && let Err(error) = task.wait()
            {
                for variation in &mut self.list {
                    variation.outcome.get_or_insert_with(|| Err(error.clone()));
                }
            }
        }
        let numbered = self.list.iter().enumerate().filter(|(_, variation)| variation.outcome.is_none());
        let waiting = Vec::from_iter(numbered.map(|(index, variation)| (index, variation.change.clone())));
        if waiting.is_empty() {
            return;
        }
        let recipe = self.recipe.clone();
        let reruns = state.runner.reruns();
        let backend = state.world().backend().clone();
        let context = context.clone();
        let (sender, pictures) = async_channel::unbounded();
        let task = Task::start(async move |progress| {
            for (index, change) in waiting {
                progress.monitor.yield_now().await?;
                let image = draw(recipe.clone(), &change, &reruns, &backend, &progress.monitor).await;
                // Sending fails only if the variations have been dropped.
                let _ = sender.try_send((index, image));
                context.request_repaint();
            }
            sender.close();
            context.request_repaint();
            Ok(())
        });
        self.work = Some((task, pictures));
    }

    /// Makes the variation at `index` the recipe, as one edit.
    pub fn take(&self, index: usize, state: &mut State) -> Result<()> {
        let variation = &self.list[index];
        if variation.is_current {
            return Ok(());
        }
        state.edit(None, |recipe| variation.change.apply(recipe))
    }
}

/// Runs a recipe with a change, and draws the layer that it makes last.
async fn draw(
    mut recipe: Recipe,
    change: &Change,
    reruns: &Reruns,
    backend: &Backend,
    monitor: &Monitor,
) -> Result<Image> {
    change.apply(&mut recipe)?;
    let recipe = coarsened(&recipe, MAX_PREVIEW_SIDE).unwrap_or(recipe);
    let terms = Terms { is_aside: true, ..Terms::default() };
    let mut rerun = reruns.run(World::start(&recipe, backend, monitor)?, recipe.steps(), terms).await?;
    sketch::of_world(&mut rerun.world, SIDE).await
}
