//! The list of steps, in which they are chosen, renamed, dragged into order, and made into parts.
//!
//! Only the rows in sight are laid out, so a list of any length is quick. The keyboard sees the whole list as one
//! control, which lies on the selected step's row.

mod menu;
pub mod picture;
mod row;
mod rows;

use std::collections::HashSet;
use std::ops::Range;

use egui::{EventFilter, Id, Key, Rect, ScrollArea, Sense, TextEdit, Ui, vec2};

use super::focus;
use crate::base::Result;
use crate::viewer::state::shortcut::Shortcut;
use crate::viewer::state::{State, wording};
use crate::viewer::widgets::{ACCENT, focus_text};
use menu::Menu;
use rows::{Row, Rows, fold_key};

pub const DUPLICATE: Shortcut = Shortcut::Ctrl(Key::D);
pub const MAKE_PART: Shortcut = Shortcut::Ctrl(Key::G);
pub const RENAME: Shortcut = Shortcut::Plain(Key::F2);

/// How fast the list scrolls while a step is dragged past its end: the points in a second, for each point beyond it.
const SCROLL_RATE: f32 = 12.0;

/// What the user does to one step, or to several that are selected together.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Choose,
    /// Select every step from the selected one to this one.
    Extend,
    /// Show or hide a part's steps.
    Fold,
    Enable(bool),
    Rename,
    Duplicate,
    MakePart,
    Unpack,
    SavePart,
    /// Move the steps so that the first has this index.
    MoveTo(usize),
    Remove,
}

/// An action, and the indices of the steps that it is for.
type Command = (Action, Range<usize>);

/// Several neighbouring steps that are selected. It lapses once the recipe is edited or another step is selected.
#[derive(Clone, Copy)]
struct Span {
    /// The index of the step that was selected first.
    anchor: usize,
    /// The index of the step at the other end, which is the state's selected one.
    end: usize,
    edit_count: u64,
}

/// A step's label while it is being typed.
struct Renaming {
    index: usize,
    text: String,
    /// Whether the box has yet to be given the keyboard.
    is_new: bool,
    /// Whether the list had the keyboard before, and so gets it back.
    returns_focus: bool,
}

/// What the list remembers from frame to frame.
#[derive(Default)]
pub struct StepList {
    span: Option<Span>,
    /// The [`fold_key`] of each part whose steps are shown.
    unfolded: HashSet<Id>,
    renaming: Option<Renaming>,
    menu: Option<Menu>,
    /// The index of the step that is being dragged, whose row is laid out even when it has scrolled out of sight.
    dragged: Option<usize>,
    /// The selected step and the number of steps, when the list last scrolled to the selection.
    revealed: Option<(usize, usize)>,
    /// Whether the list, or a menu that a key opened from it, had the keyboard in the latest frame.
    has_keyboard: bool,
    /// What the user has asked for in this frame, until [`StepList::finish`] carries it out.
    command: Option<Command>,
    /// The index of a part that the user has asked to save, until the viewer opens a dialog for it.
    pub part_to_save: Option<usize>,
}

/// The id of the control that stands for the list when it has the keyboard.
fn keyboard_id() -> Id {
    Id::unique("list of steps")
}

impl StepList {
    /// The indices of the selected steps.
    pub fn selection(&self, state: &State) -> Range<usize> {
        let Some((selected, _)) = state.selected_step() else { return 0..0 };
        let anchor = self.anchor(state).unwrap_or(selected);
        anchor.min(selected)..anchor.max(selected) + 1
    }

    /// The index of the step that was selected first, if several are.
    fn anchor(&self, state: &State) -> Option<usize> {
        let holds =
            |span: &Span| span.edit_count == state.edit_count() && state.focus().selected() == Some(span.end);
        self.span.filter(holds).map(|span| span.anchor)
    }

    /// Selects the steps from `anchor` to the one that the state has selected.
    fn select_from(&mut self, anchor: usize, state: &State) {
        let span = |(end, _)| Span { anchor, end, edit_count: state.edit_count() };
        self.span = state.selected_step().filter(|_| anchor < state.recipe().steps().len()).map(span);
    }

    /// The steps that an action on one row is for: the whole selection if that row is in it.
    fn targets(&self, state: &State, index: usize) -> Range<usize> {
        let selection = self.selection(state);
        if selection.contains(&index) { selection } else { index..index + 1 }
    }

    /// Carries out an action on the selected steps.
    pub fn act_on_selection(&mut self, state: &mut State, action: Action) -> Result<()> {
        self.act(state, (action, self.selection(state)))
    }

    fn act(&mut self, state: &mut State, (action, range): Command) -> Result<()> {
        let first = range.start;
        // A key can undo an edit while a menu is open.
        if range.is_empty() || range.end > state.recipe().steps().len() {
            return Ok(());
        }
        let anchor = self.anchor(state);
        match action {
            Action::Choose => {
                self.span = None;
                state.focus_mut().choose(first);
            }
            Action::Extend => {
                let anchor = anchor.or(state.selected_step().map(|(selected, _)| selected)).unwrap_or(first);
                state.focus_mut().choose(first);
                self.select_from(anchor, state);
            }
            Action::Fold => {
                if let Some(key) = fold_key(&state.recipe().steps()[first])
                    && !self.unfolded.remove(&key)
                {
                    self.unfolded.insert(key);
                }
            }
            Action::Enable(is_enabled) => {
                state.enable_steps(range, is_enabled)?;
                if let Some(anchor) = anchor {
                    self.select_from(anchor, state);
                }
            }
            Action::Rename => self.start_renaming(state, first),
            Action::Duplicate => {
                state.duplicate_steps(range.clone())?;
                self.select_from(range.end, state);
            }
            Action::MakePart => {
                state.make_part(range)?;
                self.start_renaming(state, first);
            }
            Action::Unpack => {
                state.unpack_part(first)?;
                self.select_from(first, state);
            }
            Action::SavePart => self.part_to_save = Some(first),
            Action::MoveTo(to) => {
                state.move_steps(range, to)?;
                self.select_from(to, state);
            }
            Action::Remove => state.remove_steps(range)?,
        }
        Ok(())
    }

    fn start_renaming(&mut self, state: &State, index: usize) {
        let text = wording::title(&state.recipe().steps()[index]);
        self.renaming = Some(Renaming { index, text, is_new: true, returns_focus: self.has_keyboard });
    }

    /// Shows the list in all the height that is left, and gives a step any label that is entered.
    pub fn show(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        let list = ScrollArea::vertical().id_salt("steps").auto_shrink(false);
        let content = |ui: &mut Ui| focus::revealing(ui, |ui| self.show_rows(ui, state));
        let (command, label) = list.show(ui, content).inner;
        self.command = command.or(self.show_menu(ui, state));
        if let Some((index, label)) = label
            && state.recipe().steps().get(index).is_some_and(|step| wording::title(step) != label)
        {
            state.label_step(index, &label)?;
        }
        Ok(())
    }

    /// Carries out what the user has asked of the list. Call it once every panel has been shown, since the click that
    /// selects another step also enters what was being typed in the parameters of this one.
    pub fn finish(&mut self, state: &mut State) -> Result<()> {
        self.command.take().map_or(Ok(()), |command| self.act(state, command))
    }

    /// Shows the rows that are in sight. Returns what the user did, and any label that was entered with its step's index.
    fn show_rows(&mut self, ui: &mut Ui, state: &State) -> (Option<Command>, Option<(usize, String)>) {
        let rows = Rows::new(ui, state.recipe(), &self.unfolded);
        let Some((selected, _)) = state.selected_step().or(state.recipe().steps().iter().enumerate().next())
        else {
            return (None, None);
        };
        let place = Some((selected, state.recipe().steps().len()));
        if std::mem::replace(&mut self.revealed, place) != place {
            ui.scroll_to_rect(rows.rect_of(selected), None);
        }
        let mut command = self.take_keys(ui, state, selected, rows.rect_of(selected));
        let selection = self.selection(state);
        for (rect, row) in rows.in_sight(ui.clip_rect(), self.dragged.take()) {
            match row {
                Row::Inner { owner, depth, step } => {
                    if row::show_inner(ui, rect, step, depth).clicked() {
                        command = Some((Action::Choose, owner..owner + 1));
                    }
                }
                Row::Step { index, is_unfolded } => {
                    let controls = row::show(ui, rect, state, index, selection.contains(&index), is_unfolded);
                    command = command.or(self.take_pointer(ui, state, &rows, index, &controls));
                }
            }
        }
        (command, self.show_label_box(ui, state, &rows))
    }

    /// Lays the control for the keyboard over the selected step's `row`, and returns what a key asks for.
    fn take_keys(&mut self, ui: &Ui, state: &State, selected: usize, row: Rect) -> Option<Command> {
        let steps = state.recipe().steps();
        let control = ui.interact(row, keyboard_id(), Sense::focusable_noninteractive());
        let name =
            || format!("Steps. Number {} is selected: {}", selected + 1, wording::title(&steps[selected]));
        control.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ListBox, true, name()));
        if self.menu.is_some() {
            return None;
        }
        self.has_keyboard = control.has_focus();
        if !self.has_keyboard {
            return None;
        }
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(control.id, arrows));
        let pressed = |event: &egui::Event| match event {
            egui::Event::Key { key, pressed: true, modifiers, .. } => Some((*key, *modifiers)),
            _ => None,
        };
        let (key, modifiers) = ui.input(|input| input.events.iter().find_map(pressed))?;
        if matches!(key, Key::ArrowUp | Key::ArrowDown) {
            // egui is told of the filter only once the control has had the focus for a frame.
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        let selection = self.selection(state);
        let alone = |action, index: usize| Some((action, index..index + 1));
        let select = if modifiers.shift { Action::Extend } else { Action::Choose };
        let is_unfolded = fold_key(&steps[selected]).map(|key| self.unfolded.contains(&key));
        match key {
            Key::ArrowUp if modifiers.command => {
                Some((Action::MoveTo(selection.start.checked_sub(1)?), selection))
            }
            Key::ArrowDown if modifiers.command => {
                (selection.end < steps.len()).then_some((Action::MoveTo(selection.start + 1), selection))
            }
            Key::ArrowUp => alone(select, selected.checked_sub(1)?),
            Key::ArrowDown => alone(select, selected + 1),
            Key::ArrowLeft if is_unfolded? => alone(Action::Fold, selected),
            Key::ArrowRight if !is_unfolded? => alone(Action::Fold, selected),
            Key::Space => alone(Action::Choose, selected),
            Key::F2 => alone(Action::Rename, selected),
            Key::Delete | Key::Backspace => Some((Action::Remove, selection)),
            Key::Enter | Key::F10 => {
                self.menu = Some(Menu::by_key(selected, row));
                None
            }
            _ => None,
        }
    }

    /// Returns what the pointer asks of the step at `index`, whose row has these controls.
    fn take_pointer(
        &mut self,
        ui: &Ui,
        state: &State,
        rows: &Rows,
        index: usize,
        controls: &row::Controls,
    ) -> Option<Command> {
        let row::Controls { whole, grip, fold, switch, menu } = controls;
        let alone = |action| Some((action, index..index + 1));
        // Shift may have come up again before a slow frame, so it is taken from the click itself.
        let has_shift = |event: &egui::Event| matches!(event, egui::Event::PointerButton { modifiers, .. } if modifiers.shift);
        let is_extending = ui.input(|input| input.events.iter().any(has_shift));
        if menu.clicked() {
            let was_open = self.menu.take().is_some_and(|open| open.index == index);
            self.menu = (!was_open).then(|| Menu::new(index, menu.rect));
        } else if whole.secondary_clicked() {
            self.menu =
                Some(Menu::new(index, whole.interact_pointer_pos().map_or(whole.rect, Rect::from_pos)));
        } else if switch.clicked() {
            return Some((
                Action::Enable(!state.recipe().steps()[index].enabled()),
                self.targets(state, index),
            ));
        } else if fold.as_ref().is_some_and(egui::Response::clicked) {
            return alone(Action::Fold);
        } else if whole.double_clicked() && !is_extending && self.selection(state) == (index..index + 1) {
            return alone(Action::Rename);
        } else if whole.clicked() || grip.clicked() {
            return alone(if is_extending { Action::Extend } else { Action::Choose });
        } else if (grip.dragged() || grip.drag_stopped()) && !state.is_drag_cancelled() {
            self.dragged = Some(index);
            let dragged = self.targets(state, index);
            let to = show_landing(ui, rows, &dragged).filter(|_| grip.drag_stopped())?;
            // A slow click counts as a drag that went nowhere.
            return if to == dragged.start {
                alone(Action::Choose)
            } else {
                Some((Action::MoveTo(to), dragged))
            };
        }
        None
    }

    /// Shows the menu if it is open, and returns what was picked from it.
    fn show_menu(&mut self, ui: &Ui, state: &State) -> Option<Command> {
        let mut menu = self.menu.take().filter(|menu| menu.index < state.recipe().steps().len())?;
        let (picked, is_open) = menu.show(ui, state, self.targets(state, menu.index));
        if is_open {
            self.menu = Some(menu);
        } else if self.has_keyboard && !ui.input(|input| input.pointer.any_click()) {
            ui.memory_mut(|memory| memory.request_focus(keyboard_id()));
        }
        picked
    }

    /// Shows the box in which a label is being typed, if one is. Returns the step's index and the label once it is entered.
    fn show_label_box(&mut self, ui: &mut Ui, state: &State, rows: &Rows) -> Option<(usize, String)> {
        let mut renaming = self.renaming.take().filter(|open| open.index < state.recipe().steps().len())?;
        let id = Id::unique("label of a step");
        if std::mem::take(&mut renaming.is_new) {
            focus_text(ui, id, &renaming.text);
        }
        let editor = TextEdit::singleline(&mut renaming.text).id(id).align(egui::Align2::LEFT_CENTER);
        let response =
            ui.place(row::label_rect(rows.rect_of(renaming.index)), editor).accessible_name("New label");
        if response.has_focus() {
            self.renaming = Some(renaming);
            return None;
        }
        let [is_entered, is_cancelled] =
            [Key::Enter, Key::Escape].map(|key| ui.input(|input| input.key_pressed(key)));
        if renaming.returns_focus && (is_entered || is_cancelled) {
            ui.memory_mut(|memory| memory.request_focus(keyboard_id()));
        }
        (!is_cancelled).then(|| (renaming.index, renaming.text.trim().into()))
    }
}

/// Draws the line at which some `dragged` steps would land, and scrolls while they are past an end of the list. Returns
/// the index that the first of them would have.
fn show_landing(ui: &Ui, rows: &Rows, dragged: &Range<usize>) -> Option<usize> {
    let pointer = ui.input(|input| input.pointer.interact_pos())?;
    let in_sight = ui.clip_rect().y_range().clamp(pointer.y);
    if in_sight != pointer.y {
        let seconds = ui.input(|input| input.stable_dt);
        ui.scroll_with_delta(vec2(0.0, (in_sight - pointer.y) * SCROLL_RATE * seconds));
        ui.request_repaint();
    }
    let gap = rows.gap_near(in_sight);
    let line = rows.rect_of(gap);
    ui.painter().hline(line.x_range(), line.top(), (2.0, ACCENT));
    ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
    Some(if gap >= dragged.end { gap - dragged.len() } else { gap.min(dragged.start) })
}
