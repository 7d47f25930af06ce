//! Limiting a step to part of the grid: a weight for each point, and the blend that applies it.

use glam::{IVec2, IVec4};

use crate::base::{Choice, Fixed, Result, choice, refuse};
use crate::compute::cpu::{self, WHOLE, excess_bits, lerp, ramp};
use crate::compute::{Executor, Field, Footprint, Kernel, Shader, point_shader, uniform};
use crate::model::slope::rise;
use crate::ops::{CELLS, HEIGHT, Ignored};
use crate::params::{HEIGHTS, Params, Stated, Values, check_order, params};

/// The widest tent whose sums fit 32 bits.
const SOFTEST_CELLS: f64 = 128.0;

choice! {
    pub enum MaskKind { None = "none", Height = "height", Slope = "slope", Cells = "cells" }
}

params! {
    /// These limit it to part of the grid.
    pub struct Mask {
        /// limits the step, by the heights or slopes before it or to the live cells
        mask: Stated<MaskKind> = MaskKind::None;
        /// the least height, or slope in degrees, that it works on
        mask_low: Option<f64>, in HEIGHTS;
        /// the greatest
        mask_high: Option<f64>, in HEIGHTS;
        /// the width of the mask's edge: in height, degrees or cells (128 at most)
        mask_soft: f64 = 4.0, in 0.0..=32_767.0;
        /// works outside the mask
        mask_invert: bool = false;
    }
}

impl Mask {
    /// The field that its weights come from, if it limits anything.
    pub fn field(&self) -> Option<&'static str> {
        match self.mask.value {
            MaskKind::None => None,
            MaskKind::Height | MaskKind::Slope => Some(HEIGHT),
            MaskKind::Cells => Some(CELLS),
        }
    }

    pub fn is_unbounded(&self) -> bool {
        self.field() == Some(HEIGHT) && self.mask_low.or(self.mask_high).is_none()
    }

    pub fn check(&self, values: &Values) -> Result<()> {
        let given = Self::table().iter().find(|param| values.given(param).is_some());
        if let Some(param) = given.filter(|_| !self.mask.is_stated) {
            refuse!("{} needs a mask: height, slope or cells", param.name);
        }
        if self.is_unbounded() {
            refuse!("mask = {} needs mask_low, mask_high or both", self.mask.value.name());
        }
        let low = self.mask_low.filter(|_| self.field() == Some(HEIGHT));
        check_order(["mask_low", "mask_high"], [low, self.mask_high])
    }

    pub fn ignores(&self) -> Ignored {
        match self.mask.value {
            MaskKind::None => Some((&["mask_low", "mask_high", "mask_soft", "mask_invert"], "mask = none")),
            MaskKind::Cells => Some((&["mask_low", "mask_high"], "cells are only live or dead")),
            MaskKind::Height | MaskKind::Slope => None,
        }
    }

    pub async fn weights(&self, executor: &mut Executor, source: &Field, cell_size: f64) -> Result<Field> {
        let kind = self.mask.value;
        let reach = self.mask_soft / 2.0;
        // A slope is compared as half its rise over a cell.
        let raw =
            |at: f64| Fixed::new(if kind == MaskKind::Slope { 0.5 * rise(at, cell_size) } else { at }).0;
        let edge = |at: f64| IVec2::new(raw(at - reach), raw(at + reach));
        let ramps = (self.mask_low.map_or(IVec2::MIN, edge), self.mask_high.map_or(IVec2::MAX, edge)).into();
        let radius = if kind == MaskKind::Cells { 1 + self.mask_soft.min(SOFTEST_CELLS) as i32 } else { 0 };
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
    const SHADER: Shader = point_shader!("kernels/mask");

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
                MaskKind::None | MaskKind::Height => within(source.at(at)),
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
    const SHADER: Shader = point_shader!("kernels/feather");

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
    const SHADER: Shader = point_shader!("kernels/blend");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [before, weights, ..] = job.inputs;
        job.points(|at, after| lerp(before.at(at), after, weights.at(at) as u32))
    }
}
