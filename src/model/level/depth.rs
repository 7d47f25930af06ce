//! An asteroid's depth field: each pixel's distance to the outline, positive inside, in sixteenths of a unit.

use glam::{DVec2, I64Vec2, IVec2};

use super::geometry::{GRID, edges};
use crate::base::{Result, Size};
use crate::compute::{Kernel, Shader, cpu, point_shader, uniform, vectorised};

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

    /// A pixel's centre, in units.
    pub fn place(&self, index: usize) -> DVec2 {
        let width = self.size.width as i32;
        (self.corner + IVec2::new(index as i32 % width, index as i32 / width) * self.step).as_dvec2() / GRID
    }
}

impl Kernel for Depth {
    const SHADER: Shader = point_shader!("kernels/depth");

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.edges)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.rows(|y, row| vectorised!(_ => fill(self, y, row)))
    }
}

#[inline(always)]
fn fill(raster: &Depth, y: i32, nearest: &mut [i32]) {
    nearest.fill(i32::MAX);
    let mut inside = vec![0; nearest.len()];
    for &Edge { start, run, direction: unit, length, .. } in &raster.edges {
        let to_y = raster.corner.y + y * raster.step - start[1];
        let crosses_row = (to_y < 0) != (to_y < run[1]);
        for (x, (nearest, inside)) in nearest.iter_mut().zip(&mut inside).enumerate() {
            let to_x = raster.corner.x + x as i32 * raster.step - start[0];
            let along = (to_x * unit[0] + to_y * unit[1]) >> UNIT_BITS;
            let across = (to_x * unit[1] - to_y * unit[0]) >> UNIT_BITS;
            let beyond = along.min(0) + (along - length).max(0);
            *nearest = (*nearest).min(across * across + beyond * beyond);
            *inside ^= i32::from(crosses_row && (to_x * run[1] < to_y * run[0]) == (run[1] > 0));
        }
    }
    // A double holds these roots exactly enough for their floors to be true.
    let depths = nearest.iter_mut().zip(inside);
    depths.for_each(|(depth, inside)| *depth = (2 * inside - 1) * f64::from(*depth).sqrt() as i32);
}
