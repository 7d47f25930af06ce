//! What must be known of a world to list an output's files, which can be worked out before the recipe runs.

use std::sync::Arc;

use crate::art::land::materials_of;
use crate::base::Size;
use crate::ops::paint::{Material, Stacking};
use crate::ops::{ROAD, WATER};
use crate::recipe::{Climate, Recipe};
use crate::world::{Plan, World};

/// The facts about a world that decide which files its outputs have.
pub struct Forecast {
    pub size: Size,
    /// The names of the materials that cover the ground, each once.
    pub materials: Vec<Arc<str>>,
    /// Whether a step makes lakes or rivers.
    pub has_water: bool,
    /// Whether the recipe has a variable that is a place.
    pub has_sites: bool,
    /// The ids of the level's asteroids.
    pub asteroids: Vec<u32>,
}

impl Forecast {
    /// The forecast before a recipe runs. Its asteroids are not known yet, so only the first is expected.
    pub fn planned(recipe: &Recipe, plan: &Plan) -> Self {
        let painted = recipe.enabled_steps().filter_map(|step| step.get::<Material>()).cloned().collect();
        Self {
            has_sites: recipe.sites().next().is_some(),
            ..Self::new(plan, painted, recipe.climate, vec![0])
        }
    }

    /// The forecast for a world as it stands.
    pub fn of(world: &World) -> Self {
        let asteroids = world.level().iter().flat_map(|level| &level.asteroids).map(|body| body.id).collect();
        let painted = world.state.terrain().paint().materials().cloned().collect();
        let has_sites = !world.unplaced_sites().is_empty();
        Self { has_sites, ..Self::new(&world.plan, painted, world.climate, asteroids) }
    }

    /// The ground has its climate's materials as well as the `painted` ones, unless the first of those replaces them.
    fn new(plan: &Plan, painted: Vec<Material>, climate: Climate, asteroids: Vec<u32>) -> Self {
        let replaces_climate = painted.first().is_some_and(|first| first.stacking == Stacking::Replace);
        let automatic = if replaces_climate { Vec::new() } else { materials_of(climate) };
        let mut materials =
            Vec::from_iter(automatic.into_iter().chain(painted).map(|material| material.name));
        if plan.status(ROAD).is_some() {
            materials.push(ROAD.into());
        }
        materials.sort();
        materials.dedup();
        Self {
            size: plan.size,
            materials,
            has_water: plan.status(WATER).is_some(),
            has_sites: false,
            asteroids,
        }
    }
}
