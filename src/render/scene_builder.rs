//! Gathers a [`Scene`] from a world, and keeps what it can from one frame to the next.

use std::time::Duration;

use glam::{UVec2, Vec2};

use super::View;
use super::cell_relief::CellRelief;
use super::cell_scene::CellScene;
use super::framing::CellFraming;
use super::gpu_field::{GpuField, Upload};
use super::land::{LandCache, LandScene};
use super::measurement::{Measurement, Waiting};
use super::overlay::Overlay;
use super::scene::Scene;
use crate::art::{Sprite, SpriteCache};
use crate::automata::Automaton;
use crate::base::{Fixed, Monitor, Result, Size, refuse};
use crate::compute::gpu::GpuGrid;
use crate::compute::measure::{Extremes, Population};
use crate::compute::{Backend, Executor, Field, Gpu};
use crate::ops::playback::Playback;
use crate::ops::{CELLS, HEIGHT, Layer};
use crate::world::{FieldStatus, World};

/// The least time between two counts of the population. A person cannot read the figure any faster.
const COUNT_INTERVAL: Duration = Duration::from_millis(100);
/// Beyond this many pixels a unit, asteroids are painted at twice the resolution.
const FINE_SPRITES: f32 = 1.25;

/// What the viewer shows besides the world, or in its place.
#[derive(Default)]
pub struct Guides<'a> {
    /// A replay, which is shown in place of the finished level or dungeon.
    pub playback: Option<&'a Playback>,
    /// The layer to show in place of the one that changed last.
    pub subject: Option<Layer>,
    /// A field to lay over the ground.
    pub overlay: Option<Overlay<&'a Field>>,
    /// The size of the grid that the world is a preview of.
    pub full_size: Option<Size>,
    /// Whether the camera should stay still as the ground rises and falls.
    pub holds_framing: bool,
}

/// The ways in which a world's cells can be drawn.
enum DrawnCells {
    /// Live cells are drawn as raised ground. It is `None` if the world has no cells.
    AsGround(Option<GpuField>),
    /// Cells with states, ages, hexagons or no border are drawn flat, by a pass of their own.
    AsOwnScene(Box<CellScene>),
}

/// Makes scenes, and keeps what it can from one to the next.
pub struct SceneBuilder {
    executor: Executor,
    /// Zero heights, for ground that no step has stored.
    level_ground: GpuGrid,
    ground_upload: Upload,
    overlay_upload: Upload,
    /// For cells that are kept in tiles: the tiles' version, and a copy of those cells that lie within the grid.
    cells_in_grid: Option<(u64, Field)>,
    pub land: LandCache,
    /// The lowest and the highest ground that the camera frames.
    framed_extremes: Option<[Fixed; 2]>,
    overlay_range: Measurement<Extremes>,
    sprites: SpriteCache,
    extremes: Measurement<Extremes>,
    population: Measurement<Population>,
}

impl SceneBuilder {
    /// A builder for the GPU that holds `level_ground`, which is a GPU grid of zeros.
    pub fn new(level_ground: GpuGrid) -> Result<Self> {
        let backend = &Backend::Gpu(Gpu::clone(&level_ground.gpu));
        Ok(Self {
            executor: Executor::new(backend, &Monitor::default())?,
            level_ground,
            ground_upload: Upload::default(),
            overlay_upload: Upload::default(),
            cells_in_grid: None,
            land: LandCache::default(),
            framed_extremes: None,
            overlay_range: Measurement::new(Extremes, Duration::ZERO),
            sprites: SpriteCache::new(backend)?,
            extremes: Measurement::new(Extremes, Duration::ZERO),
            population: Measurement::new(Population, COUNT_INTERVAL),
        })
    }

    /// Whether a later scene would have newer figures for this world.
    pub fn is_measuring(&self, world: &World, guides: &Guides) -> bool {
        !self.overlay_range.is_current_for(guides.overlay.and_then(Overlay::measured))
            || !self.extremes.is_current_for(stored_heights(world))
            || !self.population.is_current_for(cells_on_grid(world))
    }

    /// The number of a recent generation, and how many cells were alive in it.
    pub fn population(&self, world: &World) -> (u64, u64) {
        if let Some(board) = world.state.automata().board() {
            return (world.generation(), board.population());
        }
        self.population.latest.map_or((0, 0), |count| (count.generation, count.value))
    }

    /// Chooses how the world's cells are drawn, and makes them ready for that.
    async fn cells(&mut self, world: &World, view: &View, pixels: [u32; 2]) -> Result<DrawnCells> {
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
                if self
                    .cells_in_grid
                    .as_ref()
                    .is_none_or(|(copied, field)| *copied != version || field.size != state.size())
                {
                    let executor = &mut world.executor.fork(&Monitor::default());
                    self.cells_in_grid = Some((version, board.window(executor, state.size()).await?));
                }
                self.cells_in_grid.as_ref().map(|(_, field)| field)
            }
            None => state.fields().get(CELLS),
        };
        Ok(match self.ground_upload.of(&mut self.executor, field).await? {
            Some(GpuField { gpu_grid, version: Some(version), .. })
                if is_own_scene && gpu_grid.fits_one_binding() =>
            {
                let view =
                    View { centre: if topology.is_unbounded() { view.centre } else { [0.0; 2] }, ..*view };
                let framing = CellFraming::new(&view, state.size(), pixels, rule.is_hexagonal);
                DrawnCells::AsOwnScene(Box::new(CellScene::new(state, gpu_grid, version, framing)))
            }
            Some(GpuField { is_cells: false, .. }) => {
                refuse!(OverLimit: "the cells are too many for {} to draw", self.level_ground.gpu.name())
            }
            ground => DrawnCells::AsGround(ground),
        })
    }

    /// Waits until the ranges of the heights and of the overlay are known. A single picture needs that, since no
    /// later frame will correct it.
    pub async fn measure(&mut self, world: &World, guides: &Guides<'_>) -> Result<()> {
        self.overlay_range.update(world, guides.overlay.and_then(Overlay::measured), Waiting::Wait).await?;
        self.extremes.update(world, stored_heights(world), Waiting::Wait).await
    }

    /// The sprites of the world's asteroid level, or of a replay's. There are none if the world has no level.
    async fn level_sprites(
        &mut self,
        world: &World,
        view: &View,
        pixels: [u32; 2],
        playback: Option<&Playback>,
    ) -> Result<Vec<Sprite>> {
        let Some(finished) = world.level() else { return Ok(Vec::new()) };
        let projection = view.camera.over_level(finished.extent().as_vec2(), UVec2::from(pixels).as_vec2());
        let units_per_texel = if projection.focal_length > FINE_SPRITES { 0.5 } else { 1.0 };
        let level = playback.and_then(Playback::level).unwrap_or(finished);
        let flashes = playback.map_or(&[][..], |playback| &playback.flashes);
        self.sprites.sprites(level, flashes, units_per_texel).await
    }

    /// The scene of a world, for a picture of this size. It does not wait for measurements, but it does wait for the
    /// texture of an asteroid that is new.
    pub async fn build(
        &mut self,
        world: &World,
        view: &View,
        pixels: [u32; 2],
        guides: &Guides<'_>,
    ) -> Result<Scene> {
        if world.backend().gpu().is_some_and(|gpu| gpu.device != self.level_ground.gpu.device) {
            refuse!("the world and the renderer are on different GPUs");
        }
        let heights = stored_heights(world);
        self.extremes.update(world, heights, Waiting::Poll).await?;
        self.population.update(world, cells_on_grid(world), Waiting::Poll).await?;
        let subject = subject_of(world, view, guides);
        let mut sprites = Vec::new();
        if subject == Layer::Level {
            sprites = self.level_sprites(world, view, pixels, guides.playback).await?;
        }
        let unmeasured = [Fixed(0), if heights_mirror_cells(world) { Fixed::ONE } else { Fixed(0) }];
        let extremes = self.extremes.latest.map_or(unmeasured, |latest| latest.value);
        if !guides.holds_framing {
            self.framed_extremes = None;
        }

        self.overlay_range.update(world, guides.overlay.and_then(Overlay::measured), Waiting::Poll).await?;
        let overlay = if subject == Layer::Height { guides.overlay } else { None };
        let mut land = LandScene::default();
        let mut underfoot = extremes[1];
        if subject == Layer::Height
            && let Some(heights) = heights
        {
            land = self.land.scene(&mut self.executor, world, heights, extremes).await?;
            if let Some([x, y, _]) = view.camera.stand {
                underfoot = self.land.height_at(world, heights, Vec2::new(x, y).as_dvec2()).await?;
            }
        }
        if view.hillshade {
            land.stands = Default::default();
            land.bridges = Default::default();
        }
        let mut sea_level = world.shown_sea_level();
        let mut cell_size = world.cell_size();
        // Water would hide part of a field in false colour.
        if matches!(overlay, Some(Overlay::FalseColour(_))) {
            sea_level = None;
            land.shores = None;
            land.top = None;
        }

        let level_ground = GpuField {
            gpu_grid: self.level_ground.clone(),
            size: world.size(),
            is_cells: false,
            version: None,
        };
        let mut ground = None;
        let mut cells = None;
        match subject {
            Layer::Height if land.top.is_some() => ground = land.top.take(),
            Layer::Height => {
                ground = self.ground_upload.of(&mut self.executor, heights).await?.or(Some(level_ground));
            }
            Layer::Cells => {
                match self.cells(world, view, pixels).await? {
                    DrawnCells::AsGround(field) => ground = field.or(Some(level_ground)),
                    DrawnCells::AsOwnScene(scene) => cells = Some(*scene),
                }
                let relief = CellRelief::new(world.sea_level, cell_size);
                sea_level = Some(relief.sea_level);
                cell_size = relief.cell_size;
            }
            Layer::Dungeon | Layer::Level => {}
        }
        if world.state.automata().board().is_none() {
            self.cells_in_grid = None;
        }
        let overlay_field = overlay.map(|overlay| *overlay.field());
        let overlay_field = self.overlay_upload.of(&mut self.executor, overlay_field).await?;

        let replayed = guides.playback.and_then(Playback::dungeon);
        let dungeon = if subject == Layer::Dungeon { replayed.or(world.floor(view.floor)) } else { None };
        Ok(Scene {
            view: View {
                flat: view.flat || subject == Layer::Level,
                partition: view.partition || replayed.is_some(),
                ..*view
            },
            pixels,
            subject,
            size: world.size(),
            full_size: guides.full_size.unwrap_or(world.size()),
            cell_size,
            sea_level,
            climate: world.climate,
            ground,
            cells,
            land,
            is_textured: self.land.is_textured,
            underfoot,
            overlay: overlay.zip(overlay_field).map(|(overlay, field)| overlay.with_field(field)),
            overlay_range: self.overlay_range.latest.map(|latest| latest.value),
            extremes,
            framed_extremes: *self.framed_extremes.get_or_insert(extremes),
            extremes_are_current: self.extremes.is_current_for(heights),
            dungeon: dungeon.cloned(),
            level_extent: world.level().map_or(Vec2::ONE, |level| level.extent().as_vec2()),
            sprites,
        })
    }
}

/// The layer that a view shows. The flat view shows whichever layer changed last, and so does any view if that is a
/// dungeon or a level. Otherwise it is the ground, or the cells if the heights only mirror them.
fn subject_of(world: &World, view: &View, guides: &Guides) -> Layer {
    match guides.subject.or(world.plan.changed.last().copied()) {
        Some(layer) if layer != Layer::Height && (view.flat || layer != Layer::Cells) => layer,
        _ if heights_mirror_cells(world) && guides.overlay.is_none() => Layer::Cells,
        _ => Layer::Height,
    }
}

/// Whether the world's heights are just its cells, as 0 and 1.
fn heights_mirror_cells(world: &World) -> bool {
    world.plan.status(HEIGHT) == Some(&FieldStatus::Mirror)
}

/// The world's heights, if a step has stored some.
fn stored_heights(world: &World) -> Option<&Field> {
    let is_stored = world.plan.status(HEIGHT) == Some(&FieldStatus::Stored);
    if is_stored { world.state.fields().get(HEIGHT) } else { None }
}

/// The world's cells, unless they are kept in tiles, which count their own population.
fn cells_on_grid(world: &World) -> Option<&Field> {
    let is_tiled = world.state.automata().board().is_some();
    if is_tiled { None } else { world.state.fields().get(CELLS) }
}
