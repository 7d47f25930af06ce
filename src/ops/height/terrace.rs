//! Steps in place of slopes.

use crate::compute::cpu::{WHOLE, part_of, ramp};
use crate::ops::prelude::*;

params! {
    /// Turns slopes into steps, whose treads lie at the multiples of a height.
    pub struct Terrace {
        /// from one tread to the next
        step: f64 = 8.0, in 0.001..=16_384.0;
        /// the share of each step that is level
        flatness: f64 = 0.5, in 0.0..=1.0;
    }
}

impl Op for Terrace {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let step = Fixed::new(self.step);
        let riser = Fixed::new(1.0 - self.flatness);
        let tread = Fixed((part_of(step.0 as u32, WHOLE - riser.0 as u32) / 2) as i32);
        cx.run(&Treads { step, tread }, &[]).await
    }
}

uniform! { struct Treads { step: Fixed, tread: Fixed } }

impl Kernel for Treads {
    const SHADER: Shader = shader!("ops/terrace");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let Self { step: Fixed(step), tread: Fixed(tread) } = *self;
        let status = job.status;
        job.points(|_, height: i32| {
            let over = height.rem_euclid(step);
            let change = part_of(step as u32, ramp(over, tread, step - tread)) as i32 - over;
            status.note_saturation(height.checked_add(change).is_none());
            height.saturating_add(change)
        })
    }
}
