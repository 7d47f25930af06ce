//! The side panel: the recipe's settings, its steps and the chosen step's parameters.

use egui::{Button, RichText, ScrollArea, Ui};

use super::dialog::{Dialog, Purpose};
use super::{ACCENT, State, Viewer, fields, menus};
use crate::app::viewer::widgets::{self, row};
use crate::base::Result;
use crate::model::level::Level;
use crate::ops::mask::Mask;
use crate::ops::{Common, HEIGHT, OPS};
use crate::params::{Kind, Param, Params, Value, Values};
use crate::recipe::{CELL_SIZES, Step, parse_seed};

/// What a new mask starts from, since it needs a bound.
const FIRST_MASK_LOW: f64 = 20.0;

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.spacing_mut().slider_width = 104.0;
    ui.add_space(4.0);
    ui.horizontal(|ui| menus::show(ui, viewer));
    let state = &mut viewer.state;
    ui.separator();
    state.attempt(|state| settings(ui, state));
    ui.separator();
    state.attempt(|state| steps(ui, state));
    let menu =
        |ui: &mut Ui| OPS.iter().filter(|op| ui.button(op.name).on_hover_text(op.help).clicked()).last();
    match ui.menu_button("Add a step", menu).inner.flatten() {
        Some(op) if op.needs_file() => viewer.dialog = Some(Dialog::new(Purpose::Add(op), "")),
        Some(op) => state.attempt(|state| state.append(Step::new(op, op.example.clone())?)),
        None => {}
    }
    ui.separator();
    let area = ScrollArea::vertical().id_salt("parameters").auto_shrink(false);
    area.show(ui, |ui| state.attempt(|state| parameters(ui, state)));
}

fn settings(ui: &mut Ui, state: &mut State) -> Result<()> {
    let recipe = state.recipe();
    let size = recipe.grid_size().unwrap_or_default();
    let sea_level = recipe.sea_level();
    let seed = row(ui, "seed", "where every step's randomness starts", |ui| {
        let typed = widgets::text(ui, &recipe.seed.to_string(), 90.0).map(|typed| parse_seed(&typed));
        typed.or(ui.button("Re-roll").clicked().then_some(Ok(recipe.seed.wrapping_add(1))))
    });
    let size = row(ui, "size", "the grid, as N or WxH", |ui| widgets::text(ui, &size.to_string(), 90.0));
    let cell_size =
        row(ui, "cell_size", "the distance between neighbours, in the unit of the heights", |ui| {
            widgets::number(ui, recipe.cell_size(), CELL_SIZES, false)
        });
    let sea_level = row(ui, "sea_level", "the height up to which water is drawn", |ui| {
        let toggled = ui.checkbox(&mut sea_level.is_some(), "").changed().then(|| sea_level.xor(Some(0.0)));
        let moved = sea_level.and_then(|level| widgets::number(ui, level, [-32_768.0, 32_767.0], false));
        toggled.or(moved.map(Some))
    });
    let climate = row(ui, "climate", "how the ground is coloured", |ui| widgets::pick(ui, recipe.climate));
    if climate.is_none() && seed.is_none() && size.is_none() && cell_size.is_none() && sea_level.is_none() {
        return Ok(());
    }
    state.edit(Some("settings".into()), |recipe| {
        recipe.climate = climate.unwrap_or(recipe.climate);
        recipe.seed = seed.unwrap_or(Ok(recipe.seed))?;
        recipe.size = size.map(|size| size.parse()).transpose()?.or(recipe.size);
        if let Some(distance) = cell_size {
            // A file's pixels are made square only while it sets the cell size, and the grid should stay.
            let before = recipe.grid_size()?;
            recipe.set_cell_size(distance)?;
            recipe.size = if recipe.grid_size()? == before { recipe.size } else { Some(before) };
        }
        sea_level.map_or(Ok(()), |level| recipe.set_sea_level(level))
    })
}

/// A step's op, and the first of the short values that it was given.
fn summary(step: &Step) -> String {
    let is_common = |param: &Param| Common::table().iter().any(|common| common.name == param.name);
    let is_long = |param: &Param| matches!(param.kind, Kind::Rows(_) | Kind::Text);
    let brief = step.values.iter().filter(|(param, _)| !is_common(param) && !is_long(param));
    let values = brief.take(2).map(|(param, value)| format!("  {}={}", param.name, param.display(value)));
    format!("{}{}", step.op(), String::from_iter(values))
}

/// The fonts have no arrows, so it is painted: `tip` points down from the middle.
fn arrow_button(ui: &mut Ui, enabled: bool, tip: f32, name: &str) -> bool {
    let response =
        ui.add_enabled(enabled, Button::new("").small().min_size([17.0, 0.0].into())).on_hover_text(name);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, enabled, name));
    let corners = [[0.0, tip], [4.0, -tip], [-4.0, -tip]]
        .map(|corner| response.rect.center() + egui::Vec2::from(corner));
    let colour = ui.visuals().text_color().gamma_multiply(if enabled { 1.0 } else { 0.3 });
    ui.painter().add(egui::Shape::convex_polygon(corners.into(), colour, egui::Stroke::NONE));
    response.clicked()
}

/// Gives the new list of steps, if the user changed it.
fn step_row(ui: &mut Ui, state: &mut State, index: usize) -> Option<Vec<Step>> {
    let steps = state.document.now.recipe.steps();
    let mut enabled = steps[index].enabled();
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut edited = None;
    if ui.checkbox(&mut enabled, "").on_hover_text("Run this step").changed() {
        edited.insert(steps.to_vec())[index] = steps[index].with_enabled(enabled);
    }
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if ui.small_button("×").on_hover_text("Remove").clicked() {
            edited.insert(steps.to_vec()).remove(index);
        }
        for (arrow, hint, to) in [(3.0, "Later", index + 1), (-3.0, "Earlier", index.wrapping_sub(1))] {
            if arrow_button(ui, to < steps.len(), arrow, hint) {
                edited.insert(steps.to_vec()).swap(index, to);
                state.selected = Some(to);
            }
        }
        let name = RichText::new(summary(&steps[index]));
        let name = if enabled { name } else { name.weak().strikethrough() };
        let name = Button::selectable(state.selected == Some(index), name);
        let filling = egui::Layout::top_down_justified(egui::Align::Min);
        if ui.with_layout(filling, |ui| ui.add(name.truncate())).inner.clicked() {
            state.selected = Some(index);
        }
    });
    edited
}

fn steps(ui: &mut Ui, state: &mut State) -> Result<()> {
    let list = ScrollArea::vertical().id_salt("steps").max_height(0.36 * ui.available_height());
    let list = list.auto_shrink([false, true]).stick_to_bottom(true);
    let count = state.recipe().steps().len();
    let edited = list.show_rows(ui, ui.spacing().interact_size.y, count, |ui, rows| {
        rows.filter_map(|index| ui.horizontal(|ui| step_row(ui, state, index)).inner).last()
    });
    let Some(steps) = edited.inner else { return Ok(()) };
    state.edit(None, |recipe| {
        recipe.steps = steps;
        Ok(())
    })
}

fn parameters(ui: &mut Ui, state: &mut State) -> Result<()> {
    let steps = state.recipe().steps();
    let Some(index) = state.selected.min(steps.len().checked_sub(1)) else {
        ui.weak("The recipe is empty. Add a step, choose an example, or press F, C or K.");
        return Ok(());
    };
    let step @ Step { declaration, operation, .. } = &steps[index].clone();
    ui.label(RichText::new(step.op()).heading().color(ACCENT));
    ui.weak(declaration.help);
    if step.source.loaded::<Level>().is_some_and(|level| level.edited) {
        ui.label("This level was edited by hand. Saving writes it beside the recipe.");
        return Ok(());
    }
    let mut changes = operation.in_force(&state.world().state);
    let mut values = Values::clone(&step.values);
    changes.iter().for_each(|(param, value)| values.set(param, value.clone()));
    let usual = Values((declaration.read)(&Values::default()).in_force(&state.world().state));
    let own = declaration.params.iter().filter(|param| operation.excludes(param).is_none());
    // A mask's kind comes first, and the list of steps has the box that enables one.
    let mask_rows = if step.mask.field().is_some() { usize::MAX } else { declaration.takes_mask.into() };
    let params = own.chain(Mask::table().iter().take(mask_rows)).chain(&Common::table()[1..]);
    let changed = ui.push_id((index, step.op()), |ui| fields::table(ui, params, &values, &usual));
    let Some((param, value)) = changed.inner else { return Ok(()) };
    let value = value?;
    // Giving one list can change what the others default to, so all are then given.
    changes.retain(|_| matches!(value, Value::Rows(_)));
    values.set(param, value.clone());
    let mask = Mask::read(&values);
    if step.mask.field() != Some(HEIGHT) && mask.lacks_bound() {
        changes.extend(mask.changes(|mask| mask.mask_low = Some(FIRST_MASK_LOW)));
    }
    changes.push((param, value));
    let gesture = format!("{index} {}", param.name);
    state.edit(Some(gesture), |recipe| step.with(changes).map(|step| recipe.steps[index] = step))
}
