//! Rivers. Their lines are traced on the host, and a kernel cuts and fills their beds.

use std::sync::Arc;

use glam::IVec2;

use crate::compute::cpu::{Input, WHOLE, above, lerp, ramp};
use crate::compute::segment::{FRACTION_BITS, fixed_cells};
use crate::compute::tiles::{self, Entry, Needs, SIDE, Tiles};
use crate::compute::{Resample, Segment};
use crate::model::line::{Line, Station};
use crate::model::river::{Design, Land, SURVEY_SIDE, trace};
use crate::model::survey::Survey;
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

params! {
    /// Traces rivers from their sources, through the lakes, to the sea or the border. It cuts their beds, adds their
    /// depth to the field `water`, and keeps their lines. Put it after `lakes`.
    pub struct Rivers {
        /// the share of the ground that a river drains where it starts; less gives more of them
        catchment: f64 = 0.01, in 0.0002..=1.0;
        /// of the largest, up to 3% of the longer side and 0.5% if left out; others go by the root of what they drain
        width: Option<f64>, in 0.001..=32_767.0;
        /// as a share of the width
        depth: f64 = 0.12, in 0.01..=1.0;
        /// how far they wind, where their valleys have room
        meander: f64 = 0.6, in 0.0..=1.0;
        /// the most by which the largest reach the sea, where the ground is low enough for a delta
        mouths: u32 = 1, in 1..=32;
        /// a sea level, the recipe's if left out: they end there, and cut nothing at or under it
        base: Option<f64>, in HEIGHTS;
    }
}

/// As shares of the longer side.
const USUAL_WIDTH: f64 = 0.005;
const MOST_WIDTH: f64 = 0.03;
/// In cells. A river is drawn at least this far from its middle, so that it has no gap on a coarse grid.
const LEAST_HALF_WIDTH: f64 = 0.8;
/// The rise of a bank over its run. Banks reach this many half widths further.
const BANK: f64 = 0.6;
const BANK_REACH: i32 = 3;
/// As a share of the longer side. A deeper cut draws a warning.
const NOTABLE_CUT: f64 = 0.01;

impl Op for Rivers {
    fn effects(&self) -> Effects<'_> {
        let writes = vec![(WATER, Change::Update), (HEIGHT, Change::Update)];
        Effects { writes, is_random: true, reads_sea_level: self.base.is_none(), ..Effects::default() }
    }

    fn suggests(&self, state: &State) -> Changes {
        self.changes(|rivers| rivers.width = Some(USUAL_WIDTH * state.extent()))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let State { size, cell_size, .. } = *cx.state;
        let extent = cx.state.extent();
        if cx.state.has_rivers() {
            cx.warn("it adds its lines to the earlier rivers', along the same valleys");
        }
        let was_stale = cx.state.has_stale_water();
        let mut surveys = Vec::new();
        for name in [HEIGHT, WATER] {
            let small = size.scaled(size.sides().max_element().min(SURVEY_SIDE));
            let field = cx.executor.make_aside(&Resample, &[&cx.state.fields[name]], small).await?;
            surveys.push(field.read().await?.into_owned());
        }
        let lengths = cx.state.lengths();
        let [ground, water] = [0, 1].map(|index| Survey { heights: &surveys[index], lengths });
        let land = Land { ground, water };
        let wanted = self.width.unwrap_or(USUAL_WIDTH * extent);
        let width = wanted.min(MOST_WIDTH * extent);
        if width < wanted {
            cx.warn(format_args!("width was held to {width}, which is 3% of the longer side"));
        }
        let base = self.base.or(cx.sea_level);
        let Self { catchment, depth, meander, mouths, .. } = *self;
        let design = Design {
            catchment,
            width,
            depth,
            meander,
            mouths,
            base: base.unwrap_or(*HEIGHTS.start() - 1.0),
            key: cx.step.key,
        };
        let lines = trace(&land, &design, &cx.executor.monitor)?;

        let cuts = lines
            .iter()
            .flat_map(|line| &line.stations)
            .map(|station| land.ground.height(station.at()) - station.position.z);
        match cuts.reduce(f64::max) {
            None => cx.warn("no stream drains enough to be a river: try a smaller catchment"),
            Some(cut) if cut > NOTABLE_CUT * extent => cx
                .warn(format_args!("a river cuts {cut:.1} deep to leave a dry basin: put `lakes` before it")),
            Some(_) => {}
        }
        let mut channel = Channel {
            base: base.map_or(Fixed::MIN, Fixed::new),
            bank: Fixed::new(BANK * cell_size),
            depth: Fixed::new(2.0 * depth * cell_size),
            is_water: false,
            tiles: tiles_of(&lines, size, cell_size),
        };
        let before = cx.before();
        cx.run(&channel, &[&before, &before]).await?;
        channel.is_water = true;
        cx.executor.run(&channel, &[&before, &cx.before()], cx.state.field_mut(WATER)).await?;
        if !was_stale {
            cx.state.watered = Some(cx.before().version());
        }
        cx.state.lines.extend(lines.into_iter().map(Arc::new));
        Ok(())
    }
}

fn tiles_of(lines: &[Line], size: Size, cell_size: f64) -> Tiles {
    let mut entries = Vec::new();
    for pair in lines.iter().flat_map(|line| line.stations.array_windows::<2>()) {
        let half = (0.5 * pair[1].width / cell_size).max(LEAST_HALF_WIDTH);
        let positions = pair.map(|station| station.at() / cell_size);
        let [from, to] = pair.map(|station: Station| Fixed::new(station.position.z).0);
        let segment = Segment::new(positions, [from, to, fixed_cells(half)]);
        tiles::Line {
            positions: &positions,
            reach: half * f64::from(1 + BANK_REACH),
            needs: Needs::AllInReach,
        }
        .cover(size, |tile, _| entries.push((tile, segment)));
    }
    Tiles::new(entries)
}

uniform! {
    /// A segment's data is the levels of its ends, and half its width. The inputs are the heights before and after.
    struct Channel { base: Fixed, bank: Fixed, depth: Fixed, is_water: bool } + { tiles: Tiles }
}

impl Kernel for Channel {
    const SHADER: Shader = kernel_shader!("ops/rivers", "common/segment", "common/tiles", "common/mode");
    const IN_PLACE: bool = true;

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [before, after, ..] = job.inputs;
        self.tiles
            .cpu(job, |west, row, entries| vectorised!(_ => cut(self, [before, after], west, row, entries)))
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        self.tiles.gpu(job)
    }
}

#[inline(always)]
fn cut(params: &Channel, [before, after]: [Input; 2], west: IVec2, row: &mut [i32], entries: &[Entry]) {
    // For each point: how far beyond the nearest water's edge it is, and whose that is.
    let [mut least, mut chosen] = [i32::MAX, 0].map(|start| [start; SIDE]);
    for (index, (_, segment)) in (0..).zip(entries) {
        for x in 0..SIDE {
            let beyond = segment.nearest(west.with_x(west.x + x as i32)).distance - segment.data[2];
            let is_nearer = beyond < least[x].min(BANK_REACH * segment.data[2]);
            chosen[x] = if is_nearer { index } else { chosen[x] };
            least[x] = if is_nearer { beyond } else { least[x] };
        }
    }
    let over = |cells: i32, rise: Fixed| Mode::Multiply.saturating(cells << (16 - FRACTION_BITS), rise.0).0;
    for (x, value) in row.iter_mut().enumerate().filter(|(x, _)| least[*x] < i32::MAX) {
        let at = west.with_x(west.x + x as i32);
        let ground = before.at(at);
        if ground <= params.base.0 {
            continue;
        }
        let segment = &entries[chosen[x] as usize].1;
        let [from, to, half] = segment.data;
        let shift = 17u32.saturating_sub(segment.length.leading_zeros());
        let share = ((segment.nearest(at).along >> shift) << 16) / (segment.length >> shift).max(1);
        let level = lerp(from, to, share as u32);
        let beyond = least[x];
        *value = if params.is_water {
            let surface = if *value > 0 { ground.saturating_add(*value) } else { level };
            if *value > 0 || beyond < 0 {
                above(surface, after.at(at)).min(i32::MAX as u32) as i32
            } else {
                *value
            }
        } else if beyond < 0 {
            let share = 2 * (WHOLE / 2).saturating_sub(ramp(beyond, -half, half));
            let deepest = over(half, params.depth) as u32;
            let depth = deepest.min(deepest / 32 + 3 * above(ground, params.base.0).min(deepest / 2));
            ground.min(level.saturating_sub(lerp(0, depth as i32, share)))
        } else {
            let banked = ground.min(level.saturating_add(over(beyond, params.bank)));
            lerp(banked, ground, ramp(beyond, half, BANK_REACH * half))
        };
    }
}
