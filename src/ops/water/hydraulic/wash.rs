//! The passes of water over a level. This gives the same values as `wgsl/ops/hydraulic_wash.wgsl`.
//!
//! The [parent module](super) describes the method, the units and a point's four words. Each point gathers what its
//! eight neighbours send it and writes only itself, so the points can be worked out in any order.

use crate::compute::Uniform;
use crate::compute::cpu::{Input, above, log_of, part_of, root};
use crate::compute::gpu::{Shape, Sharing};
use crate::compute::stencil::Tiling;
use crate::ops::prelude::*;

/// The most water that the 23 bits of a stream word hold.
pub const MAX_WATER: i32 = wgsl_constant!("common/hydraulic_level", MAX_WATER) as i32;
/// The most sediment that the 25 bits of a soil word hold.
pub const MAX_SEDIMENT: i32 = wgsl_constant!("common/hydraulic_level", MAX_SEDIMENT) as i32;
/// 1/√2 in 256ths: turns the drop to a corner neighbour into a slope.
const DIAGONAL: i32 = wgsl_constant!("ops/hydraulic_wash", DIAGONAL) as i32;
/// The greatest fraction of its drop that a point loses in a pass, in 65,536ths. At 0.3, no stream cuts a point down
/// to the level of the one that it drains to.
const MAX_CUT_RATE: i32 = wgsl_constant!("ops/hydraulic_wash", MAX_CUT_RATE) as i32;
/// A slope of 1.5 units, in 4,096ths. A stream cuts no faster on a cliff than on this slope.
const STEEPEST_CUT: i32 = wgsl_constant!("ops/hydraulic_wash", STEEPEST_CUT) as i32;
/// The gentlest grade: 1% of the unit, in 4,096ths. The largest rivers still fall by this.
const MIN_GRADE: i32 = wgsl_constant!("ops/hydraulic_wash", MIN_GRADE) as i32;
/// A slope of a quarter of the unit, in 4,096ths. Hollows silt up only on gentler ground, and most on flat ground.
const SILTING_SLOPE: i32 = wgsl_constant!("ops/hydraulic_wash", SILTING_SLOPE) as i32;
/// A depth of a quarter of the unit, in 4,096ths. Waves build nothing in shallower water, so they make no new land.
const SHALLOWS: i32 = wgsl_constant!("ops/hydraulic_wash", SHALLOWS) as i32;
/// The hardness of the hard beds of `strata`, where 255 is never worn. They wear at 1/17 of the rate of soft rock.
const HARD_BED: i32 = wgsl_constant!("ops/hydraulic_wash", HARD_BED) as i32;
/// A thickness of 1/16 of the unit, in 16,384ths. Under more sediment than this, streams do not feel the rock's
/// hardness.
const BURYING_SEDIMENT: i32 = wgsl_constant!("ops/hydraulic_wash", BURYING_SEDIMENT) as i32;
/// The fraction of its load that water in the sea loses in a pass, in 4,096ths: about a third.
const LOST_AT_SEA: i32 = wgsl_constant!("ops/hydraulic_wash", LOST_AT_SEA) as i32;
/// The side of the largest tile, in points, with its rim.
const TILE_SIDE: u32 = wgsl_constant!("ops/hydraulic_wash", TILE_SIDE) as u32;

uniform! {
    /// The parameters of the passes over one level.
    #[derive(Clone, Copy)]
    pub struct Wash {
        /// The thickest sediment that the pass lays on land, in 65,536ths of the unit.
        max_laid_on_land: i32,
        /// The thickest sediment that the pass lays in the sea, in 65,536ths of the unit.
        max_laid_in_sea: i32,
        /// The right shift of a raw height before it is multiplied by `bed_scale`.
        bed_shift: u32,
        /// Turns a shifted height into the number of its bed, with 20 bits of fraction. It is 0 with no strata.
        bed_scale: u32,
        /// The sea level.
        base: Fixed,
        /// The usual raw drop between neighbouring points.
        unit: u32,
        /// The right shift of half a raw drop before it is multiplied by `fall_scale`.
        fall_shift: u32,
        /// Turns that shifted half drop into a slope. It has 15 bits of fraction.
        fall_scale: i32,
        /// Roughly the fraction of its drop that a point loses if one point drains into it, with 18 bits of fraction.
        cut: u32,
        /// A stream's grade is this divided by the square root of its water plus `extra_water`.
        grade: u32,
        /// Water that is added to a stream's when its grade is worked out, which limits the grade of a trickle.
        extra_water: i32,
        /// The fraction of its load that a stream on land can drop, in 4,096ths.
        settling: i32,
        /// A twelfth of the fraction of a hollow that silts up on flat ground, in 4,096ths.
        silting: i32,
        /// The steepest slope that stands in soft rock, in 4,096ths of the unit.
        talus: i32,
        /// The fraction of a slope's excess over the talus that slides, in 4,096ths.
        sliding: i32,
    }
}

/// The kernel that takes a level through some passes at once. Its input is the level before them.
pub struct WashPasses {
    pub(super) wash: Wash,
    /// The number of passes. The twin always takes one.
    pub(super) count: u32,
}

impl Uniform for WashPasses {
    fn bytes(&self) -> Vec<u8> {
        self.wash.bytes()
    }
}

impl Kernel for WashPasses {
    const SHADER: Shader = shader!("ops/hydraulic_wash");
    const ENTRY: &str = "wash";
    const FORMAT: Packing = super::LEVEL_FORMAT;
    const STRIPS: Strips = Strips {
        hardware: Shape { workgroup: 256, strip_rows: 12, fused: 6, sharing: Sharing::Memory },
        ..Strips::POINTS
    };

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.count, cost: 8 * self.count }
    }

    fn fused_on(shape: Shape, level: &gpu::GpuGrid) -> u32 {
        Tiling::of(shape, level, TILE_SIDE).map_or(1, |tiling| tiling.passes)
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [level, ..] = job.inputs;
        job.rows(|y, row| vectorised!(_ => wash(self.wash, level, y, row)))
    }

    fn gpu(&self, mut job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        match Tiling::of(job.shape, &job.result, TILE_SIDE) {
            Some(tiling) => job = tiling.apply(job),
            // The entry point `wash` takes one point, whatever the tiles would have kept.
            None => job.shape.strip_rows = 1,
        }
        job.bands()
    }
}

/// One of a point's eight neighbours.
struct Neighbour {
    /// The neighbour's raw height.
    height: i32,
    /// The neighbour's stream word.
    stream: i32,
    /// The neighbour's rock word.
    rock: i32,
    /// The step eastwards to the neighbour: -1, 0 or 1.
    east: i32,
    /// The step southwards to the neighbour: -1, 0 or 1.
    south: i32,
    /// The heading from the neighbour to the point, in 128ths of a turn.
    heading_here: i32,
}

/// Totals over a point's neighbours.
#[derive(Default)]
struct Neighbourhood {
    /// Sixteen times the water that arrives.
    water: i32,
    /// Sixteen times the load that arrives.
    load: i32,
    /// The steepest slope down, or 0 in a pit.
    steepest: i32,
    /// The eastward part of the sum of the directions down, each weighted by the square of its slope.
    east: i32,
    /// The southward part of that sum of directions.
    south: i32,
    /// Twelve times the point's height above its neighbours' mean, in which those at the sides count twice.
    bulge: i32,
    /// How far the slopes down exceed the talus, less how far the slopes up do.
    excess: i32,
}

impl Wash {
    /// The drop from one raw height to another, in 4,096ths of the unit. It is limited to 8 units either way.
    #[inline(always)]
    fn fall(&self, from: i32, to: i32) -> i32 {
        let limit = (4 * self.unit) as i32;
        ((((from >> 1) - (to >> 1)).max(-limit).min(limit) >> self.fall_shift) * self.fall_scale) >> 15
    }

    /// Adds one neighbour to the totals of a point whose raw height is `here`, and whose steepest stable slope is
    /// `talus`.
    #[inline(always)]
    fn add_neighbour(&self, around: &mut Neighbourhood, here: i32, talus: i32, neighbour: Neighbour) {
        let Neighbour { height: there, stream, rock, east, south, heading_here } = neighbour;
        let is_corner = east * south != 0;
        // Neighbours are 16 headings apart. The point gets all of a stream that heads straight at it, and 1/16 less for
        // each heading by which the stream misses.
        let sixteenths = (16 - ((((stream & 127) - heading_here + 64) & 127) - 64).abs()).max(0);
        around.water += (stream >> 7) * sixteenths;
        around.load += (rock & 0xffff) * sixteenths;
        let fall = self.fall(here, there);
        let slope = if is_corner { (fall * DIAGONAL) >> 8 } else { fall };
        let down = slope.max(0) >> 1;
        let pull = down * if is_corner { (down * DIAGONAL) >> 8 } else { down };
        around.steepest = around.steepest.max(slope);
        around.east += pull * east;
        around.south += pull * south;
        around.bulge += if is_corner { fall } else { 2 * fall };
        around.excess += slope - slope.max(-talus).min(talus);
    }
}

/// The heading of a direction, in 128ths of a turn clockwise from east. Within each eighth of a turn, the tangent
/// stands in for the angle.
#[inline(always)]
fn heading(east: i32, south: i32) -> i32 {
    let longer = east.abs().max(south.abs());
    // The tangent is found by five steps of long division, because SIMD has no division of integers.
    let division_step = |[rest, ratio]: [i32; 2]| {
        if 2 * rest >= longer { [2 * rest - longer, 2 * ratio + 1] } else { [2 * rest, 2 * ratio] }
    };
    let start = [east.abs().min(south.abs()), 0];
    let two_digits = division_step(division_step(start));
    let [_, ratio] = division_step(division_step(division_step(two_digits)));
    let turn = (ratio + 1) >> 1;
    let turn = if south.abs() > east.abs() { 32 - turn } else { turn };
    let turn = if east < 0 { 64 - turn } else { turn };
    if south < 0 { -turn } else { turn }
}

/// Writes the four words of each point of row `y`.
#[inline(always)]
fn wash(params: Wash, level: Input, y: i32, row: &mut [i32]) {
    let count = row.len() / 4;
    // The heights, streams and rocks of three rows are copied, with a point more at each end. Beyond the border the
    // heights repeat, and there is no water.
    let mut padded = vec![0; 9 * (count + 2)];
    for (index, line) in padded.chunks_exact_mut(count + 2).enumerate() {
        let from = y + index as i32 % 3 - 1;
        if index < 3 || (0..=level.last().y).contains(&from) {
            line[1..=count].copy_from_slice(&level.row(from)[index / 3 * count..][..count]);
        }
        if index < 3 {
            line[0] = line[1];
            line[count + 1] = line[count];
        }
    }
    let lines: [&[i32]; 9] = std::array::from_fn(|index| &padded[index * (count + 2)..][..count + 2]);
    let (heights, rest) = row.split_at_mut(count);
    let (streams, rest) = rest.split_at_mut(count);
    let (rocks, soils) = rest.split_at_mut(count);
    let inner_points = if y == 0 || y == level.last().y { 0 } else { count as u32 - 2 };
    wash_row(params, lines, &level.row(y)[3 * count..], inner_points, [heights, streams, rocks, soils]);
}

/// Works out one row, in a loop with no branches or bounds checks, so that the compiler vectorises it.
///
/// `lines` is the padded heights of the rows above, here and below, then their streams, then their rocks. `soils`
/// is this row's. `inner_points` is the number of the row's points that are not on the border. `to` takes the four
/// new words.
#[inline(always)]
fn wash_row(params: Wash, lines: [&[i32]; 9], soils: &[i32], inner_points: u32, to: [&mut [i32]; 4]) {
    let count = soils.len();
    let lines = lines.map(|line| &line[..count + 2]);
    let [new_heights, new_streams, new_rocks, new_soils] = to.map(|words| &mut words[..count]);
    let base = params.base.0;
    for x in 0..count {
        let here = lines[1][x + 1];
        let rock = lines[7][x + 1];
        let grain = rock >> 16 & 255;
        let sediment = soils[x] >> 6;

        // With `strata`, a hash of the bed's number says whether it is hard. The grain makes the beds' boundaries
        // uneven.
        let phase = ((here >> params.bed_shift) as u32)
            .wrapping_mul(params.bed_scale)
            .wrapping_add((grain as u32) << 10);
        let is_hard_bed = ((phase >> 20).wrapping_mul(Key::GOLDEN) as i32) < 0;
        let hardness = (rock >> 24 & 255).max(if is_hard_bed { HARD_BED } else { 0 });
        let hardness = if sediment > BURYING_SEDIMENT { 0 } else { hardness };
        // The grain varies the talus from 0.5 to 1.5 times, and the hardest rock stands five times as steep.
        let talus = (((params.talus * (128 + grain)) >> 8) * (64 + hardness)) >> 6;

        let mut around = Neighbourhood::default();
        // The neighbours are written out, because a loop here would keep the loop over the row from being vectorised.
        macro_rules! add_neighbours {
            ($(($column:literal, $row:literal, $heading_here:literal))*) => {$(
                let neighbour = Neighbour {
                    height: lines[$row][x + $column],
                    stream: lines[3 + $row][x + $column],
                    rock: lines[6 + $row][x + $column],
                    east: $column - 1,
                    south: $row - 1,
                    heading_here: $heading_here,
                };
                params.add_neighbour(&mut around, here, talus, neighbour);
            )*};
        }
        add_neighbours!((0, 0, 16)(1, 0, 32)(2, 0, 48)(0, 1, 0)(2, 1, 64)(0, 2, 112)(1, 2, 96)(2, 2, 80));

        // Cutting. Its rate goes by the square root of the water, as in the stream power law.
        let inflow = (around.water >> 4).min(MAX_WATER);
        let load = (around.load >> 4).min(0xffff);
        let over_sea = params.fall(here, base);
        let is_sea = here <= base;
        let slope = around.steepest.min(over_sea.max(0));
        // The root here is 65,536 divided by the square root of the water.
        let grade = part_of(params.grade, root((24 << 23) - log_of(inflow + params.extra_water)));
        let grade = (grade as i32).max(MIN_GRADE);
        // The root here is about 16 times that of the water. The grain varies the rate from 1.5 to 0.5 times.
        let rate = (((root(log_of(inflow + 1)) - 16).min(8192) * params.cut) >> 8).min(1 << 16) as i32;
        let rate = (((rate * (384 - grain)) >> 8).min(MAX_CUT_RATE) * (255 - hardness)) >> 8;
        // A stream cuts down to 3/8 of its grade. So it still cuts a little into what it has built, which gives
        // fans channels.
        let cut = (rate * (slope.min(STEEPEST_CUT) - ((3 * grade) >> 3)).max(0)) >> 12;

        // Deposition. A stream builds up towards its grade. The sea carries most of a load away, so only large streams
        // build out into it. Nothing is laid on the border.
        let room = if is_sea { 5 * (grade - over_sea) } else { 8 * (grade - slope).max(0) };
        let max_laid = if is_sea { params.max_laid_in_sea } else { params.max_laid_on_land };
        let laid =
            ((load * params.settling) >> if is_sea { 12 } else { 8 }).min(room).min(max_laid).min(load << 4);
        let laid = if (x as u32).wrapping_sub(1) < inner_points { laid } else { 0 };

        // Silting. Hollows fill from soft ground in the rain, but a bulge is levelled only if it is loose sediment.
        let hollow = (-around.bulge).clamp(-16_384, 16_384);
        let supply = if is_sea { 0 } else { 255 - (rock >> 24 & 255) };
        let loose = (sediment >> 3).min(256).max(if hollow > 0 {
            (supply * (soils[x] & 63).min(16)) >> 4
        } else {
            0
        });
        let silt =
            ((((hollow * (SILTING_SLOPE - around.steepest).max(0)) >> 10) * loose) >> 8) * params.silting;

        // Waves spread the sediment that reaches the sea into the hollows of its floor.
        let drift = if over_sea < -SHALLOWS {
            (((hollow.max(0) * sediment.min(BURYING_SEDIMENT)) >> 10) * params.max_laid_in_sea) >> 11
        } else {
            0
        };

        // Sliding. Slopes beyond the talus give way, and every bulge creeps a little.
        let slid = ((around.excess + (around.bulge >> 7)) * params.sliding) >> 8;
        let slid = (slid * if slid > 0 { 255 - hardness } else { supply }) >> 8;
        let change = (laid + drift - cut + (silt >> 8) - slid).clamp(-65_535, 65_535);

        // The new words. In one pass a point sinks at most half of the way to the sea level.
        let moved = part_of(params.unit, change.unsigned_abs());
        let raised = here.wrapping_add_unsigned(moved.min(above(i32::MAX, here)));
        let lowered = here.wrapping_sub_unsigned(moved.min(above(here, base) >> 1));
        // Part of the load is too fine ever to settle, and is lost. Large rivers keep theirs longest.
        let carried = (load + ((cut - laid) >> 4)).clamp(0, 0xffff);
        let lost = if is_sea { LOST_AT_SEA } else { ((5 * grade) >> 4).min(4096) };
        // The point's own rain joins the stream. Water that reaches a pit vanishes.
        let water = if around.steepest > 0 { (inflow + (soils[x] & 63)).min(MAX_WATER) } else { 0 };
        // The grain turns the heading by up to 5/128 of a turn, so that streams do not follow the grid's directions.
        let jitter = (grain & 7) + (grain >> 3 & 3) - 5;
        new_heights[x] = if change > 0 { raised } else { lowered };
        new_streams[x] = water << 7 | (heading(around.east, around.south) + jitter) & 127;
        new_rocks[x] = rock & !0xffff | (carried * (4096 - lost)) >> 12;
        new_soils[x] = (sediment + (change >> 2)).clamp(0, MAX_SEDIMENT) << 6 | soils[x] & 63;
    }
}
