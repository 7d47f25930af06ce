//! Uniform random heights.

use crate::ops::prelude::*;

params! {
    /// Gives each point a random height, uniform in a range.
    pub struct Random {
        /// lowest height
        min: f64 = 0.0, in HEIGHTS;
        /// highest height
        max: f64 = 9.0, in HEIGHTS;
    }
}

impl Op for Random {
    fn effects(&self) -> Effects<'_> {
        Effects { is_random: true, ..Effects::on_heights(Change::Replace) }
    }

    fn check(&self) -> Result<()> {
        check_order(["min", "max"], [self.min, self.max])
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let min = Fixed::new(self.min);
        let span = Fixed::new(self.max).0.abs_diff(min.0);
        cx.run(&RandomHeights { key: cx.step.key, min, span }, &[]).await
    }
}

uniform! { struct RandomHeights { key: Key, min: Fixed, span: u32 } }

impl Kernel for RandomHeights {
    const SHADER: Shader = shader!("ops/random");
    const STRIPS: Strips = Strips::of(4);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.rows(|y, row| vectorised!(_ => fill(row, y as u32, self.key, self.min.0, self.span)))
    }
}

#[inline(always)]
fn fill(row: &mut [i32], y: u32, key: Key, min: i32, span: u32) {
    for (x, height) in row.iter_mut().enumerate() {
        let fraction = u64::from(key.hash(x as u32, y, 0));
        *height = min.wrapping_add(((fraction * u64::from(span) + fraction) >> 32) as i32);
    }
}
