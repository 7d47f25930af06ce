//! All that a frame shows, gathered from a world. The passes read this and nothing else.

use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};
use web_time::Instant;

use super::View;
use super::terrain::QUADS;
use crate::art::{Sprite, SpriteCache};
use crate::base::{Fixed, Format, Monitor, Result, Size, refuse};
use crate::compute::gpu::Plane;
use crate::compute::measure::{Extremes, Population};
use crate::compute::{Backend, Executor, Field, Gpu, Pending, Reduction};
use crate::model::dungeon::Dungeon;
use crate::model::playback::Playback;
use crate::ops::{CELLS, HEIGHT, Layer};
use crate::recipe::Climate;
use crate::world::{Held, World};

/// Between the sea floor and the land of heights that began as cells.
const CELLS_SEA_LEVEL: f64 = 0.4;
/// The population is counted no faster than it can be read.
const COUNT_INTERVAL: Duration = Duration::from_millis(100);
/// Beyond this many pixels a unit, asteroids are painted at twice the resolution.
const FINE_SPRITES: f32 = 1.25;

pub struct Scene {
    pub view: View,
    pub pixels: [u32; 2],
    /// The layer that the view frames.
    pub subject: Layer,
    pub size: Size,
    pub cell_size: f64,
    pub sea_level: Option<f64>,
    pub climate: Climate,
    pub ground: Option<Ground>,
    /// The lowest and highest ground, which on a GPU arrive a frame or two late.
    pub extremes: [Fixed; 2],
    pub extremes_are_current: bool,
    pub dungeon: Option<Arc<Dungeon>>,
    pub level_extent: Vec2,
    pub sprites: Vec<Sprite>,
}

/// The field that the ground is drawn from. It holds no share of it, which would make the next step copy it.
pub struct Ground {
    pub plane: Plane,
    pub size: Size,
    pub cells: bool,
    /// `None` for level ground.
    pub version: Option<u64>,
}

impl Ground {
    /// Rows in each band that is drawn with one binding: a power of two, and at least a patch.
    pub fn band_rows(&self, halo: u32) -> Result<u32> {
        if self.plane.fits_one_binding() {
            return Ok(self.size.width.max(self.size.height).next_power_of_two().max(QUADS));
        }
        match self.plane.window_rows(halo)? {
            rows @ QUADS.. => Ok(1 << rows.ilog2()),
            _ => refuse!("size {} is too wide for {} to draw", self.size, self.plane.gpu.name()),
        }
    }
}

/// Makes scenes, and keeps what it can from one to the next.
pub struct SceneBuilder {
    executor: Executor,
    /// Zero heights, for ground that no step has stored.
    level_ground: Plane,
    /// A CPU world's field, by its version there.
    uploaded: Option<(u64, Field)>,
    sprites: SpriteCache,
    extremes: Measurement<Extremes>,
    pub population: Measurement<Population>,
}

impl SceneBuilder {
    pub fn new(level_ground: Plane) -> Result<Self> {
        let backend = &Backend::Gpu(Gpu::clone(&level_ground.gpu));
        Ok(Self {
            executor: Executor::new(backend, &Monitor::default())?,
            level_ground,
            uploaded: None,
            sprites: SpriteCache::new(backend)?,
            extremes: Measurement::new(Extremes, Duration::ZERO),
            population: Measurement::new(Population, COUNT_INTERVAL),
        })
    }

    /// Whether a later scene would have newer figures for this world.
    pub fn is_measuring(&self, world: &World) -> bool {
        !self.extremes.is_of(stored_heights(world)) || !self.population.is_of(world.state.fields.get(CELLS))
    }

    /// Waits for the range of the heights, as a picture must.
    pub async fn measure(&mut self, world: &World) -> Result<()> {
        self.extremes.update(world, stored_heights(world), true).await
    }

    /// Shows `playback` in place of the finished level or dungeon. An asteroid that is new is read back, and waited for.
    pub async fn build(
        &mut self,
        world: &World,
        view: &View,
        pixels: [u32; 2],
        playback: Option<&Playback>,
    ) -> Result<Scene> {
        if world.backend().gpu().is_some_and(|gpu| gpu.device != self.level_ground.gpu.device) {
            refuse!("the world and the renderer are on different GPUs");
        }
        let heights = stored_heights(world);
        let cells = world.state.fields.get(CELLS);
        self.extremes.update(world, heights, false).await?;
        self.population.update(world, cells, false).await?;
        let mirrors = world.plan.held(HEIGHT) == Some(&Held::Mirror);
        // The flat view shows whichever layer changed last, and a level is always flat.
        let subject = match world.plan.changed.last() {
            Some(layer) if view.flat || *layer == Layer::Level => *layer,
            _ if mirrors => Layer::Cells,
            _ => Layer::Height,
        };
        let replayed = playback.and_then(Playback::dungeon);
        let flat = view.flat || subject == Layer::Level;
        let level_extent = world.level().map_or(Vec2::ONE, |level| level.extent().as_vec2());
        let mut sprites = Vec::new();
        if let Some(level) = world.level().filter(|_| subject == Layer::Level) {
            let scale = view.camera.over_level(level_extent, UVec2::from(pixels).as_vec2()).focal_length;
            let level = playback.and_then(Playback::level).unwrap_or(level);
            let flashes = playback.map_or(&[][..], |playback| &playback.flashes);
            let pitch = if scale > FINE_SPRITES { 0.5 } else { 1.0 };
            sprites = self.sprites.sprites(level, flashes, pitch).await?;
        }
        let unmeasured = [Fixed(0), if mirrors { Fixed::ONE } else { Fixed(0) }];
        Ok(Scene {
            view: View { flat, partition: view.partition || replayed.is_some(), ..*view },
            pixels,
            subject,
            size: world.size(),
            cell_size: world.state.cell_size,
            sea_level: world.sea_level.or(world.plan.from_cells.then_some(CELLS_SEA_LEVEL)),
            climate: world.climate,
            ground: match subject {
                Layer::Height => Some(self.ground(world.size(), heights).await?),
                Layer::Cells => Some(self.ground(world.size(), cells).await?),
                Layer::Dungeon | Layer::Level => None,
            },
            extremes: self.extremes.latest.map_or(unmeasured, |latest| latest.value),
            extremes_are_current: self.extremes.is_of(heights),
            dungeon: replayed.or(world.state.dungeon.as_ref()).cloned(),
            level_extent,
            sprites,
        })
    }

    /// A field on the GPU is drawn in place, and one on the CPU is uploaded.
    async fn ground(&mut self, size: Size, field: Option<&Field>) -> Result<Ground> {
        let version = field.map(Field::version);
        let stale = self.uploaded.take_if(|(uploaded, _)| Some(*uploaded) != version);
        stale.into_iter().for_each(|(_, field)| self.executor.recycle(field));
        if let (None, Some(grid), Some(version)) = (&self.uploaded, field.and_then(Field::grid), version) {
            self.uploaded = Some((version, self.executor.upload("ground", grid).await?));
        }
        let on_gpu = self.uploaded.as_ref().map(|(_, field)| field).or(field).and_then(Field::plane);
        let cells = field.is_some_and(|field| field.format == Format::Bits);
        Ok(Ground { plane: on_gpu.unwrap_or(&self.level_ground).clone(), size, cells, version })
    }
}

fn stored_heights(world: &World) -> Option<&Field> {
    world.state.fields.get(HEIGHT).filter(|_| world.plan.held(HEIGHT) == Some(&Held::Stored))
}

/// A reduction of a field that keeps changing, which is never waited for unless asked.
pub struct Measurement<R: Reduction> {
    kernel: R,
    interval: Duration,
    asked: Option<Instant>,
    pending: Option<Measured<Pending<R>>>,
    pub latest: Option<Measured<R::Value>>,
}

#[derive(Clone, Copy)]
pub struct Measured<T> {
    version: u64,
    pub generation: u64,
    pub value: T,
}

impl<R: Reduction> Measurement<R> {
    fn new(kernel: R, interval: Duration) -> Self {
        Self { kernel, interval, asked: None, pending: None, latest: None }
    }

    fn is_of(&self, field: Option<&Field>) -> bool {
        self.latest.as_ref().map(|latest| latest.version) == field.map(Field::version)
    }

    async fn update(&mut self, world: &World, field: Option<&Field>, wait: bool) -> Result<()> {
        self.pending.take_if(|_| wait || field.is_none());
        self.latest.take_if(|_| field.is_none());
        let is_due = wait || self.asked.is_none_or(|asked| asked.elapsed() >= self.interval);
        if let Some(stale) = field.filter(|_| is_due && self.pending.is_none() && !self.is_of(field)) {
            let value = world.executor.start_reducing(&self.kernel, &[stale]).await?;
            self.pending = Some(Measured { version: stale.version(), generation: world.generation(), value });
            self.asked = Some(Instant::now());
        }
        if let Some(Measured { version, generation, ref value }) = self.pending
            && let Some(value) = if wait { Some(value.wait().await?) } else { value.poll()? }
        {
            self.latest = Some(Measured { version, generation, value });
            self.pending = None;
        }
        Ok(())
    }
}
