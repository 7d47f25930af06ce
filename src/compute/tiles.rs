//! Running a kernel only on the tiles near some lines, each with its own list of their segments, so that a line
//! costs what it covers. `wgsl/common/tiles.wgsl` is the entry point.

use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;

use super::cpu::WORDS_PER_TASK;
use super::{Segment, cpu, gpu};
use crate::base::{Result, Size, runs};

/// Points along a tile's side.
pub const SIDE: usize = 16;
/// The work on a point for each segment, as a multiple of a copy's.
const SEGMENT_COST: usize = 8;
const MOST_LIST_BYTES: u64 = 4 << 20;
/// Cells by which a kernel's distances may differ from those that choose the tiles.
const SLACK: f64 = 1.0;

/// A tile's row and column, and one of its segments.
pub type Entry = ([u16; 2], Segment);

/// Which of a line's segments a point needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Nearest,
    AllInReach,
}

/// A line through positions in cells, of which there are at least two.
pub struct Line<'a> {
    pub positions: &'a [DVec2],
    pub reach: f64,
    pub needs: Needs,
}

impl Line<'_> {
    fn distance(&self, segment: usize, point: DVec2) -> f64 {
        let offset = point - self.positions[segment];
        let way = self.positions[segment + 1] - self.positions[segment];
        let share = offset.dot(way) / way.length_squared().max(f64::MIN_POSITIVE);
        offset.distance(way * share.clamp(0.0, 1.0))
    }

    /// Calls `found` with each tile that it reaches, and the numbers of the segments needed there.
    pub fn cover(&self, size: Size, mut found: impl FnMut([u16; 2], &[usize])) {
        let side = size.sides().max_element().next_power_of_two().max(SIDE as u32);
        self.descend(size, UVec2::ZERO, side, &Vec::from_iter(0..self.positions.len() - 1), &mut found);
    }

    fn descend(
        &self,
        size: Size,
        corner: UVec2,
        side: u32,
        segments: &[usize],
        found: &mut impl FnMut([u16; 2], &[usize]),
    ) {
        let half = 0.5 * f64::from(side - 1);
        let distance = |segment: &usize| self.distance(*segment, corner.as_dvec2() + half);
        let least = segments.iter().map(distance).fold(f64::INFINITY, f64::min);
        let margin = std::f64::consts::SQRT_2 * half + SLACK;
        let limit =
            margin + if self.needs == Needs::Nearest { self.reach.min(least + margin) } else { self.reach };
        if least > limit || corner.cmpge(size.sides()).any() {
            return;
        }
        let near = Vec::from_iter(segments.iter().copied().filter(|segment| distance(segment) <= limit));
        if side == SIDE as u32 {
            return found([corner.y, corner.x].map(|at| (at / side) as u16), &near);
        }
        for quarter in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            self.descend(size, corner + quarter * (side / 2), side / 2, &near, found);
        }
    }
}

/// In rows from the north.
pub struct Tiles(Vec<Entry>);

fn corner_of(entries: &[Entry]) -> IVec2 {
    let [row, column] = entries[0].0;
    IVec2::new(column.into(), row.into()) * SIDE as i32
}

fn by_tile(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    entries.chunk_by(|a, b| a.0 == b.0)
}

impl Tiles {
    /// A tile's entries keep their order.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|entry| entry.0);
        Self(entries)
    }

    /// Calls `work` with the west end of each row of each tile, its values and the tile's entries.
    pub fn cpu(&self, job: cpu::Job, work: impl Fn(IVec2, &mut [i32], &[Entry]) + Sync) -> Result<()> {
        let width = job.result.size.width as usize;
        let mut bands = bytemuck::cast_slice_mut(&mut job.result.words).chunks_mut(SIDE * width).zip(0..);
        let with_band = |entries| {
            let row = corner_of(entries).y / SIDE as i32;
            (bands.find(|(_, index)| *index == row).expect("tiles lie on the grid").0, entries)
        };
        let tasks = Vec::from_iter(self.0.chunk_by(|a, b| a.0[0] == b.0[0]).map(with_band));
        let least = WORDS_PER_TASK * tasks.len() / (SIDE * SIDE * self.0.len()).max(1);
        tasks.into_par_iter().with_min_len(least).for_each(|(band, entries): (&mut [i32], _)| {
            for tile in by_tile(entries) {
                let corner = corner_of(tile);
                let columns = corner.x as usize..width.min(corner.x as usize + SIDE);
                for (y, row) in (corner.y..).zip(band.chunks_exact_mut(width)) {
                    work(corner.with_y(y), &mut row[columns.clone()], tile);
                }
            }
        });
        Ok(())
    }

    pub fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        let limits = &job.gpu.limits;
        let most_bytes = limits.max_storage_buffer_binding_size.min(MOST_LIST_BYTES) as usize;
        let entry_work = SIDE * SIDE * SEGMENT_COST;
        // At most a header goes with each segment.
        let most_entries = (most_bytes / (size_of::<Segment>() + size_of::<[i32; 4]>()))
            .min(job.gpu.tuning.submission_work() as usize / entry_work);
        let most_tiles = (limits.max_compute_workgroups_per_dimension as usize)
            .saturating_mul(job.shape.workgroup as usize)
            / (SIDE * SIDE);
        let mut parts = Vec::new();
        for (top, count) in runs(job.size.height, job.result.window_rows(job.halo)?) {
            let rows = top..top + count;
            let overlaps = |y: u32| y < rows.end && y + SIDE as u32 > rows.start;
            let mut tiles = by_tile(&self.0).filter(|tile| overlaps(corner_of(tile).y as u32)).peekable();
            while let Some(first) = tiles.next() {
                let mut part = vec![first];
                let mut entries = first.len();
                while let Some(tile) =
                    tiles.next_if(|tile| part.len() < most_tiles && entries + tile.len() <= most_entries)
                {
                    entries += tile.len();
                    part.push(tile);
                }
                parts.push((rows.clone(), part, entries));
            }
        }
        Ok(parts.into_iter().map(move |(rows, tiles, entries)| {
            let list = Some(job.gpu.storage_of("tiles", &list_of(&tiles)));
            let columns = tiles.len() as u32;
            let job = gpu::Job { list, columns, ..job.clone() };
            job.dispatch(rows, columns * (SIDE * SIDE) as u32, (entries * entry_work) as u64)
        }))
    }
}

/// For each tile its corner and where its segments start and end, and then all those segments.
fn list_of(tiles: &[&[Entry]]) -> Vec<u8> {
    let mut list = Vec::new();
    let mut first = tiles.len() as i32;
    for tile in tiles {
        let end = first + 2 * tile.len() as i32;
        list.extend(bytemuck::bytes_of(&[corner_of(tile).to_array(), [first, end]]));
        first = end;
    }
    tiles.iter().copied().flatten().for_each(|(_, segment)| list.extend(bytemuck::bytes_of(segment)));
    list
}
