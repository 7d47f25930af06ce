//! Fitting the kernels' shapes to one adapter, and keeping them in a file for later runs.
//!
//! A [`Shape`] is the size of a kernel's workgroups and strips, and the number of steps in a dispatch. It changes speed
//! and never a result. `terrakiln tune` times other shapes than the built-in ones, and saves those that are faster in
//! a JSON file in the user's state folder. The file is ignored once the driver or the kernels' WGSL has changed.

pub mod kernels;
pub mod search;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::{Error, Files, Monitor, Result, refuse};
use crate::compute::{Gpu, Shader, gpu::Shape};
use crate::platform::console::note;
use kernels::Tunable;

/// The size of the largest file that is read. A real one has a few hundred bytes.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Shapes, by the names of their kernels.
pub type Shapes = BTreeMap<String, Shape>;

/// The contents of a tuning file: the shapes, and what they were timed with.
#[derive(Serialize, Deserialize)]
struct Saved {
    /// The adapter's name.
    adapter: String,
    /// The driver's name and version.
    driver: String,
    /// The digest of all the shaders.
    kernels: String,
    shapes: Shapes,
}

impl Saved {
    fn new(gpu: &Gpu, shapes: Shapes) -> Self {
        Self { adapter: gpu.name(), driver: gpu.driver(), kernels: Shader::digest_of_all().into(), shapes }
    }
}

/// The path of an adapter's tuning file, which may not exist yet. Each adapter has its own.
pub fn path(gpu: &Gpu) -> Result<PathBuf> {
    let wgpu::AdapterInfo { backend, vendor, device, .. } = gpu.adapter.get_info();
    let folder =
        crate::platform::state_folder().ok_or(Error::system("this user has no folder for the tuning"))?;
    Ok(folder.join(format!("tuning-{backend}-{vendor:04x}-{device:04x}.json")))
}

/// Reads a tuning file. It is an error if the file is damaged, or is for another adapter, driver or version.
fn read(gpu: &Gpu, path: &Path) -> Result<Shapes> {
    let text = Files::default().read_text(path, MAX_FILE_BYTES)?;
    let saved: Saved =
        serde_json::from_str(&text).or_else(|error| refuse!(BadFile: "it is damaged ({error})"))?;
    let current = Saved::new(gpu, Shapes::new());
    if (&saved.adapter, &saved.driver) != (&current.adapter, &current.driver) {
        refuse!(BadFile: "it is for {} with the driver {}", saved.adapter, saved.driver);
    }
    if saved.kernels != current.kernels {
        refuse!(BadFile: "it is for another version's kernels");
    }
    // A shape outside a kernel's choices could give wrong bytes.
    for (name, shape) in &saved.shapes {
        if Tunable::named(name).and_then(|kernel| kernel.family_of(*shape)).is_none() {
            refuse!(BadFile: "it is damaged (no kernel `{name}` has that shape)");
        }
    }
    Ok(saved.shapes)
}

/// The shapes that were saved for an adapter. A file that is damaged or stale gives none, and a note on stderr.
pub fn saved_shapes(gpu: &Gpu) -> Shapes {
    let path = match path(gpu) {
        Ok(path) if path.exists() => path,
        _ => return Shapes::new(),
    };
    read(gpu, &path).unwrap_or_else(|error| {
        note(format_args!("note: ignoring {}: {error}. `terrakiln tune` writes it anew", path.display()));
        Shapes::new()
    })
}

/// Writes an adapter's tuning file, in place of any that it has.
pub fn save(gpu: &Gpu, shapes: Shapes, monitor: &Monitor) -> Result<()> {
    let text = serde_json::to_string_pretty(&Saved::new(gpu, shapes)).expect("plain data");
    Files::default().write(&path(gpu)?, monitor, |out| writeln!(out, "{text}"))
}

/// Gives a GPU the shapes that were saved for its adapter, and the shaders that were compiled for it.
pub fn with_saved_state(mut gpu: Gpu) -> Gpu {
    crate::platform::cache::keep_compiled_shaders(&gpu);
    for (name, shape) in saved_shapes(&gpu) {
        if let Some(kernel) = Tunable::named(&name) {
            gpu = kernel.with_shape(&gpu, shape);
        }
    }
    gpu
}

/// Opens the best adapter, with the shapes that were saved for it.
pub fn open_gpu() -> Result<Gpu> {
    Gpu::new().map(with_saved_state)
}
