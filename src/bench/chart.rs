//! The benchmark's figures as an SVG chart.
//!
//! Under its heading come the panels that have something to show: a curve for each crossover, bars for the cases that
//! have rates, and bars for those that have times.

mod bars;
mod canvas;
mod curve;

use super::counting::Unit;
use super::results::Results;
use super::row::Row;
use super::trial::CodePath;
use crate::base::Choice;
use canvas::{Canvas, MARGIN};

/// The distance, in pixels, from one entry of the legend to the next.
const LEGEND_PITCH: f64 = 120.0;

/// The chart of all the results.
pub fn svg(results: &Results) -> String {
    let mut canvas = Canvas::default();
    draw_heading(&mut canvas, results);
    for crossover in &results.crossovers {
        curve::draw(&mut canvas, crossover);
    }
    let rows = results.cases.iter().chain(results.crossovers.iter().flat_map(|crossover| &crossover.rows));
    let (rates, times): (Vec<&Row>, Vec<&Row>) = rows.partition(|row| row.unit == Unit::CellUpdates);
    bars::draw(&mut canvas, "Billions of cell updates a second: longer is faster", &rates);
    bars::draw(&mut canvas, "Milliseconds for one run, frame or layout: shorter is faster", &times);
    canvas.finish()
}

/// Draws the machine's description, how to read the figures, and the legend.
fn draw_heading(canvas: &mut Canvas, results: &Results) {
    canvas.title("terrakiln's benchmark");
    for line in results.machine_lines() {
        canvas.sentence("", &line);
    }
    let reading = "Each figure is a median, ± half the interquartile range, and a black line joins the quartiles. \
                   The scales are logarithmic.";
    for line in [reading.into()].into_iter().chain(results.glossary_lines()) {
        canvas.sentence("fill='#555'", &line);
    }
    let top = canvas.next_rows(24.0) + 12.0;
    for (index, path) in CodePath::ALL.iter().enumerate() {
        let x = MARGIN + LEGEND_PITCH * index as f64;
        canvas.bar([x, top], 14.0, *path);
        canvas.text([x + 19.0, top + 9.0], "", path.name());
    }
}
