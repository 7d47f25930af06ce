//! A spatial index of a level's solids, which finds what lies near a place without looking at all of them.
//!
//! The field is divided into a uniform grid of square *buckets*. Each solid is listed in every bucket that its
//! bounding square touches.

use glam::{DVec2, UVec2};

use super::Level;
use super::geometry::Solid;

/// The shortest side of a bucket, in units, which is about the radius of a large asteroid.
const MIN_BUCKET_SIDE: f64 = 160.0;
/// The most buckets along a side of the field. A vast level gets larger buckets, which bounds the memory.
const MAX_BUCKETS_ACROSS: f64 = 400.0;
/// The most open space, in units, that a solid needs between itself and the border, whatever gap it keeps from others.
const MAX_BORDER_GAP: f64 = 12.0;

/// Solids in a field, indexed by place.
pub struct Space {
    /// The solids, in the order in which they were added.
    pub solids: Vec<Solid>,
    /// The field's width and height, in units.
    pub extent: DVec2,
    /// The side of a bucket, in units.
    bucket_side: f64,
    /// The numbers of columns and rows of buckets.
    counts: UVec2,
    /// The indices of the solids in each bucket, in rows from the north. A solid that has moved may also still be
    /// listed where it was.
    buckets: Vec<Vec<u32>>,
}

impl Space {
    /// A field of this width and height, with nothing in it.
    pub fn empty(extent: DVec2) -> Self {
        let bucket_side = (extent.max_element() / MAX_BUCKETS_ACROSS).max(MIN_BUCKET_SIDE);
        let counts = (extent / bucket_side).as_uvec2() + 1;
        let buckets = vec![Vec::new(); counts.element_product() as usize];
        Self { solids: Vec::new(), extent, bucket_side, counts, buckets }
    }

    /// The space of a level. Its solids are the level's asteroids, then its debris, and then its entities.
    pub fn of(level: &Level) -> Self {
        let mut space = Self::empty(level.extent());
        let debris = level.debris.iter().map(|debris| Solid::disc(debris.position, debris.radius));
        let entities = level.entities.iter().map(|entity| Solid::disc(entity.position, entity.radius));
        for solid in level.asteroids.iter().map(Solid::of).chain(debris).chain(entities) {
            space.push(solid);
        }
        space
    }

    /// The indices of the buckets that the square around a circle touches.
    fn buckets_around(&self, centre: DVec2, reach: f64) -> impl Iterator<Item = usize> + use<> {
        let [low, high] = [centre - reach, centre + reach]
            .map(|point| (point / self.bucket_side).as_uvec2().min(self.counts - 1));
        let columns = self.counts.x;
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * columns + x) as usize))
    }

    /// Lists a solid's index in each bucket that it touches.
    fn list_in_buckets(&mut self, index: usize, solid: &Solid) {
        for bucket in self.buckets_around(solid.centre, solid.reach) {
            if !self.buckets[bucket].contains(&(index as u32)) {
                self.buckets[bucket].push(index as u32);
            }
        }
    }

    /// Adds a solid after the others.
    pub fn push(&mut self, solid: Solid) {
        self.list_in_buckets(self.solids.len(), &solid);
        self.solids.push(solid);
    }

    /// Replaces a solid that has moved or changed its shape.
    pub fn replace(&mut self, index: usize, solid: Solid) {
        self.list_in_buckets(index, &solid);
        self.solids[index] = solid;
    }

    /// The indices, in order, of the solids whose bounding circles come within `reach` of a point.
    pub fn around(&self, centre: DVec2, reach: f64) -> Vec<usize> {
        let listed = self.buckets_around(centre, reach).flat_map(|bucket| &self.buckets[bucket]);
        let mut indices = Vec::from_iter(listed.map(|index| *index as usize));
        indices
            .retain(|index| self.solids[*index].centre.distance(centre) < reach + self.solids[*index].reach);
        indices.sort_unstable();
        indices.dedup();
        indices
    }

    /// The indices, in order, of the solids whose outlines come within `gap` of this one's.
    pub fn near(&self, solid: &Solid, gap: f64) -> impl Iterator<Item = usize> {
        let candidates = self.around(solid.centre, solid.reach + gap).into_iter();
        candidates.filter(move |index| self.solids[*index].is_near(solid, gap))
    }

    /// Whether a solid comes within `gap` of any of these.
    pub fn has_any_near(&self, solid: &Solid, gap: f64) -> bool {
        !self.solids.is_empty() && self.near(solid, gap).next().is_some()
    }

    /// Whether a solid is in bounds, with `gap` of open space around it.
    pub fn has_room(&self, solid: &Solid, gap: f64) -> bool {
        solid.margin_in(self.extent) >= gap.min(MAX_BORDER_GAP) && !self.has_any_near(solid, gap)
    }
}
