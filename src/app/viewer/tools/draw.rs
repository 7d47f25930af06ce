//! Drawing on the cells and pasting patterns. Each paste, and each run of strokes, becomes a `pattern` step.

use std::collections::BTreeSet;

use egui::{Button, PointerButton, Rect, Ui};
use glam::{I64Vec2, IVec2, Vec2};

use super::{Event, SceneArea, State, Tool};
use crate::app::viewer::widgets::{ACCENT, ALARM, key_button};
use crate::base::{Result, Size};
use crate::ops::cells::pattern::{Mode, PutPattern};
use crate::ops::{CELLS, Follow, Layer};
use crate::params::Params;
use crate::recipe::Step;

pub const KEY: &str = "d";

#[derive(Default)]
pub struct DrawCells {
    /// The rows and columns of the stroke being drawn.
    stroke: BTreeSet<[i32; 2]>,
    erases: bool,
    pen: Option<Vec2>,
    /// The edit that the last strokes made, whether they erased, and their cells.
    earlier: Option<(u64, bool, BTreeSet<[i32; 2]>)>,
}

/// Cells that are added to a terrain leave it alone.
fn heights_for(state: &State, mode: Mode) -> Follow {
    if state.has_terrain() && mode != Mode::Replace { Follow::Keep } else { Follow::Mirror }
}

/// Puts a pattern's text on the cells, around a place or else in the middle.
pub fn put_pattern(state: &mut State, text: &str, mode: Mode, centre: Option<Vec2>) -> Result<()> {
    let mut op =
        PutPattern { rle: Some(text.into()), mode, heights: heights_for(state, mode), ..Default::default() };
    let step = Step::of(op.clone())?;
    let pattern = op.load(&step.source)?;
    let size = state.world().size();
    let unplaced = op.clone();
    if let Some(centre) = centre {
        let room = (size.sides().as_i64vec2() - pattern.extent()).max(I64Vec2::ZERO);
        let corner = (centre.round().as_i64vec2() - pattern.extent() / 2).clamp(I64Vec2::ZERO, room);
        [op.x, op.y] = (corner - pattern.inset()).to_array().map(|at| Some(at as i32));
    }
    pattern.place([op.x, op.y], size)?;
    state.append(step.with(op.changes_from(&unplaced))?)
}

impl DrawCells {
    /// Adds the line from the pen's last place to this one.
    fn stroke_to(&mut self, place: Vec2, size: Size) {
        let from = self.pen.replace(place).unwrap_or(place);
        let count = (place - from).abs().max_element().ceil().clamp(1.0, 1e5);
        let cells = (0..=count as u32).map(|step| from.lerp(place, step as f32 / count).round().as_ivec2());
        let inside = |cell: &IVec2| (cell.x as u32) < size.width && (cell.y as u32) < size.height;
        self.stroke.extend(cells.filter(inside).map(|cell| [cell.y, cell.x]));
    }

    fn end_stroke(&mut self, state: &mut State) -> Result<()> {
        self.pen = None;
        if self.stroke.is_empty() {
            return Ok(());
        }
        let Self { stroke: mut cells, erases, earlier, .. } = std::mem::take(self);
        // Life runs on with no new edit, so the last step is asked too.
        let is_last = state.recipe().steps().last().is_some_and(|step| step.get::<PutPattern>().is_some());
        let earlier =
            earlier.filter(|(edit, erased, _)| is_last && *edit == state.edits && *erased == erases);
        let joins = earlier.is_some();
        cells.extend(earlier.into_iter().flat_map(|(.., cells)| cells));
        let top = cells.first().map_or(0, |[y, _]| *y);
        let left = cells.iter().map(|[_, x]| *x).min().unwrap_or_default();
        let mut rle = String::new();
        let mut at = [top, left];
        let run = |count: i32, tag: &str| {
            if count > 1 { format!("{count}{tag}") } else { tag.repeat(count as usize) }
        };
        for row in Vec::from_iter(cells.iter().copied()).chunk_by(|a, b| *b == [a[0], a[1] + 1]) {
            let [y, x] = row[0];
            rle += &run(y - at[0], "$");
            rle += &run(x - if y > at[0] { left } else { at[1] }, "b");
            rle += &run(row.len() as i32, "o");
            at = [y, x + row.len() as i32];
        }
        let mode = if erases { Mode::Erase } else { Mode::Add };
        let rle = Some((rle + "!").into());
        let heights = heights_for(state, mode);
        let step =
            Step::of(PutPattern { rle, mode, heights, x: Some(left), y: Some(top), ..Default::default() })?;
        if joins {
            state.edit(None, |recipe| {
                recipe.steps.pop();
                recipe.push(step)
            })?;
        } else {
            state.append(step)?;
        }
        self.earlier = Some((state.edits, erases, cells));
        Ok(())
    }

    fn draw(&mut self, state: &mut State, area: &mut SceneArea) -> Result<()> {
        let scene = &area.response;
        let is_down = scene.is_pointer_button_down_on();
        let holds = |button| is_down && scene.ctx.input(|input| input.pointer.button_down(button));
        let uses = |button| scene.clicked_by(button) || scene.drag_stopped_by(button) || holds(button);
        let used = uses(PointerButton::Primary) || uses(PointerButton::Secondary);
        if let Some(pointer) = scene.interact_pointer_pos().filter(|_| used) {
            self.erases = uses(PointerButton::Secondary);
            let points = area.press_origin().filter(|_| self.pen.is_none()).into_iter().chain([pointer]);
            points.for_each(|point| self.stroke_to(area.place(point), state.world().size()));
        }
        let square =
            |cell: Vec2| Rect::from_center_size(area.point(cell), egui::Vec2::splat(area.scale().max(1.5)));
        let colour = if self.erases { ALARM } else { ACCENT };
        for [y, x] in &self.stroke {
            area.painter.rect_filled(square(Vec2::new(*x as f32, *y as f32)), 0, colour);
        }
        if let Some(pointer) = scene.hover_pos() {
            let cursor = square(area.place(pointer).round());
            area.painter.rect_stroke(cursor, 0, (1.0, ACCENT), egui::StrokeKind::Outside);
        }
        area.taken |= used;
        state.focus.pen.iter_mut().for_each(|pen| pen.is_down = is_down && self.pen.is_some());
        if is_down { Ok(()) } else { self.end_stroke(state) }
    }
}

impl Tool for DrawCells {
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        &[("D", "draw")]
    }

    fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        if key == KEY {
            state.toggle_pen(KEY, CELLS);
            if state.has_pen(KEY) && !state.view.flat {
                state.set_flat(true);
            }
        }
        Ok(key == KEY)
    }

    fn point(&mut self, state: &mut State, area: &mut SceneArea) -> Result<()> {
        let shows_cells =
            state.view.flat && matches!(state.subject(), None | Some(Layer::Cells | Layer::Height));
        if shows_cells && state.has_pen(KEY) {
            self.draw(state, area)?;
        }
        let Some(text) = area.pasted.take() else { return Ok(()) };
        let mode = if state.world().plan.has(Layer::Cells) || state.has_terrain() {
            Mode::Add
        } else {
            Mode::Replace
        };
        let centre = area.response.hover_pos().filter(|_| shows_cells).map(|pointer| area.place(pointer));
        put_pattern(state, &text, mode, centre)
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
        key_button(ui, state, Button::selectable(state.has_pen(KEY), "Draw"), KEY)
            .on_hover_text("The left button draws, the right erases and the middle pans. Ctrl+V pastes RLE.");
        if state.has_pen(KEY) {
            ui.weak(if state.has_terrain() {
                "This draws cells; B sculpts the ground"
            } else {
                "right button erases"
            });
        }
        Ok(())
    }
}
