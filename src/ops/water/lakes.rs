//! Water that stands in every hollow. `wgsl/ops/lakes.wgsl` describes the method.

mod passes;
mod twin;

use crate::compute::{Executor, Field};
use crate::ops::prelude::*;

params! {
    /// Fills every closed basin to the level at which it spills, and sets the field `water` to the depth. The heights
    /// stay as they are.
    pub struct Lakes {
        /// leaves dry the lakes that cover less than this, in square lengths
        min_area: f64 = 0.0, in 0.0..=1e18;
        /// a sea level, the recipe's if left out: water leaves at any point at or under it, as it does at the border
        base: Option<f64>, in HEIGHTS;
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
        let fill = Fill { base: base.unwrap_or(Fixed::MIN), least_points: points.ceil() as u32 };
        cx.state.fields_mut().remove(WATER);
        let water = fill.depths(cx.executor, &cx.state.fields()[HEIGHT]).await?;
        cx.state.fields_mut().insert(WATER, water);
        Ok(())
    }
}

uniform! {
    /// Water leaves at or under `base`. A lake of fewer than `least_points` stays dry.
    #[derive(Clone, Copy)]
    pub(super) struct Fill { base: Fixed, least_points: u32 }
}

impl Fill {
    /// The depth of water at each point, with the basins filled to the level at which they spill.
    pub(super) async fn depths(self, executor: &mut Executor, heights: &Field) -> Result<Field> {
        match passes::depths(executor, heights, self).await? {
            Some(water) => Ok(water),
            None => executor.make_by_twin(&self, heights).await,
        }
    }
}

impl Kernel for Fill {
    const SHADER: Shader = shader!("ops/lakes");

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        twin::depths(*self, job)
    }
}
