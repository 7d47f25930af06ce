//! Smoothing. In the twin, a tile and its halo take several passes while they are in cache.

use std::ops::Range;

use glam::IVec2;
use rayon::prelude::*;

use crate::compute::Average;
use crate::compute::gpu::Shape;
use crate::compute::measure::extremes_of;
use crate::ops::prelude::*;

params! {
    /// Replaces each height by the mean of itself and its side neighbours.
    pub struct Smooth {
        /// times to do it
        passes: u32 = 1, in 0..=1_000_000;
        /// blurs over this length in place of that, which is the same at any grid size
        radius: Option<f64>, in LENGTHS;
    }
}

impl Op for Smooth {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Update)
    }

    fn passes(&self) -> u32 {
        self.passes
    }

    fn ignores(&self) -> Ignored {
        self.radius.map(|_| (&["passes"][..], "radius is given"))
    }

    fn suggests(&self, state: &State) -> Changes {
        self.changes(|smooth| smooth.radius = Some(0.01 * state.extent()))
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let Some(radius) = self.radius else { return cx.iterate(cx.field, self.passes, Means).await };
        // Means of three points, each half as far apart as the last, make a tent whose foot is one cell beyond their sum.
        let mut left = (radius.min(cx.state.extent()) / cx.state.cell_size).round() as i32 - 1;
        while left > 0 {
            let step = (left + 1) / 2;
            let before = cx.before();
            cx.run(&Average { origin: IVec2::ZERO, offsets: IVec2::new(0, step), spacing: 1 }, &[&before])
                .await?;
            cx.executor.recycle(before);
            left -= step;
        }
        Ok(())
    }
}

/// With its halo, two copies of a tile fit a 512 KiB cache.
const TILE_COLUMNS: usize = 352;
const TILE_ROWS: usize = 96;

uniform! {
    /// So many passes at once.
    pub struct Means(u32);
}

impl Kernel for Means {
    const SHADER: Shader = kernel_shader!("ops/smooth");
    const ENTRY: &str = "smooth_heights";
    const STRIPS: Strips = Strips {
        words: Some(8),
        software: Shape { workgroup: 32, strip_rows: 64, fused: 4 },
        hardware: Shape { workgroup: 64, strip_rows: 32, fused: 2 },
        // More passes would spend more on the halo than they save in memory traffic.
        twin_fused: 16,
    };

    fn footprint(&self) -> Footprint {
        Footprint { halo: self.0, cost: self.0 }
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let grid @ [width, _] = job.result.size.sides().to_array().map(|side| side as usize);
        let task_rows = job.rows_per_task(TILE_ROWS);
        let tasks = bytemuck::cast_slice_mut(&mut job.result.words).par_chunks_mut(task_rows * width);
        tasks.enumerate().for_each_init(Tile::default, |tile, (task, target)| {
            let rows = task * task_rows..task * task_rows + target.len() / width;
            for left in (0..width).step_by(TILE_COLUMNS) {
                let kept = Area { columns: left..width.min(left + TILE_COLUMNS), rows: rows.clone(), grid };
                vectorised!(_ => tile.run(job.inputs[0].words, target, &kept, self.0 as usize));
            }
        });
        Ok(())
    }

    fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        job.constant("PASSES", self.0).bands()
    }
}

struct Area {
    columns: Range<usize>,
    rows: Range<usize>,
    grid: [usize; 2],
}

impl Area {
    /// This area and `margin` cells around it, as far as the grid goes.
    fn grown(&self, margin: usize) -> Self {
        let grow = |range: &Range<usize>, end: usize| {
            range.start.saturating_sub(margin)..end.min(range.end + margin)
        };
        let grid @ [width, height] = self.grid;
        Self { columns: grow(&self.columns, width), rows: grow(&self.rows, height), grid }
    }
}

#[derive(Default)]
struct Tile {
    front: Vec<i32>,
    back: Vec<i32>,
}

impl Tile {
    #[inline(always)]
    fn run(&mut self, source: &[i32], target: &mut [i32], kept: &Area, passes: usize) {
        let [width, height] = kept.grid;
        let held = kept.grown(passes);
        let pitch = held.columns.len();
        let index = |x: usize, y: usize| (y - held.rows.start) * pitch + x - held.columns.start;

        self.front.clear();
        for y in held.rows.clone() {
            self.front.extend_from_slice(&source[y * width..][held.columns.clone()]);
        }
        self.back.resize(self.front.len(), 0);
        // Means stay within the tile's range, so one check covers every pass.
        let [min, max] = extremes_of(&self.front);
        let sums_fit = max.abs_diff(min) < u32::MAX / 5;

        for margin in (0..passes).rev() {
            let Area { columns, rows, .. } = kept.grown(margin);
            for y in rows {
                let inner_row = y > 0 && y + 1 < height;
                let mut fast = columns.start..columns.start;
                if sums_fit && inner_row {
                    fast = columns.start.max(1)..columns.end.min(width - 1);
                    // Whole rows keep the loop in step with the vectors; what lies outside `fast` is not used.
                    let start = index(held.columns.start, y);
                    let around = &self.front[start - pitch..start + 2 * pitch];
                    inner_means(around, &mut self.back[start..start + pitch], min);
                }
                for x in (columns.start..fast.start).chain(fast.end..columns.end) {
                    let at = index(x, y);
                    let below = pitch as isize;
                    let sides = [(x > 0, -1), (x + 1 < width, 1), (y > 0, -below), (y + 1 < height, below)];
                    self.back[at] = exact_mean(&self.front, at, sides);
                }
            }
            std::mem::swap(&mut self.front, &mut self.back);
        }
        for (y, row) in kept.rows.clone().zip(target.chunks_exact_mut(width)) {
            row[kept.columns.clone()]
                .copy_from_slice(&self.front[index(kept.columns.start, y)..][..kept.columns.len()]);
        }
    }
}

/// Means of five for the middle one of three rows, whose heights lie within 2^32 / 5 above `min`.
#[inline(always)]
fn inner_means(rows: &[i32], means: &mut [i32], min: i32) {
    let pitch = means.len();
    let [north, west, centre, east, south] =
        [0, pitch - 1, pitch, pitch + 1, 2 * pitch].map(|at| &rows[at..at + pitch]);
    let offset = 2i32.wrapping_sub(min.wrapping_mul(5));
    for x in 0..pitch {
        let across = west[x].wrapping_add(centre[x]).wrapping_add(east[x]);
        let sum = across.wrapping_add(north[x]).wrapping_add(south[x]);
        means[x] = min.wrapping_add((sum.wrapping_add(offset) as u32 / 5) as i32);
    }
}

fn exact_mean(heights: &[i32], at: usize, sides: [(bool, isize); 4]) -> i32 {
    let mut sum = i64::from(heights[at]);
    let mut count = 1;
    for (_, offset) in sides.into_iter().filter(|(exists, _)| *exists) {
        sum += i64::from(heights[at.wrapping_add_signed(offset)]);
        count += 1;
    }
    (sum + count / 2).div_euclid(count) as i32
}
