//! An asteroid's depth field: each pixel's distance to the outline, positive inside, in sixteenths of a unit.

use glam::{DVec2, I64Vec2, IVec2, Vec2};

use super::geometry::{GRID, edges};
use crate::base::{Result, Size};
use crate::compute::{Footprint, Kernel, Shader, Strips, cpu, kernel_shader, uniform, vectorised};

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
    pub fn place(&self, x: i32, y: i32) -> Vec2 {
        (self.corner + IVec2::new(x, y) * self.step).as_vec2() / GRID as f32
    }
}

impl Kernel for Depth {
    const SHADER: Shader = kernel_shader!("kernels/depth", "common/quads");
    const STRIPS: Strips = Strips::of(4);

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 4 }
    }

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.edges)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.rows(|y, row| vectorised!(_ => fill(self, y, row)))
    }
}

/// Pixels that stay in registers while every edge is tried.
const LANES: usize = 8;

#[inline(always)]
fn fill(raster: &Depth, y: i32, row: &mut [i32]) {
    for (first, depths) in (0..).step_by(LANES).zip(row.chunks_mut(LANES)) {
        let columns: [i32; LANES] =
            std::array::from_fn(|lane| raster.corner.x + (first + lane as i32) * raster.step);
        let mut nearest = [i32::MAX; LANES];
        let mut inside = [0; LANES];
        for &Edge { start, run, direction: unit, length, .. } in &raster.edges {
            let to_y = raster.corner.y + y * raster.step - start[1];
            for lane in 0..LANES {
                let to_x = columns[lane] - start[0];
                let along = (to_x * unit[0] + to_y * unit[1]) >> UNIT_BITS;
                let across = (to_x * unit[1] - to_y * unit[0]) >> UNIT_BITS;
                let beyond = along.min(0) + (along - length).max(0);
                nearest[lane] = nearest[lane].min(across * across + beyond * beyond);
            }
            if (to_y < 0) != (to_y < run[1]) {
                for lane in 0..LANES {
                    inside[lane] ^=
                        i32::from(((columns[lane] - start[0]) * run[1] < to_y * run[0]) == (run[1] > 0));
                }
            }
        }
        // A double holds these roots exactly enough for their floors to be true.
        let signed: [i32; LANES] =
            std::array::from_fn(|lane| (2 * inside[lane] - 1) * f64::from(nearest[lane]).sqrt() as i32);
        depths.copy_from_slice(&signed[..depths.len()]);
    }
}
