//! Running a kernel only near some lines, so that a road or a brush stroke costs what it covers.
//!
//! The grid is divided into square tiles of [`SIDE`] points. [`Line::cover`] finds the tiles that a line reaches, and
//! which of its segments matter in each. The caller makes an [`Entry`] for each such tile and segment, and gathers
//! them in [`Tiles`], whose methods run the kernel on those tiles alone. The shader's entry point is in
//! `wgsl/common/tiles.wgsl`.

use std::ops::Range;

use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;

use super::cpu::WORDS_PER_TASK;
use super::{Segment, cpu, gpu, wgsl_constant};
use crate::base::{Result, Size, batches};

/// The number of points along a tile's side.
pub const SIDE: usize = wgsl_constant!("common/tiles", TILE_SIDE) as usize;
/// The number of points in a tile.
const TILE_POINTS: usize = SIDE * SIDE;
/// The work of one entry, counted in words copied. A segment costs about 8 at each point.
const ENTRY_WORK: usize = TILE_POINTS * 8;
/// The most bytes in the list of one dispatch.
const MAX_LIST_BYTES: u64 = 4 << 20;
/// The number of cells by which a kernel's distances, in fixed point, may differ from those that choose the tiles.
const SLACK: f64 = 1.0;

/// A tile's row and column, counted in tiles, and one of the segments that matter there.
pub type Entry = ([u16; 2], Segment);

/// Which of a line's segments a kernel needs, to work out one point.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    /// Only the segment that is nearest to the point.
    Nearest,
    /// Every segment that is within the line's reach of the point.
    AllInReach,
}

/// A line of straight segments, for which tiles are to be found.
pub struct Line<'a> {
    /// At least two positions, in cells. Segment `n` runs from position `n` to the next.
    pub positions: &'a [DVec2],
    /// The greatest distance, in cells, at which the line changes a point.
    pub reach: f64,
    pub needs: Needs,
}

impl Line<'_> {
    /// The distance in cells from a point to the segment with this number.
    fn distance(&self, segment: usize, point: DVec2) -> f64 {
        let offset = point - self.positions[segment];
        let span = self.positions[segment + 1] - self.positions[segment];
        let fraction = offset.dot(span) / span.length_squared().max(f64::MIN_POSITIVE);
        offset.distance(span * fraction.clamp(0.0, 1.0))
    }

    /// Calls `visit` for each tile that the line reaches on a grid of this size. It is given the tile's row and column,
    /// and the numbers of the segments that are needed there.
    pub fn cover(&self, size: Size, mut visit: impl FnMut([u16; 2], &[usize])) {
        let side = size.sides().max_element().next_power_of_two().max(SIDE as u32);
        let all_segments = Vec::from_iter(0..self.positions.len() - 1);
        self.cover_square(size, UVec2::ZERO, side, &all_segments, &mut visit);
    }

    /// Visits the tiles within one square of a quadtree. `corner` is the square's north-west point, and `segments` are
    /// those that may be needed in it.
    fn cover_square(
        &self,
        size: Size,
        corner: UVec2,
        side: u32,
        segments: &[usize],
        visit: &mut impl FnMut([u16; 2], &[usize]),
    ) {
        let half_side = 0.5 * f64::from(side - 1);
        let centre = corner.as_dvec2() + half_side;
        let distance = |segment: &usize| self.distance(*segment, centre);
        let least = segments.iter().map(distance).fold(f64::INFINITY, f64::min);
        // No point of the square is further than this from its centre.
        let margin = std::f64::consts::SQRT_2 * half_side + SLACK;
        let reach = match self.needs {
            Needs::Nearest => self.reach.min(least + margin),
            Needs::AllInReach => self.reach,
        };
        let limit = margin + reach;
        let is_off_grid = corner.cmpge(size.sides()).any();
        if least > limit || is_off_grid {
            return;
        }
        let near = Vec::from_iter(segments.iter().copied().filter(|segment| distance(segment) <= limit));
        if side == SIDE as u32 {
            let tile = corner / side;
            visit([tile.y as u16, tile.x as u16], &near);
            return;
        }
        for quarter in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            self.cover_square(size, corner + quarter * (side / 2), side / 2, &near, visit);
        }
    }
}

/// The tiles on which a kernel runs, as their entries. These are sorted by tile, in rows from the north.
pub struct Tiles(Vec<Entry>);

/// The north-west point of the tile of the first of these entries.
fn corner_of(entries: &[Entry]) -> IVec2 {
    let ([row, column], _) = entries[0];
    IVec2::new(column.into(), row.into()) * SIDE as i32
}

/// Splits sorted entries into the entries of each tile.
fn by_tile(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    entries.chunk_by(|(a, _), (b, _)| a == b)
}

/// The tiles that one dispatch works on.
struct TileGroup<'a> {
    /// The rows of the result that are bound. A tile that is partly outside them is also in another group.
    rows: Range<u32>,
    /// The entries of each tile.
    tiles: Vec<&'a [Entry]>,
    /// The number of entries in all those tiles.
    entries: usize,
}

impl Tiles {
    /// Sorts entries by tile. The entries of one tile keep their order.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|(tile, _)| *tile);
        Self(entries)
    }

    /// Runs a twin on the tiles, in parallel. `work` is called for each row of each tile, with the row's westmost
    /// point, its values in the result, and the tile's entries.
    pub fn cpu(&self, job: cpu::Job, work: impl Fn(IVec2, &mut [i32], &[Entry]) + Sync) -> Result<()> {
        let width = job.result.size.width as usize;
        // A task is a row of tiles: its band of the result, and its entries.
        let mut tasks: Vec<(&mut [i32], &[Entry])> = Vec::new();
        let mut bands = bytemuck::cast_slice_mut(&mut job.result.words).chunks_mut(SIDE * width).zip(0..);
        for entries in self.0.chunk_by(|([a_row, _], _), ([b_row, _], _)| a_row == b_row) {
            let tile_row = corner_of(entries).y / SIDE as i32;
            let (band, _) = bands.find(|(_, index)| *index == tile_row).expect("tiles lie on the grid");
            tasks.push((band, entries));
        }
        let min_tasks_per_thread = WORDS_PER_TASK * tasks.len() / (TILE_POINTS * self.0.len()).max(1);
        tasks.into_par_iter().with_min_len(min_tasks_per_thread).for_each(|(band, entries)| {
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

    /// The dispatches that run a shader on the tiles, with an invocation for each point.
    pub fn gpu(&self, job: gpu::Job) -> Result<impl Iterator<Item = gpu::Command>> {
        let groups = self.groups(&job)?;
        Ok(groups.into_iter().map(move |TileGroup { rows, tiles, entries }| {
            let list = Some(job.gpu.storage_of("tiles", &list_of(&tiles)));
            let count = tiles.len() as u32;
            let job = gpu::Job { list, columns: count, ..job.clone() };
            job.dispatch(rows, count * TILE_POINTS as u32, (entries * ENTRY_WORK) as u64)
        }))
    }

    /// Divides the tiles into groups that each fit the bindings, one dispatch and one short submission.
    fn groups(&self, job: &gpu::Job) -> Result<Vec<TileGroup<'_>>> {
        let limits = &job.gpu.limits;
        let max_list_bytes = limits.max_storage_buffer_binding_size.min(MAX_LIST_BYTES) as usize;
        // At worst, each segment is alone in its tile and so comes with a header.
        let entries_in_list = max_list_bytes / (size_of::<Segment>() + size_of::<TileHeader>());
        let entries_in_submission = job.gpu.tuning.submission_work() as usize / ENTRY_WORK;
        let max_entries = entries_in_list.min(entries_in_submission);
        let max_workgroups = limits.max_compute_workgroups_per_dimension as usize;
        let max_tiles = max_workgroups.saturating_mul(job.shape.workgroup as usize) / TILE_POINTS;

        let mut groups = Vec::new();
        for (top, count) in batches(job.size.height, job.result.window_rows(job.halo)?) {
            let rows = top..top + count;
            let overlaps = |y: u32| y < rows.end && y + SIDE as u32 > rows.start;
            let mut tiles = by_tile(&self.0).filter(|tile| overlaps(corner_of(tile).y as u32)).peekable();
            while let Some(first) = tiles.next() {
                let mut group = TileGroup { rows: rows.clone(), tiles: vec![first], entries: first.len() };
                while group.tiles.len() < max_tiles
                    && let Some(tile) = tiles.next_if(|tile| group.entries + tile.len() <= max_entries)
                {
                    group.entries += tile.len();
                    group.tiles.push(tile);
                }
                groups.push(group);
            }
        }
        Ok(groups)
    }
}

/// What the shader's list says of one tile. The shader reads the list as `vec4`s, of which a header takes one and a
/// segment takes two.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct TileHeader {
    /// The column and row of the tile's north-west point.
    corner: [i32; 2],
    /// The index in the list at which the tile's segments start.
    first: i32,
    /// The index in the list at which the next tile's segments start.
    end: i32,
}

/// The bytes of the shader's list: a header for each tile, and then the segments of each tile.
fn list_of(tiles: &[&[Entry]]) -> Vec<u8> {
    let mut list = Vec::new();
    let mut first = tiles.len() as i32;
    for tile in tiles {
        let end = first + 2 * tile.len() as i32;
        list.extend(bytemuck::bytes_of(&TileHeader { corner: corner_of(tile).to_array(), first, end }));
        first = end;
    }
    for (_, segment) in tiles.iter().copied().flatten() {
        list.extend(bytemuck::bytes_of(segment));
    }
    list
}
