//! The terrain as it is seen: its materials, its water and what stands on it. The viewer and every export take it from
//! here, so they agree.

mod climate;
mod coat;
mod ground_noise;
mod resample_water;
#[cfg(any(feature = "viewer", all(feature = "web", target_family = "wasm")))]
mod shrunk;
pub mod water;

use std::sync::Arc;

pub use climate::materials_of;
pub use coat::Coats;
pub use resample_water::ResampleWater;

use super::bridges::{self, Bridge};
use crate::base::{Fixed, Result};
use crate::compute::probe::{Reading, probe};
use crate::compute::{Executor, Field};
use crate::ops::cover::scatter::positions;
use crate::ops::paint::{Material, Paint};
use crate::ops::{ROAD, WATER};
use crate::recipe::Climate;
use crate::terrain::line::Line;
use crate::terrain::objects::Stand;
use crate::terrain::site::Site;
use crate::world::World;

/// The named fields that change how the land looks.
pub const SEEN_FIELDS: [&str; 2] = [ROAD, WATER];

/// A world's terrain, with all that is needed to colour it, flood it and put things on it.
pub struct Land {
    /// Runs the kernels that make the land's pictures.
    pub executor: Executor,
    pub heights: Field,
    /// The lowest and the highest of the heights.
    pub extremes: [Fixed; 2],
    /// The distance between the grid's points, in lengths.
    pub cell_size: f64,
    pub climate: Climate,
    /// The height of the sea, even if all the ground is above it. See [`Land::sea`].
    pub sea_level: Option<f64>,
    /// The depth of lakes and rivers.
    pub water: Option<Field>,
    /// The roads and the other lines that steps have drawn.
    pub lines: Vec<Arc<Line>>,
    /// The recipe's sites, each at height 0.
    pub sites: Vec<Site>,
    /// How much of each point is covered by a road.
    pub road: Option<Field>,
    /// The materials that the recipe paints.
    paint: Paint,
    /// The objects of each `scatter` step, as it placed them.
    stands: Vec<Arc<Stand>>,
}

impl Land {
    /// Land that has any field as its ground, with no water and nothing on it.
    pub fn bare(world: &World, heights: &Field, extremes: [Fixed; 2]) -> Self {
        Self {
            executor: world.executor.fork(&world.executor.monitor),
            heights: heights.clone(),
            extremes,
            cell_size: world.cell_size(),
            climate: world.climate,
            sea_level: None,
            water: None,
            lines: Vec::new(),
            sites: Vec::new(),
            road: None,
            paint: Paint::default(),
            stands: Vec::new(),
        }
    }

    /// A world's land, with these heights as its ground.
    pub fn of(world: &World, heights: &Field, extremes: [Fixed; 2]) -> Self {
        let [road, water] = SEEN_FIELDS.map(|name| world.state.fields().get(name).cloned());
        Self {
            sea_level: world.shown_sea_level(),
            water,
            lines: world.state.terrain().lines().to_vec(),
            sites: world.unplaced_sites(),
            road,
            paint: world.state.terrain().paint().clone(),
            stands: world.state.terrain().stands().to_vec(),
            ..Self::bare(world, heights, extremes)
        }
    }

    /// The length of the grid's longer side.
    pub fn extent(&self) -> f64 {
        self.cell_size * self.heights.size.spans().max_element()
    }

    /// The sea level, if any ground is at or under it.
    pub fn sea(&self) -> Option<f64> {
        self.sea_level.filter(|level| Fixed::new(*level).0 >= self.extremes[0].0)
    }

    /// The climate's materials and the recipe's, with any road over them.
    pub async fn coats(&mut self) -> Result<Coats> {
        let mut paint = self.paint.clone();
        let paints_road = paint.materials().any(|material| &*material.name == ROAD);
        if !paints_road && let Some(road) = &self.road {
            let material = Material { name: ROAD.into(), mottle: 0.2, ..Material::default() };
            paint.over.push(&mut self.executor, material, Some(road), road.size).await?;
        }
        Coats::new(paint, self).await
    }

    /// The models of the roads' bridges.
    pub fn bridges(&self) -> Vec<Bridge> {
        bridges::of_lines(
            self.lines.iter().map(Arc::as_ref),
            self.cell_size as f32,
            self.extremes[0].to_f64() as f32,
        )
    }

    /// The objects of each `scatter` step, set on the ground, without those that are in water or on a road.
    pub async fn stands(&mut self) -> Result<Vec<Stand>> {
        let mut stands = Vec::new();
        for stand in &self.stands {
            let positions = &positions(&stand.objects, self.cell_size);
            let heights = probe(&mut self.executor, &self.heights, positions, Reading::Bilinear).await?;
            let is_land = |height: &i32| {
                self.sea_level.is_none_or(|level| Fixed(*height).to_f64() as f32 > level as f32)
            };
            let mut is_clear = Vec::from_iter(heights.iter().map(is_land));
            for field in self.water.iter().chain(&self.road) {
                let values = probe(&mut self.executor, field, positions, Reading::Highest).await?;
                for (is_clear, value) in is_clear.iter_mut().zip(values) {
                    *is_clear &= value <= 0;
                }
            }
            let mut objects = stand.objects.clone();
            for (object, height) in objects.iter_mut().zip(heights) {
                object.position[2] = Fixed(height).to_f64() as f32;
            }
            let mut is_clear = is_clear.into_iter();
            objects.retain(|_| is_clear.next() == Some(true));
            stands.push(Stand { species: stand.species.clone(), objects });
        }
        Ok(stands)
    }
}
