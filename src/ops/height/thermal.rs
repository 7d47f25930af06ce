//! Talus. Two neighbours work out the same amount to pass between them, so no mass is made or lost.

use glam::UVec2;

use crate::compute::cpu::{Input, above};
use crate::ops::prelude::*;
use crate::terrain::slope::drops;

params! {
    /// Slides material down slopes that are too steep. With no mask, the sum of the heights is exactly kept.
    pub struct Thermal {
        /// the steepest slope that stands, in degrees
        talus: f64 = 35.0, in 0.0..=89.0;
        /// times to do it
        passes: u32 = 16, in 0..=1_000_000;
    }
}

impl Op for Thermal {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { passes: Some(self.passes), ..Capabilities::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let drops = drops(self.talus, cx.state.cell_size());
        cx.iterate(cx.field, self.passes, |_| Slide { drops }).await
    }
}

uniform! { struct Slide { drops: UVec2 } }

impl Kernel for Slide {
    const SHADER: Shader = shader!("ops/thermal");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 8 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        job.rows(|y, row| vectorised!(_ => slide(self.drops, source, y, row)))
    }
}

#[inline(always)]
fn slide(drops: UVec2, source: Input, y: i32, row: &mut [i32]) {
    let here = source.row(y);
    row.copy_from_slice(here);
    for dy in (-1..=1).filter(|dy| (0..=source.last().y).contains(&(y + dy))) {
        for (from, to, dx) in [(1, 0, -1), (0, 0, 0), (0, 1, 1)] {
            let stands = drops[usize::from(dx != 0 && dy != 0)];
            let pairs = here[from..].iter().zip(&source.row(y + dy)[to..]);
            for (height, (here, there)) in row[from..].iter_mut().zip(pairs) {
                let gained = above(*there, *here).saturating_sub(stands) >> 3;
                let lost = above(*here, *there).saturating_sub(stands) >> 3;
                *height = height.wrapping_add_unsigned(gained.wrapping_sub(lost));
            }
        }
    }
}
