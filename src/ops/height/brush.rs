//! Strokes. Runs of them are applied in one pass over the tiles that they touch. A stroke that reads the ground
//! starts a run, with a coarse copy of what lies under it.

use glam::{DVec2, IVec2};

use crate::compute::cpu::{Input, Status, WHOLE, lerp, ramp};
use crate::compute::segment::fixed_cells;
use crate::compute::tiles::{Entry, Line, Needs, SIDE, Tiles};
use crate::compute::{Average, Field, Segment};
use crate::ops::mode::Mode;
use crate::ops::prelude::*;
use crate::params::Rows;

choice! {
    #[non_exhaustive]
    pub enum Tool { Raise = "raise", Lower = "lower", Smooth = "smooth", Flatten = "flatten", Paint = "paint", Erase = "erase" }
}

pub const MOST_STROKE_POINTS: usize = 10_000;
const MOST_POINTS: usize = 1_000_000;

params! {
    /// One stroke.
    pub struct Stroke {
        /// paint moves the field towards its value, and erase towards 0
        tool: Tool = Tool::Raise;
        /// the path of its middle; a stroke that crosses itself works there once
        points: Places<MOST_STROKE_POINTS> = Places::<MOST_STROKE_POINTS>::new(&[[0.5, 0.5]]);
        /// it changes nothing further away; 5% of the longer side if left out
        radius: Option<f64>, in LENGTHS;
        /// the height that raise adds and lower takes; for the others, the share of the way that they go, up to 1
        strength: f64 = 1.0, in 0.0..=32_767.0;
        /// the share of the radius with the full effect; 0 for raise and lower, and otherwise 0.5
        hardness: Option<f64>, in 0.0..=1.0;
        /// what paint and flatten lead to: 1, and the ground at the first point, if left out
        value: Option<f64>, in HEIGHTS;
    }
}

params! {
    /// Sculpts and paints along strokes, in their order.
    pub struct Brush {
        /// with at most 1,000,000 points in all
        strokes: Rows<Stroke> = Rows::<Stroke>(Vec::new());
    }
}

/// A run ends with this many segments, which keeps a shader's loop short, or with this many entries in its tiles.
const RUN_SEGMENTS: usize = 4096;
const RUN_ENTRIES: usize = 1 << 18;
/// Points of a coarse copy in a stroke's radius.
const COARSE_POINTS: f64 = 4.0;
/// Smoothing goes in pieces of so many radii, or of this share of the grid, so that a coarse copy is small.
const PIECE_RADII: f64 = 8.0;
const PIECE_SHARE: f64 = 1.0 / 16.0;

/// A stroke's segments are followed by one that is none, whose length says what to do with the nearest.
const LIFT: i32 = -1;
const TOWARDS_VALUE: i32 = -2;
const TOWARDS_COARSE: i32 = -3;

impl Tool {
    pub(crate) fn lifts(self) -> bool {
        matches!(self, Self::Raise | Self::Lower)
    }

    pub(crate) fn usual_hardness(self) -> f64 {
        if self.lifts() { 0.0 } else { 0.5 }
    }
}

impl Stroke {
    /// What follows its segments. Its start is the distances at which it begins to fade and ends.
    fn action(&self, radius: f64) -> Segment {
        let (length, amount) = match (self.tool, self.value) {
            (Tool::Raise, _) => (LIFT, self.strength),
            (Tool::Lower, _) => (LIFT, -self.strength),
            (Tool::Smooth, _) | (Tool::Flatten, None) => (TOWARDS_COARSE, 0.0),
            (Tool::Flatten | Tool::Paint, value) => (TOWARDS_VALUE, value.unwrap_or(1.0)),
            (Tool::Erase, _) => (TOWARDS_VALUE, 0.0),
        };
        let share = if self.tool.lifts() { 1.0 } else { self.strength.min(1.0) };
        let start = [self.hardness.unwrap_or(self.tool.usual_hardness()) * radius, radius].map(fixed_cells);
        Segment { start, length, data: [Fixed::new(amount).0, Fixed::new(share).0, 0], ..Segment::default() }
    }
}

/// Cuts a line into pieces no longer than `most`.
fn pieces(positions: &[DVec2], most: f64) -> Vec<Vec<DVec2>> {
    let mut pieces = Vec::new();
    let mut piece = vec![positions[0]];
    let mut room = most;
    for pair in positions.windows(2) {
        let mut from = pair[0];
        while from.distance(pair[1]) > room {
            from += (pair[1] - from).normalize() * room;
            piece.push(from);
            pieces.push(std::mem::replace(&mut piece, vec![from]));
            room = most;
        }
        room -= from.distance(pair[1]);
        piece.push(pair[1]);
    }
    pieces.push(piece);
    pieces
}

/// Strokes that are yet to be applied.
#[derive(Default)]
struct Run {
    entries: Vec<Entry>,
    segments: usize,
    coarse: Option<(Average, Field)>,
}

impl Run {
    async fn add(
        &mut self,
        cx: &mut Context<'_>,
        stroke: &Stroke,
        positions: &[DVec2],
        radius: f64,
    ) -> Result<()> {
        let action = stroke.action(radius);
        if action.length == TOWARDS_COARSE || self.segments > RUN_SEGMENTS || self.entries.len() > RUN_ENTRIES
        {
            self.apply(cx).await?;
        }
        if action.length == TOWARDS_COARSE {
            let (average, size) = coarse_copy(stroke.tool, positions, radius, cx.state.size());
            let field = cx.executor.make_aside(&average, &[&cx.before()], size).await?;
            self.coarse = Some((average, field));
        }
        let segments =
            Vec::from_iter(positions.windows(2).map(|pair| Segment::new([pair[0], pair[1]], [0; 3])));
        Line { positions, reach: radius, needs: Needs::Nearest }.cover(cx.state.size(), |tile, near| {
            self.entries
                .extend(near.iter().map(|index| segments[*index]).chain([action]).map(|each| (tile, each)));
        });
        self.segments += positions.len();
        Ok(())
    }

    async fn apply(&mut self, cx: &mut Context<'_>) -> Result<()> {
        let Self { entries, coarse, .. } = std::mem::take(self);
        let (origin, spacing) =
            coarse.as_ref().map_or((IVec2::ZERO, 1), |(average, _)| (average.origin, average.spacing));
        let kernel = Strokes { origin, spacing, tiles: Tiles::new(entries) };
        cx.run(&kernel, &Vec::from_iter(coarse.as_ref().map(|(_, field)| field))).await
    }
}

/// How to make the copy under a stroke, and its size. To flatten, it is one point.
fn coarse_copy(tool: Tool, positions: &[DVec2], radius: f64, grid: Size) -> (Average, Size) {
    let on_grid = |position: DVec2| position.round().clamp(DVec2::ZERO, grid.spans()).as_ivec2();
    if tool == Tool::Flatten {
        return (
            Average { origin: on_grid(positions[0]), offsets: IVec2::ZERO, spacing: 1 },
            Size::square(1),
        );
    }
    let spacing = (radius / COARSE_POINTS).round().clamp(1.0, grid.spans().max_element()) as i32;
    let low = on_grid(positions.iter().fold(DVec2::MAX, |low, position| low.min(*position)) - radius);
    let high = on_grid(positions.iter().fold(DVec2::MIN, |high, position| high.max(*position)) + radius);
    let [width, height] = ((high - low) / spacing + 4).as_uvec2().into();
    let far = (3 * spacing / 4).max(1);
    (Average { origin: low - spacing, offsets: IVec2::new(far / 3, far), spacing }, Size { width, height })
}

impl Op for Brush {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn check(&self) -> Result<()> {
        if self.points() > MOST_POINTS {
            refuse!(
                "its strokes have {} points, and may have at most {MOST_POINTS}: use two steps",
                self.points()
            );
        }
        let ignores_value =
            |stroke: &Stroke| stroke.value.is_some() && !matches!(stroke.tool, Tool::Paint | Tool::Flatten);
        match self.strokes.0.iter().position(ignores_value) {
            Some(index) => {
                refuse!("entry {} of strokes: value is only for paint and flatten; give strength", index + 1)
            }
            None => Ok(()),
        }
    }

    fn example() -> Self {
        let points = Places::new(&[[0.3, 0.6], [0.45, 0.45], [0.7, 0.4]]);
        Self { strokes: Rows(vec![Stroke { points, strength: 10.0, ..Stroke::default() }]) }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let mut run = Run::default();
        let mut idle = [Vec::new(), Vec::new()];
        for (done, stroke) in (0..).zip(&self.strokes.0) {
            cx.executor.monitor.report(done, self.strokes.0.len() as u32)?;
            let radius = cx.state.cells_in(stroke.radius, 0.05);
            let mut positions = cx.state.positions(&stroke.points.0);
            positions.resize(positions.len().max(2), positions[0]);
            let spans = cx.state.size().spans();
            let [low, high] =
                [DVec2::min, DVec2::max].map(|end| positions.iter().copied().fold(positions[0], end));
            if (low - radius).cmpgt(spans).any() || (high + radius).min_element() < 0.0 {
                idle[0].push(done + 1);
            } else if radius < 0.5 {
                idle[1].push(done + 1);
            }
            let longest = (PIECE_RADII * radius).max(PIECE_SHARE * spans.max_element());
            for piece in pieces(&positions, if stroke.tool == Tool::Smooth { longest } else { f64::INFINITY })
            {
                run.add(cx, stroke, &piece, radius).await?;
            }
        }
        for (numbers, cause) in
            idle.iter().zip(["lies off the grid", "is narrower than a cell: a radius is a length"])
        {
            if let [first, others @ ..] = &numbers[..] {
                let others =
                    if others.is_empty() { String::new() } else { format!(", like {} more,", others.len()) };
                cx.warn(
                    Warning::new(WarningKind::NoEffect, format_args!("stroke {first}{others} {cause}"))
                        .about_parameter("strokes"),
                );
            }
        }
        run.apply(cx).await
    }
}

impl Brush {
    pub fn points(&self) -> usize {
        self.strokes.0.iter().map(|stroke| stroke.points.0.len()).sum()
    }
}

uniform! {
    /// `origin` and `spacing` place the coarse copy, which is its input.
    struct Strokes { origin: IVec2, spacing: i32 } + { tiles: Tiles }
}

impl Kernel for Strokes {
    const SHADER: Shader = shader!("ops/brush");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let cpu::Job { inputs: [coarse, ..], status, .. } = job;
        self.tiles
            .cpu(job, |west, row, entries| vectorised!(_ => paint(self, coarse, west, row, entries, status)))
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        self.tiles.gpu(job)
    }
}

/// The coarse copy at a point of the grid, by a quadratic B-spline, which leaves no crease.
fn smoothed(Strokes { origin, spacing, .. }: &Strokes, coarse: Input, at: IVec2) -> i32 {
    let halves = 2 * (at - origin).max(IVec2::ZERO) + *spacing;
    let middle = halves / (2 * spacing);
    let share = ((halves % (2 * spacing)).as_uvec2() << 15u32) / *spacing as u32;
    let spline =
        |[a, b, c]: [i32; 3], share: u32| lerp(lerp(a, b, (WHOLE + share) / 2), lerp(b, c, share / 2), share);
    let across = |y| spline([-1, 0, 1].map(|x| coarse.at(middle + IVec2::new(x, y))), share.x);
    spline([-1, 0, 1].map(across), share.y)
}

#[inline(always)]
fn paint(params: &Strokes, coarse: Input, west: IVec2, row: &mut [i32], entries: &[Entry], status: &Status) {
    let mut distances = [i32::MAX; SIDE];
    for (_, segment) in entries {
        if segment.length >= 0 {
            for (x, least) in (west.x..).zip(&mut distances) {
                *least = segment.nearest(west.with_x(x)).distance.min(*least);
            }
            continue;
        }
        let Segment { start: [full, none], length: action, data: [amount, share, _], .. } = *segment;
        for (x, (value, distance)) in (west.x..).zip(row.iter_mut().zip(distances)) {
            if distance < none {
                let weight = lerp(share, 0, ramp(distance, full, none)) as u32;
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
