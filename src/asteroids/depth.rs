//! An asteroid's depth field: each pixel's distance to the outline, positive inside, in sixteenths of a unit.

use glam::{DVec2, I64Vec2, IVec2};
use rayon::prelude::*;

use super::geometry::{GRID, edges};
use crate::base::{Result, Size};
use crate::compute::{Footprint, Kernel, Shader, Strips, cpu, shader, uniform, vectorised};

/// A unit vector's length.
const UNIT_BITS: u32 = 14;

uniform! {
    /// An outline, and a lattice centred on its origin: `corner` is the first pixel, and `step` the way to the next.
    pub struct Depth { corner: IVec2, step: i32, edge_count: u32 } + { size: Size, edges: Vec<Edge> }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Edge {
    pub start: [i32; 2],
    pub run: [i32; 2],
    /// `run` as a unit vector.
    pub direction: [i32; 2],
    pub length: i32,
    padding: i32,
}

pub fn to_grid(point: [f64; 2]) -> IVec2 {
    (DVec2::from(point) * GRID).round().as_ivec2()
}

impl Depth {
    /// `pitch` is the units from one pixel to the next, and a multiple of an eighth.
    pub fn around(outline: &[[f64; 2]], pitch: f64) -> Self {
        let points = Vec::from_iter(outline.iter().copied().map(to_grid));
        let step = (pitch * GRID) as i32;
        let half = points.iter().fold(IVec2::ZERO, |half, point| half.max(point.abs())) / step + 3;
        let edge = |(start, end): (IVec2, IVec2)| {
            let run = I64Vec2::from(end - start);
            let fine_length = (run.length_squared() << 16).isqrt();
            (fine_length > 0).then(|| Edge {
                start: start.to_array(),
                run: (end - start).to_array(),
                direction: ((run << (UNIT_BITS + 8)) / fine_length).as_ivec2().to_array(),
                length: (fine_length >> 8) as i32,
                padding: 0,
            })
        };
        let edges = Vec::from_iter(edges(&points).filter_map(edge));
        let size = Size { width: 2 * half.x as u32, height: 2 * half.y as u32 };
        Self { corner: step / 2 - half * step, step, edge_count: edges.len() as u32, size, edges }
    }

    /// A pixel's centre, in sixteenths of a unit.
    pub fn place(&self, x: i32, y: i32) -> IVec2 {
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

/// The twin works in squares of so many pixels a side, each with only the edges that can be nearest in it.
const SQUARE: usize = 8;
/// More than the rounding of two distances.
const SLACK: i32 = 16;

impl Edge {
    #[inline(always)]
    fn squared_distance(&self, x: i32, y: i32) -> i32 {
        let [to_x, to_y] = [x - self.start[0], y - self.start[1]];
        let along = (to_x * self.direction[0] + to_y * self.direction[1]) >> UNIT_BITS;
        let across = (to_x * self.direction[1] - to_y * self.direction[0]) >> UNIT_BITS;
        let beyond = along.min(0) + (along - self.length).max(0);
        across * across + beyond * beyond
    }
}

#[inline(always)]
fn fill(raster: &Depth, top: i32, rows: &mut [i32]) {
    let width = raster.size.width as usize;
    let ys: [i32; SQUARE] = std::array::from_fn(|row| raster.place(0, top + row as i32).y);
    let mut distances = Vec::new();
    for left in (0..width).step_by(SQUARE) {
        let xs: [i32; SQUARE] = std::array::from_fn(|column| raster.place((left + column) as i32, 0).x);
        distances.clear();
        distances.extend(raster.edges.iter().map(|edge| {
            edge.squared_distance(xs[0].midpoint(xs[SQUARE - 1]), ys[0].midpoint(ys[SQUARE - 1]))
        }));
        // The square's diagonal is under ten steps.
        let reach = distances.iter().min().map_or(0, |least| least.isqrt()) + 10 * raster.step + SLACK;
        let mut nearest = [[i32::MAX; SQUARE]; SQUARE];
        for (edge, _) in raster
            .edges
            .iter()
            .zip(&distances)
            .filter(|(_, squared)| **squared <= reach.saturating_mul(reach))
        {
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
    // A double holds these roots exactly enough for their floors to be true.
    rows.iter_mut().for_each(|depth| *depth = -(f64::from(*depth).sqrt() as i32));
    for (row, y) in rows.chunks_exact_mut(width).zip(ys) {
        for &Edge { start, run, .. } in &raster.edges {
            let to_y = y - start[1];
            if (to_y < 0) != (to_y < run[1]) {
                for (x, depth) in (0..).zip(&mut *row) {
                    let is_crossed =
                        ((raster.place(x, 0).x - start[0]) * run[1] < to_y * run[0]) == (run[1] > 0);
                    *depth = if is_crossed { -*depth } else { *depth };
                }
            }
        }
    }
}
