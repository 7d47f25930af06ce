//! The figures of one case, as a line of the benchmark's table and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::cases::Case;
use super::counting::{Amount, Unit};
use super::timing::Times;
use super::trial::CodePath;
use crate::base::{Choice, Size};

/// The figures of one case. It displays as one line of the table.
#[derive(Serialize)]
pub struct Row {
    pub(super) name: &'static str,
    /// The grid's width and height.
    pub(super) size: [u32; 2],
    pub(super) unit: Unit,
    pub(super) paths: BTreeMap<CodePath, Figures>,
    /// The bandwidth of the product's WGSL, as a fraction of the adapter's at copying.
    pub(super) share_of_copy: Option<f64>,
    /// For an edit of a recipe, the ops that had to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ops_run: Option<Vec<&'static str>>,
}

/// The figures of one case on one path.
#[derive(Clone, Copy, Serialize)]
pub struct Figures {
    #[serde(flatten)]
    pub times: Times,
    /// The number of the case's units in one run.
    amount: f64,
    /// The number of the case's units in a second, at the median time.
    rate: f64,
    /// For cell updates, the rate times the bytes that one of them reads and writes.
    bytes_per_second: Option<f64>,
}

/// A positive number as text, with the decimal places that give it three significant digits, up to six places.
pub fn rounded(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

impl Figures {
    pub fn new(times: Times, amount: Amount) -> Self {
        let bytes_per_second = amount.bytes.map(|bytes| bytes / times.seconds);
        Self { times, amount: amount.count, rate: amount.count / times.seconds, bytes_per_second }
    }

    /// The number that is shown for a run of so many seconds: billions of cell updates a second, or the milliseconds
    /// for one of any other unit.
    pub(super) fn shown(&self, unit: Unit, seconds: f64) -> f64 {
        if unit == Unit::CellUpdates { self.amount / seconds / 1e9 } else { 1e3 * seconds / self.amount }
    }
}

impl Row {
    /// `copy_bandwidth` is the bytes that the adapter reads and writes in a second of copying, if that is known.
    pub fn new(
        case: &Case,
        size: Size,
        paths: BTreeMap<CodePath, Figures>,
        copy_bandwidth: Option<f64>,
    ) -> Self {
        let bandwidth = paths.get(&CodePath::Gpu).and_then(|figures| figures.bytes_per_second);
        let share_of_copy = bandwidth.zip(copy_bandwidth).map(|(own, copy)| own / copy);
        Self {
            name: case.name,
            size: [size.width, size.height],
            unit: case.unit,
            paths,
            share_of_copy,
            ops_run: None,
        }
    }

    /// The grid's size. It is empty for a layout, whose cost does not depend on the grid.
    pub(super) fn size_text(&self) -> String {
        let [width, height] = self.size;
        if self.unit == Unit::Layouts { String::new() } else { format!("{width}x{height}") }
    }

    /// One path's rate or time, and its spread, if that path was timed.
    pub(super) fn figure_text(&self, path: CodePath) -> Option<String> {
        let figures = self.paths.get(&path)?;
        let figure = rounded(figures.shown(self.unit, figures.times.seconds));
        let suffix = if self.unit == Unit::CellUpdates { "" } else { " ms" };
        Some(format!("{figure}{suffix} ±{:>2.0}%", figures.times.spread_percent()))
    }

    /// The share of the copy's bandwidth as a percentage, if the case has one.
    pub(super) fn share_text(&self) -> Option<String> {
        self.share_of_copy.map(|share| rounded(100.0 * share) + "%")
    }

    /// The CPU's time divided by that of the product's WGSL. Times are compared, and not rates, since the two may take
    /// different short cuts to the same result.
    pub(super) fn speed_up_over_cpu(&self) -> Option<f64> {
        Some(self.paths.get(&CodePath::Cpu)?.times.seconds / self.paths.get(&CodePath::Gpu)?.times.seconds)
    }

    /// The rate of the product's WGSL divided by the plain shader's, whose runs are shorter.
    fn speed_up_over_plain(&self) -> Option<f64> {
        Some(self.paths.get(&CodePath::Gpu)?.rate / self.paths.get(&CodePath::PlainGpu)?.rate)
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
        write!(f, "{:<19}{:>12}", self.name, self.size_text())?;
        for path in CodePath::ALL {
            write!(f, "{:>15}", or_dash(self.figure_text(*path)))?;
        }
        write!(f, "{:>9}", or_dash(self.speed_up_over_cpu().map(rounded)))?;
        write!(f, "{:>11}", or_dash(self.speed_up_over_plain().map(rounded)))?;
        write!(f, "{:>9}", or_dash(self.share_text()))?;
        self.ops_run.as_ref().map_or(Ok(()), |ops| write!(f, "  ran: {}", ops.join(" ")))
    }
}
