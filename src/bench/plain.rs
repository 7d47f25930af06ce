//! The plain baselines, which show what the product's tuned kernels gain.
//!
//! A baseline is the code that one would write first: a word for each cell, and one step in each pass over the grid.
//! Four ops have one, both in `wgsl/bench/plain.wgsl` and here, where it runs on every core of the CPU.

use glam::UVec2;
use rayon::prelude::*;

use super::counting::Amount;
use crate::automata::Edges;
use crate::base::{Cells, Choice, Fixed, Grid, Key, Packing, Result, Size, choice};
use crate::compute::gpu::device::{READ, UNIFORM, WRITE, bind_layout};
use crate::compute::gpu::{GpuGrid, PipelineKey};
use crate::compute::{Gpu, Shader, Uniform, shader, uniform, wgsl_constant};
use crate::ops::HEIGHT;
use crate::ops::cells::life::Life;
use crate::ops::cells::life::for_life_kernel;
use crate::ops::height::fault::{Fault, FaultLine};
use crate::ops::height::random::Random;
use crate::recipe::Step;
use crate::world::World;

const SHADER: Shader = shader!("bench/plain");
/// The most points on which a baseline is run. A word for each is 128 MiB, which is all that WebGPU promises to bind.
pub const MAX_POINTS: usize = 1 << 25;
/// The width and height of the shader's workgroups.
const WORKGROUP_WIDTH: u32 = wgsl_constant!("bench/plain", WORKGROUP_WIDTH) as u32;
const WORKGROUP_HEIGHT: u32 = wgsl_constant!("bench/plain", WORKGROUP_HEIGHT) as u32;
/// The bit of [`PlainParams::rule`] at which the counts for survival start, after the nine for birth.
const FIRST_SURVIVAL_BIT: u32 = wgsl_constant!("bench/plain", FIRST_SURVIVAL_BIT) as u32;
const _: () = assert!(Edges::Wrap as i64 == wgsl_constant!("bench/plain", WRAP));

uniform! {
    /// The parameters of all four baselines. The shader describes each.
    struct PlainParams { size: UVec2, key: Key, rule: u32, amount: u32 }
}

choice! {
    /// The ops that have a baseline. Each is named by its entry point in the shader.
    enum Baseline {
        Random = "plain_random", Fault = "plain_fault", Smooth = "plain_smooth", Life = "plain_life"
    }
}

/// One step's baseline, set up to run on a GPU or on the CPU.
pub struct PlainTrial {
    baseline: Baseline,
    size: Size,
    /// The word of each point before a run: a height in fixed point, or 0 or 1 for a cell.
    start: Vec<u32>,
    params: PlainParams,
    /// What lies beyond the grid, for Life.
    edges: Edges,
    /// The lines, for faults. The other baselines have one unused line, since a binding cannot be empty.
    lines: Vec<FaultLine>,
    /// The number of passes over the grid in one run.
    passes: u32,
    /// On the CPU, the words so far, and the room into which the next pass writes.
    words: [Vec<u32>; 2],
    /// What runs the baseline on a GPU, or `None` for the CPU.
    shader: Option<PlainShader>,
}

impl PlainTrial {
    /// Sets up the baseline of `step`, to start from `world` as it is now. A step that is not `random`, `fault` or `life`
    /// is taken to be `smooth`.
    pub async fn new(world: &mut World, step: &Step, gpu: Option<&Gpu>) -> Result<Self> {
        let size = world.size();
        let key = step.setup(world.seed()).key;
        let passes = step.passes();
        let mut plain = Self {
            baseline: Baseline::Smooth,
            size,
            start: world.read(HEIGHT).await?.words.clone(),
            params: PlainParams { size: size.sides(), key, rule: 0, amount: 0 },
            edges: Edges::Dead,
            lines: vec![bytemuck::Zeroable::zeroed()],
            passes,
            words: [vec![0; size.area()], vec![0; size.area()]],
            shader: None,
        };
        if let Some(random) = step.get::<Random>() {
            plain.baseline = Baseline::Random;
            plain.params.amount = Fixed::new(random.max).0 as u32;
        } else if let Some(fault) = step.get::<Fault>() {
            plain.baseline = Baseline::Fault;
            plain.lines = fault.lines(key, size);
            plain.params.amount = fault.count;
        } else if let Some(life) = step.get::<Life>() {
            let automaton = life.automaton(&step.setup(world.seed()), world.state.automata().history())?;
            let (rule, edges) = for_life_kernel(&automaton).expect("only Life's kin have a baseline");
            plain.baseline = Baseline::Life;
            plain.edges = edges;
            plain.params.rule = u32::from(rule.birth) | u32::from(rule.survival) << FIRST_SURVIVAL_BIT;
            // The heights mirror the cells, so each is 0 or 1 in fixed point.
            for height in &mut plain.start {
                *height >>= 16;
            }
        }
        if let Some(gpu) = gpu {
            plain.shader = Some(PlainShader::new(gpu, &plain)?);
        }
        Ok(plain)
    }

    /// Writes row `y` of one pass on the CPU, from the words of the whole grid before that pass.
    #[inline(never)] // If it is inlined, the compiler no longer knows that `row` overlaps nothing, and it is slower.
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
                    let neighbours = west + above[x] + below[x] + east;
                    *cell = self.params.rule >> (neighbours + FIRST_SURVIVAL_BIT * here[x]) & 1;
                }
            }
        }
    }

    /// Puts the starting words back.
    pub async fn prepare(&mut self) -> Result<()> {
        self.words[0].copy_from_slice(&self.start);
        if let Some(shader) = &self.shader {
            shader.gpu_grids[0].write(&self.start).await?;
        }
        Ok(())
    }

    /// Runs all the passes, without waiting for a GPU to finish them.
    pub fn run(&mut self) -> Result<()> {
        if let Some(shader) = &self.shader {
            return shader.run(self.passes);
        }
        for _ in 0..self.passes {
            let [front, mut back] = std::mem::take(&mut self.words);
            let rows = back.par_chunks_exact_mut(self.size.width as usize).enumerate();
            rows.for_each(|(y, row)| self.fill_row(&front, y, row));
            self.words = [back, front];
        }
        Ok(())
    }

    /// The digest of the heights or the cells that the latest run made.
    pub async fn digest(&mut self) -> Result<String> {
        let mut words = self.words[0].clone();
        if let Some(shader) = &self.shader {
            shader.gpu_grids[self.passes as usize % 2].read(&mut words).await?;
        }
        if self.baseline != Baseline::Life {
            return Ok(Grid { size: self.size, format: Packing::WORD, words }.digest());
        }
        let mut cells = Cells::dead(self.size)?;
        let width = self.size.width;
        for (index, word) in (0..).zip(words) {
            cells.set(index % width, index / width, word == 1);
        }
        Ok(cells.digest())
    }

    /// The work of one run. Each pass writes a word for every point, and reads one unless it makes random heights.
    pub fn amount(&self) -> Amount {
        let words = if self.baseline == Baseline::Random { 1 } else { 2 };
        Amount::updates(self.size.area() as f64 * f64::from(self.passes), words * u32::BITS)
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        self.shader.as_ref().map(|shader| &shader.gpu)
    }
}

/// A baseline's compiled shader, and its buffers.
struct PlainShader {
    gpu: Gpu,
    /// The passes write each of these from the other in turn. The first holds the words before a run.
    gpu_grids: [GpuGrid; 2],
    pipeline: wgpu::ComputePipeline,
    /// For each GPU grid, the bindings of a pass that reads it.
    bindings: [wgpu::BindGroup; 2],
}

impl PlainShader {
    fn new(gpu: &Gpu, plain: &PlainTrial) -> Result<Self> {
        let entry = plain.baseline.name();
        let layout =
            bind_layout(&gpu.device, entry, wgpu::ShaderStages::COMPUTE, &[UNIFORM, READ, READ, WRITE]);
        let mut key = PipelineKey::new(SHADER, entry);
        key.variant.constants.push(("EDGES", plain.edges as u32));
        let pipeline = gpu.compile(&key, &layout);
        let gpu_grid = || GpuGrid::new(gpu, entry, plain.size, plain.size.width);
        let gpu_grids = [gpu_grid()?, gpu_grid()?];
        let params = gpu.uniform_of(entry, &plain.params.bytes());
        let lines = gpu.storage_of(entry, bytemuck::cast_slice(&plain.lines));
        let bindings = [0, 1].map(|from| {
            let buffers = [&params, &lines, &gpu_grids[from].buffer, &gpu_grids[1 - from].buffer];
            gpu.bind_group(entry, &layout, buffers.map(wgpu::Buffer::as_entire_binding))
        });
        Ok(Self { gpu: gpu.clone(), gpu_grids, pipeline, bindings })
    }

    /// Submits this many passes, all at once.
    fn run(&self, passes: u32) -> Result<()> {
        let mut encoder = self.gpu.encoder("plain");
        let descriptor = wgpu::ComputePassDescriptor { label: Some("plain"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        let size = self.gpu_grids[0].size;
        pass.set_pipeline(&self.pipeline);
        for bindings in self.bindings.iter().cycle().take(passes as usize) {
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(
                size.width.div_ceil(WORKGROUP_WIDTH),
                size.height.div_ceil(WORKGROUP_HEIGHT),
                1,
            );
        }
        drop(pass);
        self.gpu.submit(encoder)
    }
}
