//! Running kernels on a backend, and keeping the fields that they write apart from their copies.

use std::marker::PhantomData;
use std::time::Duration;

use super::field::Data;
use super::gpu::{Batch, Command, Readback};
use super::{Field, Gpu, Kernel, Reduction, cpu, gpu};
use crate::base::{Format, Grid, Monitor, Result, Size, runs};

/// Where the kernels run. The choice changes speed and never a byte of the result.
#[derive(Clone)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a program holds one or two")]
pub enum Backend {
    /// The CPU twins, on every core.
    Cpu,
    /// The WGSL kernels.
    Gpu(Gpu),
}

impl Backend {
    pub(crate) fn gpu(&self) -> Option<&Gpu> {
        if let Self::Gpu(gpu) = self { Some(gpu) } else { None }
    }

    /// Waits for all the work that was started.
    pub(crate) async fn finish(&self) -> Result<()> {
        let Some(gpu) = self.gpu() else { return Ok(()) };
        gpu.finish().await
    }

    pub(crate) fn compile_time(&self) -> Duration {
        self.gpu().map_or(Duration::ZERO, Gpu::compile_time)
    }
}

/// Its methods return once a GPU has been given the work, and not once it has done it.
pub struct Executor {
    pub backend: Backend,
    pub monitor: Monitor,
    /// Its first word is whether any kernel has saturated.
    status: Field,
    /// The other half of the latest ping-pong, kept so that the next allocates nothing.
    spare: Option<Field>,
}

impl Executor {
    pub fn new(backend: &Backend, monitor: &Monitor) -> Result<Self> {
        let status = Field::totals(backend, "status")?;
        Ok(Self { backend: backend.clone(), monitor: monitor.clone(), status, spare: None })
    }

    /// One that goes on from here by itself.
    pub fn fork(&self, monitor: &Monitor) -> Self {
        let status = self.status.clone();
        Self { backend: self.backend.clone(), monitor: monitor.clone(), status, spare: None }
    }

    pub fn zeros(&mut self, label: &str, size: Size, format: Format) -> Result<Field> {
        self.spare = None;
        Field::zeros(&self.backend, label, size, format)
    }

    /// A field that may hold anything.
    fn blank(&mut self, label: &str, size: Size, format: Format) -> Result<Field> {
        let spare = self.spare.take_if(|spare| spare.size == size && spare.format == format);
        spare.map_or_else(|| self.zeros(label, size, format), Ok)
    }

    /// Takes a field that is no longer wanted, for the next result of its size.
    pub fn recycle(&mut self, field: Field) {
        self.spare = Some(field).filter(|field| !field.is_shared()).or(self.spare.take());
    }

    /// Gives back the memory of the spare and of dropped fields, which a GPU holds until it is done with them.
    pub async fn trim(&mut self) -> Result<()> {
        self.spare = None;
        self.backend.finish().await
    }

    pub async fn upload(&mut self, label: &str, grid: &Grid) -> Result<Field> {
        let mut field = self.blank(label, grid.size, grid.format)?;
        match field.write() {
            Data::Cpu(own) => own.words.copy_from_slice(&grid.words),
            Data::Gpu(plane) => plane.write(&grid.words).await?,
        }
        Ok(field)
    }

    /// A field's words, for work that changes a few of them in its own way.
    pub fn edit<'a>(&mut self, field: &'a mut Field) -> Result<&'a mut Data> {
        if field.is_shared() {
            *field = self.lengthened(field, field.size.height)?;
        }
        Ok(field.write())
    }

    /// A copy, with rows of zeros after it up to this height.
    pub fn lengthened(&mut self, field: &Field, height: u32) -> Result<Field> {
        field.copy_to(self.zeros("copy", Size { height, ..field.size }, field.format)?)
    }

    pub async fn saturated(&self) -> Result<bool> {
        Ok(self.status.read().await?.words[0] != 0)
    }

    /// A new field, from a kernel that writes all of it.
    pub async fn make<K: Kernel>(&mut self, kernel: &K, inputs: &[&Field], size: Size) -> Result<Field> {
        let mut result = self.blank(K::SHADER.name, size, K::FORMAT)?;
        self.run(kernel, inputs, &mut result).await?;
        Ok(result)
    }

    /// The same for a small field, which leaves the spare for the next large one.
    pub async fn make_aside<K: Kernel>(
        &mut self,
        kernel: &K,
        inputs: &[&Field],
        size: Size,
    ) -> Result<Field> {
        let mut result = Field::zeros(&self.backend, K::SHADER.name, size, K::FORMAT)?;
        self.run(kernel, inputs, &mut result).await.map(|()| result)
    }

    pub async fn run<K: Kernel>(&mut self, kernel: &K, inputs: &[&Field], result: &mut Field) -> Result<()> {
        self.monitor.yield_now().await?;
        self.own_status()?;
        if result.is_shared() {
            let blank = self.blank(K::SHADER.name, result.size, result.format)?;
            *result = if K::IN_PLACE { result.copy_to(blank)? } else { blank };
        }
        match result.write() {
            Data::Cpu(grid) => self.run_twin(kernel, inputs, grid),
            Data::Gpu(plane) => {
                let job = gpu::Job::new(kernel, inputs, plane, &self.status);
                Batch::new(&plane.gpu, &self.monitor).run(kernel.gpu(job)?).await
            }
        }
    }

    /// For a kernel that records its own dispatches, and writes all of a new field on a GPU.
    pub fn job(&mut self, kernel: &impl Kernel, result: &mut Field) -> Result<gpu::Job> {
        self.own_status()?;
        let Data::Gpu(plane) = result.write() else { unreachable!("it is on a GPU") };
        Ok(gpu::Job::new(kernel, &[], plane, &self.status))
    }

    /// A new field from a kernel's twin, wherever its input is.
    pub async fn make_by_twin<K: Kernel>(&mut self, kernel: &K, input: &Field) -> Result<Field> {
        if input.grid().is_some() {
            return self.make(kernel, &[input], input.size).await;
        }
        let mut host = Self::new(&Backend::Cpu, &self.monitor)?;
        let copy = host.upload(K::SHADER.name, &*input.read().await?).await?;
        let result = host.make(kernel, &[&copy], input.size).await?;
        if host.saturated().await? {
            self.status = self.upload("status", &*host.status.read().await?).await?;
        }
        self.upload(K::SHADER.name, &*result.read().await?).await
    }

    fn own_status(&mut self) -> Result<()> {
        if self.status.is_shared() {
            self.status = self.status.copy_to(Field::totals(&self.backend, "status")?)?;
        }
        Ok(())
    }

    fn run_twin(&mut self, kernel: &impl Kernel, inputs: &[&Field], result: &mut Grid) -> Result<()> {
        if cpu::run(kernel, inputs, result, &self.monitor)?
            && let Data::Cpu(status) = self.status.write()
        {
            status.words[0] = 1;
        }
        Ok(())
    }

    /// The most steps that a kernel takes at once.
    pub fn fused<K: Kernel>(&self) -> u32 {
        self.backend.gpu().map_or(K::STRIPS.twin_fused, |gpu| gpu.tuning.shape::<K>().fused)
    }

    /// Takes a field `total` steps on, by ping-pong. `kernel` gives the one that takes so many at once.
    pub async fn iterate<K: Kernel>(
        &mut self,
        field: &mut Field,
        total: u32,
        kernel: impl Fn(u32) -> K,
    ) -> Result<()> {
        let mut runs = runs(total, self.fused::<K>()).peekable();
        // A field that a snapshot shares can be read, and can never be the other half.
        if field.is_shared()
            && let Some((_, count)) = runs.next()
        {
            *field = self.make(&kernel(count), &[field], field.size).await?;
        }
        if runs.peek().is_none() {
            return Ok(());
        }
        self.own_status()?;
        let mut back = self.blank(K::SHADER.name, field.size, field.format)?;
        let mut batch = self.backend.gpu().map(|gpu| Batch::new(gpu, &self.monitor));
        // The commands for each direction, and the steps that they take.
        let mut rounds: [(u32, Vec<Command>); 2] = Default::default();
        for (done, count) in runs {
            self.monitor.report(done, total)?;
            self.monitor.yield_now().await?;
            match back.write() {
                Data::Cpu(grid) => self.run_twin(&kernel(count), &[field], grid)?,
                Data::Gpu(plane) => {
                    if rounds[0].0 != count {
                        let kernel = kernel(count);
                        let job = gpu::Job::new(&kernel, &[field], plane, &self.status);
                        rounds[0] = (count, kernel.gpu(job)?.collect());
                    }
                    batch.as_mut().expect("the field is on a GPU").record(&rounds[0].1).await?;
                    rounds.swap(0, 1);
                }
            }
            std::mem::swap(field, &mut back);
        }
        self.recycle(back);
        let Some(batch) = &mut batch else { return Ok(()) };
        batch.submit().await
    }

    pub async fn reduce<R: Reduction>(&self, kernel: &R, inputs: &[&Field]) -> Result<R::Value> {
        self.start_reducing(kernel, inputs).await?.wait().await
    }

    pub async fn start_reducing<R: Reduction>(&self, kernel: &R, inputs: &[&Field]) -> Result<Pending<R>> {
        // What was made before a step was cancelled can still be measured.
        let monitor = &Monitor::default();
        Ok(match Field::totals(&self.backend, R::ENTRY)?.write() {
            Data::Cpu(grid) => {
                cpu::run(kernel, inputs, grid, monitor)?;
                Pending::Ready(std::array::from_fn(|word| grid.words[word]), PhantomData)
            }
            Data::Gpu(plane) => {
                let job = gpu::Job::new(kernel, inputs, plane, &self.status);
                let job =
                    gpu::Job { size: inputs[0].size, columns: R::STRIPS.columns(&job.inputs[0]), ..job };
                Batch::new(&plane.gpu, monitor).run(kernel.gpu(job)?).await?;
                Pending::Reading(Readback::of(plane, 0..1)?)
            }
        })
    }
}

/// A reduction's value, on its way to the host.
pub enum Pending<R> {
    Ready([u32; 4], PhantomData<R>),
    Reading(Readback),
}

impl<R: Reduction> Pending<R> {
    pub async fn wait(&self) -> Result<R::Value> {
        Ok(R::value(match self {
            Self::Ready(totals, _) => *totals,
            Self::Reading(readback) => bytemuck::pod_read_unaligned(&readback.wait().await?),
        }))
    }

    /// The value, if it has arrived.
    pub fn poll(&self) -> Result<Option<R::Value>> {
        Ok(match self {
            Self::Ready(totals, _) => Some(R::value(*totals)),
            Self::Reading(readback) => {
                readback.poll()?.map(|bytes| R::value(bytemuck::pod_read_unaligned(&bytes)))
            }
        })
    }
}
