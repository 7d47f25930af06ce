//! What the tools that edit cells share. Each edit is recorded as `pattern` steps.

use egui::{Color32, Shape, Stroke};
use glam::{DVec2, I64Vec2};

use super::{SceneArea, State};
use crate::automata::{Area, Edges, TileMap, write_runs};
use crate::base::{Result, refuse};
use crate::ops::Follow;
use crate::ops::cells::pattern::{Mode, PutPattern};
use crate::params::Params;
use crate::recipe::{MAX_BYTES, Step};

/// Cells that are added to a terrain leave it alone.
fn heights_for(state: &State, mode: Mode) -> Follow {
    if state.has_terrain() && mode != Mode::Replace { Follow::Keep } else { Follow::Mirror }
}

/// The cells that exist.
pub fn surface(state: &State) -> Area {
    state.automaton().topology.area(state.world().size()).intersection(Area::PLANE)
}

/// Cells as RLE's runs, from a corner on.
pub fn runs_of(cells: &TileMap, corner: I64Vec2) -> String {
    let mut runs = Vec::new();
    write_runs(cells.words(), corner, cells.states > 2, &mut runs).expect("a Vec grows to fit");
    String::from_utf8_lossy(&runs).into()
}

/// The step that adds or erases just these cells, after a header that may be empty.
pub fn step_for(state: &State, header: &str, cells: &TileMap, mode: Mode) -> Result<Step> {
    let corner = cells.bounds().or_zero().low;
    let rle = header.to_owned() + &runs_of(cells, corner).replace('\n', "");
    if rle.len() > MAX_BYTES / 4 {
        refuse!("These are too many cells to record in a recipe: select fewer");
    }
    let [x, y] = corner.to_array().map(|at| Some(at as i32));
    // A rule in the header would otherwise bring back the edges that the cells began with.
    let edges = state
        .world()
        .state
        .automata()
        .history()
        .latest
        .topology
        .edges()
        .filter(|edges| *edges == Edges::None && !header.is_empty());
    let heights = heights_for(state, mode);
    Step::of(PutPattern { rle: Some(rle.into()), mode, heights, x, y, edges, ..Default::default() })
}

/// Puts a pattern's text on the cells, around a cell or else in the middle, and says where it lies.
pub fn put_pattern(state: &mut State, text: &str, mode: Mode, centre: Option<I64Vec2>) -> Result<Area> {
    let unplaced =
        PutPattern { rle: Some(text.into()), mode, heights: heights_for(state, mode), ..Default::default() };
    let step = Step::of(unplaced.clone())?;
    let pattern = unplaced.load(&step.source)?;
    let topology = state.automaton().topology;
    let is_on_plane =
        if mode == Mode::Replace { pattern.header.grid.is_none() } else { topology == Edges::None.into() };
    let mut op = PutPattern { edges: is_on_plane.then_some(Edges::None), ..unplaced.clone() };
    if let Some(centre) = centre {
        let Area { low, high } = surface(state);
        let corner = (centre - pattern.extent / 2).min(high - pattern.extent).max(low);
        [op.x, op.y] = (corner - pattern.inset()).to_array().map(|at| Some(at as i32));
    }
    let ends = if is_on_plane { glam::BVec2::FALSE } else { topology.ends };
    let corner = pattern.place([op.x, op.y], state.world().size(), ends)?;
    state.append(step.with(op.changes_from(&unplaced))?).map(|()| Area::new(corner, pattern.extent))
}

/// The outline of some cells: a rectangle, which a hexagonal rule's rows shear, or one hexagon.
pub fn outline(scene: &SceneArea, cells: Area, fill: Color32, stroke: Stroke) -> Shape {
    let [low, high] = [cells.low, cells.high].map(|corner| corner.as_dvec2());
    // A stroke must show from any distance.
    let high = high.max(low + 1.5 / scene.framing.scale);
    let corners = if scene.framing.is_hexagonal && cells.extent() == I64Vec2::ONE {
        let thirds = [[2.0, 1.0], [1.0, 2.0], [-1.0, 1.0], [-2.0, -1.0], [-1.0, -2.0], [1.0, -1.0]];
        thirds.map(|corner| low + 0.5 + DVec2::from(corner) / 3.0).to_vec()
    } else {
        vec![low, low.with_x(high.x), high, high.with_x(low.x)]
    };
    Shape::convex_polygon(corners.into_iter().map(|place| scene.cell_point(place)).collect(), fill, stroke)
}
