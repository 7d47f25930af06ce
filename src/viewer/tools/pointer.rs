//! Telling the state when a drag begins, and when a second finger turns it into a move of the camera.
//!
//! The first finger on a touch screen acts as the left button, and always lands a moment before the second. So it
//! starts a stroke or a drag like any other, which is discarded when the second lands.

use egui::{Event, TouchPhase};

use crate::viewer::state::State;

/// Follows the buttons and the fingers. It is called at the start of each frame, before any control has seen them.
pub fn follow(context: &egui::Context, state: &mut State) {
    // egui reports two fingers only from the frame after they land, by when a quick tap may be over. So they are counted
    // here, from the events.
    let id = egui::Id::unique("fingers");
    let mut fingers: u32 = context.data(|data| data.get_temp(id)).unwrap_or(0);
    let mut is_interrupted = fingers > 1;
    context.input(|input| {
        for event in &input.events {
            match event {
                Event::Touch { phase: TouchPhase::Start, .. } => fingers += 1,
                Event::Touch { phase: TouchPhase::End, .. } => fingers = fingers.saturating_sub(1),
                // The system has taken the touch for a gesture of its own.
                Event::Touch { phase: TouchPhase::Cancel, .. } => {
                    fingers = fingers.saturating_sub(1);
                    is_interrupted = true;
                }
                _ => {}
            }
            is_interrupted |= fingers > 1;
        }
        if !input.any_touches() {
            fingers = 0;
        }
        // No frame may have seen the button up: it can be quicker than a frame, and a cancelled touch has no release.
        if input.pointer.primary_pressed() {
            state.end_drag();
        }
        if input.pointer.any_pressed() {
            state.begin_drag();
        }
    });
    context.data_mut(|data| {
        data.insert_temp(id, fingers);
    });
    if is_interrupted {
        state.discard_drag();
    }
    if state.is_drag_cancelled() {
        context.stop_dragging();
        egui::DragAndDrop::clear_payload(context);
    }
}
