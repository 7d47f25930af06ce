//! The op `random`, which gives each point a height of its own: white noise.
//!
//! A height is a hash of the step's key and the point's column and row, so points can be filled in any order. The
//! shader is `wgsl/ops/random.wgsl`.

use crate::ops::prelude::*;

params! {
    /// Gives each point a random height, uniform in a range.
    pub struct Random {
        /// the lowest height
        min: f64 = 0.0, in HEIGHTS, as "Lowest" in Height;
        /// the highest height
        max: f64 = 9.0, in HEIGHTS, as "Highest" in Height;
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

uniform! {
    /// The kernel that fills a field with uniform random heights.
    struct RandomHeights {
        key: Key,
        /// The lowest height.
        min: Fixed,
        /// The highest height less the lowest, in fixed point. It may not fit an `i32`.
        span: u32,
    }
}

impl Kernel for RandomHeights {
    const SHADER: Shader = shader!("ops/random");
    const STRIPS: Strips = Strips::of(4);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        job.rows(|y, row| vectorised!(_ => fill_row(row, y as u32, self.key, self.min.0, self.span)))
    }
}

/// Fills row `y` with random heights from `min` to `min + span`, inclusive.
#[inline(always)]
fn fill_row(row: &mut [i32], y: u32, key: Key, min: i32, span: u32) {
    for (x, height) in row.iter_mut().enumerate() {
        let fraction = u64::from(key.hash(x as u32, y, 0));
        // This is the hash, as a fraction with 32 bits, of `span + 1`.
        *height = min.wrapping_add(((fraction * u64::from(span) + fraction) >> 32) as i32);
    }
}
