//! Selecting cells, and copying, pasting, moving, turning and flipping them.
//!
//! The first change to a selection is recorded as two `pattern` steps: one erases the cells where they were, and one
//! adds them where they go. Until any other edit is made the cells are then *floating*: a further change replaces only
//! the second step, so the cells that they cover on the way are not lost.

use egui::{Button, Stroke, Ui};
use glam::I64Vec2;

use super::cells::{one_cell, outline, put_pattern, runs_of, step_for, surface};
use super::pen::{toggle_cell_pen, works_on_cells};
use super::scene::SceneArea;
use super::{KeyHelp, Tool};
use crate::automata::{Area, Board, Pattern, TileMap};
use crate::base::{Result, refuse};
use crate::ops::Layer;
use crate::ops::cells::pattern::Mode;
use crate::viewer::state::shortcut::Shortcut::{Ctrl, Plain, Shift};
use crate::viewer::state::shortcut::{Key, Shortcut};
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::{ACCENT, key_button};

/// The key that switches selecting on and off.
const KEY: Key = Key::Q;

/// A turn or a flip. Each matrix is what a step east and a step south become.
struct Transform {
    name: &'static str,
    shortcut: Shortcut,
    on_squares: [[i64; 2]; 2],
    on_hexagons: [[i64; 2]; 2],
}

/// The turns and flips. A turn is by a quarter on squares, and by a sixth on hexagons.
const TRANSFORMS: [Transform; 4] = [
    Transform {
        name: "Turn left",
        shortcut: Shift(Key::R),
        on_squares: [[0, -1], [1, 0]],
        on_hexagons: [[0, -1], [1, 1]],
    },
    Transform {
        name: "Turn right",
        shortcut: Plain(Key::R),
        on_squares: [[0, 1], [-1, 0]],
        on_hexagons: [[1, 1], [-1, 0]],
    },
    Transform {
        name: "Flip across",
        shortcut: Plain(Key::Y),
        on_squares: [[-1, 0], [0, 1]],
        on_hexagons: [[-1, 0], [1, 1]],
    },
    Transform {
        name: "Flip down",
        shortcut: Shift(Key::Y),
        on_squares: [[1, 0], [0, -1]],
        on_hexagons: [[1, 0], [-1, -1]],
    },
];

/// The tool that selects cells and edits the selection.
#[derive(Default)]
pub struct SelectCells {
    selection: Option<Area>,
    drag: Option<Drag>,
    /// A move that a drag has just ended in. The next tick makes it, since that can wait for the GPU.
    pending_move: Option<PendingMove>,
    floating: Option<Floating>,
    /// Text that the next frame puts on the clipboard.
    pending_copy: Option<String>,
}

/// A drag with the left button.
#[derive(Clone, Copy)]
struct Drag {
    /// The cell at which the button went down.
    start: I64Vec2,
    /// The selection that the drag is moving, or `None` if it is making a new one.
    moves: Option<Area>,
    /// The selection before the drag, which cancelling brings back.
    before: Option<Area>,
}

struct PendingMove {
    area: Area,
    by: I64Vec2,
}

/// Cells that are being edited together.
#[derive(Clone)]
struct Clip {
    cells: TileMap,
    /// An RLE header with the rule that a pasted pattern named, or else nothing.
    header: String,
    /// The cell that hexagons turn about.
    pivot: I64Vec2,
}

/// The cells that the recipe's last step lays down.
struct Floating {
    /// The edit count just after that step was made.
    edit: u64,
    clip: Clip,
}

fn middle(area: Area) -> I64Vec2 {
    area.low + area.extent() / 2
}

fn non_empty(area: Area) -> Option<Area> {
    (!area.is_empty()).then_some(area)
}

/// What Ctrl+A selects: the grid, or on the plane all that is alive.
fn whole_area(state: &State) -> Area {
    match state.world().state.automata().board() {
        Some(board) if state.shown().is_plane() => Board::bounds(board),
        _ => state.world().size().into(),
    }
}

impl SelectCells {
    /// The floating cells, unless another edit has been made since they were laid down.
    fn floating_clip(&self, state: &State) -> Option<&Clip> {
        let is_selecting_others = self.drag.is_some_and(|drag| drag.moves.is_none());
        let floating = self.floating.as_ref().filter(|_| !is_selecting_others)?;
        (floating.edit == state.edit_count()).then_some(&floating.clip)
    }

    /// The selected cells: the floating ones if there are any, and otherwise those of `area` on screen.
    async fn selected_clip(&self, state: &State, area: Area) -> Result<Clip> {
        if let Some(clip) = self.floating_clip(state) {
            return Ok(clip.clone());
        }
        if !state.is_current() {
            refuse!("The cells can be edited once the whole recipe is on screen");
        }
        let (cells, _) = state.world().state.read_tiles().await?.cropped(area);
        Ok(Clip { pivot: middle(cells.bounds().or_zero()), cells, header: String::new() })
    }

    /// Takes the selected cells away, and lays down what `change` makes of them, as one edit.
    /// `change` returns the new selection.
    async fn change(
        &mut self,
        state: &mut State,
        area: Area,
        change: impl FnOnce(&mut Clip) -> Area,
    ) -> Result<()> {
        let was_floating = self.floating_clip(state).is_some();
        let mut clip = self.selected_clip(state, area).await?;
        let mut steps = Vec::new();
        if !was_floating && !clip.cells.bounds().is_empty() {
            steps.push(step_for(state, "", &clip.cells, Mode::Erase)?);
        }
        let selection = change(&mut clip).intersection(surface(state));
        if !surface(state).contains(clip.cells.bounds()) {
            refuse!(DoesNotFit: "The cells would then lie beyond the grid");
        }
        let has_cells = !clip.cells.bounds().is_empty();
        if has_cells {
            steps.push(step_for(state, &clip.header, &clip.cells, Mode::Add)?);
        }
        if was_floating || !steps.is_empty() {
            state.edit(None, |recipe| {
                // Otherwise the first pattern would choose the size.
                recipe.size = Some(recipe.grid_size()?);
                if was_floating {
                    recipe.steps.pop();
                }
                for step in steps {
                    recipe.push(step)?;
                }
                Ok(())
            })?;
            let last = state.recipe().steps().len().checked_sub(1);
            state.focus_mut().select(last);
            state.focus_mut().set_chosen(false);
        }
        self.floating = has_cells.then_some(Floating { edit: state.edit_count(), clip });
        self.selection = non_empty(selection);
        Ok(())
    }

    async fn copy(&mut self, state: &mut State, area: Area) -> Result<()> {
        let clip = self.selected_clip(state, area).await?;
        let I64Vec2 { x, y } = area.extent();
        let rule = &state.shown().automaton().rule;
        self.pending_copy =
            Some(format!("x = {x}, y = {y}, rule = {rule}\n{}", runs_of(&clip.cells, area.low)));
        state.say(format!("Copied {x}x{y} cells as RLE"));
        Ok(())
    }

    async fn delete(&mut self, state: &mut State, area: Area) -> Result<()> {
        let erase_all = |clip: &mut Clip| {
            clip.cells = TileMap::new(2);
            area
        };
        self.change(state, area, erase_all).await
    }

    /// Turns or flips the selection: squares about its middle, and hexagons about their pivot.
    async fn transform(&mut self, state: &mut State, area: Area, transform: &Transform) -> Result<()> {
        let is_hexagonal = state.shown().automaton().rule.is_hexagonal;
        let matrix = if is_hexagonal { transform.on_hexagons } else { transform.on_squares };
        let [east, south] = matrix.map(I64Vec2::from);
        let about_origin = |cell: I64Vec2| east * cell.x + south * cell.y;
        let transform_all = |Clip { cells, pivot, .. }: &mut Clip| {
            let outline = one_cell(about_origin(area.low)).union(one_cell(about_origin(area.high - 1)));
            let shift = if is_hexagonal {
                *pivot - about_origin(*pivot)
            } else {
                area.low + (area.extent() - outline.extent()) / 2 - outline.low
            };
            let old = std::mem::replace(cells, TileMap::new(cells.states));
            for (cell, cell_state) in old.cells() {
                cells.set_run(about_origin(cell) + shift, 1, cell_state);
            }
            // A turned area of hexagons is no rectangle, so the selection shrinks to the cells.
            if is_hexagonal { cells.bounds() } else { outline.moved(shift) }
        };
        self.change(state, area, transform_all).await
    }

    async fn move_by(&mut self, state: &mut State, area: Area, by: I64Vec2) -> Result<()> {
        let move_all = |Clip { cells, pivot, .. }: &mut Clip| {
            let old = std::mem::replace(cells, TileMap::new(cells.states));
            cells.paste(&old, by, false);
            *pivot += by;
            area.moved(by)
        };
        self.change(state, area, move_all).await
    }

    /// Follows the left button, which moves the selection if it went down inside it, and otherwise makes a new one.
    fn follow_drag(&mut self, state: &State, scene: &mut SceneArea) {
        let pen = scene.pen_moves();
        if pen.began
            && let Some(point) = pen.path.first()
        {
            let start = scene.cell_at(*point);
            let moves = self.selection.filter(|area| area.contains(one_cell(start)));
            self.drag = Some(Drag { start, moves, before: self.selection });
        }
        let Some(Drag { start, moves, .. }) = self.drag else { return };
        if let Some(point) = pen.path.last() {
            let end = scene.cell_at(*point);
            self.selection = match moves {
                Some(area) => Some(area.moved(end - start)),
                None if end == start => None,
                None => non_empty(one_cell(start).union(one_cell(end)).intersection(surface(state))),
            };
        }
        scene.is_drag_taken = true;
        if pen.is_down {
            return;
        }
        self.drag = None;
        if moves.is_none() {
            self.floating = None;
        }
        // The selection goes back to where it was, until its cells have been moved too.
        if let Some(area) = moves
            && let Some(moved) = self.selection.replace(area)
            && moved != area
        {
            self.pending_move = Some(PendingMove { area, by: moved.low - area.low });
        }
    }

    /// Puts a pattern under the pointer, or else in the middle, and selects it. It is added to any cells or terrain.
    fn paste(&mut self, state: &mut State, scene: &SceneArea, text: &str) -> Result<()> {
        let adds = state.world().plan.has(Layer::Cells) || state.shown().has_terrain();
        let point = match scene.response.hover_pos() {
            Some(pointer) if state.shown().is_cell_grid() => Some(pointer),
            _ if state.shown().is_plane() => Some(scene.response.rect.center()),
            _ => None,
        };
        let centre = point.map(|point| scene.cell_at(point));
        let area = put_pattern(state, text, if adds { Mode::Add } else { Mode::Replace }, centre)?;
        if !state.view().flat {
            // In 3D a terrain would hide the pattern, which lies in the middle and may be a speck on the grid.
            state.set_flat(true);
            let framed = state.shown().framing(state.shown().pixels()).framed(state.view(), area);
            state.view_mut().camera.zoom = framed.camera.zoom.max(1.0);
        }
        self.selection = non_empty(area);
        self.floating = None;
        if adds
            && let Some(pattern) =
                state.recipe().steps().last().and_then(|step| step.source.loaded::<Pattern>())
        {
            let mut cells = TileMap::new(pattern.live.states);
            cells.paste(&pattern.live, area.low, false);
            let header = pattern.header.rule.as_ref().map(|rule| format!("x = 0, y = 0, rule = {rule}\n"));
            let clip = Clip { cells, header: header.unwrap_or_default(), pivot: middle(area) };
            self.floating = Some(Floating { edit: state.edit_count(), clip });
        }
        Ok(())
    }

    /// Offers a key to the commands that work on a selection. Returns whether one took it.
    async fn press_on_selection(
        &mut self,
        state: &mut State,
        shortcut: Shortcut,
        area: Area,
    ) -> Result<bool> {
        match shortcut {
            Ctrl(Key::C) => self.copy(state, area).await?,
            Ctrl(Key::X) => {
                self.copy(state, area).await?;
                self.delete(state, area).await?;
            }
            Plain(Key::Delete | Key::Backspace) => self.delete(state, area).await?,
            _ => match TRANSFORMS.iter().find(|transform| transform.shortcut == shortcut) {
                Some(transform) => self.transform(state, area, transform).await?,
                None => return Ok(false),
            },
        }
        Ok(true)
    }
}

impl Tool for SelectCells {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        let mut keys = Vec::new();
        if state.focus().has_pen(KEY) {
            keys.extend([("Drag", "select, move"), ("Ctrl+A", "select all"), ("Ctrl+V", "paste")]);
        } else if works_on_cells(state) {
            keys.push(("Q", "select"));
        }
        if self.selection.is_some() && state.shown().is_cell_grid() {
            keys.extend([("R", "turn"), ("Y", "flip"), ("Ctrl+C X", "copy, cut"), ("Delete", "erase")]);
        }
        keys
    }

    async fn press(&mut self, state: &mut State, shortcut: Shortcut) -> Result<bool> {
        let can_see_cells = state.shown().is_cell_grid();
        match (shortcut, self.selection) {
            (Plain(KEY), _) => toggle_cell_pen(state, KEY),
            (Ctrl(Key::A), _) if can_see_cells && works_on_cells(state) => {
                self.floating = None;
                self.selection = non_empty(whole_area(state));
            }
            (_, Some(area)) if can_see_cells => return self.press_on_selection(state, shortcut, area).await,
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn tick(&mut self, state: &mut State, _: f32, _: &[Key]) -> Result<()> {
        if let Some(PendingMove { area, by }) = self.pending_move.take() {
            self.move_by(state, area, by).await?;
        }
        Ok(())
    }

    fn is_moving(&self, _: &State) -> bool {
        self.pending_copy.is_some()
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        if let Some(text) = self.pending_copy.take() {
            scene.response.ctx.copy_text(text);
        }
        if let Some(text) = scene.pasted.take() {
            self.paste(state, scene, &text)?;
        }
        if state.shown().is_cell_grid() {
            if state.focus().has_pen(KEY) {
                self.follow_drag(state, scene);
            }
            if let Some(area) = self.selection {
                scene.painter.add(outline(scene, area, ACCENT.gamma_multiply(0.1), Stroke::new(1.0, ACCENT)));
            }
        }
        Ok(())
    }

    fn notice(&mut self, state: &State, event: Event) {
        let cells_have_gone = event == Event::Arrived && !works_on_cells(state);
        if cells_have_gone || matches!(event, Event::Loaded | Event::Cancelled | Event::Reverted) {
            *self = Self::default();
        } else if event == Event::DragCancelled
            && let Some(drag) = self.drag.take()
        {
            self.selection = drag.before;
        }
    }

    fn has_bar(&self, state: &State) -> bool {
        works_on_cells(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        key_button(ui, state, Button::selectable(state.focus().has_pen(KEY), "Select"), KEY)
            .on_hover_text("Drag to select, and drag the selection to move it. Ctrl+V pastes a pattern.");
        if self.selection.is_some() && state.shown().is_cell_grid() {
            for transform in &TRANSFORMS {
                key_button(ui, state, Button::new(transform.name), transform.shortcut);
            }
            key_button(ui, state, Button::new("Copy"), Ctrl(Key::C));
            key_button(ui, state, Button::new("Delete"), Key::Delete);
        }
        Ok(())
    }
}
