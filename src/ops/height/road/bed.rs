//! Cutting and filling the ground to a road's line. Twin of `wgsl/ops/road.wgsl`.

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
    /// A segment's data is the heights of its ends. The inputs are the heights without this road, the water, and the
    /// weight of earlier roads. Water, the sea floor and the beds of earlier roads stay as they are.
    pub struct Bed { edge: i32, reach: i32, bank: Fixed, is_weight: bool, has_sea: bool, sea: Fixed } + { tiles: Tiles }
}

impl Bed {
    /// Level up to `edge` and with no effect beyond `reach`, in cells. With no `bank` it gives the road's weight.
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
            |west, row, entries| vectorised!(_ => build(self, [heights, water, earlier], west, row, entries)),
        )
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        self.tiles.gpu(job)
    }
}

#[inline(always)]
fn build(
    &Bed { edge, reach, bank, is_weight, has_sea, sea, .. }: &Bed,
    [heights, water, earlier]: [Input; 3],
    west: IVec2,
    row: &mut [i32],
    entries: &[Entry],
) {
    // For each point: how far the nearest of the road is, its height, and the lowest and highest that banks allow.
    let [mut least, mut level, mut floor, mut ceiling] =
        [reach, 0, i32::MIN, i32::MAX].map(|start| [start; SIDE]);
    for (_, segment) in entries {
        let shift = 17u32.saturating_sub(segment.length.leading_zeros());
        let length = f64::from((segment.length >> shift).max(1));
        for x in 0..SIDE {
            let nearest = segment.nearest(west.with_x(west.x + x as i32));
            // A double's quotient of such small numbers has the true floor, and vectorises.
            let share = (f64::from(nearest.along >> shift << 16) / length).floor() + cpu::WHOLE_IN_LOW_BITS;
            let height = lerp(segment.data[0], segment.data[1], share.to_bits() as u32);
            let beyond =
                (nearest.distance - edge).clamp(0, i32::MAX >> (16 - FRACTION_BITS)) << (16 - FRACTION_BITS);
            let play = Mode::Multiply.saturating(beyond, bank.0).0;
            let counts = nearest.distance < reach;
            floor[x] = floor[x].max(if counts { height.saturating_sub(play) } else { i32::MIN });
            ceiling[x] = ceiling[x].min(if counts { height.saturating_add(play) } else { i32::MAX });
            level[x] = if nearest.distance < least[x] { height } else { level[x] };
            least[x] = least[x].min(nearest.distance);
        }
    }
    for (x, value) in row.iter_mut().enumerate().filter(|(x, _)| least[*x] < reach) {
        let at = west.with_x(west.x + x as i32);
        if water.at(at) > 0 || (has_sea && heights.at(at) <= sea.0) {
            continue;
        }
        if is_weight {
            *value = (*value).max((WHOLE - ramp(least[x], edge, reach)) as i32);
            continue;
        }
        // Two parts of the road may be too near for their banks to meet.
        let banked =
            lerp((*value).max(floor[x]).min(ceiling[x]), (*value).min(ceiling[x]).max(floor[x]), WHOLE / 2);
        let faded = lerp(banked, *value, ramp(least[x], edge + (reach - edge) / 3, reach));
        let built = if least[x] <= edge { level[x] } else { faded };
        // A cut stops at the level of any water beside it.
        let held = built.max(highest_surface_beside(heights, water, at).min(*value));
        *value = lerp(held, *value, earlier.at(at).clamp(0, WHOLE as i32) as u32);
    }
}
