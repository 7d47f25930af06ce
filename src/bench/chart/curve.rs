//! A panel that plots how many times as fast as the CPU the GPU is, at each size of one case. Lengths are in pixels.

use super::canvas::{COLOURS, Canvas, GRID_LINE, LogScale, WIDTH};
use crate::base::Choice;
use crate::bench::trial::CodePath;
use crate::bench::{Crossover, rounded};

/// The `x` of the plot's left and right edges.
const LEFT: f64 = 80.0;
const RIGHT: f64 = WIDTH - 80.0;
const PLOT_HEIGHT: f64 = 140.0;
/// The room above the plot, for the highest point's number, and again below it, for the sizes.
const LABEL_HEIGHT: f64 = 22.0;

/// Draws a crossover's panel.
pub fn draw(canvas: &mut Canvas, crossover: &Crossover) {
    canvas.title(&crossover.verdict());
    canvas.sentence("fill='#555'", "The CPU's time divided by WGSL's, at each size of the grid");
    let top = canvas.next_rows(PLOT_HEIGHT + 2.0 * LABEL_HEIGHT) + LABEL_HEIGHT;
    let bottom = top + PLOT_HEIGHT;

    let speed_ups =
        Vec::from_iter(crossover.rows.iter().filter_map(|row| Some((row, row.speed_up_over_cpu()?))));
    let values = Vec::from_iter(speed_ups.iter().map(|(_, speed_up)| *speed_up).chain([1.0]));
    let scale = LogScale::covering(&values, bottom, top);
    for (y, number) in scale.ticks() {
        canvas.line(&[[LEFT, y], [RIGHT, y]], GRID_LINE);
        canvas.text([LEFT - 8.0, y + 4.0], "text-anchor='end' fill='#555'", &number);
    }
    let stroke_of = |path: CodePath| format!("stroke='{}' stroke-width='2'", COLOURS[path as usize]);
    let level = scale.position(1.0);
    canvas.line(&[[LEFT, level], [RIGHT, level]], &stroke_of(CodePath::Cpu));
    canvas.text([RIGHT + 8.0, level + 4.0], "", CodePath::Cpu.name());

    let pitch = (RIGHT - LEFT) / speed_ups.len() as f64;
    let mut points = Vec::new();
    for (index, (row, speed_up)) in speed_ups.into_iter().enumerate() {
        let [x, y] = [LEFT + pitch * (index as f64 + 0.5), scale.position(speed_up)];
        canvas.dot([x, y], CodePath::Gpu);
        canvas.text([x, y - 8.0], "text-anchor='middle' font-size='10'", &rounded(speed_up));
        canvas.text([x, bottom + 16.0], "text-anchor='middle' fill='#555'", &row.size_text());
        points.push([x, y]);
    }
    canvas.line(&points, &stroke_of(CodePath::Gpu));
}
