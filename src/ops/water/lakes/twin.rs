//! Filling lakes on the CPU. The [parent module](super) defines basins, labels, saddles and groups.
//!
//! Bands of rows are labelled in parallel, and their saddles are listed in parallel. The saddles are then sorted,
//! and taken from the lowest up, each joining two groups in a union-find structure: this is Kruskal's algorithm.
//! The labels are kept in the result's own words, until the depths replace them.

use rayon::prelude::*;

use super::FillBasins;
use crate::compute::cpu::{Input, above};
use crate::ops::prelude::*;

/// The number of rows that one task labels. A way down that would leave its band ends in an extra basin, whose saddles
/// then give it the right level.
const BAND_ROWS: usize = 128;
/// The number of the basin that holds the border and the sea.
const OUTSIDE: u32 = 0;
/// While a band is being labelled, this bit marks a word as a basin's number. A word without it is the index, in the
/// band, of the next point down.
const LABELLED: u32 = 1 << 31;
/// The number of slots in the cache of saddles. Two basins touch at many points, and the cache keeps only the lowest,
/// which leaves far fewer saddles to sort.
const RECENT_PAIRS: usize = 1 << 12;

/// A place where two basins touch.
#[derive(Clone, Copy)]
struct Saddle {
    /// The raw height to which water must rise to cross.
    height: i32,
    /// The basins' numbers, the lesser first.
    basins: [u32; 2],
}

impl Saddle {
    /// The contents of an empty slot of the cache.
    const NONE: Self = Self { height: 0, basins: [OUTSIDE; 2] };

    /// Whether this is a real saddle, and not [`Saddle::NONE`].
    fn exists(&self) -> bool {
        self.basins[1] != OUTSIDE
    }
}

/// A union-find structure, which holds each basin's parent. A group's root is its basin with the least number, so the
/// outside is always a root.
struct Groups(Vec<u32>);

impl Groups {
    /// Puts each of `count` basins in a group of its own.
    fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The root of a basin's group. It halves the path to the root on the way.
    fn root(&mut self, mut basin: u32) -> u32 {
        while self.0[basin as usize] != basin {
            self.0[basin as usize] = self.0[self.0[basin as usize] as usize];
            basin = self.0[basin as usize];
        }
        basin
    }

    /// Joins the groups of two basins. Returns their two roots, with the one that is still a root first, or `None`
    /// if they were one group already.
    fn join(&mut self, pair: [u32; 2]) -> Option<[usize; 2]> {
        let [a, b] = pair.map(|basin| self.root(basin));
        self.0[a.max(b) as usize] = a.min(b);
        (a != b).then_some([a.min(b) as usize, a.max(b) as usize])
    }
}

/// For each point of a row but its two ends, writes the index of the lowest of the point and its eight neighbours. Of
/// equally low points the one with the least index is taken, so that no way down goes in a circle.
///
/// `rows` is the heights of the rows above, here and below, and `first` is the index in the band of this row's first
/// point. A point at or under `base` is labelled as the outside.
#[inline(always)]
fn descend(rows: [&[i32]; 3], first: u32, base: i32, to: &mut [u32]) {
    let count = to.len();
    let [north, here, south] = rows.map(|row| &row[..count + 2]);
    let width = count as u32 + 2;
    // At the edge of the band, the caller passes this row again in place of the one beyond.
    let [up, down] = [north, south].map(|row| if std::ptr::eq(row, here) { 0 } else { width });
    for (x, next) in to.iter_mut().enumerate() {
        let west = first + x as u32;
        // This is a height and an index. The comparisons are written out so that the loop is vectorised.
        let mut lowest = (i32::MAX, 0);
        macro_rules! compare_rows {
            ($(($row:ident, $index:expr))*) => {$(
                lowest = if $row[x + 2] <= lowest.0 { ($row[x + 2], $index + 2) } else { lowest };
                lowest = if $row[x + 1] <= lowest.0 { ($row[x + 1], $index + 1) } else { lowest };
                lowest = if $row[x] <= lowest.0 { ($row[x], $index) } else { lowest };
            )*};
        }
        compare_rows!((south, west + down)(here, west)(north, west - up));
        *next = if here[x + 1] <= base { LABELLED | OUTSIDE } else { lowest.1 };
    }
}

/// Labels the band that starts at row `top`, and returns its number of basins. They are numbered from 1, and each label
/// has the bit [`LABELLED`].
fn label(ground: Input, top: usize, base: i32, labels: &mut [u32]) -> u32 {
    let width = ground.size.width as usize;
    let bottom = top + labels.len() / width - 1;
    labels.fill(LABELLED | OUTSIDE);
    for (y, row) in (top..).zip(labels.chunks_exact_mut(width)) {
        if y == 0 || y == ground.last().y as usize {
            continue;
        }
        let rows = [(y - 1).max(top), y, (y + 1).min(bottom)].map(|y| ground.row(y as i32));
        vectorised!(_ => descend(rows, ((y - top) * width) as u32, base, &mut row[1..width - 1]));
    }
    let mut count = 0;
    for start in 0..labels.len() {
        // Walks down to a point that has a label, or to a pit, which starts a new basin.
        let mut end = start;
        while labels[end] < LABELLED && labels[end] as usize != end {
            end = labels[end] as usize;
        }
        if labels[end] < LABELLED {
            count += 1;
            labels[end] = LABELLED | count;
        }
        // Gives that label to every point on the way.
        let mut at = start;
        while at != end {
            let label = labels[end];
            at = std::mem::replace(&mut labels[at], label) as usize;
        }
    }
    count
}

/// Labels every point with the number of its basin. Returns the number of basins, the outside included.
fn label_all(ground: Input, base: Fixed, labels: &mut [u32]) -> usize {
    let band_words = BAND_ROWS * ground.size.width as usize;
    let bands = labels.par_chunks_mut(band_words).enumerate();
    let counts: Vec<u32> =
        bands.map(|(band, labels)| label(ground, band * BAND_ROWS, base.0, labels)).collect();
    // Each band's basins are renumbered to follow those of the bands before it.
    labels.par_chunks_mut(band_words).enumerate().for_each(|(band, labels)| {
        let earlier: u32 = counts[..band].iter().sum();
        for label in labels {
            *label = if *label == LABELLED { OUTSIDE } else { *label - LABELLED + earlier };
        }
    });
    1 + counts.iter().sum::<u32>() as usize
}

/// The saddles between the points of some rows and their neighbours to the east, south-west, south and south-east.
/// A pair of basins may be listed more than once, but its lowest saddle in these rows is always there.
fn find_saddles(ground: Input, labels: &[u32], rows: std::ops::Range<usize>) -> Vec<Saddle> {
    let width = ground.size.width as usize;
    let mut saddles = Vec::new();
    let mut recent = vec![Saddle::NONE; RECENT_PAIRS];
    for y in rows {
        for x in 0..width {
            let at = y * width + x;
            let east = usize::from(x + 1 < width);
            let others = [at + east, at + width - usize::from(x > 0), at + width, at + width + east];
            let basin = labels[at];
            for other in others.into_iter().filter(|other| labels[*other] != basin) {
                let basins = [basin.min(labels[other]), basin.max(labels[other])];
                let height = ground.words[at].max(ground.words[other]);
                let hash = (basins[0].wrapping_mul(Key::GOLDEN) >> 16).wrapping_add(basins[1]);
                let slot = &mut recent[hash as usize % RECENT_PAIRS];
                if slot.basins == basins {
                    slot.height = slot.height.min(height);
                } else {
                    let evicted = std::mem::replace(slot, Saddle { height, basins });
                    if evicted.exists() {
                        saddles.push(evicted);
                    }
                }
            }
        }
    }
    saddles.extend(recent.into_iter().filter(Saddle::exists));
    saddles
}

/// The raw water level of each of `count` basins: the height of the saddle that first joins its group to the outside.
/// The saddles must be sorted from the lowest up.
fn water_levels(saddles: &[Saddle], count: usize) -> Vec<i32> {
    let mut groups = Groups::new(count);
    // For each basin: the root that it went under when it stopped being a root, and the height of that saddle.
    let mut joined = vec![(0, i32::MIN); count];
    for saddle in saddles {
        if let Some([root, former_root]) = groups.join(saddle.basins) {
            joined[former_root] = (root, saddle.height);
        }
    }
    // A basin goes under one with a lesser number, whose level is therefore known by the time it is needed.
    let mut levels = vec![i32::MIN; count];
    for (basin, (root, height)) in joined.into_iter().enumerate() {
        levels[basin] = height.max(levels[root]);
    }
    levels
}

/// Sets the level to the lowest possible in each basin whose lake covers fewer than `min_points` points.
fn drain_small_lakes(ground: Input, labels: &[u32], saddles: &[Saddle], min_points: u32, levels: &mut [i32]) {
    let count = levels.len();
    let mut lakes = Groups::new(count);
    for saddle in saddles {
        let is_under_water = saddle.height < levels[saddle.basins[0] as usize];
        if is_under_water {
            lakes.join(saddle.basins);
        }
    }
    let roots = Vec::from_iter((0..count as u32).map(|basin| lakes.root(basin) as usize));
    let mut points = vec![0; count];
    for (basin, height) in labels.iter().zip(ground.words) {
        points[roots[*basin as usize]] += u32::from(levels[*basin as usize] > *height);
    }
    for (level, root) in levels.iter_mut().zip(roots) {
        if points[root] < min_points {
            *level = i32::MIN;
        }
    }
}

/// Writes the depth of water at each point. The job's input is the heights.
pub fn depths(fill: FillBasins, job: cpu::Job) -> Result<()> {
    let cpu::Job { inputs: [ground, ..], status, monitor, .. } = job;
    let count = label_all(ground, fill.base, &mut job.result.words);
    let labels: &[u32] = &job.result.words;
    monitor.report(1, 3)?;

    let last = ground.last().y as usize;
    let tops = (0..last).into_par_iter().step_by(BAND_ROWS);
    let mut saddles: Vec<Saddle> =
        tops.flat_map_iter(|top| find_saddles(ground, labels, top..last.min(top + BAND_ROWS))).collect();
    saddles.par_sort_unstable_by_key(|saddle| saddle.height);
    let mut levels = water_levels(&saddles, count);
    monitor.report(2, 3)?;

    if fill.min_points > 1 {
        drain_small_lakes(ground, labels, &saddles, fill.min_points, &mut levels);
    }
    job.rows(|y, row: &mut [u32]| {
        for (value, height) in row.iter_mut().zip(ground.row(y)) {
            let depth = above(levels[*value as usize], *height);
            status.note_saturation(depth > i32::MAX as u32);
            *value = depth.min(i32::MAX as u32);
        }
    })
}
