//! Where cells lie in the flat view, which on the unbounded plane may be anywhere and at any scale.

use glam::{DVec2, I64Vec2, UVec2};

use super::{Camera, View};
use crate::automata::Area;
use crate::base::Size;

/// √3/2: the distance between a hexagonal rule's rows, in cells. Each row lies half a cell to the west of the one
/// above.
const HEXAGON_ROW: f64 = 0.866_025_403_784_438_6;
/// A pattern is framed as if it were this many times as large, to leave room around it.
const FRAMING_MARGIN: f64 = 1.2;
/// A pattern is framed as if it were at least this many cells across.
const MIN_FRAMED_CELLS: f64 = 64.0;
/// A line of cells is moved by this many cells, so that it never runs exactly between two.
const TIE_BREAK: DVec2 = DVec2::new(1e-3, 3e-3);

/// Converts between the picture's pixels and *places*, which are in cells. Cell n covers the places from n to n +
/// 1.
#[derive(Clone, Copy)]
pub struct CellFraming {
    /// The picture's top left, in pixels from the place (0, 0).
    corner: DVec2,
    /// The width and the height of the picture.
    pub pixels: DVec2,
    /// The pixels across a cell.
    pub scale: f64,
    /// The pixels across a cell with no zoom, at which the grid just fits the picture.
    unzoomed_scale: f64,
    pub is_hexagonal: bool,
    /// The place at the middle of the grid.
    middle: DVec2,
}

impl CellFraming {
    /// The framing of a grid of this size. A grid of squares lies where [`Camera::overhead`] puts it.
    pub fn new(view: &View, size: Size, pixels: [u32; 2], is_hexagonal: bool) -> Self {
        let pixels = UVec2::from(pixels).as_dvec2().max(DVec2::ONE);
        let sides = size.sides().as_dvec2();
        let mut framing = Self {
            corner: DVec2::ZERO,
            pixels,
            scale: 1.0,
            unzoomed_scale: 1.0,
            is_hexagonal,
            middle: 0.5 * sides,
        };
        framing.unzoomed_scale = framing.scale_for(sides);
        let Camera { zoom, offset: [east, _, south], .. } = view.camera;
        let scale = framing.unzoomed_scale as f32 * zoom;
        // From 2 pixels up a cell is a whole number of pixels wide, so that all cells look the same size.
        framing.scale = if scale >= 2.0 { scale.floor() } else { scale }.into();
        // The camera's offset is in radii of the scene, and a radius is half the picture's shorter side.
        let pan = DVec2::new(east.into(), south.into()) * 0.5 * pixels.min_element() * f64::from(zoom);
        // `pixel` measures from the corner, which is still zero here.
        framing.corner =
            (framing.pixel(framing.middle + DVec2::from(view.centre)) + pan - 0.5 * pixels).round();
        framing
    }

    /// The scale at which so many cells just fit.
    fn scale_for(&self, sides: DVec2) -> f64 {
        let shown = if self.is_hexagonal {
            DVec2::new(sides.x + 0.5 * sides.y, HEXAGON_ROW * sides.y)
        } else {
            sides
        };
        (self.pixels / shown).min_element()
    }

    /// Where a place is in the picture, in pixels from its top left.
    pub fn pixel(&self, place: DVec2) -> DVec2 {
        let sheared = DVec2::new(place.x - 0.5 * place.y, HEXAGON_ROW * place.y);
        self.scale * if self.is_hexagonal { sheared } else { place } - self.corner
    }

    /// The cells that a move of so many pixels crosses.
    pub fn cells_across(&self, pixels: DVec2) -> DVec2 {
        let rows = pixels.y / HEXAGON_ROW;
        (if self.is_hexagonal { DVec2::new(pixels.x + 0.5 * rows, rows) } else { pixels }) / self.scale
    }

    /// The place that a pixel shows.
    pub fn place(&self, pixel: DVec2) -> DVec2 {
        self.cells_across(self.corner + pixel)
    }

    /// The cell that covers a place. It is the one whose centre is nearest, which also holds for hexagons.
    pub fn cell(&self, place: DVec2) -> I64Vec2 {
        let first = (place - 0.5).floor();
        let distance = |cell: &DVec2| self.pixel(*cell + 0.5).distance(self.pixel(place));
        let near = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|step| first + step);
        near.into_iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .expect("there are four")
            .as_i64vec2()
    }

    /// The cells on the straight line from one cell to another, both included. Each is a neighbour of the last.
    ///
    /// The line is sampled between the cells' centres, once for each step. Samples along the cells' edges could round
    /// either way, and miss a cell.
    pub fn cells_between(&self, from: I64Vec2, to: I64Vec2) -> impl Iterator<Item = I64Vec2> {
        let across = to - from;
        let mut steps = across.abs().max_element();
        if self.is_hexagonal {
            // A hexagon touches the cells to its south-east and north-west, and not those on the other diagonal.
            steps = steps.max((across.x - across.y).abs());
        }
        let start = from.as_dvec2() + 0.5 + TIE_BREAK;
        (0..=steps)
            .map(move |step| self.cell(start + across.as_dvec2() * (step as f64 / steps.max(1) as f64)))
    }

    /// The cells that are in the picture, and one more on every side.
    pub fn visible(&self) -> Area {
        let corners =
            [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| self.place(corner * self.pixels));
        let around = |place: DVec2| Area::new(place.floor().as_i64vec2() - 1, I64Vec2::splat(3));
        corners.into_iter().map(around).fold(Area::EMPTY, Area::union)
    }

    /// The zoom that gives this scale.
    pub fn zoom_for(&self, scale: f64) -> f32 {
        (scale / self.unzoomed_scale) as f32
    }

    /// The view that is centred on this area, and shows it with a margin.
    pub fn framed(&self, view: &View, area: Area) -> View {
        let extent = area.extent().as_dvec2();
        let zoom =
            self.zoom_for(self.scale_for((FRAMING_MARGIN * extent).max(DVec2::splat(MIN_FRAMED_CELLS))));
        let centre =
            if area.is_empty() { DVec2::ZERO } else { area.low.as_dvec2() + 0.5 * extent - self.middle };
        View { camera: Camera { zoom, ..Camera::HOME }, centre: centre.into(), ..*view }
    }
}
