//! What steps have made.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use bytemuck::TransparentWrapper;
use glam::DVec2;

use crate::asteroids::Level;
use crate::automata::{Automaton, Board, TileMap};
use crate::base::{Cells, Format, Result, Size};
use crate::compute::{Executor, Field};
use crate::dungeon::Dungeon;
use crate::import::heightmap::Georeference;
use crate::ops::CELLS;
use crate::ops::cover::material::Paint;
use crate::terrain::line::Line;
use crate::terrain::objects::Stand;

/// All that steps have made. A clone shares the fields and maps, so a snapshot costs nothing until they change.
#[derive(Clone, Default)]
pub struct State {
    pub size: Size,
    pub cell_size: f64,
    /// Whether the recipe gives that. Otherwise it is a file's, in metres, or 1.
    pub states_cell_size: bool,
    /// The first import's that had one.
    pub georeference: Option<Georeference>,
    pub fields: BTreeMap<String, Field>,
    /// Rivers and roads.
    pub lines: Vec<Arc<Line>>,
    pub paint: Paint,
    /// Their heights are left until they are wanted, so that they stand on the finished ground.
    pub stands: Vec<Arc<Stand>>,
    pub history: History,
    /// The cells, while they are in tiles. Their field is then only a copy of those on the grid, made when wanted.
    pub board: Option<Board>,
    /// The dungeon's or the cave's, from the top.
    pub floors: Vec<Arc<Dungeon>>,
    pub level: Option<Arc<Level>>,
    pub warnings: Vec<String>,
    /// The files that steps have read, which no output may replace unasked.
    pub inputs: Vec<PathBuf>,
}

impl State {
    /// Of both sides. Rounded, so that grids of one extent have the same to the last bit.
    pub fn lengths(&self) -> DVec2 {
        (self.size.spans() * self.cell_size).as_vec2().as_dvec2()
    }

    pub fn field_mut(&mut self, name: &str) -> &mut Field {
        self.fields.get_mut(name).expect("the op's effects name it")
    }

    /// Stores the field of the cells, if it is not stored.
    pub async fn store_cells(&mut self, executor: &mut Executor) -> Result<()> {
        if !self.fields.contains_key(CELLS) {
            let field = match &self.board {
                Some(board) => board.window(executor, self.size).await?,
                None => executor.zeros(CELLS, self.size, Format::Bits)?,
            };
            self.fields.insert(CELLS.into(), field);
        }
        Ok(())
    }

    /// Makes their field all that there is of the cells.
    pub async fn cells_to_grid(&mut self, executor: &mut Executor) -> Result<()> {
        self.store_cells(executor).await.map(|()| self.board = None)
    }

    pub fn set_board(&mut self, board: Board) {
        self.fields.remove(CELLS);
        self.board = Some(board);
    }

    /// All the cells, on the host.
    pub async fn read_tiles(&self) -> Result<TileMap> {
        match (&self.board, self.fields.get(CELLS)) {
            (Some(board), _) => board.read().await,
            (_, Some(field)) => Ok(TileMap::from_cells(Cells::wrap_ref(&*field.read().await?))),
            _ => Ok(TileMap::new(2)),
        }
    }

    /// The length of the longer side.
    pub fn extent(&self) -> f64 {
        self.cell_size * self.size.spans().max_element()
    }

    /// A length in cells, or else that share of the longer side.
    pub fn cells_in(&self, length: Option<f64>, usual_share: f64) -> f64 {
        length.unwrap_or(usual_share * self.extent()) / self.cell_size
    }

    /// Places as positions in cells.
    pub fn positions(&self, places: &[DVec2]) -> Vec<DVec2> {
        places.iter().map(|place| *place * self.size.spans()).collect()
    }
}

/// What the cells have been through.
#[derive(Clone, Default)]
pub struct History {
    pub generation: u64,
    /// The rule and edges that they last ran under.
    pub latest: Automaton,
    /// The rule and edges that `life` takes where it gives none: those of the latest `life` or `pattern` step.
    pub defaults: Automaton,
    /// The rule and edges that the cells were laid down with, whatever has run since.
    pub original: Automaton,
    /// Whether the cells are on the plane only because no step has given them edges.
    pub is_plane_assumed: bool,
    /// Generations that Life has run on the whole grid, and their number when it last looked for quiet regions.
    pub on_grid: [u64; 2],
}
