//! The op `seamless`, which makes a field repeat, so that copies of it can be laid side by side.
//!
//! The two axes are treated in turn. Along an axis, the first and last points are taken to be one place, the *seam*.
//! The margin at each end is stretched so that it goes on past the seam by half its width, and where the two
//! stretched margins overlap, one fades into the other. Nothing is mirrored, and the slope has no break. The shader
//! is `wgsl/ops/seamless.wgsl`.

use crate::compute::cpu::{WHOLE, bounded_cubic, lerp, ramp};
use crate::ops::prelude::*;

params! {
    /// Makes the last row and column equal the first, with no crease, so that it repeats.
    pub struct Seamless {
        /// the fraction of the grid that changes along each border
        margin: f64 = 0.2, in 0.001..=0.5, as "Margin" in Fraction;
    }
}

impl Seamless {
    /// The tables for [`Overlap`] along a side that is `span` cells long. The first lays the stretched margin of the
    /// side's start over both margins. The second fades that of the side's end in over it.
    fn tables(&self, span: f64) -> [Vec<[i32; 2]>; 2] {
        let margin = self.margin * span;
        let overlap = 0.5 * margin;
        // How far inside the border to read, for a point that is so far inside it. Past the seam, `inside` is negative.
        let stretched = |inside: f64| {
            let fraction = (margin - inside).max(0.0) / (margin + overlap);
            inside + overlap * fraction * fraction
        };
        let mut start_table = Vec::new();
        let mut end_table = Vec::new();
        for index in 0..=span as u32 {
            let index = f64::from(index);
            let past_seam = if 2.0 * index <= span { index } else { index - span };
            let start_weight = ramp(Fixed::new(past_seam).0, Fixed::new(-overlap).0, Fixed::new(overlap).0);
            let is_in_margin = past_seam.abs() < margin;
            let entry = |position: f64, weight: u32| {
                [Fixed::new(position.clamp(0.0, span)).0, if is_in_margin { weight as i32 } else { 0 }]
            };
            start_table.push(entry(stretched(past_seam), WHOLE));
            end_table.push(entry(span - stretched(-past_seam), WHOLE - start_weight));
        }
        [start_table, end_table]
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
    /// The kernel that blends each point towards its input's value at another position along one axis.
    struct Overlap {
        /// 0 for along the rows, and 1 for down the columns.
        axis: u32,
    } + {
        /// For each index along the axis: the position to read, and the weight of what is read, in fixed point.
        table: Vec<[i32; 2]>,
    }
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
        let [before, ..] = job.inputs;
        let axis = self.axis as usize;
        job.points(|at, old| match self.table[at[axis] as usize] {
            [_, 0] => old,
            [position, weight] => {
                let value = |index| before.at(if axis == 0 { at.with_x(index) } else { at.with_y(index) });
                lerp(old, bounded_cubic(value, position, before.last()[axis]), weight as u32)
            }
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}
