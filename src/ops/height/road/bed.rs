//! The kernel that cuts and fills the ground to a road's line. This gives the same values as `wgsl/ops/road.wgsl`.
//!
//! A point on the bed takes the height of the nearest place on the line. Further out, each segment of the line allows
//! the ground a range of heights, which widens with distance at the slope of the banks, and the ground is clamped to
//! what all of them allow. That effect fades out over the outer two thirds of the banks.

use glam::{DVec2, IVec2};

use crate::compute::Segment;
use crate::compute::cpu::{Input, WHOLE, lerp, ramp};
use crate::compute::segment::{FRACTION_BITS, fixed_cells};
use crate::compute::tiles::{Entry, Line, Needs, SIDE, Tiles};
use crate::ops::mode::Mode;
use crate::ops::prelude::*;
use crate::ops::standing_water::highest_surface_beside;
use crate::terrain::line;

uniform! {
    /// The kernel that shapes the ground to a road, or else marks the road's weight in a field.
    ///
    /// Its inputs are the heights without this road, the water's depth, and the weight of earlier roads. Ground under
    /// water, the sea floor and the beds of earlier roads stay as they are.
    pub struct Bed {
        /// The distance from the centre line to the bed's edge, as [`fixed_cells`] gives it.
        edge: i32,
        /// The distance from the centre line beyond which nothing changes, as [`fixed_cells`] gives it.
        reach: i32,
        /// The rise of a bank over one cell.
        bank: Fixed,
        /// Whether the result is the road's weight, and not the ground.
        is_weight: bool,
        has_sea: bool,
        /// The sea's level, if there is a sea. Ground at or under it is sea floor.
        sea: Fixed,
    } + {
        /// The line's segments. The first two words of a segment's data are the heights of its ends.
        tiles: Tiles,
    }
}

impl Bed {
    /// The kernel for a road that has its full effect up to `edge` from its line, and none beyond `reach`, both in
    /// cells. With a `bank`, which is a rise over one cell, it shapes the ground. With none, it marks the road's
    /// weight.
    pub fn new(
        line: &line::Line,
        state: &State,
        [edge, reach]: [f64; 2],
        bank: Option<Fixed>,
        sea: Option<Fixed>,
    ) -> Self {
        let stations = &line.stations;
        let positions =
            Vec::<DVec2>::from_iter(stations.iter().map(|station| station.at() / state.cell_size()));
        let segment = |index: usize| {
            let [from, to] = [index, index + 1].map(|end| Fixed::new(stations[end].position.z).0);
            Segment::new([positions[index], positions[index + 1]], [from, to, 0])
        };
        let segments = Vec::from_iter((0..stations.len() - 1).map(segment));
        let mut entries = Vec::new();
        Line { positions: &positions, reach, needs: Needs::AllInReach }.cover(state.size(), |tile, near| {
            entries.extend(near.iter().map(|index| (tile, segments[*index])))
        });
        let [edge, reach] = [edge, reach].map(fixed_cells);
        Self {
            edge,
            reach,
            bank: bank.unwrap_or(Fixed(0)),
            is_weight: bank.is_none(),
            has_sea: sea.is_some(),
            sea: sea.unwrap_or(Fixed::MIN),
            tiles: Tiles::new(entries),
        }
    }
}

impl Kernel for Bed {
    const SHADER: Shader = shader!("ops/road");
    const IN_PLACE: bool = true;

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 4 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [heights, water, earlier, ..] = job.inputs;
        self.tiles.cpu(
            job,
            |west, row, entries| vectorised!(_ => build_row(self, [heights, water, earlier], west, row, entries)),
        )
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        self.tiles.gpu(job)
    }
}

/// Applies a tile's segments to one of its rows, whose first point is `west`.
#[inline(always)]
fn build_row(
    &Bed { edge, reach, bank, is_weight, has_sea, sea, .. }: &Bed,
    [heights, water, earlier]: [Input; 3],
    west: IVec2,
    row: &mut [i32],
    entries: &[Entry],
) {
    // For each point: the distance to the nearest place on the line, and the line's height there.
    let mut distance = [reach; SIDE];
    let mut level = [0; SIDE];
    // For each point: the lowest and the highest ground that the banks allow.
    let mut floor = [i32::MIN; SIDE];
    let mut ceiling = [i32::MAX; SIDE];
    for (_, segment) in entries {
        // Lengths along the segment are cut to 15 bits, so that one can be shifted left by 16 and divided.
        let shift = 17u32.saturating_sub(segment.length.leading_zeros());
        let length = f64::from((segment.length >> shift).max(1));
        for x in 0..SIDE {
            let nearest = segment.nearest(west.with_x(west.x + x as i32));
            // A double's quotient of such small numbers has the true floor, and vectorises.
            let fraction =
                (f64::from(nearest.along >> shift << 16) / length).floor() + cpu::WHOLE_IN_LOW_BITS;
            let height = lerp(segment.data[0], segment.data[1], fraction.to_bits() as u32);
            let beyond =
                (nearest.distance - edge).clamp(0, i32::MAX >> (16 - FRACTION_BITS)) << (16 - FRACTION_BITS);
            let leeway = Mode::Multiply.saturating(beyond, bank.0).0;
            let counts = nearest.distance < reach;
            floor[x] = floor[x].max(if counts { height.saturating_sub(leeway) } else { i32::MIN });
            ceiling[x] = ceiling[x].min(if counts { height.saturating_add(leeway) } else { i32::MAX });
            level[x] = if nearest.distance < distance[x] { height } else { level[x] };
            distance[x] = distance[x].min(nearest.distance);
        }
    }
    for (x, value) in row.iter_mut().enumerate().filter(|(x, _)| distance[*x] < reach) {
        let at = west.with_x(west.x + x as i32);
        if water.at(at) > 0 || (has_sea && heights.at(at) <= sea.0) {
            continue;
        }
        if is_weight {
            *value = (*value).max((WHOLE - ramp(distance[x], edge, reach)) as i32);
            continue;
        }
        // Where two parts of the road are too near for their banks to meet, the floor is above the ceiling, and the
        // ground goes half way between them.
        let banked =
            lerp((*value).max(floor[x]).min(ceiling[x]), (*value).min(ceiling[x]).max(floor[x]), WHOLE / 2);
        let faded = lerp(banked, *value, ramp(distance[x], edge + (reach - edge) / 3, reach));
        let built = if distance[x] <= edge { level[x] } else { faded };
        // A cut stops at the level of any water beside it.
        let dammed = built.max(highest_surface_beside(heights, water, at).min(*value));
        *value = lerp(dammed, *value, earlier.at(at).clamp(0, WHOLE as i32) as u32);
    }
}
