//! The SVG elements and the logarithmic scale with which a chart's panels are drawn. Lengths are in pixels.

use crate::bench::trial::CodePath;

/// The width of the whole chart.
pub const WIDTH: f64 = 900.0;
/// The room that is left blank at the chart's sides and bottom.
pub const MARGIN: f64 = 20.0;
/// The thickness of a bar.
pub const BAR_HEIGHT: f64 = 10.0;
/// The colour of each [`CodePath`], in order. A plain path has a paler shade of its tuned path's colour.
pub const COLOURS: [&str; 4] = ["#1f6fb5", "#d9741a", "#9cc3e4", "#f0c59c"];
/// The attributes of a line of the grid behind a panel.
pub const GRID_LINE: &str = "stroke='#ddd'";
/// The attributes of the line that joins a figure's quartiles.
pub const QUARTILES_LINE: &str = "stroke='black' stroke-width='1.5'";

/// An `x` and a `y`, from the chart's top left corner.
pub type Point = [f64; 2];

/// A chart that grows downwards as it is drawn. Later elements cover earlier ones.
#[derive(Default)]
pub struct Canvas {
    elements: Vec<String>,
    height: f64,
}

impl Canvas {
    /// Makes the chart taller by `height`, and returns the `y` at which the new room starts.
    pub fn next_rows(&mut self, height: f64) -> f64 {
        self.height += height;
        self.height - height
    }

    /// Adds a line of large text at the bottom.
    pub fn title(&mut self, content: &str) {
        let top = self.next_rows(40.0);
        self.text([MARGIN, top + 32.0], "font-size='15' font-weight='bold'", content);
    }

    /// Adds a line of ordinary text at the bottom.
    pub fn sentence(&mut self, attributes: &str, content: &str) {
        let top = self.next_rows(16.0);
        self.text([MARGIN, top + 12.0], attributes, content);
    }

    /// Draws text whose baseline starts at a point, unless its attributes anchor it otherwise.
    pub fn text(&mut self, [x, y]: Point, attributes: &str, content: &str) {
        let content = content.replace('&', "&amp;").replace('<', "&lt;");
        self.elements.push(format!("<text x='{x:.0}' y='{y:.0}' {attributes}>{content}</text>"));
    }

    /// Draws a bar in a path's colour, from its top left corner.
    pub fn bar(&mut self, [x, y]: Point, length: f64, path: CodePath) {
        let colour = COLOURS[path as usize];
        let size = format!("width='{length:.1}' height='{BAR_HEIGHT}'");
        self.elements.push(format!("<rect x='{x:.0}' y='{y:.0}' {size} fill='{colour}'/>"));
    }

    /// Draws a line through these points.
    pub fn line(&mut self, points: &[Point], attributes: &str) {
        let points = Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.1},{y:.1}"))).join(" ");
        self.elements.push(format!("<polyline points='{points}' fill='none' {attributes}/>"));
    }

    /// Draws a dot in a path's colour.
    pub fn dot(&mut self, [x, y]: Point, path: CodePath) {
        let colour = COLOURS[path as usize];
        self.elements.push(format!("<circle cx='{x:.1}' cy='{y:.1}' r='3.5' fill='{colour}'/>"));
    }

    /// The text of the SVG file.
    pub fn finish(self) -> String {
        let size = format!("width='{WIDTH}' height='{}'", self.height + MARGIN);
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' {size} font-family='sans-serif' font-size='12'>\n\
             <rect width='100%' height='100%' fill='white'/>\n{}\n</svg>",
            self.elements.join("\n"),
        )
    }
}

/// A scale on which 10^`low` lies at the position `start`, and 10^`high` at `end`.
pub struct LogScale {
    low: i32,
    high: i32,
    start: f64,
    end: f64,
}

impl LogScale {
    /// The shortest scale between whole powers of ten that shows all these positive values. It starts well below the
    /// least of them, so that even that one's bar can be seen.
    pub fn covering(values: &[f64], start: f64, end: f64) -> Self {
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        let greatest = values.iter().copied().fold(0.0, f64::max);
        Self { low: (least / 1.2).log10().floor() as i32, high: greatest.log10().ceil() as i32, start, end }
    }

    pub fn position(&self, value: f64) -> f64 {
        let fraction = (value.log10() - f64::from(self.low)) / f64::from(self.high - self.low);
        self.start + (self.end - self.start) * fraction
    }

    /// The position and the text of each power of ten.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        (self.low..=self.high).map(|exponent| {
            let value = 10f64.powi(exponent);
            let decimals = (-exponent).max(0) as usize;
            (self.position(value), format!("{value:.decimals$}"))
        })
    }
}
