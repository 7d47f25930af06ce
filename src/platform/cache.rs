//! Files that only save time, in the user's cache folder. Any of them may be deleted, so a failure to read or write one
//! is ignored. A browser keeps none, and nor does a build with no GPU backend, which would have nothing to put there.

use std::io::Write;
use std::path::PathBuf;

use crate::base::{Files, Monitor};
use crate::compute::Gpu;

/// The size of the largest file that is read, in bytes.
const MAX_BYTES: u64 = 64 << 20;

fn folder() -> Option<PathBuf> {
    cfg_select! {
        all(feature = "wgpu", not(target_family = "wasm")) => { Some(dirs::cache_dir()?.join("terrakiln")) }
        _ => { None }
    }
}

pub fn read(name: &str) -> Option<Vec<u8>> {
    Files::default().read(&folder()?.join(name), MAX_BYTES).ok()
}

/// Writes a file, whole or not at all.
pub fn write(name: &str, bytes: &[u8]) {
    if let Some(folder) = folder()
        && std::fs::create_dir_all(&folder).is_ok()
    {
        let _ = Files::default().write(&folder.join(name), &Monitor::default(), |out| out.write_all(bytes));
    }
}

/// Makes a GPU use the shaders that earlier runs compiled, and keep those that it compiles, if its driver allows.
pub fn keep_compiled_shaders(gpu: &Gpu) {
    gpu.keep_compiled_shaders(read, write);
}
