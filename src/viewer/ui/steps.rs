//! The list of steps, in which they are chosen, switched off, dragged into order and removed.

use egui::{Button, RichText, ScrollArea, Sense, Ui};

use super::{ACCENT, State};
use crate::base::Result;
use crate::ops::HEIGHT;
use crate::params::{Kind, Param, Value};
use crate::recipe::Step;

enum Action {
    Choose,
    Enable(bool),
    Remove,
    MoveTo(usize),
    /// It is being dragged, or has just been let go.
    Drag {
        is_over: bool,
    },
}

/// A step's op, what it works on, and the first of the short values that it was given.
fn summary(step: &Step) -> String {
    let is_brief = |param: &Param| {
        matches!(
            param.kind,
            Kind::Whole { .. }
                | Kind::Real { .. }
                | Kind::Choice(_)
                | Kind::Rule
                | Kind::Flag
                | Kind::File
                | Kind::Files
                | Kind::Field
        )
    };
    let own = step.declaration.params.iter().filter(|param| param.name != "field");
    let values = own.filter_map(|param| match step.values.given(param)? {
        Value::Rows(rows) => Some(format!("  {}: {}", param.name, rows.len())),
        Value::Many(paths) if param.kind.is_path() => Some(format!("  {}: {}", param.name, paths.len())),
        value => is_brief(param).then(|| format!("  {}={}", param.name, param.display(value))),
    });
    let name = step.declaration.params.iter().find(|param| param.name == "name");
    let name = name.and_then(|param| Some(format!(" {}", param.display(step.values.given(param)?))));
    let field = (&*step.field != HEIGHT).then(|| format!(" on {}", &*step.field));
    let mask = step.mask.field().map(|_| {
        format!(" {} {}", if step.mask.mask_invert { "outside" } else { "within" }, step.mask.name())
    });
    String::from_iter(
        [step.op().to_owned()].into_iter().chain(name).chain(field).chain(mask).chain(values.take(2)),
    )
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

fn row(ui: &mut Ui, state: &State, index: usize) -> Option<Action> {
    let steps = state.recipe().steps();
    let is_selected = state.selected_step().is_some_and(|(selected, _)| selected == index);
    let mut enabled = steps[index].enabled();
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut action = ui
        .checkbox(&mut enabled, "")
        .on_hover_text("Run this step")
        .changed()
        .then_some(Action::Enable(enabled));
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if ui.small_button("×").on_hover_text("Remove").clicked() {
            action = Some(Action::Remove);
        }
        for (arrow, hint, to) in [(3.0, "Later", index + 1), (-3.0, "Earlier", index.wrapping_sub(1))] {
            if is_selected && arrow_button(ui, to < steps.len(), arrow, hint) {
                action = Some(Action::MoveTo(to));
            }
        }
        let name = RichText::new(format!("{}  {}", index + 1, summary(&steps[index])));
        let name = if index < state.steps_shown() && enabled { name } else { name.weak() };
        let name = Button::selectable(is_selected, if enabled { name } else { name.strikethrough() });
        let filling = egui::Layout::top_down_justified(egui::Align::Min);
        let name =
            ui.with_layout(filling, |ui| ui.add(name.truncate().sense(Sense::CLICK | Sense::DRAG))).inner;
        if name.clicked() {
            action = Some(Action::Choose);
        } else if name.dragged() || name.drag_stopped() {
            action = Some(Action::Drag { is_over: name.drag_stopped() });
        }
    });
    action
}

pub fn show(ui: &mut Ui, state: &mut State) -> Result<()> {
    let list = ScrollArea::vertical().id_salt("steps").max_height(0.42 * ui.available_height());
    let list = list.auto_shrink([false, true]).stick_to_bottom(true);
    let count = state.recipe().steps().len();
    let height = ui.spacing().interact_size.y;
    let pitch = height + ui.spacing().item_spacing.y;
    let acted = list.show_rows(ui, height, count, |ui, rows| {
        let top = ui.cursor().top() - rows.start as f32 * pitch - 0.5 * (pitch - height);
        let acted = rows
            .filter_map(|index| {
                Some((index, ui.push_id(index, |ui| ui.horizontal(|ui| row(ui, state, index)).inner).inner?))
            })
            .last();
        let Some((index, Action::Drag { is_over })) = acted else { return acted };
        let pointer = ui.input(|input| input.pointer.interact_pos())?;
        let gap = (((pointer.y - top) / pitch).round().max(0.0) as usize).min(count);
        ui.painter().hline(ui.max_rect().x_range(), top + gap as f32 * pitch, (2.0, ACCENT));
        ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        let to = gap - usize::from(gap > index);
        // A slow click counts as a drag that went nowhere.
        is_over.then_some((index, if to == index { Action::Choose } else { Action::MoveTo(to) }))
    });
    let Some((index, action)) = acted.inner else { return Ok(()) };
    let mut steps = state.recipe().steps().to_vec();
    let mut selected = state.selected;
    match action {
        Action::Choose | Action::Drag { .. } => {
            state.choose(index);
            return Ok(());
        }
        Action::Enable(enabled) => steps[index] = steps[index].with_enabled(enabled),
        Action::Remove => {
            steps.remove(index);
            selected = selected.map(|selected| selected.saturating_sub((selected >= index).into()));
        }
        Action::MoveTo(to) => {
            let step = steps.remove(index);
            steps.insert(to, step);
            selected = Some(to);
        }
    }
    state.edit(None, |recipe| {
        recipe.steps = steps;
        Ok(())
    })?;
    state.selected = selected;
    state.focus.is_chosen &= !matches!(action, Action::MoveTo(_));
    Ok(())
}
