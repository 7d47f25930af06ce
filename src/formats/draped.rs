//! Stands objects, sites and lines on the ground that is exported with them.
//!
//! A mesh is thinned and an engine's heightmap may be resampled, so neither is quite the ground on which things were
//! placed. Each function here takes `exported`, which gives the exported ground's height at a place. A place is in lengths
//! east and south of the north-west point.

use std::sync::Arc;

use glam::DVec2;

use crate::art::land::Land;
use crate::base::{Fixed, Result};
use crate::compute::probe::{Reading, probe};
use crate::terrain::line::{Line, LineKind};
use crate::terrain::objects::Stand;
use crate::terrain::site::Site;

/// The length over which a bridge's deck rises or falls to meet its bank, in widths of the road.
const RAMP_IN_WIDTHS: f64 = 3.0;

/// Moves each object up or down to the exported ground.
pub fn stand_objects(stands: &mut [Stand], exported: impl Fn(DVec2) -> f64) {
    for object in stands.iter_mut().flat_map(|stand| &mut stand.objects) {
        object.position[2] = exported(object.at().truncate().as_dvec2()) as f32;
    }
}

/// The land's sites, standing on the exported ground.
pub fn sites(land: &Land, exported: impl Fn(DVec2) -> f64) -> Vec<Site> {
    let stand = |site: &Site| Site { position: site.at().extend(exported(site.at())).into(), ..site.clone() };
    land.sites.iter().map(stand).collect()
}

/// The land's roads and rivers, moved up or down to the exported ground.
pub async fn lines(land: &mut Land, exported: impl Fn(DVec2) -> f64) -> Result<Vec<Arc<Line>>> {
    let stations = land.lines.iter().flat_map(|line| &line.stations);
    let cells = Vec::from_iter(stations.map(|station| station.at() / land.cell_size));
    let original = probe(&mut land.executor, &land.heights, &cells, Reading::Bilinear).await?;
    let mut original = original.into_iter().map(|height| Fixed(height).to_f64());

    let mut lines = Vec::new();
    for line in &land.lines {
        let mut line = Line::clone(line);
        let original = Vec::from_iter(original.by_ref().take(line.stations.len()));
        let ground = Vec::from_iter(line.stations.iter().map(|station| exported(station.at())));
        match line.kind {
            LineKind::Road => lay_road(&mut line, &ground),
            LineKind::River(_) => lay_river(&mut line, &ground, &original),
        }
        lines.push(Arc::new(line));
    }
    Ok(lines)
}

/// Puts each station at the height in `ground`. A bridge's deck keeps its height, but for a ramp to the ground at each
/// bank.
fn lay_road(road: &mut Line, ground: &[f64]) {
    let mut heights = ground.to_vec();
    for &[first, last] in &road.bridges {
        for (height, station) in heights[first..=last].iter_mut().zip(&road.stations[first..]) {
            *height = station.position.z;
        }
        let span = road.stations[first].at().distance(road.stations[last].at());
        for end in [first, last] {
            let bank = &road.stations[end];
            let rise = ground[end] - bank.position.z;
            // A road may stop over water, where its bridge has no bank to come down to.
            if rise < 0.0 && (end == 0 || end == ground.len() - 1) {
                continue;
            }
            let ramp = (RAMP_IN_WIDTHS * bank.width).min(0.5 * span).max(f64::MIN_POSITIVE);
            for (height, station) in heights[first..=last].iter_mut().zip(&road.stations[first..]) {
                *height += rise * (1.0 - station.at().distance(bank.at()) / ramp).max(0.0);
            }
        }
    }
    for (station, height) in road.stations.iter_mut().zip(heights) {
        station.position.z = height;
    }
}

/// Moves a river's surface as little as it can, so that it is neither under `ground` nor deeper than it was over
/// `original`. It then climbs only where the exported ground leaves it no choice.
fn lay_river(river: &mut Line, ground: &[f64], original: &[f64]) {
    let mut upstream = f64::INFINITY;
    for (index, station) in river.stations.iter_mut().enumerate() {
        let surface = station.position.z;
        let depth = (surface - original[index]).max(0.0);
        station.position.z = surface.min(ground[index] + depth).min(upstream).max(ground[index]);
        upstream = station.position.z;
    }
}
