//! Drawing and erasing cells with the mouse. Strokes in a row of the same kind make one `pattern` step.

use std::collections::BTreeSet;

use egui::{Button, Color32, PointerButton, Pos2, Stroke, Ui};
use glam::I64Vec2;

use super::cells::{one_cell, outline, step_for, surface};
use super::pen::{is_blank, toggle_cell_pen, works_on_cells};
use super::scene::SceneArea;
use super::{KeyHelp, Tool};
use crate::automata::{Area, TileMap};
use crate::base::{Result, refuse};
use crate::ops::cells::pattern::{Mode, PutPattern};
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::{ACCENT, ALARM, key_button};

/// The key that switches drawing on and off.
pub const KEY: Key = Key::D;
/// A rule with at most this many states has a swatch for each. One with more has a box for the state's number.
const MAX_SWATCHES: u32 = 12;
/// The most cells that one move of the pointer may cross. On the plane, a move may cross billions.
const MAX_CELLS_PER_MOVE: i64 = 100_000;

/// The tool that draws cells.
pub struct DrawCells {
    /// The cell state that the user chose to draw. The present rule may have fewer.
    chosen_state: u32,
    /// The cells of the stroke that is being drawn.
    stroke: BTreeSet<[i64; 2]>,
    /// Whether the stroke erases.
    erases: bool,
    /// The cell at which the stroke so far ends.
    last_cell: Option<I64Vec2>,
    recorded: Option<RecordedStrokes>,
}

/// The strokes that this tool last put in the recipe, which the next may join.
struct RecordedStrokes {
    /// The edit count just after they were recorded.
    edit: u64,
    erases: bool,
    cells: TileMap,
}

impl Default for DrawCells {
    fn default() -> Self {
        Self { chosen_state: 1, stroke: BTreeSet::new(), erases: false, last_cell: None, recorded: None }
    }
}

/// How many states a cell has under the rule on screen, counting the dead state 0.
fn state_count(state: &State) -> u32 {
    state.shown().automaton().rule.states
}

fn colour_of(state: &State, cell_state: u32) -> Color32 {
    let [red, green, blue] = state.shown().automaton().rule.palette()[cell_state as usize];
    Color32::from_rgb(red, green, blue)
}

/// A square of a cell state's colour. Returns whether it was clicked.
fn swatch(ui: &mut Ui, cell_state: u32, colour: Color32, is_chosen: bool) -> bool {
    let label = format!("State {cell_state}");
    let edge = Stroke::new(2.0, if is_chosen { Color32::WHITE } else { Color32::TRANSPARENT });
    // The swatch is painted by hand, since a button with a stroke shrinks under the pointer and may jump to the line
    // before.
    let (rect, response) = ui.allocate_exact_size([20.0, 20.0].into(), egui::Sense::CLICK);
    ui.painter().rect(rect, 5, colour, edge, egui::StrokeKind::Inside);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &label));
    response.on_hover_text(label).clicked()
}

impl DrawCells {
    /// The cell state that a stroke draws.
    fn drawn_state(&self, state: &State) -> u32 {
        self.chosen_state.min(state_count(state) - 1)
    }

    /// Adds to the stroke the cells of `surface` on the line from its end to the cell at `point`.
    fn stroke_to(&mut self, point: Pos2, scene: &SceneArea, surface: Area) -> Result<()> {
        let to = scene.cell_at(point);
        let from = self.last_cell.replace(to).unwrap_or(to);
        if (to - from).abs().max_element() > MAX_CELLS_PER_MOVE {
            refuse!(OverLimit: "The stroke crosses too many cells: zoom in to draw");
        }
        let line = scene.framing.cells_between(from, to);
        self.stroke.extend(line.filter(|cell| surface.contains(one_cell(*cell))).map(|cell| cell.to_array()));
        Ok(())
    }

    fn abandon_stroke(&mut self) {
        self.stroke.clear();
        self.last_cell = None;
    }

    /// Puts the stroke in the recipe, in the same step as the strokes before it if nothing has come between.
    fn end_stroke(&mut self, state: &mut State) -> Result<()> {
        self.last_cell = None;
        if self.stroke.is_empty() {
            return Ok(());
        }
        // Life runs on with no new edit, so the count of edits alone does not show that the step is still the last.
        let ends_in_pattern =
            state.recipe().steps().last().is_some_and(|step| step.get::<PutPattern>().is_some());
        let can_join = |earlier: &RecordedStrokes| {
            ends_in_pattern && earlier.edit == state.edit_count() && earlier.erases == self.erases
        };
        let earlier = self.recorded.take().filter(can_join);
        let joins = earlier.is_some();
        let mut cells = match earlier {
            Some(earlier) => earlier.cells,
            None => TileMap::new(if self.erases { 2 } else { state_count(state) }),
        };
        let cell_state = if self.erases { 1 } else { self.drawn_state(state) };
        for cell in std::mem::take(&mut self.stroke) {
            cells.set_run(cell.into(), 1, cell_state as u8);
        }
        let step = step_for(state, "", &cells, if self.erases { Mode::Erase } else { Mode::Add })?;
        if joins {
            state.replace_last(step)?;
        } else {
            state.append(step)?;
        }
        self.recorded = Some(RecordedStrokes { edit: state.edit_count(), erases: self.erases, cells });
        Ok(())
    }

    /// Paints the stroke so far, and the outline of the cell under the pointer.
    fn paint(&self, state: &State, scene: &SceneArea) {
        let fill = if self.erases { ALARM } else { colour_of(state, self.drawn_state(state)) };
        let cells =
            self.stroke.iter().map(|cell| outline(scene, one_cell((*cell).into()), fill, Stroke::NONE));
        scene.painter.extend(cells);
        if let Some(pointer) = scene.response.hover_pos() {
            let cursor = one_cell(scene.cell_at(pointer));
            scene.painter.add(outline(scene, cursor, Color32::TRANSPARENT, Stroke::new(1.0, ACCENT)));
        }
    }

    /// The controls that choose the cell state to draw. A rule with two states needs none.
    fn state_picker(&mut self, ui: &mut Ui, state: &State) {
        self.chosen_state = self.drawn_state(state);
        let swatches = match state_count(state) {
            2 => return,
            count @ ..=MAX_SWATCHES => 1..count,
            count => {
                ui.add(egui::DragValue::new(&mut self.chosen_state).range(1..=count - 1).prefix("state "));
                self.chosen_state..self.chosen_state + 1
            }
        };
        for cell_state in swatches {
            if swatch(ui, cell_state, colour_of(state, cell_state), cell_state == self.chosen_state) {
                self.chosen_state = cell_state;
            }
        }
    }
}

impl Tool for DrawCells {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        let mut keys = Vec::new();
        if state.focus().has_pen(KEY) {
            keys.extend([("Drag", "draw"), ("Right drag", "erase")]);
            if state_count(state) > 2 {
                keys.push(("[ ]", "state"));
            }
        } else if is_blank(state) || works_on_cells(state) {
            keys.push(("D", "draw cells"));
        }
        keys
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        let Shortcut::Plain(key) = shortcut else { return Ok(false) };
        let drawn = self.drawn_state(state);
        let highest = state_count(state) - 1;
        let is_on = state.focus().has_pen(KEY);
        match key {
            KEY => toggle_cell_pen(state, KEY),
            Key::CloseBracket if is_on => self.chosen_state = if drawn == highest { 1 } else { drawn + 1 },
            Key::OpenBracket if is_on => self.chosen_state = if drawn == 1 { highest } else { drawn - 1 },
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        if !state.shown().is_cell_grid() || !state.focus().has_pen(KEY) || scene.is_drag_cancelled {
            self.abandon_stroke();
            return Ok(());
        }
        let response = &scene.response;
        let is_down = response.is_pointer_button_down_on();
        let is_held = |button| is_down && response.ctx.input(|input| input.pointer.button_down(button));
        let is_used =
            |button| response.clicked_by(button) || response.drag_stopped_by(button) || is_held(button);
        let is_drawing = is_used(PointerButton::Primary) || is_used(PointerButton::Secondary);
        if is_drawing && let Some(pointer) = response.interact_pointer_pos() {
            self.erases = is_used(PointerButton::Secondary);
            let origin = scene.press_origin().filter(|_| self.last_cell.is_none());
            for point in origin.into_iter().chain([pointer]) {
                self.stroke_to(point, scene, surface(state)).inspect_err(|_| state.discard_drag())?;
            }
        }
        self.paint(state, scene);
        scene.is_drag_taken |= is_drawing;
        state.focus_mut().set_pen_down(is_down && self.last_cell.is_some());
        if !is_down {
            self.end_stroke(state)?;
        }
        Ok(())
    }

    fn notice(&mut self, _: &State, event: Event) {
        if event == Event::Loaded {
            *self = Self::default();
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        works_on_cells(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        let is_on = state.focus().has_pen(KEY);
        ui.separator();
        key_button(ui, state, Button::selectable(is_on, "Draw"), KEY).on_hover_text(
            "The left button draws, the right erases and the middle pans. [ and ] choose the state.",
        );
        if !is_on {
            self.abandon_stroke();
            return Ok(());
        }
        self.state_picker(ui, state);
        ui.weak(if state.shown().has_terrain() {
            "This draws cells; B sculpts the ground"
        } else {
            "right\u{a0}button\u{a0}erases"
        });
        Ok(())
    }
}
