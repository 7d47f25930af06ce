//! The panel's list of steps, in which they are chosen, switched off, dragged into order and removed.

use std::ops::Range;

use egui::{Button, RichText, ScrollArea, Sense, Ui};

use crate::base::Result;
use crate::ops::HEIGHT;
use crate::params::{Kind, Param, Value};
use crate::recipe::Step;
use crate::viewer::state::State;
use crate::viewer::widgets::ACCENT;

/// The most parameters that a step's row shows.
const MAX_VALUES_SHOWN: usize = 2;
/// The most of the panel's remaining height that the list takes, as a fraction. The parameters get the rest.
const MAX_HEIGHT_FRACTION: f32 = 0.42;

/// What the user does to a step.
enum Action {
    Choose,
    Enable(bool),
    Remove,
    /// Move the step so that it has this index.
    MoveTo(usize),
    /// The step is being dragged, or has just been let go.
    Drag {
        is_released: bool,
    },
}

/// Shows the list, and makes any edit that the user asks for.
pub fn show(ui: &mut Ui, state: &mut State) -> Result<()> {
    let list =
        ScrollArea::vertical().id_salt("steps").max_height(MAX_HEIGHT_FRACTION * ui.available_height());
    let list = list.auto_shrink([false, true]).stick_to_bottom(true);
    let count = state.recipe().steps().len();
    let row_height = ui.spacing().interact_size.y;
    match list.show_rows(ui, row_height, count, |ui, visible| show_rows(ui, state, visible)).inner {
        Some((index, action)) => act(state, index, action),
        None => Ok(()),
    }
}

/// Shows the rows that are `visible`, and the line at which a dragged one would land. Returns the index of the step
/// that was acted on, and the action.
fn show_rows(ui: &mut Ui, state: &State, visible: Range<usize>) -> Option<(usize, Action)> {
    let spacing = ui.spacing().item_spacing.y;
    let pitch = ui.spacing().interact_size.y + spacing;
    let first_gap_y = ui.cursor().top() - visible.start as f32 * pitch - 0.5 * spacing;
    let mut acted = None;
    for index in visible {
        if let Some(action) =
            ui.push_id(index, |ui| ui.horizontal(|ui| show_row(ui, state, index)).inner).inner
        {
            acted = Some((index, action));
        }
    }
    let Some((index, Action::Drag { is_released })) = acted else { return acted };

    // Gap 0 is above the first step, and gap 1 below it.
    let pointer = ui.input(|input| input.pointer.interact_pos())?;
    let gap =
        (((pointer.y - first_gap_y) / pitch).round().max(0.0) as usize).min(state.recipe().steps().len());
    ui.painter().hline(ui.max_rect().x_range(), first_gap_y + gap as f32 * pitch, (2.0, ACCENT));
    ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
    let to = if gap > index { gap - 1 } else { gap };
    // A slow click counts as a drag that went nowhere.
    is_released.then_some((index, if to == index { Action::Choose } else { Action::MoveTo(to) }))
}

/// Shows one step: its box, its summary, the arrows that move it if it is selected, and the button that removes it.
fn show_row(ui: &mut Ui, state: &State, index: usize) -> Option<Action> {
    let steps = state.recipe().steps();
    let is_selected = state.selected_step().is_some_and(|(selected, _)| selected == index);
    let mut is_enabled = steps[index].enabled();
    let mut action = None;
    ui.spacing_mut().item_spacing.x = 2.0;
    if ui.checkbox(&mut is_enabled, "").on_hover_text("Run this step").changed() {
        action = Some(Action::Enable(is_enabled));
    }
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if ui.small_button("×").on_hover_text("Remove").clicked() {
            action = Some(Action::Remove);
        }
        if is_selected && arrow_button(ui, "Later", 3.0, index + 1 < steps.len()) {
            action = Some(Action::MoveTo(index + 1));
        }
        if is_selected && arrow_button(ui, "Earlier", -3.0, index > 0) {
            action = Some(Action::MoveTo(index - 1));
        }
        let mut text = RichText::new(format!("{}  {}", index + 1, summary(&steps[index])));
        if !is_enabled {
            text = text.weak().strikethrough();
        } else if index >= state.steps_shown() {
            text = text.weak();
        }
        let button = Button::selectable(is_selected, text).truncate().sense(Sense::CLICK | Sense::DRAG);
        let full_width = egui::Layout::top_down_justified(egui::Align::Min);
        let response = ui.with_layout(full_width, |ui| ui.add(button)).inner;
        if response.clicked() {
            action = Some(Action::Choose);
        } else if response.dragged() || response.drag_stopped() {
            action = Some(Action::Drag { is_released: response.drag_stopped() });
        }
    });
    action
}

/// Carries out an action on the step at `index`, and keeps the selection with its step.
fn act(state: &mut State, index: usize, action: Action) -> Result<()> {
    match action {
        Action::Choose | Action::Drag { .. } => state.focus_mut().choose(index),
        Action::Enable(is_enabled) => state.edit(None, |recipe| {
            recipe.steps[index] = recipe.steps[index].with_enabled(is_enabled);
            Ok(())
        })?,
        Action::Remove => {
            state.edit(None, |recipe| {
                recipe.steps.remove(index);
                Ok(())
            })?;
            if let Some(selected) = state.focus().selected()
                && selected >= index
            {
                state.focus_mut().select(Some(selected.saturating_sub(1)));
            }
        }
        Action::MoveTo(to) => {
            state.edit(None, |recipe| {
                let step = recipe.steps.remove(index);
                recipe.steps.insert(to, step);
                Ok(())
            })?;
            state.focus_mut().select(Some(to));
            state.focus_mut().set_chosen(false);
        }
    }
    Ok(())
}

/// A step's op and name, the field and the mask that it works on, and the first short values that it was given.
fn summary(step: &Step) -> String {
    let params = step.declaration.params;
    let mut text = step.op().to_owned();
    if let Some(param) = params.iter().find(|param| param.name == "name")
        && let Some(name) = step.values.given(param)
    {
        text += &format!(" {}", param.display(name));
    }
    if &*step.field != HEIGHT {
        text += &format!(" on {}", &*step.field);
    }
    if step.mask.field().is_some() {
        text +=
            &format!(" {} {}", if step.mask.mask_invert { "outside" } else { "within" }, step.mask.name());
    }
    let others = params.iter().filter(|param| param.name != "field");
    for value in
        others.filter_map(|param| brief_value(param, step.values.given(param)?)).take(MAX_VALUES_SHOWN)
    {
        text += &format!("  {value}");
    }
    text
}

/// A parameter with its value, or with its length if it is a list, or `None` if its kind is too long to show.
fn brief_value(param: &Param, value: &Value) -> Option<String> {
    use Kind::{Choice, Field, File, Files, Flag, Real, Rule, Whole};
    match (value, param.kind) {
        (Value::Rows(rows), _) => Some(format!("{}: {}", param.name, rows.len())),
        (Value::Many(paths), _) if param.kind.is_path() => Some(format!("{}: {}", param.name, paths.len())),
        (_, Whole { .. } | Real { .. } | Choice(_) | Rule | Flag | File | Files | Field) => {
            Some(format!("{}={}", param.name, param.display(value)))
        }
        _ => None,
    }
}

/// A button with an arrow, whose tip is `tip_y` points below the middle. Returns whether it was clicked.
/// The arrow is painted, since the fonts have none.
fn arrow_button(ui: &mut Ui, name: &str, tip_y: f32, is_enabled: bool) -> bool {
    let response =
        ui.add_enabled(is_enabled, Button::new("").small().min_size([17.0, 0.0].into())).on_hover_text(name);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, is_enabled, name));
    let corners = [[0.0, tip_y], [4.0, -tip_y], [-4.0, -tip_y]]
        .map(|corner| response.rect.center() + egui::Vec2::from(corner));
    let colour = ui.visuals().text_color().gamma_multiply(if is_enabled { 1.0 } else { 0.3 });
    ui.painter().add(egui::Shape::convex_polygon(corners.into(), colour, egui::Stroke::NONE));
    response.clicked()
}
