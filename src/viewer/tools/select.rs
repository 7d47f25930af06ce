//! Selecting cells, and copying, pasting, moving, turning and flipping them.

use egui::{Button, Pos2, Stroke, Ui};
use glam::I64Vec2;

use super::cells::{outline, put_pattern, runs_of, step_for, surface};
use super::{Event, SceneArea, State, Tool};
use crate::automata::{Area, Board, Pattern, TileMap};
use crate::base::{Result, refuse};
use crate::ops::Layer;
use crate::ops::cells::pattern::Mode;
use crate::viewer::widgets::{ACCENT, key_button};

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
    /// The selection that a drag has just let go of, and how far it went.
    moved: Option<(Area, I64Vec2)>,
    floating: Option<Floating>,
    /// Text that is on its way to the clipboard.
    copied: Option<String>,
}

/// Cells that the last step has laid down. Moving them again changes that step, so what they cover is not lost.
#[derive(Clone)]
struct Floating {
    /// The edit that made the step.
    edit: u64,
    cells: TileMap,
    /// What a pasted pattern said of its rule.
    header: String,
    /// The cell that hexagons turn about.
    pivot: I64Vec2,
}

fn middle(area: Area) -> I64Vec2 {
    area.low + area.extent() / 2
}

impl SelectCells {
    /// The selected cells, and whether they are floating already.
    async fn lift(&self, state: &State, area: Area) -> Result<(Floating, bool)> {
        if let Some(floating) = self.floating.as_ref().filter(|floating| floating.edit == state.edits) {
            return Ok((floating.clone(), true));
        } else if !state.is_current() {
            refuse!("The cells can be edited once the whole recipe is on screen");
        }
        let (cells, _) = state.world().state.read_tiles().await?.cropped(area);
        Ok((
            Floating { edit: 0, pivot: middle(cells.bounds().or_zero()), cells, header: String::new() },
            false,
        ))
    }

    /// Takes the selected cells away, and lays down what `change` makes of them, as one edit. That also gives
    /// the new selection.
    async fn change(
        &mut self,
        state: &mut State,
        area: Area,
        change: impl FnOnce(&mut Floating) -> Area,
    ) -> Result<()> {
        let (mut held, was_floating) = self.lift(state, area).await?;
        let is_empty = |cells: &TileMap| cells.bounds().is_empty();
        let lifted =
            (!was_floating && !is_empty(&held.cells)).then(|| step_for(state, "", &held.cells, Mode::Erase));
        let selection = change(&mut held).intersection(surface(state));
        if !surface(state).contains(held.cells.bounds()) {
            refuse!("The cells would then lie beyond the grid");
        }
        let laid = (!is_empty(&held.cells)).then(|| step_for(state, &held.header, &held.cells, Mode::Add));
        let floats = laid.is_some();
        let steps = lifted.into_iter().chain(laid).collect::<Result<Vec<_>>>()?;
        if was_floating || !steps.is_empty() {
            state.edit(None, |recipe| {
                // Otherwise the first pattern would choose the size.
                recipe.size = Some(recipe.grid_size()?);
                recipe.steps.pop_if(|_| was_floating);
                steps.into_iter().try_for_each(|step| recipe.push(step))
            })?;
            state.selected = state.recipe().steps().len().checked_sub(1);
            state.focus.is_chosen = false;
        }
        self.floating = floats.then_some(Floating { edit: state.edits, ..held });
        self.selection = Some(selection).filter(|area| !area.is_empty());
        Ok(())
    }

    async fn copy(&mut self, state: &mut State, area: Area) -> Result<()> {
        let (held, _) = self.lift(state, area).await?;
        let I64Vec2 { x, y } = area.extent();
        let rule = &state.automaton().rule;
        self.copied = Some(format!("x = {x}, y = {y}, rule = {rule}\n{}", runs_of(&held.cells, area.low)));
        state.say(format!("Copied {x}x{y} cells as RLE"));
        Ok(())
    }

    async fn delete(&mut self, state: &mut State, area: Area) -> Result<()> {
        self.change(state, area, |held| {
            held.cells = TileMap::new(2);
            area
        })
        .await
    }

    async fn turn(&mut self, state: &mut State, area: Area, turns: [Turn; 2]) -> Result<()> {
        let is_hexagonal = state.automaton().rule.is_hexagonal;
        let [east, south] = turns[usize::from(is_hexagonal)].map(I64Vec2::from);
        let turned = |cell: I64Vec2| Area::new(east * cell.x + south * cell.y, I64Vec2::ONE);
        self.change(state, area, |Floating { cells, pivot, .. }| {
            let outline = turned(area.low).union(turned(area.high - 1));
            let shift = match is_hexagonal {
                true => *pivot - turned(*pivot).low,
                false => area.low + (area.extent() - outline.extent()) / 2 - outline.low,
            };
            let old = std::mem::replace(cells, TileMap::new(cells.states));
            old.cells().for_each(|(cell, state)| cells.set_run(turned(cell).low + shift, 1, state));
            // Hexagons fill no turned rectangle.
            if is_hexagonal { cells.bounds() } else { outline.moved(shift) }
        })
        .await
    }

    async fn shift(&mut self, state: &mut State, area: Area, by: I64Vec2) -> Result<()> {
        self.change(state, area, |Floating { cells, pivot, .. }| {
            let old = std::mem::replace(cells, TileMap::new(cells.states));
            cells.put(&old, by, false);
            *pivot += by;
            area.moved(by)
        })
        .await
    }

    fn drag(&mut self, state: &State, scene: &mut SceneArea) {
        let moves = scene.pen();
        let cell = |point: &Pos2| scene.framing.cell(scene.cell_place(*point));
        let one = |cell| Area::new(cell, I64Vec2::ONE);
        if let Some(first) = moves.path.first().map(cell).filter(|_| moves.began) {
            self.grip = Some((first, self.selection.filter(|area| area.contains(one(first)))));
        }
        let Some((first, held)) = self.grip else { return };
        self.floating.take_if(|_| held.is_none());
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
            self.moved = Some((held, moved.low - held.low));
        }
    }

    fn paste(&mut self, state: &mut State, scene: &SceneArea, text: &str) -> Result<()> {
        let adds = state.world().plan.has(Layer::Cells) || state.has_terrain();
        let fallback = state.shows_plane().then(|| scene.response.rect.center());
        let point = scene.response.hover_pos().filter(|_| state.shows_cells()).or(fallback);
        let centre = point.map(|point| scene.framing.cell(scene.cell_place(point)));
        let area = put_pattern(state, text, if adds { Mode::Add } else { Mode::Replace }, centre)?;
        if !state.view.flat {
            // In 3D a terrain would hide the pattern, which lies in the middle and may be a speck on the grid.
            state.set_flat(true);
            let framed = state.framing(state.shown.pixels).framed(&state.view, area);
            state.view.camera.zoom = framed.camera.zoom.max(1.0);
        }
        self.selection = Some(area).filter(|area| !area.is_empty());
        let pasted = state.recipe().steps().last().and_then(|step| step.source.loaded::<Pattern>());
        self.floating = pasted.filter(|_| adds).map(|pattern| {
            let mut cells = TileMap::new(pattern.live.states);
            cells.put(&pattern.live, area.low, false);
            let header = pattern.header.rule.as_ref().map(|rule| format!("x = 0, y = 0, rule = {rule}\n"));
            Floating { edit: state.edits, cells, header: header.unwrap_or_default(), pivot: middle(area) }
        });
        Ok(())
    }
}

impl Tool for SelectCells {
    fn help(&self) -> &'static [(&'static str, &'static str)] {
        &[("Q", "select")]
    }

    async fn press(&mut self, state: &mut State, key: &str) -> Result<bool> {
        let turn = TURNS.iter().find(|(_, own, _)| *own == key);
        match (key, self.selection.filter(|_| state.shows_cells()), turn) {
            (KEY, ..) => super::toggle_cell_pen(state, KEY),
            ("ctrl+a", ..) if state.shows_cells() && super::works_on_cells(state) => {
                self.floating = None;
                let live =
                    state.world().state.automata().board().filter(|_| state.shows_plane()).map(Board::bounds);
                self.selection = live.or(Some(state.world().size().into())).filter(|area| !area.is_empty());
            }
            ("ctrl+c", Some(area), _) => self.copy(state, area).await?,
            ("ctrl+x", Some(area), _) => {
                self.copy(state, area).await?;
                self.delete(state, area).await?;
            }
            ("Delete" | "Backspace", Some(area), _) => self.delete(state, area).await?,
            (_, Some(area), Some((.., turns))) => self.turn(state, area, *turns).await?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    async fn tick(&mut self, state: &mut State, _: f32, _: &[&str]) -> Result<()> {
        let Some((area, by)) = self.moved.take() else { return Ok(()) };
        self.shift(state, area, by).await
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
            if state.has_pen(KEY) {
                self.drag(state, scene);
            }
            let shown = |area| outline(scene, area, ACCENT.gamma_multiply(0.1), Stroke::new(1.0, ACCENT));
            scene.painter.extend(self.selection.map(shown));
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
