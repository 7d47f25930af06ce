//! Fractal gradient noise. Places are in lattice cells with 22 bits of fraction, and values have 15.

mod twin;

use glam::UVec2;

use crate::base::Choice;
use crate::ops::prelude::*;

choice! {
    #[non_exhaustive]
    pub enum NoiseKind { Plain = "plain", Ridged = "ridged", Warped = "warped", Billow = "billow", Cellular = "cellular", Dunes = "dunes" }
}

params! {
    /// Adds fractal gradient noise: the same landscape at any grid size.
    pub struct Noise {
        /// hills, sharp crests, folded shapes, round lumps, walled basins, or dunes in a west wind
        kind: NoiseKind = NoiseKind::Plain;
        /// the most that it adds
        height: f64 = 96.0, in 0.0..=32_767.0;
        /// the largest features across the longer side
        scale: u32 = 3, in 1..=128;
        /// layers, each half the size of the last
        octaves: u32 = 8, in 1..=14;
        /// each layer's height beside the last's
        gain: f64 = 0.47, in 0.0..=1.0;
        /// how far shapes are bent; 0.8 for warped, and otherwise 0.25
        warp: Option<f64>, in 0.0..=1.0;
        /// makes the last row and column equal the first, so that it repeats
        tile: bool = false;
    }
}

/// More lattice cells than any noise spans, for one that should not repeat.
const ENDLESS: u32 = 256;

impl Op for Noise {
    fn effects(&self) -> Effects<'_> {
        Effects { new_relief: true, is_random: true, ..Effects::on_heights(Change::Update) }
    }

    fn ignores(&self) -> Ignored {
        (self.octaves == 1).then_some((&["gain"], "there is one octave"))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        cx.run(&self.kernel(cx.step.key, cx.state.size()), &[]).await
    }
}

impl Noise {
    pub fn kernel(&self, key: Key, size: Size) -> Fractal {
        let last = size.sides() - 1;
        // At the usual gain each layer is as steep as the last, which would hide these kinds' sharp edges.
        let gain = if matches!(self.kind, NoiseKind::Cellular | NoiseKind::Dunes) {
            0.5 * self.gain
        } else {
            self.gain
        };
        let longest = UVec2::splat(last.max_element());
        let whole_cells = ((last * self.scale + longest / 2) / longest).max(UVec2::ONE);
        let weights = std::iter::successors(Some(1.0), |weight| Some(weight * gain));
        let warp = self.warp.unwrap_or(if self.kind == NoiseKind::Warped { 0.8 } else { 0.25 });
        Fractal {
            key,
            cells: if self.tile { whole_cells } else { UVec2::splat(self.scale) },
            divisor: if self.tile { last } else { longest },
            period: if self.tile { whole_cells } else { UVec2::splat(ENDLESS) },
            octaves: self.octaves,
            gain: Fixed::new(gain / 2.0).0,
            first_weight: Fixed::new(0.5 / weights.take(self.octaves as usize).sum::<f64>()).0,
            kind: self.kind,
            warp: (warp * 128.0) as i32,
            height: Fixed::new(self.height),
        }
    }
}

uniform! {
    /// `gain` and `first_weight` are values, and `warp` is in 128ths.
    pub struct Fractal {
        key: Key, cells: UVec2, divisor: UVec2, period: UVec2,
        octaves: u32, gain: i32, first_weight: i32, warp: i32, height: Fixed,
    } + { kind: NoiseKind }
}

impl Kernel for Fractal {
    const SHADER: Shader = shader!("ops/noise");
    const IN_PLACE: bool = true;

    fn footprint(&self) -> Footprint {
        Footprint { halo: 0, cost: 4 * self.octaves }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        twin::run(self, job)
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.constant("KIND", self.kind.index() as u32).bands()
    }
}
