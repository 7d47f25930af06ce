//! Stepping through a campaign, which is a recipe of asteroid levels that reads a number called `level`.

use egui::{Button, Ui};

use super::{KeyHelp, Tool};
use crate::base::Result;
use crate::ops::Layer;
use crate::params::{Address, Expression, quantity_to_toml};
use crate::recipe::{Recipe, Step};
use crate::viewer::state::State;
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::widgets::key_button;

/// The name of the variable that numbers a campaign's levels.
const LEVEL: &str = "level";

/// The tool that goes to the previous or the next level.
pub struct Campaign;

/// The number of the level that a recipe is set to, if it is a campaign.
fn level_number(recipe: &Recipe) -> Option<f64> {
    let Expression::Plain(value) = &recipe.variable(LEVEL)?.expression else { return None };
    value.number().filter(|_| recipe.reads_name(LEVEL))
}

/// The number of the campaign's level that is on screen.
fn number_on_screen(state: &State) -> Option<f64> {
    level_number(state.recipe()).filter(|_| state.shown().is_level())
}

/// The number that is so many levels on from the one on screen, if the variable's range has it.
fn neighbour(state: &State, levels: f64) -> Option<f64> {
    let variable = state.recipe().variable(LEVEL)?;
    let range = variable.min.unwrap_or(f64::MIN)..=variable.max.unwrap_or(f64::MAX);
    Some(number_on_screen(state)? + levels).filter(|number| range.contains(number))
}

/// The `enabled` of a step that runs only for the level that a campaign is set to. Any other recipe has none.
fn only_this_level(recipe: &Recipe) -> Option<Expression> {
    let formula = format!("{LEVEL} == {}", level_number(recipe)?);
    Some(Expression::Formula(formula.parse().ok()?))
}

/// A step that is to join a recipe, made to leave the other levels alone if that is a campaign. Unless it has a label, it
/// then gets one that names its level.
pub fn for_this_level(recipe: &Recipe, step: Step) -> Result<Step> {
    let (Some(number), Some(condition)) = (level_number(recipe), only_this_level(recipe)) else {
        return Ok(step);
    };
    let label = step.label().map_or_else(|| format!("Level {number}, by hand"), String::from);
    step.with_label(&label).with_expression(&Address::of("enabled"), &condition)
}

/// Whether a change to a step may reach other levels than the one that its recipe is set to.
pub fn serves_other_levels(recipe: &Recipe, step: &Step) -> bool {
    only_this_level(recipe)
        .is_some_and(|condition| step.expression_at(&Address::of("enabled")) != Some(&condition))
}

/// Shows the whole of another level, and selects the step that makes it.
fn go_to(state: &mut State, number: f64) -> Result<()> {
    let value = quantity_to_toml(&number.into());
    // Looking through the levels makes nothing that could be lost.
    state.without_marking_unsaved(|state| {
        state.edit(None, |recipe| recipe.write_variables_unbound([(LEVEL, value)]))
    })?;
    let maker = state.recipe().steps().iter().rposition(|step| step.enabled() && step.changes(Layer::Level));
    state.focus_mut().set_chosen(false);
    if maker.is_some() {
        state.focus_mut().select(maker);
    }
    Ok(())
}

impl Tool for Campaign {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        Vec::from_iter(number_on_screen(state).map(|_| ("[ ]", "levels")))
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        let levels = match shortcut {
            Shortcut::Plain(Key::OpenBracket) => -1.0,
            Shortcut::Plain(Key::CloseBracket) => 1.0,
            _ => return Ok(false),
        };
        if let Some(number) = neighbour(state, levels) {
            go_to(state, number)?;
        }
        Ok(number_on_screen(state).is_some())
    }

    fn has_bar(&self, state: &State) -> bool {
        number_on_screen(state).is_some()
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        let Some(number) = number_on_screen(state) else { return Ok(()) };
        ui.add_enabled_ui(neighbour(state, -1.0).is_some(), |ui| {
            key_button(ui, state, Button::new("Previous"), Key::OpenBracket)
        });
        ui.label(format!("level {number}"));
        ui.add_enabled_ui(neighbour(state, 1.0).is_some(), |ui| {
            key_button(ui, state, Button::new("Next"), Key::CloseBracket)
        });
        ui.separator();
        Ok(())
    }
}
