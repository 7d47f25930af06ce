//! The speed at which an adapter copies memory, which is the yardstick for its rates.
//!
//! A case's *bandwidth* is its rate times the bytes that one cell update reads and writes, each counted once. Its share
//! of the copy's bandwidth says how near it comes to a kernel that is limited only by memory. A share can be over 100%:
//! a kernel that fuses several steps goes to memory once for all of them, and a small grid stays in a cache.

use std::fmt;

use serde::Serialize;

use super::cases::Case;
use super::row::rounded;
use super::timing::{self, Times};
use super::trial::Trial;
use crate::base::{Monitor, Result, Size};
use crate::compute::{Backend, Gpu};

/// The side of the field that a hardware GPU copies. It takes 256 MiB, which is more than a card's caches hold and is the
/// largest buffer that WebGPU promises.
const HARDWARE_SIDE: u32 = 8192;
/// The number of copies in one of a hardware GPU's runs. A single one would be over in the time that it takes to submit.
const HARDWARE_COPIES: u32 = 16;
/// The side of the field that a software driver copies, once in each run. It takes 64 MiB.
const SOFTWARE_SIDE: u32 = 4096;

/// How fast a shader copies one field of heights to another. It displays as a sentence.
#[derive(Clone, Copy, Serialize)]
pub struct CopyBandwidth {
    /// The bytes that are read in a second, and those that are written, added up.
    pub bytes_per_second: f64,
    /// The field's width and height.
    size: [u32; 2],
    /// The number of copies in a run.
    copies: u32,
    #[serde(flatten)]
    times: Times,
}

impl CopyBandwidth {
    pub async fn measure(gpu: &Gpu, monitor: &Monitor) -> Result<Self> {
        let (side, copies) =
            if gpu.is_software() { (SOFTWARE_SIDE, 1) } else { (HARDWARE_SIDE, HARDWARE_COPIES) };
        let backend = Backend::Gpu(gpu.clone());
        let mut trials = [Trial::tuned(&Case::copying(copies), Size::square(side), &backend, monitor)?];
        let times = timing::time(&mut trials, monitor).await?[0];
        let bytes = trials[0].amount().await?.bytes.expect("a copy counts cell updates");
        Ok(Self { bytes_per_second: bytes / times.seconds, size: [side; 2], copies, times })
    }
}

impl fmt::Display for CopyBandwidth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size;
        let gigabytes = rounded(self.bytes_per_second / 1e9);
        let spread = self.times.spread_percent();
        write!(
            f,
            "A shader that copies {width}x{height} heights reads and writes {gigabytes} GB/s ±{spread:.0}%."
        )
    }
}
