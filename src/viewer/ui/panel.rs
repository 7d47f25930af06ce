//! The side panel: the recipe's settings, then its steps, then the selected step's parameters.

use egui::{Button, ScrollArea, Ui};

use super::{State, Viewer, menus, parameters, steps};
use crate::asteroids::Level;
use crate::base::{Result, Size};
use crate::ops::Layer;
use crate::recipe::{CELL_SIZES, EXTENTS, Recipe, parse_seed};
use crate::viewer::widgets::{self, key_button, row};

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.spacing_mut().slider_width = 104.0;
    ui.add_space(4.0);
    ui.horizontal(|ui| menus::show(ui, viewer));
    let state = &mut viewer.state;
    ui.separator();
    state.attempt(|state| seed(ui, state));
    // A level, or a dungeon with no ground, has a size of its own.
    let is_map_alone =
        state.subject().is_some() && state.recipe().steps().iter().all(|step| step.effects().makes_map());
    if !state.shows_level() && !is_map_alone {
        state.attempt(|state| size(ui, state));
        if (!state.view.flat && state.subject() != Some(Layer::Dungeon)) || state.shows_terrain() {
            state.attempt(|state| ground(ui, state));
        }
    }
    ui.separator();
    state.attempt(|state| steps::show(ui, state));
    ui.horizontal(|ui| {
        key_button(ui, state, Button::new("Add a step"), "/");
        if state.focus.shows_all || state.steps_shown() < state.recipe().steps().len() {
            key_button(ui, state, Button::selectable(state.focus.shows_all, "Show the end result"), "End")
                .on_hover_text("Shows the whole recipe, whichever step is chosen");
        }
    });
    ui.separator();
    let area = ScrollArea::vertical().id_salt("parameters").auto_shrink(false);
    area.show(ui, |ui| state.attempt(|state| parameters::show(ui, state)));
}

fn seed(ui: &mut Ui, state: &mut State) -> Result<()> {
    let current = state.recipe().seed;
    let seed = row(ui, "seed", "where every step's randomness starts", |ui| {
        let typed = widgets::text(ui, &current.to_string(), 90.0).map(|typed| parse_seed(&typed));
        typed.or(ui.button("Re-roll").clicked().then_some(Ok(current.wrapping_add(1))))
    });
    let Some(seed) = seed.transpose()? else { return Ok(()) };
    state.edit(Some("seed".into()), |recipe| {
        recipe.seed = seed;
        Ok(())
    })?;
    let shown = &state.recipe().steps()[..state.steps_shown()];
    let level = shown.iter().enumerate().rfind(|(_, step)| step.enabled() && step.changes(Layer::Level));
    let loaded = level
        .filter(|_| state.shows_level())
        .and_then(|(index, step)| Some((index + 1, step.source.loaded::<Level>()?)));
    if let Some((number, level)) = loaded {
        let origin = if level.edited { "was edited by hand" } else { "comes from a file" };
        state.say(format!("This level {origin}, so the seed does not change it. Untick or remove step {number} to roll another."));
    } else if !shown.is_empty() && !shown.iter().any(|step| step.enabled() && step.effects().is_random) {
        state.say("No step that is shown is random, so the seed changes nothing here");
    }
    Ok(())
}

fn size(ui: &mut Ui, state: &mut State) -> Result<()> {
    let current = state.recipe().grid_size().unwrap_or_default().to_string();
    let help = "the grid, as N or WxH; with an extent it changes only the detail";
    let Some(typed) = row(ui, "size", help, |ui| widgets::text(ui, &current, 90.0)) else { return Ok(()) };
    let size: Size = typed.parse()?;
    state.edit(None, |recipe| {
        if recipe.extent().is_some() && typed.trim().parse::<u32>().is_ok() {
            return recipe.set_detail(size.width);
        }
        recipe.size = Some(size);
        Ok(())
    })
}

/// A file's pixels are made square only while it sets the scale, and the grid should stay.
fn keeping_size(recipe: &mut Recipe, change: impl FnOnce(&mut Recipe) -> Result<()>) -> Result<()> {
    let before = recipe.grid_size()?;
    change(recipe)?;
    recipe.size = if recipe.grid_size()? == before { recipe.size } else { Some(before) };
    Ok(())
}

fn ground(ui: &mut Ui, state: &mut State) -> Result<()> {
    let recipe = state.recipe();
    let spans = recipe.grid_size().unwrap_or_default().spans().max_element();
    let extent = row(ui, "extent", "the length of the longer side, in the unit of the heights", |ui| {
        widgets::number(ui, recipe.extent().unwrap_or(recipe.cell_size() * spans), EXTENTS, false)
    });
    let cell_size =
        row(ui, "cell_size", "the distance between neighbours; it and the extent set each other", |ui| {
            widgets::number(ui, recipe.cell_size(), CELL_SIZES, false)
        });
    let sea_level = row(ui, "sea_level", "the height up to which water is drawn", |ui| {
        let level = recipe.sea_level();
        let toggled = ui.checkbox(&mut level.is_some(), "").changed().then(|| level.xor(Some(0.0)));
        let moved = level.and_then(|level| widgets::number(ui, level, [-32_768.0, 32_767.0], false));
        toggled.or(moved.map(Some))
    });
    let climate = row(ui, "climate", "how the ground is coloured", |ui| widgets::pick(ui, recipe.climate));
    if let Some(length) = extent {
        state.drag("scale".into(), |recipe| keeping_size(recipe, |recipe| recipe.set_extent(length)))
    } else if let Some(distance) = cell_size {
        state.drag("scale".into(), |recipe| keeping_size(recipe, |recipe| recipe.set_cell_size(distance)))
    } else if climate.is_some() || sea_level.is_some() {
        state.edit(Some("look".into()), |recipe| {
            recipe.climate = climate.unwrap_or(recipe.climate);
            sea_level.map_or(Ok(()), |level| recipe.set_sea_level(level))
        })
    } else {
        Ok(())
    }
}
