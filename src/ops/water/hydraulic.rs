//! The op `hydraulic`: erosion by running water that carries sediment. Its shaders are `wgsl/ops/hydraulic.wgsl` and
//! `wgsl/ops/hydraulic_wash.wgsl`.
//!
//! # Method
//!
//! Water moves only one point in a pass, so long valleys would take thousands of passes on a large grid. The op
//! therefore works from coarse to fine. A *level* is the ground at one resolution: the first has 129 points along its
//! longer side, each of the next is twice as fine, and the last is the grid itself. Coarse levels get many passes and
//! cut the large valleys. Fine levels get a few, and add gullies.
//!
//! 1. [`conditions`] packs the fields `hardness` and `rain` into one.
//! 2. [`refine`] starts each level from the original ground, plus the change that the coarser level made to it.
//! 3. [`wash`] is one pass. Each point's water runs downhill in any direction, and is shared between the two neighbours
//!    that it runs between. A stream has a *grade*, the slope that its sediment would build, which is gentler for a
//!    larger stream. It cuts where the ground is steep beside its grade, and drops its *load* of sediment where the
//!    ground is gentler. In the same pass hollows silt up, and slopes that are steeper than the talus slide.
//! 4. [`output`] turns the last level into the heights and the fields `wear`, `deposit` and `flow`.
//!
//! # Units
//!
//! All the arithmetic is in integers, so that every backend gives the same bytes. A *raw* height is the integer
//! inside a [`Fixed`]. Each level has a *unit*: the usual raw drop between neighbouring points, which follows from
//! the ground's relief. So the result does not depend on the scale of the heights. Slopes and loads are in 4,096ths
//! of the unit, sediment on the ground is in 16,384ths, and a pass's change of height is in 65,536ths.
//!
//! # A level's words
//!
//! A point is four words. A row holds all its points' first words, then all their second words, and so on.
//!
//! | word | contents, from the highest bits to the lowest |
//! |---|---|
//! | height | the raw height |
//! | stream | water, in 16ths of one point's usual rain (23 bits); heading, in 128ths of a turn clockwise from east (7) |
//! | rock | hardness (8 bits); *grain*, a random byte that makes the rock uneven (8); the water's load (16) |
//! | soil | the thickness of sediment (25 bits); rain, in 16ths of the usual (6) |

mod conditions;
mod output;
mod refine;
mod wash;

use crate::compute::measure::Extremes;
use crate::compute::{Executor, Field, Resample};
use crate::ops::prelude::*;
use crate::terrain::slope::rise;
use conditions::Conditions;
use output::{Extract, Output};
use refine::Refine;
use wash::Wash;
pub use wash::WashPasses;

/// The shader of every kernel but [`WashPasses`].
const SHADER: Shader = shader!("ops/hydraulic");
/// A level has four words for each point, which the module's documentation lists.
const LEVEL_FORMAT: Packing = Packing::Words(4);
/// The fields that the op writes besides the heights.
const EXTRA_FIELDS: [(&str, Output); 3] =
    [("wear", Output::Wear), ("deposit", Output::Deposit), ("flow", Output::Flow)];

params! {
    /// Cuts branching valleys at every scale, and lays their sediment down as floors, fans and deltas. Closed basins
    /// stay. It leaves the fields `wear`, `deposit` and `flow`.
    pub struct Hydraulic {
        /// how deep streams cut
        strength: f64 = 1.0, in 0.0..=8.0, as "Strength" in Number;
        /// how much of what streams cut is laid down again
        sediment: f64 = 1.0, in 0.0..=4.0, as "Sediment" in Number;
        /// how strongly small gullies are cut, compared with large valleys
        detail: f64 = 1.0, in 0.0..=2.0, as "Gullies" in Number;
        /// the angle in degrees beyond which slopes slide
        talus: f64 = 48.0, in 1.0..=89.0, as "Steepest slope" in Degrees;
        /// the height of the sea, the recipe's if left out; streams end there, and nothing at or under it is lowered
        base: Option<f64>, in HEIGHTS, as "Base level" in Height, else "the sea's";
        /// a field of the rock's hardness, from 0 (soft) to 1 (never worn)
        hardness: Option<FieldName>, as "Hardness field", else "none";
        /// a field of rainfall, where 1 is the usual rain and 4 is the most
        rain: Option<FieldName>, as "Rain field", else "none";
        /// the thickness, in units of height, of level beds of hard and soft rock, which wear into cliffs and ledges
        strata: Option<f64>, in 0.01..=32_767.0, as "Rock beds" in Height, else "none";
        /// only adds detail, which suits real elevation data: no point moves by more than 2% of the relief
        keep_shape: bool = false, as "Keep the shape";
    }
}

/// The number of points along the first level's longer side. Every grid has the same first levels, so that a small
/// preview has the same valleys as a large export.
const COARSEST_SIDE: u32 = 129;
/// A level is left out unless the grid itself is at least this many times as fine.
const MIN_REFINEMENT: f64 = 1.25;
/// The usual slope climbs the land's whole relief in this fraction of the longer side.
const TYPICAL_RUN: f64 = 0.25;
/// The least unit, in raw heights. Flat ground would otherwise have a unit of 0.
const MIN_UNIT: f64 = 8.0;
/// The greatest unit, in raw heights. A drop of 8 units, the steepest that is measured, then fits an `i32`.
const MAX_UNIT: f64 = (1 << 27) as f64;
/// The furthest that `keep_shape` lets a point move, as a fraction of the land's relief.
const KEEP_SHAPE_LIMIT: f64 = 0.02;

/// The fraction of its load that a stream on land can drop in a pass, in 4,096ths: about 12%.
const SETTLING: f64 = 490.0;
/// The fraction of a slope's excess over the talus that slides in a pass, in 4,096ths: about 5%.
const SLIDING: f64 = 205.0;
/// 1/12 in 4,096ths. A pass measures a hollow as twelve times its depth, and this undoes that.
const ONE_TWELFTH: f64 = 341.0;
/// The greatest fraction of a hollow that silts up in a pass.
const MAX_SILTING: f64 = 0.9;
/// The steepest slope that a pass can measure, in 4,096ths of the unit.
const MAX_SLOPE: i32 = 1 << 15;

// Each table below has a value for each level, from the coarsest. Its last value holds for all the finer levels.

/// The number of passes.
const PASSES: [u32; 7] = [240, 90, 44, 22, 10, 4, 2];
/// Roughly the fraction of its drop that a point loses in a pass, if one point drains into it.
const CUTS: [f64; 6] = [0.0055, 0.0077, 0.0108, 0.015, 0.023, 0.04];
/// The factor by which `keep_shape` scales all erosion. It nearly stops the coarse levels, which change the shape.
const KEEP_SHAPE_FACTORS: [f64; 3] = [0.02, 0.35, 1.0];
/// The scale of streams' grades, in units. A stream's grade is this divided by the square root of 2 plus the area
/// that it drains, counted in points of the coarsest level.
const GRADES: [f64; 2] = [0.18, 0.6];
/// The thickest sediment that a pass lays on land, in units.
const LAND_DEPOSITS: [f64; 2] = [0.003, 0.03];
/// The thickest sediment that a pass lays in the sea, in units.
const SEA_DEPOSITS: [f64; 3] = [0.01, 0.00333, 0.0];
/// The fraction of a hollow that silts up in a pass, on flat ground.
const SILTING: [f64; 5] = [0.012, 0.6, 0.4, 0.3, 0.25];

/// A level's value in one of the tables above. Level 0 is the coarsest.
fn for_level<T: Copy>(table: &[T], level: usize) -> T {
    table[level.min(table.len() - 1)]
}

/// The scale of the ground, as measured on the coarsest level.
#[derive(Clone, Copy)]
struct Relief {
    /// The raw height from the lowest point to the highest.
    whole: f64,
    /// The part of `whole` that is above the sea.
    land: f64,
    /// The sea level, which is the lowest possible height if there is no sea.
    base: Fixed,
    /// The length of the grid's longer side.
    extent: f64,
}

impl Relief {
    /// The unit of a level of this size: the usual raw drop between neighbouring points.
    fn unit(&self, size: Size) -> u32 {
        (self.land / (TYPICAL_RUN * size.spans().max_element())).clamp(MIN_UNIT, MAX_UNIT) as u32
    }
}

/// The water that falls on the area of one point of the coarsest level, as a level of this size counts water.
fn water_of_coarsest_point(size: Size) -> f64 {
    let points_across = size.spans().max_element() / f64::from(COARSEST_SIDE - 1);
    (16.0 * points_across * points_across).max(1.0)
}

/// The size of each level, from the coarsest to the grid itself.
fn level_sizes(grid: Size) -> Vec<Size> {
    let mut sizes = Vec::new();
    let mut side = COARSEST_SIDE;
    while MIN_REFINEMENT * f64::from(side - 1) <= grid.spans().max_element() {
        sizes.push(grid.scaled(side));
        side = 2 * side - 1;
    }
    sizes.push(grid);
    sizes
}

/// The heights at the size of a level.
async fn resampled(executor: &mut Executor, heights: &Field, size: Size) -> Result<Field> {
    if size == heights.size { Ok(heights.clone()) } else { executor.make(&Resample, &[heights], size).await }
}

/// Limits a new raw height so that the coast stays. The sea floor is never lowered, and land loses at most 31/32 of its
/// height over the sea. Land within the height `shore` of the sea level is not worn at all.
#[inline(always)]
fn keep_coast(height: i32, original: i32, base: Fixed, shore: u32) -> i32 {
    let deepest = cpu::above(original, base.0).saturating_sub(shore);
    height.max(original.wrapping_sub_unsigned(deepest - (deepest >> 5)))
}

impl Op for Hydraulic {
    fn effects(&self) -> Effects<'_> {
        let extra = EXTRA_FIELDS.into_iter().map(|(name, _)| (name, Change::Replace));
        Effects {
            reads: [&self.hardness, &self.rain].into_iter().flat_map(Option::as_deref).collect(),
            writes: extra.chain([(HEIGHT, Change::Update)]).collect(),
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

    fn work(&self, points: f64) -> f64 {
        600.0 * points
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let heights = &cx.before();
        let field_named = |name: &Option<FieldName>| name.as_deref().map(|name| &cx.state.fields()[name]);
        let conditions =
            Conditions::pack(cx.executor, field_named(&self.hardness), field_named(&self.rain)).await?;
        // An earlier step's fields are about to be replaced, so their memory is freed first.
        for (name, _) in EXTRA_FIELDS {
            cx.state.fields_mut().remove(name);
        }
        let base = self.base.or(cx.sea_level).map_or(Fixed::MIN, Fixed::new);
        let (points, relief) = self.erode(cx, heights, &conditions, base).await?;

        let extract = |output| Extract {
            output,
            base,
            unit: relief.unit(heights.size),
            limit: if self.keep_shape { (KEEP_SHAPE_LIMIT * relief.land).max(1.0) as u32 } else { 0 },
            min_flow: cpu::log_of((0.25 * water_of_coarsest_point(heights.size)).max(1.0) as i32),
        };
        let inputs = &[&points, heights, &conditions];
        for (name, output) in EXTRA_FIELDS.into_iter().chain([(cx.field, Output::Height)]) {
            let field = cx.make(&extract(output), inputs).await?;
            cx.state.fields_mut().insert(name, field);
        }
        Ok(())
    }
}

impl Hydraulic {
    /// Erodes each level in turn. Returns the finest level's points, and the scale of the ground.
    async fn erode(
        &self,
        cx: &mut Context<'_>,
        heights: &Field,
        conditions: &Field,
        base: Fixed,
    ) -> Result<(Field, Relief)> {
        let executor = &mut *cx.executor;
        let sizes = level_sizes(heights.size);
        let coarsest = resampled(executor, heights, sizes[0]).await?;
        let [low, high] = executor.reduce(&Extremes, &[&coarsest]).await?.map(|end| f64::from(end.0));
        let land = (high - low.max(base.0.into())).max(0.0);
        let relief = Relief { whole: high - low, land, base, extent: cx.state.extent() };

        // The first level is refined from a level of zeros, which stands for no change.
        let mut points = executor.zeros("hydraulic", Size::square(2), LEVEL_FORMAT)?;
        let mut ground = executor.zeros("hydraulic", points.size, Packing::WORD)?;
        let monitor = executor.monitor.clone();
        for (level, &size) in sizes.iter().enumerate() {
            let finer = resampled(executor, heights, size).await?;
            let refine =
                Refine::new(cx.step.key, level as u32, &relief, points.size, size, self.capped_strength());
            points = executor.make(&refine, &[&points, &ground, &finer, conditions], size).await?;
            ground = finer;
            executor.trim_if_large(size).await?;
            let wash = self.wash(&relief, level, size);
            let passes =
                executor.iterate(&mut points, for_level(&PASSES, level), |count| WashPasses { wash, count });
            monitor.within(level as u32..level as u32 + 1, sizes.len() as u32, passes).await?;
            executor.trim_if_large(size).await?;
        }
        Ok((points, relief))
    }

    /// The strength, up to 1. It scales everything but the cutting of streams, which alone goes on growing beyond 1.
    fn capped_strength(&self) -> f64 {
        self.strength.min(1.0)
    }

    /// The parameters of the passes over one level.
    fn wash(&self, relief: &Relief, level: usize, size: Size) -> Wash {
        let unit = relief.unit(size);
        // The shift leaves 15 bits of the largest half drop, so that its product with `fall_scale` fits an `i32`.
        let fall_shift = (4 * unit).ilog2().saturating_sub(14);
        let coarse_water = water_of_coarsest_point(size);
        let shape_factor = if self.keep_shape { for_level(&KEEP_SHAPE_FACTORS, level) } else { 1.0 };
        // `detail` has no effect on the coarsest level, and its full effect from the fourth on.
        let detail = libm::pow(self.detail, level.min(3) as f64 / 3.0);
        let cut = for_level(&CUTS, level) * self.strength * shape_factor * detail;
        let deposition = self.sediment * self.capped_strength() * shape_factor;

        let cell_size = relief.extent / size.spans().max_element();
        let raw_talus = rise(self.talus, cell_size) * f64::from(Fixed::ONE.0);
        let talus = (4096.0 * raw_talus / f64::from(unit)).min(MAX_SLOPE.into()) as i32;

        let bed_thickness = self.strata.map_or(1, |thickness| Fixed::new(thickness).0 as u32);
        // The shift leaves 8 bits of the thickness.
        let bed_shift = bed_thickness.ilog2().saturating_sub(7);
        Wash {
            max_laid_on_land: (for_level(&LAND_DEPOSITS, level) * deposition * 65_536.0) as i32,
            max_laid_in_sea: (for_level(&SEA_DEPOSITS, level) * deposition * 65_536.0) as i32,
            bed_shift,
            bed_scale: if self.strata.is_some() { (1 << 20) / (bed_thickness >> bed_shift) } else { 0 },
            base: relief.base,
            unit,
            fall_shift,
            fall_scale: (((MAX_SLOPE as u32 - 1) << 15) / ((4 * unit) >> fall_shift)) as i32,
            cut: (cut * f64::from(1 << 18)) as u32,
            grade: (for_level(&GRADES, level) * 4096.0 * coarse_water.sqrt()) as u32,
            extra_water: (2.0 * coarse_water) as i32,
            settling: (SETTLING * deposition) as i32,
            silting: ((for_level(&SILTING, level) * deposition).min(MAX_SILTING) * ONE_TWELFTH) as i32,
            talus: if self.keep_shape { MAX_SLOPE } else { talus },
            sliding: (SLIDING * self.capped_strength() * shape_factor) as i32,
        }
    }
}
