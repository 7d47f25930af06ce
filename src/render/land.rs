//! The land's fields and objects for a scene, which are made again only when what they come from changes.

use std::sync::Arc;

use glam::DVec2;

use super::gpu_field::{GpuField, Upload};
use crate::art::bridges::Bridge;
use crate::art::land::{Land, SEEN_FIELDS};
use crate::base::{Fixed, Result};
use crate::compute::probe::{Reading, probe};
use crate::compute::{Executor, Field};
use crate::recipe::Climate;
use crate::terrain::objects::Stand;
use crate::world::World;

/// The materials that a user's textures stand for.
const TEXTURED: [&str; 3] = ["grass", "slope", "rock"];

/// What a scene shows on the ground.
#[derive(Default)]
pub struct LandScene {
    /// The height of the ground or of the water over it. It is `None` if the land has no water.
    pub top: Option<GpuField>,
    /// The ground's colour. Materials that are drawn with a user's textures are black in it.
    pub colour: Option<GpuField>,
    /// The depth of lakes and rivers, which is negative on their banks.
    pub shores: Option<GpuField>,
    /// The weights of the materials that are drawn with a user's textures.
    pub texture_weights: Option<GpuField>,
    /// The objects of each `scatter` step.
    pub stands: Arc<[Stand]>,
    pub bridges: Arc<[Bridge]>,
}

/// All that the land is made from.
#[derive(PartialEq)]
struct Sources {
    field_versions: Vec<u64>,
    /// A stand never changes, so its address stands for its contents.
    stand_addresses: Vec<usize>,
    /// The materials, as text that can be compared.
    materials: String,
    extremes: [Fixed; 2],
    sea_level: Option<f64>,
    cell_size: f64,
    climate: Climate,
    is_textured: bool,
}

/// A field that was made for drawing, with its copy on the GPU if the world is on the CPU.
#[derive(Default)]
struct CachedField {
    field: Option<Field>,
    upload: Upload,
}

impl CachedField {
    async fn on_gpu(&mut self, executor: &mut Executor) -> Result<Option<GpuField>> {
        self.upload.of(executor, self.field.as_ref()).await
    }
}

/// Keeps the parts of a [`LandScene`] from one frame to the next.
#[derive(Default)]
pub struct LandCache {
    /// Whether the user has given textures.
    pub is_textured: bool,
    /// The sources of what is kept. Their stands are held too, so that no other stand can take one's address.
    made_from: Option<(Sources, Vec<Arc<Stand>>)>,
    top: CachedField,
    colour: CachedField,
    shores: CachedField,
    texture_weights: CachedField,
    stands: Arc<[Stand]>,
    bridges: Arc<[Bridge]>,
    /// The latest place that [`LandCache::height_at`] was asked for, and the height there.
    underfoot: Option<(DVec2, Fixed)>,
}

impl LandCache {
    /// Makes the fields and the objects again, if their sources have changed.
    async fn update(&mut self, world: &World, heights: &Field, extremes: [Fixed; 2]) -> Result<()> {
        let terrain = world.state.terrain();
        let mut land = Land::of(world, heights, extremes);
        let seen = SEEN_FIELDS.into_iter().filter_map(|name| world.state.fields().get(name));
        let sources = Sources {
            field_versions: seen
                .chain(terrain.paint().opacities())
                .chain([heights])
                .map(Field::version)
                .collect(),
            stand_addresses: terrain.stands().iter().map(|stand| Arc::as_ptr(stand).addr()).collect(),
            materials: format!("{:?}", Vec::from_iter(terrain.paint().materials())),
            extremes,
            sea_level: land.sea_level,
            cell_size: land.cell_size,
            climate: land.climate,
            is_textured: self.is_textured,
        };
        if self.made_from.as_ref().is_some_and(|(earlier, _)| *earlier == sources) {
            return Ok(());
        }
        self.clear();
        // The fork has a monitor of its own, so a step that was cancelled earlier does not stop this.
        land.executor = land.executor.fork(&Default::default());
        let coats = land.coats().await?;
        let textured = if self.is_textured { &TEXTURED[..] } else { &[] };
        self.top.field = land.drawn_top().await?;
        self.colour.field = Some(coats.colour_without(&mut land.executor, textured).await?);
        self.shores.field = land.shores().await?;
        if self.is_textured {
            self.texture_weights.field = Some(coats.three_weights(&mut land.executor, TEXTURED).await?);
        }
        self.stands = land.stands().await?.into();
        self.bridges = land.bridges().into();
        self.made_from = Some((sources, terrain.stands().to_vec()));
        Ok(())
    }

    /// Forgets all that was made, so that its memory is free before the new fields take theirs.
    fn clear(&mut self) {
        for cached in [&mut self.top, &mut self.colour, &mut self.shores, &mut self.texture_weights] {
            cached.field = None;
        }
        self.made_from = None;
        self.stands = Arc::default();
        self.bridges = Arc::default();
        self.underfoot = None;
    }

    /// What is on the world's ground. `executor` is the renderer's, and uploads the fields of a world on the CPU.
    pub async fn scene(
        &mut self,
        executor: &mut Executor,
        world: &World,
        heights: &Field,
        extremes: [Fixed; 2],
    ) -> Result<LandScene> {
        self.update(world, heights, extremes).await?;
        Ok(LandScene {
            top: self.top.on_gpu(executor).await?,
            colour: self.colour.on_gpu(executor).await?,
            shores: self.shores.on_gpu(executor).await?,
            texture_weights: self.texture_weights.on_gpu(executor).await?,
            stands: self.stands.clone(),
            bridges: self.bridges.clone(),
        })
    }

    /// The height of the latest scene's ground or water. `place` is east and south, as fractions of the grid.
    pub async fn height_at(&mut self, world: &World, heights: &Field, place: DVec2) -> Result<Fixed> {
        if let Some((earlier, height)) = self.underfoot
            && earlier == place
        {
            return Ok(height);
        }
        let top = self.top.field.as_ref().unwrap_or(heights);
        let executor = &mut world.executor.fork(&Default::default());
        let height = Fixed(probe(executor, top, &[place * top.size.spans()], Reading::Bilinear).await?[0]);
        self.underfoot = Some((place, height));
        Ok(height)
    }
}
