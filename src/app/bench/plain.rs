//! The baselines: a word a cell and one step a pass, in WGSL and on every core of the CPU.

use glam::UVec2;
use pollster::block_on;
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::timing::{Path, Trial, Trials};
use crate::base::{Cells, Choice, Fixed, Format, Grid, Key, Result, Size, choice};
use crate::compute::gpu::device::{READ, UNIFORM, WRITE, bind_layout};
use crate::compute::gpu::{PipelineKey, Plane};
use crate::compute::{Gpu, Shader, Uniform, shader, uniform};
use crate::model::automata::{Automaton, Edges};
use crate::ops::Op;
use crate::ops::cells::life::Life;
use crate::ops::height::fault::{Fault, FaultLine};
use crate::ops::height::{random::Random, smooth::Smooth};
use crate::params::{Changes, Params};
use crate::recipe::Step;
use crate::world::World;

const SHADER: Shader = shader!("bench/plain", "common/hash");
/// Baselines are compared by rate, and would take minutes over a whole case.
const MOST_PASSES: u32 = 3;
const MOST_FAULTS: u32 = 40;

uniform! {
    #[derive(Clone, Copy)]
    struct PlainParams { size: UVec2, key: Key, rule: u32, amount: u32 }
}

choice! {
    /// What has a baseline, by its entry point.
    enum Baseline { Random = "plain_random", Fault = "plain_fault", Smooth = "plain_smooth", Life = "plain_life" }
}

/// A step, as both baselines need it.
#[derive(Clone)]
pub struct Plain {
    baseline: Baseline,
    size: Size,
    start: Vec<u32>,
    params: PlainParams,
    edges: Edges,
    lines: Vec<FaultLine>,
    passes: u32,
    cell_updates: f64,
}

impl Plain {
    /// The part of a step that the baselines run, if they have its op.
    pub fn shortened(step: &Step) -> Result<Option<Step>> {
        let faults = |fault: &Fault| fault.changes(|fault| fault.count = fault.count.min(MOST_FAULTS));
        let smoothing = |smooth: &Smooth| smooth.changes(|smooth| smooth.passes = MOST_PASSES);
        let life = |life: &Life| life.for_generations(MOST_PASSES);
        let changes = step.get().map(faults).or(step.get().map(smoothing)).or(step.get().map(life));
        changes.or(step.get::<Random>().map(|_| Changes::new())).map(|changes| step.with(changes)).transpose()
    }

    pub fn paths(world: &mut World, step: &Step, gpu: Option<&Gpu>) -> Result<Trials> {
        // A word a cell would not fit one binding, nor perhaps memory.
        if world.size().area() > 1 << 25 {
            return Ok(Vec::new());
        }
        let plain = Self::new(world, step)?;
        let mut paths = Trials::new();
        if let Some(gpu) = gpu {
            paths.push((Path::PlainGpu, Box::new(OnGpu::new(gpu, plain.clone())?)));
        }
        let on_cpu = OnCpu { front: plain.start.clone(), back: plain.start.clone(), plain };
        paths.push((Path::PlainCpu, Box::new(on_cpu)));
        Ok(paths)
    }

    fn new(world: &mut World, step: &Step) -> Result<Self> {
        let size = world.size();
        let key = step.setup(world.seed()).key;
        let passes = step.operation.passes();
        let mut plain = Self {
            baseline: Baseline::Smooth,
            size,
            start: world.heights()?.grid.words.clone(),
            params: PlainParams { size: size.sides(), key, rule: 0, amount: passes },
            edges: Edges::Dead,
            lines: vec![bytemuck::Zeroable::zeroed()],
            passes,
            cell_updates: size.area() as f64 * f64::from(passes),
        };
        if let Some(random) = step.get::<Random>() {
            plain.baseline = Baseline::Random;
            plain.params.amount = Fixed::new(random.max).0 as u32;
        } else if let Some(fault) = step.get::<Fault>() {
            plain = Self { baseline: Baseline::Fault, lines: fault.lines(key, size), passes: 1, ..plain };
        } else if let Some(life) = step.get::<Life>() {
            let Automaton { rule, edges } = life.automaton(&world.state.history);
            plain = Self { baseline: Baseline::Life, edges, ..plain };
            plain.params.rule = u32::from(rule.birth) | u32::from(rule.survival) << 9;
            plain.start.iter_mut().for_each(|height| *height >>= 16);
        }
        Ok(plain)
    }

    fn digest(&self, words: &[u32]) -> Result<String> {
        if self.baseline != Baseline::Life {
            return Ok(Grid { size: self.size, format: Format::WORD, words: words.to_vec() }.digest());
        }
        let mut cells = Cells::dead(self.size)?;
        let width = self.size.width;
        (0..).zip(words).for_each(|(at, word)| cells.set(at % width, at / width, *word == 1));
        Ok(cells.digest())
    }

    fn fill_row(&self, source: &[u32], y: usize, row: &mut [u32]) {
        let width = row.len();
        let height = self.size.height as usize;
        let source_row = |y: usize| &source[y * width..][..width];
        match self.baseline {
            Baseline::Random => (0..).zip(row).for_each(|(x, height)| {
                *height = ((u64::from(self.params.key.hash(x, y as u32, 0))
                    * u64::from(self.params.amount + 1))
                    >> 32) as u32;
            }),
            Baseline::Fault => (0..).zip(row).zip(source_row(y)).for_each(|((x, height), before)| {
                let lift = |line: &FaultLine| {
                    if line.origin + line.per_row * y as i32 > line.per_column * x {
                        line.lift
                    } else {
                        -line.lift
                    }
                };
                *height = before.wrapping_add_signed(self.lines.iter().map(lift).sum());
            }),
            Baseline::Smooth => row.iter_mut().enumerate().for_each(|(x, mean)| {
                let at = y * width + x;
                let sides = [
                    (x > 0, at.wrapping_sub(1)),
                    (x + 1 < width, at + 1),
                    (y > 0, at.wrapping_sub(width)),
                    (y + 1 < height, at + width),
                ];
                let add = |(sum, count), (exists, at): (bool, usize)| {
                    if exists { (sum + source[at], count + 1) } else { (sum, count) }
                };
                let (sum, count) = sides.into_iter().fold((source[at], 1), add);
                *mean = (sum + count / 2) / count;
            }),
            Baseline::Life => {
                let (wraps, outside) = (self.edges == Edges::Wrap, vec![self.edges as u32; width]);
                let above = if y > 0 || wraps { source_row((y + height - 1) % height) } else { &outside };
                let below = if y + 1 < height || wraps { source_row((y + 1) % height) } else { &outside };
                let here = source_row(y);
                let column = |x: usize| above[x] + here[x] + below[x];
                let beyond = |x: usize| if wraps { column(x) } else { 3 * self.edges as u32 };
                for (x, cell) in row.iter_mut().enumerate() {
                    let west = if x > 0 { column(x - 1) } else { beyond(width - 1) };
                    let east = if x + 1 < width { column(x + 1) } else { beyond(0) };
                    *cell = self.params.rule >> (west + above[x] + below[x] + east + 9 * here[x]) & 1;
                }
            }
        }
    }
}

struct OnCpu {
    plain: Plain,
    front: Vec<u32>,
    back: Vec<u32>,
}

impl Trial for OnCpu {
    fn prepare(&mut self) -> Result<()> {
        self.front.copy_from_slice(&self.plain.start);
        Ok(())
    }

    fn run(&mut self) -> Result<()> {
        for _ in 0..self.plain.passes {
            let rows = self.back.par_chunks_exact_mut(self.plain.size.width as usize).enumerate();
            rows.for_each(|(y, row)| self.plain.fill_row(&self.front, y, row));
            std::mem::swap(&mut self.front, &mut self.back);
        }
        Ok(())
    }

    fn digest(&mut self) -> Result<String> {
        self.plain.digest(&self.front)
    }

    fn amount(&self) -> f64 {
        self.plain.cell_updates
    }

    fn gpu(&self) -> Option<&Gpu> {
        None
    }
}

struct OnGpu {
    plain: Plain,
    gpu: Gpu,
    planes: [Plane; 2],
    pipeline: wgpu::ComputePipeline,
    bindings: [wgpu::BindGroup; 2],
}

impl OnGpu {
    fn new(gpu: &Gpu, plain: Plain) -> Result<Self> {
        let entry = plain.baseline.name();
        let layout =
            bind_layout(&gpu.device, entry, wgpu::ShaderStages::COMPUTE, &[UNIFORM, READ, READ, WRITE]);
        let constants = vec![("EDGES", plain.edges as u32)];
        let pipeline = gpu.compile(&PipelineKey { shader: SHADER, entry, constants }, &layout);
        let plane = || Plane::new(gpu, entry, plain.size, plain.size.width);
        let planes = [plane()?, plane()?];
        let params = gpu.buffer_of(entry, &plain.params.bytes(), BufferUsages::UNIFORM);
        let lines = gpu.buffer_of(entry, bytemuck::cast_slice(&plain.lines), BufferUsages::STORAGE);
        let bindings = [0, 1].map(|from| {
            let buffers = [&params, &lines, &planes[from].buffer, &planes[1 - from].buffer];
            gpu.bind_group(entry, &layout, buffers.map(wgpu::Buffer::as_entire_binding))
        });
        Ok(Self { plain, gpu: gpu.clone(), planes, pipeline, bindings })
    }
}

impl Trial for OnGpu {
    fn prepare(&mut self) -> Result<()> {
        block_on(self.planes[0].write(&self.plain.start))
    }

    fn run(&mut self) -> Result<()> {
        let mut encoder = self.gpu.encoder("plain");
        let descriptor = wgpu::ComputePassDescriptor { label: Some("plain"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        let size = self.plain.size;
        pass.set_pipeline(&self.pipeline);
        for bindings in self.bindings.iter().cycle().take(self.plain.passes as usize) {
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(size.width.div_ceil(64), size.height.div_ceil(4), 1);
        }
        drop(pass);
        self.gpu.submit(encoder)
    }

    fn digest(&mut self) -> Result<String> {
        let mut words = vec![0; self.plain.start.len()];
        block_on(self.planes[self.plain.passes as usize % 2].read(&mut words))?;
        self.plain.digest(&words)
    }

    fn amount(&self) -> f64 {
        self.plain.cell_updates
    }

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }
}
