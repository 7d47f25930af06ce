//! A road. Its way and its heights are laid out on the host, and a kernel cuts and fills the ground to them.

use glam::{DVec2, DVec3, IVec2};

use crate::compute::cpu::{Input, WHOLE, lerp, ramp};
use crate::compute::measure::Extremes;
use crate::compute::segment::{FRACTION_BITS, fixed_cells};
use crate::compute::tiles::{Entry, Line, Needs, SIDE, Tiles};
use crate::compute::{Resample, Segment};
use crate::model::line;
use crate::model::road::{Design, SURVEY_SIDE, lay_out};
use crate::model::slope::rise;
use crate::model::survey::Survey;
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

pub const ROAD: &str = "road";

params! {
    /// Finds a way through the places that keeps a grade, and cuts and fills a bed for it. Its weight is left in the
    /// field `road`.
    pub struct Road {
        /// it meets the ground at each, and all must be on the grid
        points: Places<100> = Places::<100>::new(&[[0.2, 0.5], [0.8, 0.5]]);
        /// of its bed
        width: f64 = 8.0, in 0.001..=32_767.0;
        /// the steepest that it climbs, in degrees
        grade: f64 = 10.0, in 0.1..=60.0;
        /// the slope of its cuts and fills, in degrees
        bank: f64 = 40.0, in 10.0..=85.0;
        /// a sea level: it goes round ground that is lower, or crosses on a causeway
        base: Option<f64>, in HEIGHTS;
    }
}

/// In cells. A road is drawn at least this far from its middle, so that it has no gap on a coarse grid, and its
/// weight fades over as much again.
const LEAST_HALF_WIDTH: f64 = 0.71;
/// In cells. The bed is level this far beyond the road, so that its edge has the road's slope.
const VERGE: f64 = 1.0;
/// Banks reach this many times as far as the deepest cut needs on level ground, and at least this many widths.
const BANK_REACH: f64 = 3.0;
/// But no further than this share of the grid, unless the road is that wide.
const FURTHEST_BANKS: f64 = 0.05;
/// In widths. A road that misses the ground at a place by more draws a warning.
const NOTABLE_MISS: f64 = 0.15;
/// An earlier road is looked for on a grid of at most this side, wherever its weight is above this.
const JUNCTION_SIDE: u32 = 2049;
const JUNCTION_WEIGHT: f64 = 0.9;

impl Op for Road {
    fn effects(&self) -> Effects<'_> {
        let writes = vec![(ROAD, Change::Update), (HEIGHT, Change::Update)];
        Effects { writes, takes_mask: true, ..Effects::default() }
    }

    fn check(&self) -> Result<()> {
        let places = &self.points.0;
        if let Some(index) =
            places.iter().position(|place| place.min_element() < 0.0 || place.max_element() > 1.0)
        {
            refuse!(
                "place {}, {}, is off the grid: a road's places must be from 0 to 1",
                index + 1,
                places[index]
            );
        } else if places.iter().all(|place| *place == places[0]) {
            refuse!("a road needs two places or more, as in points=[[0.2, 0.5], [0.8, 0.5]]");
        }
        Ok(())
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let State { size, cell_size, .. } = *cx.state;
        let coarse = cx.executor.make_aside(&Resample, &[&cx.before()], size.scaled(SURVEY_SIDE)).await?;
        let lengths = cx.state.lengths();
        let survey = Survey { heights: &*coarse.read().await?, lengths };
        let [grade, bank] = [self.grade, self.bank].map(|degrees| rise(degrees, 1.0));
        let design = Design { width: self.width, grade, bank, base: self.base.unwrap_or(f64::NEG_INFINITY) };
        let places = Vec::from_iter(self.points.0.iter().map(|place| *place * lengths));
        let earlier = cx.state.fields[ROAD].clone();
        let mut fine = Vec::new();
        if cx.executor.reduce(&Extremes, &[&earlier]).await?[1].0 > 0 {
            let size = size.scaled(size.sides().max_element().min(JUNCTION_SIDE));
            for field in [&earlier, &cx.before()] {
                fine.push(
                    cx.executor.make_aside(&Resample, &[field], size).await?.read().await?.into_owned(),
                );
            }
        }
        let on_earlier = |position: DVec2| {
            let [weight, height] =
                [fine.first()?, fine.get(1)?].map(|heights| Survey { heights, lengths }.height(position));
            (weight > JUNCTION_WEIGHT).then_some(height)
        };
        let stations = lay_out(&survey, &places, &on_earlier, design, &cx.executor.monitor).await?;

        let depth = |station: &DVec3| (station.z - survey.height(station.truncate())).abs();
        let is_notable = |miss: &f64| *miss > NOTABLE_MISS * self.width;
        for (number, place) in (1..).zip(&places).filter(|(_, place)| survey.height(**place) >= design.base) {
            let station = stations.iter().find(|station| station.truncate() == *place);
            if let Some(miss) = station.map(depth).filter(is_notable) {
                cx.warn(format_args!("to keep its grade it is cut or filled by {miss:.1} at place {number}"));
            }
        }
        let step = |station: &DVec3| Some((on_earlier(station.truncate())? - station.z).abs());
        if let Some(step) = stations.iter().filter_map(step).reduce(f64::max).filter(is_notable) {
            cx.warn(format_args!(
                "it meets an earlier road with a step of {step:.1}: add a place where they meet"
            ));
        }
        let needed = stations.iter().map(depth).fold(0.0, f64::max) / bank;
        let banks =
            (BANK_REACH * needed.max(self.width)).min((FURTHEST_BANKS * cx.state.extent()).max(self.width));
        let half = (0.5 * self.width / cell_size).max(LEAST_HALF_WIDTH);
        let bank = Fixed::new(bank * cell_size);
        let bed = half + VERGE;
        let ground = Bed::new(&stations, cx.state, [bed, bed + banks / cell_size], Some(bank));
        cx.run(&ground, &[&earlier]).await?;
        drop(earlier);
        if cx.field == HEIGHT {
            let stations =
                stations.iter().map(|&position| line::Station { position, width: self.width }).collect();
            cx.state.lines.push(line::Line { course: line::Course::Road, stations }.into());
        }
        cx.update(ROAD, &Bed::new(&stations, cx.state, [half, half + LEAST_HALF_WIDTH], None)).await
    }
}

uniform! {
    /// A segment's data is the heights of its ends. The ground keeps to the weights of earlier roads, which are the input.
    struct Bed { edge: i32, reach: i32, bank: Fixed, is_weight: bool } + { tiles: Tiles }
}

impl Bed {
    /// Level up to `edge` and with no effect beyond `reach`, in cells. With no `bank` it gives the road's weight.
    fn new(stations: &[DVec3], state: &State, [edge, reach]: [f64; 2], bank: Option<Fixed>) -> Self {
        let positions =
            Vec::<DVec2>::from_iter(stations.iter().map(|station| station.truncate() / state.cell_size));
        let segment = |index: usize| {
            let [from, to] = [index, index + 1].map(|end| Fixed::new(stations[end].z).0);
            Segment::new([positions[index], positions[index + 1]], [from, to, 0])
        };
        let segments = Vec::from_iter((0..stations.len() - 1).map(segment));
        let mut entries = Vec::new();
        Line { positions: &positions, reach, needs: Needs::AllInReach }.cover(state.size, |tile, near| {
            entries.extend(near.iter().map(|index| (tile, segments[*index])))
        });
        let [edge, reach] = [edge, reach].map(fixed_cells);
        Self {
            edge,
            reach,
            bank: bank.unwrap_or(Fixed(0)),
            is_weight: bank.is_none(),
            tiles: Tiles::new(entries),
        }
    }
}

impl Kernel for Bed {
    const SHADER: Shader = kernel_shader!("ops/road", "common/segment", "common/tiles", "common/mode");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [earlier, ..] = job.inputs;
        self.tiles.cpu(job, |west, row, entries| vectorised!(_ => build(self, earlier, west, row, entries)))
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        self.tiles.gpu(job)
    }
}

#[inline(always)]
fn build(
    &Bed { edge, reach, bank, is_weight, .. }: &Bed,
    earlier: Input,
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
        if is_weight {
            *value = (*value).max((WHOLE - ramp(least[x], edge, reach)) as i32);
            continue;
        }
        // Two parts of the road may be too near for their banks to meet.
        let banked =
            lerp((*value).max(floor[x]).min(ceiling[x]), (*value).min(ceiling[x]).max(floor[x]), WHOLE / 2);
        let faded = lerp(banked, *value, ramp(least[x], edge + (reach - edge) / 3, reach));
        let kept = earlier.at(west.with_x(west.x + x as i32)).clamp(0, WHOLE as i32);
        *value = lerp(if least[x] <= edge { level[x] } else { faded }, *value, kept as u32);
    }
}
