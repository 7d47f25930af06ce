//! The order of erosion's passes, from the coarsest level to the grid itself.

use super::{Field, Workshop, drops};
use crate::pass::{Erosion, Part, Pass};
use crate::random::Key;
use crate::recipe::Values;
use crate::{Heights, Result, Size};

/// Valleys are laid out on the first level whose longer side is at most this.
const COARSEST_SIDE: u32 = 130;
/// Passes of carving on the coarsest level, and on each finer one. Finer levels than these only gain detail.
const PASSES: [u32; 7] = [260, 90, 44, 24, 12, 4, 2];
/// The share of its drop, in 65,536ths, that a point with nothing upstream loses in each pass of each level.
const STRENGTHS: [f64; 7] = [450.0, 700.0, 850.0, 1000.0, 1200.0, 1500.0, 1500.0];

/// The eroded heights, and the number of points that drain through each.
pub fn erode(
    shop: &Workshop,
    heights: &Field,
    values: &Values,
    key: Key,
    cell_size: f64,
) -> Result<[Field; 2]> {
    let halved = |size: &Size| Size { width: size.width / 2 + 1, height: size.height / 2 + 1 };
    let coarser = |size: &Size| (size.width.max(size.height) > COARSEST_SIDE).then(|| halved(size));
    let sizes = Vec::from_iter(std::iter::successors(Some(heights.size()), coarser));
    let mut state: Option<Field> = None;
    for (stage, (level, &size)) in (0..sizes.len() as u32).zip(&sizes).rev().enumerate() {
        let strength = values.real("strength");
        let params = Erosion {
            key: key.child(stage as u32).words().into(),
            talus: if strength > 0.0 {
                drops(values.real("talus"), cell_size * f64::from(1 << level))
            } else {
                glam::UVec2::MAX
            },
            level,
            base: values.number("base").map_or(i32::MIN, Heights::to_raw),
            strength: (strength * STRENGTHS[stage.min(STRENGTHS.len() - 1)]) as u32,
            // The same stream drains four times the points on each finer level.
            grade: drops(values.real("grade"), cell_size * f64::from(1 << (sizes.len() - 1))).x,
            wander: (values.real("wander") * 35.0) as u32,
            creep: (values.real("softness") * strength.min(1.0) * 8192.0) as u32,
        };
        let start = match state.take() {
            Some(coarse) => shop.make(Pass::Refine(params), [Some(&coarse), Some(heights)], size, 2)?,
            None => {
                let flooded = shop.make(Pass::Flood(params), [None, Some(heights)], size, 2)?;
                let drained = shop.repeat(Pass::Drain(params), flooded, 2, size.width + size.height)?;
                shop.make(Pass::Wet(params), [Some(&drained), None], size, 2)?
            }
        };
        shop.settle()?;
        let carve = || shop.repeat(Pass::Carve(params), start, 2, PASSES.get(stage).copied().unwrap_or(0));
        state = Some(shop.monitor.within(stage as u32..stage as u32 + 1, sizes.len() as u32, carve)?);
    }
    shop.settle()?;
    let take = |word| shop.make(Pass::Take(Part { word }), [state.as_ref(), None], heights.size(), 1);
    Ok([take(0)?, take(1)?])
}
