//! The op `terrace`, which turns slopes into steps like a staircase's.
//!
//! The range of heights is cut into steps of equal size. Heights near a multiple of that size are moved onto it, and
//! form a level *tread*. The heights between two treads are stretched along an S-curve, and form the *riser*.
//!
//! This is a short example of an op that changes each point by itself. It has three parts: the parameters, the [`Op`]
//! that turns them into a kernel, and the [`Kernel`]. The kernel is written twice, here for the CPU and in
//! `wgsl/ops/terrace.wgsl` for the GPU. Both use only integers, so that they give the same bits.

use crate::compute::cpu::{WHOLE, part_of, ramp};
use crate::ops::prelude::*;

// The doc comments in this macro are the help that users read.
params! {
    /// Turns slopes into steps, whose treads lie at the multiples of a height.
    pub struct Terrace {
        /// the height from one tread to the next
        step: f64 = 8.0, in 0.001..=16_384.0, as "Step height" in Height;
        /// the fraction of each step that is level
        flatness: f64 = 0.5, in 0.0..=1.0, as "Flatness" in Fraction;
    }
}

impl Op for Terrace {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let step = Fixed::new(self.step);
        let riser_fraction = Fixed::new(1.0 - self.flatness).0 as u32;
        let tread = part_of(step.0 as u32, WHOLE - riser_fraction);
        let kernel = Treads { step, half_tread: Fixed((tread / 2) as i32) };
        // The kernel reads no field but the one that it changes, so it has no inputs.
        cx.run(&kernel, &[]).await
    }
}

uniform! {
    /// The kernel that moves each height onto a tread or a riser. The shader declares a struct of the same name, with
    /// the same fields in the same order.
    struct Treads {
        /// The height from one tread to the next.
        step: Fixed,
        /// Heights within this distance of a multiple of `step` are moved onto it.
        half_tread: Fixed,
    }
}

impl Kernel for Treads {
    const SHADER: Shader = shader!("ops/terrace");
    // A point's new height depends only on its old one, so the kernel can overwrite the field.
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let Self { step: Fixed(step), half_tread: Fixed(half_tread) } = *self;
        let status = job.status;
        job.points(|_, height: i32| {
            let above_tread = height.rem_euclid(step);
            let riser_climbed = ramp(above_tread, half_tread, step - half_tread);
            let change = part_of(step as u32, riser_climbed) as i32 - above_tread;
            // A height that would leave the range of fixed point stops at its end, and the user is warned.
            status.note_saturation(height.checked_add(change).is_none());
            height.saturating_add(change)
        })
    }
}
