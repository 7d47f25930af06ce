//! The land's fields and objects for a scene, which are made again only when what they come from changes.

use std::sync::Arc;

use glam::DVec2;

use super::scene::{Ground, Upload};
use crate::art::bridges::Bridge;
use crate::art::land::Land;
use crate::base::{Fixed, Result};
use crate::compute::probe::{Reading, probe};
use crate::compute::{Executor, Field};
use crate::recipe::Climate;
use crate::terrain::objects::Stand;
use crate::world::World;

/// The materials that a user's textures stand for.
const TEXTURED: [&str; 3] = ["grass", "slope", "rock"];

#[derive(Default)]
pub struct LandScene {
    /// The ground as it is drawn, if there is any water on it.
    pub top: Option<Ground>,
    pub colour: Option<Ground>,
    pub shores: Option<Ground>,
    /// The weights of the textured materials.
    pub shares: Option<Ground>,
    pub stands: Arc<[Stand]>,
    pub bridges: Arc<[Bridge]>,
}

/// All that the land is made from. A stand is known by its address, and is kept so that no other has that.
#[derive(PartialEq)]
struct Sources {
    versions: Vec<u64>,
    stands: Vec<usize>,
    looks: String,
    numbers: ([Fixed; 2], Option<f64>, f64, Climate, bool),
}

#[derive(Default)]
pub struct LandCache {
    pub is_textured: bool,
    made_from: Option<(Sources, Vec<Arc<Stand>>)>,
    /// In the order of the scene's.
    fields: [Option<Field>; 4],
    uploads: [Upload; 4],
    stands: Arc<[Stand]>,
    bridges: Arc<[Bridge]>,
    /// The latest place asked for, and the height there.
    underfoot: Option<(DVec2, Fixed)>,
}

impl LandCache {
    async fn update(&mut self, world: &World, heights: &Field, extremes: [Fixed; 2]) -> Result<()> {
        let state = &world.state;
        let mut land = Land::of(world, heights, extremes);
        let seen = crate::art::land::SEEN_FIELDS.into_iter().filter_map(|name| state.fields().get(name));
        let sources = Sources {
            versions: seen
                .chain(&state.terrain().paint().opacities)
                .chain([heights])
                .map(Field::version)
                .collect(),
            stands: state.terrain().stands().iter().map(|stand| Arc::as_ptr(stand).addr()).collect(),
            looks: format!("{:?}", state.terrain().paint().materials),
            numbers: (extremes, land.sea_level, land.cell_size, land.climate, self.is_textured),
        };
        if self.made_from.as_ref().is_some_and(|(earlier, _)| *earlier == sources) {
            return Ok(());
        }
        *self = Self {
            is_textured: self.is_textured,
            uploads: std::mem::take(&mut self.uploads),
            ..Self::default()
        };
        // A step that was cancelled since must not stop this.
        land.executor = land.executor.fork(&Default::default());
        let coats = land.coats().await?;
        let textured = if self.is_textured { &TEXTURED[..] } else { &[] };
        self.fields = [
            land.drawn_top().await?,
            Some(coats.colour_without(&mut land.executor, textured).await?),
            land.shores().await?,
            if self.is_textured { Some(coats.shares(&mut land.executor, TEXTURED).await?) } else { None },
        ];
        self.stands = land.stands().await?.into();
        self.bridges = land.bridges().into();
        self.made_from = Some((sources, state.terrain().stands().to_vec()));
        Ok(())
    }

    /// `executor` is the renderer's.
    pub async fn scene(
        &mut self,
        executor: &mut Executor,
        world: &World,
        heights: &Field,
        extremes: [Fixed; 2],
    ) -> Result<LandScene> {
        self.update(world, heights, extremes).await?;
        let mut grounds = [None, None, None, None];
        for ((ground, upload), field) in grounds.iter_mut().zip(&mut self.uploads).zip(&self.fields) {
            *ground = upload.of(executor, field.as_ref()).await?;
        }
        let [top, colour, shores, shares] = grounds;
        Ok(LandScene {
            top,
            colour,
            shores,
            shares,
            stands: self.stands.clone(),
            bridges: self.bridges.clone(),
        })
    }

    /// The height of the latest scene's ground or water, at a place.
    pub async fn height_at(&mut self, world: &World, heights: &Field, place: DVec2) -> Result<Fixed> {
        if let Some((_, height)) = self.underfoot.filter(|(earlier, _)| *earlier == place) {
            return Ok(height);
        }
        let top = self.fields[0].as_ref().unwrap_or(heights);
        let executor = &mut world.executor.fork(&Default::default());
        let height = Fixed(probe(executor, top, &[place * top.size.spans()], Reading::Between).await?[0]);
        Ok(self.underfoot.insert((place, height)).1)
    }
}
