//! The benchmark's figures, as a table of text and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::cases::{Case, Work};
use super::timing::{Figures, has_timestamps};
use super::trial::CodePath;
use crate::base::{Choice, Size};
use crate::compute::{Gpu, cpu};

/// The figures of one run of the benchmark, and the machine that gave them. Its fields are the keys of the JSON.
#[derive(Serialize)]
pub struct Results {
    /// The name of the graphics adapter, if there is one.
    adapter: Option<String>,
    /// Whether that adapter is a software driver, which runs on the CPU.
    software: bool,
    /// Whether the adapter was timed by its own clock.
    timestamps: bool,
    /// The processor's name, and the number of threads used.
    cpu: String,
    pub cases: Vec<Row>,
}

/// The figures of one case. It displays as one line of the table.
#[derive(Serialize)]
pub struct Row {
    pub(super) name: &'static str,
    /// The grid's width and height.
    size: [u32; 2],
    pub(super) unit: Unit,
    pub(super) paths: BTreeMap<CodePath, Figures>,
}

/// What a case's rate counts.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) enum Unit {
    /// A cell update is one pass or generation of one point.
    #[serde(rename = "cell updates")]
    CellUpdates,
    #[serde(rename = "frames")]
    Frames,
    /// A layout is one dungeon, cave or level, or the sprites of one level.
    #[serde(rename = "layouts")]
    Layouts,
}

impl Results {
    /// A description of this machine, with no cases yet.
    pub fn new(gpu: Option<&Gpu>) -> Self {
        let software = gpu.is_some_and(Gpu::is_software);
        let timestamps = gpu.is_some_and(has_timestamps);
        Self { adapter: gpu.map(Gpu::name), software, timestamps, cpu: cpu::name(), cases: Vec::new() }
    }

    /// Two lines of text, which name the adapter and the processor.
    pub(super) fn machine_lines(&self) -> [String; 2] {
        let caveat = if self.software { ": A SOFTWARE DRIVER, so these are not a GPU's figures" } else { "" };
        let adapter = self.adapter.as_deref().unwrap_or("no adapter");
        [format!("WGSL on {adapter}{caveat}"), format!("CPU: {}", self.cpu)]
    }

    /// The text above the table's rows: the machine, how to read the figures, and the columns' titles.
    pub fn heading(&self) -> String {
        let stamped = "WGSL is timed by timestamp queries";
        let clock = if self.timestamps { stamped } else { "Times are by the wall clock" };
        let paths = String::from_iter(CodePath::NAMES.iter().map(|name| format!("{name:>15}")));
        format!(
            "{}\n{clock}. Each figure is a median, ± half the interquartile range.\n\
             Rates are in billions of cell updates a second; ms are for one frame or layout.\n\n\
             {:<17}{:>12}{paths}{:>10}{:>12}",
            self.machine_lines().join("\n"),
            "case",
            "size",
            "GPU/CPU",
            "GPU/plain",
        )
    }

    /// All the results, as one line of JSON.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("plain data")
    }
}

/// A positive number as text, with the decimal places that give it three significant digits, up to six places.
pub fn rounded(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

impl Row {
    pub fn new(case: &Case, size: Size, paths: BTreeMap<CodePath, Figures>) -> Self {
        let unit = match case.work {
            Work::Frame { .. } => Unit::Frames,
            Work::Layout(..) | Work::TenfoldLevel | Work::Sprites => Unit::Layouts,
            _ => Unit::CellUpdates,
        };
        Self { name: case.name, size: [size.width, size.height], unit, paths }
    }

    /// The table's entry for one path: a rate or a time, and its spread. It is a dash if the path was not timed.
    fn figure_text(&self, path: CodePath) -> String {
        let Some(Figures { rate, spread, .. }) = self.paths.get(&path) else { return "-".into() };
        let figure = match self.unit {
            Unit::CellUpdates => rounded(rate / 1e9),
            Unit::Frames | Unit::Layouts => rounded(1e3 / rate) + " ms",
        };
        let half_spread_percent = 50.0 * spread;
        format!("{figure} ±{half_spread_percent:>2.0}%")
    }

    /// How many times as fast as another path the product's WGSL is. It is a dash unless both were timed.
    fn speed_up_text(&self, other: CodePath) -> String {
        match (self.paths.get(&CodePath::Gpu), self.paths.get(&other)) {
            (Some(gpu), Some(other)) => rounded(gpu.rate / other.rate),
            _ => "-".into(),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size;
        // A layout's cost does not depend on the grid.
        let size = if self.unit == Unit::Layouts { "-".into() } else { format!("{width}x{height}") };
        write!(f, "{:<17}{size:>12}", self.name)?;
        for path in CodePath::ALL {
            write!(f, "{:>15}", self.figure_text(*path))?;
        }
        write!(f, "{:>10}{:>12}", self.speed_up_text(CodePath::Cpu), self.speed_up_text(CodePath::PlainGpu))
    }
}
