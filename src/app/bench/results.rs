//! The benchmark's figures, as a table and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::cases::{Case, Work};
use super::timing::{Figures, Path, has_timestamps};
use crate::base::Size;
use crate::compute::{Gpu, cpu};

#[derive(Serialize)]
pub struct Results {
    adapter: Option<String>,
    software: bool,
    timestamps: bool,
    cpu: String,
    pub cases: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: &'static str,
    size: [u32; 2],
    /// What a rate counts.
    pub unit: &'static str,
    pub paths: BTreeMap<Path, Figures>,
}

pub const CELL_UPDATES: &str = "cell updates";

impl Results {
    pub fn new(gpu: Option<&Gpu>) -> Self {
        let software = gpu.is_some_and(Gpu::is_software);
        let timestamps = gpu.is_some_and(has_timestamps);
        Self { adapter: gpu.map(Gpu::name), software, timestamps, cpu: cpu::name(), cases: Vec::new() }
    }

    /// What ran each path.
    pub fn machine(&self) -> [String; 2] {
        let caveat = if self.software { ": A SOFTWARE DRIVER, so these are not a GPU's figures" } else { "" };
        let adapter = self.adapter.as_deref().unwrap_or("no adapter");
        [format!("WGSL on {adapter}{caveat}"), format!("CPU: {}", self.cpu)]
    }

    pub fn heading(&self) -> String {
        let clock = if self.timestamps {
            "WGSL is timed by timestamp queries"
        } else {
            "Times are by the wall clock"
        };
        let [gpu, cpu, plain_gpu, plain_cpu] = Path::ALL.map(Path::name);
        format!(
            "{}\n{clock}. Each figure is a median, ± half the interquartile range.\n\
             Rates are in billions of cell updates a second; ms are for one frame or layout.\n\n\
             {:<17}{:>12}{gpu:>15}{cpu:>15}{plain_gpu:>15}{plain_cpu:>15}{:>10}{:>12}",
            self.machine().join("\n"),
            "case",
            "size",
            "GPU/CPU",
            "GPU/plain",
        )
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("plain data")
    }
}

/// Three significant digits.
pub fn rounded(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}

impl Row {
    pub fn new(case: &Case, size: Size, paths: Vec<(Path, Figures)>) -> Self {
        let unit = match case.work {
            Work::Frame { .. } => "frames",
            Work::Layout(..) | Work::TenfoldLevel | Work::Sprites => "layouts",
            _ => CELL_UPDATES,
        };
        Self { name: case.name, size: [size.width, size.height], unit, paths: paths.into_iter().collect() }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size =
            if self.unit == "layouts" { "-".into() } else { format!("{}x{}", self.size[0], self.size[1]) };
        write!(f, "{:<17}{size:>12}", self.name)?;
        for path in Path::ALL {
            let shown = self.paths.get(&path).map(|Figures { rate, spread, .. }| {
                let figure =
                    if self.unit == CELL_UPDATES { rounded(rate / 1e9) } else { rounded(1e3 / rate) + " ms" };
                format!("{figure} ±{:>2.0}%", 50.0 * spread)
            });
            write!(f, "{:>15}", shown.as_deref().unwrap_or("-"))?;
        }
        let against = |other| {
            let both = self.paths.get(&Path::Gpu).zip(self.paths.get(&other));
            both.map_or("-".into(), |(gpu, other)| rounded(gpu.rate / other.rate))
        };
        write!(f, "{:>10}{:>12}", against(Path::Cpu), against(Path::PlainGpu))
    }
}
