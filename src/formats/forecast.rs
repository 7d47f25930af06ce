//! What must be known of a world to list an output's files, which can be worked out before the recipe runs.

use std::sync::Arc;

use crate::art::land::materials_of;
use crate::base::Size;
use crate::ops::paint::Material;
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
    /// The ids of the level's asteroids.
    pub asteroids: Vec<u32>,
}

impl Forecast {
    /// The forecast before a recipe runs. Its asteroids are not known yet, so only the first is expected.
    pub fn planned(recipe: &Recipe, plan: &Plan) -> Self {
        let painted = recipe.enabled_steps().filter_map(|step| step.get::<Material>()).cloned().collect();
        Self::new(plan, painted, recipe.climate, vec![0])
    }

    /// The forecast for a world as it stands.
    pub fn of(world: &World) -> Self {
        let asteroids = world.level().iter().flat_map(|level| &level.asteroids).map(|body| body.id).collect();
        Self::new(&world.plan, world.state.terrain().paint().materials.clone(), world.climate, asteroids)
    }

    /// With no `painted` materials, the ground is covered by those of its climate.
    fn new(plan: &Plan, painted: Vec<Material>, climate: Climate, asteroids: Vec<u32>) -> Self {
        let covering = if painted.is_empty() { materials_of(climate) } else { painted };
        let mut materials = Vec::from_iter(covering.into_iter().map(|material| material.name));
        if plan.status(ROAD).is_some() {
            materials.push(ROAD.into());
        }
        materials.sort();
        materials.dedup();
        Self { size: plan.size, materials, has_water: plan.status(WATER).is_some(), asteroids }
    }
}
