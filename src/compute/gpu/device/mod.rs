//! Finding an adapter, and using its device without panics. Every call that a kernel makes of wgpu is in this folder.
//!
//! wgpu reports most failures through callbacks, some time after the call that caused them. [`Gpu`] keeps the first
//! such failure, and from then on returns it from every submission and every wait.
//!
//! What the files outside this folder use of it must also be declared in `../no_device.rs`.

mod adapters;
mod buffers;
#[cfg_attr(not(any(feature = "viewer", feature = "web")), expect(dead_code, reason = "only a window defers"))]
pub mod deferring;
mod driver_cache;
pub mod guard;
mod pipelines;
mod readback;
mod tuning;

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use wgpu::BufferUsages;
pub(super) use wgpu::{BindGroup, Buffer, BufferBinding, CommandEncoder};

pub(crate) use buffers::{READ, UNIFORM, WRITE, bind_layout, bind_range};
use driver_cache::DriverCache;
pub(super) use pipelines::KernelPass;
use pipelines::Pipelines;
#[cfg(test)]
pub use pipelines::SHADERS;
pub use readback::Readback;
pub use tuning::Tuning;

use super::trace::Trace;
use crate::base::{Cause, Error, Result};

/// The most submissions that may be unfinished before the host waits. It is enough to keep the GPU busy, and few
/// enough that a cancelled run stops at once.
const MAX_IN_FLIGHT: usize = 3;
/// The number of storage buffers that a kernel binds. WebGPU's default limits allow this many.
const STORAGE_BUFFERS: u32 = 8;
/// The number of invocations in a kernel's largest workgroup. WebGPU's default limits allow this many.
const MAX_WORKGROUP: u32 = 256;
/// The features that are used if an adapter has them.
const OPTIONAL_FEATURES: wgpu::Features =
    wgpu::Features::TIMESTAMP_QUERY.union(wgpu::Features::SUBGROUP).union(wgpu::Features::PIPELINE_CACHE);

/// A handle by which to wait for one submission.
#[cfg(not(target_family = "wasm"))]
type Submission = wgpu::SubmissionIndex;
/// A channel that is closed when one submission is done.
#[cfg(target_family = "wasm")]
type Submission = async_channel::Receiver<()>;

/// A graphics adapter, opened. Clones share the device and its compiled kernels.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// The device's limits, which may be lower than the adapter's.
    pub(crate) limits: wgpu::Limits,
    /// The kernels' shapes. Each clone has its own, so that two shapes can be timed on one device.
    pub(crate) tuning: Tuning,
    pipelines: Arc<Pipelines>,
    driver_cache: Arc<OnceLock<DriverCache>>,
    /// The latest submissions that have not been waited for, oldest first. Its lock is held while submitting.
    in_flight: Arc<Mutex<VecDeque<Submission>>>,
    /// The first failure that the device reported.
    failure: Arc<OnceLock<String>>,
    /// The trace that is being taken, if one is.
    trace: Arc<Mutex<Option<Trace>>>,
}

/// An error that says that there is no GPU, or that it failed.
fn gpu_error(message: impl Into<String>) -> Error {
    Error::system(message).because(Cause::Gpu)
}

/// wgpu's entry point, which follows environment variables such as `WGPU_BACKEND`.
pub(crate) fn instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // wgpu would check each indirect dispatch's size with a dispatch of its own. Our kernels keep theirs within the limit.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    wgpu::Instance::new(descriptor.with_env())
}

/// Opens an adapter's device with these limits, and with those of [`OPTIONAL_FEATURES`] that it has.
async fn request_device(
    adapter: &wgpu::Adapter,
    limits: wgpu::Limits,
) -> Result<(wgpu::Device, wgpu::Queue)> {
    let wanted = wgpu::DeviceDescriptor {
        label: Some("terrakiln"),
        required_features: adapter.features() & OPTIONAL_FEATURES,
        required_limits: limits,
        ..Default::default()
    };
    let opened = match guard::catch(|| adapter.request_device(&wanted)) {
        Ok(opening) => opening.await.map_err(|error| error.to_string()),
        // A half-made device panics as it is dropped, which loses the cause.
        Err(_) => Err("it may be out of memory".into()),
    };
    opened.map_err(|cause| {
        let name = adapter.get_info().name;
        let cause = cause.trim_end_matches('.');
        gpu_error(format!("cannot open {name} ({cause}): close other programs that use it"))
    })
}

/// Takes over a device's error handlers. The first error, or the loss of the device, is put in the returned cell.
fn record_first_failure(device: &wgpu::Device) -> Arc<OnceLock<String>> {
    let failure = Arc::new(OnceLock::new());
    let on_error = failure.clone();
    device.on_uncaptured_error(Arc::new(move |error| {
        on_error.get_or_init(|| match error {
            wgpu::Error::OutOfMemory { .. } => "it is out of memory: use a smaller size".into(),
            other => other.to_string(),
        });
    }));
    let on_loss = failure.clone();
    device.set_device_lost_callback(move |_, reason| {
        on_loss.get_or_init(|| format!("the device was lost: {reason}"));
    });
    failure
}

impl Gpu {
    /// Opens the best adapter, a software one included.
    pub(crate) async fn best() -> Result<Self> {
        Self::open(&instance(), None, |_| {}).await
    }

    /// Opens the best adapter that can draw to `surface`. The device gets the adapter's own limits, which
    /// `lower_limits` may lower first.
    pub(crate) async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        lower_limits: impl FnOnce(&mut wgpu::Limits),
    ) -> Result<Self> {
        let adapter = adapters::choose(instance, surface).await?;
        let mut limits = adapter.limits();
        lower_limits(&mut limits);
        let (device, queue) = request_device(&adapter, limits).await?;
        let failure = record_first_failure(&device);
        Ok(Self { failure, ..Self::from_device(&adapter, &device, &queue)? })
    }

    /// Runs on a device that the program has opened, within its limits. The device's errors, and its loss, go on
    /// reaching the program's own handlers.
    pub fn from_device(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        let limits = device.limits();
        let workgroup = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        if limits.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS || workgroup < MAX_WORKGROUP {
            let needs =
                format!("{STORAGE_BUFFERS} storage buffers in a shader, and workgroups of {MAX_WORKGROUP}");
            return Err(gpu_error(format!("the device's limits are too low: the kernels need {needs}")));
        }
        Ok(Self {
            tuning: Tuning::new(
                adapter.get_info().device_type,
                device.features().contains(wgpu::Features::SUBGROUP),
            ),
            pipelines: Arc::new(Pipelines::new(device)),
            driver_cache: Arc::default(),
            in_flight: Arc::default(),
            adapter: adapter.clone(),
            device: device.clone(),
            queue: queue.clone(),
            limits,
            failure: Arc::default(),
            trace: Arc::default(),
        })
    }

    /// The adapter's name, as its driver gives it.
    pub fn name(&self) -> String {
        let name = self.adapter.get_info().name;
        // Most browsers do not give the name.
        if name.is_empty() { "the browser's GPU".into() } else { name }
    }

    /// Whether this is a driver that runs on the CPU, such as lavapipe.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// A clone on the same device, with the shapes that are built in for a discrete card.
    #[cfg(feature = "cli")]
    pub(crate) fn shaped_as_card(&self) -> Self {
        Self { tuning: Tuning::new(wgpu::DeviceType::DiscreteGpu, self.tuning.has_subgroups), ..self.clone() }
    }

    /// A clone on the same device, with the shapes that are built in for a software driver. Their invocations share
    /// nothing, so they ask the least of a driver.
    pub(crate) fn with_plain_shapes(&self) -> Self {
        Self { tuning: self.tuning.plain(), ..self.clone() }
    }

    /// The driver's name and version. Metal gives neither, and comes with the operating system, so that stands in.
    pub(crate) fn driver(&self) -> String {
        let wgpu::AdapterInfo { driver, driver_info, .. } = self.adapter.get_info();
        if driver.is_empty() && driver_info.is_empty() {
            return sysinfo::System::long_os_version().unwrap_or_default();
        }
        format!("{driver} {driver_info}")
    }

    /// A text that changes if the adapter, its driver or the choice of shapes does.
    pub(crate) fn fingerprint(&self) -> String {
        let wgpu::AdapterInfo { name, vendor, device, backend, .. } = self.adapter.get_info();
        format!("{name} {vendor} {device} {backend} {} {}", self.driver(), self.tuning)
    }

    /// Starts to count what this GPU and its clones are asked to do.
    #[cfg(feature = "cli")]
    pub(crate) fn start_trace(&self) {
        *self.trace.lock() = Some(Trace::default());
    }

    /// Stops counting, and returns the counts.
    #[cfg(feature = "cli")]
    pub(crate) fn take_trace(&self) -> Trace {
        self.trace.lock().take().unwrap_or_default()
    }

    /// Lets `record` add to the trace, if one is being taken.
    pub(crate) fn traced(&self, record: impl FnOnce(&mut Trace)) {
        if let Some(trace) = &mut *self.trace.lock() {
            record(trace);
        }
    }

    /// Returns the first failure that the device reported, if there has been one.
    pub(crate) fn check(&self) -> Result<()> {
        match self.failure.get() {
            Some(failure) => Err(gpu_error(format!("the GPU failed: {failure}"))),
            None => Ok(()),
        }
    }

    /// Makes a call that would panic on a failed device, and returns the failure as an error instead.
    pub(crate) fn guarded<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        let outcome = guard::catch(call);
        self.check()?;
        outcome.map_err(|message| gpu_error(format!("the GPU failed: {message}")))
    }

    /// An empty list of commands. `label` names it in a GPU debugger and in wgpu's messages.
    pub(crate) fn encoder(&self, label: &str) -> CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// Gives the GPU a list of commands, without waiting for it.
    pub(crate) fn submit(&self, encoder: CommandEncoder) -> Result<()> {
        self.traced(|trace| trace.submissions += 1);
        let mut in_flight = self.in_flight.lock();
        let _index = self.queue.submit([encoder.finish()]);
        in_flight.push_back(cfg_select! { target_family = "wasm" => { self.all_so_far() } _ => { _index } });
        // A caller that never throttles must not make the list grow without end.
        if in_flight.len() > MAX_IN_FLIGHT + 1 {
            in_flight.pop_front();
        }
        self.check()
    }

    /// Submits a trivial command. A device that is left idle frees no memory, and does not report that it has failed.
    pub(crate) fn submit_trivial_work(&self) -> Result<()> {
        let word = self.allocate("probe", 4, BufferUsages::COPY_DST)?;
        let mut encoder = self.encoder("probe");
        encoder.clear_buffer(&word, 0, None);
        self.guarded(|| self.submit(encoder))?
    }

    /// Waits for the oldest submission, if more than [`MAX_IN_FLIGHT`] may be unfinished.
    pub(crate) async fn throttle(&self) -> Result<()> {
        let oldest = {
            let mut in_flight = self.in_flight.lock();
            if in_flight.len() <= MAX_IN_FLIGHT {
                return Ok(());
            }
            in_flight.pop_front()
        };
        self.finish_up_to(oldest).await
    }

    /// Runs `work` while no other thread can submit, as configuring a surface requires.
    pub(crate) fn without_submissions(&self, work: impl FnOnce()) {
        let _no_submissions = self.in_flight.lock();
        work();
    }

    /// Waits for everything that has been submitted.
    pub(crate) async fn finish(&self) -> Result<()> {
        self.in_flight.lock().clear();
        self.finish_up_to(None).await
    }

    /// Waits for one submission, or for all if it is `None`. A native driver can only be waited for by blocking, so
    /// another thread does that.
    #[cfg(not(target_family = "wasm"))]
    async fn finish_up_to(&self, submission_index: Option<Submission>) -> Result<()> {
        let gpu = self.clone();
        blocking::unblock(move || gpu.poll(wgpu::PollType::Wait { submission_index, timeout: None })).await
    }

    /// Waits for one submission, or for all if it is `None`.
    #[cfg(target_family = "wasm")]
    async fn finish_up_to(&self, submission: Option<Submission>) -> Result<()> {
        // Nothing is ever sent. The wait ends, with an error, when the channel is closed.
        let _ = submission.unwrap_or_else(|| self.all_so_far()).recv().await;
        self.check()
    }

    /// A channel that is closed when everything submitted so far is done, which is all that a browser can tell.
    #[cfg(target_family = "wasm")]
    fn all_so_far(&self) -> Submission {
        let (sender, done) = async_channel::bounded(1);
        self.queue.on_submitted_work_done(move || drop(sender));
        done
    }

    /// Lets wgpu call the callbacks of finished work, after waiting if `how` says so.
    fn poll(&self, how: wgpu::PollType) -> Result<()> {
        match self.guarded(|| self.device.poll(how))? {
            Ok(_) => Ok(()),
            Err(error) => Err(gpu_error(format!("the GPU did not answer: {error}"))),
        }
    }
}
