//! Filling the dry basins that a river cannot cut its way out of, which makes them lakes.

use glam::DVec2;

use crate::compute::probe::{Reading, probe};
use crate::model::river::{Basin, Design, Land, Network};
use crate::ops::prelude::*;
use crate::ops::water::lakes::Fill;

/// Adds those lakes to the field `water`, and says whether there were any.
pub async fn fill(
    cx: &mut Context<'_>,
    network: &Network,
    land: &Land<'_>,
    design: &Design,
    base: Fixed,
) -> Result<bool> {
    let heights = cx.before();
    let when_full = Fill { base, least_points: 0 }.depths(cx.executor, &heights).await?;
    let nearest_point = |position: DVec2| (position / cx.state.cell_size).round();
    let points = Vec::from_iter(network.positions(land).map(nearest_point));
    let grounds = probe(cx.executor, &heights, &points, Reading::Between).await?;
    let depths = probe(cx.executor, &when_full, &points, Reading::Between).await?;
    let basin = |(ground, depth): (i32, i32)| {
        (depth > 0).then(|| Basin { bed: Fixed(ground), spill: Fixed(ground.saturating_add(depth)) })
    };
    let basins = Vec::from_iter(grounds.into_iter().zip(depths).map(basin));

    let levels = network.basins_to_fill(land, design, &basins);
    if levels.is_empty() {
        return Ok(false);
    }
    let kernel = FillBasins { count: levels.len() as u32, levels };
    cx.executor.run(&kernel, &[&heights, &when_full], cx.state.field_mut(WATER)).await?;
    Ok(true)
}

uniform! {
    /// Fills the basins that spill at the `levels`, which are raw heights from the lowest. The inputs are the heights,
    /// and the depth of water with every basin full.
    struct FillBasins { count: u32 } + { levels: Vec<i32> }
}

impl Kernel for FillBasins {
    const SHADER: Shader = point_shader!("ops/basins", "common/mode");
    const IN_PLACE: bool = true;

    fn list(&self) -> &[u32] {
        bytemuck::cast_slice(&self.levels)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [heights, when_full, ..] = job.inputs;
        job.points(|at, water: i32| {
            let depth = when_full.at(at);
            let is_chosen =
                depth > 0 && self.levels.binary_search(&heights.at(at).saturating_add(depth)).is_ok();
            if is_chosen { depth } else { water }
        })
    }
}
