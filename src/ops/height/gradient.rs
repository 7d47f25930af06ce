//! A ramp between two places. How far along it a point lies is a term for its column plus one for its row.

use glam::DVec2;

use crate::ops::mode::Mode;
use crate::ops::prelude::*;

params! {
    /// A linear ramp from one place to another, level beyond both ends.
    pub struct Gradient {
        /// where it is low
        from: Place = Place(DVec2::new(0.5, 1.0));
        /// where it is high
        to: Place = Place(DVec2::new(0.5, 0.0));
        /// its value at from
        low: f64 = 0.0, in HEIGHTS;
        /// its value at to
        high: f64 = 1.0, in HEIGHTS;
        /// how it meets what is there
        mode: Mode = Mode::Replace;
    }
}

const SHORTEST: f64 = 1e-4;

impl Op for Gradient {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(self.mode.change())
    }

    fn check(&self) -> Result<()> {
        if self.from.0.distance(self.to.0) < SHORTEST {
            refuse!("from and to are the same place, so the ramp has no direction");
        }
        Ok(())
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let size = cx.state.size();
        let from = self.from.0 * size.spans();
        let way = self.to.0 * size.spans() - from;
        let per_cell = way / way.length_squared();
        let terms = |axis: usize| {
            (0..size.sides()[axis]).map(move |at| (f64::from(at) - from[axis]) * per_cell[axis])
        };
        let terms = Vec::from_iter(terms(0).chain(terms(1)));
        let largest = terms.iter().fold(1.0, |largest, term| term.abs().max(largest));
        // As many bits of fraction as leave room for the sum of two terms.
        let bits = 29u32.saturating_sub((largest as u32).ilog2()).max(1);
        let terms = terms.iter().map(|term| (term * f64::from(1 << bits)).round() as i32).collect();
        let [low, high] = [self.low, self.high].map(Fixed::new);
        cx.run(&Incline { low, high, bits, mode: self.mode, terms }, &[]).await
    }
}

uniform! { struct Incline { low: Fixed, high: Fixed, bits: u32, mode: Mode } + { terms: Vec<i32> } }

impl Kernel for Incline {
    const SHADER: Shader = shader!("ops/gradient");
    const IN_PLACE: bool = true;

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.terms)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let Self { low: Fixed(low), high: Fixed(high), bits, mode, .. } = *self;
        let (columns, rows) = self.terms.split_at(job.result.size.width as usize);
        let span = u64::from(low.abs_diff(high));
        let status = job.status;
        job.points(|at, old| {
            let way = columns[at.x as usize].wrapping_add(rows[at.y as usize]).clamp(0, 1 << bits) as u64;
            let rise = (((way << (32 - bits)).min(u32::MAX.into()) * (span + 1)) >> 32) as u32;
            let value =
                if low < high { low.wrapping_add_unsigned(rise) } else { low.wrapping_sub_unsigned(rise) };
            mode.apply(old, value, status)
        })
    }
}
