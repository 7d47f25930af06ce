//! Starting a level from the coarser one before it. It is the twin of the entry point `refine` in
//! `wgsl/ops/hydraulic.wgsl`.
//!
//! A new height is this level's original ground, plus the change that erosion has made to the coarser level, which
//! is interpolated by cubics. So the ground's own fine detail survives. Where sediment lies, the coarser level's
//! heights are interpolated instead, which leaves valley floors smooth. The coarser level is read at positions that
//! noise has bent, so that no direction of its grid shows. Last, small bumps are added to slopes, from which the
//! next gullies start.

use glam::{IVec2, IVec4, UVec2};

use super::wash::{MAX_SEDIMENT, MAX_WATER};
use super::{Relief, keep_coast};
use crate::compute::cpu::{Input, Lattice};
use crate::ops::mode::Mode;
use crate::ops::prelude::*;

/// The distance between a level's points, in 256ths of a cell of the noise. So the noise's features are about six
/// points wide.
const LATTICE_STEP: u32 = wgsl_constant!("ops/hydraulic", LATTICE_STEP) as u32;
/// The greatest difference of shifted heights that is interpolated. Its product with a weight of 1,024 fits an `i32`.
const MAX_CHANGE: i32 = wgsl_constant!("ops/hydraulic", MAX_CHANGE) as i32;
/// The sea is taken to be at least this deep, as a fraction of the land's relief. Otherwise the first grain of sediment
/// would turn a shallow sea into land.
const MIN_SEA_DEPTH: f64 = 0.03;
/// The height of the bumps at full strength, in 256ths of the local steepness: about a quarter.
const ROUGHNESS: f64 = 61.0;

uniform! {
    /// The kernel that starts a level. Its inputs are the coarser level, the ground that it began as, this level's
    /// ground, and the packed conditions.
    pub struct Refine {
        key: Key,
        /// The distance between this level's points along each axis, in 65,536ths of the coarser level's cells.
        step: UVec2,
        /// The raw height to which the coarser level's sea floor was lowered, wherever it was higher.
        coarse_sea_floor: i32,
        /// The raw height to which this level's sea floor is lowered, wherever it is higher.
        sea_floor: i32,
        /// The sea level.
        base: Fixed,
        /// The right shift of raw heights that brings the whole relief within [`MAX_CHANGE`].
        shift: u32,
        /// This level's unit, shifted likewise.
        unit: i32,
        /// The height of the bumps, in 256ths of the local steepness.
        roughness: i32,
        /// How many times finer this level is, in 16ths. It scales the water and the sediment.
        ratio: i32,
    }
}

impl Refine {
    /// The kernel that starts the level with this number, from 0, whose size is `fine`. `strength` is from 0 to 1.
    pub(super) fn new(
        key: Key,
        level: u32,
        relief: &Relief,
        coarse: Size,
        fine: Size,
        strength: f64,
    ) -> Self {
        let shift = (relief.whole.max(1.0) as u32).ilog2().saturating_sub(18).max(1);
        let sea_floor = relief.base.0.saturating_sub((MIN_SEA_DEPTH * relief.land) as i32);
        let ratio = 16.0 * fine.spans().max_element() / coarse.spans().max_element();
        Self {
            key: key.child(level),
            step: (coarse.spans() / fine.spans() * 65_536.0).as_uvec2(),
            // The level of zeros before the first was never lowered.
            coarse_sea_floor: if level == 0 { i32::MAX } else { sea_floor },
            sea_floor,
            base: relief.base,
            shift,
            unit: (relief.unit(fine) >> shift).min(1 << 18) as i32,
            roughness: (ROUGHNESS * strength) as i32,
            ratio: ratio.round().min(48.0) as i32,
        }
    }
}

impl Kernel for Refine {
    const SHADER: Shader = super::SHADER;
    const ENTRY: &str = "refine";
    const FORMAT: Packing = super::LEVEL_FORMAT;

    fn footprint(&self) -> Footprint {
        Footprint { halo: 3, cost: 16 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let inputs = job.inputs;
        job.rows(|y, row| vectorised!(_ => refine(self, inputs, y, row)))
    }
}

/// The Catmull-Rom weights of four points in a line, in 1,024ths, for a place `t` 256ths of the way from the second
/// to the third.
#[inline(always)]
fn cubic_weights(t: i32) -> IVec4 {
    let before = (-t * (256 - t) * (256 - t)) >> 15;
    let after = (-t * t * (256 - t)) >> 15;
    let third = (t * (65_536 + t * (1024 - 3 * t))) >> 15;
    IVec4::new(before, 1024 - before - third - after, third, after)
}

/// Writes the four words of each point of row `y`.
#[inline(always)]
fn refine(params: &Refine, [coarse, coarse_ground, ground, conditions]: [Input; 4], y: i32, row: &mut [i32]) {
    let &Refine { key, step, coarse_sea_floor, sea_floor, base, shift, unit, roughness, ratio } = params;
    let deepened = |height: i32, floor: i32| if height <= base.0 { height.min(floor) } else { height };
    let count = row.len() / 4;
    let width = coarse.size.width as usize;
    let last = coarse.last();
    let lattice = Lattice::row(key, y as u32 * LATTICE_STEP, count as u32 * LATTICE_STEP);
    let condition_step = (conditions.last().x << 16) / ground.last().x;
    let condition_row = conditions.row(y * conditions.last().y / ground.last().y);
    for (x, original) in ground.row(y).iter().map(|height| deepened(*height, sea_floor)).enumerate() {
        // The position on the coarser level, in 256ths of a cell. Noise moves it by up to 0.8 of a cell.
        let noise = lattice.at(x as u32 * LATTICE_STEP);
        let position = ((UVec2::new(x as u32, y as u32) * step) >> 8u32).as_ivec2();
        let position =
            (position + ((IVec2::new(noise.x, noise.y) * 13) >> 3i32)).clamp(IVec2::ZERO, last << 8i32);
        let corner = position >> 8i32;
        let t = position & 255i32;
        let columns = [-1, 0, 1, 2].map(|step| (corner.x + step).clamp(0, last.x) as usize);
        let rows = [-1, 0, 1, 2].map(|step| (corner.y + step).clamp(0, last.y) as usize * width);
        // One of the four words of a point in the block of 4 by 4 around that position.
        let word = |word: usize, column: usize, row: usize| {
            coarse.words[4 * rows[row] + word * width + columns[column]]
        };
        // Interpolates the bits of a word from `shift` up, between the block's middle four points.
        let bilinear = |index: usize, shift: u32| {
            let across = |row| {
                ((word(index, 1, row) >> shift) * (16 - (t.x >> 4))
                    + (word(index, 2, row) >> shift) * (t.x >> 4))
                    >> 4
            };
            (across(1) * (16 - (t.y >> 4)) + across(2) * (t.y >> 4)) >> 4
        };
        let sediment = ((bilinear(3, 6) * ratio) >> 4).min(MAX_SEDIMENT);
        let water = ((bilinear(1, 7) * ratio) >> 4).min(MAX_WATER);
        // How bare the ground is, in 256ths. Bare ground keeps its own fine detail, and a quarter of a unit of
        // sediment buries it.
        let bare = 256 - (sediment >> 4).min(256);

        let [across, down] = [t.x, t.y].map(cubic_weights);
        let cubic = |sum: i32| (sum + 512) >> 10;
        // `x` is the change that erosion made, and `y` is the coarser level's height above this point's ground.
        let mut sums = IVec2::ZERO;
        for row in 0..4 {
            let heights = IVec4::from([0, 1, 2, 3].map(|column| word(0, column, row))) >> shift;
            let grounds = IVec4::from(
                columns.map(|column| deepened(coarse_ground.words[rows[row] + column], coarse_sea_floor)),
            ) >> shift;
            let interpolated = |changes: IVec4| {
                cubic(changes.clamp(IVec4::splat(-MAX_CHANGE), IVec4::splat(MAX_CHANGE)).dot(across))
            };
            sums += IVec2::new(interpolated(heights - grounds), interpolated(heights - (original >> shift)))
                * down[row];
        }
        let change = (cubic(sums.x) * bare + cubic(sums.y) * (256 - bare)) >> 8;

        let condition = condition_row[((x as i32 * condition_step + 32_768) >> 16) as usize];
        // The grain is half smooth noise and half white noise.
        let grain = (noise.z + 128 + (key.hash(x as u32, y as u32, 1) >> 24) as i32) >> 1;
        let rise =
            |column, row| ((word(0, column, row) >> shift) - (word(0, 1, 1) >> shift)).abs().min(MAX_CHANGE);
        let steepness = ((3 * (rise(2, 1) + rise(1, 2))) >> 3).min(unit);
        // Bumps are highest on steep, soft, bare ground in the rain. Under sediment they keep 77/256 of their height.
        let softness =
            ((255 - (condition >> 8)) * (condition & 63).min(16) * (77 + ((179 * bare) >> 8))) >> 12;
        let bump = (((((steepness * (grain - 128)) >> 7) * softness) >> 8) * roughness) >> 8;
        let change =
            (change + if original > base.0 { bump } else { 0 }).clamp(i32::MIN >> shift, i32::MAX >> shift);
        row[x] = keep_coast(Mode::Add.saturating(original, change << shift).0, original, base, 0);
        row[count + x] = water << 7 | word(1, 1 + (t.x >> 7) as usize, 1 + (t.y >> 7) as usize) & 127;
        row[2 * count + x] = (condition >> 8) << 24 | grain << 16;
        row[3 * count + x] = sediment << 6 | condition & 63;
    }
}
