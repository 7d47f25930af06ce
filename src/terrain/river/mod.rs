//! Tracing rivers over a survey of the ground.

mod course;
mod delta;
mod drainage;
mod levels;
mod network;

use std::collections::HashMap;

use glam::DVec2;

use super::line::{Course, Line, Mouth, Station};
use super::survey::Survey;
use crate::base::{Fixed, Grid, Key, Monitor, Result, Rng};
pub use network::Network;

/// Rivers are traced on a grid of at most this side.
pub const SURVEY_SIDE: u32 = 1025;
/// In cells. A river is drawn at least this far from its middle, so that it has no gap on a coarse grid.
pub const LEAST_HALF_WIDTH: f64 = 0.8;
/// It swells from its source over this many points.
const SOURCE_POINTS: f64 = 48.0;
/// Standing water is a lake, which parts a river's line, if it is crossed for this many widths and points.
const LEAST_LAKE: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Design {
    /// The share of the grid that a river drains where it starts.
    pub catchment: f64,
    /// Of the largest.
    pub width: f64,
    /// In widths.
    pub depth: f64,
    pub meander: f64,
    pub mouths: u32,
    pub base: f64,
    pub key: Key,
}

/// The heights and the depth of standing water, on one survey.
pub struct Land<'a> {
    ground: Survey<'a>,
    water: Survey<'a>,
}

impl<'a> Land<'a> {
    pub fn new(ground: &'a Grid, water: &'a Grid, lengths: DVec2) -> Self {
        Self { ground: Survey { heights: ground, lengths }, water: Survey { heights: water, lengths } }
    }

    /// The surface of the standing water at one of the survey's points, if it has any.
    fn lake_level(&self, point: usize) -> Option<f64> {
        let [ground, depth] =
            [&self.ground, &self.water].map(|survey| Fixed(survey.heights.signed()[point]).to_f64());
        (depth > 0.0).then_some(ground + depth)
    }

    /// The distance between the survey's points.
    fn cell(&self) -> f64 {
        (self.ground.lengths / self.ground.heights.size.spans()).max_element()
    }

    fn nearest(&self, position: DVec2) -> usize {
        let size = self.ground.heights.size;
        let at = (position / self.ground.lengths * size.spans()).round().as_uvec2().min(size.sides() - 1);
        (at.y * size.width + at.x) as usize
    }

    fn position(&self, point: usize) -> DVec2 {
        let size = self.ground.heights.size;
        let [x, y] = [point % size.width as usize, point / size.width as usize].map(|part| part as f64);
        DVec2::new(x, y) / size.spans() * self.ground.lengths
    }
}

/// One river from its source to its mouth, through any lakes, with a station for each point of its stem.
struct Reach {
    stations: Vec<Station>,
    /// The level of the standing water at each station that is in any.
    lakes: Vec<Option<f64>>,
    /// Whether each station is in water that is large enough to part the river's line.
    in_lake: Vec<bool>,
    mouth: Mouth,
    /// The indices of the reach that it runs into, and of the station at which it does.
    joins: Option<(usize, usize)>,
    /// Whether it is large enough to have a delta.
    is_major: bool,
    rng: Rng,
}

/// The lines of a network's rivers. Each comes before those that run into it.
pub fn trace(network: &Network, land: &Land, design: &Design, monitor: &Monitor) -> Result<Vec<Line>> {
    let mut reaches = lay_out(network, land, design, monitor)?;
    levels::settle(&mut reaches, design.base);
    let line = |stations: &[Station], mouth| Line {
        course: Course::River(mouth),
        stations: thinned(stations, land.cell()),
        bridges: Vec::new(),
    };
    let mut lines = Vec::new();
    for Reach { stations, in_lake, mouth, is_major, mut rng, .. } in reaches {
        let mut first = 0usize;
        for run in in_lake.chunk_by(|a, b| a == b) {
            let end = first + run.len();
            // It reaches a point into the lake at each end.
            let piece = &stations[first.saturating_sub(1)..stations.len().min(end + 1)];
            if !run[0] {
                lines.push(line(piece, if end < stations.len() { Mouth::Lake } else { mouth }));
            }
            first = end;
        }
        if mouth == Mouth::Sea && !in_lake[stations.len() - 1] && is_major {
            let branches = delta::branches(land, design, &lines[lines.len() - 1].stations, &mut rng);
            lines.extend(branches.iter().map(|branch| line(branch, mouth)));
        }
    }
    Ok(lines)
}

/// Each stem as a winding reach. A station's height is the highest that its banks allow.
fn lay_out(network: &Network, land: &Land, design: &Design, monitor: &Monitor) -> Result<Vec<Reach>> {
    let Network { drainage, stems, largest_area } = network;
    // The indices of the reach and of the station that each point of a river has become.
    let mut placed = HashMap::<usize, (usize, usize)>::new();
    let mut reaches = Vec::<Reach>::new();
    for network::Stem { number, points } in stems {
        monitor.check()?;
        let end = points[points.len() - 1];
        let joins = placed.get(&end).copied();
        let (mouth, last) = match joins {
            Some((river, station)) => {
                let Reach { in_lake, stations, .. } = &reaches[river];
                (if in_lake[station] { Mouth::Lake } else { Mouth::River }, stations[station].at())
            }
            None if land.ground.height(land.position(end)) <= design.base => (Mouth::Sea, land.position(end)),
            None => (Mouth::Border, land.position(end)),
        };
        let whole_area = drainage.areas[points[points.len() - 2]];
        let width = |(index, point): (u32, &usize)| {
            let risen = (f64::from(index + 1) / SOURCE_POINTS).min(1.0);
            let area = f64::from(drainage.areas[*point].min(whole_area));
            design.width * (risen * area / f64::from(*largest_area)).sqrt()
        };
        let widths = Vec::from_iter((0..).zip(points).map(width));
        let lakes = Vec::from_iter(points.iter().map(|point| land.lake_level(*point)));
        let is_wet = Vec::from_iter(lakes.iter().map(Option::is_some));
        let mut rng = design.key.child(*number).rng();
        let stations = course::lay_out(land, design, points, &widths, &is_wet, last, &mut rng);

        let mut in_lake = Vec::new();
        for run in is_wet.chunk_by(|a, b| a == b) {
            let least = LEAST_LAKE * (widths[in_lake.len()] / land.cell()).max(1.0);
            in_lake.resize(in_lake.len() + run.len(), run[0] && run.len() as f64 >= least);
        }
        placed.extend((0..points.len() - 1).map(|index| (points[index], (reaches.len(), index))));
        let is_major = 2 * whole_area > *largest_area;
        reaches.push(Reach { stations, lakes, in_lake, mouth, joins, is_major, rng });
    }
    Ok(reaches)
}

/// Without the stations that are too near the one before to matter. Both ends stay.
fn thinned(stations: &[Station], cell: f64) -> Vec<Station> {
    let mut kept = vec![stations[0]];
    for station in &stations[1..stations.len() - 1] {
        if station.at().distance(kept[kept.len() - 1].at()) >= (0.4 * station.width).max(1.5 * cell) {
            kept.push(*station);
        }
    }
    kept.push(stations[stations.len() - 1]);
    kept
}
