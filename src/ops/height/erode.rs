//! The op `erode`: stream-power erosion, which cuts branching valleys that drain to the border or to the sea.
//!
//! Each point drains to one of its eight neighbours, the steepest way down (the D8 rule). Its *area* is the number of
//! points that drain through it, itself included. In each pass of *carving*, a point adds up the areas of the
//! neighbours that drain to it, and is lowered by a fraction of its drop that grows as the square root of its area.
//! So large streams cut deep, and capture small ones. Slopes that are too steep also slide, and ridges creep.
//!
//! A pass moves news of an area only one point downstream, so the work goes from coarse to fine. It is done on
//! *levels*, whose points are 2^level cells apart:
//!
//! 1. On the coarsest level, pits are filled by Planchon and Darboux's method. The ground is flooded, and the water
//!    is then drained in passes, until it stands only where it has no way out. Its surface becomes the ground.
//! 2. The level is carved.
//! 3. It is *refined* to the next level, which gets its streams, and the detail of the original heights between them.
//!    That level is carved in turn, in fewer passes, and so on down to the grid itself.
//!
//! No later step can make a pit: carving never lowers a point as far as the neighbour that it drains to, and refining
//! keeps every stream falling. [`Point`] says how a level is stored. The kernels that run once for a level are in
//! [`levels`], and the repeated ones are in [`passes`].

mod levels;
mod passes;

use glam::UVec2;

use crate::compute::{Executor, Field};
use crate::ops::prelude::*;
use crate::terrain::slope::drops;
use levels::{Extract, Start, StartLevel};
pub use passes::ErosionPasses;

params! {
    /// Fills the pits and lets streams cut branching valleys that drain to the border.
    pub struct Erode {
        /// how deep streams cut
        strength: f64 = 1.0, in 0.0..=8.0, as "Strength" in Number;
        /// the slope beyond which valley sides give way, in degrees
        talus: f64 = 33.0, in 1.0..=89.0, as "Steepest sides" in Degrees;
        /// the slope that small streams keep, in degrees; at 0 valley floors wear flat
        grade: f64 = 4.0, in 0.0..=60.0, as "Stream slope" in Degrees;
        /// how far streams stray from the steepest way down
        wander: f64 = 0.95, in 0.0..=1.0, as "Wander" in Fraction;
        /// how much ridges are rounded
        softness: f64 = 0.3, in 0.0..=1.0, as "Round ridges" in Fraction;
        /// a sea level: streams end there, the sea floor stays as it is, and land stays land; on the heights, the
        /// recipe's if left out
        base: Option<f64>, in HEIGHTS, as "Base level" in Height, else "the sea's";
    }
}

impl Op for Erode {
    fn effects(&self) -> Effects<'_> {
        Effects {
            writes: vec![(HEIGHT, Change::Update)],
            components: vec![Component::DrainedArea],
            takes_mask: true,
            is_random: true,
            reads_sea_level: self.base.is_none(),
            scratch_words: 2,
            ..Effects::default()
        }
    }

    fn ignores(&self) -> Ignored {
        (self.strength == 0.0).then_some((&["talus", "softness"], "strength = 0"))
    }

    fn work(&self, points: f64) -> f64 {
        450.0 * points
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let is_on_heights = cx.field == HEIGHT;
        if is_on_heights {
            // Free the earlier drained area before the new one is allocated.
            cx.state.terrain_mut().set_drained_area(None);
        }
        let sea_level = if is_on_heights { cx.sea_level } else { None };
        let erode = Self { base: self.base.or(sea_level), ..*self };
        let before = &cx.state.fields()[cx.field];
        let Eroded { heights, drained_area } =
            erode.erode(cx.executor, before, cx.step.key, cx.state.cell_size()).await?;
        cx.state.fields_mut().insert(cx.field, heights);
        if is_on_heights {
            cx.state.terrain_mut().set_drained_area(Some(drained_area));
        }
        Ok(())
    }
}

/// The coarsest level, on which the valleys are laid out, is the first whose longer side has at most this many points.
const COARSEST_SIDE: u32 = 130;
/// The passes of carving on the coarsest level, and on each finer one. Any levels after these are only refined.
const PASSES: [u32; 7] = [260, 90, 44, 24, 12, 4, 2];
/// For each of those levels, the fraction of its drop, in 65,536ths, that a point with an area of 1 loses in a pass.
const STRENGTHS: [f64; 7] = [450.0, 700.0, 850.0, 1000.0, 1200.0, 1500.0, 1500.0];
/// The largest value of [`Erosion::wander`]. Seven times this still leaves a slope some of its 256 parts.
const MAX_WANDER: f64 = 35.0;
/// The largest value of [`Erosion::creep`], which is an eighth.
const MAX_CREEP: f64 = 8192.0;

/// One point of a level. While pits are being filled, its two words are the water's level and the ground's height.
/// After that they are its height and its *stream*, which is `area << DIRECTION_BITS | direction`.
///
/// The direction is that of the neighbour that the point drains to. The 3 by 3 points around a point are numbered from
/// 0 to 8 in rows, so the opposite of a direction is 8 less it, and the even ones but [`NOWHERE`] are corners.
type Point = [i32; 2];

/// The number of a stream's low bits that hold its direction.
const DIRECTION_BITS: u32 = wgsl_constant!("common/erosion", DIRECTION_BITS) as u32;
/// The bits of a stream that hold its direction.
const DIRECTION_MASK: i32 = (1 << DIRECTION_BITS) - 1;
/// The direction of a point that drains to no neighbour. It is the point's own number.
const NOWHERE: i32 = wgsl_constant!("common/erosion", NOWHERE) as i32;
/// The stream of a point that nothing drains to, and that drains nowhere.
const NO_STREAM: i32 = (1 << DIRECTION_BITS) | NOWHERE;
/// The largest area that is counted. Its logarithm is taken through an `f32`, which is exact only up to 2^24.
const MAX_AREA: i32 = wgsl_constant!("common/erosion", MAX_AREA) as i32;

uniform! {
    /// The parameters of all the kernels that work on one level. Drops are in fixed point.
    #[derive(Clone, Copy)]
    struct Erosion {
        key: Key,
        /// The largest drop that does not slide: to a side neighbour (`x`) and to a corner one (`y`).
        talus: UVec2,
        /// The level's points are 2^level cells apart.
        level: u32,
        /// The sea level, at or under which nothing is worn. It is `Fixed::MIN` if there is no sea.
        base: Fixed,
        /// The fraction of its drop, in 65,536ths, that a point with an area of 1 loses in a pass.
        strength: u32,
        /// The fraction of its height above the mean of its side neighbours, in 65,536ths, that a point loses in a
        /// pass.
        creep: u32,
        /// The drop that a stream with an area of 1 keeps. Another keeps this over the square root of its area.
        grade: u32,
        /// When a point chooses where to drain, each slope is lessened by 0 to 7 times this many 256ths, at random.
        wander: u32,
    }
}

/// The result of erosion.
struct Eroded {
    heights: Field,
    /// The number of points that drain through each point.
    drained_area: Field,
}

/// The size of each level, from the grid's own to the coarsest.
fn level_sizes(grid: Size) -> Vec<Size> {
    let mut size = grid;
    let mut sizes = vec![size];
    while size.width.max(size.height) > COARSEST_SIDE {
        size = Size { width: size.width / 2 + 1, height: size.height / 2 + 1 };
        sizes.push(size);
    }
    sizes
}

/// Makes the coarsest level, of the given size, from the heights, with its pits filled.
async fn fill_pits(executor: &mut Executor, erosion: Erosion, heights: &Field, size: Size) -> Result<Field> {
    let mut water = executor.make(&StartLevel { erosion, start: Start::Flood }, &[heights], size).await?;
    let drain = |count| ErosionPasses { erosion, drains: true, count };
    executor.iterate(&mut water, size.width + size.height, drain).await?;
    executor.make(&StartLevel { erosion, start: Start::Fill }, &[&water], size).await
}

impl Erode {
    /// The number of points that drain through each point, when water runs over the heights to the border or the sea
    /// and wears nothing away.
    pub async fn flow(
        executor: &mut Executor,
        heights: &Field,
        cell_size: f64,
        sea_level: Option<f64>,
    ) -> Result<Field> {
        let unworn = Self { strength: 0.0, base: sea_level, ..Self::default() };
        let eroded = unworn.erode(executor, heights, Key::new(0, "erode", 0), cell_size).await?;
        Ok(eroded.drained_area)
    }

    /// The sea level as the kernels take it.
    fn fixed_base(&self) -> Fixed {
        self.base.map_or(Fixed::MIN, Fixed::new)
    }

    /// The kernels' parameters for one of `levels` levels. `stage` counts them from the coarsest, which is 0.
    fn erosion(&self, key: Key, cell_size: f64, stage: u32, levels: u32) -> Erosion {
        let coarsest = levels - 1;
        let level = coarsest - stage;
        let talus = drops(self.talus, cell_size * f64::from(1 << level));
        Erosion {
            key: key.child(stage),
            talus: if self.strength > 0.0 { talus } else { UVec2::MAX },
            level,
            base: self.fixed_base(),
            strength: (self.strength * STRENGTHS[(stage as usize).min(STRENGTHS.len() - 1)]) as u32,
            creep: (self.softness * self.strength.min(1.0) * MAX_CREEP) as u32,
            // This is the same on every level. On a finer one, a stream has four times the area, so it keeps half the
            // drop over half the distance.
            grade: drops(self.grade, cell_size * f64::from(1 << coarsest)).x,
            wander: (self.wander * MAX_WANDER) as u32,
        }
    }

    /// Erodes the heights through every level.
    async fn erode(
        &self,
        executor: &mut Executor,
        heights: &Field,
        key: Key,
        cell_size: f64,
    ) -> Result<Eroded> {
        let sizes = level_sizes(heights.size);
        let levels = sizes.len() as u32;
        let monitor = executor.monitor.clone();
        let mut last_level: Option<Field> = None;
        for (stage, &size) in (0..).zip(sizes.iter().rev()) {
            let erosion = self.erosion(key, cell_size, stage, levels);
            let mut points = match last_level.take() {
                Some(coarse) => {
                    let refine = StartLevel { erosion, start: Start::Refine };
                    executor.make(&refine, &[&coarse, heights], size).await?
                }
                None => fill_pits(executor, erosion, heights, size).await?,
            };
            executor.trim_if_large(size).await?;
            let passes = PASSES.get(stage as usize).copied().unwrap_or(0);
            let carve = executor.iterate(&mut points, passes, |count| ErosionPasses {
                erosion,
                drains: false,
                count,
            });
            monitor.within(stage..stage + 1, levels, carve).await?;
            last_level = Some(points);
        }
        executor.trim_if_large(heights.size).await?;

        let finest = last_level.expect("there is at least one level");
        let inputs = [&finest, heights];
        let base = self.fixed_base();
        Ok(Eroded {
            heights: executor.make(&Extract { areas: false, base }, &inputs, heights.size).await?,
            drained_area: executor.make(&Extract { areas: true, base }, &inputs, heights.size).await?,
        })
    }
}
