//! The baselines: a word a cell and one step a pass, in WGSL and on every core of the CPU.

use glam::UVec2;
use rayon::prelude::*;
use wgpu::BufferUsages;

use super::timing::{Path, Trial};
use super::tuned::{cell_updates, repeats};
use crate::gpu::device::{READ, UNIFORM, WRITE, bind_layout};
use crate::gpu::{Plane, Shader, shader, uniform_bytes};
use crate::kernels::FaultLine;
use crate::random::Key;
use crate::recipe::{Edges, Op};
use crate::{Cells, Gpu, Heights, Layer, Result, Size, Step, World};

pub(crate) const SHADER: Shader = shader!("bench/plain", "common/hash");
/// Baselines are compared by rate, and would take minutes over a whole case.
const MOST_PASSES: u32 = 3;
const MOST_FAULTS: u32 = 40;

pub(crate) mod wgsl {
    use super::UVec2;
    crate::gpu::uniform!(
        pub(crate) struct Plain {
            size: UVec2,
            key: UVec2,
            rule: u32,
            amount: u32,
        }
    );
}

/// A step, as both baselines need it.
#[derive(Clone)]
pub struct Plain {
    step: Step,
    size: Size,
    start: Vec<u32>,
    key: Key,
    params: wgsl::Plain,
    edges: Edges,
    lines: Vec<FaultLine>,
    passes: u32,
}

impl Plain {
    /// The part of a step that the baselines run, if they have its op.
    pub fn shortened(mut step: Step) -> Option<Step> {
        let most = match step.declaration.op {
            Op::Fault => MOST_FAULTS,
            Op::Life | Op::Islands | Op::Smooth | Op::Random => MOST_PASSES,
            _ => return None,
        };
        repeats(&step).into_iter().for_each(|name| step.set_whole(name, step.values.whole(name).min(most)));
        Some(step)
    }

    pub fn paths(world: &mut World, step: &Step, gpu: Option<&Gpu>) -> Result<Vec<(Path, Box<dyn Trial>)>> {
        // A word a cell would not fit one binding, nor perhaps memory.
        if world.size().area() > 1 << 25 {
            return Ok(Vec::new());
        }
        let plain = Self::new(world, step)?;
        let mut paths: Vec<(Path, Box<dyn Trial>)> = Vec::new();
        if let Some(gpu) = gpu {
            paths.push((Path::PlainGpu, Box::new(OnGpu::new(gpu, plain.clone())?)));
        }
        paths.push((
            Path::PlainCpu,
            Box::new(OnCpu { front: plain.start.clone(), back: plain.start.clone(), plain }),
        ));
        Ok(paths)
    }

    fn new(world: &mut World, step: &Step) -> Result<Self> {
        let (size, key) = (world.size(), Key::of(step, world.seed()));
        let mut params = wgsl::Plain {
            size: UVec2::new(size.width, size.height),
            key: key.words().into(),
            rule: 0,
            amount: 0,
        };
        let (mut edges, mut lines, mut passes) = (Edges::Dead, vec![bytemuck::Zeroable::zeroed()], 1);
        let mut start: Vec<u32> = bytemuck::cast_slice(&world.heights()?.raw).to_vec();
        match step.declaration.op {
            Op::Random => params.amount = step.values.fixed("max") as u32,
            Op::Fault => {
                params.amount = step.values.whole("count");
                lines = FaultLine::draw(
                    key,
                    size,
                    params.amount,
                    step.values.fixed("initial"),
                    step.values.fixed("final"),
                );
            }
            Op::Smooth => passes = step.values.whole("passes"),
            _ => {
                let automaton = world.lineage.automaton(step);
                params.rule = u32::from(automaton.rule.birth) | u32::from(automaton.rule.survival) << 9;
                (edges, passes) = (automaton.edges, step.values.whole("steps"));
                start.iter_mut().for_each(|height| *height >>= 16);
            }
        }
        Ok(Self { step: step.clone(), size, start, key, params, edges, lines, passes })
    }

    fn digest(&self, words: &[u32]) -> Result<String> {
        if self.step.declaration.layers == [Layer::Height] {
            return Ok(Heights { size: self.size, raw: bytemuck::cast_slice(words).to_vec() }.digest());
        }
        let mut cells = Cells::dead(self.size)?;
        (0..)
            .zip(words)
            .for_each(|(at, word)| cells.set(at % self.size.width, at / self.size.width, *word == 1));
        Ok(cells.digest())
    }

    fn fill_row(&self, source: &[u32], y: usize, row: &mut [u32]) {
        let (width, height) = (row.len(), self.size.height as usize);
        let source_row = |y: usize| &source[y * width..][..width];
        match self.step.declaration.op {
            Op::Random => (0..).zip(row).for_each(|(x, height)| {
                *height = ((u64::from(self.key.hash(x, y as u32, 0)) * u64::from(self.params.amount + 1))
                    >> 32) as u32;
            }),
            Op::Fault => (0..).zip(row).zip(source_row(y)).for_each(|((x, height), before)| {
                let lift = |line: &FaultLine| {
                    if line.origin + line.per_row * y as i32 > line.per_column * x {
                        line.lift
                    } else {
                        -line.lift
                    }
                };
                *height = before.wrapping_add_signed(self.lines.iter().map(lift).sum());
            }),
            Op::Smooth => row.iter_mut().enumerate().for_each(|(x, mean)| {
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
            _ => {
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
        cell_updates(&self.plain.step, self.plain.size)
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
        let entry = if plain.step.declaration.op == Op::Islands { "life" } else { plain.step.op() };
        let layout = bind_layout(&gpu.device, wgpu::ShaderStages::COMPUTE, &[UNIFORM, READ, READ, WRITE]);
        let pipeline = gpu.compute_pipeline(
            SHADER,
            &format!("plain_{entry}"),
            &layout,
            &[("EDGES", plain.edges as u32)],
        );
        let planes =
            [Plane::new(gpu, plain.size, plain.size.width)?, Plane::new(gpu, plain.size, plain.size.width)?];
        let params = gpu.buffer_of(&uniform_bytes(&plain.params), BufferUsages::UNIFORM);
        let lines = gpu.buffer_of(bytemuck::cast_slice(&plain.lines), BufferUsages::STORAGE);
        let bindings = [0, 1].map(|from| {
            let buffers = [&params, &lines, &planes[from].buffer, &planes[1 - from].buffer];
            gpu.bind_group(&layout, buffers.map(wgpu::Buffer::as_entire_binding))
        });
        Ok(Self { plain, gpu: gpu.clone(), planes, pipeline, bindings })
    }
}

impl Trial for OnGpu {
    fn prepare(&mut self) -> Result<()> {
        self.planes[0].write(&self.gpu, &self.plain.start)
    }

    fn run(&mut self) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        for bindings in self.bindings.iter().cycle().take(self.plain.passes as usize) {
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(
                self.plain.size.width.div_ceil(64),
                self.plain.size.height.div_ceil(4),
                1,
            );
        }
        drop(pass);
        self.gpu.submit(encoder)
    }

    fn digest(&mut self) -> Result<String> {
        let mut words = vec![0; self.plain.start.len()];
        self.planes[self.plain.passes as usize % 2].read(&self.gpu, &mut words)?;
        self.plain.digest(&words)
    }

    fn amount(&self) -> f64 {
        cell_updates(&self.plain.step, self.plain.size)
    }

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }
}
