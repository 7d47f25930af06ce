//! The map's settings: the recipe's seed, its grid and scale, its sea level and its climate.

use std::cell::Cell;

use egui::{DragValue, Label, Ui};

use crate::asteroids::Level;
use crate::base::{Result, Size, refuse};
use crate::ops::Layer;
use crate::recipe::{CELL_SIZES, EXTENTS, Recipe, parse_seed};
use crate::viewer::state::State;
use crate::viewer::state::document::Gesture;
use crate::viewer::widgets::{self, row};

/// The lowest and the highest sea level, which are the whole numbers at the ends of the range of heights.
const SEA_LEVELS: [f64; 2] = [-32_768.0, 32_767.0];
/// The width of each box, in points.
const BOX_WIDTH: f32 = 90.0;
/// What follows a length or a height. The exports for game engines take them to be metres.
const UNIT: &str = " m";

/// Shows those of the recipe's top-level settings that affect what is on screen.
pub fn show(ui: &mut Ui, state: &mut State) {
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

/// Shows the formula of the top-level `key`, if it follows one, in place of a control that would replace that unnoticed.
/// Returns whether it does.
fn formula_row(ui: &mut Ui, state: &mut State, key: &str, caption: &str) -> Result<bool> {
    let Some(expression) = state.recipe().formula_of_setting(key) else { return Ok(false) };
    let formula = format!("= {}", expression.to_toml().to_string().replace('"', ""));
    let is_unlinked = row(ui, caption, "It follows the recipe's knobs", |ui| {
        let button = ui.button("Unlink").on_hover_text("Keeps the value, and drops the formula");
        ui.add(Label::new(formula).truncate());
        button.clicked()
    });
    if is_unlinked {
        state.edit(None, |recipe| {
            recipe.unlink_setting(key);
            Ok(())
        })?;
    }
    Ok(true)
}

fn seed_row(ui: &mut Ui, state: &mut State) -> Result<()> {
    if formula_row(ui, state, "seed", "Seed")? {
        return Ok(());
    }
    let current = state.recipe().seed;
    let seed = row(ui, "Seed", "Where every step's randomness starts", |ui| {
        let typed = widgets::text(ui, &current.to_string(), BOX_WIDTH);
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
            "This level {origin}, so the seed does not change it. Switch off or remove step {} to roll another.",
            index + 1
        ));
    }
    if shown.is_empty() || shown.iter().any(|step| step.enabled() && step.effects().is_random) {
        return None;
    }
    Some("No step that is shown is random, so the seed changes nothing here".into())
}

fn size_row(ui: &mut Ui, state: &mut State) -> Result<()> {
    if formula_row(ui, state, "size", "Grid size")? {
        return Ok(());
    }
    let current = state.recipe().grid_size().unwrap_or_default().to_string();
    let help = "The points of the grid, as N or WxH. With an extent, this changes only the detail";
    let Some(typed) = row(ui, "Grid size", help, |ui| widgets::text(ui, &current, BOX_WIDTH)) else {
        return Ok(());
    };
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
    if formula_row(ui, state, "extent", "Extent")? || formula_row(ui, state, "cell_size", "Cell size")? {
        return Ok(());
    }
    let recipe = state.recipe();
    let spans = recipe.grid_size().unwrap_or_default().spans().max_element();
    let extent = row(ui, "Extent", "The length of the map's longer side", |ui| {
        length(ui, recipe.extent().unwrap_or(recipe.cell_size() * spans), EXTENTS)
    });
    let cell_size =
        row(ui, "Cell size", "The distance between neighbours. It and the extent set each other", |ui| {
            length(ui, recipe.cell_size(), CELL_SIZES)
        });
    if let Some(extent) = extent {
        state.drag(Gesture::Scale, |recipe| rescale(recipe, |recipe| recipe.set_extent(extent)))?;
    } else if let Some(cell_size) = cell_size {
        state.drag(Gesture::Scale, |recipe| rescale(recipe, |recipe| recipe.set_cell_size(cell_size)))?;
    }
    Ok(())
}

/// A box for a length, in which a drag changes it by a hundredth for each point.
fn length_box<'a>(ui: &Ui, value: &'a mut f64, [min, max]: [f64; 2]) -> DragValue<'a> {
    let height = ui.spacing().interact_size.y;
    let speed = (0.01 * value.abs()).max(0.01);
    let editor = DragValue::new(value).range(min..=max).clamp_existing_to_range(false);
    editor.update_while_editing(false).speed(speed).min_size([BOX_WIDTH, height].into())
}

/// Shows a length with its unit. Returns the new one if the user changes it.
fn length(ui: &mut Ui, current: f64, range: [f64; 2]) -> Option<f64> {
    let mut value = current;
    ui.add(length_box(ui, &mut value, range).max_decimals(5).suffix(UNIT));
    (value != current).then_some(value)
}

/// Shows the sea level, which can be typed or dragged whether or not there is a sea yet. Returns it as it now is.
fn sea_level_box(ui: &mut Ui, current: Option<f64>) -> Option<f64> {
    let mut value = current.unwrap_or(0.0);
    // Typing 0 where there is no sea does not change `value`, so what is typed is noted as it is parsed.
    let typed = Cell::new(None);
    let parse = |text: &str| {
        let level =
            text.trim().replace('\u{2212}', "-").parse::<f64>().ok().filter(|level| level.is_finite());
        typed.set(level);
        level
    };
    let editor = length_box(ui, &mut value, SEA_LEVELS).custom_parser(parse);
    ui.add(match current {
        Some(_) => editor.max_decimals(5).suffix(UNIT),
        None => editor.custom_formatter(|_, _| "No sea".into()),
    });
    if current.is_some() && ui.button("Remove").on_hover_text("Leaves the map with no sea").clicked() {
        return None;
    }
    let is_set = current.is_some() || value != 0.0 || typed.get().is_some();
    is_set.then_some(value)
}

/// Shows the sea level and the climate.
fn look_rows(ui: &mut Ui, state: &mut State) -> Result<()> {
    let follows_formula = formula_row(ui, state, "sea_level", "Sea level")?;
    let old_sea_level = state.recipe().sea_level();
    let sea_level = if follows_formula {
        old_sea_level
    } else {
        row(ui, "Sea level", "The height up to which water is drawn", |ui| sea_level_box(ui, old_sea_level))
    };
    let climate =
        row(ui, "Climate", "How the ground is coloured", |ui| widgets::pick(ui, state.recipe().climate));
    if climate.is_none() && sea_level == old_sea_level {
        return Ok(());
    }
    state.edit(Some(Gesture::Look), |recipe| {
        if let Some(climate) = climate {
            recipe.climate = climate;
        }
        if sea_level != old_sea_level {
            recipe.set_sea_level(sea_level)?;
            if recipe.sea_level() != sea_level {
                refuse!("A part brings a sea with it. To have none, lower the sea level under the ground");
            }
        }
        Ok(())
    })
}
