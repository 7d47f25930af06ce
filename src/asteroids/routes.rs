//! Finds where the ship can fly.
//!
//! The field is covered by a square lattice of *nodes*. Each records its *clearance*, which is its distance to the
//! nearest solid or to the border. A node is *open* if its clearance lets the ship fly from it to a neighbouring open
//! node, and a flood fill over the open nodes finds all that can be reached from a start.
//!
//! The answer is cautious: a route that is found has a few units to spare, and a gap that the ship only just fits
//! through may be missed. Clearances are measured only in a *band* around each solid, since beyond that a node is open
//! whatever its clearance is.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use glam::{DVec2, UVec2};

use super::geometry::{Solid, edges, squared_to_segment};
use super::space::Space;
use crate::compute::vectorised;

/// The least distance between neighbouring nodes, in units.
const MIN_PITCH: f64 = 8.0;
/// The most nodes in the lattice. A vast level gets a coarser one, which bounds the time and the memory.
const MAX_NODES: f64 = 6e6;
/// The number of nodes that are measured at once, in SIMD lanes.
const LANES: usize = 4;
/// The number of nodes that are tested at once for being open, while the end of a run of them is sought.
const SCAN_BLOCK: usize = 8;
/// The number of nodes from which the largest region of open space is sought.
const REGION_SAMPLES: usize = 16;
/// In place of the nearest solid's index, where no solid is near or the border is nearer.
const NO_SOLID: u32 = u32::MAX;

/// The lattice of a level. Its lists have an entry for each node, in rows from the north.
pub struct Routes {
    /// The distance between neighbouring nodes, in units.
    pitch: f64,
    /// The numbers of columns and rows of nodes.
    counts: UVec2,
    /// The clearance that makes a node open: the ship's radius, half the way to the next node, and a unit to spare.
    min_clearance: f32,
    /// Each node's distance to the nearest solid or the border, in units, up to the width of the band.
    clearances: Vec<f32>,
    /// The index of the solid that is nearest to each node, or [`NO_SOLID`].
    nearest: Vec<u32>,
    /// Whether each node was reached by the latest [`Routes::fly_from`].
    reached: Vec<bool>,
}

/// The number of nodes in a row of a window, rounded up to a multiple of [`LANES`]. A *window* is a rectangle of nodes,
/// given as the column and row of its first and of its last.
fn padded_width([low, high]: [UVec2; 2]) -> usize {
    ((high.x - low.x + 1) as usize).next_multiple_of(LANES)
}

impl Routes {
    /// The distance between neighbouring nodes, in units, for a field of this size.
    pub fn pitch_for(extent: DVec2) -> f64 {
        (extent.element_product() / MAX_NODES).sqrt().max(MIN_PITCH)
    }

    /// Measures the clearances among the solids of a space. No node is reached yet.
    pub fn new(space: &Space, ship_radius: f64) -> Self {
        let pitch = Self::pitch_for(space.extent);
        let counts = (space.extent / pitch).as_uvec2() + 1;
        let min_clearance = ship_radius + 0.5 * pitch + 1.0;
        let band = min_clearance + 2.0 * pitch;
        // Each column's distance to the west or east border, and each row's to the north or south one.
        let [of_columns, of_rows] = [0, 1].map(|axis| {
            let places = (0..counts[axis]).map(|node| f64::from(node) * pitch);
            Vec::from_iter(places.map(|place| place.min(space.extent[axis] - place).min(band) as f32))
        });
        let node_count = of_columns.len() * of_rows.len();
        let mut clearances = Vec::with_capacity(node_count);
        for of_row in &of_rows {
            clearances.extend(of_columns.iter().map(|of_column| of_column.min(*of_row)));
        }
        let mut routes = Self {
            pitch,
            counts,
            min_clearance: min_clearance as f32,
            clearances,
            nearest: vec![NO_SOLID; node_count],
            reached: vec![false; node_count],
        };
        routes.add_solids(space, 0);
        routes
    }

    /// Lowers the clearances around the solids of a space, from the one with the index `first` on.
    pub fn add_solids(&mut self, space: &Space, first: usize) {
        let band = f64::from(self.min_clearance) + 2.0 * self.pitch;
        let mut distances = Vec::new();
        for (index, solid) in (0..).zip(&space.solids).skip(first) {
            let [low, high] =
                self.window(solid.centre - solid.reach - band, solid.centre + solid.reach + band);
            let width = padded_width([low, high]);
            distances.clear();
            distances.resize(width * (high.y - low.y + 1) as usize, f64::MAX);
            vectorised!(_ => self.measure(solid, band, [low, high], &mut distances));
            for (y, distances) in (low.y..).zip(distances.chunks_exact(width)) {
                let start = (y * self.counts.x + low.x) as usize;
                let distances = &distances[..=(high.x - low.x) as usize];
                for ((clearance, nearest), distance) in
                    self.clearances[start..].iter_mut().zip(&mut self.nearest[start..]).zip(distances)
                {
                    let distance = *distance as f32;
                    // Both are always written, so that the loop has no branch and can be vectorised.
                    *nearest = if distance < *clearance { index } else { *nearest };
                    *clearance = if distance < *clearance { distance } else { *clearance };
                }
            }
        }
    }

    /// Writes the distance to a solid for each node of a window that is within `band` of it. Inside the solid, that is
    /// 0 or less. `distances` has padded rows, and must start full of `f64::MAX`.
    #[inline(always)]
    fn measure(&self, solid: &Solid, band: f64, [low, high]: [UVec2; 2], distances: &mut [f64]) {
        let columns =
            Vec::from_iter((low.x..).take(padded_width([low, high])).map(|x| f64::from(x) * self.pitch));
        let rows = (low.y..=high.y).map(|y| f64::from(y) * self.pitch);
        if solid.points.is_empty() {
            for (y, row) in rows.zip(distances.chunks_exact_mut(columns.len())) {
                for (distance, x) in row.iter_mut().zip(&columns) {
                    *distance = solid.centre.distance(DVec2::new(*x, y)) - solid.reach;
                }
            }
            return;
        }
        // The row and column of each place at which an edge crosses a row of nodes. Until the edges are all done,
        // `distances` holds squares.
        let mut crossings = Vec::new();
        for edge @ (a, b) in edges(&solid.points) {
            let [first, last] =
                self.window(a.min(b) - band, a.max(b) + band).map(|node| node.clamp(low, high) - low);
            let near = first.x as usize / LANES..last.x as usize / LANES + 1;
            for row in first.y as usize..=last.y as usize {
                let y = f64::from(low.y + row as u32) * self.pitch;
                let groups = distances[row * columns.len()..].as_chunks_mut::<LANES>().0;
                for (nearest, xs) in
                    groups[near.clone()].iter_mut().zip(&columns.as_chunks::<LANES>().0[near.clone()])
                {
                    let squared = xs.map(|x| squared_to_segment(DVec2::new(x, y), edge));
                    *nearest = std::array::from_fn(|lane| nearest[lane].min(squared[lane]));
                }
                if (a.y > y) != (b.y > y) {
                    crossings.push((
                        row,
                        columns.partition_point(|x| *x < a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x)),
                    ));
                }
            }
        }
        distances.iter_mut().for_each(|distance| *distance = distance.sqrt());
        // Along a row, the crossings alternately enter and leave the polygon.
        crossings.sort_unstable();
        for [(row, from), (_, to)] in crossings.as_chunks().0 {
            distances[row * columns.len()..][*from..*to].fill(0.0);
        }
    }

    /// The window of nodes that covers the rectangle between two points, as far as the lattice goes.
    #[inline(always)]
    fn window(&self, low: DVec2, high: DVec2) -> [UVec2; 2] {
        [low / self.pitch, high / self.pitch + 1.0].map(|node| node.as_uvec2().min(self.counts - 1))
    }

    /// The position of the node with this index, in units.
    fn position(&self, node: usize) -> DVec2 {
        UVec2::new(node as u32 % self.counts.x, node as u32 / self.counts.x).as_dvec2() * self.pitch
    }

    /// The indices of the nodes that cover the square around a circle.
    fn nodes_around(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = usize> + use<> {
        let [low, high] = self.window(centre - reach, centre + reach);
        let columns = self.counts.x;
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * columns + x) as usize))
    }

    /// The index of the node that is nearest to a point.
    fn node_at(&self, point: DVec2) -> usize {
        let node = (point / self.pitch).round().as_uvec2().min(self.counts - 1);
        (node.y * self.counts.x + node.x) as usize
    }

    /// The runs of open nodes along the rows, as ranges of indices, in order. The first row and column are on the
    /// border and never open, so no run goes on into the next row.
    fn open_runs(&self) -> Vec<Range<usize>> {
        let is_open = |clearance: &f32| *clearance >= self.min_clearance;
        let mut runs = Vec::new();
        let mut end = 0;
        while let Some(closed_count) = self.clearances[end..].iter().position(is_open) {
            let start = end + closed_count;
            let blocks = self.clearances[start..].as_chunks::<SCAN_BLOCK>().0.iter();
            // Unlike `all`, this fold has no early exit, and so can be vectorised.
            let open_blocks =
                blocks.take_while(|block| block.iter().fold(true, |all, clearance| all & is_open(clearance)));
            end = start + SCAN_BLOCK * open_blocks.count();
            end += self.clearances[end..].iter().take_while(|clearance| is_open(clearance)).count();
            runs.push(start..end);
        }
        runs
    }

    /// Marks as reached just the nodes that can be flown to from a point, by a flood fill over whole runs. Returns the
    /// fraction of all open nodes that were reached.
    pub fn fly_from(&mut self, start: DVec2) -> f64 {
        let runs = self.open_runs();
        let columns = self.counts.x as usize;
        let start = self.node_at(start);
        // Ranges of nodes that adjoin what has been reached. Any run that overlaps one is reached too.
        let mut frontier = Vec::from_iter(std::iter::once(start..start + 1));
        let mut reached_count = 0;
        self.reached.fill(false);
        while let Some(span) = frontier.pop() {
            let first = runs.partition_point(|run| run.end <= span.start);
            for run in runs[first..].iter().take_while(|run| run.start < span.end) {
                if !self.reached[run.start] {
                    self.reached[run.clone()].fill(true);
                    reached_count += run.len();
                    frontier.push(run.start - columns..run.end - columns);
                    frontier.push(run.start + columns..run.end + columns);
                }
            }
        }
        let open_count: usize = runs.iter().map(|run| run.len()).sum();
        reached_count as f64 / open_count.max(1) as f64
    }

    /// A point in the largest region of open space that a few evenly spread nodes lie in. It changes what is reached.
    pub fn in_largest_region(&mut self) -> DVec2 {
        let runs = self.open_runs();
        let open_count: usize = runs.iter().map(|run| run.len()).sum();
        let mut largest = (0.0, DVec2::ZERO);
        for node in runs.into_iter().flatten().step_by(open_count / REGION_SAMPLES + 1) {
            let point = self.position(node);
            let share = self.fly_from(point);
            if share > largest.0 {
                largest = (share, point);
            }
            if share > 0.5 {
                break;
            }
        }
        largest.1
    }

    /// Discs that cover a shortest way from `start` to each of the solids with these indices, found by a breadth-first
    /// search. While nothing enters the discs, the ship can touch each solid that it can now.
    pub fn ways_to(&self, start: DVec2, targets: &[usize]) -> Vec<Solid> {
        let columns = self.counts.x as usize;
        let start = self.node_at(start);
        // A unit more than an open node needs.
        let lane_radius = f64::from(self.min_clearance) + 1.0;
        let mut unfound = HashSet::<_>::from_iter(targets.iter().copied());
        // For each node that has been met, the one before it on its way. That is forgotten once the node has its disc.
        let mut previous: Vec<Option<u32>> = vec![None; self.clearances.len()];
        let mut is_met = vec![false; self.clearances.len()];
        is_met[start] = true;
        let mut frontier = VecDeque::from([start]);
        let mut discs = Vec::new();
        while let Some(node) = frontier.pop_front() {
            if unfound.remove(&(self.nearest[node] as usize)) {
                // The solid must also stay the nearest to the way's last node.
                discs.push(Solid::disc(self.position(node), f64::from(self.clearances[node]) + 1.0));
                let mut on_way = node;
                while let Some(before) = previous[on_way].take() {
                    on_way = before as usize;
                    discs.push(Solid::disc(self.position(on_way), lane_radius));
                }
            }
            for next in [node.wrapping_sub(columns), node.wrapping_sub(1), node + 1, node + columns] {
                if self.clearances.get(next).is_some_and(|room| *room >= self.min_clearance) && !is_met[next]
                {
                    is_met[next] = true;
                    previous[next] = Some(node as u32);
                    frontier.push_back(next);
                }
            }
        }
        discs
    }

    /// The position of the node that is nearest to a point.
    pub fn snapped(&self, point: DVec2) -> DVec2 {
        self.position(self.node_at(point))
    }

    /// Whether the ship's centre can come within `distance` of a point, or within the pitch if that is more.
    pub fn comes_within(&self, point: DVec2, distance: f64) -> bool {
        self.nodes_around(point, distance)
            .any(|node| self.reached[node] && self.position(node).distance(point) <= distance.max(self.pitch))
    }

    /// For each of `count` solids, whether the ship can touch it. It can if the solid is the nearest to a node that was
    /// reached, since nothing then stands between them.
    pub fn touched(&self, count: usize) -> Vec<bool> {
        let mut touched = vec![false; count];
        for (&solid, &reached) in self.nearest.iter().zip(&self.reached) {
            if reached && solid != NO_SOLID {
                touched[solid as usize] = true;
            }
        }
        touched
    }
}
