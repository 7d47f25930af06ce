//! All that a recipe's steps have made so far, divided by domain.
//!
//! | type | holds |
//! |---|---|
//! | [`Fields`] | a value for each point of the grid: the heights, the cells, and the fields that steps name |
//! | [`Terrain`] | what lies on the heights: rivers and roads, materials, trees and rocks |
//! | [`Automata`] | the cells while they are in tiles, and the rule and generation that they have reached |
//! | [`Maps`] | the dungeon's floors and the asteroid level, which do not lie on the grid |
//!
//! An op changes only what its [`Effects`](crate::ops::Effects) name.

mod automata;
mod fields;
mod maps;
mod terrain;

use std::path::PathBuf;

use bytemuck::TransparentWrapper;
use glam::DVec2;

pub use automata::{Automata, History};
pub use fields::Fields;
pub use maps::Maps;
pub use terrain::Terrain;

use crate::automata::{Board, TileMap};
use crate::base::{Cells, Packing, Result, Size, Warning};
use crate::compute::{Executor, Field};
use crate::formula::{Ground, PointFormula};
use crate::params::names::CELLS;

/// All that steps have made. A clone shares the fields and maps, so a snapshot costs nothing until they change.
#[derive(Clone, Default)]
pub struct State {
    size: Size,
    cell_size: f64,
    is_cell_size_stated: bool,
    fields: Fields,
    terrain: Terrain,
    automata: Automata,
    maps: Maps,
    warnings: Vec<Warning>,
    input_files: Vec<PathBuf>,
}

/// The grid's size and scale. A length is in the unit of the heights, which is usually the metre.
impl State {
    /// The state before the first step, on a grid whose neighbouring points are `cell_size` apart.
    pub fn new(size: Size, cell_size: f64, is_cell_size_stated: bool) -> Self {
        Self { size, cell_size, is_cell_size_stated, ..Self::default() }
    }

    /// The number of the grid's points, across and down.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The length between neighbouring points of the grid.
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// Whether the recipe gives the cell size. If not, it is an imported file's, in metres, or else 1.
    pub fn is_cell_size_stated(&self) -> bool {
        self.is_cell_size_stated
    }

    /// The lengths of the grid's two sides. They are rounded to `f32`, so that grids with one extent and different
    /// numbers of points agree to the last bit.
    pub fn lengths(&self) -> DVec2 {
        (self.size.spans() * self.cell_size).as_vec2().as_dvec2()
    }

    /// The length of the grid's longer side.
    pub fn extent(&self) -> f64 {
        self.cell_size * self.size.spans().max_element()
    }

    /// The number of grid cells in a length. With no length, it takes `default_fraction` of the longer side.
    pub fn cells_in(&self, length: Option<f64>, default_fraction: f64) -> f64 {
        length.unwrap_or(default_fraction * self.extent()) / self.cell_size
    }

    /// Turns places, which run from 0 to 1 along each side, into positions in grid cells.
    pub fn positions(&self, places: &[DVec2]) -> Vec<DVec2> {
        places.iter().map(|place| *place * self.size.spans()).collect()
    }

    /// The grid and the fields on which a formula is worked out. Those that it reads must be stored.
    pub fn ground_for(&self, formula: &PointFormula) -> Ground {
        let fields = formula.fields().into_iter().map(|name| (name.into(), self.fields[name].clone()));
        Ground { size: self.size, cell_size: self.cell_size, fields: fields.collect() }
    }
}

/// The state of each domain, which the module's documentation describes.
impl State {
    pub fn fields(&self) -> &Fields {
        &self.fields
    }

    pub fn fields_mut(&mut self) -> &mut Fields {
        &mut self.fields
    }

    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    pub fn terrain_mut(&mut self) -> &mut Terrain {
        &mut self.terrain
    }

    pub fn automata(&self) -> &Automata {
        &self.automata
    }

    pub fn automata_mut(&mut self) -> &mut Automata {
        &mut self.automata
    }

    pub fn maps(&self) -> &Maps {
        &self.maps
    }

    pub fn maps_mut(&mut self) -> &mut Maps {
        &mut self.maps
    }

    /// Every field that takes up memory, whichever domain holds it.
    pub fn stored_fields(&self) -> impl Iterator<Item = &Field> {
        let in_tiles = self.automata.board().into_iter().flat_map(Board::pools);
        self.fields.values().chain(self.terrain.stored_fields()).chain(in_tiles)
    }
}

/// The record of the run.
impl State {
    /// The warnings of the steps so far, in order.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub fn add_warning(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    /// Takes back warnings that no longer hold, because their step is to be run again or was undone.
    pub fn withdraw_warnings(&mut self, withdrawn: &[Warning]) {
        self.warnings.retain(|warning| !withdrawn.contains(warning));
    }

    /// The files that steps have read, which no output may replace unasked.
    pub fn input_files(&self) -> &[PathBuf] {
        &self.input_files
    }

    pub fn add_input_files(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.input_files.extend(paths);
    }
}

/// Moving the cells between their two homes: the field `cells`, which is a bit for each point of the grid, and a
/// [`Board`] of tiles, which may have more states and may reach beyond the grid. While there is a board, the
/// field is only a copy of it, made when it is wanted.
impl State {
    /// Makes sure that the field `cells` exists, by copying it from the board or else as dead cells.
    pub async fn store_cells(&mut self, executor: &mut Executor) -> Result<()> {
        if !self.fields.contains(CELLS) {
            let field = match self.automata.board() {
                Some(board) => board.window(executor, self.size).await?,
                None => executor.zeros(CELLS, self.size, Packing::Bits)?,
            };
            self.fields.insert(CELLS, field);
        }
        Ok(())
    }

    /// Moves the cells from the board to the field. Any that lie beyond the grid are lost.
    pub async fn cells_to_grid(&mut self, executor: &mut Executor) -> Result<()> {
        self.store_cells(executor).await?;
        self.automata.discard_board();
        Ok(())
    }

    /// Replaces the cells with those of a board.
    pub fn set_board(&mut self, board: Board) {
        self.fields.remove(CELLS);
        self.automata.set_board(board);
    }

    /// Copies all the cells to the host, from whichever home they have.
    pub async fn read_tiles(&self) -> Result<TileMap> {
        match (self.automata.board(), self.fields.get(CELLS)) {
            (Some(board), _) => board.read().await,
            (_, Some(field)) => Ok(TileMap::from_cells(Cells::wrap_ref(&*field.read().await?))),
            _ => Ok(TileMap::new(2)),
        }
    }
}
