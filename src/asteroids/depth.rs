//! An asteroid's depth field, which is the signed distance field of its outline.
//!
//! Each pixel holds its distance to the nearest edge, positive inside the outline and negative outside, in *grid steps*
//! of a sixteenth of a unit. Resources are placed by it, and asteroids are shaded by it. All the arithmetic is on
//! integers, so the compute shader `wgsl/kernels/depth.wgsl` and its CPU twin here give the same bits.

use glam::{DVec2, I64Vec2, IVec2};
use rayon::prelude::*;

use super::geometry::{GRID, edges};
use crate::base::{Result, Size};
use crate::compute::{Footprint, Kernel, Shader, Strips, cpu, shader, uniform, vectorised, wgsl_constant};

/// The number of bits after the point in the parts of a unit vector.
const UNIT_BITS: u32 = wgsl_constant!("kernels/depth", UNIT_BITS) as u32;
/// The number of bits after the point with which an edge's length is found, before its direction is divided by it.
const LENGTH_BITS: u32 = 8;
/// The pixels that are added on each side of the outline's extent, after that has been rounded down.
const BORDER_PIXELS: i32 = 3;

uniform! {
    /// The kernel that makes a depth field. Its pixels are centred on the body's origin, in the body's own frame.
    /// `corner` is the centre of the first pixel and `step` is the distance between pixels, both in grid steps.
    pub struct Depth { corner: IVec2, step: i32, edge_count: u32 } + { size: Size, edges: Vec<Edge> }
}

/// One edge of an outline, in grid steps. The shader reads it as two `vec4<i32>`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Edge {
    pub start: [i32; 2],
    /// The vector from the edge's start to its end.
    pub run: [i32; 2],
    /// `run` as a unit vector, with [`UNIT_BITS`] bits after the point.
    pub direction: [i32; 2],
    pub length: i32,
    padding: i32,
}

/// A point that is given in units, in grid steps.
pub fn to_grid(point: [f64; 2]) -> IVec2 {
    (DVec2::from(point) * GRID).round().as_ivec2()
}

impl Depth {
    /// The kernel for a field that covers an outline. `pitch` is the distance between pixels in units, and must be a
    /// multiple of an eighth.
    pub fn around(outline: &[[f64; 2]], pitch: f64) -> Self {
        let points = Vec::from_iter(outline.iter().copied().map(to_grid));
        let step = (pitch * GRID) as i32;
        let half =
            points.iter().fold(IVec2::ZERO, |half, point| half.max(point.abs())) / step + BORDER_PIXELS;
        let edges = Vec::from_iter(edges(&points).filter_map(|(start, end)| Edge::between(start, end)));
        let size = Size { width: 2 * half.x as u32, height: 2 * half.y as u32 };
        Self { corner: step / 2 - half * step, step, edge_count: edges.len() as u32, size, edges }
    }

    /// The centre of the pixel in column `x` of row `y`, in grid steps from the body's origin.
    pub fn pixel_centre(&self, x: i32, y: i32) -> IVec2 {
        self.corner + IVec2::new(x, y) * self.step
    }
}

impl Kernel for Depth {
    const SHADER: Shader = shader!("kernels/depth");
    const STRIPS: Strips = Strips::of(4);

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 4 }
    }

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.edges)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let width = self.size.width as usize;
        let bands = bytemuck::cast_slice_mut(&mut job.result.words).par_chunks_mut(SQUARE * width);
        let bands = bands.with_min_len(cpu::WORDS_PER_TASK.div_ceil(2 * SQUARE * width)).enumerate();
        bands.for_each(|(band, rows)| vectorised!(_ => fill(self, (band * SQUARE) as i32, rows)));
        Ok(())
    }
}

/// The side, in pixels, of the squares in which the CPU twin works. Each square is measured against only those edges
/// that can be the nearest to one of its pixels.
const SQUARE: usize = 8;
/// The distance between a square's opposite corner pixels, in pixels: 7√2, rounded up.
const SQUARE_DIAGONAL: i32 = 10;
/// More than the rounding errors of two distances together, in grid steps.
const ROUNDING_SLACK: i32 = 16;

impl Edge {
    /// The edge between two points in grid steps, or `None` if they are the same.
    fn between(start: IVec2, end: IVec2) -> Option<Self> {
        let run = I64Vec2::from(end - start);
        let fine_length = (run.length_squared() << (2 * LENGTH_BITS)).isqrt();
        if fine_length == 0 {
            return None;
        }
        Some(Self {
            start: start.to_array(),
            run: (end - start).to_array(),
            direction: ((run << (UNIT_BITS + LENGTH_BITS)) / fine_length).as_ivec2().to_array(),
            length: (fine_length >> LENGTH_BITS) as i32,
            padding: 0,
        })
    }

    /// The square of the distance from a point to the edge, in grid steps.
    #[inline(always)]
    fn squared_distance(&self, x: i32, y: i32) -> i32 {
        let to_x = x - self.start[0];
        let to_y = y - self.start[1];
        let along = (to_x * self.direction[0] + to_y * self.direction[1]) >> UNIT_BITS;
        let across = (to_x * self.direction[1] - to_y * self.direction[0]) >> UNIT_BITS;
        let beyond = along.min(0) + (along - self.length).max(0);
        across * across + beyond * beyond
    }
}

/// Fills up to [`SQUARE`] whole rows of the field, of which the first is row `top`.
#[inline(always)]
fn fill(kernel: &Depth, top: i32, rows: &mut [i32]) {
    let ys: [i32; SQUARE] = std::array::from_fn(|row| kernel.pixel_centre(0, top + row as i32).y);
    write_squared_distances(kernel, ys, rows);
    // Every pixel starts as outside. A double holds these roots exactly enough for their floors to be true.
    rows.iter_mut().for_each(|depth| *depth = -(f64::from(*depth).sqrt() as i32));
    negate_inside(kernel, ys, rows);
}

/// Writes each pixel's squared distance to the nearest edge. `ys` are the centres of the rows, in grid steps.
#[inline(always)]
fn write_squared_distances(kernel: &Depth, ys: [i32; SQUARE], rows: &mut [i32]) {
    let width = kernel.size.width as usize;
    let mut from_middle = Vec::new();
    for left in (0..width).step_by(SQUARE) {
        let xs: [i32; SQUARE] =
            std::array::from_fn(|column| kernel.pixel_centre((left + column) as i32, 0).x);
        let middle_x = xs[0].midpoint(xs[SQUARE - 1]);
        let middle_y = ys[0].midpoint(ys[SQUARE - 1]);
        from_middle.clear();
        from_middle.extend(kernel.edges.iter().map(|edge| edge.squared_distance(middle_x, middle_y)));
        // An edge that is further than this from the square's middle is not the nearest to any of its pixels.
        let least = from_middle.iter().min().map_or(0, |squared| squared.isqrt());
        let reach = least + SQUARE_DIAGONAL * kernel.step + ROUNDING_SLACK;
        let mut nearest = [[i32::MAX; SQUARE]; SQUARE];
        for (edge, squared) in kernel.edges.iter().zip(&from_middle) {
            if *squared > reach.saturating_mul(reach) {
                continue;
            }
            for (nearest, y) in nearest.iter_mut().zip(ys) {
                nearest
                    .iter_mut()
                    .zip(xs)
                    .for_each(|(nearest, x)| *nearest = edge.squared_distance(x, y).min(*nearest));
            }
        }
        for (row, nearest) in rows.chunks_exact_mut(width).zip(nearest) {
            row[left..].iter_mut().zip(nearest).for_each(|(depth, nearest)| *depth = nearest);
        }
    }
}

/// Negates the pixels inside the outline, by the even-odd rule: a pixel is negated once for each edge that crosses its
/// row to the east of it.
#[inline(always)]
fn negate_inside(kernel: &Depth, ys: [i32; SQUARE], rows: &mut [i32]) {
    for (row, y) in rows.chunks_exact_mut(kernel.size.width as usize).zip(ys) {
        for &Edge { start, run, .. } in &kernel.edges {
            let to_y = y - start[1];
            if (to_y < 0) != (to_y < run[1]) {
                for (x, depth) in (0..).zip(&mut *row) {
                    let to_x = kernel.pixel_centre(x, 0).x - start[0];
                    let is_crossed = (to_x * run[1] < to_y * run[0]) == (run[1] > 0);
                    *depth = if is_crossed { -*depth } else { *depth };
                }
            }
        }
    }
}
