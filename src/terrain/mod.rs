//! Turning the terrain steps' parameters into passes, which either backend runs.

mod erosion;
mod field;

use glam::{DVec2, IVec4, UVec2};

pub(crate) use erosion::erode;
pub(crate) use field::{Field, Workshop};

use crate::pass::{Mask, Noise, Pass, Shaping, Talus, WHOLE};
use crate::random::Key;
use crate::recipe::{Op, Values};
use crate::{Heights, Result, Size, Step};

/// More lattice cells than any noise spans, for one that should not repeat.
const ENDLESS: u32 = 256;
/// The widest tent whose sums fit 32 bits.
const SOFTEST_CELLS: f64 = 128.0;

fn share(fraction: f64) -> i32 {
    (fraction * f64::from(WHOLE)).round() as i32
}

fn rise(degrees: f64, distance: f64) -> f64 {
    libm::tan(degrees.clamp(-89.999, 89.999).to_radians()) * distance
}

/// The raw drops of a slope, to a side neighbour and to a corner one.
fn drops(degrees: f64, distance: f64) -> UVec2 {
    (DVec2::new(1.0, std::f64::consts::SQRT_2) * rise(degrees, distance) * f64::from(Heights::ONE)).as_uvec2()
}

pub(crate) fn noise(values: &Values, key: Key, size: Size) -> Pass {
    let (last, scale) = (UVec2::new(size.width, size.height) - 1, values.whole("scale"));
    let longest = UVec2::splat(last.max_element());
    let (cells, divisor) = if values.flag("tile") {
        (((last * scale + longest / 2) / longest).max(UVec2::ONE), last)
    } else {
        (UVec2::splat(scale), longest)
    };
    let (octaves, gain) = (values.whole("octaves"), values.real("gain"));
    let total: f64 =
        std::iter::successors(Some(1.0), |weight| Some(weight * gain)).take(octaves as usize).sum();
    let warp = values.number("warp").unwrap_or(if values.choice("kind") == "warped" { 0.8 } else { 0.25 });
    Pass::Noise(Noise {
        key: key.words().into(),
        cells,
        divisor,
        period: if values.flag("tile") { cells } else { UVec2::splat(ENDLESS) },
        octaves,
        gain: share(gain / 2.0),
        first_weight: share(0.5 / total),
        ridged: (values.choice("kind") == "ridged").into(),
        warp: (warp * 128.0) as i32,
        height: values.fixed("height"),
    })
}

pub(crate) fn thermal(values: &Values, cell_size: f64) -> Pass {
    Pass::Thermal(Talus { drops: drops(values.real("talus"), cell_size) })
}

/// `range` gives the raw lowest and highest height.
pub(crate) fn shaping(
    Step { declaration, values, .. }: &Step,
    range: impl FnOnce() -> Result<[i32; 2]>,
) -> Result<Pass> {
    let (mut factor, fixed) = (0, |name| values.fixed(name));
    let (kind, numbers) = match declaration.op {
        Op::Remap => {
            let [min, max] = range()?;
            // Rounded up, so that the highest point lands exactly on `high`.
            factor = (u64::from(fixed("high").abs_diff(fixed("low"))) << 32)
                .div_ceil(max.abs_diff(min).max(1).into());
            (Shaping::REMAP, [min, fixed("low"), fixed("high"), 0])
        }
        Op::Clamp => {
            let bound = |name, none| values.number(name).map_or(none, Heights::to_raw);
            (
                Shaping::CLAMP,
                [bound("low", if values.has("high") { i32::MIN } else { 0 }), bound("high", i32::MAX), 0, 0],
            )
        }
        Op::Terrace => (Shaping::TERRACE, [fixed("step"), share(1.0 - values.real("flatness")), 0, 0]),
        _ => (
            Shaping::FALLOFF,
            [
                fixed("level"),
                share(values.real("start")),
                share(values.real("end")),
                (values.choice("shape") == "square").into(),
            ],
        ),
    };
    Ok(Pass::Shape(Shaping {
        numbers: numbers.into(),
        factor: UVec2::new((factor >> 32) as u32, factor as u32),
        kind,
    }))
}

/// A step's weights, from the heights before it or from the cells.
pub(crate) fn weights(shop: &Workshop, values: &Values, source: &Field, cell_size: f64) -> Result<Field> {
    let (soft, kind) = (
        values.real("mask_soft"),
        ["height", "slope", "cells"].iter().position(|name| *name == values.choice("mask")),
    );
    let kind = kind.unwrap_or(0) as u32;
    // A slope is compared as half its rise over a cell.
    let raw =
        |value: f64| Heights::to_raw(if kind == Mask::SLOPE { 0.5 * rise(value, cell_size) } else { value });
    let ramp =
        |name, none| values.number(name).map_or([none; 2], |at| [raw(at - soft / 2.0), raw(at + soft / 2.0)]);
    let ([a, b], [c, d]) = (ramp("mask_low", i32::MIN), ramp("mask_high", i32::MAX));
    let radius = if kind == Mask::CELLS { 1 + soft.min(SOFTEST_CELLS) as i32 } else { 0 };
    let mask =
        Mask { ramps: IVec4::new(a, b, c, d), kind, radius, invert: values.flag("mask_invert").into() };
    let weights = shop.make(Pass::Mask(mask), [Some(source), None], source.size(), 1)?;
    shop.repeat(Pass::Feather(mask), weights, 1, (kind == Mask::CELLS).into())
}
