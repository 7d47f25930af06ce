//! Laying rivers' centre lines into the grid. It is the twin of `wgsl/ops/rivers.wgsl`.
//!
//! A line is cut into straight segments. Each has three words of data: the raw water levels at its start and at its
//! end, and half its width in cells. A point is shaped by the segment whose water's edge is nearest. Inside that
//! edge the point is part of a rounded bed, and outside it of a bank that blends into the ground. The kernel runs
//! once for each [`Stage`], and only on the tiles near a river.

use glam::IVec2;

use crate::compute::Segment;
use crate::compute::cpu::{Input, WHOLE, above, lerp, ramp};
use crate::compute::segment::{FRACTION_BITS, fixed_cells};
use crate::compute::tiles::{self, Entry, Needs, SIDE, Tiles};
use crate::ops::mode::Mode;
use crate::ops::prelude::*;
use crate::ops::standing_water::highest_surface_beside;
use crate::terrain::line::{Line, Station};
use crate::terrain::river::MIN_HALF_WIDTH;

/// The rise of a bank over its run.
const BANK_SLOPE: f64 = 0.6;
/// How far a bank reaches beyond the water's edge, in half widths.
const BANK_REACH: i32 = wgsl_constant!("ops/rivers", BANK_REACH) as i32;
/// A river enters and leaves a lake over a sill, where its full depth is divided by this. A deeper cut could drain
/// the lake.
const SILL_DIVISOR: u32 = wgsl_constant!("ops/rivers", SILL_DIVISOR) as u32;

/// Lays rivers into the heights and the field `water`. `depth` is a fraction of the width, and `base` is the sea level.
pub async fn carve(cx: &mut Context<'_>, lines: &[Line], depth: f64, base: Fixed) -> Result<()> {
    let size = cx.state.size();
    let cell_size = cx.state.cell_size();
    let mut channel = Channel {
        base,
        bank: Fixed::new(BANK_SLOPE * cell_size),
        depth: Fixed::new(2.0 * depth * cell_size),
        stage: Stage::Bed,
        tiles: tiles_of(lines, size, cell_size),
    };
    let uncut = cx.before();
    let lakes = cx.state.fields()[WATER].clone();
    cx.run(&channel, &[&uncut, &lakes, &uncut]).await?;

    let cut = cx.before();
    channel.stage = Stage::Water;
    cx.executor.run(&channel, &[&uncut, &lakes, &cut], &mut cx.state.fields_mut()[WATER]).await?;
    // While these copies last, the old fields take up memory.
    drop((uncut, lakes));

    let water = cx.state.fields()[WATER].clone();
    channel.stage = Stage::Levees;
    cx.run(&channel, &[&cut, &water, &cut]).await
}

/// The lines' segments, sorted into the tiles that their beds and banks reach.
fn tiles_of(lines: &[Line], size: Size, cell_size: f64) -> Tiles {
    let mut entries = Vec::new();
    for pair in lines.iter().flat_map(|line| line.stations.array_windows::<2>()) {
        let half_width = (0.5 * pair[1].width / cell_size).max(MIN_HALF_WIDTH);
        let positions = pair.map(|station| station.at() / cell_size);
        let [from, to] = pair.map(|station: Station| Fixed::new(station.position.z).0);
        let segment = Segment::new(positions, [from, to, fixed_cells(half_width)]);
        let reach = half_width * f64::from(1 + BANK_REACH);
        tiles::Line { positions: &positions, reach, needs: Needs::AllInReach }
            .cover(size, |tile, _| entries.push((tile, segment)));
    }
    Tiles::new(entries)
}

choice! {
    /// What one run of the kernel writes.
    enum Stage {
        /// The heights, with the beds and banks cut.
        Bed = "bed",
        /// The depth of water in those beds.
        Water = "water",
        /// The heights, with any dry point that is lower than the water beside it raised to hold that.
        Levees = "levees",
    }
}

uniform! {
    /// The kernel of one stage. Its inputs are the heights and the water so far, and the heights with the beds cut,
    /// which only [`Stage::Water`] reads.
    struct Channel {
        /// The sea level. Nothing at or under it changes.
        base: Fixed,
        /// The height by which a bank rises over one cell.
        bank: Fixed,
        /// A bed's depth for each cell of its half width.
        depth: Fixed,
        stage: Stage,
    } + { tiles: Tiles }
}

impl Kernel for Channel {
    const SHADER: Shader = shader!("ops/rivers");
    const IN_PLACE: bool = true;

    fn footprint(&self) -> Footprint {
        Footprint { halo: 1, cost: 4 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [heights, water, cut, ..] = job.inputs;
        self.tiles.cpu(
            job,
            |west, row, entries| vectorised!(_ => carve_row(self, [heights, water, cut], west, row, entries)),
        )
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        self.tiles.gpu(job)
    }
}

/// Works out one row of a tile. `west` is the row's first point, and `entries` holds the tile's segments.
#[inline(always)]
fn carve_row(
    params: &Channel,
    [heights, water, cut]: [Input; 3],
    west: IVec2,
    row: &mut [i32],
    entries: &[Entry],
) {
    // For each point: its distance beyond the nearest water's edge, which is negative in a river, and that
    // segment's index.
    let mut beyond_edge = [i32::MAX; SIDE];
    let mut chosen = [0; SIDE];
    for (index, (_, segment)) in (0..).zip(entries) {
        for x in 0..SIDE {
            let beyond = segment.nearest(west.with_x(west.x + x as i32)).distance - segment.data[2];
            let is_nearer = beyond < beyond_edge[x].min(BANK_REACH * segment.data[2]);
            chosen[x] = if is_nearer { index } else { chosen[x] };
            beyond_edge[x] = if is_nearer { beyond } else { beyond_edge[x] };
        }
    }
    // The raw rise over a distance, given the rise over one cell.
    let rise_over =
        |cells: i32, rise: Fixed| Mode::Multiply.saturating(cells << (16 - FRACTION_BITS), rise.0).0;
    for (x, value) in row.iter_mut().enumerate().filter(|(x, _)| beyond_edge[*x] < i32::MAX) {
        let at = west.with_x(west.x + x as i32);
        let ground = heights.at(at);
        let beyond = beyond_edge[x];
        // A bed goes on through a shallow lake, whose surface stays. Nothing else changes a lake.
        let in_lake = water.at(at) > 0;
        if ground <= params.base.0 || (in_lake && (beyond >= 0 || params.stage == Stage::Levees)) {
            continue;
        }
        let segment = &entries[chosen[x] as usize].1;
        let [from, to, half_width] = segment.data;
        // The fraction of the way along the segment. The shift leaves 15 bits of its length, so that the division
        // fits 32 bits.
        let shift = 17u32.saturating_sub(segment.length.leading_zeros());
        let fraction = ((segment.nearest(at).along >> shift) << 16) / (segment.length >> shift).max(1);
        let beside = highest_surface_beside(heights, water, at);
        let level = if in_lake {
            ground.saturating_add(water.at(at))
        } else {
            lerp(from, to, fraction as u32).max(beside)
        };
        *value = match params.stage {
            Stage::Bed if beyond < 0 => {
                // The bed's cross-section, from WHOLE on the centre line to 0 at the water's edge.
                let profile = 2 * (WHOLE / 2).saturating_sub(ramp(beyond, -half_width, half_width));
                // The bed grows shallower as the ground falls to the coast, so that it meets the sea floor with no
                // step.
                let deepest = rise_over(half_width, params.depth) as u32;
                let depth = deepest.min(deepest / 32 + 3 * above(ground, params.base.0).min(deepest / 2));
                let bed = level.saturating_sub(lerp(0, depth as i32, profile));
                let sill = beside.saturating_sub((deepest / SILL_DIVISOR).max(1) as i32);
                ground.min(if in_lake { bed } else { bed.max(sill) })
            }
            Stage::Bed => {
                let banked = ground.min(level.saturating_add(rise_over(beyond, params.bank)));
                lerp(banked, ground, ramp(beyond, half_width, BANK_REACH * half_width))
            }
            Stage::Water if beyond < 0 => above(level, cut.at(at)).min(i32::MAX as u32) as i32,
            Stage::Water => *value,
            Stage::Levees => ground.max(beside),
        };
    }
}
