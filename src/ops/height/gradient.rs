//! The op `gradient`, which makes a linear ramp between two places.
//!
//! A point's *progress* along the ramp is 0 at the start and 1 at the end. It is linear in the point's position, so
//! it is the sum of a term for the point's column and a term for its row. The host works those terms out in floating
//! point, and the kernel needs only integers. The shader is `wgsl/ops/gradient.wgsl`.

use glam::DVec2;

use crate::ops::mode::Mode;
use crate::ops::prelude::*;

params! {
    /// A linear ramp from one place to another, level beyond both ends.
    pub struct Gradient {
        /// the place where the ramp starts
        from: Place = Place(DVec2::new(0.5, 1.0)), as "Start";
        /// the place where the ramp ends
        to: Place = Place(DVec2::new(0.5, 0.0)), as "End";
        /// the ramp's value at its start
        low: f64 = 0.0, in HEIGHTS, as "At the start" in Height;
        /// the ramp's value at its end
        high: f64 = 1.0, in HEIGHTS, as "At the end" in Height;
        /// how the ramp is combined with the field
        mode: Mode = Mode::Replace, as "Blend";
    }
}

/// The shortest ramp, as a fraction of the grid. Two places that are nearer count as the same.
const MIN_LENGTH: f64 = 1e-4;

impl Op for Gradient {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(self.mode.change())
    }

    fn check(&self) -> Result<()> {
        if self.from.0.distance(self.to.0) < MIN_LENGTH {
            refuse!(about "to": "from and to are the same place, so the ramp has no direction");
        }
        Ok(())
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let size = cx.state.size();
        let from = self.from.0 * size.spans();
        let along = self.to.0 * size.spans() - from;
        let progress_per_cell = along / along.length_squared();
        let terms_of_axis = |axis: usize| {
            (0..size.sides()[axis]).map(move |at| (f64::from(at) - from[axis]) * progress_per_cell[axis])
        };
        let terms = Vec::from_iter(terms_of_axis(0).chain(terms_of_axis(1)));
        let largest = terms.iter().fold(1.0, |largest, term| term.abs().max(largest));
        // The terms get as many bits of fraction as leave room in an `i32` for the sum of two.
        let fraction_bits = 29u32.saturating_sub((largest as u32).ilog2()).max(1);
        let terms = terms.iter().map(|term| (term * f64::from(1 << fraction_bits)).round() as i32).collect();
        let [low, high] = [self.low, self.high].map(Fixed::new);
        cx.run(&Incline { low, high, fraction_bits, mode: self.mode, terms }, &[]).await
    }
}

uniform! {
    /// The kernel that combines a ramp with the field.
    struct Incline {
        /// The ramp's value at its start.
        low: Fixed,
        /// The ramp's value at its end, which may be under `low`.
        high: Fixed,
        /// The number of bits of fraction in each of `terms`.
        fraction_bits: u32,
        mode: Mode,
    } + {
        /// The progress along the ramp that each column adds, and then each row.
        terms: Vec<i32>,
    }
}

impl Kernel for Incline {
    const SHADER: Shader = shader!("ops/gradient");
    const IN_PLACE: bool = true;

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.terms)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let Self { low: Fixed(low), high: Fixed(high), fraction_bits, mode, .. } = *self;
        let (columns, rows) = self.terms.split_at(job.result.size.width as usize);
        let span = u64::from(low.abs_diff(high));
        let status = job.status;
        job.points(|at, old| {
            let progress = columns[at.x as usize].wrapping_add(rows[at.y as usize]);
            let progress = progress.clamp(0, 1 << fraction_bits) as u64;
            // With 32 bits of fraction, 1 does not fit. The largest fraction of `span + 1` gives `span` in its place.
            let fraction = (progress << (32 - fraction_bits)).min(u32::MAX.into());
            let rise = ((fraction * (span + 1)) >> 32) as u32;
            let value =
                if low < high { low.wrapping_add_unsigned(rise) } else { low.wrapping_sub_unsigned(rise) };
            mode.apply(old, value, status)
        })
    }
}
