//! The keyboard's focus: where Tab takes it, and the ring that shows it.
//!
//! While no control has the focus, the scene has the keyboard. Tab goes from the scene through the controls, in the
//! order in which they are laid out. Past the last it returns to the scene, or on a web page goes on to the page.
//!
//! egui would go round the controls for ever. So a *stop*, a widget with no size, is laid out before the first control
//! and another after the last, and the focus is taken away from a stop as soon as it lands there.

use egui::{FocusDirection, Id, Key, LayerId, Order, Popup, Rect, ScrollArea, StrokeKind, Ui};

use crate::viewer::state::page::{Page, Request, Side};
use crate::viewer::widgets::ACCENT;

/// The width of the ring, in points.
const RING_WIDTH: f32 = 2.0;

/// What is remembered of the focus from frame to frame.
#[derive(Default)]
pub struct KeyboardFocus {
    /// The control that had the focus last, outside any menu or dialog. Tab goes back to it from the scene.
    latest: Option<Id>,
    /// Whether Tab has brought the keyboard to the scene, which then has the ring until anything else is pressed.
    rings_scene: bool,
}

/// The widget that has the focus.
fn focused(ui: &Ui) -> Option<Id> {
    ui.memory(|memory| memory.focused())
}

/// The widget that has the focus, if a key brought it there and not a click.
fn focused_by_key(ui: &Ui) -> Option<Id> {
    focused(ui).filter(|_| ui.memory(|memory| memory.focused_via()) != Some(FocusDirection::None))
}

/// The key in egui's memory of the widget that had the focus as the last layout ended. egui's own record is made
/// later, and misses a move by an arrow.
fn earlier_focus_key() -> Id {
    Id::unique("earlier focus")
}

/// Lays out a stop. Returns whether the focus had landed on it.
fn has_reached_stop(ui: &Ui, name: &str) -> bool {
    let id = Id::unique(name);
    ui.memory_mut(|memory| {
        memory.interested_in_focus(id, ui.layer_id());
        let is_reached = memory.has_focus(id);
        memory.surrender_focus(id);
        is_reached
    })
}

impl KeyboardFocus {
    /// Starts a frame, before any control is laid out.
    pub fn begin(&mut self, ui: &Ui, page: Option<&Page>) {
        let is_press = |event: &egui::Event| {
            matches!(event, egui::Event::Key { pressed: true, .. } | egui::Event::PointerButton { .. })
        };
        self.rings_scene &= !ui.input(|input| input.events.iter().any(is_press));
        // The mouse gives the keyboard back to the scene. A text box sees to that itself, and enters what was typed.
        if ui.input(|input| input.pointer.any_pressed()) && !ui.text_edit_focused() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        if focused(ui).is_some() {
            if has_reached_stop(ui, "before the controls") {
                *self = Self { latest: None, rings_scene: true };
            }
        } else if ui.memory(|memory| memory.top_modal_layer().is_none()) && !Popup::is_any_open(ui) {
            self.leave_scene_on_tab(ui, page);
        }
    }

    /// Follows Tab from the scene, where that is not to egui's first or last control.
    fn leave_scene_on_tab(&self, ui: &Ui, page: Option<&Page>) {
        let has_shift = |event: &egui::Event| match event {
            egui::Event::Key { key: Key::Tab, pressed: true, modifiers, .. } => Some(modifiers.shift),
            _ => None,
        };
        let Some(is_backwards) = ui.input(|input| input.events.iter().find_map(has_shift)) else { return };
        let latest = self.latest.filter(|id| ui.read_response(*id).is_some_and(|control| control.enabled()));
        match (is_backwards, page, latest) {
            (true, Some(page), _) => page.ask(Request::Leave(Side::Before)),
            (_, _, Some(id)) => ui.memory_mut(|memory| memory.request_focus(id)),
            _ => return,
        }
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }

    /// Ends a frame in which the scene fills `scene`, after every control has been laid out.
    pub fn end(&mut self, ui: &Ui, scene: Rect, page: Option<&Page>) {
        // The stop is there only while Tab leaves a control, or Shift+Tab from the scene would land on it.
        let is_on_its_way = focused(ui).is_none() && ui.input(|input| input.key_pressed(Key::Tab));
        if is_on_its_way && has_reached_stop(ui, "after the controls") {
            *self = Self { latest: None, rings_scene: page.is_none() };
            if let Some(page) = page {
                page.ask(Request::Leave(Side::After));
            }
        }

        let now = focused(ui);
        ui.data_mut(|data| {
            data.insert_temp(earlier_focus_key(), now);
        });

        let painter = ui.layer_painter(LayerId::new(Order::Tooltip, Id::unique("focus ring")));
        let ring = (RING_WIDTH, ACCENT);
        let Some(control) = now.and_then(|id| ui.read_response(id)) else {
            if self.rings_scene {
                painter.rect_stroke(scene, 0, ring, StrokeKind::Inside);
            }
            return;
        };
        if control.interact_rect.is_positive() {
            painter.rect_stroke(control.interact_rect, 4, ring, StrokeKind::Middle);
        }
        if control.layer_id.order < Order::Foreground {
            // A menu closes once Tab has gone past its entries.
            if self.latest != Some(control.id) && focused_by_key(ui).is_some() {
                Popup::close_all(ui);
            }
            self.latest = Some(control.id);
        }
    }
}

/// Lays out the content of a scroll area, and scrolls to a control in it that has just got the focus.
pub fn revealing<T>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> T) -> T {
    let laid_out_before = focused_so_far(ui);
    let outcome = content(ui);
    if let Some((id, rect)) = focused_so_far(ui).filter(|_| laid_out_before.is_none())
        && ui.data(|data| data.get_temp(earlier_focus_key())) != Some(Some(id))
    {
        ui.scroll_to_rect(rect.expand(RING_WIDTH), None);
    }
    outcome
}

/// The widget that has the focus and where it is, if it has been laid out yet in this frame.
fn focused_so_far(ui: &Ui) -> Option<(Id, Rect)> {
    let id = focused(ui)?;
    ui.viewport(|viewport| viewport.this_pass.widgets.get(id).map(|widget| (id, widget.rect)))
}

/// Shows `content` in no more than `max_height` points, scrolling if it needs more, and to wherever the focus goes.
pub fn scrolled(ui: &mut Ui, name: &str, max_height: f32, content: &mut dyn FnMut(&mut Ui)) {
    let area = ScrollArea::vertical().id_salt(name).max_height(max_height).auto_shrink([false, true]);
    area.show(ui, |ui| revealing(ui, content));
}
