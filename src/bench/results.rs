//! The benchmark's figures, as a table of text and as JSON.

use serde::Serialize;

use super::bandwidth::CopyBandwidth;
use super::row::Row;
use super::timing::has_timestamps;
use super::trial::CodePath;
use crate::base::Choice;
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
    /// The adapter's speed at copying, if it was measured.
    pub copy_bandwidth: Option<CopyBandwidth>,
    pub cases: Vec<Row>,
    /// The cases that were timed at several sizes.
    #[cfg(feature = "cli")]
    pub crossovers: Vec<super::crossover::Crossover>,
}

impl Results {
    /// A description of this machine, with no figures yet.
    pub fn new(gpu: Option<&Gpu>) -> Self {
        Self {
            adapter: gpu.map(Gpu::name),
            software: gpu.is_some_and(Gpu::is_software),
            timestamps: gpu.is_some_and(has_timestamps),
            cpu: cpu::name(),
            copy_bandwidth: None,
            cases: Vec::new(),
            #[cfg(feature = "cli")]
            crossovers: Vec::new(),
        }
    }

    /// Two lines of text, which name the adapter and the processor.
    pub(super) fn machine_lines(&self) -> [String; 2] {
        let caveat = if self.software { ": A SOFTWARE DRIVER, so these are not a GPU's figures" } else { "" };
        let adapter = self.adapter.as_deref().unwrap_or("no adapter");
        [format!("WGSL on {adapter}{caveat}"), format!("CPU: {}", self.cpu)]
    }

    /// Lines of text that say what "plain" and "of copy" mean.
    pub(super) fn glossary_lines(&self) -> Vec<String> {
        let plain = "\"plain\" is the code that one would write first: a word for each cell, and one step in each pass.";
        let mut lines = vec![plain.into()];
        if let Some(copy) = self.copy_bandwidth {
            lines.extend([
                format!("{copy} \"of copy\" is WGSL's rate as a share of that,"),
                "if an update reads and writes each of its values once. Fused steps and caches can pass 100%.".into(),
            ]);
        }
        lines
    }

    /// The text above the table's rows: the machine, how to read the figures, and the columns' titles.
    pub fn heading(&self) -> String {
        let stamped = "WGSL is timed by timestamp queries";
        let clock = if self.timestamps { stamped } else { "Times are by the wall clock" };
        let paths = String::from_iter(CodePath::NAMES.iter().map(|name| format!("{name:>15}")));
        format!(
            "{}\n{clock}. Each figure is a median, ± half the interquartile range.\n\
             Rates are in billions of cell updates a second; ms are for one run, frame or layout.\n{}\n\n\
             {:<19}{:>12}{paths}{:>9}{:>11}{:>9}",
            self.machine_lines().join("\n"),
            self.glossary_lines().join("\n"),
            "case",
            "size",
            "GPU/CPU",
            "GPU/plain",
            "of copy",
        )
    }

    /// All the results, as one line of JSON.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("plain data")
    }
}
