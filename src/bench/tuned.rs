//! The product's own kernels, as trials.

use std::sync::Arc;

use rayon::prelude::*;

use super::cases::{Case, Work};
use super::timing::Trial;
use crate::art::{Image, Studio};
use crate::gpu::{Batch, Job, Plane, Shader, heights_pitch, shader};
use crate::kernels::Kernels;
use crate::pass::{Mapping, Pass};
use crate::recipe::{Value, Values};
use crate::render::{Quality, Renderer, Shot, View, painter::texture_of};
use crate::terrain::Field;
use crate::world::Grids;
use crate::{Backend, Gpu, Heights, Layer, Monitor, Recipe, Result, Size, Step, World};

pub(crate) const COPY: Shader = shader!("bench/copy", "common/band");
/// Frames in a sample, queued as the viewer queues them.
const FRAMES: u32 = 4;

pub struct Tuned {
    setup: Recipe,
    world: World,
    task: Task,
}

enum Task {
    Step(Step),
    Layout(Step, u32),
    /// A pass from the heights to a new field of this size, and that field.
    Pass(Pass, Size, Option<Field>),
    CopyOnGpu(Plane),
    CopyOnCpu(Heights),
    Sprites(Vec<Arc<Image>>),
    Mirror,
    Measure,
    Frame {
        renderer: Box<Renderer>,
        target: wgpu::TextureView,
        view: View,
        life: Option<Step>,
    },
}

/// The parameter that says how many times a step updates each cell.
pub fn repeats(step: &Step) -> Option<&'static str> {
    step.declaration
        .params
        .iter()
        .map(|param| param.name)
        .find(|name| ["steps", "passes", "count"].contains(name))
}

pub fn cell_updates(step: &Step, size: Size) -> f64 {
    size.area() as f64 * f64::from(repeats(step).map_or(1, |name| step.values.whole(name)))
}

/// The digest of the layer that changed last.
pub fn digest(world: &mut World) -> Result<String> {
    Ok(match world.contents.changed.last() {
        Some(Layer::Cells) => world.cells()?.digest(),
        Some(Layer::Dungeon) => world.dungeon().map(|dungeon| dungeon.digest()).unwrap_or_default(),
        Some(Layer::Level) => world.level().map(|level| level.digest()).unwrap_or_default(),
        Some(Layer::Height) | None => world.heights()?.digest(),
    })
}

fn tenfold_level() -> Result<Step> {
    let step: Step = "level width=7589 height=5060".parse()?;
    let tenfold = |row: &Values| {
        let mut row = row.clone();
        row.set("count", Value::Whole(10 * i64::from(row.whole("count"))));
        row
    };
    let lists = ["asteroids", "destruction", "entities", "resources"];
    step.with(lists.map(|name| {
        (name, Value::Rows(crate::level::budget::list(&step, name).iter().map(tenfold).collect()))
    }))
}

impl Tuned {
    pub fn new(case: &Case, size: Size, backend: &Backend, monitor: &Monitor) -> Result<Self> {
        let setup = case.recipe(size)?;
        let world = World::start(&setup, backend, monitor)?;
        let task = match (case.work, world.grids.gpu()) {
            (Work::Step(text), _) => Task::Step(text.parse()?),
            (Work::Layout(text, count), _) => Task::Layout(text.parse()?, count),
            (Work::TenfoldLevel, _) => Task::Layout(tenfold_level()?, 1),
            (Work::Sprites, _) => Task::Sprites(Vec::new()),
            (Work::Resample, _) => {
                Task::Pass(Pass::Resample, Size { width: size.width + 1, height: size.height + 1 }, None)
            }
            (Work::NormalMap, _) => {
                let spacing = [Heights::to_raw(0.5); 2].into();
                Task::Pass(Pass::Map(Mapping { spacing, kind: Mapping::NORMAL }), size, None)
            }
            (Work::Copy, Some(gpu)) => Task::CopyOnGpu(Plane::new(gpu, size, heights_pitch(size))?),
            (Work::Copy, None) => Task::CopyOnCpu(Heights::flat(size)?),
            (Work::Mirror, _) => size.check_holds_heights().map(|()| Task::Mirror)?,
            (Work::Measure, _) => Task::Measure,
            (Work::Frame { flat, life, pixels }, gpu) => {
                let (gpu, format) =
                    (gpu.expect("frames are timed on the adapter"), wgpu::TextureFormat::Rgba8Unorm);
                Task::Frame {
                    renderer: Box::new(Renderer::for_target(gpu, format, Quality::real_time(gpu))?),
                    target: texture_of(gpu, pixels, format, 1, 1),
                    view: View { flat, ..View::default() },
                    life: life.then(|| "life".parse()).transpose()?,
                }
            }
        };
        Ok(Self { setup, world, task })
    }
}

impl Trial for Tuned {
    fn prepare(&mut self) -> Result<()> {
        // Only a step spoils the state that it starts from.
        if matches!(self.task, Task::Step(_)) || self.world.contents.changed.is_empty() {
            self.setup.steps().iter().try_for_each(|step| self.world.apply(step))?;
        }
        Ok(())
    }

    fn run(&mut self) -> Result<()> {
        let world = &mut self.world;
        match (&mut self.task, &mut world.grids) {
            (Task::Step(step), _) => world.apply(step),
            (Task::Layout(step, count), _) => (0..*count).try_for_each(|variant| {
                step.set_whole("variant", variant);
                world.apply(step)
            }),
            (Task::Pass(pass, size, result), _) => world
                .with_heights(|shop, heights| shop.make(*pass, [Some(heights), None], *size, 1))
                .map(|field| *result = Some(field)),
            (Task::CopyOnGpu(copy), Grids::Gpu(grids)) => {
                let (source, gpu) = (Some(&grids.heights_plane()?), &grids.gpu);
                let job = Job {
                    size: copy.size,
                    columns: copy.pitch / 4,
                    source,
                    result: Some(copy),
                    ..Job::default()
                };
                let kernel = gpu.kernel(COPY, "copy", gpu.tuning.pointwise, &[])?;
                Batch::with(gpu, &Monitor::default(), |batch| batch.sweep(&kernel, &job))
            }
            (Task::CopyOnCpu(copy), Grids::Cpu(grids)) => {
                let source = grids.heights()?;
                let parts = copy.raw.par_chunks_mut(1 << 20).zip(source.raw.par_chunks(1 << 20));
                parts.for_each(|(to, from)| to.copy_from_slice(from));
                Ok(())
            }
            (Task::CopyOnGpu(_) | Task::CopyOnCpu(_), _) => unreachable!("the copy is where the world is"),
            (Task::Sprites(images), _) => world.level().into_iter().try_for_each(|level| {
                Studio::new(&world.backend).rocks(level, 1.0).map(|rocks| *images = rocks.0)
            }),
            (Task::Mirror, grids) => grids.kernels().mirror(),
            (Task::Measure, grids) => grids.kernels().measure().map(drop),
            (Task::Frame { renderer, target, view, life }, _) => (0..FRAMES).try_for_each(|_| {
                life.as_ref().map_or(Ok(()), |life| world.apply(life))?;
                let encoder = renderer.draw(world, view, Shot::whole(target))?;
                world.grids.gpu().map_or(Ok(()), |gpu| gpu.submit(encoder))
            }),
        }
    }

    fn digest(&mut self) -> Result<String> {
        match (&self.task, self.world.grids.gpu()) {
            (Task::CopyOnGpu(copy), Some(gpu)) => {
                let mut heights = Heights::flat(copy.size)?;
                copy.read(gpu, bytemuck::cast_slice_mut(&mut heights.raw)).map(|()| heights.digest())
            }
            (Task::Pass(.., Some(field)), _) => self
                .world
                .with_heights(|shop, _| Ok(crate::grid::digest(&[bytemuck::cast_slice(&shop.read(field)?)]))),
            (Task::CopyOnCpu(copy), _) => Ok(copy.digest()),
            (Task::Sprites(images), _) => Ok(crate::grid::digest(&Vec::from_iter(
                images.iter().map(|image| image.pixels.as_flattened()),
            ))),
            (Task::Mirror, _) => Ok(self.world.grids.kernels().heights()?.digest()),
            (Task::Measure, _) => Ok(format!("{:?}", self.world.grids.kernels().measure()?)),
            _ => digest(&mut self.world),
        }
    }

    fn amount(&self) -> f64 {
        match &self.task {
            Task::Step(step) => cell_updates(step, self.world.size()),
            Task::Layout(_, count) => f64::from(*count),
            Task::Sprites(_) => 1.0,
            Task::Frame { .. } => FRAMES.into(),
            _ => self.world.size().area() as f64,
        }
    }

    fn gpu(&self) -> Option<&Gpu> {
        self.world.grids.gpu()
    }
}
