//! Works out which cells the flat view has in sight, for cells that have states, hexagons, ages or no border.
//!
//! The cells in sight are first counted into a texture, the *survey*, which has a texel for each cell or, from
//! afar, for each square block of them. The picture is then drawn from the survey. `cells.rs` does both on the GPU,
//! with the numbers that are worked out here.

use glam::{DVec2, I64Vec2, IVec2, UVec2, Vec2, Vec4};

use super::framing::CellFraming;
use crate::automata::{Area, Board, Rule};
use crate::compute::gpu::GpuGrid;
use crate::compute::uniform;
use crate::ops::State;

/// A texel of the survey is at least this many pixels wide.
const MIN_TEXEL_PIXELS: f64 = 1.0;
/// The survey is less than twice this many texels wide, whatever the size of the picture.
const MAX_TEXELS: i64 = 4096;

uniform! {
    /// The parameters of `render/cells.wgsl`, which describes each one.
    #[derive(Clone, Default)]
    pub struct CellView {
        inside: Vec4,
        origin: Vec2,
        across: Vec2,
        down: Vec2,
        corner: IVec2,
        limit: UVec2,
        shift: IVec2,
        level: u32,
        side: u32,
        planes: u32,
        pitch: u32,
        ageing: u32,
        scale: f32,
    }
}

/// The part of the plane that the survey covers.
#[derive(Clone, Copy, PartialEq)]
pub struct Survey {
    /// A texel stands for 2 to this power of cells each way.
    pub level: u32,
    /// The survey's texels, counted from the one that holds the cell (0, 0).
    pub texels: Area,
}

/// All that is needed to draw the cells in sight.
pub struct CellScene {
    pub framing: CellFraming,
    pub survey: Survey,
    pub view: CellView,
    /// The buffer of the cells' bits, which is a pool of tiles or else the grid.
    pub words: GpuGrid,
    /// For cells in tiles: the slot in the pool of each tile in sight. If a texel is no smaller than a tile, it has
    /// each texel's population instead.
    pub table: Option<Vec<u32>>,
    /// The version of `words`.
    pub version: u64,
    pub generation: u64,
    pub rule: Rule,
}

/// The blocks that cover an area, where a block is 2 to the power of `level` cells each way.
fn blocks(cells: Area, level: u32) -> Area {
    Area { low: cells.low >> i64::from(level), high: ((cells.high - 1) >> i64::from(level)) + 1 }
}

impl CellScene {
    /// The scene of the cells that `framing` has in sight. `words` is the pool of tiles or the cells' field, and
    /// `version` is its version.
    pub fn new(state: &State, words: GpuGrid, version: u64, framing: CellFraming) -> Self {
        let visible = framing.visible();
        let coarsest =
            (MIN_TEXEL_PIXELS / framing.scale).max((visible.extent().max_element() / MAX_TEXELS) as f64);
        let level = coarsest.log2().ceil().max(0.0) as u32;
        let survey = Survey { level, texels: blocks(visible, level) };
        let corner = survey.texels.low << i64::from(level);
        let in_texels = |place: DVec2| (place / f64::from(level).exp2()).as_vec2();
        let from_corner = |place: DVec2| in_texels(place - corner.as_dvec2());
        let grid = state.automata().history().latest.topology.area(state.size());
        let [low, high] = [grid.low, grid.high].map(|cell| from_corner(cell.as_dvec2()));
        let mut view = CellView {
            inside: Vec4::new(low.x, low.y, high.x, high.y),
            origin: from_corner(framing.place(DVec2::ZERO)),
            across: in_texels(framing.cells_across(DVec2::X * framing.pixels)),
            down: in_texels(framing.cells_across(DVec2::Y * framing.pixels)),
            corner: corner.as_ivec2(),
            limit: state.size().sides(),
            level,
            planes: 1,
            pitch: words.pitch,
            scale: framing.scale as f32,
            ..CellView::default()
        };
        let table = state.automata().board().map(|board| list_tiles(board, survey, &mut view));
        let rule = state.automata().history().latest.rule.clone();
        Self {
            framing,
            survey,
            view,
            words,
            table,
            version,
            generation: state.automata().history().generation,
            rule,
        }
    }

    /// Whether `table` holds populations, so that the shader need not count cells.
    pub fn is_counted(&self) -> bool {
        self.table.is_some() && self.view.level >= self.view.side.ilog2()
    }
}

/// Makes [`CellScene::table`], and fills in the parts of `view` that describe the tiles.
fn list_tiles(board: &Board, Survey { level, texels }: Survey, view: &mut CellView) -> Vec<u32> {
    let tile_level = board.layout.side.ilog2();
    let entries = blocks(texels, tile_level.saturating_sub(level));
    let mut table = vec![0u32; entries.extent().element_product() as usize];
    for (at, slot, population) in board.tiles() {
        let entry = at.as_i64vec2() >> i64::from(level.saturating_sub(tile_level));
        if entries.contains(Area::new(entry, I64Vec2::ONE)) {
            let I64Vec2 { x, y } = entry - entries.low;
            let entry = &mut table[(y * entries.extent().x + x) as usize];
            *entry = if level < tile_level { slot } else { entry.saturating_add(population) };
        }
    }
    view.corner =
        ((texels.low << i64::from(level)) - (entries.low << i64::from(tile_level.max(level)))).as_ivec2();
    view.limit = entries.extent().as_uvec2();
    view.side = board.layout.side as u32;
    view.planes = board.layout.planes as u32;
    table
}
