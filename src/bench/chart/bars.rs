//! A panel with a bar for each path of each case. Lengths are in pixels.

use super::canvas::{BAR_HEIGHT, Canvas, GRID_LINE, LogScale, QUARTILES_LINE, WIDTH};
use crate::bench::row::Row;
use crate::bench::trial::CodePath;

/// The `x` at which the cases' names end.
const NAMES_END: f64 = 150.0;
/// The `x` at which the bars start. The grids' sizes are between the names and the bars.
const BARS_START: f64 = 240.0;
/// The room to the right of the longest possible bar, for its figures.
const FIGURES_WIDTH: f64 = 170.0;
/// The distance from the top of one bar to the top of the next.
const BAR_PITCH: f64 = BAR_HEIGHT + 1.0;
/// The gap between the bars of one case and those of the next.
const CASE_GAP: f64 = 8.0;
/// The room above the bars, for the scale's numbers.
const SCALE_HEIGHT: f64 = 24.0;

/// Draws a panel of these rows, unless there are none.
pub fn draw(canvas: &mut Canvas, title: &str, rows: &[&Row]) {
    if rows.is_empty() {
        return;
    }
    canvas.title(title);
    let height_of = |row: &Row| BAR_PITCH * row.paths.len() as f64 + CASE_GAP;
    let height: f64 = rows.iter().map(|row| height_of(row)).sum();
    let mut top = canvas.next_rows(SCALE_HEIGHT + height) + SCALE_HEIGHT;

    let mut quartiles = Vec::new();
    for row in rows {
        for figures in row.paths.values() {
            quartiles.extend(figures.times.quartiles.map(|seconds| figures.shown(row.unit, seconds)));
        }
    }
    let scale = LogScale::covering(&quartiles, BARS_START, WIDTH - FIGURES_WIDTH);
    for (x, number) in scale.ticks() {
        canvas.line(&[[x, top - 4.0], [x, top + height]], GRID_LINE);
        canvas.text([x, top - 8.0], "text-anchor='middle' fill='#555'", &number);
    }
    for row in rows {
        draw_row(canvas, row, top, &scale);
        top += height_of(row);
    }
}

/// Draws one case's name, size and bars, from `top` down.
fn draw_row(canvas: &mut Canvas, row: &Row, top: f64, scale: &LogScale) {
    let baseline = top + 0.5 * BAR_PITCH * row.paths.len() as f64 + 4.0;
    canvas.text([NAMES_END, baseline], "text-anchor='end'", row.name);
    canvas.text(
        [BARS_START - 8.0, baseline],
        "text-anchor='end' font-size='10' fill='#555'",
        &row.size_text(),
    );
    for (index, (path, figures)) in row.paths.iter().enumerate() {
        let y = top + BAR_PITCH * index as f64;
        let x_of = |seconds| scale.position(figures.shown(row.unit, seconds));
        canvas.bar([BARS_START, y], x_of(figures.times.seconds) - BARS_START, *path);
        let ends = figures.times.quartiles.map(x_of);
        canvas.line(&ends.map(|x| [x, y + 0.5 * BAR_HEIGHT]), QUARTILES_LINE);

        let mut label = row.figure_text(*path).unwrap_or_default().replace("± ", "±");
        if let (CodePath::Gpu, Some(share)) = (path, row.share_text()) {
            label += &format!(", {share} of copy");
        }
        canvas.text([ends[0].max(ends[1]) + 4.0, y + BAR_HEIGHT - 1.0], "font-size='10'", &label);
    }
}
