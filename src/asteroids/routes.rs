//! Where the ship can fly. The answer is cautious: a route that it finds has a few units to spare.

use glam::{DVec2, UVec2};

use super::geometry::{Solid, edges, squared_to_segment};
use super::space::Space;
use crate::compute::vectorised;

const FINEST_PITCH: f64 = 8.0;
/// Nodes that are measured at once.
const LANES: usize = 4;
const MOST_NODES: f64 = 6e6;
/// No solid is near, or the border is the nearest.
const NOTHING: u32 = u32::MAX;

/// A lattice of points, each with its nearest solid and the room that this leaves.
pub struct Routes {
    pitch: f64,
    counts: UVec2,
    /// What a node needs, so that the ship also clears everything on the way to the next.
    needed: f32,
    rooms: Vec<f32>,
    nearest: Vec<u32>,
    reached: Vec<bool>,
}

/// The length of a window's rows, in whole groups of lanes.
fn padded([low, high]: [UVec2; 2]) -> usize {
    ((high.x - low.x + 1) as usize).next_multiple_of(LANES)
}

impl Routes {
    pub fn pitch_for(extent: DVec2) -> f64 {
        (extent.element_product() / MOST_NODES).sqrt().max(FINEST_PITCH)
    }

    pub fn new(space: &Space, ship_radius: f64) -> Self {
        let pitch = Self::pitch_for(space.extent);
        let counts = (space.extent / pitch).as_uvec2() + 1;
        let needed = ship_radius + 0.5 * pitch + 1.0;
        let band = needed + 2.0 * pitch;
        let [across, down] = [0, 1].map(|axis| {
            let places = (0..counts[axis]).map(|node| f64::from(node) * pitch);
            Vec::from_iter(places.map(|place| place.min(space.extent[axis] - place).min(band) as f32))
        });
        let mut rooms = Vec::with_capacity(across.len() * down.len());
        down.iter().for_each(|row| rooms.extend(across.iter().map(|column| column.min(*row))));
        let (nearest, reached) = (vec![NOTHING; rooms.len()], vec![false; rooms.len()]);
        let mut routes = Self { pitch, counts, needed: needed as f32, rooms, nearest, reached };
        routes.add(space, 0);
        routes
    }

    /// Takes in the solids from `first` on.
    pub fn add(&mut self, space: &Space, first: usize) {
        let band = f64::from(self.needed) + 2.0 * self.pitch;
        let mut distances = Vec::new();
        for (index, solid) in (0..).zip(&space.solids).skip(first) {
            let [low, high] =
                self.window(solid.centre - solid.reach - band, solid.centre + solid.reach + band);
            let width = padded([low, high]);
            distances.clear();
            distances.resize(width * (high.y - low.y + 1) as usize, f64::MAX);
            vectorised!(_ => self.measure(solid, band, [low, high], &mut distances));
            for (y, distances) in (low.y..).zip(distances.chunks_exact(width)) {
                let start = (y * self.counts.x + low.x) as usize;
                let distances = &distances[..=(high.x - low.x) as usize];
                for ((room, nearest), distance) in
                    self.rooms[start..].iter_mut().zip(&mut self.nearest[start..]).zip(distances)
                {
                    let distance = *distance as f32;
                    *nearest = if distance < *room { index } else { *nearest };
                    *room = if distance < *room { distance } else { *room };
                }
            }
        }
    }

    /// The distance to a solid from each node of a window that is within `band` of it, and 0 inside it.
    #[inline(always)]
    fn measure(&self, solid: &Solid, band: f64, [low, high]: [UVec2; 2], distances: &mut [f64]) {
        let columns = Vec::from_iter((low.x..).take(padded([low, high])).map(|x| f64::from(x) * self.pitch));
        let rows = (low.y..=high.y).map(|y| f64::from(y) * self.pitch);
        if solid.points.is_empty() {
            for (y, row) in rows.zip(distances.chunks_exact_mut(columns.len())) {
                row.iter_mut().zip(&columns).for_each(|(distance, x)| {
                    *distance = solid.centre.distance(DVec2::new(*x, y)) - solid.reach
                });
            }
            return;
        }
        // Each row at which the outline crosses, and where.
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
        crossings.sort_unstable();
        for [(row, from), (_, to)] in crossings.as_chunks().0 {
            distances[row * columns.len()..][*from..*to].fill(0.0);
        }
    }

    /// The first and the last node of those that cover an area.
    #[inline(always)]
    fn window(&self, low: DVec2, high: DVec2) -> [UVec2; 2] {
        [low / self.pitch, high / self.pitch + 1.0].map(|node| node.as_uvec2().min(self.counts - 1))
    }

    fn place(&self, node: usize) -> DVec2 {
        UVec2::new(node as u32 % self.counts.x, node as u32 / self.counts.x).as_dvec2() * self.pitch
    }

    fn nodes_around(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = usize> + use<> {
        let [low, high] = self.window(centre - reach, centre + reach);
        let columns = self.counts.x;
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * columns + x) as usize))
    }

    fn node_at(&self, point: DVec2) -> usize {
        let node = (point / self.pitch).round().as_uvec2().min(self.counts - 1);
        (node.y * self.counts.x + node.x) as usize
    }

    /// Marks what can be flown to from a point, and nothing else. Gives the share of open space that this is.
    pub fn fly_from(&mut self, start: DVec2) -> f64 {
        // Each row's runs of open nodes. The first row and column are never open.
        let mut runs = Vec::new();
        let mut end = 0;
        while let Some(shut) = self.rooms[end..].iter().position(|room| *room >= self.needed) {
            let start = end + shut;
            let is_open = |room: &f32| *room >= self.needed;
            let blocks = self.rooms[start..].as_chunks::<8>().0.iter();
            end = start
                + 8 * blocks
                    .take_while(|block| block.iter().fold(true, |all, room| all & is_open(room)))
                    .count();
            end += self.rooms[end..].iter().take_while(|room| is_open(room)).count();
            runs.push(start..end);
        }
        let columns = self.counts.x as usize;
        let start = self.node_at(start);
        let mut frontier = Vec::from_iter(std::iter::once(start..start + 1));
        let mut count = 0;
        self.reached.fill(false);
        while let Some(span) = frontier.pop() {
            let first = runs.partition_point(|run| run.end <= span.start);
            for run in runs[first..].iter().take_while(|run| run.start < span.end) {
                if !self.reached[run.start] {
                    self.reached[run.clone()].fill(true);
                    count += run.len();
                    frontier.extend([
                        run.start - columns..run.end - columns,
                        run.start + columns..run.end + columns,
                    ]);
                }
            }
        }
        count as f64 / runs.iter().map(|run| run.len()).sum::<usize>().max(1) as f64
    }

    /// The nearest point of the lattice.
    pub fn snapped(&self, point: DVec2) -> DVec2 {
        self.place(self.node_at(point))
    }

    pub fn comes_within(&self, point: DVec2, distance: f64) -> bool {
        self.nodes_around(point, distance)
            .any(|node| self.reached[node] && self.place(node).distance(point) <= distance.max(self.pitch))
    }

    /// Which of `count` solids the ship can touch. From a node, nothing stands in the way of its nearest solid.
    pub fn touched(&self, count: usize) -> Vec<bool> {
        let mut touched = vec![false; count];
        for (&solid, &reached) in self.nearest.iter().zip(&self.reached) {
            if reached && solid != NOTHING {
                touched[solid as usize] = true;
            }
        }
        touched
    }
}
