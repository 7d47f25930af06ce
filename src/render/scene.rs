//! All that a frame shows, gathered from a world. The passes read this and nothing else.

use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};

use super::cells::CellScene;
use super::land::{LandCache, LandScene};
use super::measurement::Measurement;
use super::terrain::QUADS;
use super::{CellRelief, Framing, Overlay, View};
use crate::art::{Sprite, SpriteCache};
use crate::automata::Automaton;
use crate::base::{Fixed, Format, Monitor, Result, Size, refuse};
use crate::compute::gpu::Plane;
use crate::compute::measure::{Extremes, Population};
use crate::compute::{Backend, Executor, Field, Gpu};
use crate::dungeon::Dungeon;
use crate::ops::playback::Playback;
use crate::ops::{CELLS, HEIGHT, Layer};
use crate::recipe::Climate;
use crate::world::{FieldStatus, World};

/// The population is counted no faster than it can be read.
const COUNT_INTERVAL: Duration = Duration::from_millis(100);
/// Beyond this many pixels a unit, asteroids are painted at twice the resolution.
const FINE_SPRITES: f32 = 1.25;

/// What the viewer shows besides the world, or in its place.
#[derive(Default)]
pub struct Guides<'a> {
    /// Shown in place of the finished level or dungeon.
    pub playback: Option<&'a Playback>,
    /// Taken as the layer that changed last.
    pub subject: Option<Layer>,
    pub overlay: Option<Overlay<&'a Field>>,
    /// The grid that the world is a preview of.
    pub full_size: Option<Size>,
    /// Whether the camera should stay as the ground rises and falls.
    pub holds_framing: bool,
}

pub struct Scene {
    pub view: View,
    pub pixels: [u32; 2],
    /// The layer that the view frames.
    pub subject: Layer,
    pub size: Size,
    pub full_size: Size,
    pub cell_size: f64,
    pub sea_level: Option<f64>,
    pub climate: Climate,
    pub ground: Option<Ground>,
    /// In place of the ground, for cells that it cannot show.
    pub cells: Option<CellScene>,
    pub land: LandScene,
    /// Whether the user has given textures.
    pub is_textured: bool,
    /// The height of the ground or the water where the camera stands.
    pub underfoot: Fixed,
    pub overlay: Option<Overlay<Ground>>,
    /// Of an overlay in false colour.
    pub overlay_range: Option<[Fixed; 2]>,
    /// The lowest and highest ground, which on a GPU arrive a frame or two late.
    pub extremes: [Fixed; 2],
    pub extremes_are_current: bool,
    /// Those that the camera frames.
    pub framed: [Fixed; 2],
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
    /// The ground and the overlay.
    uploads: [Upload; 2],
    /// The grid's share of cells that are in tiles, by their version.
    window: Option<(u64, Field)>,
    pub land: LandCache,
    framed: Option<[Fixed; 2]>,
    overlay_range: Measurement<Extremes>,
    sprites: SpriteCache,
    extremes: Measurement<Extremes>,
    population: Measurement<Population>,
}

impl SceneBuilder {
    pub fn new(level_ground: Plane) -> Result<Self> {
        let backend = &Backend::Gpu(Gpu::clone(&level_ground.gpu));
        Ok(Self {
            executor: Executor::new(backend, &Monitor::default())?,
            level_ground,
            uploads: Default::default(),
            window: None,
            land: LandCache::default(),
            framed: None,
            overlay_range: Measurement::new(Extremes, Duration::ZERO),
            sprites: SpriteCache::new(backend)?,
            extremes: Measurement::new(Extremes, Duration::ZERO),
            population: Measurement::new(Population, COUNT_INTERVAL),
        })
    }

    /// Whether a later scene would have newer figures for this world.
    pub fn is_measuring(&self, world: &World, guides: &Guides) -> bool {
        !self.overlay_range.is_of(guides.overlay.and_then(Overlay::measured))
            || !self.extremes.is_of(stored_heights(world))
            || !self.population.is_of(cells_on_grid(world))
    }

    /// A recent generation, and its population.
    pub fn population(&self, world: &World) -> (u64, u64) {
        let counted = self.population.latest.map_or((0, 0), |count| (count.generation, count.value));
        world.state.automata().board().map_or(counted, |board| (world.generation(), board.population()))
    }

    /// The cells as plain ground, or else as a scene of their own.
    async fn cells(
        &mut self,
        world: &World,
        view: &View,
        pixels: [u32; 2],
    ) -> Result<(Option<Ground>, Option<CellScene>)> {
        let state = &world.state;
        let Automaton { rule, topology } = &state.automata().history().latest;
        let has_states =
            !rule.is_plain() || state.automata().board().is_some_and(|board| board.layout.planes > 1);
        let is_own_scene =
            view.flat && (view.fade || has_states || rule.is_hexagonal || topology.is_unbounded());
        let field = match state.automata().board() {
            Some(board) if is_own_scene => Some(board.pool()),
            Some(board) => {
                let version = board.pool().version();
                if self.window.as_ref().is_none_or(|(of, field)| *of != version || field.size != state.size())
                {
                    let executor = &mut world.executor.fork(&Monitor::default());
                    self.window = Some((version, board.window(executor, state.size()).await?));
                }
                self.window.as_ref().map(|(_, field)| field)
            }
            None => state.fields().get(CELLS),
        };
        Ok(match self.uploads[0].of(&mut self.executor, field).await? {
            Some(Ground { plane, version: Some(version), .. })
                if is_own_scene && plane.fits_one_binding() =>
            {
                let view =
                    View { centre: if topology.is_unbounded() { view.centre } else { [0.0; 2] }, ..*view };
                let framing = Framing::new(&view, state.size(), pixels, rule.is_hexagonal);
                (None, Some(CellScene::new(state, plane, version, framing)))
            }
            Some(Ground { cells: false, .. }) => {
                refuse!("the cells are too many for {} to draw", self.level_ground.gpu.name())
            }
            ground => (ground, None),
        })
    }

    /// Waits for the ranges of the heights and of the overlay, as a picture must.
    pub async fn measure(&mut self, world: &World, guides: &Guides<'_>) -> Result<()> {
        self.overlay_range.update(world, guides.overlay.and_then(Overlay::measured), true).await?;
        self.extremes.update(world, stored_heights(world), true).await
    }

    /// An asteroid that is new is read back, and waited for.
    pub async fn build(
        &mut self,
        world: &World,
        view: &View,
        pixels: [u32; 2],
        guides: &Guides<'_>,
    ) -> Result<Scene> {
        let playback = guides.playback;
        if world.backend().gpu().is_some_and(|gpu| gpu.device != self.level_ground.gpu.device) {
            refuse!("the world and the renderer are on different GPUs");
        }
        let heights = stored_heights(world);
        self.extremes.update(world, heights, false).await?;
        self.population.update(world, cells_on_grid(world), false).await?;
        let mirrors = world.plan.status(HEIGHT) == Some(&FieldStatus::Mirror);
        // The flat view shows whichever layer changed last. A dungeon stands alone, and a level is always flat.
        let subject = match guides.subject.or(world.plan.changed.last().copied()) {
            Some(layer) if layer != Layer::Height && (view.flat || layer != Layer::Cells) => layer,
            _ if mirrors && guides.overlay.is_none() => Layer::Cells,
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
        let extremes = self.extremes.latest.map_or(unmeasured, |latest| latest.value);
        self.framed.take_if(|_| !guides.holds_framing);
        self.overlay_range.update(world, guides.overlay.and_then(Overlay::measured), false).await?;
        let overlay = guides.overlay.filter(|_| subject == Layer::Height);
        let mut land = LandScene::default();
        let mut underfoot = extremes[1];
        if let Some(heights) = heights.filter(|_| subject == Layer::Height) {
            land = self.land.scene(&mut self.executor, world, heights, extremes).await?;
            if let Some([x, y, _]) = view.camera.stand {
                underfoot = self.land.height_at(world, heights, Vec2::new(x, y).as_dvec2()).await?;
            }
        }
        // Water would hide part of a field in false colour.
        let shows_water = overlay.and_then(Overlay::measured).is_none();
        land.shores.take_if(|_| !shows_water);
        let level_ground =
            Ground { plane: self.level_ground.clone(), size: world.size(), cells: false, version: None };
        let (cells_ground, cells) =
            if subject == Layer::Cells { self.cells(world, view, pixels).await? } else { (None, None) };
        self.window.take_if(|_| world.state.automata().board().is_none());
        let Self { executor, uploads: [for_ground, for_overlay], .. } = self;
        let overlaid = for_overlay.of(executor, overlay.map(|overlay| *overlay.field())).await?;
        let (sea_level, cell_size) = if subject == Layer::Cells {
            let relief = CellRelief::new(world.sea_level, world.cell_size());
            (Some(relief.sea_level), relief.cell_size)
        } else {
            (world.shown_sea_level().filter(|_| shows_water), world.cell_size())
        };
        Ok(Scene {
            view: View { flat, partition: view.partition || replayed.is_some(), ..*view },
            pixels,
            subject,
            size: world.size(),
            full_size: guides.full_size.unwrap_or(world.size()),
            cell_size,
            sea_level,
            climate: world.climate,
            ground: match subject {
                Layer::Height if shows_water && land.top.is_some() => land.top.take(),
                Layer::Height => for_ground.of(executor, heights).await?.or(Some(level_ground)),
                Layer::Cells => cells_ground.or(cells.is_none().then_some(level_ground)),
                Layer::Dungeon | Layer::Level => None,
            },
            cells,
            land,
            is_textured: self.land.is_textured,
            underfoot,
            overlay: overlay.zip(overlaid).map(|(overlay, field)| overlay.with(field)),
            overlay_range: self.overlay_range.latest.map(|latest| latest.value),
            extremes,
            framed: *self.framed.get_or_insert(extremes),
            extremes_are_current: self.extremes.is_of(heights),
            dungeon: replayed.or(world.floor(view.floor)).filter(|_| subject == Layer::Dungeon).cloned(),
            level_extent,
            sprites,
        })
    }
}

/// A CPU world's field on the GPU, by its version there.
#[derive(Default)]
pub struct Upload(Option<(u64, Field)>);

impl Upload {
    /// A field on the GPU is drawn in place, and one on the CPU is uploaded.
    pub async fn of(&mut self, executor: &mut Executor, field: Option<&Field>) -> Result<Option<Ground>> {
        let stale = self.0.take_if(|(uploaded, _)| Some(*uploaded) != field.map(Field::version));
        stale.into_iter().for_each(|(_, field)| executor.recycle(field));
        let Some(field) = field else { return Ok(None) };
        if let (None, Some(grid)) = (&self.0, field.grid()) {
            self.0 = Some((field.version(), executor.upload("ground", grid).await?));
        }
        let plane =
            self.0.as_ref().map_or(field, |(_, field)| field).plane().expect("it is on the GPU").clone();
        Ok(Some(Ground {
            plane,
            size: field.size,
            cells: field.format == Format::Bits,
            version: Some(field.version()),
        }))
    }
}

fn stored_heights(world: &World) -> Option<&Field> {
    world.state.fields().get(HEIGHT).filter(|_| world.plan.status(HEIGHT) == Some(&FieldStatus::Stored))
}

fn cells_on_grid(world: &World) -> Option<&Field> {
    world.state.fields().get(CELLS).filter(|_| world.state.automata().board().is_none())
}
