//! The benchmark's figures, as a table, as JSON and as an SVG chart.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::cases::{Case, Work};
use super::timing::{Figures, Path, has_timestamps};
use crate::base::{Choice, Size};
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
    name: &'static str,
    size: [u32; 2],
    /// What a rate counts.
    unit: &'static str,
    paths: BTreeMap<Path, Figures>,
}

const CELL_UPDATES: &str = "cell updates";

impl Results {
    pub fn new(gpu: Option<&Gpu>) -> Self {
        let software = gpu.is_some_and(Gpu::is_software);
        let timestamps = gpu.is_some_and(has_timestamps);
        Self { adapter: gpu.map(Gpu::name), software, timestamps, cpu: cpu::name(), cases: Vec::new() }
    }

    /// What ran each path.
    fn machine(&self) -> [String; 2] {
        let caveat = if self.software { ": A SOFTWARE DRIVER, so these are not a GPU's figures" } else { "" };
        let adapter = self.adapter.as_deref().unwrap_or("no adapter");
        [format!("WGSL on {adapter}{caveat}"), format!("CPU: {}", self.cpu)]
    }

    pub fn heading(&self) -> String {
        let stamped = "WGSL is timed by timestamp queries";
        let clock = if self.timestamps { stamped } else { "Times are by the wall clock" };
        let paths = String::from_iter(Path::NAMES.iter().map(|name| format!("{name:>15}")));
        format!(
            "{}\n{clock}. Each figure is a median, ± half the interquartile range.\n\
             Rates are in billions of cell updates a second; ms are for one frame or layout.\n\n\
             {:<17}{:>12}{paths}{:>10}{:>12}",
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
            let shown = self.paths.get(path).map(|Figures { rate, spread, .. }| {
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

/// The chart's colour for each path, and its measures in pixels.
const COLOURS: [&str; 4] = ["#1f6fb5", "#d9741a", "#9cc3e4", "#f0c59c"];
const WIDTH: f64 = 860.0;
const LEFT: f64 = 130.0;
const TOP: f64 = 110.0;
const BAR: f64 = 11.0;

fn text(x: f64, y: f64, attributes: &str, content: &str) -> String {
    let content = content.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x:.0}' y='{y:.0}' {attributes}>{content}</text>")
}

fn bar(x: f64, y: f64, width: f64, path: Path) -> String {
    let colour = COLOURS[path as usize];
    format!("<rect x='{x:.0}' y='{y:.0}' width='{width:.1}' height='{}' fill='{colour}'/>", BAR - 1.0)
}

/// The kernels' rates as a bar chart, on a log scale.
pub fn svg(results: &Results) -> String {
    let rows: Vec<_> = results.cases.iter().filter(|row| row.unit == CELL_UPDATES).collect();
    let decades =
        || rows.iter().flat_map(|row| row.paths.values()).map(|figures| (figures.rate / 1e9).log10());
    let low = decades().fold(0.0, f64::min).floor();
    let high = decades().fold(1.0, f64::max).ceil();
    let x_of = |decade: f64| LEFT + (WIDTH - LEFT - 50.0) * (decade - low) / (high - low);

    let mut marks =
        vec![text(20.0, 26.0, "font-size='16' font-weight='bold'", "Billions of cell updates a second")];
    marks.extend(results.machine().iter().zip([46.0, 62.0]).map(|(line, y)| text(20.0, y, "", line)));
    for (path, x) in Path::ALL.iter().copied().zip([0.0, 80.0, 150.0, 260.0].map(|x| LEFT + x)) {
        marks.extend([bar(x, 73.0, 14.0, path), text(x + 19.0, 82.0, "", path.name())]);
    }
    let mut y = TOP;
    for row in &rows {
        let middle = y + 0.5 * BAR * row.paths.len() as f64;
        marks.push(text(LEFT - 8.0, middle + 4.0, "text-anchor='end'", row.name));
        for (path, figures) in &row.paths {
            let end = x_of((figures.rate / 1e9).log10());
            marks.push(bar(LEFT, y, end - LEFT, *path));
            marks.push(text(end + 4.0, y + BAR - 2.0, "font-size='10'", &rounded(figures.rate / 1e9)));
            y += BAR;
        }
        y += 8.0;
    }
    let grid = (low as i32..=high as i32).map(|decade| {
        let x = x_of(decade.into());
        let label = text(x, TOP - 8.0, "text-anchor='middle' fill='#666'", &10f64.powi(decade).to_string());
        format!("<path d='M{x:.0} {}V{y}' stroke='#ddd'/>{label}", TOP - 4.0)
    });
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{}\n</svg>",
        y + 10.0,
        Vec::from_iter(grid.chain(marks)).join("\n")
    )
}
