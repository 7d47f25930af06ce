//! Finding an adapter, and using its device without panics.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::guard;
use super::kernel::Pipelines;
use super::tuning::Tuning;
use crate::error::refuse;
use crate::{Error, Result};

/// Enough to keep the GPU fed, and few enough that a cancelled run stops at once.
const MAX_IN_FLIGHT: usize = 3;

/// A graphics adapter, opened. Clones share the device and its compiled kernels.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) limits: wgpu::Limits,
    pub(crate) tuning: Tuning,
    pub(super) pipelines: Arc<Pipelines>,
    in_flight: Arc<Mutex<VecDeque<wgpu::SubmissionIndex>>>,
    failure: Arc<OnceLock<String>>,
}

pub(crate) fn instance() -> wgpu::Instance {
    wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env())
}

impl Gpu {
    /// Opens the best adapter, a software one included.
    pub fn new() -> Result<Self> {
        Self::open(&instance(), None, |_| {})
    }

    /// Opens the best adapter that can draw to `surface`, with its own limits less what `lower` takes.
    pub(crate) fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        lower: impl FnOnce(&mut wgpu::Limits),
    ) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| {
            Error::System(
                "no graphics adapter was found: install a Vulkan, Metal or DirectX 12 driver (on Debian and \
                 Ubuntu, `apt install mesa-vulkan-drivers` works with no GPU)"
                    .into(),
            )
        })?;
        let mut limits = adapter.limits();
        lower(&mut limits);
        let wanted = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: limits.clone(),
            ..Default::default()
        };
        let (device, queue) = guard::catch(|| pollster::block_on(adapter.request_device(&wanted)))
            // A half-made device panics as it is dropped, which loses the cause.
            .map_err(|_| "it may be out of memory".to_owned())
            .and_then(|opened| opened.map_err(|error| error.to_string()))
            .map_err(|cause| {
                let (name, cause) = (adapter.get_info().name, cause.trim_end_matches('.'));
                Error::System(format!("cannot open {name} ({cause}): close other programs that use it"))
            })?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            let cause = match error {
                wgpu::Error::OutOfMemory { .. } => "it is out of memory: use a smaller size".into(),
                other => other.to_string(),
            };
            drop(on_error.set(cause));
        }));
        device
            .set_device_lost_callback(move |_, why| drop(on_loss.set(format!("the device was lost: {why}"))));
        Ok(Self {
            tuning: Tuning::for_device(adapter.get_info().device_type),
            pipelines: Arc::new(Pipelines::new(&device)),
            in_flight: Arc::default(),
            adapter,
            device,
            queue,
            limits,
            failure,
        })
    }

    /// The adapter's name, as its driver gives it.
    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Whether this is a driver that runs on the CPU, such as lavapipe.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The first thing that went wrong on the device, if anything has.
    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |failure| Err(Error::System(format!("the GPU failed: {failure}"))))
    }

    /// Makes a call that panics on a failed device, and gives the failure in its place.
    pub(crate) fn guarded<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        let outcome = guard::catch(call);
        self.check()?;
        outcome.map_err(|said| Error::System(format!("the GPU failed: {said}")))
    }

    /// A buffer of zeros, or a refusal if the adapter cannot hold it.
    pub(crate) fn allocate(&self, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        if pollster::block_on(scope.pop()).is_some() {
            refuse!(
                "{} has no room for {} MiB more: use a smaller size or --backend cpu",
                self.name(),
                size.div_ceil(1 << 20)
            );
        }
        self.check().map(|()| buffer)
    }

    pub(crate) fn storage(&self, size: u64) -> Result<wgpu::Buffer> {
        use wgpu::BufferUsages as Usage;
        self.allocate(size, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    /// `contents` is whole words. If this fails, the next submission says so; wgpu's own helper would panic.
    pub(crate) fn buffer_of(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let (size, mapped_at_creation) = (contents.len() as u64, !contents.is_empty());
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation,
        });
        if mapped_at_creation && let Ok(mut mapped) = buffer.get_mapped_range_mut(..) {
            mapped.copy_from_slice(contents);
            drop(mapped);
            buffer.unmap();
        }
        buffer
    }

    pub(crate) fn bind_group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Submits, then waits only if too much is queued.
    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        let mut in_flight = self.in_flight.lock();
        in_flight.push_back(self.queue.submit([encoder.finish()]));
        let oldest = if in_flight.len() > MAX_IN_FLIGHT { in_flight.pop_front() } else { None };
        drop(in_flight);
        oldest.map_or_else(|| self.check(), |oldest| self.wait_for(Some(oldest)))
    }

    /// Runs `work` while no other thread can submit, as configuring a surface requires.
    #[cfg(feature = "viewer")]
    pub(crate) fn alone(&self, work: impl FnOnce()) {
        let _no_submissions = self.in_flight.lock();
        work();
    }

    /// Waits for everything submitted.
    pub(crate) fn wait(&self) -> Result<()> {
        self.wait_for(None)
    }

    fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.poll(wgpu::PollType::Wait { submission_index, timeout: None })
    }

    pub(super) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        let polled = self.guarded(|| self.device.poll(how))?;
        polled.map(drop).map_err(|error| Error::System(format!("the GPU did not answer: {error}")))
    }
}

/// A layout whose bindings are numbered in order from 0.
pub(crate) fn bind_layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    kinds: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(kinds).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

const fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(crate) const UNIFORM: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Uniform);
pub(crate) const READ: wgpu::BindingType =
    buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });
pub(crate) const WRITE: wgpu::BindingType =
    buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });
