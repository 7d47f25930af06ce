//! Running kernels on a backend, and allocating the fields that they write.
//!
//! Fields are copied on write: a snapshot of a world only clones them, and the executor gives a shared field words
//! of its own before a kernel changes it. A kernel that is repeated goes by ping-pong, which means that it reads one
//! field and writes another, and the two then change places.

use std::marker::PhantomData;

use super::gpu::{Batch, Command, GpuGrid, PipelineKey, Readback};
use super::{Backend, Data, Field, Footprint, Kernel, MAX_INPUTS, Reduction, cpu, gpu};
use crate::base::{Grid, Monitor, Packing, Result, Size, batches};

/// The points in a field whose memory is worth waiting for. At four words a point, a smaller one takes under 8 MiB.
const LARGE_FIELD_POINTS: usize = 1 << 19;

/// Runs kernels on one backend. Its methods return once a GPU has been given the work, not once it has done it.
pub struct Executor {
    pub backend: Backend,
    /// Takes reports of progress, and says when the work is cancelled.
    pub monitor: Monitor,
    /// A small field whose first word is 1 once any kernel has saturated, that is, has clamped a value to the
    /// range of fixed point.
    status: Field,
    /// A field that is no longer wanted, kept so that the next result of its size needs no allocation.
    spare: Option<Field>,
}

/// The commands for one direction of a ping-pong on a GPU, kept so that they are built only once.
#[derive(Default)]
struct PreparedRound {
    /// The number of steps that the commands take. It is 0 until they are built.
    steps: u32,
    commands: Vec<Command>,
}

impl Executor {
    pub fn new(backend: &Backend, monitor: &Monitor) -> Result<Self> {
        let status = Field::totals(backend, "status")?;
        Ok(Self { backend: backend.clone(), monitor: monitor.clone(), status, spare: None })
    }

    /// An independent executor on the same backend, which starts with this one's record of saturation.
    pub fn fork(&self, monitor: &Monitor) -> Self {
        let status = self.status.clone();
        Self { backend: self.backend.clone(), monitor: monitor.clone(), status, spare: None }
    }

    /// A new field of zeros. The spare field is freed first, to keep the peak of memory low.
    pub fn zeros(&mut self, label: &str, size: Size, format: Packing) -> Result<Field> {
        self.spare = None;
        Field::zeros(&self.backend, label, size, format)
    }

    /// A field that may hold anything: the spare if it fits, or else a new one.
    fn uninitialised(&mut self, label: &str, size: Size, format: Packing) -> Result<Field> {
        match self.spare.take_if(|spare| spare.size == size && spare.format == format) {
            Some(spare) => Ok(spare),
            None => self.zeros(label, size, format),
        }
    }

    /// Takes a field that is no longer wanted, to be used for the next result of its size.
    pub fn recycle(&mut self, field: Field) {
        if !field.is_shared() {
            self.spare = Some(field);
        }
    }

    /// Gives back the memory of the spare and of dropped fields, which a GPU holds until it is done with them.
    pub async fn trim(&mut self) -> Result<()> {
        self.spare = None;
        self.backend.finish().await
    }

    /// As [`Executor::trim`], unless the fields that were dropped are of a `size` too small to be worth a wait.
    pub async fn trim_if_large(&mut self, size: Size) -> Result<()> {
        if size.area() >= LARGE_FIELD_POINTS { self.trim().await } else { Ok(()) }
    }

    /// A field on this backend that holds a copy of `grid`.
    pub async fn upload(&mut self, label: &str, grid: &Grid) -> Result<Field> {
        let mut field = self.uninitialised(label, grid.size, grid.format)?;
        match field.write() {
            Data::Cpu(copy) => copy.words.copy_from_slice(&grid.words),
            Data::Gpu(gpu_grid) => gpu_grid.write(&grid.words).await?,
        }
        Ok(field)
    }

    /// A field's words, for a caller that changes them without a [`Kernel`]. Shared words are copied first.
    pub fn edit<'a>(&mut self, field: &'a mut Field) -> Result<&'a mut Data> {
        if field.is_shared() {
            *field = self.copy_with_height(field, field.size.height)?;
        }
        Ok(field.write())
    }

    /// A copy of `field`, followed by rows of zeros up to `height`.
    pub fn copy_with_height(&mut self, field: &Field, height: u32) -> Result<Field> {
        field.copy_to(self.zeros("copy", Size { height, ..field.size }, field.format)?)
    }

    /// Whether any kernel so far has clamped a value to the range of fixed point.
    pub async fn saturated(&self) -> Result<bool> {
        Ok(self.status.read().await?.words[0] != 0)
    }

    /// Makes [`Executor::saturated`] false again, until another kernel saturates.
    pub fn forget_saturation(&mut self) -> Result<()> {
        self.status = Field::totals(&self.backend, "status")?;
        Ok(())
    }

    /// Makes a new field of this size, with a kernel that writes all of it.
    pub async fn make<K: Kernel>(&mut self, kernel: &K, inputs: &[&Field], size: Size) -> Result<Field> {
        let mut result = self.uninitialised(K::SHADER.name, size, K::FORMAT)?;
        self.run(kernel, inputs, &mut result).await?;
        Ok(result)
    }

    /// As [`Executor::make`], for a small field. The spare is not freed, so the next large result can still use it.
    pub async fn make_small<K: Kernel>(
        &mut self,
        kernel: &K,
        inputs: &[&Field],
        size: Size,
    ) -> Result<Field> {
        let mut result = Field::zeros(&self.backend, K::SHADER.name, size, K::FORMAT)?;
        self.run(kernel, inputs, &mut result).await?;
        Ok(result)
    }

    /// Runs a kernel once, writing `result`. Clones of `result` keep their old values.
    pub async fn run<K: Kernel>(&mut self, kernel: &K, inputs: &[&Field], result: &mut Field) -> Result<()> {
        self.monitor.yield_now().await?;
        self.unshare_status()?;
        if result.is_shared() {
            let unshared = self.uninitialised(K::SHADER.name, result.size, result.format)?;
            *result = if K::IN_PLACE { result.copy_to(unshared)? } else { unshared };
        }
        match result.write() {
            Data::Cpu(grid) => self.run_twin(kernel, inputs, grid),
            Data::Gpu(gpu_grid) => {
                let job = self.gpu_job(kernel, inputs, gpu_grid);
                Batch::new(&gpu_grid.gpu, &self.monitor).run(kernel.gpu(job)?).await
            }
        }
    }

    /// A job with no inputs, for a caller that records a kernel's dispatches itself. `result` must be on a GPU, and
    /// must not be shared.
    pub fn job(&mut self, kernel: &impl Kernel, result: &mut Field) -> Result<gpu::Job> {
        self.unshare_status()?;
        let Data::Gpu(gpu_grid) = result.write() else { unreachable!("it is on a GPU") };
        Ok(self.gpu_job(kernel, &[], gpu_grid))
    }

    /// Makes a new field with a kernel's twin, on either backend. On a GPU, the input is read back and the result
    /// is uploaded.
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

    /// Copies the status if a fork shares it, so that a kernel may write to it.
    fn unshare_status(&mut self) -> Result<()> {
        if self.status.is_shared() {
            self.status = self.status.copy_to(Field::totals(&self.backend, "status")?)?;
        }
        Ok(())
    }

    /// Runs a kernel's twin, and records in the status whether it saturated.
    fn run_twin(&mut self, kernel: &impl Kernel, inputs: &[&Field], result: &mut Grid) -> Result<()> {
        let saturated = call_twin(kernel, inputs, result, &self.monitor)?;
        if saturated && let Data::Cpu(status) = self.status.write() {
            status.words[0] = 1;
        }
        Ok(())
    }

    /// The job that runs a kernel's shader over all of `result`.
    fn gpu_job<K: Kernel>(&self, kernel: &K, inputs: &[&Field], result: &GpuGrid) -> gpu::Job {
        let inputs =
            Vec::from_iter(inputs.iter().map(|field| field.gpu_grid().expect("it is on a GPU").clone()));
        let widest_pitch = inputs.iter().fold(result.pitch, |widest, input| widest.max(input.pitch));
        let Footprint { halo, cost } = kernel.footprint();
        gpu::Job {
            shape: result.gpu.tuning.shape::<K>(),
            columns: K::STRIPS.columns(result.size.width, result.pitch),
            halo,
            row_work: u64::from(widest_pitch) * u64::from(cost),
            status: self.status.gpu_grid().map(|status| status.buffer.clone()),
            inputs,
            ..gpu::Job::of_list(PipelineKey::new(K::SHADER, K::ENTRY), kernel, kernel.list(), result)
        }
    }

    /// The most steps, such as generations or smoothing passes, that one run of this kernel takes on this backend.
    pub fn fused<K: Kernel>(&self) -> u32 {
        match &self.backend {
            Backend::Cpu => K::STRIPS.twin_fused,
            Backend::Gpu(gpu) => gpu.tuning.shape::<K>().fused,
        }
    }

    /// Takes `field` on by `total` steps, by ping-pong. `kernel(count)` gives a kernel that takes `count` steps in
    /// one run, and `count` is at most [`Executor::fused`].
    pub async fn iterate<K: Kernel>(
        &mut self,
        field: &mut Field,
        total: u32,
        kernel: impl Fn(u32) -> K,
    ) -> Result<()> {
        let fused = match field.gpu_grid() {
            Some(gpu_grid) => K::fused_on(gpu_grid.gpu.tuning.shape::<K>(), gpu_grid),
            None => self.fused::<K>(),
        };
        let mut runs = batches(total, fused).peekable();
        // A field that a snapshot shares can be read, but must never be written as half of the ping-pong.
        if field.is_shared()
            && let Some((_, count)) = runs.next()
        {
            *field = self.make(&kernel(count), &[field], field.size).await?;
        }
        if runs.peek().is_none() {
            return Ok(());
        }
        self.unshare_status()?;
        let mut back = self.uninitialised(K::SHADER.name, field.size, field.format)?;
        let mut batch = self.backend.gpu().map(|gpu| Batch::new(gpu, &self.monitor));
        let mut this_way = PreparedRound::default();
        let mut other_way = PreparedRound::default();
        for (done, count) in runs {
            self.monitor.report(done, total)?;
            self.monitor.yield_now().await?;
            match back.write() {
                Data::Cpu(grid) => self.run_twin(&kernel(count), &[field], grid)?,
                Data::Gpu(gpu_grid) => {
                    if this_way.steps != count {
                        let kernel = kernel(count);
                        let job = self.gpu_job(&kernel, &[field], gpu_grid);
                        this_way = PreparedRound { steps: count, commands: kernel.gpu(job)?.collect() };
                    }
                    batch.as_mut().expect("the field is on a GPU").record(&this_way.commands).await?;
                    std::mem::swap(&mut this_way, &mut other_way);
                }
            }
            std::mem::swap(field, &mut back);
        }
        self.recycle(back);
        if let Some(batch) = &mut batch {
            batch.submit().await?;
        }
        Ok(())
    }

    /// Runs a reduction, and waits for its value.
    pub async fn reduce<R: Reduction>(&self, kernel: &R, inputs: &[&Field]) -> Result<R::Value> {
        self.start_reducing(kernel, inputs).await?.wait().await
    }

    /// Starts a reduction, without waiting for a GPU to finish it.
    pub async fn start_reducing<R: Reduction>(&self, kernel: &R, inputs: &[&Field]) -> Result<Pending<R>> {
        // This monitor is never cancelled, so what was made before a step was cancelled can still be measured.
        let monitor = &Monitor::default();
        let mut totals = Field::totals(&self.backend, R::ENTRY)?;
        match totals.write() {
            Data::Cpu(grid) => {
                call_twin(kernel, inputs, grid, monitor)?;
                Ok(Pending::Ready(std::array::from_fn(|word| grid.words[word]), PhantomData))
            }
            Data::Gpu(gpu_grid) => {
                // The invocations cover the first input, not the four words of the result.
                let mut job = self.gpu_job(kernel, inputs, gpu_grid);
                job.size = inputs[0].size;
                job.columns = R::STRIPS.columns(job.size.width, job.inputs[0].pitch);
                Batch::new(&gpu_grid.gpu, monitor).run(kernel.gpu(job)?).await?;
                Ok(Pending::Reading(gpu_grid.start_reading(0..1)?))
            }
        }
    }
}

/// Calls a kernel's twin on fields that are on the CPU, and returns whether it saturated.
fn call_twin(kernel: &impl Kernel, fields: &[&Field], result: &mut Grid, monitor: &Monitor) -> Result<bool> {
    let mut inputs = [cpu::Input::default(); MAX_INPUTS];
    for (index, field) in fields.iter().enumerate() {
        let words = field.grid().expect("it is on the CPU").signed();
        inputs[index] = cpu::Input { size: field.size, words };
    }
    let status = cpu::Status::default();
    let cost = kernel.footprint().cost as usize;
    kernel.cpu(cpu::Job { inputs, result, monitor, status: &status, cost })?;
    Ok(status.has_saturated())
}

/// The value of the reduction `R`, which may still be on its way from a GPU.
pub enum Pending<R> {
    /// The totals, from the CPU.
    Ready([u32; 4], PhantomData<R>),
    /// The copy of the totals that a GPU has been asked for.
    Reading(Readback),
}

impl<R: Reduction> Pending<R> {
    /// Waits for the value.
    pub async fn wait(&self) -> Result<R::Value> {
        let totals = match self {
            Self::Ready(totals, _) => *totals,
            Self::Reading(readback) => bytemuck::pod_read_unaligned(&readback.wait().await?),
        };
        Ok(R::value(totals))
    }

    /// The value, if it has arrived.
    pub fn poll(&self) -> Result<Option<R::Value>> {
        let totals = match self {
            Self::Ready(totals, _) => Some(*totals),
            Self::Reading(readback) => readback.poll()?.map(|bytes| bytemuck::pod_read_unaligned(&bytes)),
        };
        Ok(totals.map(R::value))
    }
}
