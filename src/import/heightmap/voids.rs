//! Filling voids, the points for which a file has no height.
//!
//! Each void is first closed from its rim inwards: a point beside known ones takes their mean, and is then
//! known itself. That leaves a cliff where the rims from opposite sides meet.
//!
//! [`Fill::Smooth`] then relaxes the filled points towards a membrane stretched over the rim, in which every
//! point is the mean of its four neighbours. This is Laplace's equation, and it is solved by multigrid
//! V-cycles. A cycle smooths the points with Gauss-Seidel sweeps, passes what is left of the error (the
//! *residual*) to a grid of half the size, solves for a correction there in the same way, adds that back, and
//! smooths again.
//!
//! Only exactly rounded operations are used, in a fixed order, so the result is the same on every machine.

use crate::base::{Size, choice};

choice! {
    /// How voids are filled: by growing their rims inwards, or with a smooth surface that spans them.
    #[non_exhaustive]
    pub enum Fill { Inward = "inward", Smooth = "smooth" }
}

/// The number of multigrid cycles. Each leaves about a third of the error that it starts with.
const CYCLES: u32 = 16;
/// The number of smoothing sweeps that a cycle makes on each level, both before and after its coarse correction.
const SWEEPS: u32 = 3;

/// The indices of the points to the west, east, north and south of a point, where those are in the grid.
fn neighbours(size: Size, index: u32) -> impl Iterator<Item = usize> {
    let x = index % size.width;
    let sides = [
        (x > 0, index.wrapping_sub(1)),
        (x + 1 < size.width, index + 1),
        (index >= size.width, index.wrapping_sub(size.width)),
        (((index + size.width) as usize) < size.area(), index + size.width),
    ];
    sides.into_iter().filter_map(|(exists, other)| exists.then_some(other as usize))
}

/// Fills every value that is not finite, and returns how many there were. At least one value must be finite.
pub fn fill(values: &mut [f32], size: Size, fill: Fill) -> usize {
    let voids = Vec::from_iter((0..size.area() as u32).filter(|index| !values[*index as usize].is_finite()));
    let count = voids.len();
    close_inward(values, size, &voids);
    if fill == Fill::Smooth {
        let first = Level { size, voids };
        let levels = Vec::from_iter(std::iter::successors(Some(first), Level::coarser));
        for _ in 0..CYCLES {
            cycle(&levels, values, &[]);
        }
    }
    count
}

/// The mean of those of a point's neighbours that are not voids.
fn mean_of_known_neighbours(values: &[f32], size: Size, index: u32) -> f32 {
    let mut sum = 0.0;
    let mut count = 0.0;
    for other in neighbours(size, index) {
        if values[other].is_finite() {
            sum += f64::from(values[other]);
            count += 1.0;
        }
    }
    (sum / count) as f32
}

/// Closes each void from its rim inwards, with the mean of the neighbours that are known.
fn close_inward(values: &mut [f32], size: Size, voids: &[u32]) {
    let mut rim = Vec::from_iter(
        voids.iter().copied().filter(|index| neighbours(size, *index).any(|other| values[other].is_finite())),
    );
    while !rim.is_empty() {
        // All the means are taken before any is stored, so that no point of the rim sees another.
        let means = Vec::from_iter(rim.iter().map(|index| mean_of_known_neighbours(values, size, *index)));
        for (mean, index) in means.into_iter().zip(&rim) {
            values[*index as usize] = mean;
        }
        let next = rim
            .into_iter()
            .flat_map(|index| neighbours(size, index))
            .filter(|index| !values[*index].is_finite());
        rim = next.map(|index| index as u32).collect();
        rim.sort_unstable();
        rim.dedup();
    }
}

/// One grid of the multigrid hierarchy. The first is the heightmap, and each later one has half the sides.
struct Level {
    size: Size,
    /// The indices of the points whose values are unknown, in order.
    voids: Vec<u32>,
}

impl Level {
    /// The size of the next level.
    fn coarser_size(&self) -> Size {
        Size { width: self.size.width.div_ceil(2), height: self.size.height.div_ceil(2) }
    }

    /// The index of the next level's point that covers a point of this one.
    fn parent(&self, index: u32) -> usize {
        (index / self.size.width / 2 * self.coarser_size().width + index % self.size.width / 2) as usize
    }

    /// The next level, in which a point is a void if all the points that it covers are. `None` if it has no
    /// voids.
    fn coarser(&self) -> Option<Self> {
        let size = self.coarser_size();
        let mut void_counts = vec![0u8; size.area()];
        for index in &self.voids {
            void_counts[self.parent(*index)] += 1;
        }
        // The number of fine points under a coarse one, which is less than four at an odd edge.
        let covered = |index: u32| {
            (self.size.width - index % size.width * 2).min(2)
                * (self.size.height - index / size.width * 2).min(2)
        };
        let voids = Vec::from_iter(
            (0..size.area() as u32)
                .filter(|index| u32::from(void_counts[*index as usize]) == covered(*index)),
        );
        (!voids.is_empty()).then_some(Self { size, voids })
    }

    /// The residual at a point, and the number of its neighbours. The residual is the point's source term plus the
    /// amount by which each neighbour is above it, and is 0 once the equation is solved.
    fn residual(&self, values: &[f32], sources: &[f32], index: u32) -> (f64, f64) {
        let own = f64::from(values[index as usize]);
        let source = sources.get(index as usize).map_or(0.0, |source| f64::from(*source));
        neighbours(self.size, index)
            .fold((source, 0.0), |(sum, count), other| (sum + f64::from(values[other]) - own, count + 1.0))
    }

    /// Sweeps over the voids [`SWEEPS`] times, setting each to the value that makes its residual 0.
    fn relax(&self, values: &mut [f32], sources: &[f32]) {
        for index in (0..SWEEPS).flat_map(|_| &self.voids) {
            let (residual, count) = self.residual(values, sources, *index);
            values[*index as usize] += (residual / count) as f32;
        }
    }
}

/// Makes one V-cycle on the first of `levels`, whose points are `values`. `sources` holds the equation's source
/// term at each point: the finer level's residuals, or nothing for the heightmap itself.
fn cycle(levels: &[Level], values: &mut [f32], sources: &[f32]) {
    let level = &levels[0];
    level.relax(values, sources);
    if let Some(Level { size, .. }) = levels.get(1) {
        let mut coarse_sources = vec![0.0; size.area()];
        for index in &level.voids {
            coarse_sources[level.parent(*index)] += level.residual(values, sources, *index).0 as f32;
        }
        let mut correction = vec![0.0; size.area()];
        cycle(&levels[1..], &mut correction, &coarse_sources);
        // The correction is interpolated bilinearly.
        for index in &level.voids {
            for (y, down) in nearest_coarse_points(index / level.size.width, size.height) {
                for (x, across) in nearest_coarse_points(index % level.size.width, size.width) {
                    values[*index as usize] += across * down * correction[(y * size.width + x) as usize];
                }
            }
        }
    }
    level.relax(values, sources);
}

/// Along one axis, the two coarse points that are nearest to the fine point at `coordinate`, each with its weight.
/// A fine point lies a quarter of the way from its parent to the next. The coarse grid has `side` points.
fn nearest_coarse_points(coordinate: u32, side: u32) -> [(u32, f32); 2] {
    let parent = coordinate / 2;
    let next = if coordinate % 2 == 1 { parent + 1 } else { parent.saturating_sub(1) };
    [(parent.min(side - 1), 0.75), (next.min(side - 1), 0.25)]
}
