//! Where the ship can fly. The answer is cautious: a route that it finds has a few units to spare.

use glam::{DVec2, UVec2};

use super::space::Space;

const FINEST_PITCH: f64 = 8.0;
const MOST_NODES: f64 = 6e6;
/// No solid is near, or the border is the nearest.
const NOTHING: u32 = u32::MAX;

/// A lattice of points, each with the distance to its nearest solid.
#[derive(Clone)]
pub struct Routes {
    pitch: f64,
    counts: UVec2,
    /// What a node needs, so that the ship also clears everything on the way to the next.
    needed: f32,
    nearest: Vec<(f32, u32)>,
    reached: Vec<bool>,
}

impl Routes {
    pub fn new(space: &Space, ship_radius: f64) -> Self {
        let pitch = (space.extent.element_product() / MOST_NODES).sqrt().max(FINEST_PITCH);
        let counts = (space.extent / pitch).as_uvec2() + 1;
        let needed = ship_radius + 0.5 * pitch + 1.0;
        let band = needed + 2.0 * pitch;
        let room = |x: u32, y: u32| {
            let place = UVec2::new(x, y).as_dvec2() * pitch;
            (place.min(space.extent - place).min_element().min(band) as f32, NOTHING)
        };
        let nearest: Vec<_> = (0..counts.y).flat_map(|y| (0..counts.x).map(move |x| room(x, y))).collect();
        let reached = vec![false; nearest.len()];
        let mut routes = Self { pitch, counts, needed: needed as f32, nearest, reached };
        routes.add(space, 0);
        routes
    }

    /// Takes in the solids from `first` on.
    pub fn add(&mut self, space: &Space, first: usize) {
        let band = f64::from(self.needed) + 2.0 * self.pitch;
        for (index, solid) in (0..).zip(&space.solids).skip(first) {
            let mut measured_at = DVec2::INFINITY;
            let mut measured = 0.0;
            for node in self.nodes_around(solid.centre, solid.reach + band) {
                // A distance changes no faster than the place, which spares measuring far outside and deep inside.
                let place = self.place(node);
                let moved = place.distance(measured_at);
                if measured + moved < f64::from(self.needed) - 1.0 {
                    self.nearest[node].0 = 0.0;
                } else if measured - moved < band {
                    measured_at = place;
                    measured = solid.distance(place);
                    if (measured as f32) < self.nearest[node].0 {
                        self.nearest[node] = (measured as f32, index);
                    }
                }
            }
        }
    }

    fn place(&self, node: usize) -> DVec2 {
        UVec2::new(node as u32 % self.counts.x, node as u32 / self.counts.x).as_dvec2() * self.pitch
    }

    fn nodes_around(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = usize> + use<> {
        let [low, high] = [(centre - reach) / self.pitch, (centre + reach) / self.pitch + 1.0]
            .map(|node| node.as_uvec2().min(self.counts - 1));
        let columns = self.counts.x;
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * columns + x) as usize))
    }

    fn node_at(&self, point: DVec2) -> usize {
        let node = (point / self.pitch).round().as_uvec2().min(self.counts - 1);
        (node.y * self.counts.x + node.x) as usize
    }

    /// Marks what can be flown to from a point, and nothing else. Gives the share of open space that this is.
    pub fn fly_from(&mut self, start: DVec2) -> f64 {
        self.reached.fill(false);
        let mut frontier = vec![self.node_at(start)];
        let columns = self.counts.x as usize;
        let mut count = 0;
        while let Some(node) = frontier.pop() {
            if self.nearest[node].0 >= self.needed && !std::mem::replace(&mut self.reached[node], true) {
                count += 1;
                // The border's nodes are never open, so an open node has all four neighbours.
                let beside = [node - columns, node + columns, node - 1, node + 1];
                frontier.extend(beside.into_iter().filter(|next| self.reached.get(*next) == Some(&false)));
            }
        }
        f64::from(count) / self.nearest.iter().filter(|(room, _)| *room >= self.needed).count().max(1) as f64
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
        for (&(_, solid), &reached) in self.nearest.iter().zip(&self.reached) {
            if reached && solid != NOTHING {
                touched[solid as usize] = true;
            }
        }
        touched
    }
}
