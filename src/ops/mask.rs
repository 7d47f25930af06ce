//! Limiting a step to part of the grid: a weight for each point, and the blend that applies it.

use glam::{IVec2, IVec4};

use crate::base::{Fixed, Result, choice, refuse};
use crate::compute::cpu::{self, WHOLE, excess_bits, lerp, ramp};
use crate::compute::measure::Extremes;
use crate::compute::{Executor, Field, Footprint, Kernel, Shader, shader, uniform};
use crate::ops::{CELLS, HEIGHT, Ignored};
use crate::params::names::{NONE, SLOPE};
use crate::params::{HEIGHTS, MaskName, Params, Stated, Values, check_order, params};
use crate::terrain::slope::rise;

/// The widest tent whose sums fit 32 bits.
const SOFTEST_CELLS: f64 = 128.0;
/// Of a named field's range. The usual edge would be wider than all of a field from 0 to 1.
const SOFTEST_SHARE: f64 = 0.1;

choice! {
    enum MaskKind { None = "none", Bounded = "bounded", Slope = "slope", Cells = "cells", Weights = "weights" }
}

params! {
    /// A mask limits it to part of the grid, as it does `material` and `scatter`.
    pub struct Mask {
        /// limits the step, by a field or the slopes before it or to the live cells; with no bound, a field's value
        /// from 0 to 1 is the weight
        mask: Stated<MaskName> = MaskName(NONE.into());
        /// the least value, or slope in degrees, that it works on
        mask_low: Option<f64>, in HEIGHTS;
        /// the greatest
        mask_high: Option<f64>, in HEIGHTS;
        /// the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if left out, no more
        /// than a tenth of a named field's range
        mask_soft: Stated<f64> = 4.0, in 0.0..=32_767.0;
        /// works outside the mask
        mask_invert: bool = false;
    }
}

impl Mask {
    pub fn name(&self) -> &str {
        &self.mask.value.0
    }

    fn kind(&self) -> MaskKind {
        match self.name() {
            NONE => MaskKind::None,
            SLOPE => MaskKind::Slope,
            CELLS => MaskKind::Cells,
            _ if self.has_bound() => MaskKind::Bounded,
            _ => MaskKind::Weights,
        }
    }

    /// The field that its weights come from, if it limits anything.
    pub fn field(&self) -> Option<&str> {
        match self.name() {
            NONE => None,
            SLOPE => Some(HEIGHT),
            field => Some(field),
        }
    }

    fn has_bound(&self) -> bool {
        self.mask_low.or(self.mask_high).is_some()
    }

    pub fn lacks_bound(&self) -> bool {
        self.field() == Some(HEIGHT) && !self.has_bound()
    }

    pub fn check(&self, values: &Values) -> Result<()> {
        let given = Self::table().iter().find(|param| values.given(param).is_some());
        if let Some(param) = given.filter(|_| !self.mask.is_stated) {
            refuse!("{} needs a mask: height, slope, cells or a field's name", param.name);
        }
        if self.lacks_bound() {
            refuse!("mask = {} needs mask_low, mask_high or both", self.name());
        }
        let low = self.mask_low.filter(|_| self.field().is_some_and(|field| field != CELLS));
        check_order(["mask_low", "mask_high"], [low, self.mask_high])
    }

    pub fn ignores(&self) -> Ignored {
        match self.kind() {
            MaskKind::None => Some((&["mask_low", "mask_high", "mask_soft", "mask_invert"], "mask = none")),
            MaskKind::Cells => Some((&["mask_low", "mask_high"], "cells are only live or dead")),
            MaskKind::Weights => Some((&["mask_soft"], "with no bound the field itself is the weight")),
            MaskKind::Bounded | MaskKind::Slope => None,
        }
    }

    pub async fn weights(&self, executor: &mut Executor, source: &Field, cell_size: f64) -> Result<Field> {
        let kind = self.kind();
        let mut soft = self.mask_soft.value;
        if kind == MaskKind::Bounded && self.name() != HEIGHT && !self.mask_soft.is_stated {
            let [low, high] = executor.reduce(&Extremes, &[source]).await?.map(Fixed::to_f64);
            soft = soft.min(SOFTEST_SHARE * (high - low));
        }
        let reach = soft / 2.0;
        // A slope is compared as half its rise over a cell.
        let raw =
            |at: f64| Fixed::new(if kind == MaskKind::Slope { 0.5 * rise(at, cell_size) } else { at }).0;
        let edge = |at: f64| IVec2::new(raw(at - reach), raw(at + reach));
        let ramps = (self.mask_low.map_or(IVec2::MIN, edge), self.mask_high.map_or(IVec2::MAX, edge)).into();
        let radius = if kind == MaskKind::Cells { 1 + soft.min(SOFTEST_CELLS) as i32 } else { 0 };
        let kernel = Weights { ramps, kind, radius, invert: self.mask_invert };
        let mut weights = executor.make(&kernel, &[source], source.size).await?;
        executor.iterate(&mut weights, (radius > 0).into(), |_| Feather { radius }).await?;
        Ok(weights)
    }
}

uniform! {
    /// The cells are softened along their rows here, and down their columns by [`Feather`].
    struct Weights { ramps: IVec4, kind: MaskKind, radius: i32, invert: bool }
}

impl Kernel for Weights {
    const SHADER: Shader = shader!("kernels/mask");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 4 + 2 * self.radius as u32 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        let Self { ramps, kind, radius, invert } = *self;
        let within = |value: i32| {
            let rising = if value >= ramps.y { WHOLE } else { ramp(value, ramps.x, ramps.y) };
            rising.min(WHOLE - ramp(value, ramps.z, ramps.w)) as i32
        };
        job.points(|at, _: i32| {
            let weight = match kind {
                MaskKind::None | MaskKind::Bounded => within(source.at(at)),
                MaskKind::Weights => source.at(at).clamp(0, WHOLE as i32),
                MaskKind::Slope => {
                    let gradient = source.half_gradient(at);
                    let shift = excess_bits(gradient.extend(0));
                    within((gradient >> shift).length_squared().isqrt().min(i32::MAX >> shift) << shift)
                }
                MaskKind::Cells => tent(radius, |step| {
                    let x = (at.x + step).clamp(0, source.last().x);
                    (source.row(at.y)[x as usize / 32] >> (x % 32) & 1) * WHOLE as i32
                }),
            };
            if invert { WHOLE as i32 - weight } else { weight }
        })
    }
}

/// The mean of the values around a point, the nearer counting for more.
fn tent(radius: i32, value: impl Fn(i32) -> i32) -> i32 {
    (1 - radius..radius).map(|step| value(step) * (radius - step.abs())).sum::<i32>() / (radius * radius)
}

uniform! { struct Feather { radius: i32 } }

impl Kernel for Feather {
    const SHADER: Shader = shader!("kernels/feather");

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.radius as u32, cost: 2 * self.radius as u32 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        job.points(|at, _| tent(self.radius, |step| source.at(at + IVec2::Y * step)))
    }
}

uniform! {
    /// Moves the result back towards the first input, where the second's weight is not whole.
    pub struct Blend;
}

impl Kernel for Blend {
    const SHADER: Shader = shader!("kernels/blend");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [before, weights, ..] = job.inputs;
        job.points(|at, after| lerp(before.at(at), after, weights.at(at) as u32))
    }
}
