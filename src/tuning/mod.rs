//! The shapes that `terrakiln tune` found for an adapter, kept in a file for later runs.

pub mod kernels;
pub mod search;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::{Error, Files, Monitor, Result, digest, refuse};
use crate::compute::{Gpu, gpu::Shape};
use crate::platform::console::note;
use kernels::{TUNABLE, Tunable};

const MAX_BYTES: u64 = 1 << 20;

/// By the kernels' names.
pub type Shapes = BTreeMap<String, Shape>;

#[derive(Serialize, Deserialize)]
struct Saved {
    adapter: String,
    driver: String,
    /// The digest of their WGSL.
    kernels: String,
    shapes: Shapes,
}

impl Saved {
    fn new(gpu: &Gpu, shapes: Shapes) -> Self {
        let info = gpu.adapter.get_info();
        let driver = format!("{} {}", info.driver, info.driver_info);
        let sources = TUNABLE.each_ref().map(|kernel| kernel.shader.source(None));
        let kernels = digest(&sources.each_ref().map(String::as_bytes));
        Self { adapter: info.name, driver, kernels, shapes }
    }
}

/// Each adapter has a file of its own, whether or not it exists yet.
pub fn path(gpu: &Gpu) -> Result<PathBuf> {
    let wgpu::AdapterInfo { backend, vendor, device, .. } = gpu.adapter.get_info();
    let folder =
        crate::platform::state_folder().ok_or(Error::system("this user has no folder for the tuning"))?;
    Ok(folder.join(format!("tuning-{backend}-{vendor:04x}-{device:04x}.json")))
}

fn read(gpu: &Gpu, path: &std::path::Path) -> Result<Shapes> {
    let text = Files::default().read_text(path, MAX_BYTES)?;
    let saved: Saved = serde_json::from_str(&text).or_else(|error| refuse!("it is damaged ({error})"))?;
    let now = Saved::new(gpu, Shapes::new());
    if (&saved.adapter, &saved.driver) != (&now.adapter, &now.driver) {
        refuse!("it is for {} with the driver {}", saved.adapter, saved.driver);
    } else if saved.kernels != now.kernels {
        refuse!("it is for another version's kernels");
    }
    // A shape outside a kernel's choices could give wrong bytes.
    let is_allowed = |name: &str, shape| Tunable::named(name).is_some_and(|kernel| kernel.allows(shape));
    match saved.shapes.iter().find(|(name, shape)| !is_allowed(name, **shape)) {
        Some((name, _)) => refuse!("it is damaged (no kernel `{name}` has that shape)"),
        None => Ok(saved.shapes),
    }
}

/// Those that were kept. A file that is damaged or stale gives none, and a note.
pub fn kept(gpu: &Gpu) -> Shapes {
    let Some(path) = path(gpu).ok().filter(|path| path.exists()) else { return Shapes::new() };
    read(gpu, &path).unwrap_or_else(|error| {
        note(format_args!("note: ignoring {}: {error}. `terrakiln tune` writes it anew", path.display()));
        Shapes::new()
    })
}

pub fn keep(gpu: &Gpu, shapes: Shapes, monitor: &Monitor) -> Result<()> {
    let text = serde_json::to_string_pretty(&Saved::new(gpu, shapes)).expect("plain data");
    Files::default().write(&path(gpu)?, monitor, |out| writeln!(out, "{text}"))
}

/// The same adapter, with the shapes that were kept for it.
pub fn tuned(gpu: Gpu) -> Gpu {
    let shapes = kept(&gpu).into_iter().filter_map(|(name, shape)| Some((Tunable::named(&name)?, shape)));
    shapes.fold(gpu, |gpu, (kernel, shape)| kernel.shaped(&gpu, shape))
}

pub fn open_gpu() -> Result<Gpu> {
    Gpu::new().map(tuned)
}
