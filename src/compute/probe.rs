//! Reading a field at a list of positions, without bringing the whole field back from a GPU.

use glam::{DVec2, IVec2};

use super::cpu::lerp;
use crate::base::{Fixed, Grid, Packing, Result, Size, choice};
use crate::compute::{Executor, Field, Footprint, Kernel, Shader, cpu, gpu, shader, uniform, wgsl_constant};

/// A kernel fills a grid, so the positions are laid out as one that has this many in a row.
const POSITIONS_PER_ROW: u32 = 256;

choice! {
    /// How the value at a position is made from the four points around it.
    pub enum Reading {
        /// Bilinear interpolation.
        Bilinear = "between",
        /// The highest of the four.
        Highest = "highest",
    }
}
const _: () = assert!(Reading::Highest as i64 == wgsl_constant!("kernels/probe", HIGHEST_OF_FOUR));

/// The field's value, in fixed point, at each position. Positions are in cells, and are clamped to the field.
pub async fn probe(
    executor: &mut Executor,
    field: &Field,
    positions: &[DVec2],
    reading: Reading,
) -> Result<Vec<i32>> {
    let rows = (positions.len() as u32).div_ceil(POSITIONS_PER_ROW).max(2);
    let size = Size { width: POSITIONS_PER_ROW, height: rows };
    let mut list = Grid::zeros(size, Packing::Words(2))?;
    for (words, position) in list.words.as_chunks_mut().0.iter_mut().zip(positions) {
        let position = position.clamp(DVec2::ZERO, field.size.spans());
        *words = position.to_array().map(|coordinate| Fixed::new(coordinate).0 as u32);
    }
    let list = executor.upload("positions", &list).await?;
    let values = executor.make(&Probe { reading }, &[field, &list], size).await?;
    Ok(values.read().await?.signed()[..positions.len()].to_vec())
}

uniform! {
    /// Reads the first input at the positions that the second holds, each as two words of fixed point.
    struct Probe { reading: Reading }
}

impl Kernel for Probe {
    const SHADER: Shader = shader!("kernels/probe");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 8 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, positions, ..] = job.inputs;
        job.points(|point, _: i32| {
            let position = IVec2::from(positions.row(point.y).as_chunks().0[point.x as usize]);
            let fraction = (position & 0xffff).as_uvec2();
            let [north_west, north_east, south_west, south_east] =
                [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
                    .map(|step| source.at((position >> 16i32) + step));
            match self.reading {
                Reading::Bilinear => {
                    let north = lerp(north_west, north_east, fraction.x);
                    let south = lerp(south_west, south_east, fraction.x);
                    lerp(north, south, fraction.y)
                }
                Reading::Highest => north_west.max(north_east).max(south_west).max(south_east),
            }
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}
