//! Tracing rivers over a survey of the ground, which is a coarse copy of its heights.
//!
//! 1. `drainage` finds where each point drains to.
//! 2. `network` keeps the streams that are large enough. Each is a *stem*: the points from a source down to
//!    the sea, the border or a larger stem.
//! 3. `course` turns each stem into a winding line of stations.
//! 4. `levels` sets the height of the water, so that it never climbs.
//! 5. [`trace`] parts the lines at lakes, and `delta` adds branches at the largest mouths.
//!
//! The `rivers` op then carves the lines into the full grid.

mod course;
mod delta;
mod drainage;
mod levels;
mod network;

use std::collections::HashMap;

use glam::DVec2;

use super::line::{Line, LineKind, Mouth, Station};
use super::survey::Survey;
use crate::base::{Fixed, Grid, Key, Monitor, Result, Rng};
pub use network::Network;

/// The most points on a side of the survey that rivers are traced on.
pub const SURVEY_SIDE: u32 = 1025;
/// The least distance from a river's middle to which it is drawn, in cells, so that it has no gap on a coarse
/// grid.
pub const MIN_HALF_WIDTH: f64 = 0.8;
/// The number of survey points over which a river swells from its source to its full width.
const SOURCE_POINTS: f64 = 48.0;
/// Standing water is a lake, which parts a river's line, if the river crosses it for this many of its widths,
/// and for at least this many points.
const MIN_LAKE_WIDTHS: f64 = 4.0;
/// The least distance between the stations that are kept: a fraction of the river's width, and a number of
/// survey cells.
const MIN_STEP_WIDTHS: f64 = 0.4;
const MIN_STEP_CELLS: f64 = 1.5;

/// What the user asks of the rivers.
#[derive(Clone, Copy)]
pub struct RiverDesign {
    /// The fraction of the ground that a river drains where it starts.
    pub catchment: f64,
    /// The width of the largest river at its mouth. Others go by the square root of what they drain.
    pub width: f64,
    /// A river's depth, as a fraction of its width.
    pub depth: f64,
    /// How far rivers wind, from 0 to 1.
    pub meander: f64,
    /// The most mouths by which a large river reaches the sea.
    pub mouths: u32,
    /// The sea level. Rivers end on ground that is at or under it.
    pub base: f64,
    /// The source of the rivers' randomness.
    pub key: Key,
}

/// The ground's heights and the depth of standing water, on one survey. Its points are numbered row by row.
pub struct SurveyedLand<'a> {
    ground: Survey<'a>,
    water: Survey<'a>,
}

impl<'a> SurveyedLand<'a> {
    /// `ground` and `water` have the same size. `lengths` is the distance from their north-west point to
    /// their south-east, along each axis.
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

    /// The number of the survey's point that is nearest to a position.
    fn nearest(&self, position: DVec2) -> usize {
        let size = self.ground.heights.size;
        let at = (position / self.ground.lengths * size.spans()).round().as_uvec2().min(size.sides() - 1);
        (at.y * size.width + at.x) as usize
    }

    /// The position of the survey's point with this number.
    fn position(&self, point: usize) -> DVec2 {
        let size = self.ground.heights.size;
        let [x, y] = [point % size.width as usize, point / size.width as usize].map(|part| part as f64);
        DVec2::new(x, y) / size.spans() * self.ground.lengths
    }
}

/// The place at which a river runs into another.
#[derive(Clone, Copy)]
struct Junction {
    /// The index of the river that is joined.
    river: usize,
    /// The index of the station on that river.
    station: usize,
}

/// One river from its source to its mouth, through any lakes, with a station for each point of its stem.
struct River {
    stations: Vec<Station>,
    /// The level of the standing water at each station that is in any.
    lakes: Vec<Option<f64>>,
    /// Whether each station is in water that is large enough to part the river's line.
    is_in_lake: Vec<bool>,
    mouth: Mouth,
    /// Where it runs into another river, if it does.
    joins: Option<Junction>,
    /// Whether it is large enough to have a delta.
    is_major: bool,
    /// The river's own random numbers, which its bends have drawn from and its delta will.
    rng: Rng,
}

/// The lines of a network's rivers. Each comes before those that run into it.
pub fn trace(
    network: &Network,
    land: &SurveyedLand,
    design: &RiverDesign,
    monitor: &Monitor,
) -> Result<Vec<Line>> {
    let mut rivers = lay_out(network, land, design, monitor)?;
    levels::settle(&mut rivers, design.base);
    let line = |stations: &[Station], mouth| Line {
        kind: LineKind::River(mouth),
        stations: thinned(stations, land.cell()),
        bridges: Vec::new(),
    };
    let mut lines = Vec::new();
    for River { stations, is_in_lake, mouth, is_major, mut rng, .. } in rivers {
        let mut first = 0usize;
        for run in is_in_lake.chunk_by(|a, b| a == b) {
            let end = first + run.len();
            // A piece takes in one station of the lake at each end.
            let piece = &stations[first.saturating_sub(1)..stations.len().min(end + 1)];
            if !run[0] {
                lines.push(line(piece, if end < stations.len() { Mouth::Lake } else { mouth }));
            }
            first = end;
        }
        if mouth == Mouth::Sea && !is_in_lake[stations.len() - 1] && is_major {
            let branches = delta::branches(land, design, &lines[lines.len() - 1].stations, &mut rng);
            lines.extend(branches.iter().map(|branch| line(branch, mouth)));
        }
    }
    Ok(lines)
}

/// Lays out each stem as a winding river. A station's height is the highest that its banks allow.
fn lay_out(
    network: &Network,
    land: &SurveyedLand,
    design: &RiverDesign,
    monitor: &Monitor,
) -> Result<Vec<River>> {
    let Network { drainage, stems, largest_area } = network;
    // The station that each survey point on a river has become.
    let mut placed = HashMap::<usize, Junction>::new();
    let mut rivers = Vec::<River>::new();
    for network::Stem { number, points } in stems {
        monitor.check()?;
        let end = points[points.len() - 1];
        let joins = placed.get(&end).copied();
        let (mouth, last) = match joins {
            Some(Junction { river, station }) => {
                let River { is_in_lake, stations, .. } = &rivers[river];
                (if is_in_lake[station] { Mouth::Lake } else { Mouth::River }, stations[station].at())
            }
            None if land.ground.height(land.position(end)) <= design.base => (Mouth::Sea, land.position(end)),
            None => (Mouth::Border, land.position(end)),
        };
        // The last point belongs to the sea or to another river, so the one before it has this river's own
        // area.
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

        let mut is_in_lake = Vec::new();
        for run in is_wet.chunk_by(|a, b| a == b) {
            let min_points = MIN_LAKE_WIDTHS * (widths[is_in_lake.len()] / land.cell()).max(1.0);
            is_in_lake.resize(is_in_lake.len() + run.len(), run[0] && run.len() as f64 >= min_points);
        }
        for (station, point) in points[..points.len() - 1].iter().enumerate() {
            placed.insert(*point, Junction { river: rivers.len(), station });
        }
        let is_major = 2 * whole_area > *largest_area;
        rivers.push(River { stations, lakes, is_in_lake, mouth, joins, is_major, rng });
    }
    Ok(rivers)
}

/// The stations, without those that are too near the one before to matter. Both ends are kept.
fn thinned(stations: &[Station], cell: f64) -> Vec<Station> {
    let mut kept = vec![stations[0]];
    for station in &stations[1..stations.len() - 1] {
        let min_step = (MIN_STEP_WIDTHS * station.width).max(MIN_STEP_CELLS * cell);
        if station.at().distance(kept[kept.len() - 1].at()) >= min_step {
            kept.push(*station);
        }
    }
    kept.push(stations[stations.len() - 1]);
    kept
}
