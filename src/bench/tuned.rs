//! The product's own kernels, as trials.

use std::sync::Arc;

use glam::DVec2;

use super::cases::{Case, Work};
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
use crate::render::{Quality, Renderer, View, resources::texture_of};
use crate::world::{Mirror, World};

/// Frames in a sample, queued as the viewer queues them.
const FRAMES: u32 = 4;

pub struct Tuned {
    setup: Recipe,
    world: World,
    work: Work,
    /// The steps of one run.
    steps: Vec<Step>,
    frames: Option<(Renderer, wgpu::TextureView)>,
    made: Made,
}

/// What a run leaves, where that is not a layer.
enum Made {
    Layer,
    Field(Field),
    Sprites(Vec<Arc<Image>>),
    Measure(String),
}

uniform! {
    /// The speed of memory, which no single pass can beat.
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

/// The digests of the layer that changed last, and of the named fields.
pub async fn digest(world: &mut World) -> Result<String> {
    let mut fields = String::new();
    for name in Vec::from_iter(world.field_names().map(str::to_owned)) {
        fields += &world.read(&name).await?.digest();
    }
    for field in &world.state.terrain().paint().opacities {
        fields += &field.read().await?.digest();
    }
    fields.extend(
        world
            .state
            .terrain()
            .stands()
            .iter()
            .map(|stand| crate::base::digest(&[bytemuck::cast_slice(&stand.objects)])),
    );
    Ok(fields
        + &match world.plan.changed.last() {
            Some(Layer::Cells) => world.read(CELLS).await?.digest(),
            Some(Layer::Dungeon) => world.dungeon().map(|dungeon| dungeon.digest()).unwrap_or_default(),
            Some(Layer::Level) => world.level().map(|level| level.digest()).unwrap_or_default(),
            Some(Layer::Height) | None => world.read(HEIGHT).await?.digest(),
        })
}

fn tenfold_level() -> Result<Step> {
    let mut level = BuildLevel { width: 7589, height: 5060, ..Default::default() }.with_lists();
    level.asteroids.iter_mut().flat_map(|rows| &mut rows.0).for_each(|row| row.count *= 10);
    level.destruction.iter_mut().flat_map(|rows| &mut rows.0).for_each(|row| row.count *= 10);
    level.entities.iter_mut().flat_map(|rows| &mut rows.0).for_each(|row| row.count *= 10);
    level.resources.iter_mut().flat_map(|rows| &mut rows.0).for_each(|row| row.count *= 10);
    Step::of(level)
}

/// Of a rough ramp, in memory.
fn importing(size: Size) -> Result<Step> {
    let key = Key::new(0, "import", 0);
    let code = move |x: u32, y: u32| ((16 * (x + y) + key.hash(x, y, 0) % 64) as u16).to_be_bytes();
    let rows = (0..size.height).map(|y| Vec::from_iter((0..size.width).flat_map(|x| code(x, y))));
    let mut file = Vec::new();
    let format = (png::ColorType::Grayscale, png::BitDepth::Sixteen);
    crate::formats::png::write(&mut file, size.sides().into(), format, rows).expect("a Vec grows to fit");
    let memory = Memory::default();
    memory.insert("ramp.png", file);
    let mut step: Step = "import file=ramp.png".parse()?;
    step.source.files = (&memory).into();
    Ok(step)
}

/// Each tool takes its turn.
fn strokes(count: u32) -> Result<Step> {
    let mut rng = Key::new(0, "strokes", 0).rng();
    let stroke = |tool: &Tool| {
        let start = [rng.fraction(), rng.fraction()];
        let points = Places::new(&[start, start.map(|part| part + 0.04 * (rng.fraction() - 0.5))]);
        Stroke { tool: *tool, points, radius: Some(16.0), strength: 0.5, ..Stroke::default() }
    };
    Step::of(Brush { strokes: Rows(Tool::ALL.iter().cycle().take(count as usize).map(stroke).collect()) })
}

impl Tuned {
    pub fn new(case: &Case, size: Size, backend: &Backend, monitor: &Monitor) -> Result<Self> {
        let setup = case.recipe(size)?;
        let steps = match case.work {
            Work::Step(text) => vec![text.parse()?],
            Work::Example(op) => vec![Step::new(op, op.example.clone())?],
            Work::Layout(text, count) => {
                let step: Step = text.parse()?;
                (0..count).map(|variant| step.with_variant(variant)).collect()
            }
            Work::TenfoldLevel => vec![tenfold_level()?],
            Work::Import => vec![importing(size)?],
            Work::Strokes(count) => vec![strokes(count)?],
            Work::Frame { life: true, .. } => vec!["life".parse()?],
            Work::Mirror => size.check_holds_heights().map(|()| Vec::new())?,
            _ => Vec::new(),
        };
        let mut frames = None;
        if let (Work::Frame { pixels, .. }, Some(gpu)) = (case.work, backend.gpu()) {
            let format = wgpu::TextureFormat::Rgba8Unorm;
            let renderer = Renderer::for_target(gpu, format, Quality::real_time(gpu))?;
            frames = Some((renderer, texture_of(gpu, "frame", pixels, format, 1, 1)));
        }
        let world = World::start(&setup, backend, monitor)?;
        Ok(Self { setup, world, work: case.work, steps, frames, made: Made::Layer })
    }

    async fn make(&mut self, kernel: &impl Kernel, from: &str, size: Size) -> Result<Made> {
        let World { executor, state, .. } = &mut self.world;
        if let Made::Field(earlier) = std::mem::replace(&mut self.made, Made::Layer) {
            executor.recycle(earlier);
        }
        executor.make(kernel, &[&state.fields()[from]], size).await.map(Made::Field)
    }

    async fn work(&mut self) -> Result<Made> {
        let size @ Size { width, height } = self.world.size();
        let finer = Size { width: width + 1, height: height + 1 };
        let world = &mut self.world;
        match self.work {
            Work::Resample(Filter::Bilinear) => self.make(&Resample, HEIGHT, finer).await,
            Work::Resample(Filter::Bicubic) => self.make(&Bicubic, HEIGHT, finer).await,
            Work::ResampleBytes => self.make(&ResampleBytes, HEIGHT, finer).await,
            Work::ResampleWater => {
                let inputs = [HEIGHT, WATER].map(|name| &world.state.fields()[name]);
                Ok(Made::Field(
                    world.executor.make(&ResampleWater { is_surface: true }, &inputs, finer).await?,
                ))
            }
            Work::NormalMap => self.make(&Map::new(MapKind::Normal, DVec2::ONE), HEIGHT, size).await,
            Work::Stamp => {
                let axes = [DVec2::new(0.4, 0.3), DVec2::new(-0.3, 0.4)].map(|way| way * size.spans());
                let kernel = Imprint::new(0.5 * size.spans(), axes, [size; 2], 0.3, Mode::Max);
                let mut result = world.stored(HEIGHT).await?.clone();
                world.executor.run(&kernel, &[&world.state.fields()[HEIGHT]], &mut result).await?;
                Ok(Made::Field(result))
            }
            Work::Copy => self.make(&CopyField, HEIGHT, size).await,
            Work::Mirror => self.make(&Mirror, CELLS, size).await,
            Work::Extremes => Ok(Made::Measure(format!("{:?}", world.measure(&Extremes, HEIGHT).await?))),
            Work::Population => Ok(Made::Measure(world.measure(&Population, CELLS).await?.to_string())),
            Work::Sprites => {
                let level = world.level().expect("the case builds one");
                Ok(Made::Sprites(SpriteCache::new(world.backend())?.rocks(level, 1.0).await?.0))
            }
            Work::Frame { flat, pixels, .. } => {
                let (renderer, target) = self.frames.as_mut().expect("frames are timed on the adapter");
                for _ in 0..FRAMES {
                    for life in &self.steps {
                        world.apply_async(life).await?;
                    }
                    let scene = renderer
                        .scenes
                        .build(world, &View { flat, ..View::default() }, pixels, &Default::default())
                        .await?;
                    let encoder = renderer.draw(&scene, target, [0, 0])?;
                    world.backend().gpu().map_or(Ok(()), |gpu| gpu.submit(encoder))?;
                }
                Ok(Made::Layer)
            }
            Work::Import => {
                let step = &mut self.steps[0];
                step.source = step.source.unloaded();
                world.apply_async(step).await.map(|()| Made::Layer)
            }
            Work::Step(_) | Work::Example(_) | Work::Strokes(_) | Work::Layout(..) | Work::TenfoldLevel => {
                for step in &self.steps {
                    world.apply_async(step).await?;
                }
                Ok(Made::Layer)
            }
        }
    }

    pub async fn prepare(&mut self) -> Result<()> {
        // Only a step spoils the state that it starts from.
        if matches!(self.work, Work::Step(_) | Work::Example(_) | Work::Strokes(_))
            || self.world.plan.changed.is_empty()
        {
            self.world.apply_all(&self.setup).await?;
        }
        Ok(())
    }

    pub async fn run(&mut self) -> Result<()> {
        self.work().await.map(|made| self.made = made)
    }

    pub async fn digest(&mut self) -> Result<String> {
        Ok(match &self.made {
            Made::Layer => digest(&mut self.world).await?,
            Made::Field(field) => field.read().await?.digest(),
            Made::Sprites(images) => {
                crate::base::digest(&Vec::from_iter(images.iter().map(|image| image.pixels.as_flattened())))
            }
            Made::Measure(value) => value.clone(),
        })
    }

    pub fn amount(&self) -> f64 {
        let passes = self.steps.first().map_or(1, |step| step.passes());
        match self.work {
            Work::Layout(..) | Work::TenfoldLevel | Work::Sprites => self.steps.len().max(1) as f64,
            Work::Frame { .. } => FRAMES.into(),
            _ => self.world.size().area() as f64 * f64::from(passes),
        }
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        self.world.backend().gpu()
    }
}
