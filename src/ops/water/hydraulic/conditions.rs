//! Packing the fields `hardness` and `rain` into one, since a kernel can read only four fields. It is the twin of
//! the entry point `pack_conditions` in `wgsl/ops/hydraulic.wgsl`.
//!
//! A word of the result is the hardness, from 0 to 255, times 256, plus the rain in 16ths of the usual, from 0 to 63.

use crate::compute::{Executor, Field};
use crate::ops::prelude::*;

uniform! {
    /// The kernel that packs the conditions. Its inputs are the hardness and the rain. It ignores one that is not
    /// given.
    pub struct Conditions { has_hardness: bool, has_rain: bool }
}

impl Conditions {
    /// The packed field. If neither field is given it has only 2 by 2 points, of soft rock in the usual rain.
    pub async fn pack(
        executor: &mut Executor,
        hardness: Option<&Field>,
        rain: Option<&Field>,
    ) -> Result<Field> {
        let smallest = executor.zeros("conditions", Size::square(2), Packing::WORD)?;
        // Both inputs must be bound to something.
        let stand_in = hardness.or(rain).unwrap_or(&smallest);
        let kernel = Self { has_hardness: hardness.is_some(), has_rain: rain.is_some() };
        executor.make(&kernel, &[hardness.unwrap_or(stand_in), rain.unwrap_or(stand_in)], stand_in.size).await
    }
}

impl Kernel for Conditions {
    const SHADER: Shader = super::SHADER;
    const ENTRY: &str = "pack_conditions";

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [hardness, rain, ..] = job.inputs;
        job.points(|at, _| {
            let hardness = if self.has_hardness { (hardness.at(at) >> 8).clamp(0, 255) } else { 0 };
            let rain = if self.has_rain { (((rain.at(at) >> 11) + 1) >> 1).clamp(0, 63) } else { 16 };
            hardness << 8 | rain
        })
    }
}
