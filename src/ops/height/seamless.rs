//! Making a field repeat. Each margin is stretched on past the border, and there fades into the opposite one.
//! Nothing is mirrored, and the slope has no break.

use crate::compute::cpu::{WHOLE, bounded_cubic, lerp, ramp};
use crate::ops::prelude::*;

params! {
    /// Makes the last row and column equal the first, with no crease, so that it repeats.
    pub struct Seamless {
        /// the share of the grid that changes along each border
        margin: f64 = 0.2, in 0.001..=0.5;
    }
}

impl Seamless {
    /// Along a side, for its first end and then its last: each point's position in that end, and that end's weight.
    fn tables(&self, span: f64) -> [Vec<[i32; 2]>; 2] {
        let margin = self.margin * span;
        let overlap = 0.5 * margin;
        // For a point so far inside the border, and so outside if negative.
        let stretched = |inside: f64| {
            let share = (margin - inside).max(0.0) / (margin + overlap);
            inside + overlap * share * share
        };
        let entries = (0..=span as u32).map(|index| {
            let index = f64::from(index);
            let past_seam = if 2.0 * index <= span { index } else { index - span };
            let first = ramp(Fixed::new(past_seam).0, Fixed::new(-overlap).0, Fixed::new(overlap).0);
            let changes = past_seam.abs() < margin;
            let entry = |position: f64, weight: u32| {
                [Fixed::new(position.clamp(0.0, span)).0, if changes { weight as i32 } else { 0 }]
            };
            (entry(stretched(past_seam), WHOLE), entry(span - stretched(-past_seam), WHOLE - first))
        });
        <(Vec<_>, Vec<_>)>::into(entries.unzip())
    }
}

impl Op for Seamless {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        for axis in [0, 1] {
            let before = cx.before();
            for table in self.tables(before.size.spans()[axis]) {
                cx.run(&Overlap { axis: axis as u32, table }, &[&before]).await?;
            }
            cx.executor.recycle(before);
        }
        Ok(())
    }
}

uniform! {
    /// Moves each point towards its input at another position along one axis, as the table says.
    struct Overlap { axis: u32 } + { table: Vec<[i32; 2]> }
}

impl Kernel for Overlap {
    const SHADER: Shader = shader!("ops/seamless");
    const IN_PLACE: bool = true;

    fn footprint(&self) -> Footprint {
        Footprint { halo: 2, cost: 8 }
    }

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.table)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        let axis = self.axis as usize;
        job.points(|at, old| match self.table[at[axis] as usize] {
            [_, 0] => old,
            [position, weight] => {
                let value = |index| source.at(if axis == 0 { at.with_x(index) } else { at.with_y(index) });
                lerp(old, bounded_cubic(value, position, source.last()[axis]), weight as u32)
            }
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}
