//! Which files an output will write, worked out before it is made.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Content, Options, atlas, sprites, terrain, tiled};
use crate::art::land::materials_of;
use crate::base::{Result, Size};
use crate::ops::ROAD;
use crate::ops::cover::material::Material;
use crate::ops::{Layer, WATER};
use crate::recipe::{Climate, Recipe};
use crate::world::{Plan, World};

/// The facts about a world that decide which files its outputs have.
pub struct Forecast {
    pub size: Size,
    /// The names of the materials that cover the ground, each once.
    pub materials: Vec<Arc<str>>,
    pub has_water: bool,
    /// The ids of the level's asteroids.
    asteroids: Vec<u32>,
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

/// A path that an output writes.
pub struct Written {
    pub path: PathBuf,
    /// Whether all outputs that share it write the same there, as `a.tmx` and `a.tmj` do in `a.tiles.png`.
    pub is_common: bool,
}

/// The files that [`write`](super::write) would write, or an error if it plainly cannot.
pub fn written(
    content: Content,
    path: &Path,
    forecast: &Forecast,
    options: &Options,
) -> Result<Vec<Written>> {
    let sprites_in =
        |folder: &Path| Vec::from_iter(forecast.asteroids.iter().map(|id| folder.join(sprites::name(id))));
    let beside = |layer| tiled::companion(layer, path, options);
    let (own, common) = match content {
        Content::Sprites => (Vec::new(), sprites_in(path)),
        Content::Atlas => (atlas::paths(path).into(), Vec::new()),
        Content::Layer(Layer::Cells) | Content::Lines | Content::Objects => (vec![path.into()], Vec::new()),
        Content::Layer(Layer::Dungeon) => (vec![path.into()], Vec::from_iter(beside(Layer::Dungeon))),
        Content::Layer(Layer::Level) => {
            (vec![path.into()], beside(Layer::Level).as_deref().map(sprites_in).unwrap_or_default())
        }
        _ => (terrain::paths(content, path, forecast, options)?, Vec::new()),
    };
    let own = own.into_iter().map(|path| Written { path, is_common: false });
    Ok(own.chain(common.into_iter().map(|path| Written { path, is_common: true })).collect())
}
