//! The op `brush`, which sculpts and paints along strokes.
//!
//! A stroke is a line of straight segments. Its effect on a point depends only on the distance to the nearest of
//! them, so a stroke that crosses itself works there once. The exception is a long stroke of the tool `smooth`, which is
//! cut into pieces that each work separately.
//!
//! Strokes are gathered into *batches*, and one kernel applies a whole batch, on only the tiles that it touches. Each
//! tile has a list: for each stroke in order, the segments that come near the tile, and then an *action*, which says
//! what to do with the distance to the nearest. An action is stored as a [`Segment`] with a negative length.
//!
//! A stroke that smooths, or that flattens with no value, must read the ground as the earlier strokes left it. So it
//! starts a new batch, whose input is a *coarse copy* of the ground under it: a small field of local means.
//!
//! The shader is `wgsl/ops/brush.wgsl`.

use glam::{DVec2, IVec2};

use crate::base::{Cause, Error};
use crate::compute::cpu::{Input, Status, WHOLE, lerp, ramp};
use crate::compute::segment::fixed_cells;
use crate::compute::tiles::{Entry, Line, Needs, SIDE, Tiles};
use crate::compute::{Average, Field, Segment};
use crate::ops::mode::Mode;
use crate::ops::prelude::*;
use crate::params::Rows;

choice! {
    /// What a stroke does to the field under it.
    #[non_exhaustive]
    pub enum Tool {
        Raise = "raise",
        Lower = "lower",
        Smooth = "smooth",
        Flatten = "flatten",
        Paint = "paint",
        Erase = "erase",
    }
}

/// The largest number of points in one stroke.
pub const MAX_STROKE_POINTS: usize = 10_000;
/// The largest number of points in all the strokes of one step.
const MAX_POINTS: usize = 1_000_000;

params! {
    /// One stroke.
    pub struct Stroke {
        /// what the stroke does; paint moves the field towards value, and erase towards 0
        tool: Tool = Tool::Raise, as "Tool";
        /// the path of the brush's middle; a stroke that crosses itself works there once, unless it is a long one that
        /// smooths
        points: Places<MAX_STROKE_POINTS> = Places::<MAX_STROKE_POINTS>::new(&[[0.5, 0.5]]), as "Path";
        /// the length from the path beyond which nothing changes; 5% of the longer side if left out
        radius: Option<f64>, in LENGTHS, as "Radius" in Length, else "automatic";
        /// the height that raise adds and lower takes away; for other tools, the fraction of the way that they go, up
        /// to 1
        strength: f64 = 1.0, in 0.0..=32_767.0, as "Strength" in Number;
        /// the fraction of the radius that has the full effect; if left out, 0 for raise and lower, and otherwise 0.5
        hardness: Option<f64>, in 0.0..=1.0, as "Hardness" in Fraction, else "automatic";
        /// the value that paint and flatten lead to; if left out, 1 for paint, and the ground at the first point for
        /// flatten
        value: Option<f64>, in HEIGHTS, as "Target" in Height, else "automatic";
    }
}

params! {
    /// Sculpts and paints along strokes, in their order.
    pub struct Brush {
        /// the list of strokes, with at most 1,000,000 points in all
        strokes: Rows<Stroke> = Rows::<Stroke>(Vec::new()), as "Strokes";
    }
}

/// The default radius of a stroke, as a fraction of the grid's longer side.
const DEFAULT_RADIUS: f64 = 0.05;
/// A batch ends once it has more than this many segments, which keeps the shader's loop short.
const MAX_BATCH_SEGMENTS: usize = 4096;
/// A batch also ends once its tiles' lists have more than this many entries in all.
const MAX_BATCH_ENTRIES: usize = 1 << 18;
/// The number of a coarse copy's cells in a stroke's radius.
const COARSE_CELLS_PER_RADIUS: f64 = 4.0;
/// A smoothing stroke is cut into pieces, so that each one's coarse copy is small. A piece may be this many radii long.
const PIECE_RADII: f64 = 8.0;
/// A piece of a smoothing stroke may also be this fraction of the grid's longer side, if that is more.
const PIECE_FRACTION: f64 = 1.0 / 16.0;

/// The tag, kept in place of a segment's length, of an action that adds its amount to the field.
const LIFT: i32 = wgsl_constant!("ops/brush", LIFT) as i32;
/// The tag, kept in place of a segment's length, of an action that moves the field towards its amount.
const TOWARDS_VALUE: i32 = wgsl_constant!("ops/brush", TOWARDS_VALUE) as i32;
/// The tag, kept in place of a segment's length, of an action that moves the field towards the coarse copy.
const TOWARDS_COARSE: i32 = wgsl_constant!("ops/brush", TOWARDS_COARSE) as i32;

impl Tool {
    /// Whether the tool adds or takes away a height. The others move the field towards a value.
    pub(crate) fn lifts(self) -> bool {
        matches!(self, Self::Raise | Self::Lower)
    }

    /// The hardness of a stroke that gives none.
    pub(crate) fn default_hardness(self) -> f64 {
        if self.lifts() { 0.0 } else { 0.5 }
    }
}

impl Stroke {
    /// The action that follows this stroke's segments in a tile's list. `radius` is in cells.
    ///
    /// Its `start` holds the distances at which the stroke begins to fade and ends. Its `data` holds its amount, and
    /// the weight of its full effect.
    fn action(&self, radius: f64) -> Segment {
        let (length, amount) = match (self.tool, self.value) {
            (Tool::Raise, _) => (LIFT, self.strength),
            (Tool::Lower, _) => (LIFT, -self.strength),
            (Tool::Smooth, _) | (Tool::Flatten, None) => (TOWARDS_COARSE, 0.0),
            (Tool::Flatten | Tool::Paint, value) => (TOWARDS_VALUE, value.unwrap_or(1.0)),
            (Tool::Erase, _) => (TOWARDS_VALUE, 0.0),
        };
        let full_weight = if self.tool.lifts() { 1.0 } else { self.strength.min(1.0) };
        let hardness = self.hardness.unwrap_or(self.tool.default_hardness());
        let start = [hardness * radius, radius].map(fixed_cells);
        let data = [Fixed::new(amount).0, Fixed::new(full_weight).0, 0];
        Segment { start, length, data, ..Segment::default() }
    }
}

/// Cuts a line into pieces no longer than `max_length`. Each piece starts where the one before it ends.
fn pieces(positions: &[DVec2], max_length: f64) -> Vec<Vec<DVec2>> {
    let mut pieces = Vec::new();
    let mut piece = vec![positions[0]];
    let mut room = max_length;
    for pair in positions.windows(2) {
        let mut from = pair[0];
        while from.distance(pair[1]) > room {
            from += (pair[1] - from).normalize() * room;
            piece.push(from);
            pieces.push(std::mem::replace(&mut piece, vec![from]));
            room = max_length;
        }
        room -= from.distance(pair[1]);
        piece.push(pair[1]);
    }
    pieces.push(piece);
    pieces
}

/// The lowest and the highest corner of the box around some positions.
fn bounding_box(positions: &[DVec2]) -> [DVec2; 2] {
    let low = positions.iter().copied().fold(DVec2::MAX, DVec2::min);
    let high = positions.iter().copied().fold(DVec2::MIN, DVec2::max);
    [low, high]
}

/// Strokes that have been gathered, and are yet to be applied.
#[derive(Default)]
struct Batch {
    /// Each segment or action, with a tile whose list it belongs in.
    entries: Vec<Entry>,
    /// The number of the strokes' segments and actions.
    segments: usize,
    /// The coarse copy that the first stroke reads, if it reads one, and the kernel that made it.
    coarse: Option<(Average, Field)>,
}

impl Batch {
    /// Adds a stroke, or a piece of one, whose `positions` and `radius` are in cells. The strokes so far are applied
    /// first if the batch is full, or if this one reads the ground.
    async fn add(
        &mut self,
        cx: &mut Context<'_>,
        stroke: &Stroke,
        positions: &[DVec2],
        radius: f64,
    ) -> Result<()> {
        let action = stroke.action(radius);
        let reads_ground = action.length == TOWARDS_COARSE;
        let is_full = self.segments > MAX_BATCH_SEGMENTS || self.entries.len() > MAX_BATCH_ENTRIES;
        if reads_ground || is_full {
            self.apply(cx).await?;
        }
        if reads_ground {
            let (average, size) = coarse_copy(stroke.tool, positions, radius, cx.state.size());
            let field = cx.executor.make_small(&average, &[&cx.before()], size).await?;
            self.coarse = Some((average, field));
        }
        let segments =
            Vec::from_iter(positions.windows(2).map(|pair| Segment::new([pair[0], pair[1]], [0; 3])));
        Line { positions, reach: radius, needs: Needs::Nearest }.cover(cx.state.size(), |tile, near| {
            self.entries.extend(near.iter().map(|index| (tile, segments[*index])));
            self.entries.push((tile, action));
        });
        self.segments += positions.len();
        Ok(())
    }

    /// Applies the strokes to the step's field, and leaves the batch empty.
    async fn apply(&mut self, cx: &mut Context<'_>) -> Result<()> {
        let Self { entries, coarse, .. } = std::mem::take(self);
        let tiles = Tiles::new(entries);
        match coarse {
            Some((Average { origin, spacing, .. }, copy)) => {
                cx.run(&Strokes { origin, spacing, tiles }, &[&copy]).await
            }
            None => cx.run(&Strokes { origin: IVec2::ZERO, spacing: 1, tiles }, &[]).await,
        }
    }
}

/// The kernel that makes the coarse copy under a stroke, and the copy's size. For flattening, the copy is one point:
/// the ground where the stroke starts.
fn coarse_copy(tool: Tool, positions: &[DVec2], radius: f64, grid: Size) -> (Average, Size) {
    let on_grid = |position: DVec2| position.round().clamp(DVec2::ZERO, grid.spans()).as_ivec2();
    if tool == Tool::Flatten {
        return (
            Average { origin: on_grid(positions[0]), offsets: IVec2::ZERO, spacing: 1 },
            Size::square(1),
        );
    }
    let spacing = (radius / COARSE_CELLS_PER_RADIUS).round().clamp(1.0, grid.spans().max_element()) as i32;
    let [low, high] = bounding_box(positions);
    let low = on_grid(low - radius);
    let high = on_grid(high + radius);
    // The spare points are for the spline in `smoothed`, which reads beyond the stroke on every side.
    let [width, height] = ((high - low) / spacing + 4).as_uvec2().into();
    // Each coarse point is the mean of four samples a side, a quarter and three quarters of the spacing each way.
    let far = (3 * spacing / 4).max(1);
    (Average { origin: low - spacing, offsets: IVec2::new(far / 3, far), spacing }, Size { width, height })
}

impl Op for Brush {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn check(&self) -> Result<()> {
        let points = self.point_count();
        if points > MAX_POINTS {
            let message =
                format!("its strokes have {points} points, and may have at most {MAX_POINTS}: use two steps");
            return Err(Error::input(message).because(Cause::OverLimit).about_parameter("strokes"));
        }
        for (number, stroke) in (1..).zip(&self.strokes.0) {
            if stroke.value.is_some() && !matches!(stroke.tool, Tool::Paint | Tool::Flatten) {
                refuse!(about "strokes":
                    "entry {number} of strokes: value is only for paint and flatten; give strength");
            }
        }
        Ok(())
    }

    fn example() -> Self {
        let points = Places::new(&[[0.3, 0.6], [0.45, 0.45], [0.7, 0.4]]);
        Self { strokes: Rows(vec![Stroke { points, strength: 10.0, ..Stroke::default() }]) }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let spans = cx.state.size().spans();
        let mut batch = Batch::default();
        let mut off_grid = Vec::new();
        let mut too_narrow = Vec::new();
        for (done, stroke) in (0..).zip(&self.strokes.0) {
            cx.executor.monitor.report(done, self.strokes.0.len() as u32)?;
            let radius = cx.state.cells_in(stroke.radius, DEFAULT_RADIUS);
            let mut positions = cx.state.positions(&stroke.points.0);
            // A stroke of one point is a segment of no length.
            positions.resize(positions.len().max(2), positions[0]);
            let [low, high] = bounding_box(&positions);
            if (low - radius).cmpgt(spans).any() || (high + radius).min_element() < 0.0 {
                off_grid.push(done + 1);
            } else if radius < 0.5 {
                too_narrow.push(done + 1);
            }
            let max_length = match stroke.tool {
                Tool::Smooth => (PIECE_RADII * radius).max(PIECE_FRACTION * spans.max_element()),
                _ => f64::INFINITY,
            };
            for piece in pieces(&positions, max_length) {
                batch.add(cx, stroke, &piece, radius).await?;
            }
        }
        warn_of_strokes(cx, &off_grid, "lies off the grid");
        warn_of_strokes(cx, &too_narrow, "is narrower than a cell: a radius is a length");
        batch.apply(cx).await
    }
}

/// Gives one warning for all the strokes, if there are any, that have no effect for one reason. Their numbers count
/// from 1.
fn warn_of_strokes(cx: &mut Context<'_>, numbers: &[u32], reason: &str) {
    let message = match numbers {
        [] => return,
        [only] => format!("stroke {only} {reason}"),
        [first, others @ ..] => format!("stroke {first}, like {} more, {reason}", others.len()),
    };
    cx.warn(Warning::new(WarningKind::NoEffect, message).about_parameter("strokes"));
}

impl Brush {
    /// The number of points in all the strokes.
    pub fn point_count(&self) -> usize {
        self.strokes.0.iter().map(|stroke| stroke.points.0.len()).sum()
    }
}

uniform! {
    /// The kernel that applies a batch of strokes. Its input, if it has one, is the coarse copy.
    struct Strokes {
        /// The point of the grid on which the coarse copy's north-west point lies.
        origin: IVec2,
        /// The number of the grid's cells between neighbouring points of the coarse copy.
        spacing: i32,
    } + { tiles: Tiles }
}

impl Kernel for Strokes {
    const SHADER: Shader = shader!("ops/brush");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let cpu::Job { inputs: [coarse, ..], status, .. } = job;
        self.tiles.cpu(
            job,
            |west, row, entries| vectorised!(_ => apply_to_row(self, coarse, west, row, entries, status)),
        )
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        self.tiles.gpu(job)
    }
}

/// The coarse copy at a point of the grid, by a quadratic B-spline, which leaves no crease.
fn smoothed(Strokes { origin, spacing, .. }: &Strokes, coarse: Input, at: IVec2) -> i32 {
    // This is the position on the copy plus half of one of its cells, in halves of the grid's cells.
    let halves = 2 * (at - origin).max(IVec2::ZERO) + *spacing;
    let middle = halves / (2 * spacing);
    let fraction = ((halves % (2 * spacing)).as_uvec2() << 15u32) / *spacing as u32;
    let spline = |[a, b, c]: [i32; 3], fraction: u32| {
        lerp(lerp(a, b, (WHOLE + fraction) / 2), lerp(b, c, fraction / 2), fraction)
    };
    let across = |y| spline([-1, 0, 1].map(|x| coarse.at(middle + IVec2::new(x, y))), fraction.x);
    spline([-1, 0, 1].map(across), fraction.y)
}

/// Applies a tile's list to one of its rows, whose first point is `west`.
#[inline(always)]
fn apply_to_row(
    params: &Strokes,
    coarse: Input,
    west: IVec2,
    row: &mut [i32],
    entries: &[Entry],
    status: &Status,
) {
    let mut distances = [i32::MAX; SIDE];
    for (_, segment) in entries {
        if segment.length >= 0 {
            for (x, nearest) in (west.x..).zip(&mut distances) {
                *nearest = segment.nearest(west.with_x(x)).distance.min(*nearest);
            }
            continue;
        }
        let Segment { start: [fade_start, fade_end], length: action, data: [amount, full_weight, _], .. } =
            *segment;
        for (x, (value, distance)) in (west.x..).zip(row.iter_mut().zip(distances)) {
            if distance < fade_end {
                let weight = lerp(full_weight, 0, ramp(distance, fade_start, fade_end)) as u32;
                *value = match action {
                    LIFT => Mode::Add.apply(*value, lerp(0, amount, weight), status),
                    TOWARDS_VALUE => lerp(*value, amount, weight),
                    _ => lerp(*value, smoothed(params, coarse, west.with_x(x)), weight),
                };
            }
        }
        distances = [i32::MAX; SIDE];
    }
}
