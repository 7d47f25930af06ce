//! Filling the dry basins that a river cannot cut its way out of, which makes them lakes.

use glam::{IVec2, UVec2};

use super::{grid_point, survey};
use crate::base::Grid;
use crate::ops::prelude::*;
use crate::ops::water::lakes::FillBasins;
use crate::terrain::river::{Network, RiverDesign, SurveyedLand};

/// Adds a lake to the field `water` for each basin that a river cannot leave. Returns whether there were any.
pub async fn fill(
    cx: &mut Context<'_>,
    network: &Network,
    land: &SurveyedLand<'_>,
    design: &RiverDesign,
    base: Fixed,
) -> Result<bool> {
    let heights = cx.before();
    let when_full = FillBasins { base, min_points: 0 }.depths(cx.executor, &heights).await?;
    let surveyed = survey(cx.executor, &when_full).await?;
    let seeds = network.basins_to_fill(land, design, &surveyed);
    if seeds.is_empty() {
        return Ok(false);
    }
    let mut water = cx.state.fields()[WATER].read().await?.into_owned();
    let when_full = when_full.read().await?;
    for seed in seeds {
        flood(&mut water, &when_full, grid_point(seed, surveyed.size, heights.size));
    }
    let water = cx.executor.upload(WATER, &water).await?;
    cx.state.fields_mut().insert(WATER, water);
    Ok(true)
}

/// Flood-fills the basin that holds the point `seed`, copying into `water` the depths that it has in `when_full`.
fn flood(water: &mut Grid, when_full: &Grid, seed: UVec2) {
    let sides = water.size.sides().as_ivec2();
    let mut to_visit = vec![seed.as_ivec2()];
    while let Some(at) = to_visit.pop() {
        for neighbour in 0..9 {
            let next = (at + IVec2::new(neighbour % 3, neighbour / 3) - 1).clamp(IVec2::ZERO, sides - 1);
            let index = (next.y * sides.x + next.x) as usize;
            let depth = when_full.words[index];
            if depth > 0 && water.words[index] != depth {
                water.words[index] = depth;
                to_visit.push(next);
            }
        }
    }
}
