//! Reading a field at a list of positions, without bringing the field to the host.

use glam::{DVec2, IVec2};

use super::cpu::lerp;
use crate::base::{Fixed, Format, Grid, Result, Size, choice};
use crate::compute::{Executor, Field, Footprint, Kernel, Shader, cpu, gpu, shader, uniform};

/// The list is laid out as a grid this wide.
const ROW: u32 = 256;

choice! {
    /// What is made of the four points around a position.
    pub enum Reading { Between = "between", Highest = "highest" }
}

/// The raw value at each position, which is in cells.
pub async fn probe(
    executor: &mut Executor,
    field: &Field,
    positions: &[DVec2],
    reading: Reading,
) -> Result<Vec<i32>> {
    let size = Size { width: ROW, height: (positions.len() as u32).div_ceil(ROW).max(2) };
    let mut list = Grid::zeros(size, Format::Words(2))?;
    for (words, position) in list.words.as_chunks_mut().0.iter_mut().zip(positions) {
        *words =
            position.clamp(DVec2::ZERO, field.size.spans()).to_array().map(|part| Fixed::new(part).0 as u32);
    }
    let list = executor.upload("positions", &list).await?;
    let values = executor.make(&Probe { reading }, &[field, &list], size).await?;
    Ok(values.read().await?.signed()[..positions.len()].to_vec())
}

uniform! { struct Probe { reading: Reading } }

impl Kernel for Probe {
    const SHADER: Shader = shader!("kernels/probe");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 8 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, list, ..] = job.inputs;
        job.points(|at, _: i32| {
            let position = IVec2::from(list.row(at.y).as_chunks().0[at.x as usize]);
            let share = (position & 0xffff).as_uvec2();
            let [a, b, c, d] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
                .map(|step| source.at((position >> 16i32) + step));
            match self.reading {
                Reading::Between => lerp(lerp(a, b, share.x), lerp(c, d, share.x), share.y),
                Reading::Highest => a.max(b).max(c).max(d),
            }
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}
