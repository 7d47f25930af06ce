//! The benchmark's rates as an SVG bar chart, with a bar for each path of each case. Lengths are in pixels.

use super::results::{Results, Row, Unit, rounded};
use super::timing::Figures;
use super::trial::CodePath;
use crate::base::Choice;

/// The colour of each [`CodePath`], in order. A plain path has a paler shade of its tuned path's colour.
const COLOURS: [&str; 4] = ["#1f6fb5", "#d9741a", "#9cc3e4", "#f0c59c"];
/// How far to the right of [`LEFT`] the legend's entry for each [`CodePath`] starts.
const LEGEND_OFFSETS: [f64; 4] = [0.0, 80.0, 150.0, 260.0];
/// The width of the whole chart.
const WIDTH: f64 = 860.0;
/// The `x` at which the bars start. The cases' names are to the left of it.
const LEFT: f64 = 130.0;
/// The room to the right of the longest possible bar, for its number.
const RIGHT_MARGIN: f64 = 50.0;
/// The `y` of the first bar. The title and the legend are above it.
const TOP: f64 = 110.0;
/// The distance from the top of one bar to the top of the next.
const BAR_PITCH: f64 = 11.0;
/// The gap between the bars of one case and those of the next.
const CASE_GAP: f64 = 8.0;

/// The chart of the cases whose rates are in cell updates. Frames and layouts are left out.
pub fn svg(results: &Results) -> String {
    let rows = Vec::from_iter(results.cases.iter().filter(|row| row.unit == Unit::CellUpdates));
    let axis = LogAxis::covering(&rows);
    let mut marks = title_and_legend(results);
    let mut y = TOP;
    for row in &rows {
        let middle = y + 0.5 * BAR_PITCH * row.paths.len() as f64;
        marks.push(text(LEFT - 8.0, middle + 4.0, "text-anchor='end'", row.name));
        for (path, figures) in &row.paths {
            let rate = billions(figures);
            let end = axis.x_of(rate.log10());
            marks.push(bar(LEFT, y, end - LEFT, *path));
            marks.push(text(end + 4.0, y + BAR_PITCH - 2.0, "font-size='10'", &rounded(rate)));
            y += BAR_PITCH;
        }
        y += CASE_GAP;
    }
    // The grid comes first, so that it lies behind the bars.
    let elements = [axis.grid_lines(y), marks].concat().join("\n");
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{}' font-family='sans-serif' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{elements}\n</svg>",
        y + 10.0,
    )
}

/// A rate in billions of cell updates a second.
fn billions(figures: &Figures) -> f64 {
    figures.rate / 1e9
}

/// The horizontal axis, which runs from 10^`low` to 10^`high` billions of cell updates a second.
struct LogAxis {
    low: f64,
    high: f64,
}

impl LogAxis {
    /// The shortest axis between whole powers of ten that shows all these rows' rates, and at least 1 to 10.
    fn covering(rows: &[&Row]) -> Self {
        let mut axis = Self { low: 0.0, high: 1.0 };
        for figures in rows.iter().flat_map(|row| row.paths.values()) {
            let exponent = billions(figures).log10();
            axis.low = axis.low.min(exponent.floor());
            axis.high = axis.high.max(exponent.ceil());
        }
        axis
    }

    /// The `x` of the rate 10^`exponent`.
    fn x_of(&self, exponent: f64) -> f64 {
        LEFT + (WIDTH - LEFT - RIGHT_MARGIN) * (exponent - self.low) / (self.high - self.low)
    }

    /// A labelled vertical line at each power of ten, down to the `y` of `bottom`.
    fn grid_lines(&self, bottom: f64) -> Vec<String> {
        let mut lines = Vec::new();
        for exponent in self.low as i32..=self.high as i32 {
            let x = self.x_of(exponent.into());
            let number = 10f64.powi(exponent).to_string();
            let label = text(x, TOP - 8.0, "text-anchor='middle' fill='#666'", &number);
            lines.push(format!("<path d='M{x:.0} {}V{bottom}' stroke='#ddd'/>{label}", TOP - 4.0));
        }
        lines
    }
}

/// The SVG elements above the bars.
fn title_and_legend(results: &Results) -> Vec<String> {
    let [adapter, processor] = results.machine_lines();
    let mut marks = vec![
        text(20.0, 26.0, "font-size='16' font-weight='bold'", "Billions of cell updates a second"),
        text(20.0, 46.0, "", &adapter),
        text(20.0, 62.0, "", &processor),
    ];
    for (path, offset) in CodePath::ALL.iter().zip(LEGEND_OFFSETS) {
        let x = LEFT + offset;
        marks.push(bar(x, 73.0, 14.0, *path));
        marks.push(text(x + 19.0, 82.0, "", path.name()));
    }
    marks
}

/// A `<text>` element whose baseline starts at `(x, y)`.
fn text(x: f64, y: f64, attributes: &str, content: &str) -> String {
    let content = content.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x:.0}' y='{y:.0}' {attributes}>{content}</text>")
}

/// A `<rect>` element in a path's colour, whose top left corner is at `(x, y)`.
fn bar(x: f64, y: f64, width: f64, path: CodePath) -> String {
    let colour = COLOURS[path as usize];
    format!("<rect x='{x:.0}' y='{y:.0}' width='{width:.1}' height='{}' fill='{colour}'/>", BAR_PITCH - 1.0)
}
