//! The side panel: the menus, the recipe's settings, its steps, and the selected step's parameters.

use egui::{Button, ScrollArea, Ui};

use super::{Viewer, menus, parameters, steps};
use crate::asteroids::Level;
use crate::base::{Result, Size};
use crate::ops::Layer;
use crate::recipe::{CELL_SIZES, EXTENTS, Recipe, parse_seed};
use crate::viewer::state::State;
use crate::viewer::state::document::Gesture;
use crate::viewer::state::shortcut::Key;
use crate::viewer::widgets::{self, key_button, row};

/// The lowest and the highest sea level, which are the whole numbers at the ends of the range of heights.
const SEA_LEVELS: [f64; 2] = [-32_768.0, 32_767.0];

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.spacing_mut().slider_width = 104.0;
    ui.add_space(4.0);
    ui.horizontal(|ui| menus::show(ui, viewer));
    let state = &mut viewer.state;
    ui.separator();
    show_settings(ui, state);
    ui.separator();
    state.attempt(|state| steps::show(ui, state));
    ui.horizontal(|ui| {
        key_button(ui, state, Button::new("Add a step"), Key::Slash);
        let shows_all = state.focus().shows_all();
        if shows_all || state.steps_shown() < state.recipe().steps().len() {
            key_button(ui, state, Button::selectable(shows_all, "Show the end result"), Key::End)
                .on_hover_text("Shows the whole recipe, whichever step is chosen");
        }
    });
    ui.separator();
    let area = ScrollArea::vertical().id_salt("parameters").auto_shrink(false);
    area.show(ui, |ui| state.attempt(|state| parameters::show(ui, state)));
}

/// Shows those of the recipe's top-level settings that affect what is on screen.
fn show_settings(ui: &mut Ui, state: &mut State) {
    state.attempt(|state| seed_row(ui, state));
    let layer = state.shown().layer();
    // A level, or a dungeon with no ground, has a size of its own.
    let is_map_alone =
        layer.is_some() && state.recipe().steps().iter().all(|step| step.effects().makes_map());
    if state.shown().is_level() || is_map_alone {
        return;
    }
    state.attempt(|state| size_row(ui, state));
    let shows_relief = !state.view().flat && layer != Some(Layer::Dungeon);
    if shows_relief || state.shown().is_terrain() {
        state.attempt(|state| scale_rows(ui, state));
        state.attempt(|state| look_rows(ui, state));
    }
}

fn seed_row(ui: &mut Ui, state: &mut State) -> Result<()> {
    let current = state.recipe().seed;
    let seed = row(ui, "seed", "where every step's randomness starts", |ui| {
        let typed = widgets::text(ui, &current.to_string(), 90.0);
        let is_rerolled = ui.button("Re-roll").clicked();
        match typed {
            Some(typed) => parse_seed(&typed).map(Some),
            None => Ok(is_rerolled.then_some(current.wrapping_add(1))),
        }
    });
    let Some(seed) = seed? else { return Ok(()) };
    state.edit(Some(Gesture::Seed), |recipe| {
        recipe.seed = seed;
        Ok(())
    })?;
    if let Some(reason) = why_seed_has_no_effect(state) {
        state.say(reason);
    }
    Ok(())
}

/// A message for the user, if the seed does not change what is on screen.
fn why_seed_has_no_effect(state: &State) -> Option<String> {
    let shown = &state.recipe().steps()[..state.steps_shown()];
    if state.shown().is_level()
        && let Some(index) = shown.iter().rposition(|step| step.enabled() && step.changes(Layer::Level))
        && let Some(level) = shown[index].source.loaded::<Level>()
    {
        let origin = if level.edited { "was edited by hand" } else { "comes from a file" };
        return Some(format!(
            "This level {origin}, so the seed does not change it. Untick or remove step {} to roll another.",
            index + 1
        ));
    }
    if shown.is_empty() || shown.iter().any(|step| step.enabled() && step.effects().is_random) {
        return None;
    }
    Some("No step that is shown is random, so the seed changes nothing here".into())
}

fn size_row(ui: &mut Ui, state: &mut State) -> Result<()> {
    let current = state.recipe().grid_size().unwrap_or_default().to_string();
    let help = "the grid, as N or WxH; with an extent it changes only the detail";
    let Some(typed) = row(ui, "size", help, |ui| widgets::text(ui, &current, 90.0)) else { return Ok(()) };
    let size: Size = typed.parse()?;
    let is_one_number = typed.trim().parse::<u32>().is_ok();
    state.edit(None, |recipe| {
        if recipe.extent().is_some() && is_one_number {
            return recipe.set_detail(size.width);
        }
        recipe.size = Some(size);
        Ok(())
    })
}

/// Changes a recipe's scale, and states the grid's size if that would otherwise change with it. It can, since an
/// imported file's pixels are made square only while that file sets the scale.
fn rescale(recipe: &mut Recipe, change: impl FnOnce(&mut Recipe) -> Result<()>) -> Result<()> {
    let size = recipe.grid_size()?;
    change(recipe)?;
    if recipe.grid_size()? != size {
        recipe.size = Some(size);
    }
    Ok(())
}

/// Shows the extent and the cell size, each of which sets the other.
fn scale_rows(ui: &mut Ui, state: &mut State) -> Result<()> {
    let recipe = state.recipe();
    let spans = recipe.grid_size().unwrap_or_default().spans().max_element();
    let extent = row(ui, "extent", "the length of the longer side, in the unit of the heights", |ui| {
        widgets::number(ui, recipe.extent().unwrap_or(recipe.cell_size() * spans), EXTENTS, false)
    });
    let cell_size =
        row(ui, "cell_size", "the distance between neighbours; it and the extent set each other", |ui| {
            widgets::number(ui, recipe.cell_size(), CELL_SIZES, false)
        });
    if let Some(extent) = extent {
        state.drag(Gesture::Scale, |recipe| rescale(recipe, |recipe| recipe.set_extent(extent)))?;
    } else if let Some(cell_size) = cell_size {
        state.drag(Gesture::Scale, |recipe| rescale(recipe, |recipe| recipe.set_cell_size(cell_size)))?;
    }
    Ok(())
}

/// Shows the sea level and the climate.
fn look_rows(ui: &mut Ui, state: &mut State) -> Result<()> {
    let old_sea_level = state.recipe().sea_level();
    let mut sea_level = old_sea_level;
    row(ui, "sea_level", "the height up to which water is drawn", |ui| {
        let mut has_sea = sea_level.is_some();
        let is_toggled = ui.checkbox(&mut has_sea, "").changed();
        if let Some(moved) = sea_level.and_then(|level| widgets::number(ui, level, SEA_LEVELS, false)) {
            sea_level = Some(moved);
        }
        if is_toggled {
            sea_level = has_sea.then_some(0.0);
        }
    });
    let climate =
        row(ui, "climate", "how the ground is coloured", |ui| widgets::pick(ui, state.recipe().climate));
    if climate.is_none() && sea_level == old_sea_level {
        return Ok(());
    }
    state.edit(Some(Gesture::Look), |recipe| {
        if let Some(climate) = climate {
            recipe.climate = climate;
        }
        if sea_level != old_sea_level {
            recipe.set_sea_level(sea_level)?;
        }
        Ok(())
    })
}
