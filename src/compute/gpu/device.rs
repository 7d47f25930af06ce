//! Finding an adapter, and using its device without panics.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};

use parking_lot::Mutex;
use wgpu::{BindingType, BufferBindingType, BufferDescriptor, BufferUsages, PowerPreference};

use super::guard;
use super::pipelines::Pipelines;
use super::tuning::Tuning;
use crate::base::{Error, Result};

/// Enough to keep the GPU fed, and few enough that a cancelled run stops at once.
const MAX_IN_FLIGHT: usize = 3;
const NO_ADAPTER: &str = if cfg!(target_family = "wasm") {
    "this browser gives no WebGPU adapter"
} else {
    "no graphics adapter was found: install a Vulkan, Metal or DirectX 12 driver (on Debian and Ubuntu, \
     `apt install mesa-vulkan-drivers` works with no GPU)"
};
/// What a kernel binds and launches. WebGPU's default limits allow it.
const STORAGE_BUFFERS: u32 = 8;
const WORKGROUP: u32 = 256;

/// What is waited for, to know that some work is done.
#[cfg(not(target_family = "wasm"))]
type Submission = wgpu::SubmissionIndex;
#[cfg(target_family = "wasm")]
type Submission = async_channel::Receiver<()>;

/// A graphics adapter, opened. Clones share the device and its compiled kernels.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) limits: wgpu::Limits,
    pub(crate) tuning: Tuning,
    pub(super) pipelines: Arc<Pipelines>,
    in_flight: Arc<Mutex<VecDeque<Submission>>>,
    failure: Arc<OnceLock<String>>,
}

pub(crate) fn instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

impl Gpu {
    pub(crate) async fn best() -> Result<Self> {
        Self::open(&instance(), None, |_| {}).await
    }

    /// Opens the best adapter that can draw to `surface`, with its own limits less what `lower` takes.
    pub(crate) async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        lower: impl FnOnce(&mut wgpu::Limits),
    ) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: PowerPreference::from_env().unwrap_or(PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|_| Error::system(NO_ADAPTER))?;
        let mut limits = adapter.limits();
        lower(&mut limits);
        let wanted = wgpu::DeviceDescriptor {
            label: Some("terrakiln"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: limits,
            ..Default::default()
        };
        let opened = match guard::catch(|| adapter.request_device(&wanted)) {
            Ok(opening) => opening.await.map_err(|error| error.to_string()),
            // A half-made device panics as it is dropped, which loses the cause.
            Err(_) => Err("it may be out of memory".into()),
        };
        let (device, queue) = opened.map_err(|cause| {
            let name = adapter.get_info().name;
            let cause = cause.trim_end_matches('.');
            Error::system(format!("cannot open {name} ({cause}): close other programs that use it"))
        })?;

        let failure = Arc::new(OnceLock::new());
        let on_error = failure.clone();
        let on_loss = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            let cause = match error {
                wgpu::Error::OutOfMemory { .. } => "it is out of memory: use a smaller size".into(),
                other => other.to_string(),
            };
            drop(on_error.set(cause));
        }));
        device
            .set_device_lost_callback(move |_, why| drop(on_loss.set(format!("the device was lost: {why}"))));
        Ok(Self { failure, ..Self::from_device(&adapter, &device, &queue)? })
    }

    /// Runs on a device that the program has opened, within its limits. The device's errors, and its loss, go on
    /// reaching the program's own handlers.
    pub fn from_device(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let limits = device.limits();
        let workgroup = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        if limits.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS || workgroup < WORKGROUP {
            let needs =
                format!("{STORAGE_BUFFERS} storage buffers in a shader, and workgroups of {WORKGROUP}");
            return Err(Error::system(format!("the device's limits are too low: the kernels need {needs}")));
        }
        Ok(Self {
            tuning: Tuning::new(adapter.get_info().device_type),
            pipelines: Arc::new(Pipelines::new(device)),
            in_flight: Arc::default(),
            adapter: adapter.clone(),
            device: device.clone(),
            queue: queue.clone(),
            limits,
            failure: Arc::default(),
        })
    }

    /// The adapter's name, as its driver gives it.
    pub fn name(&self) -> String {
        // Most browsers keep it to themselves.
        Some(self.adapter.get_info().name)
            .filter(|name| !name.is_empty())
            .unwrap_or("the browser's GPU".into())
    }

    /// Whether this is a driver that runs on the CPU, such as lavapipe.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The first thing that went wrong on the device, if anything has.
    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |failure| Err(Error::system(format!("the GPU failed: {failure}"))))
    }

    /// Makes a call that panics on a failed device, and gives the failure in its place.
    pub(crate) fn guarded<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        let outcome = guard::catch(call);
        self.check()?;
        outcome.map_err(|said| Error::system(format!("the GPU failed: {said}")))
    }

    /// A buffer of zeros.
    pub(crate) fn allocate(&self, label: &str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        // A native driver answers at once. A browser's answer is late, and is left to fail the device.
        let scope = cfg!(not(target_family = "wasm"))
            .then(|| self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory));
        let descriptor = BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        if let Some(scope) = scope
            && let Poll::Ready(Some(_)) = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()))
        {
            let problem = format!("{} has no room for {} MiB more", self.name(), size.div_ceil(1 << 20));
            return Err(Error::system(problem + ": use a smaller size or the CPU backend"));
        }
        self.check().map(|()| buffer)
    }

    pub(crate) fn storage(&self, label: &str, size: u64) -> Result<wgpu::Buffer> {
        self.allocate(label, size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    /// `contents` is whole words. If this fails, the next submission says so; wgpu's own helper would panic.
    pub(crate) fn buffer_of(&self, label: &str, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        let size = contents.len() as u64;
        let mapped_at_creation = !contents.is_empty();
        let descriptor = BufferDescriptor { label: Some(label), size, usage, mapped_at_creation };
        let buffer = self.device.create_buffer(&descriptor);
        if mapped_at_creation && let Ok(mut mapped) = buffer.get_mapped_range_mut(..) {
            mapped.copy_from_slice(contents);
            drop(mapped);
            buffer.unmap();
        }
        buffer
    }

    pub(crate) fn bind_group<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &Vec::from_iter((0..).zip(resources).map(entry));
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries })
    }

    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        let mut in_flight = self.in_flight.lock();
        let _index = self.queue.submit([encoder.finish()]);
        in_flight.push_back(cfg_select! { target_family = "wasm" => { self.all_so_far() } _ => { _index } });
        if in_flight.len() > MAX_IN_FLIGHT + 1 {
            in_flight.pop_front();
        }
        self.check()
    }

    /// Gives it a trifle to do. A device that is left idle frees nothing, and does not say that it has failed.
    pub(crate) fn probe(&self) -> Result<()> {
        let word = self.allocate("probe", 4, BufferUsages::COPY_DST)?;
        let mut encoder =
            self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("probe") });
        encoder.clear_buffer(&word, 0, None);
        self.guarded(|| self.submit(encoder))?
    }

    /// Waits only if too much is queued.
    pub(crate) async fn throttle(&self) -> Result<()> {
        let oldest = Some(self.in_flight.lock())
            .filter(|queued| queued.len() > MAX_IN_FLIGHT)
            .map(|mut queued| queued.pop_front());
        let Some(oldest) = oldest else { return Ok(()) };
        self.finish_up_to(oldest).await
    }

    /// Runs `work` while no other thread can submit, as configuring a surface requires.
    pub(crate) fn alone(&self, work: impl FnOnce()) {
        let _no_submissions = self.in_flight.lock();
        work();
    }

    /// Waits for everything submitted.
    pub(crate) async fn finish(&self) -> Result<()> {
        self.in_flight.lock().clear();
        self.finish_up_to(None).await
    }

    /// A native driver can only be waited for by blocking, so another thread does that.
    #[cfg(not(target_family = "wasm"))]
    async fn finish_up_to(&self, submission_index: Option<Submission>) -> Result<()> {
        let gpu = self.clone();
        blocking::unblock(move || gpu.poll(wgpu::PollType::Wait { submission_index, timeout: None })).await
    }

    #[cfg(target_family = "wasm")]
    async fn finish_up_to(&self, submission: Option<Submission>) -> Result<()> {
        let _ = submission.unwrap_or_else(|| self.all_so_far()).recv().await;
        self.check()
    }

    /// A browser tells only when everything so far is done.
    #[cfg(target_family = "wasm")]
    fn all_so_far(&self) -> Submission {
        let (sender, done) = async_channel::bounded(1);
        self.queue.on_submitted_work_done(move || drop(sender));
        done
    }

    pub(super) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        let polled = self.guarded(|| self.device.poll(how))?;
        polled.map(drop).map_err(|error| Error::system(format!("the GPU did not answer: {error}")))
    }
}

/// A layout whose bindings are numbered in order from 0.
pub(crate) fn bind_layout(
    device: &wgpu::Device,
    label: &str,
    visibility: wgpu::ShaderStages,
    kinds: &[BindingType],
) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries = &Vec::from_iter((0..).zip(kinds).map(entry));
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries })
}

const fn buffer_binding(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(crate) const UNIFORM: BindingType = buffer_binding(BufferBindingType::Uniform);
pub(crate) const READ: BindingType = buffer_binding(BufferBindingType::Storage { read_only: true });
pub(crate) const WRITE: BindingType = buffer_binding(BufferBindingType::Storage { read_only: false });
