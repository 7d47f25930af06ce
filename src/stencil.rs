//! The per-pixel work on an asteroid: the kernels' inputs, and the trait that both backends implement.
//! Lengths are in sixteenths of a unit.

use glam::{DVec2, I64Vec2, IVec2};

use crate::random::Key;
use crate::{Result, Size};

const GRID: f64 = 16.0;
/// A unit vector's length.
pub const UNIT_BITS: u32 = 14;

pub(crate) trait Stencils: Send {
    /// Each pixel's distance to the outline, positive inside.
    fn depths(&self, stencil: &Stencil) -> Result<Vec<i32>>;
    /// Each pixel's red, green, blue and alpha.
    fn sprite(&self, stencil: &Stencil, finish: &Finish) -> Result<Vec<[u8; 4]>>;
}

/// An outline, and a lattice of pixels centred on its origin.
pub(crate) struct Stencil {
    pub size: Size,
    /// The first pixel's centre, and the distance to the next.
    pub corner: IVec2,
    pub step: i32,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Edge {
    pub start: [i32; 2],
    pub run: [i32; 2],
    /// `run` as a unit vector.
    pub direction: [i32; 2],
    pub length: i32,
    padding: i32,
}

/// How an asteroid's surface looks.
pub(crate) struct Finish {
    pub key: Key,
    pub colour: [u8; 3],
    /// Towards the light, with a length of 256.
    pub light: IVec2,
    pub radius: i32,
    /// Each one's x, y and radius, and 1 for a charge.
    pub craters: Vec<[i32; 4]>,
}

pub(crate) fn to_grid(point: [f64; 2]) -> IVec2 {
    (DVec2::from(point) * GRID).round().as_ivec2()
}

impl Stencil {
    /// `pitch` is the units from one pixel to the next, and a multiple of an eighth.
    pub fn around(outline: &[[f64; 2]], pitch: f64) -> Self {
        let (points, step) = (Vec::from_iter(outline.iter().copied().map(to_grid)), (pitch * GRID) as i32);
        let half = points.iter().fold(IVec2::ZERO, |half, point| half.max(point.abs())) / step + 3;
        let edge = |(start, end): (&IVec2, &IVec2)| {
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
        let edges = points.iter().zip(points.iter().cycle().skip(1)).filter_map(edge).collect();
        Self {
            size: Size { width: 2 * half.x as u32, height: 2 * half.y as u32 },
            corner: step / 2 - half * step,
            step,
            edges,
        }
    }

    /// A pixel's centre, in units.
    pub fn place(&self, index: usize) -> DVec2 {
        let width = self.size.width as i32;
        (self.corner + IVec2::new(index as i32 % width, index as i32 / width) * self.step).as_dvec2() / GRID
    }
}
