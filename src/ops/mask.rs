//! Masks, which limit a step to part of the grid.
//!
//! A mask gives each point a *weight* from 0 to 1. The step runs on the whole grid, and [`Blend`] then moves each
//! point back towards its old value: all the way where the weight is 0, and not at all where it is 1. [`MaskKind`]
//! lists the ways in which weights are found, in which a formula counts as a field.
//! The shaders are `mask.wgsl`, `feather.wgsl` and `blend.wgsl` in `wgsl/kernels`.

use glam::{IVec2, IVec4};

use crate::base::{Error, Fixed, Result, choice, refuse};
use crate::compute::cpu::{self, WHOLE, excess_bits, lerp, ramp};
use crate::compute::measure::Extremes;
use crate::compute::{Executor, Field, Footprint, Kernel, Shader, shader, uniform, wgsl_constant};
use crate::formula::PointFormula;
use crate::ops::{CELLS, HEIGHT, Ignored, State};
use crate::params::names::{NONE, SLOPE};
use crate::params::{HEIGHTS, MaskSource, Params, Stated, Values, check_order, params};
use crate::terrain::slope::rise;

/// The widest edge that a mask of cells can have, in cells. The sums in [`tent_mean`] must fit an `i32`.
const MAX_SOFT_CELLS: f64 = 128.0;
/// The widest edge that a mask on a named field has by default, as a fraction of the field's range. The default width
/// suits heights, and would be wider than the whole of a field that runs from 0 to 1.
const MAX_DEFAULT_SOFT_FRACTION: f64 = 0.1;

choice! {
    /// How a mask finds its weights.
    enum MaskKind {
        /// There is no mask.
        None = "none",
        /// The weight is 1 where a field lies between the bounds, and fades to 0 across each bound.
        Bounded = "bounded",
        /// The weight is 1 where the ground's slope lies between the bounds, and fades to 0 across each bound.
        Slope = "slope",
        /// The weight is 1 on live cells and 0 on dead ones, and is then blurred.
        Cells = "cells",
        /// The weight is a field's own value, clamped from 0 to 1.
        Weights = "weights",
    }
}

// The shader knows a kind by its index.
const _: () = {
    assert!(MaskKind::Slope as i64 == wgsl_constant!("kernels/mask", SLOPE));
    assert!(MaskKind::Cells as i64 == wgsl_constant!("kernels/mask", CELLS));
    assert!(MaskKind::Weights as i64 == wgsl_constant!("kernels/mask", WEIGHTS));
};

params! {
    /// A mask limits it to part of the grid, as it does `material` and `scatter`.
    pub struct Mask {
        /// limits the step by a field or a formula, by the slope before the step, or to the live cells; with no bound,
        /// the value from 0 to 1 is the weight
        mask: Stated<MaskSource> = MaskSource::Name(NONE.into()), as "Only where";
        /// the lowest value of the mask's field, or slope in degrees, at which the step works
        mask_low: Option<f64>, in HEIGHTS, as "From" in ValueOf("mask"), else "no limit";
        /// the highest value of the mask's field, or slope in degrees, at which the step works
        mask_high: Option<f64>, in HEIGHTS, as "To" in ValueOf("mask"), else "no limit";
        /// the width of the mask's edge: in the field's unit, degrees or cells (128 at most); if left out, no more
        /// than a tenth of a named field's range
        mask_soft: Stated<f64> = 4.0, in 0.0..=32_767.0, as "Soft edge" in ValueOf("mask"), else "automatic";
        /// makes the step work outside the mask, and not inside it
        mask_invert: bool = false, as "Invert";
    }
}

impl Mask {
    /// The value of the parameter `mask`: `none`, `slope`, `cells`, the name of a field or the text of a formula.
    pub fn name(&self) -> &str {
        match &self.mask.value {
            MaskSource::Name(name) => name,
            MaskSource::Formula(formula) => formula.text(),
        }
    }

    /// Whether the mask limits its step at all.
    pub fn is_given(&self) -> bool {
        self.kind() != MaskKind::None
    }

    /// The mask's formula, if it is one.
    pub fn formula(&self) -> Option<&PointFormula> {
        if let MaskSource::Formula(formula) = &self.mask.value { Some(formula) } else { None }
    }

    /// Every field that the weights come from.
    pub fn fields(&self) -> Vec<&str> {
        self.formula().map_or_else(|| Vec::from_iter(self.field()), PointFormula::fields)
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

    /// The field that the weights come from, or `None` if there is no mask or it is a formula.
    pub fn field(&self) -> Option<&str> {
        match self.name() {
            _ if self.formula().is_some() => None,
            NONE => None,
            SLOPE => Some(HEIGHT),
            field => Some(field),
        }
    }

    fn has_bound(&self) -> bool {
        self.mask_low.or(self.mask_high).is_some()
    }

    /// Whether this is a mask by height or by slope with neither of the bounds, of which it needs at least one.
    pub fn lacks_bound(&self) -> bool {
        self.field() == Some(HEIGHT) && !self.has_bound()
    }

    /// Refuses a mask whose parameters contradict one another. `values` are those that the step was given.
    pub fn check(&self, values: &Values) -> Result<()> {
        if !self.mask.is_stated
            && let Some(param) = Self::table().iter().find(|param| values.given(param).is_some())
        {
            let message =
                format!("{} needs a mask: height, slope, cells, a field's name or a formula", param.name);
            return Err(Error::input(message).about_parameter(param.name));
        }
        if self.lacks_bound() {
            refuse!(about "mask": "mask = {} needs mask_low, mask_high or both", self.name());
        }
        if matches!(self.kind(), MaskKind::Bounded | MaskKind::Slope) {
            check_order(["mask_low", "mask_high"], [self.mask_low, self.mask_high])?;
        }
        Ok(())
    }

    /// The mask's parameters that have no effect on its kind of mask, and the reason.
    pub fn ignores(&self) -> Ignored {
        match self.kind() {
            MaskKind::None => Some((&["mask_low", "mask_high", "mask_soft", "mask_invert"], "mask = none")),
            MaskKind::Cells => Some((&["mask_low", "mask_high"], "cells are only live or dead")),
            MaskKind::Weights => Some((&["mask_soft"], "with no bound the field itself is the weight")),
            MaskKind::Bounded | MaskKind::Slope => None,
        }
    }

    /// Makes a field of the mask's weights, from 0 to 1. The state must hold all of [`Mask::fields`].
    pub async fn weights(&self, executor: &mut Executor, state: &State) -> Result<Field> {
        let kind = self.kind();
        let source = &match self.formula() {
            // A value that is clamped in the formula itself draws no warning if it saturates.
            Some(formula) if kind == MaskKind::Weights => {
                let weights = formula.as_weight().make(executor, state.ground_for(formula)).await?;
                if !self.mask_invert {
                    return Ok(weights);
                }
                weights
            }
            Some(formula) => formula.make(executor, state.ground_for(formula)).await?,
            None => state.fields()[self.field().expect("there is a mask")].clone(),
        };
        let cell_size = state.cell_size();
        let mut soft = self.mask_soft.value;
        if kind == MaskKind::Bounded && self.name() != HEIGHT && !self.mask_soft.is_stated {
            let [low, high] = executor.reduce(&Extremes, &[source]).await?.map(Fixed::to_f64);
            soft = soft.min(MAX_DEFAULT_SOFT_FRACTION * (high - low));
        }
        // The kernel compares a slope as half its rise over a cell.
        let compared = |bound: f64| {
            let value = if kind == MaskKind::Slope { 0.5 * rise(bound, cell_size) } else { bound };
            Fixed::new(value).0
        };
        let half_soft = soft / 2.0;
        let edge = |bound: f64| IVec2::new(compared(bound - half_soft), compared(bound + half_soft));
        let rising = self.mask_low.map_or(IVec2::MIN, edge);
        let falling = self.mask_high.map_or(IVec2::MAX, edge);
        let radius = if kind == MaskKind::Cells { 1 + soft.min(MAX_SOFT_CELLS) as i32 } else { 0 };

        let kernel = Weights { ramps: (rising, falling).into(), kind, radius, invert: self.mask_invert };
        let mut weights = executor.make(&kernel, &[source], source.size).await?;
        let feather_passes = u32::from(kind == MaskKind::Cells);
        executor.iterate(&mut weights, feather_passes, |_| Feather { radius }).await?;
        Ok(weights)
    }
}

uniform! {
    /// The kernel that works out a mask's weights from its input. It blurs a mask of cells only along the rows, and
    /// [`Feather`] then blurs it down the columns.
    struct Weights {
        /// For a mask with bounds: the weight rises between the values `x` and `y`, and falls between `z` and `w`.
        ramps: IVec4,
        kind: MaskKind,
        /// For a mask of cells: the radius of the blur, in cells. A radius of 1 blurs nothing.
        radius: i32,
        /// Whether each weight is taken from 1.
        invert: bool,
    }
}

impl Kernel for Weights {
    const SHADER: Shader = shader!("kernels/mask");

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 4 + 2 * self.radius as u32 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        let Self { ramps, kind, radius, invert } = *self;
        let weight_by_bounds = |value: i32| {
            let rising = if value >= ramps.y { WHOLE } else { ramp(value, ramps.x, ramps.y) };
            rising.min(WHOLE - ramp(value, ramps.z, ramps.w)) as i32
        };
        job.points(|at, _: i32| {
            let weight = match kind {
                MaskKind::None | MaskKind::Bounded => weight_by_bounds(source.at(at)),
                MaskKind::Weights => source.at(at).clamp(0, WHOLE as i32),
                MaskKind::Slope => {
                    let gradient = source.half_gradient(at);
                    let shift = excess_bits(gradient.extend(0));
                    weight_by_bounds(
                        (gradient >> shift).length_squared().isqrt().min(i32::MAX >> shift) << shift,
                    )
                }
                MaskKind::Cells => tent_mean(radius, |step| {
                    let x = (at.x + step).clamp(0, source.last().x);
                    (source.row(at.y)[x as usize / 32] >> (x % 32) & 1) * WHOLE as i32
                }),
            };
            if invert { WHOLE as i32 - weight } else { weight }
        })
    }
}

/// A mean by a tent filter, whose weights fall in a straight line from the centre to 0 at `radius`. `value` gives the
/// value at a signed distance from the centre.
fn tent_mean(radius: i32, value: impl Fn(i32) -> i32) -> i32 {
    (1 - radius..radius).map(|step| value(step) * (radius - step.abs())).sum::<i32>() / (radius * radius)
}

uniform! {
    /// The kernel that blurs its input down the columns, by a tent filter whose `radius` is in cells.
    struct Feather { radius: i32 }
}

impl Kernel for Feather {
    const SHADER: Shader = shader!("kernels/feather");

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.radius as u32, cost: 2 * self.radius as u32 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        job.points(|at, _| tent_mean(self.radius, |step| source.at(at + IVec2::Y * step)))
    }
}

uniform! {
    /// The kernel that applies a mask to the result of a step. Its inputs are the field before the step and the
    /// weights. A point keeps its new value where the weight is 1, and gets its old one back where it is 0.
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
