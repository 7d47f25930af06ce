//! Runs `wgsl/compute/depth.wgsl` and `sprite.wgsl`.

use glam::{IVec2, IVec3, UVec2};
use wgpu::BufferUsages;

use super::{Batch, Gpu, Job, Plane, Shader, Shape, shader, uniform, uniform_bytes};
use crate::stencil::{Finish, Stencil, Stencils};
use crate::{Monitor, Result};

pub(super) const DEPTH: Shader = shader!("compute/depth", "common/band", "common/integer");
pub(super) const SPRITE: Shader = shader!("compute/sprite", "common/band", "common/hash", "common/integer");

uniform!(
    pub(super) struct Lattice {
        corner: IVec2,
        step: i32,
        edges: u32,
    }
);
uniform!(
    pub(super) struct Surface {
        corner: IVec2,
        key: UVec2,
        colour: IVec3,
        step: i32,
        light: IVec2,
        radius: i32,
        craters: u32,
    }
);

impl Gpu {
    fn fill(&self, stencil: &Stencil, shader: Shader, entry: &'static str, job: Job) -> Result<Plane> {
        let (size, result) = (stencil.size, Plane::new(self, stencil.size, stencil.size.width)?);
        // A pixel is some tens of times the work of a copied word.
        let kernel =
            self.kernel(shader, entry, Shape { strip_rows: 1, fused: 32, ..self.tuning.pointwise }, &[])?;
        let job = Job { size, columns: size.width, result: Some(&result), ..job };
        Batch::with(self, &Monitor::default(), |batch| batch.sweep(&kernel, &job)).map(|()| result)
    }

    /// A binding may not be empty, so each list has a spare entry.
    fn list_of<T: bytemuck::Pod>(&self, entries: &[T]) -> wgpu::Buffer {
        self.buffer_of(bytemuck::cast_slice(&[entries, &[T::zeroed()]].concat()), BufferUsages::STORAGE)
    }

    fn depth_plane(&self, stencil: &Stencil) -> Result<Plane> {
        let params = &uniform_bytes(&Lattice {
            corner: stencil.corner,
            step: stencil.step,
            edges: stencil.edges.len() as u32,
        });
        self.fill(
            stencil,
            DEPTH,
            "depth",
            Job { params, list: Some(&self.list_of(&stencil.edges)), ..Job::default() },
        )
    }

    fn fetch<T: bytemuck::Pod>(&self, plane: &Plane) -> Result<Vec<T>> {
        let mut words = vec![0u32; plane.size.area()];
        plane.read(self, &mut words).map(|()| bytemuck::cast_slice(&words).to_vec())
    }
}

impl Stencils for Gpu {
    fn depths(&self, stencil: &Stencil) -> Result<Vec<i32>> {
        self.fetch(&self.depth_plane(stencil)?)
    }

    fn sprite(&self, stencil: &Stencil, finish: &Finish) -> Result<Vec<[u8; 4]>> {
        let params = &uniform_bytes(&Surface {
            corner: stencil.corner,
            key: finish.key.words().into(),
            colour: finish.colour.map(i32::from).into(),
            step: stencil.step,
            light: finish.light,
            radius: finish.radius,
            craters: finish.craters.len() as u32,
        });
        let (depths, craters) = (self.depth_plane(stencil)?, self.list_of(&finish.craters));
        let job = Job { params, halo: 2, source: Some(&depths), scratch: Some(&craters), ..Job::default() };
        self.fetch(&self.fill(stencil, SPRITE, "sprite", job)?)
    }
}
