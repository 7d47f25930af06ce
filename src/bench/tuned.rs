//! Trials of the product's own code, on either backend. They are called tuned to tell them from the plain baselines.

use std::sync::Arc;

use glam::DVec2;

use super::cases::{Case, Work};
use super::counting::{Amount, Unit};
use super::edits::Edits;
use crate::art::land::ResampleWater;
use crate::art::maps::{Map, MapKind};
use crate::art::{Image, SpriteCache};
use crate::base::{Choice, Key, Memory, Monitor, Result, Size};
use crate::compute::measure::{Extremes, Population};
use crate::compute::{
    Backend, Field, Gpu, Kernel, Resample, ResampleBytes, Shader, Strips, cpu, shader, uniform,
};
use crate::ops::height::brush::{Brush, Stroke, Tool};
use crate::ops::height::import::{Bicubic, Filter};
use crate::ops::height::stamp::Imprint;
use crate::ops::layout::level::BuildLevel;
use crate::ops::mode::Mode;
use crate::ops::{CELLS, HEIGHT, Layer, WATER};
use crate::params::{Places, Rows};
use crate::recipe::{Recipe, Step};
use crate::render::{Quality, Renderer, View, resources::new_texture};
use crate::world::{Mirror, World};

/// The number of frames that one run draws. They are queued without waiting, as the viewer queues them.
const FRAMES_PER_RUN: u32 = 4;

/// One case, set up to run the product's own code on one backend.
pub struct TunedTrial {
    /// The recipe that makes the state that the work starts from.
    setup: Recipe,
    world: World,
    work: Work,
    unit: Unit,
    /// The steps of one run, or of one frame. Work that calls a kernel directly has none.
    steps: Vec<Step>,
    /// What draws the frames, if the work is to draw some.
    screen: Option<Screen>,
    /// The recipe and its earlier results, if the work is to edit it.
    edits: Option<Edits>,
    /// What the latest run made.
    output: Output,
}

/// A renderer and the texture that it draws to, in place of a window.
struct Screen {
    renderer: Renderer,
    target: wgpu::TextureView,
}

/// What a run makes, whose digest is compared between paths.
enum Output {
    /// The run changed the world itself.
    World,
    /// A field that is no part of the world.
    Field(Field),
    Sprites(Vec<Arc<Image>>),
    /// A reduction's value, as text.
    Measure(String),
}

uniform! {
    /// Copies a field. This measures the speed of memory, which no single pass can beat.
    struct CopyField;
}

impl Kernel for CopyField {
    const SHADER: Shader = shader!("bench/copy");
    const STRIPS: Strips = Strips::of(4);

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        job.rows(|y, row| row.copy_from_slice(source.row(y)))
    }
}

/// The digests of a world's named fields, its paint, its objects and the layer that changed last, joined together.
pub async fn digest(world: &mut World) -> Result<String> {
    let mut digests = String::new();
    for name in Vec::from_iter(world.field_names().map(str::to_owned)) {
        digests += &world.read(&name).await?.digest();
    }
    for field in world.state.terrain().paint().opacities() {
        digests += &field.read().await?.digest();
    }
    for stand in world.state.terrain().stands() {
        digests += &crate::base::digest(&[bytemuck::cast_slice(&stand.objects)]);
    }
    let last_layer = match world.plan.changed.last() {
        Some(Layer::Cells) => world.read(CELLS).await?.digest(),
        Some(Layer::Dungeon) => world.dungeon().map(|dungeon| dungeon.digest()).unwrap_or_default(),
        Some(Layer::Level) => world.level().map(|level| level.digest()).unwrap_or_default(),
        Some(Layer::Height) | None => world.read(HEIGHT).await?.digest(),
    };
    Ok(digests + &last_layer)
}

/// The default `level` step with ten times as much of everything, in ten times the area.
fn tenfold_level() -> Result<Step> {
    let mut level = BuildLevel { width: 7589, height: 5060, ..Default::default() }.with_default_lists();
    for row in level.asteroids.iter_mut().flat_map(|rows| &mut rows.0) {
        row.count *= 10;
    }
    for row in level.destruction.iter_mut().flat_map(|rows| &mut rows.0) {
        row.count *= 10;
    }
    for row in level.entities.iter_mut().flat_map(|rows| &mut rows.0) {
        row.count *= 10;
    }
    for row in level.resources.iter_mut().flat_map(|rows| &mut rows.0) {
        row.count *= 10;
    }
    Step::of(level)
}

/// Variants of the step that builds one level of the example `campaign`. There are several, since the cost of a level
/// depends on where its blasts happen to fall. `setup` becomes that recipe with no steps, so that its world has the
/// variables.
fn campaign_level(number: i32, setup: &mut Recipe) -> Result<Vec<Step>> {
    const VARIANTS: u32 = 16;
    let (_, text) = Recipe::examples().find(|(name, _)| *name == "campaign").expect("it is built in");
    let mut recipe: Recipe = text.parse()?;
    recipe.set_variable("level", number)?;
    let step = recipe.enabled_steps().next_back().expect("a step builds every level");
    let variants = (0..VARIANTS).map(|variant| step.with_variant(variant)).collect();
    recipe.steps.clear();
    recipe.size = setup.size;
    *setup = recipe;
    Ok(variants)
}

/// An `import` step whose file is in memory: a 16-bit PNG of a rough ramp.
fn import_step(size: Size) -> Result<Step> {
    let key = Key::new(0, "import", 0);
    let pixel = move |x: u32, y: u32| ((16 * (x + y) + key.hash(x, y, 0) % 64) as u16).to_be_bytes();
    let rows = (0..size.height).map(|y| Vec::from_iter((0..size.width).flat_map(|x| pixel(x, y))));
    let mut file = Vec::new();
    let format = (png::ColorType::Grayscale, png::BitDepth::Sixteen);
    crate::formats::png::write(&mut file, size.sides().into(), format, rows).expect("a Vec grows to fit");
    let memory = Memory::default();
    memory.insert("ramp.png", file);
    let mut step: Step = "import file=ramp.png".parse()?;
    step.source.files = (&memory).into();
    Ok(step)
}

/// A `brush` step of `count` short strokes at random places. The strokes use each tool in turn.
fn strokes(count: u32) -> Result<Step> {
    let mut rng = Key::new(0, "strokes", 0).rng();
    let stroke = |tool: &Tool| {
        let start = [rng.fraction(), rng.fraction()];
        let points = Places::new(&[start, start.map(|part| part + 0.04 * (rng.fraction() - 0.5))]);
        Stroke { tool: *tool, points, radius: Some(16.0), strength: 0.5, ..Stroke::default() }
    };
    Step::of(Brush { strokes: Rows(Tool::ALL.iter().cycle().take(count as usize).map(stroke).collect()) })
}

impl TunedTrial {
    pub fn new(case: &Case, size: Size, backend: &Backend, monitor: &Monitor) -> Result<Self> {
        let mut setup = case.recipe(size)?;
        let steps = match case.work {
            Work::Step(text) => vec![text.parse()?],
            Work::Example(op) => vec![Step::new(op, op.example.clone())?],
            Work::Layout(text, count) => {
                let step: Step = text.parse()?;
                (0..count).map(|variant| step.with_variant(variant)).collect()
            }
            Work::TenfoldLevel => vec![tenfold_level()?],
            Work::Campaign(number) => campaign_level(number, &mut setup)?,
            Work::Import => vec![import_step(size)?],
            Work::Strokes(count) => vec![strokes(count)?],
            Work::Frame { life: true, .. } => vec!["life".parse()?],
            Work::Mirror => {
                size.check_holds_heights()?;
                Vec::new()
            }
            _ => Vec::new(),
        };
        let mut screen = None;
        if let (Work::Frame { pixels, .. }, Some(gpu)) = (case.work, backend.gpu()) {
            let format = wgpu::TextureFormat::Rgba8Unorm;
            let renderer = Renderer::for_target(gpu, format, Quality::real_time(gpu))?;
            screen = Some(Screen { renderer, target: new_texture(gpu, "frame", pixels, format, 1, 1) });
        }
        let world = World::start(&setup, backend, monitor)?;
        let edits =
            if let Work::Edit(knob) = case.work { Some(Edits::new(setup.clone(), knob)) } else { None };
        Ok(Self {
            setup,
            world,
            work: case.work,
            unit: case.unit,
            steps,
            screen,
            edits,
            output: Output::World,
        })
    }

    /// Runs a kernel on the world's field `from`. The field that the last run made is used again, so that allocation
    /// is not timed.
    async fn make(&mut self, kernel: &impl Kernel, from: &str, size: Size) -> Result<Output> {
        let World { executor, state, .. } = &mut self.world;
        if let Output::Field(earlier) = std::mem::replace(&mut self.output, Output::World) {
            executor.recycle(earlier);
        }
        executor.make(kernel, &[&state.fields()[from]], size).await.map(Output::Field)
    }

    /// Does the case's work once.
    async fn work(&mut self) -> Result<Output> {
        let size @ Size { width, height } = self.world.size();
        let finer = Size { width: width + 1, height: height + 1 };
        let world = &mut self.world;
        match self.work {
            Work::Resample(Filter::Bilinear) => self.make(&Resample, HEIGHT, finer).await,
            Work::Resample(Filter::Bicubic) => self.make(&Bicubic, HEIGHT, finer).await,
            Work::ResampleBytes => self.make(&ResampleBytes, HEIGHT, finer).await,
            Work::ResampleWater => {
                let inputs = [HEIGHT, WATER].map(|name| &world.state.fields()[name]);
                let kernel = ResampleWater { is_surface: true };
                Ok(Output::Field(world.executor.make(&kernel, &inputs, finer).await?))
            }
            Work::NormalMap => self.make(&Map::new(MapKind::Normal, DVec2::ONE), HEIGHT, size).await,
            Work::Stamp => {
                let axes = [DVec2::new(0.4, 0.3), DVec2::new(-0.3, 0.4)].map(|axis| axis * size.spans());
                let kernel = Imprint::new(0.5 * size.spans(), axes, [size; 2], 0.3, Mode::Max);
                let mut result = world.stored(HEIGHT).await?.clone();
                world.executor.run(&kernel, &[&world.state.fields()[HEIGHT]], &mut result).await?;
                Ok(Output::Field(result))
            }
            Work::Copy(copies) => {
                for _ in 1..copies {
                    self.output = self.make(&CopyField, HEIGHT, size).await?;
                }
                self.make(&CopyField, HEIGHT, size).await
            }
            Work::Mirror => self.make(&Mirror, CELLS, size).await,
            Work::Extremes => Ok(Output::Measure(format!("{:?}", world.measure(&Extremes, HEIGHT).await?))),
            Work::Population => Ok(Output::Measure(world.measure(&Population, CELLS).await?.to_string())),
            Work::Sprites => {
                let level = world.level().expect("the case builds one");
                Ok(Output::Sprites(SpriteCache::new(world.backend())?.rock_images(level, 1.0).await?.0))
            }
            Work::Frame { flat, pixels, .. } => {
                self.draw_frames(flat, pixels).await?;
                Ok(Output::World)
            }
            Work::Edit(_) => {
                let edits = self.edits.as_mut().expect("the case has them");
                *world = edits.run(world.backend(), &world.executor.monitor).await?;
                Ok(Output::World)
            }
            Work::Import => {
                // The step forgets the file that it decoded, so that decoding is timed in each run.
                let step = &mut self.steps[0];
                step.source = step.source.unloaded();
                world.apply_async(step).await?;
                Ok(Output::World)
            }
            Work::Step(_)
            | Work::Example(_)
            | Work::Strokes(_)
            | Work::Layout(..)
            | Work::TenfoldLevel
            | Work::Campaign(_) => {
                for step in &self.steps {
                    world.apply_async(step).await?;
                }
                Ok(Output::World)
            }
        }
    }

    /// Draws and submits the frames of one run, each after the case's steps.
    async fn draw_frames(&mut self, flat: bool, pixels: [u32; 2]) -> Result<()> {
        let Screen { renderer, target } = self.screen.as_mut().expect("frames are timed on the adapter");
        let world = &mut self.world;
        let view = View { flat, ..View::default() };
        for _ in 0..FRAMES_PER_RUN {
            for step in &self.steps {
                world.apply_async(step).await?;
            }
            let scene = renderer.scenes.build(world, &view, pixels, &Default::default()).await?;
            let encoder = renderer.draw(&scene, target, [0, 0])?;
            if let Some(gpu) = world.backend().gpu() {
                gpu.submit(encoder)?;
            }
        }
        Ok(())
    }

    /// Runs the setup the first time, and again each time if the work changes the state that it starts from.
    pub async fn prepare(&mut self) -> Result<()> {
        let changes_its_start = matches!(self.work, Work::Step(_) | Work::Example(_) | Work::Strokes(_));
        let is_first_run = self.world.plan.changed.is_empty();
        if is_first_run && self.edits.is_some() {
            self.run().await?;
        } else if changes_its_start || is_first_run {
            self.world.apply_all(&self.setup).await?;
        }
        Ok(())
    }

    pub async fn run(&mut self) -> Result<()> {
        self.output = self.work().await?;
        Ok(())
    }

    /// The digest of what the latest run made.
    pub async fn digest(&mut self) -> Result<String> {
        Ok(match &self.output {
            Output::World => digest(&mut self.world).await?,
            Output::Field(field) => field.read().await?.digest(),
            Output::Sprites(images) => {
                crate::base::digest(&Vec::from_iter(images.iter().map(|image| image.pixels.as_flattened())))
            }
            Output::Measure(value) => value.clone(),
        })
    }

    /// How much the latest run did.
    pub async fn amount(&self) -> Result<Amount> {
        match (self.unit, self.steps.first()) {
            (Unit::Runs, _) => Ok(Amount::whole(1)),
            (Unit::Frames, _) => Ok(Amount::whole(FRAMES_PER_RUN)),
            (Unit::Layouts, _) => Ok(Amount::whole(self.steps.len().max(1) as u32)),
            (Unit::CellUpdates, Some(step)) => Amount::of_step(step, &self.world).await,
            (Unit::CellUpdates, None) => Ok(self.kernel_amount()),
        }
    }

    /// The amount of work that calls a kernel directly, and so has no step whose effects say what it reads and writes.
    fn kernel_amount(&self) -> Amount {
        const WORD: u32 = u32::BITS;
        const CELL: u32 = 1;
        let (passes, bits_read, bits_written) = match self.work {
            Work::Copy(copies) => (copies, WORD, WORD),
            Work::ResampleWater => (1, 2 * WORD, WORD),
            Work::Mirror => (1, CELL, WORD),
            Work::Extremes => (1, WORD, 0),
            Work::Population => (1, CELL, 0),
            _ => (1, WORD, WORD),
        };
        Amount::updates(self.world.size().area() as f64 * f64::from(passes), bits_read + bits_written)
    }

    /// The ops that the latest run ran, if the work is to edit a recipe.
    pub fn ops_run(&self) -> Option<Vec<&'static str>> {
        self.edits.as_ref().map(Edits::ops_run)
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        self.world.backend().gpu()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::cases::CASES;

    #[test]
    fn the_campaigns_late_case_builds_its_own_level() {
        let case = CASES.iter().find(|case| case.name == "campaign-10000").unwrap();
        let mut trial = TunedTrial::new(case, Size::square(17), &Backend::Cpu, &Monitor::default()).unwrap();
        trial.steps.truncate(1);
        pollster::block_on(trial.work()).unwrap();
        let properties = trial.world.level().unwrap().entities[0].properties().unwrap();
        assert_eq!(properties["quota"].as_f64(), Some(200_100.0));
    }
}
