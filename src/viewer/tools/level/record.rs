//! How the edits and pins of an asteroid level are recorded in its recipe.
//!
//! The first edit adds a step that *holds* the whole level, and later ones replace that step. A pin is such an edit too,
//! since a step that builds a level would place everything else afresh as soon as it was given one. Re-rolling then
//! moves the pins to the step that built the level, and removes the one that held it. If no step can build the level around
//! those pins, a new one takes the holder's place, with lists from `lookalike`.
//!
//! In a campaign, each step that is added runs for one level only, so edits and pins make hand-made levels.

use std::sync::Arc;

use super::lookalike::{op_like, unlistable};
use super::things::{everything, has_all_of};
use crate::asteroids::Level;
use crate::asteroids::edit::Selection;
use crate::asteroids::pins::Pins;
use crate::base::{Result, refuse};
use crate::ops::Layer;
use crate::ops::layout::level::BuildLevel;
use crate::params::Params;
use crate::recipe::{Recipe, Step};
use crate::viewer::state::State;
use crate::viewer::state::document::{Gesture, holding};
use crate::viewer::tools::campaign::{for_this_level, serves_other_levels};

/// The level on screen, unless it is still being built.
pub fn editable(state: &State) -> Option<Arc<Level>> {
    if !state.shown().is_level() || state.viewport().playback().is_some() {
        return None;
    }
    state.world().state.maps().level().cloned()
}

/// The things of a level that a step pins.
pub fn pinned_by(step: &Step, level: &Level) -> Vec<Selection> {
    let pins = step.get::<BuildLevel>().and_then(|op| op.pins().ok());
    pins.map_or_else(Vec::new, |pins| pins.things_in(level))
}

fn makes_level(step: &Step) -> bool {
    step.enabled() && step.changes(Layer::Level)
}

/// The level that an edit starts from.
struct Current {
    level: Arc<Level>,
    /// The step that makes the level, and its index.
    step: Step,
    index: usize,
    /// Whether that step holds this level alone, and does not build it, so that an edit may replace the step.
    is_held: bool,
}

impl Current {
    /// The recipe can be an edit ahead of the screen, so a level that a step holds comes before the one on screen.
    fn of(state: &State) -> Result<Self> {
        let shown = &state.recipe().steps()[..state.steps_shown()];
        if let Some(index) = shown.iter().rposition(makes_level) {
            let step = shown[index].clone();
            let held = step.source.loaded::<Level>();
            let is_held = held.is_some() && !serves_other_levels(state.recipe(), &step);
            if let Some(level) = held.or_else(|| editable(state).filter(|_| state.has_caught_up())) {
                return Ok(Self { level, step, index, is_held });
            }
        }
        refuse!("Not done, since the level is not built yet")
    }
}

/// A step with these things of a level pinned, and no others.
fn with_pins(step: &Step, level: &Level, things: &[Selection]) -> Result<Step> {
    let op = step.get::<BuildLevel>().expect("it is a level step");
    step.with(op.changes(|op| op.pinned = Pins::of(level, things).to_text()))
}

/// Changes the level, and records the result.
pub fn edit(
    state: &mut State,
    gesture: Option<Gesture>,
    change: impl FnOnce(&mut Level) -> Result<()>,
) -> Result<()> {
    let current = Current::of(state)?;
    let mut level = Level::clone(&current.level);
    change(&mut level)?;
    let pinned = pinned_by(&current.step, &level);
    hold(state, gesture, &current, level, &pinned)
}

/// Adds, moves or turns the thing that `change` returns, and pins it, so that a re-roll does not lose that work.
pub fn place(
    state: &mut State,
    gesture: Option<Gesture>,
    change: &mut dyn FnMut(&mut Level) -> Result<Selection>,
) -> Result<Selection> {
    let current = Current::of(state)?;
    let mut level = Level::clone(&current.level);
    // Nothing is removed, so the things that were pinned keep their indices.
    let mut pinned = pinned_by(&current.step, &level);
    let thing = change(&mut level)?;
    if !pinned.contains(&thing) {
        pinned.push(thing);
    }
    hold(state, gesture, &current, level, &pinned)?;
    Ok(thing)
}

/// Changes which things are pinned, and leaves the level as it is.
pub fn repin(state: &mut State, change: &dyn Fn(&Level, &mut Vec<Selection>)) -> Result<()> {
    let current = Current::of(state)?;
    let mut pinned = pinned_by(&current.step, &current.level);
    change(&current.level, &mut pinned);
    hold(state, None, &current, Level::clone(&current.level), &pinned)
}

/// Puts a step in place of the one that holds the current level, or else after the steps that are shown, and selects it.
fn put(state: &mut State, gesture: Option<Gesture>, current: &Current, step: Step) -> Result<()> {
    let index = if current.is_held { current.index } else { state.steps_shown() };
    state.edit(gesture, |recipe| {
        if current.is_held {
            recipe.steps[index] = step;
        } else {
            recipe.push(step)?;
            recipe.steps[index..].rotate_right(1);
        }
        Ok(())
    })?;
    state.focus_mut().select(Some(index));
    Ok(())
}

/// Records a level and its pins in a step that holds them.
fn hold(
    state: &mut State,
    gesture: Option<Gesture>,
    current: &Current,
    level: Level,
    pinned: &[Selection],
) -> Result<()> {
    let step = if current.is_held {
        current.step.clone()
    } else {
        for_this_level(state.recipe(), "level".parse()?)?
    };
    put(state, gesture, current, holding(&with_pins(&step, &level, pinned)?, level)?)
}

/// The index of the step that built the current level, or built the one that it was edited from.
fn builder_of(current: &Current, recipe: &Recipe) -> Option<usize> {
    let earlier = &recipe.steps()[..current.index];
    let index = if current.is_held { earlier.iter().rposition(makes_level)? } else { current.index };
    let op = recipe.steps()[index].get::<BuildLevel>()?;
    // A level of another size was loaded from a file, and has nothing to do with the step before it.
    let is_alike = op.file.is_some() || [op.width, op.height] == [current.level.width, current.level.height];
    (op.is_built() && is_alike).then_some(index)
}

/// A variant that is later than that of any step which makes a level, so that re-rolling never comes back to a level.
/// Steps that are switched off count too, since they make a campaign's other levels.
fn next_variant(recipe: &Recipe) -> u32 {
    let makers = recipe.steps().iter().filter(|step| step.changes(Layer::Level));
    makers
        .map(|step| step.common.variant.value.wrapping_add(1))
        .fold(recipe.unused_variant("level"), u32::max)
}

/// Builds the level again around what is pinned, or around all of it if `keeps_all`, and selects the step that does so.
pub fn reroll(state: &mut State, keeps_all: bool) -> Result<()> {
    let current = Current::of(state)?;
    let (recipe, level) = (state.recipe(), &current.level);
    let mut pinned = if keeps_all { everything(level) } else { pinned_by(&current.step, level) };
    let mut builder = builder_of(&current, recipe);
    // A step with a file would bring back whatever was moved, turned or deleted among that file's things.
    if let Some(file) =
        builder.and_then(|index| BuildLevel::level_built_around(&recipe.steps()[index].source))
        && !has_all_of(level, &file)
    {
        builder = None;
        pinned.extend(Pins::of(&file, &everything(&file)).things_in(level));
    }
    if builder.is_none() {
        pinned.extend(unlistable(level));
    }
    let rerolled = |step: &Step| -> Result<Step> {
        let step = with_pins(step, level, &pinned)?.with_variant(next_variant(recipe));
        Ok(match current.step.label() {
            Some(label) if current.is_held && step.label().is_none() => step.with_label(label),
            _ => step,
        })
    };
    let new_step = match builder {
        Some(index) if serves_other_levels(recipe, &recipe.steps()[index]) => {
            recipe.steps()[index].duplicate()?
        }
        Some(index) => {
            let step = rerolled(&recipe.steps()[index])?;
            state.edit(None, |recipe| {
                recipe.steps[index] = step;
                if current.is_held {
                    recipe.steps.remove(current.index);
                }
                Ok(())
            })?;
            state.focus_mut().select(Some(index));
            return Ok(());
        }
        None => Step::of(op_like(level))?,
    };
    let new_step = for_this_level(recipe, rerolled(&new_step)?)?;
    put(state, None, &current, new_step)
}
