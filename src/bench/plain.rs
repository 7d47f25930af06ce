//! The baselines: a word a cell and one step a pass, in WGSL and on every core of the CPU.

use glam::UVec2;
use rayon::prelude::*;
use wgpu::BufferUsages;

use crate::automata::Edges;
use crate::base::{Cells, Choice, Fixed, Format, Grid, Key, Result, Size, choice};
use crate::compute::gpu::device::{READ, UNIFORM, WRITE, bind_layout};
use crate::compute::gpu::{PipelineKey, Plane};
use crate::compute::{Gpu, Shader, Uniform, shader, uniform};
use crate::ops::HEIGHT;
use crate::ops::cells::life::Life;
use crate::ops::cells::life::on_grid;
use crate::ops::height::fault::{Fault, FaultLine};
use crate::ops::height::random::Random;
use crate::recipe::Step;
use crate::world::World;

const SHADER: Shader = shader!("bench/plain");
/// With more points, a word for each would not fit one binding, nor perhaps memory.
pub const MOST_POINTS: usize = 1 << 25;

uniform! { struct PlainParams { size: UVec2, key: Key, rule: u32, amount: u32 } }

choice! {
    /// What has a baseline, by its entry point.
    enum Baseline {
        Random = "plain_random", Fault = "plain_fault", Smooth = "plain_smooth", Life = "plain_life"
    }
}

/// A step's baseline, on an adapter or else on the CPU.
pub struct Plain {
    baseline: Baseline,
    size: Size,
    start: Vec<u32>,
    params: PlainParams,
    edges: Edges,
    lines: Vec<FaultLine>,
    passes: u32,
    cell_updates: f64,
    /// The words before and after a pass.
    words: [Vec<u32>; 2],
    on_gpu: Option<OnGpu>,
}

impl Plain {
    pub async fn new(world: &mut World, step: &Step, gpu: Option<&Gpu>) -> Result<Self> {
        let size = world.size();
        let key = step.setup(world.seed()).key;
        let passes = step.passes();
        let mut plain = Self {
            baseline: Baseline::Smooth,
            size,
            start: world.read(HEIGHT).await?.words.clone(),
            params: PlainParams { size: size.sides(), key, rule: 0, amount: passes },
            edges: Edges::Dead,
            lines: vec![bytemuck::Zeroable::zeroed()],
            passes,
            cell_updates: size.area() as f64 * f64::from(passes),
            words: [(); 2].map(|()| vec![0; size.area()]),
            on_gpu: None,
        };
        if let Some(random) = step.get::<Random>() {
            plain.baseline = Baseline::Random;
            plain.params.amount = Fixed::new(random.max).0 as u32;
        } else if let Some(fault) = step.get::<Fault>() {
            plain = Self { baseline: Baseline::Fault, lines: fault.lines(key, size), passes: 1, ..plain };
        } else if let Some(life) = step.get::<Life>() {
            let automaton = life.automaton(&step.setup(world.seed()), world.state.automata().history())?;
            let (rule, edges) = on_grid(&automaton).expect("only Life's kin have a baseline");
            plain = Self { baseline: Baseline::Life, edges, ..plain };
            plain.params.rule = u32::from(rule.birth) | u32::from(rule.survival) << 9;
            plain.start.iter_mut().for_each(|height| *height >>= 16);
        }
        plain.on_gpu = gpu.map(|gpu| OnGpu::new(gpu, &plain)).transpose()?;
        Ok(plain)
    }

    #[inline(never)] // Inlined, it no longer knows that `row` overlaps nothing, and is slower.
    fn fill_row(&self, source: &[u32], y: usize, row: &mut [u32]) {
        let width = row.len();
        let height = self.size.height as usize;
        let source_row = |y: usize| &source[y * width..][..width];
        match self.baseline {
            Baseline::Random => (0..).zip(row).for_each(|(x, height)| {
                let fraction = u64::from(self.params.key.hash(x, y as u32, 0));
                *height = ((fraction * u64::from(self.params.amount + 1)) >> 32) as u32;
            }),
            Baseline::Fault => (0..).zip(row).zip(source_row(y)).for_each(|((x, height), before)| {
                let lift = |line: &FaultLine| {
                    let is_raised = line.origin + line.per_row * y as i32 > line.per_column * x;
                    if is_raised { line.lift } else { -line.lift }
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
                let wraps = self.edges == Edges::Wrap;
                let outside = vec![self.edges as u32; width];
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

    pub async fn prepare(&mut self) -> Result<()> {
        self.words[0].copy_from_slice(&self.start);
        let Some(on_gpu) = &self.on_gpu else { return Ok(()) };
        on_gpu.planes[0].write(&self.start).await
    }

    pub async fn run(&mut self) -> Result<()> {
        if let Some(on_gpu) = &self.on_gpu {
            return on_gpu.run(self.passes);
        }
        for _ in 0..self.passes {
            let [front, mut back] = std::mem::take(&mut self.words);
            let rows = back.par_chunks_exact_mut(self.size.width as usize).enumerate();
            rows.for_each(|(y, row)| self.fill_row(&front, y, row));
            self.words = [back, front];
        }
        Ok(())
    }

    pub async fn digest(&mut self) -> Result<String> {
        let mut words = self.words[0].clone();
        if let Some(on_gpu) = &self.on_gpu {
            on_gpu.planes[self.passes as usize % 2].read(&mut words).await?;
        }
        if self.baseline != Baseline::Life {
            return Ok(Grid { size: self.size, format: Format::WORD, words }.digest());
        }
        let mut cells = Cells::dead(self.size)?;
        let width = self.size.width;
        (0..).zip(words).for_each(|(at, word)| cells.set(at % width, at / width, word == 1));
        Ok(cells.digest())
    }

    pub fn amount(&self) -> f64 {
        self.cell_updates
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        self.on_gpu.as_ref().map(|on_gpu| &on_gpu.gpu)
    }
}

struct OnGpu {
    gpu: Gpu,
    planes: [Plane; 2],
    pipeline: wgpu::ComputePipeline,
    bindings: [wgpu::BindGroup; 2],
}

impl OnGpu {
    fn new(gpu: &Gpu, plain: &Plain) -> Result<Self> {
        let entry = plain.baseline.name();
        let layout =
            bind_layout(&gpu.device, entry, wgpu::ShaderStages::COMPUTE, &[UNIFORM, READ, READ, WRITE]);
        let constants = vec![("EDGES", plain.edges as u32)];
        let pipeline = gpu.compile(&PipelineKey { constants, ..PipelineKey::new(SHADER, entry) }, &layout);
        let plane = || Plane::new(gpu, entry, plain.size, plain.size.width);
        let planes = [plane()?, plane()?];
        let params = gpu.buffer_of(entry, &plain.params.bytes(), BufferUsages::UNIFORM);
        let lines = gpu.buffer_of(entry, bytemuck::cast_slice(&plain.lines), BufferUsages::STORAGE);
        let bindings = [0, 1].map(|from| {
            let buffers = [&params, &lines, &planes[from].buffer, &planes[1 - from].buffer];
            gpu.bind_group(entry, &layout, buffers.map(wgpu::Buffer::as_entire_binding))
        });
        Ok(Self { gpu: gpu.clone(), planes, pipeline, bindings })
    }

    fn run(&self, passes: u32) -> Result<()> {
        let mut encoder = self.gpu.encoder("plain");
        let descriptor = wgpu::ComputePassDescriptor { label: Some("plain"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        let size = self.planes[0].size;
        pass.set_pipeline(&self.pipeline);
        for bindings in self.bindings.iter().cycle().take(passes as usize) {
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(size.width.div_ceil(64), size.height.div_ceil(4), 1);
        }
        drop(pass);
        self.gpu.submit(encoder)
    }
}
