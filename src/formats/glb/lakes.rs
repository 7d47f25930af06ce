//! The surface of lakes and rivers, as a mesh.
//!
//! Each wet point is at the water's own height. Each dry point beside one is a *bank*, and takes the height of the water
//! next to it. So the surface runs on level into the ground, which cuts the shore. Both sides of every shore are vertices,
//! and the open water between shores is thinned as the ground is.

use glam::{IVec2, UVec2};

use super::patch::Patch;
use super::tin::{IndexedMesh, Surface, Tin};
use crate::base::{Fixed, Grid, Monitor, Result};

/// The weights that make thinning follow the water, and ignore the rest.
const WET: u8 = 1;
const DRY: u8 = 0;

/// The lakes and rivers of the whole land.
pub struct Lakes {
    /// The water's height at wet points and at banks. Other points' values mean nothing.
    levels: Grid,
    /// [`WET`] or [`DRY`] for each point.
    wetness: Vec<u8>,
}

impl Lakes {
    /// Finds the surface from the field `water` and the ground's heights. Water that is under the sea is left to the sea.
    pub fn new(depths: Grid, ground: &Grid, sea: Option<Fixed>) -> Self {
        let sea = sea.unwrap_or(Fixed::MIN).0;
        let mut lakes = Self { wetness: vec![DRY; depths.size.area()], levels: depths };
        let mut wet_points = Vec::new();
        for (index, word) in lakes.levels.words.iter_mut().enumerate() {
            let depth = word.cast_signed();
            let level = ground.signed()[index].saturating_add(depth);
            *word = level.cast_unsigned();
            if depth > 0 && level > sea {
                lakes.wetness[index] = WET;
                wet_points
                    .push(UVec2::new(index as u32 % ground.size.width, index as u32 / ground.size.width));
            }
        }
        for wet in wet_points {
            let banks = Vec::from_iter(lakes.neighbours(wet).filter(|at| !lakes.is_wet(*at)));
            for bank in banks {
                let levels = Vec::from_iter(lakes.levels_around(bank).map(i64::from));
                let mean = (levels.iter().sum::<i64>() / levels.len() as i64) as i32;
                // Where a stream falls past a lower bank, its edge comes down to that bank and does not hang in the air.
                let index = lakes.surface().index(bank);
                lakes.levels.words[index] = mean.min(ground.signed()[index].max(sea)).cast_unsigned();
            }
        }
        lakes
    }

    fn surface(&self) -> Surface<'_> {
        Surface { heights: &self.levels, weights: &self.wetness }
    }

    fn is_wet(&self, at: UVec2) -> bool {
        self.surface().weight(at) == WET
    }

    /// The points around one, which are eight except at the grid's border.
    fn neighbours(&self, at: UVec2) -> impl Iterator<Item = UVec2> + use<> {
        let sides = self.levels.size.sides();
        let steps = (-1..=1).flat_map(|y| (-1..=1).map(move |x| IVec2::new(x, y)));
        let around = steps.map(move |step| at.wrapping_add_signed(step));
        around.filter(move |there| *there != at && there.cmplt(sides).all())
    }

    fn raw_level(&self, at: UVec2) -> i32 {
        self.levels.signed()[self.surface().index(at)]
    }

    /// The heights of the water at the wet points around one, each as the integer inside a [`Fixed`].
    fn levels_around(&self, at: UVec2) -> impl Iterator<Item = i32> {
        self.neighbours(at).filter(|there| self.is_wet(*there)).map(|there| self.raw_level(there))
    }

    /// The triangles of a patch's water, which are within `tolerance` of its true height.
    pub async fn mesh(&self, patch: &Patch, tolerance: f64, monitor: &Monitor) -> Result<IndexedMesh> {
        let [first, last] = patch.corners;
        let mut fixed_points = Vec::new();
        for y in first.y..=last.y {
            for wet in (first.x..=last.x).map(|x| UVec2::new(x, y)).filter(|at| self.is_wet(*at)) {
                let banks = self.neighbours(wet).filter(|at| !self.is_wet(*at));
                let count_before = fixed_points.len();
                fixed_points.extend(banks);
                if fixed_points.len() > count_before || wet.cmpeq(first).any() || wet.cmpeq(last).any() {
                    fixed_points.push(wet);
                }
            }
        }
        fixed_points.retain(|at| at.cmpge(first).all() && at.cmple(last).all());
        fixed_points.sort_unstable_by_key(|at| (at.y, at.x));
        fixed_points.dedup();

        let mut tin = Tin::new(self.surface(), patch.corners, fixed_points);
        tin.refine(tolerance, usize::MAX, monitor).await?;
        // No triangle crosses the line of the banks, so those with a wet corner are the ones inside it.
        Ok(tin.indexed(|triangle| triangle.0.iter().any(|corner| self.is_wet(*corner))))
    }

    /// The height of a vertex of the water. A lake keeps its level, and a river follows its bed in the thinned `ground`.
    pub fn height(&self, at: UVec2, ground: &Tin) -> f64 {
        let level = self.raw_level(at);
        let is_flowing = self.levels_around(at).any(|other| other > level)
            && self.levels_around(at).any(|other| other < level);
        let mut height = Fixed(level).to_f64();
        if is_flowing {
            height += ground.height_at(at.as_dvec2()) - ground.surface.height(at);
        }
        height
    }
}
