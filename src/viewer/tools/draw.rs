//! Drawing on the cells. Each run of strokes becomes a `pattern` step.

use std::collections::BTreeSet;

use egui::{Button, Color32, PointerButton, Stroke, Ui};
use glam::{DVec2, I64Vec2};

use super::cells::{outline, step_for, surface};
use super::{Event, SceneArea, State, Tool};
use crate::automata::{Area, TileMap};
use crate::base::Result;
use crate::ops::cells::pattern::{Mode, PutPattern};
use crate::viewer::widgets::{ACCENT, ALARM, key_button};

pub const KEY: &str = "d";
/// A rule with more states has a number to choose them by.
const MOST_SWATCHES: u32 = 12;

#[derive(Default)]
pub struct DrawCells {
    /// The state that is drawn, less 1.
    further_states: u32,
    stroke: BTreeSet<[i64; 2]>,
    erases: bool,
    pen: Option<DVec2>,
    /// The edit that the last strokes made, whether they erased, and their cells.
    earlier: Option<(u64, bool, TileMap)>,
}

fn states(state: &State) -> u32 {
    state.automaton().rule.states
}

fn colour(state: &State, drawn: u32) -> Color32 {
    let [red, green, blue] = state.automaton().rule.palette()[drawn as usize];
    Color32::from_rgb(red, green, blue)
}

fn one(cell: I64Vec2) -> Area {
    Area::new(cell, I64Vec2::ONE)
}

impl DrawCells {
    fn drawn(&self, state: &State) -> u32 {
        (self.further_states + 1).min(states(state) - 1)
    }

    /// Adds the line from the pen's last place to this one.
    fn stroke_to(&mut self, place: DVec2, area: &SceneArea, surface: Area) {
        let from = self.pen.replace(place).unwrap_or(place);
        let count = (place - from).abs().max_element().ceil().clamp(1.0, 1e5);
        let cells =
            (0..=count as u32).map(|step| area.framing.cell(from.lerp(place, f64::from(step) / count)));
        self.stroke.extend(cells.filter(|cell| surface.contains(one(*cell))).map(|cell| cell.to_array()));
    }

    fn end_stroke(&mut self, state: &mut State) -> Result<()> {
        self.pen = None;
        if self.stroke.is_empty() {
            return Ok(());
        }
        // Life runs on with no new edit, so the last step is asked too.
        let is_last = state.recipe().steps().last().is_some_and(|step| step.get::<PutPattern>().is_some());
        let earlier = self
            .earlier
            .take()
            .filter(|(edit, erased, _)| is_last && *edit == state.edits && *erased == self.erases);
        let joins = earlier.is_some();
        let (mode, drawn, states) =
            if self.erases { (Mode::Erase, 1, 2) } else { (Mode::Add, self.drawn(state), states(state)) };
        let mut cells = earlier.map_or_else(|| TileMap::new(states), |(.., cells)| cells);
        std::mem::take(&mut self.stroke)
            .into_iter()
            .for_each(|cell| cells.set_run(cell.into(), 1, drawn as u8));
        let step = step_for(state, "", &cells, mode)?;
        if joins { state.replace_last(step) } else { state.append(step) }?;
        self.earlier = Some((state.edits, self.erases, cells));
        Ok(())
    }
}

impl Tool for DrawCells {
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        &[("D", "draw")]
    }

    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        let count = states(state) - 1;
        match key {
            KEY => super::toggle_cell_pen(state, KEY),
            "]" if state.has_pen(KEY) => self.further_states = self.drawn(state) % count,
            "[" if state.has_pen(KEY) => self.further_states = (self.drawn(state) + 2 * count - 2) % count,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn point(&mut self, state: &mut State, area: &mut SceneArea) -> Result<()> {
        if !state.shows_cells() || !state.has_pen(KEY) {
            self.stroke.clear();
            self.pen = None;
            return Ok(());
        }
        let scene = &area.response;
        let is_down = scene.is_pointer_button_down_on();
        let holds = |button| is_down && scene.ctx.input(|input| input.pointer.button_down(button));
        let uses = |button| scene.clicked_by(button) || scene.drag_stopped_by(button) || holds(button);
        let used = uses(PointerButton::Primary) || uses(PointerButton::Secondary);
        if let Some(pointer) = scene.interact_pointer_pos().filter(|_| used) {
            self.erases = uses(PointerButton::Secondary);
            let points = area.press_origin().filter(|_| self.pen.is_none()).into_iter().chain([pointer]);
            points.for_each(|point| self.stroke_to(area.cell_place(point), area, surface(state)));
        }
        let fill = if self.erases { ALARM } else { colour(state, self.drawn(state)) };
        area.painter
            .extend(self.stroke.iter().map(|cell| outline(area, one((*cell).into()), fill, Stroke::NONE)));
        if let Some(pointer) = scene.hover_pos() {
            let cursor = one(area.framing.cell(area.cell_place(pointer)));
            area.painter.add(outline(area, cursor, Color32::TRANSPARENT, Stroke::new(1.0, ACCENT)));
        }
        area.taken |= used;
        state.focus.pen.iter_mut().for_each(|pen| pen.is_down = is_down && self.pen.is_some());
        if is_down { Ok(()) } else { self.end_stroke(state) }
    }

    fn notice(&mut self, _: &State, event: Event) {
        if event == Event::Loaded {
            *self = Self::default();
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        super::works_on_cells(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        ui.separator();
        key_button(ui, state, Button::selectable(state.has_pen(KEY), "Draw"), KEY).on_hover_text(
            "The left button draws, the right erases and the middle pans. [ and ] choose the state.",
        );
        if !state.has_pen(KEY) {
            self.stroke.clear();
            self.pen = None;
            return Ok(());
        }
        let mut drawn = self.drawn(state);
        let shown = match states(state) {
            2 => 0..0,
            count @ ..=MOST_SWATCHES => 1..count,
            count => {
                ui.add(egui::DragValue::new(&mut drawn).range(1..=count - 1).prefix("state "));
                drawn..drawn + 1
            }
        };
        for own in shown {
            let edge = Stroke::new(2.0, if own == drawn { Color32::WHITE } else { Color32::TRANSPARENT });
            // A button with a stroke shrinks under the pointer, and may jump to the line before.
            let (rect, swatch) = ui.allocate_exact_size([20.0, 20.0].into(), egui::Sense::CLICK);
            ui.painter().rect(rect, 5, colour(state, own), edge, egui::StrokeKind::Inside);
            swatch
                .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("State {own}")));
            drawn = if swatch.on_hover_text(format!("State {own}")).clicked() { own } else { drawn };
        }
        self.further_states = drawn - 1;
        ui.weak(if state.has_terrain() {
            "This draws cells; B sculpts the ground"
        } else {
            "right\u{a0}button\u{a0}erases"
        });
        Ok(())
    }
}
