//! Erosion with sediment, coarse to fine. `wgsl/ops/hydraulic.wgsl` describes the method and a point's words.

mod refine;
mod settle;
mod wash;

use glam::UVec2;

use crate::compute::measure::Extremes;
use crate::compute::{Executor, Field, Resample};
use crate::ops::prelude::*;
use crate::terrain::slope::rise;
use refine::{Cover, Refine};
use settle::{Output, Settle};
use wash::Wash;

const SHADER: Shader = shader!("ops/hydraulic");
const POINT: Format = Format::Words(4);
/// The fields that it leaves.
const LEFT: [(&str, Output); 3] =
    [("wear", Output::Wear), ("deposit", Output::Deposit), ("flow", Output::Flow)];

params! {
    /// Cuts branching valleys at every scale, and lays their sediment down as floors, fans and deltas. Closed basins
    /// stay. It leaves the fields `wear`, `deposit` and `flow`.
    pub struct Hydraulic {
        /// how deep streams cut
        strength: f64 = 1.0, in 0.0..=8.0;
        /// how much is laid down again
        sediment: f64 = 1.0, in 0.0..=4.0;
        /// how strongly the small gullies are cut, beside the large valleys
        detail: f64 = 1.0, in 0.0..=2.0;
        /// degrees beyond which slopes give way
        talus: f64 = 48.0, in 1.0..=89.0;
        /// a sea level, the recipe's if left out: streams end there, and nothing at or under it is lowered
        base: Option<f64>, in HEIGHTS;
        /// a field from 0, which is soft, to 1, which is not worn at all
        hardness: Option<FieldName>;
        /// a field, where 1 is the usual rain and 4 the most
        rain: Option<FieldName>;
        /// the thickness of level beds, hard and soft, which wear into cliffs and ledges
        strata: Option<f64>, in 0.01..=32_767.0;
        /// only adds detail, as real elevation needs: no point moves by more than 2% of the relief
        keep_shape: bool = false;
    }
}

/// Every grid has the same first levels, so that a preview has the valleys of the export.
const COARSEST_SIDE: u32 = 129;
/// A level is left out if the grid itself is less than this many times as fine.
const LEAST_REFINEMENT: f64 = 1.25;
/// Slopes are measured against that of ground which climbs the whole relief in this share of the longer side.
const USUAL_RUN: f64 = 0.25;
/// The most that `keep_shape` moves a point, as a share of the relief.
const KEPT_WITHIN: f64 = 0.02;

// Each level's, from the coarsest. The last holds for all that follow.
const PASSES: [u32; 7] = [240, 90, 44, 22, 10, 4, 2];
/// The share of its drop that a point with one point upstream loses in a pass.
const CUTS: [f64; 6] = [0.0055, 0.0077, 0.0108, 0.015, 0.023, 0.04];
/// What `keep_shape` leaves of that.
const KEPT_CUTS: [f64; 3] = [0.02, 0.35, 1.0];
/// The slope that sediment builds under a stream that drains one point of the coarsest level.
const GRADES: [f64; 2] = [0.18, 0.6];
/// The most that is laid down in a pass, on land and in the sea, as a share of the usual drop.
const DEPOSITS: [[f64; 2]; 3] = [[0.003, 0.01], [0.03, 0.00333], [0.03, 0.0]];
/// The share of a hollow that silts up in a pass, where the ground is gentle.
const SILTING: [f64; 5] = [0.012, 0.6, 0.4, 0.3, 0.25];

fn of_level<T: Copy>(values: &[T], level: usize) -> T {
    values[level.min(values.len() - 1)]
}

/// What is known of the ground, in raw heights.
#[derive(Clone, Copy)]
struct Relief {
    /// From the lowest point to the highest.
    whole: f64,
    /// The same above the sea.
    land: f64,
    base: Fixed,
    extent: f64,
}

impl Relief {
    /// The usual drop between neighbours, on a level of this size.
    fn unit(&self, size: Size) -> u32 {
        (self.land / (USUAL_RUN * size.spans().max_element())).clamp(8.0, f64::from(1 << 27)) as u32
    }
}

/// The water of a level's points that cover one of the coarsest level's.
fn coarsest_area(size: Size) -> f64 {
    let points = size.spans().max_element() / f64::from(COARSEST_SIDE - 1);
    (16.0 * points * points).max(1.0)
}

impl Op for Hydraulic {
    fn effects(&self) -> Effects<'_> {
        let left = LEFT.into_iter().map(|(name, _)| (name, Change::Replace));
        Effects {
            reads: [&self.hardness, &self.rain].into_iter().flat_map(Option::as_deref).collect(),
            writes: left.chain([(HEIGHT, Change::Update)]).collect(),
            takes_mask: true,
            is_random: true,
            reads_sea_level: self.base.is_none(),
            scratch_words: 3,
            ..Effects::default()
        }
    }

    fn ignores(&self) -> Ignored {
        self.keep_shape.then_some((&["talus"], "keep_shape lets no slope give way"))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let heights = &cx.before();
        let given =
            [&self.hardness, &self.rain].map(|name| Some(cx.state.fields()[name.as_deref()?].clone()));
        let cover = Cover::of(cx.executor, given).await?;
        LEFT.iter().for_each(|(name, _)| drop(cx.state.fields_mut().remove(*name)));
        let base = self.base.or(cx.sea_level).map_or(Fixed::MIN, Fixed::new);
        let (points, relief) = self.erode(cx, heights, &cover, base).await?;

        let settle = |output| Settle {
            output,
            base,
            unit: relief.unit(heights.size),
            limit: if self.keep_shape { (KEPT_WITHIN * relief.land).max(1.0) as u32 } else { 0 },
            least_flow: cpu::log_of((0.25 * coarsest_area(heights.size)).max(1.0) as i32),
        };
        let inputs = &[&points, heights, &cover];
        for (name, output) in LEFT.into_iter().chain([(cx.field, Output::Height)]) {
            let field = cx.make(&settle(output), inputs).await?;
            cx.state.fields_mut().insert(name, field);
        }
        Ok(())
    }
}

impl Hydraulic {
    /// The finest level's points.
    async fn erode(
        &self,
        cx: &mut Context<'_>,
        heights: &Field,
        cover: &Field,
        base: Fixed,
    ) -> Result<(Field, Relief)> {
        let executor = &mut *cx.executor;
        let longer = heights.size.spans().max_element();
        let sides = std::iter::successors(Some(COARSEST_SIDE), |side| Some(2 * side - 1));
        let coarser = sides.take_while(|side| LEAST_REFINEMENT * f64::from(side - 1) <= longer);
        let sizes = Vec::from_iter(coarser.map(|side| heights.size.scaled(side)).chain([heights.size]));
        let sampled = async |executor: &mut Executor, size| {
            if size == heights.size {
                Ok(heights.clone())
            } else {
                executor.make(&Resample, &[heights], size).await
            }
        };

        let coarsest = sampled(executor, sizes[0]).await?;
        let [low, high] = executor.reduce(&Extremes, &[&coarsest]).await?.map(|end| f64::from(end.0));
        let land = (high - low.max(base.0.into())).max(0.0);
        let relief = Relief { whole: high - low, land, base, extent: cx.state.extent() };

        // The first level is refined from one on which nothing has happened.
        let mut points = executor.zeros("hydraulic", Size::square(2), POINT)?;
        let mut ground = executor.zeros("hydraulic", points.size, Format::WORD)?;
        let monitor = executor.monitor.clone();
        for (level, &size) in sizes.iter().enumerate() {
            let finer = sampled(executor, size).await?;
            let refine = Refine::new(cx.step.key, level as u32, &relief, [points.size, size], self.vigour());
            points = executor.make(&refine, &[&points, &ground, &finer, cover], size).await?;
            ground = finer;
            executor.trim().await?;
            let wash = self.wash(&relief, level, size);
            let passes = executor.iterate(&mut points, of_level(&PASSES, level), |_| wash);
            monitor.within(level as u32..level as u32 + 1, sizes.len() as u32, passes).await?;
            executor.trim().await?;
        }
        Ok((points, relief))
    }

    /// What all but the streams' cutting is scaled by.
    fn vigour(&self) -> f64 {
        self.strength.min(1.0)
    }

    fn wash(&self, relief: &Relief, level: usize, size: Size) -> Wash {
        let unit = relief.unit(size);
        let fall_shift = (4 * unit).ilog2().saturating_sub(14);
        let area = coarsest_area(size);
        let kept = if self.keep_shape { of_level(&KEPT_CUTS, level) } else { 1.0 };
        let detail = libm::pow(self.detail, level.min(3) as f64 / 3.0);
        let laid = self.sediment * self.vigour() * kept;
        let stands = rise(self.talus, relief.extent / size.spans().max_element()) * f64::from(Fixed::ONE.0);
        let bed = self.strata.map_or(1, |thickness| Fixed::new(thickness).0 as u32);
        let bed_shift = bed.ilog2().saturating_sub(7);
        Wash {
            most_laid: of_level(&DEPOSITS, level).map(|most| (most * laid * 65_536.0) as i32).into(),
            beds: UVec2::new(
                bed_shift,
                if self.strata.is_some() { (1 << 20) / (bed >> bed_shift) } else { 0 },
            ),
            base: relief.base,
            unit,
            fall_shift,
            fall_scale: ((32_767 << 15) / ((4 * unit) >> fall_shift)) as i32,
            cut: (of_level(&CUTS, level) * self.strength * kept * detail * f64::from(1 << 18)) as u32,
            grade: (of_level(&GRADES, level) * 4096.0 * area.sqrt()) as u32,
            least_area: (2.0 * area) as i32,
            settling: (490.0 * laid) as i32,
            silting: ((of_level(&SILTING, level) * laid).min(0.9) * 341.0) as i32,
            talus: if self.keep_shape {
                1 << 15
            } else {
                (4096.0 * stands / f64::from(unit)).min(32_768.0) as i32
            },
            sliding: (205.0 * self.vigour() * kept) as i32,
        }
    }
}
