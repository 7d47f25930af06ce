//! A drag: all that is done from when a button or a finger goes down until it comes up.
//!
//! A drag's edits share a [`Gesture`], so they are undone as one, and slow ones are previewed on a coarser grid.
//! Cancelling the drag takes them back as if they had never been made. The button is then still down, and whatever was
//! being dragged may go on asking for edits, so those are ignored until it comes up.

use super::document::Gesture;
use super::{Event, State};
use crate::base::Result;
use crate::recipe::Recipe;
use crate::render::View;

/// Whether a drag is under way.
#[derive(Default)]
pub(super) enum Drag {
    #[default]
    None,
    /// A button is down, and this was the view when it was pressed.
    Held(View),
    /// A button is still down, but its drag has been cancelled.
    Cancelled,
}

impl State {
    /// Notes that a button or a finger has gone down, which begins a drag unless another is down already.
    pub fn begin_drag(&mut self) {
        if matches!(self.drag, Drag::None) {
            self.drag = Drag::Held(*self.view());
        }
    }

    /// Changes the recipe while the pointer drags something. If that needs slow steps to run, a coarser grid is shown
    /// until [`State::end_drag`].
    pub fn drag(&mut self, gesture: Gesture, change: impl FnOnce(&mut Recipe) -> Result<()>) -> Result<()> {
        self.focus.set_previewing(!self.is_drag_cancelled());
        self.edit(Some(gesture), change)
    }

    /// Sets the longest that a drag's steps may take on the full grid, so that no test depends on its machine's speed.
    #[cfg(test)]
    pub fn set_drag_patience(&mut self, patience: std::time::Duration) {
        self.runner.drag_patience = patience;
    }

    /// Ends any gesture and its preview, since no button is down.
    pub fn end_drag(&mut self) {
        self.drag = Drag::None;
        self.document.end_gesture();
        self.focus.set_previewing(false);
    }

    /// Whether a button is down, and its drag has not been cancelled.
    pub fn is_dragging(&self) -> bool {
        matches!(self.drag, Drag::Held(_))
    }

    /// Whether the button that is down should be ignored.
    pub fn is_drag_cancelled(&self) -> bool {
        matches!(self.drag, Drag::Cancelled)
    }

    /// Puts the recipe and the view back as they were before the drag, if one is under way. Nothing of the drag is
    /// left to undo or to redo.
    pub fn cancel_drag(&mut self) {
        let Drag::Held(view) = self.drag else { return };
        *self.view_mut() = view;
        self.discard_drag();
    }

    /// As [`State::cancel_drag`], but leaves the view where the drag has moved it.
    pub fn discard_drag(&mut self) {
        if !self.is_dragging() {
            return;
        }
        self.drag = Drag::Cancelled;
        self.focus.set_previewing(false);
        self.focus.set_pen_down(false);
        self.focus.set_draft(None);
        self.events.push(Event::DragCancelled);
        if self.document.take_back_gesture() {
            self.note_edit();
            // Otherwise a run that then failed or was cancelled would undo the edit before the drag.
            if !self.health.has_failed() {
                self.health.note_sound();
            }
        }
    }
}
