//! The op `lakes`, which fills every depression in the ground with water, up to the level at which it spills.
//!
//! # Method
//!
//! Water leaves the grid at its border and at the sea, which together are called the *outside*. The water level at
//! a point is the least height to which water must rise to reach the outside, by steps between points that touch at
//! a side or a corner. A priority flood would find it one point at a time. The method here gives exactly the same
//! levels, in parallel:
//!
//! 1. Each point steps to its lowest neighbour, again and again, until it reaches a pit or the outside. The points that
//!    end at the same pit are a *basin*, and each is *labelled* with that basin's number.
//! 2. Where two basins touch there is a *saddle*, whose height is that of the higher of the two points that touch.
//! 3. Basins are joined into *groups* across their lowest saddles, as in building a minimum spanning tree. A
//!    basin's level is the highest saddle on its way through that tree to the outside.
//! 4. If the step has a `min_area`, basins that meet under water are joined into lakes, and small lakes are left dry.
//! 5. The depth at a point is its basin's level, less its height.
//!
//! The GPU builds the tree by Borůvka's algorithm, in `wgsl/ops/lakes.wgsl`, which [`dispatch`] drives. The CPU's
//! [`twin`] uses Kruskal's. They number the basins differently, and give the same depths.

mod dispatch;
mod twin;

use crate::compute::{Executor, Field};
use crate::ops::prelude::*;

params! {
    /// Fills every closed basin to the level at which it spills, and sets the field `water` to the depth. The heights
    /// stay as they are.
    pub struct Lakes {
        /// lakes with a smaller area than this, in square units of length, are left dry
        min_area: f64 = 0.0, in 0.0..=1e18, as "Least area" in SquareLength;
        /// the height of the sea, the recipe's if left out; water drains away at any point at or under it, as it does
        /// at the border
        base: Option<f64>, in HEIGHTS, as "Base level" in Length, else "the sea's";
    }
}

impl Op for Lakes {
    fn effects(&self) -> Effects<'_> {
        Effects {
            reads: vec![HEIGHT],
            writes: vec![(WATER, Change::Replace)],
            lays: Some(Feature::Lakes),
            reads_sea_level: self.base.is_none(),
            scratch_words: 3,
            ..Effects::default()
        }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let points = self.min_area / (cx.state.cell_size() * cx.state.cell_size());
        let base = self.base.or(cx.sea_level).map(Fixed::new);
        let fill = FillBasins { base: base.unwrap_or(Fixed::MIN), min_points: points.ceil() as u32 };
        // The old water is about to be replaced, so its memory is freed first.
        cx.state.fields_mut().remove(WATER);
        let water = fill.depths(cx.executor, &cx.state.fields()[HEIGHT]).await?;
        cx.state.fields_mut().insert(WATER, water);
        Ok(())
    }
}

uniform! {
    /// The kernel that turns heights into depths of water. Run it with [`FillBasins::depths`].
    #[derive(Clone, Copy)]
    pub(super) struct FillBasins {
        /// The sea level. Water leaves the grid at any point that is at or under it.
        base: Fixed,
        /// A lake that covers fewer points than this stays dry.
        min_points: u32,
    }
}

impl FillBasins {
    /// The depth of water at each point, with the basins filled to the level at which they spill.
    pub(super) async fn depths(self, executor: &mut Executor, heights: &Field) -> Result<Field> {
        match dispatch::depths(executor, heights, self).await? {
            Some(water) => Ok(water),
            None => executor.make_by_twin(&self, heights).await,
        }
    }
}

impl Kernel for FillBasins {
    const SHADER: Shader = shader!("ops/lakes");

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        twin::depths(*self, job)
    }
}
