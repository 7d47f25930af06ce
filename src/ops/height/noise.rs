//! The op `noise`, which adds fractal gradient noise: Perlin noise summed as fractional Brownian motion (fBm).
//!
//! Each corner of a square *lattice* has a random gradient, and the noise at a position is a smooth blend of the
//! slopes that the four corners around it give. One such layer is an *octave*. Each octave has a lattice twice as
//! fine as the last, and a weight that is `gain` times the last's. [`NoiseKind`] says how an octave is shaped before
//! it is added. Positions are first *warped*, or moved by noise of their own, which hides the lattice.
//!
//! All the arithmetic is in integers. A position is in cells of the first octave's lattice, with 22 bits of fraction,
//! and a value has 15 bits of fraction. The shader is `wgsl/ops/noise.wgsl`, and the CPU's version is in [`twin`].

mod twin;

use glam::UVec2;

use crate::base::Choice;
use crate::ops::prelude::*;

choice! {
    /// The shape that `noise` gives to each of its layers.
    #[non_exhaustive]
    pub enum NoiseKind {
        /// Rolling hills.
        Plain = "plain",
        /// Sharp crests, with most of the detail on them.
        Ridged = "ridged",
        /// Folded shapes: plain noise that is bent further by default.
        Warped = "warped",
        /// Round lumps, with creases between them.
        Billow = "billow",
        /// Walled basins, by Worley noise.
        Cellular = "cellular",
        /// Dunes in a west wind.
        Dunes = "dunes",
    }
}

// The shader knows a kind by its index.
const _: () = {
    assert!(NoiseKind::Ridged as i64 == wgsl_constant!("ops/noise", RIDGED));
    assert!(NoiseKind::Billow as i64 == wgsl_constant!("ops/noise", BILLOW));
    assert!(NoiseKind::Cellular as i64 == wgsl_constant!("ops/noise", CELLULAR));
    assert!(NoiseKind::Dunes as i64 == wgsl_constant!("ops/noise", DUNES));
};

params! {
    /// Adds fractal gradient noise: the same landscape at any grid size.
    pub struct Noise {
        /// hills, sharp crests, folded shapes, round lumps, walled basins, or dunes in a west wind
        kind: NoiseKind = NoiseKind::Plain, as "Style";
        /// the largest height that the noise adds
        height: f64 = 96.0, in 0.0..=32_767.0, as "Height" in Height;
        /// the number of the largest features across the longer side
        scale: u32 = 3, in 1..=128, as "Features across" in Number;
        /// the number of layers, each half the size of the last
        octaves: u32 = 8, in 1..=14, as "Octaves" in Number;
        /// each layer's height, as a fraction of the last's
        gain: f64 = 0.47, in 0.0..=1.0, as "Roughness" in Fraction;
        /// how far shapes are bent; if left out, 0.8 for warped, and otherwise 0.25
        warp: Option<f64>, in 0.0..=1.0, as "Warp" in Fraction;
        /// makes the last row and column equal the first, so that the noise repeats
        tile: bool = false, as "Tileable";
    }
}

/// The period, in lattice cells, of noise that should not repeat. It is more than any noise spans.
const ENDLESS: u32 = 256;

impl Op for Noise {
    fn effects(&self) -> Effects<'_> {
        Effects { new_relief: true, is_random: true, ..Effects::on_heights(Change::Update) }
    }

    fn capabilities(&self) -> Capabilities<'_> {
        Capabilities { editor_hints: Some(self), ..Capabilities::default() }
    }

    fn ignores(&self) -> Ignored {
        (self.octaves == 1).then_some((&["gain"], "there is one octave"))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        cx.run(&self.kernel(cx.step.key, cx.state.size()), &[]).await
    }
}

impl EditorHints for Noise {
    fn suggested_values(&self, _: &State) -> Changes {
        self.changes(|noise| noise.warp = Some(self.warp()))
    }
}

impl Noise {
    /// How far shapes are bent, from 0 to 1.
    fn warp(&self) -> f64 {
        self.warp.unwrap_or(if self.kind == NoiseKind::Warped { 0.8 } else { 0.25 })
    }

    /// The kernel that adds this noise to a field of the given size.
    pub fn kernel(&self, key: Key, size: Size) -> Fractal {
        let last = size.sides() - 1;
        // At the usual gain each layer is as steep as the last, which would hide these kinds' sharp edges.
        let gain = if matches!(self.kind, NoiseKind::Cellular | NoiseKind::Dunes) {
            0.5 * self.gain
        } else {
            self.gain
        };
        let longest = UVec2::splat(last.max_element());
        // Noise that repeats must span a whole number of lattice cells along each axis.
        let whole_cells = ((last * self.scale + longest / 2) / longest).max(UVec2::ONE);
        let weights = std::iter::successors(Some(1.0), |weight| Some(weight * gain));
        Fractal {
            key,
            cells: if self.tile { whole_cells } else { UVec2::splat(self.scale) },
            divisor: if self.tile { last } else { longest },
            period: if self.tile { whole_cells } else { UVec2::splat(ENDLESS) },
            octaves: self.octaves,
            // Half of a number in fixed point is that number with 15 bits of fraction.
            gain: Fixed::new(gain / 2.0).0,
            first_weight: Fixed::new(0.5 / weights.take(self.octaves as usize).sum::<f64>()).0,
            kind: self.kind,
            warp: (self.warp() * 128.0) as i32,
            height: Fixed::new(self.height),
        }
    }
}

uniform! {
    /// The kernel that adds fractal noise to a field.
    pub struct Fractal {
        key: Key,
        /// The number of lattice cells in `divisor` of the grid's cells, along each axis.
        cells: UVec2,
        /// A point's position on the lattice is its column or row times `cells`, over this.
        divisor: UVec2,
        /// The number of lattice cells after which the noise repeats, along each axis.
        period: UVec2,
        octaves: u32,
        /// Each octave's weight over the last's, with 15 bits of fraction.
        gain: i32,
        /// The first octave's weight, with 15 bits of fraction. The weights of all the octaves add up to 1.
        first_weight: i32,
        /// How far positions are warped, in 128ths.
        warp: i32,
        /// The height that is added where the noise is 1.
        height: Fixed,
    } + {
        /// The shader gets this as a pipeline constant, so that it is compiled for each kind.
        kind: NoiseKind,
    }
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
