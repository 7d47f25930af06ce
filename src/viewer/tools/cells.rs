//! What the tools that edit cells share. Each edit is recorded as `pattern` steps, which hold their cells as RLE,
//! the run-length text format of Life patterns.

use egui::{Color32, Shape, Stroke};
use glam::{BVec2, DVec2, I64Vec2};

use super::scene::SceneArea;
use crate::automata::{Area, Edges, TileMap, write_runs};
use crate::base::{Result, refuse};
use crate::ops::Follow;
use crate::ops::cells::pattern::{Mode, PutPattern};
use crate::params::Params;
use crate::recipe::{MAX_BYTES, Step};
use crate::viewer::state::State;

/// The most RLE that one edit may record, in bytes, which leaves room in the recipe for more.
const MAX_RLE_BYTES: usize = MAX_BYTES / 4;
/// The least size at which cells are outlined, in pixels, so that a stroke shows from any distance.
const MIN_OUTLINE_PIXELS: f64 = 1.5;
/// A hexagon's corners about its centre, in thirds of a cell along the sheared axes.
const HEXAGON_THIRDS: [[f64; 2]; 6] =
    [[2.0, 1.0], [1.0, 2.0], [-1.0, 1.0], [-2.0, -1.0], [-1.0, -2.0], [1.0, -1.0]];

/// What a `pattern` step should do to the heights. Cells that are added to a terrain leave it alone.
fn heights_for(state: &State, mode: Mode) -> Follow {
    if state.shown().has_terrain() && mode != Mode::Replace { Follow::Keep } else { Follow::Mirror }
}

/// The area in which cells exist: the grid, or as much of the plane as is unbounded.
pub fn surface(state: &State) -> Area {
    state.shown().automaton().topology.area(state.world().size()).intersection(Area::PLANE)
}

/// The area of just one cell.
pub fn one_cell(cell: I64Vec2) -> Area {
    Area::new(cell, I64Vec2::ONE)
}

/// Cells as RLE with no header, counted from `corner`.
pub fn runs_of(cells: &TileMap, corner: I64Vec2) -> String {
    let mut runs = Vec::new();
    write_runs(cells.words(), corner, cells.states > 2, &mut runs).expect("a Vec grows to fit");
    String::from_utf8_lossy(&runs).into()
}

/// The step that adds or erases just these cells. `header` is an RLE header that names a rule, or is empty.
pub fn step_for(state: &State, header: &str, cells: &TileMap, mode: Mode) -> Result<Step> {
    let corner = cells.bounds().or_zero().low;
    let rle = header.to_owned() + &runs_of(cells, corner).replace('\n', "");
    if rle.len() > MAX_RLE_BYTES {
        refuse!(OverLimit: "These are too many cells to record in a recipe: select fewer");
    }
    // On the plane, a rule in the header would otherwise bring back the edges that the cells began with.
    let is_on_plane = state.shown().automaton().topology.edges() == Some(Edges::None);
    Step::of(PutPattern {
        rle: Some(rle.into()),
        mode,
        heights: heights_for(state, mode),
        x: Some(corner.x as i32),
        y: Some(corner.y as i32),
        edges: (is_on_plane && !header.is_empty()).then_some(Edges::None),
        ..Default::default()
    })
}

/// Appends a step that puts a pattern's text on the cells, around `centre` or else in the middle of the grid.
/// Returns the area that the pattern covers.
pub fn put_pattern(state: &mut State, text: &str, mode: Mode, centre: Option<I64Vec2>) -> Result<Area> {
    let unplaced =
        PutPattern { rle: Some(text.into()), mode, heights: heights_for(state, mode), ..Default::default() };
    let step = Step::of(unplaced.clone())?;
    let pattern = unplaced.load(&step.source)?;
    let topology = state.shown().automaton().topology;
    let is_on_plane =
        if mode == Mode::Replace { pattern.header.grid.is_none() } else { topology == Edges::None.into() };
    let mut placed = PutPattern { edges: is_on_plane.then_some(Edges::None), ..unplaced.clone() };
    if let Some(centre) = centre {
        let Area { low, high } = surface(state);
        let corner = (centre - pattern.extent / 2).min(high - pattern.extent).max(low);
        let position = corner - pattern.inset();
        placed.x = Some(position.x as i32);
        placed.y = Some(position.y as i32);
    }
    let ends = if is_on_plane { BVec2::FALSE } else { topology.ends };
    let corner = pattern.place([placed.x, placed.y], state.world().size(), ends)?;
    state.append(step.with(placed.changes_from(&unplaced))?)?;
    Ok(Area::new(corner, pattern.extent))
}

/// The outline of an area of cells: a rectangle, which a hexagonal rule's rows shear, or one hexagon.
pub fn outline(scene: &SceneArea, cells: Area, fill: Color32, stroke: Stroke) -> Shape {
    let low = cells.low.as_dvec2();
    let high = cells.high.as_dvec2().max(low + MIN_OUTLINE_PIXELS / scene.framing.scale);
    let corners = if scene.framing.is_hexagonal && cells.extent() == I64Vec2::ONE {
        HEXAGON_THIRDS.map(|corner| low + 0.5 + DVec2::from(corner) / 3.0).to_vec()
    } else {
        vec![low, low.with_x(high.x), high, high.with_x(low.x)]
    };
    Shape::convex_polygon(corners.into_iter().map(|place| scene.cell_point(place)).collect(), fill, stroke)
}
