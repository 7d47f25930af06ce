//! Moving the ground sideways.

use glam::{DVec2, IVec2};

use super::noise::Noise;
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

params! {
    /// Pushes the field sideways, by noise or by another field. It roughens drawn shapes and bends straight ones.
    pub struct Warp {
        /// the furthest that noise moves it, or how far a field's 1 does; 5% of the longer side if left out
        distance: Option<f64>, in LENGTHS;
        /// a field to move it by, in place of noise
        by: Option<FieldName>;
        /// the way in which that moves it, in degrees clockwise from north
        direction: f64 = 90.0, in -360.0..=360.0;
        /// the noise's largest features across the longer side
        scale: u32 = 4, in 1..=128;
        /// its layers, each half the size of the last
        octaves: u32 = 5, in 1..=14;
    }
}

/// Noise is made this tall, which keeps all of its 22 bits.
const NOISE_HEIGHT: f64 = 64.0;

impl Op for Warp {
    fn effects(&self) -> Effects<'_> {
        let reads = self.by.as_deref().into_iter().collect();
        let is_random = self.by.is_none();
        Effects {
            reads,
            is_random,
            scratch_words: 2 * u32::from(is_random),
            ..Effects::on_heights(Change::Update)
        }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), ..Capabilities::default() }
    }

    fn ignores(&self) -> Ignored {
        Some(match self.by {
            Some(_) => (&["scale", "octaves"], "a field moves it"),
            None => (&["direction"], "noise moves it every way"),
        })
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let cells = cx.state.cells_in(self.distance, 0.05);
        let fixed = |cells: DVec2| IVec2::from(cells.to_array().map(|part| Fixed::new(part).0));
        let before = cx.before();
        if let Some(name) = self.by.as_deref() {
            let (sine, cosine) = libm::sincos(self.direction.to_radians());
            let by = cx.state.fields()[name].clone();
            let kernel = Displace { factors: fixed(DVec2::new(sine, -cosine) * cells), still: Fixed(0) };
            return cx.run(&kernel, &[&before, &by, &by]).await;
        }
        let noise = Noise {
            height: NOISE_HEIGHT,
            scale: self.scale,
            octaves: self.octaves,
            warp: Some(0.0),
            ..Noise::default()
        };
        let mut inputs = vec![before];
        for axis in 0..2 {
            let mut field = cx.executor.zeros("warp", cx.state.size(), Format::WORD)?;
            cx.executor.run(&noise.kernel(cx.step.key.child(axis), field.size), &[], &mut field).await?;
            inputs.push(field);
        }
        let middle = 0.5 * NOISE_HEIGHT;
        let kernel = Displace { factors: fixed(DVec2::splat(cells / middle)), still: Fixed::new(middle) };
        cx.run(&kernel, &Vec::from_iter(&inputs)).await
    }
}

impl EditorHints for Warp {
    fn suggested_values(&self, state: &State) -> Changes {
        self.changes(|warp| warp.distance = Some(0.05 * state.extent()))
    }
}

uniform! {
    /// Moves its first input east by its second and south by its third: `factors` cells for each 1 above `still`.
    struct Displace { factors: IVec2, still: Fixed }
}

impl Kernel for Displace {
    const SHADER: Shader = shader!("ops/warp");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 2, cost: 32 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, east, south, _] = job.inputs;
        job.points(|at, _| {
            let shift = |amount: i32, factor| Mode::Multiply.saturating(amount - self.still.0, factor).0;
            let shift = IVec2::new(shift(east.at(at), self.factors.x), shift(south.at(at), self.factors.y));
            source.sample((at << 16i32).saturating_sub(shift).clamp(IVec2::ZERO, source.last() << 16))
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}
