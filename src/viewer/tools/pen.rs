//! What the tools that draw with the left button share. Such a tool holds the *pen* while it is switched on, and
//! the pen names the field that it draws on.

use crate::base::Result;
use crate::ops::{CELLS, HEIGHT, Layer, TargetField};
use crate::params::{FieldName, Params};
use crate::recipe::Step;
use crate::viewer::state::State;
use crate::viewer::state::shortcut::Key;

/// Whether the user is working on the cells, so that the bar should be about them.
pub fn works_on_cells(state: &State) -> bool {
    let are_hidden = state.viewport().playback().is_some() || state.shown().is_level();
    let has_cell_pen = state.focus().pen().is_some_and(|pen| !pen.is_on_ground());
    !are_hidden && (state.shown().layer() == Some(Layer::Cells) || has_cell_pen)
}

/// Whether the user is working on the ground, so that the bar should be about that.
pub fn works_on_ground(state: &State) -> bool {
    state.shown().is_terrain() && !works_on_cells(state)
}

/// Whether the recipe has made nothing yet, so that every way of starting applies.
pub fn is_blank(state: &State) -> bool {
    state.shown().layer().is_none() && state.focus().pen().is_none()
}

/// Switches a tool that draws on the cells on or off. Switching it on also turns to the flat view.
pub fn toggle_cell_pen(state: &mut State, key: Key) {
    state.focus_mut().toggle_pen(key, CELLS);
    if state.focus().has_pen(key) && !state.view().flat {
        state.set_flat(true);
    }
}

/// Switches a tool that draws on the ground on or off. It goes on with the field that the last such tool drew on, or
/// else takes the selected step's.
pub fn toggle_ground_pen(state: &mut State, key: Key) {
    let field = match (state.focus().pen(), state.selected_step()) {
        (Some(pen), _) if pen.is_on_ground() => pen.field.clone(),
        (_, Some((_, step))) => String::from(&*step.field),
        _ => HEIGHT.into(),
    };
    state.focus_mut().toggle_pen(key, &field);
}

/// The field that the tool with this key draws on, or `None` if it does not hold the pen.
pub fn pen_field(state: &State, key: Key) -> Option<String> {
    let pen = state.focus().pen()?;
    (pen.key == key).then(|| pen.field.clone())
}

/// A step, made to work on the field of this name.
pub fn on_field(step: &Step, field: &str) -> Result<Step> {
    step.with(TargetField::default().changes(|target| target.field = FieldName(field.into())))
}
