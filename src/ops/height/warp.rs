//! The op `warp`, which pushes a field sideways. This is also called domain warping.
//!
//! Each point takes the value that the field had a little way off, read by bicubic interpolation. That shift comes
//! from two fields of noise, one for each axis, or else from a named field and a fixed direction. The shader is
//! `wgsl/ops/warp.wgsl`.

use glam::{DVec2, IVec2};

use super::noise::Noise;
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

params! {
    /// Pushes the field sideways, by noise or by another field. It roughens drawn shapes and bends straight ones.
    pub struct Warp {
        /// the longest move by noise, or the move that a field's value of 1 gives, as a length; 5% of the longer side
        /// if left out
        distance: Option<f64>, in LENGTHS, as "Distance" in Length;
        /// a field whose values give the size of the move, in place of noise
        by: Option<FieldName>, as "Pushed by", else "noise";
        /// the direction of a move by a field, in degrees clockwise from north
        direction: f64 = 90.0, in -360.0..=360.0, as "Direction" in Degrees;
        /// the number of the noise's largest features across the longer side
        scale: u32 = 4, in 1..=128, as "Features across" in Number;
        /// the number of layers of noise, each half the size of the last
        octaves: u32 = 5, in 1..=14, as "Octaves" in Number;
    }
}

/// The height of the noise that gives the shifts. In fixed point it has 22 bits, which is all that noise has.
const NOISE_HEIGHT: f64 = 64.0;
/// The default distance, as a fraction of the grid's longer side.
const DEFAULT_DISTANCE: f64 = 0.05;

impl Op for Warp {
    fn effects(&self) -> Effects<'_> {
        let reads = self.by.as_deref().into_iter().collect();
        let is_random = self.by.is_none();
        Effects {
            reads,
            is_random,
            scratch_words: if is_random { 2 } else { 0 },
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
        let cells = cx.state.cells_in(self.distance, DEFAULT_DISTANCE);
        let fixed = |cells: DVec2| IVec2::from(cells.to_array().map(|part| Fixed::new(part).0));
        let before = cx.before();
        if let Some(name) = self.by.as_deref() {
            let (sine, cosine) = libm::sincos(self.direction.to_radians());
            let by = cx.state.fields()[name].clone();
            let kernel = Displace { factors: fixed(DVec2::new(sine, -cosine) * cells), neutral: Fixed(0) };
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
            let mut field = cx.executor.zeros("warp", cx.state.size(), Packing::WORD)?;
            cx.executor.run(&noise.kernel(cx.step.key.child(axis), field.size), &[], &mut field).await?;
            inputs.push(field);
        }
        let middle = 0.5 * NOISE_HEIGHT;
        let kernel = Displace { factors: fixed(DVec2::splat(cells / middle)), neutral: Fixed::new(middle) };
        cx.run(&kernel, &Vec::from_iter(&inputs)).await
    }
}

impl EditorHints for Warp {
    fn suggested_values(&self, state: &State) -> Changes {
        self.changes(|warp| warp.distance = Some(DEFAULT_DISTANCE * state.extent()))
    }
}

uniform! {
    /// The kernel that moves its first input eastwards by its second input, and southwards by its third.
    struct Displace {
        /// The cells moved, eastwards and southwards, for each 1 that an input is above `neutral`, in fixed point.
        factors: IVec2,
        /// The value of the second and third inputs that moves nothing.
        neutral: Fixed,
    }
}

impl Kernel for Displace {
    const SHADER: Shader = shader!("ops/warp");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 2, cost: 32 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [before, east, south, _] = job.inputs;
        job.points(|at, _| {
            let scaled = |amount: i32, factor| Mode::Multiply.saturating(amount - self.neutral.0, factor).0;
            let shift = IVec2::new(scaled(east.at(at), self.factors.x), scaled(south.at(at), self.factors.y));
            before.sample((at << 16i32).saturating_sub(shift).clamp(IVec2::ZERO, before.last() << 16))
        })
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.gather()
    }
}
