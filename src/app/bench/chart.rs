//! The kernels' rates as an SVG bar chart, on a log scale.

use super::results::{CELL_UPDATES, Results, rounded};
use super::timing::Path;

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
    for (path, x) in Path::ALL.into_iter().zip([0.0, 80.0, 150.0, 260.0].map(|x| LEFT + x)) {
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
