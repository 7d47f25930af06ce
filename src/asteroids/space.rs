//! Finding what lies near a place, in time that does not grow with the level.

use glam::{DVec2, UVec2};

use super::Level;
use super::geometry::Solid;

/// Solids, numbered in the order that they were added.
pub struct Space {
    pub solids: Vec<Solid>,
    pub extent: DVec2,
    bucket_side: f64,
    counts: UVec2,
    /// A solid that has moved may also be listed where it was.
    buckets: Vec<Vec<u32>>,
}

impl Space {
    /// A level's asteroids, then its debris, then its entities.
    pub fn of(level: &Level) -> Self {
        let extent = level.extent();
        let bucket_side = (extent.max_element() / 400.0).max(160.0);
        let counts = (extent / bucket_side).as_uvec2() + 1;
        let buckets = vec![Vec::new(); counts.element_product() as usize];
        let mut space = Self { solids: Vec::new(), extent, bucket_side, counts, buckets };
        let debris = level.debris.iter().map(|debris| Solid::disc(debris.position, debris.radius));
        let entities = level.entities.iter().map(|entity| Solid::disc(entity.position, entity.radius));
        let solids = level.asteroids.iter().map(Solid::of).chain(debris).chain(entities);
        solids.enumerate().for_each(|(index, solid)| space.put(index, solid));
        space
    }

    fn buckets_around(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = usize> + use<> {
        let [low, high] = [centre - reach, centre + reach]
            .map(|point| (point / self.bucket_side).as_uvec2().min(self.counts - 1));
        let columns = self.counts.x;
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * columns + x) as usize))
    }

    /// Replaces a solid, or adds one if `index` is the next.
    pub fn put(&mut self, index: usize, solid: Solid) {
        for bucket in self.buckets_around(solid.centre, solid.reach) {
            if !self.buckets[bucket].contains(&(index as u32)) {
                self.buckets[bucket].push(index as u32);
            }
        }
        match self.solids.get_mut(index) {
            Some(old) => *old = solid,
            None => self.solids.push(solid),
        }
    }

    /// The solids whose reach comes within `reach` of a point, in order.
    pub fn around(&self, centre: DVec2, reach: f64) -> Vec<usize> {
        let listed = self.buckets_around(centre, reach).flat_map(|bucket| &self.buckets[bucket]);
        let mut found = Vec::from_iter(listed.map(|index| *index as usize));
        found.retain(|index| self.solids[*index].centre.distance(centre) < reach + self.solids[*index].reach);
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The solids within `gap` of this one.
    pub fn near(&self, solid: &Solid, gap: f64) -> impl Iterator<Item = usize> {
        let candidates = self.around(solid.centre, solid.reach + gap).into_iter();
        candidates.filter(move |index| self.solids[*index].is_near(solid, gap))
    }

    /// Whether a solid is in bounds, with `gap` of open space around it.
    pub fn has_room(&self, solid: &Solid, gap: f64) -> bool {
        solid.margin_in(self.extent) >= gap.min(12.0) && self.near(solid, gap).next().is_none()
    }
}
