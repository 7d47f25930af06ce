//! Selecting cells, and copying, pasting, moving, turning and flipping them.

use egui::{Button, Pos2, Stroke, Ui};
use glam::I64Vec2;

use super::cells::{outline, put_pattern, runs_of, step_for, surface};
use super::{Event, SceneArea, State, Tool};
use crate::app::viewer::widgets::{ACCENT, key_button};
use crate::base::{Result, refuse};
use crate::model::automata::{Area, Board, TileMap};
use crate::ops::Layer;
use crate::ops::cells::pattern::Mode;

pub const KEY: &str = "q";

/// Where a step east and a step south go.
type Turn = [[i64; 2]; 2];

/// Each one's name and key, and what it does to squares and to hexagons.
const TURNS: [(&str, &str, [Turn; 2]); 4] = [
    ("Turn left", "shift+r", [[[0, -1], [1, 0]], [[0, -1], [1, 1]]]),
    ("Turn right", "r", [[[0, 1], [-1, 0]], [[1, 1], [-1, 0]]]),
    ("Flip across", "y", [[[-1, 0], [0, 1]], [[-1, 0], [1, 1]]]),
    ("Flip down", "shift+y", [[[1, 0], [0, -1]], [[1, 0], [-1, -1]]]),
];

#[derive(Default)]
pub struct SelectCells {
    selection: Option<Area>,
    /// The cell at which the button went down, and the selection that it then took hold of.
    grip: Option<(I64Vec2, Option<Area>)>,
    /// Text that is on its way to the clipboard.
    copied: Option<String>,
}

fn cells_in(state: &State, area: Area) -> Result<TileMap> {
    if !state.is_current() {
        refuse!("The cells can be edited once the whole recipe is on screen");
    }
    Ok(pollster::block_on(state.world().state.read_tiles())?.cropped(area).0)
}

/// Erases some cells and adds others, as one edit.
fn replace(state: &mut State, old: &TileMap, new: &TileMap) -> Result<()> {
    if !surface(state).contains(new.bounds()) {
        refuse!("The cells would then lie beyond the grid");
    }
    let changes =
        [(old, Mode::Erase), (new, Mode::Add)].into_iter().filter(|(cells, _)| !cells.bounds().is_empty());
    let steps = changes.map(|(cells, mode)| step_for(state, cells, mode)).collect::<Result<Vec<_>>>()?;
    if steps.is_empty() {
        return Ok(());
    }
    state.edit(None, |recipe| {
        // Otherwise the first pattern would choose the size.
        recipe.size = Some(recipe.grid_size()?);
        steps.into_iter().try_for_each(|step| recipe.push(step))
    })?;
    state.selected = state.recipe().steps().len().checked_sub(1);
    state.focus.is_chosen = false;
    Ok(())
}

impl SelectCells {
    fn copy(&mut self, state: &mut State, area: Area) -> Result<()> {
        let cells = cells_in(state, area)?;
        let I64Vec2 { x, y } = area.extent();
        let rule = &state.world().state.history.latest.rule;
        self.copied = Some(format!("x = {x}, y = {y}, rule = {rule}\n{}", runs_of(&cells, area.low)));
        state.say(format!("Copied {x}x{y} cells as RLE"));
        Ok(())
    }

    fn turn(&mut self, state: &mut State, area: Area, turns: [Turn; 2]) -> Result<()> {
        let old = cells_in(state, area)?;
        let is_hexagonal = state.world().state.history.latest.rule.is_hexagonal;
        let [east, south] = turns[usize::from(is_hexagonal)].map(I64Vec2::from);
        let turned = |cell: I64Vec2| Area::new(east * cell.x + south * cell.y, I64Vec2::ONE);
        // Hexagons fill no turned rectangle, so their own outline stays in the middle.
        let (before, corners) = match is_hexagonal {
            true => (old.bounds(), Vec::from_iter(old.cells().map(|(cell, _)| cell))),
            false => (area, vec![area.low, area.high - 1]),
        };
        let after = corners.into_iter().map(turned).fold(Area::EMPTY, Area::union);
        if after.is_empty() {
            return Ok(());
        }
        let shift = before.low + (before.extent() - after.extent()) / 2 - after.low;
        let mut new = TileMap::new(old.states);
        old.cells().for_each(|(cell, state)| new.set_run(turned(cell).low + shift, 1, state));
        replace(state, &old, &new).map(|()| self.selection = Some(after.moved(shift)))
    }

    fn drag(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        let moves = scene.pen();
        let cell = |point: &Pos2| scene.framing.cell(scene.cell_place(*point));
        let one = |cell| Area::new(cell, I64Vec2::ONE);
        if let Some(first) = moves.path.first().map(cell).filter(|_| moves.began) {
            self.grip = Some((first, self.selection.filter(|area| area.contains(one(first)))));
        }
        let Some((first, held)) = self.grip else { return Ok(()) };
        if let Some(last) = moves.path.last().map(cell) {
            self.selection = match held {
                Some(held) => Some(held.moved(last - first)),
                None => Some(one(first).union(one(last)).intersection(surface(state)))
                    .filter(|area| !area.is_empty() && last != first),
            };
        }
        scene.taken = true;
        if let Some((_, Some(held))) = self.grip.take_if(|_| !moves.is_down)
            && let Some(moved) = self.selection.replace(held).filter(|moved| *moved != held)
        {
            let old = cells_in(state, held)?;
            let mut new = TileMap::new(old.states);
            new.put(&old, moved.low - held.low, false);
            replace(state, &old, &new)?;
            self.selection = Some(moved);
        }
        Ok(())
    }

    fn paste(&mut self, state: &mut State, scene: &SceneArea, text: &str) -> Result<()> {
        let adds = state.world().plan.has(Layer::Cells) || state.has_terrain();
        let middle = state.shows_plane().then(|| scene.response.rect.center());
        let point = scene.response.hover_pos().filter(|_| state.shows_cells()).or(middle);
        let centre = point.map(|point| scene.framing.cell(scene.cell_place(point)));
        let area = put_pattern(state, text, if adds { Mode::Add } else { Mode::Replace }, centre)?;
        self.selection = Some(area).filter(|area| !area.is_empty());
        Ok(())
    }
}

impl Tool for SelectCells {
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        &[("Q", "select")]
    }

    fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        let turn = TURNS.iter().find(|(_, own, _)| *own == key);
        match (key, self.selection.filter(|_| state.shows_cells()), turn) {
            (KEY, ..) => super::toggle_cell_pen(state, KEY),
            ("ctrl+a", ..) if state.shows_cells() && super::works_on_cells(state) => {
                let live =
                    state.world().state.board.as_ref().filter(|_| state.shows_plane()).map(Board::bounds);
                self.selection = live.or(Some(state.world().size().into())).filter(|area| !area.is_empty());
            }
            ("ctrl+c", Some(area), _) => self.copy(state, area)?,
            ("ctrl+x", Some(area), _) => {
                self.copy(state, area).and_then(|()| self.press(state, "Delete").map(drop))?
            }
            ("Delete" | "Backspace", Some(area), _) => {
                replace(state, &cells_in(state, area)?, &TileMap::new(2))?
            }
            (_, Some(area), Some((.., turns))) => self.turn(state, area, *turns)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn is_moving(&self, _: &State) -> bool {
        self.copied.is_some()
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        self.copied.take().into_iter().for_each(|text| scene.response.ctx.copy_text(text));
        if let Some(text) = scene.pasted.take() {
            self.paste(state, scene, &text)?;
        }
        if state.shows_cells() {
            let dragged = if state.has_pen(KEY) { self.drag(state, scene) } else { Ok(()) };
            let shown = |area| outline(scene, area, ACCENT.gamma_multiply(0.1), Stroke::new(1.0, ACCENT));
            scene.painter.extend(self.selection.map(shown));
            dragged?;
        }
        Ok(())
    }

    fn notice(&mut self, state: &State, event: Event) {
        let is_over = event == Event::Arrived && !super::works_on_cells(state);
        if is_over || matches!(event, Event::Loaded | Event::Cancelled | Event::Reverted) {
            *self = Self::default();
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        super::works_on_cells(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        key_button(ui, state, Button::selectable(state.has_pen(KEY), "Select"), KEY)
            .on_hover_text("Drag to select, and drag the selection to move it. Ctrl+V pastes a pattern.");
        if self.selection.is_some() && state.shows_cells() {
            let others = [("Copy", "ctrl+c"), ("Delete", "Delete")];
            for (name, key) in TURNS.map(|(name, key, _)| (name, key)).into_iter().chain(others) {
                key_button(ui, state, Button::new(name), key);
            }
        }
        Ok(())
    }
}
