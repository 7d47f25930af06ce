//! The menu of a step, which acts on all the selected steps if that is one of them.

use std::ops::Range;

use egui::containers::menu::menu_style;
use egui::{Align, Button, Id, Layout, Popup, PopupKind, Rect, SetOpenCommand, Ui};

use super::{Action, Command, DUPLICATE, MAKE_PART, RENAME};
use crate::ops::parts::r#use::Use;
use crate::viewer::state::State;
use crate::viewer::state::shortcut::Shortcut;
use crate::viewer::ui::focus;

/// The height of the window that the menu leaves free, in points. If it needs more, it scrolls.
const WINDOW_MARGIN: f32 = 40.0;

/// The menu, while it is open.
pub struct Menu {
    /// The index of the step whose menu it is.
    pub index: usize,
    /// What the menu opens beside, and does not cover.
    anchor: Rect,
    /// Whether egui has yet to be told to open it.
    is_new: bool,
    /// Whether a key opened it, and its first entry has yet to be given the focus.
    needs_focus: bool,
}

impl Menu {
    pub fn new(index: usize, anchor: Rect) -> Self {
        Self { index, anchor, is_new: true, needs_focus: false }
    }

    /// A menu that a key has opened, whose first entry will have the focus.
    pub fn by_key(index: usize, anchor: Rect) -> Self {
        Self { needs_focus: true, ..Self::new(index, anchor) }
    }

    /// Shows the menu for the steps in `targets`. Returns what was picked, and whether the menu is still open.
    pub fn show(&mut self, ui: &Ui, state: &State, targets: Range<usize>) -> (Option<Command>, bool) {
        let id = Id::unique("menu of a step");
        let padding = ui.spacing().button_padding;
        let popup = Popup::new(id, ui.ctx().clone(), self.anchor, ui.layer_id())
            .kind(PopupKind::Menu)
            .layout(Layout::top_down_justified(Align::Min))
            .style(move |style: &mut egui::Style| {
                menu_style(style);
                style.spacing.button_padding = padding;
            })
            .open_memory(std::mem::take(&mut self.is_new).then_some(SetOpenCommand::Bool(true)));
        let height = ui.content_rect().height() - WINDOW_MARGIN;
        let shown = popup.show(|ui| {
            let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            let entries = |ui: &mut Ui| focus::revealing(ui, |ui| self.show_entries(ui, state, targets));
            area.show(ui, entries).inner.inspect(|_| ui.close())
        });
        (shown.and_then(|shown| shown.inner), Popup::is_id_open(ui, id))
    }

    fn show_entries(&mut self, ui: &mut Ui, state: &State, targets: Range<usize>) -> Option<Command> {
        let steps = state.recipe().steps();
        let step = &steps[self.index];
        let alone = self.index..self.index + 1;
        let mut picked = None;
        let mut entry = |ui: &mut Ui, name: &str, key: Option<Shortcut>, command: Command| {
            let key = key.map(|key| key.to_string()).unwrap_or_default();
            let response = ui.add(Button::new(name).shortcut_text(key)).accessible_name(name);
            if response.clicked() {
                picked = Some(command);
            }
            response
        };
        let on_all = |action| (action, targets.clone());

        if targets.len() > 1 {
            ui.weak(format!("Steps {} to {}", targets.start + 1, targets.end));
        }
        let first = entry(ui, "Duplicate", Some(DUPLICATE), on_all(Action::Duplicate));
        if !ui.is_sizing_pass() && std::mem::take(&mut self.needs_focus) {
            first.request_focus();
        }
        entry(ui, "Rename", Some(RENAME), (Action::Rename, alone.clone()));
        entry(ui, "Make a part", Some(MAKE_PART), on_all(Action::MakePart))
            .on_hover_text("Folds the selected steps into one, and leaves the world as it is");
        if state.selected_step().is_some_and(|(selected, _)| !targets.contains(&selected)) {
            entry(ui, "Select up to here", None, (Action::Extend, alone.clone()))
                .on_hover_text("Or click with Shift");
        }
        if let Some(op) = step.get::<Use>().filter(|_| targets.len() == 1) {
            ui.separator();
            let changes = if op.own_seed && step.effects().is_random {
                " Their random numbers will change."
            } else {
                ""
            };
            entry(ui, "Unpack", None, on_all(Action::Unpack)).on_hover_text(format!(
                "Puts the part's steps in its place, where they can be edited.{changes}"
            ));
            entry(ui, "Save as a file…", None, on_all(Action::SavePart))
                .on_hover_text("For other recipes to use");
        }
        ui.separator();
        let switch = if step.enabled() { "Switch off" } else { "Switch on" };
        entry(ui, switch, None, on_all(Action::Enable(!step.enabled())));
        if let Some(earlier) = targets.start.checked_sub(1) {
            entry(ui, "Move earlier", None, on_all(Action::MoveTo(earlier)));
        }
        if targets.end < steps.len() {
            entry(ui, "Move later", None, on_all(Action::MoveTo(targets.start + 1)));
        }
        entry(ui, "Remove", None, on_all(Action::Remove));
        picked
    }
}
