//! The passes that erosion repeats: draining pits, or else carving.

use super::{Erosion, MOST_AREA, NOWHERE, Point};
use crate::compute::Uniform;
use crate::compute::cpu::{Input, above, log_of, part_of, root};
use crate::compute::gpu::Shape;
use crate::ops::prelude::*;

/// 256 over the square root of 2: the same drop to a corner neighbour is a gentler slope.
const DIAGONAL: u32 = 181;
/// The largest share of its drop that a point loses in a pass, so that no stream cuts to its neighbour at once.
const MOST_POWER: u32 = 40_000;
/// The side of what a workgroup holds, when it takes several passes.
const TILE: u32 = 32;

pub struct Passes {
    pub(super) erosion: Erosion,
    pub(super) drains: bool,
    pub(super) count: u32,
}

impl Uniform for Passes {
    fn bytes(&self) -> Vec<u8> {
        self.erosion.bytes()
    }
}

impl Kernel for Passes {
    const SHADER: Shader = shader!("ops/erode_passes");
    const ENTRY: &str = "strips";
    const FORMAT: Format = Format::Words(2);
    const STRIPS: Strips = Strips {
        words: Some(8),
        software: Shape { workgroup: 16, strip_rows: 16, fused: 1 },
        hardware: Shape { workgroup: 256, strip_rows: 2, fused: 4 },
        twin_fused: 1,
    };

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.count, cost: 8 * self.count }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [source, ..] = job.inputs;
        if self.drains {
            job.rows(|y, row| vectorised!(_ => drain(&self.erosion, source, y, row)))
        } else {
            job.rows(|y, row| vectorised!(_ => carve(&self.erosion, source, y, row)))
        }
    }

    fn gpu(&self, mut job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        if self.count > 1 {
            let kept = TILE - 2 * self.count;
            job.shape.strip_rows = kept;
            job.columns = job.size.width.div_ceil(kept) * job.shape.workgroup;
            job = job.entry("tiles").constant("PASSES", self.count);
        }
        job.constant("DRAINS", self.drains.into()).bands()
    }
}

/// One word of each point of a row, with `beyond` at both ends and for a row outside the field.
#[inline(always)]
fn padded(source: Input, y: i32, word: usize, beyond: i32) -> Vec<i32> {
    let mut words = vec![beyond; source.size.width as usize + 2];
    if (0..=source.last().y).contains(&y) {
        for (to, point) in words[1..].iter_mut().zip(source.row(y).as_chunks::<2>().0) {
            *to = point[word];
        }
    }
    words
}

/// Water sinks to just above its lowest neighbour. The rise is random, so that streams wander over a filled pit.
#[inline(always)]
fn drain(params: &Erosion, source: Input, y: i32, row: &mut [Point]) {
    let count = row.len();
    let key = params.key;
    let rows = [
        padded(source, y - 1, 0, i32::MAX),
        padded(source, y, 0, i32::MAX),
        padded(source, y + 1, 0, i32::MAX),
    ];
    let [north, here, south] = rows.each_ref().map(|row| &row[..count + 2]);
    let points = &source.row(y).as_chunks::<2>().0[..count];
    for x in 0..count {
        let least = |row: &[i32]| row[x].min(row[x + 1]).min(row[x + 2]);
        let lowest = least(north).min(here[x]).min(here[x + 2]).min(least(south));
        let drawn = key.hash(x as u32, y as u32, 1) >> 28;
        let rise = ((8 + drawn * drawn * drawn / 8).min(256) << params.level) as i32;
        row[x] = [points[x][0].min(points[x][1].max(lowest.min(i32::MAX - rise) + rise)), points[x][1]];
    }
}

struct Descent {
    area: i32,
    /// The steepest way down: its score, its neighbour and its drop.
    score: u32,
    way: i32,
    drop: u32,
    /// The drops to the side neighbours, less the rises, over 8.
    bulge: i32,
}

/// No neighbour's stream has this number, so it marks those beyond the border.
const OUTSIDE: i32 = 15;

#[inline(always)]
fn look(descent: &mut Descent, here: i32, [there, stream]: Point, [jitter, wander]: [u32; 2], way: i32) {
    let there = if stream == OUTSIDE { here } else { there };
    let corner = way & 1 == 0;
    let drop = above(here, there);
    // A little jitter in each slope keeps streams off the grid's eight directions.
    let share = (256 - (jitter >> (3 * way) & 7) * wander) * if corner { DIAGONAL } else { 256 };
    let score = part_of(drop >> 1, share) + drop.min(1);
    descent.area += if stream & 15 == 8 - way { stream >> 4 } else { 0 };
    descent.way = if score > descent.score { way } else { descent.way };
    descent.drop = if score > descent.score { drop } else { descent.drop };
    descent.score = descent.score.max(score);
    descent.bulge += if corner { 0 } else { (here >> 3) - (there >> 3) };
}

#[inline(always)]
fn carve(params: &Erosion, source: Input, y: i32, row: &mut [Point]) {
    let params @ Erosion { key, .. } = *params;
    let count = row.len();
    let heights = [padded(source, y - 1, 0, 0), padded(source, y, 0, 0), padded(source, y + 1, 0, 0)];
    let streams =
        [padded(source, y - 1, 1, OUTSIDE), padded(source, y, 1, OUTSIDE), padded(source, y + 1, 1, OUTSIDE)];
    let [heights, streams] = [&heights, &streams].map(|rows| rows.each_ref().map(|row| &row[..count + 2]));
    for (x, point) in row.iter_mut().enumerate() {
        let here = heights[1][x + 1];
        let jitter = key.hash(x as u32, y as u32, 0);
        let mut descent = Descent { area: 1, score: 0, way: NOWHERE, drop: 0, bulge: 0 };
        // Written out, because a loop here would keep the one over the row from vectorising.
        macro_rules! look_each {
            ($($way:literal)*) => {$(
                let there = [heights[$way / 3][x + $way % 3], streams[$way / 3][x + $way % 3]];
                look(&mut descent, here, there, [jitter, params.wander], $way);
            )*};
        }
        look_each!(0 1 2 3 5 6 7 8);

        let Descent { way, drop, bulge, .. } = descent;
        let area = descent.area.min(MOST_AREA);
        let corner = way & 1 == 0;
        let pull = ((root(log_of(area)) * params.strength) >> 4).min(MOST_POWER);
        let power = (pull * if corner { DIAGONAL } else { 256 }) >> 8;
        let stands = if corner { params.talus.y } else { params.talus.x };
        let kept = part_of(params.grade, root((24 << 23) - log_of(area)));
        let worn = part_of(drop.saturating_sub(kept) >> 1, power)
            + (drop.saturating_sub(stands) >> 3)
            + part_of(bulge.max(0) as u32, params.creep);
        let room = drop.saturating_sub((drop >> 2).max(4 << params.level)).min(above(here, params.base.0));
        *point = [here.wrapping_sub_unsigned(worn.min(room >> 1) << 1), area << 4 | way];
    }
}
