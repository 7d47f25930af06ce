//! Filling the points that a file lacks. Only exactly rounded operations are used, in a fixed order.

use crate::base::{Size, choice};

choice! {
    #[non_exhaustive]
    pub enum Fill { Inward = "inward", Smooth = "smooth" }
}

/// Each cycle leaves about a third of the error, and each level of one relaxes this often, down and up.
const CYCLES: u32 = 16;
const SWEEPS: u32 = 3;

fn beside(size: Size, at: u32) -> impl Iterator<Item = usize> {
    let x = at % size.width;
    let sides = [
        (x > 0, at.wrapping_sub(1)),
        (x + 1 < size.width, at + 1),
        (at >= size.width, at.wrapping_sub(size.width)),
        (((at + size.width) as usize) < size.area(), at + size.width),
    ];
    sides.into_iter().filter_map(|(exists, other)| exists.then_some(other as usize))
}

/// Gives the number of voids. Some point must be known.
pub fn fill(values: &mut [f32], size: Size, fill: Fill) -> usize {
    let voids = Vec::from_iter((0..size.area() as u32).filter(|at| !values[*at as usize].is_finite()));
    let count = voids.len();
    close_inward(values, size, &voids);
    if fill == Fill::Smooth {
        let first = Level { size, voids };
        let levels = Vec::from_iter(std::iter::successors(Some(first), Level::coarser));
        (0..CYCLES).for_each(|_| cycle(&levels, values, &[]));
    }
    count
}

/// Closes each void from its rim inwards, with the mean of the neighbours that are known.
fn close_inward(values: &mut [f32], size: Size, voids: &[u32]) {
    let mut rim = Vec::from_iter(
        voids.iter().copied().filter(|at| beside(size, *at).any(|other| values[other].is_finite())),
    );
    while !rim.is_empty() {
        let mean = |at: &u32| {
            let known =
                beside(size, *at).map(|other| f64::from(values[other])).filter(|value| value.is_finite());
            let (sum, known) = known.fold((0.0, 0.0), |(sum, known), value| (sum + value, known + 1.0));
            (sum / known) as f32
        };
        let means = Vec::from_iter(rim.iter().map(mean));
        means.into_iter().zip(&rim).for_each(|(mean, at)| values[*at as usize] = mean);
        let next = rim.into_iter().flat_map(|at| beside(size, at)).filter(|at| !values[*at].is_finite());
        rim = next.map(|at| at as u32).collect();
        rim.sort_unstable();
        rim.dedup();
    }
}

/// The voids at one scale.
struct Level {
    size: Size,
    voids: Vec<u32>,
}

impl Level {
    fn halved(&self) -> Size {
        Size { width: self.size.width.div_ceil(2), height: self.size.height.div_ceil(2) }
    }

    fn parent(&self, at: u32) -> usize {
        (at / self.size.width / 2 * self.halved().width + at % self.size.width / 2) as usize
    }

    /// A point of it is a void if all that it covers are.
    fn coarser(&self) -> Option<Self> {
        let size = self.halved();
        let mut counts = vec![0u8; size.area()];
        self.voids.iter().for_each(|at| counts[self.parent(*at)] += 1);
        let covered = |at: u32| {
            (self.size.width - at % size.width * 2).min(2) * (self.size.height - at / size.width * 2).min(2)
        };
        let voids = Vec::from_iter(
            (0..size.area() as u32).filter(|at| u32::from(counts[*at as usize]) == covered(*at)),
        );
        (!voids.is_empty()).then_some(Self { size, voids })
    }

    /// How far a point is pulled by its load and its neighbours, and their number.
    fn pull(&self, values: &[f32], loads: &[f32], at: u32) -> (f64, f64) {
        let own = f64::from(values[at as usize]);
        let load = loads.get(at as usize).map_or(0.0, |load| f64::from(*load));
        beside(self.size, at)
            .fold((load, 0.0), |(pull, count), other| (pull + f64::from(values[other]) - own, count + 1.0))
    }

    fn relax(&self, values: &mut [f32], loads: &[f32]) {
        for at in (0..SWEEPS).flat_map(|_| &self.voids) {
            let (pull, count) = self.pull(values, loads, *at);
            values[*at as usize] += (pull / count) as f32;
        }
    }
}

/// A multigrid cycle towards the membrane that is stretched over each void: every point the mean of its neighbours.
fn cycle(levels: &[Level], values: &mut [f32], loads: &[f32]) {
    let level = &levels[0];
    level.relax(values, loads);
    if let Some(Level { size, .. }) = levels.get(1) {
        let mut coarse_loads = vec![0.0; size.area()];
        for at in &level.voids {
            coarse_loads[level.parent(*at)] += level.pull(values, loads, *at).0 as f32;
        }
        let mut change = vec![0.0; size.area()];
        cycle(&levels[1..], &mut change, &coarse_loads);
        // A point lies a quarter of the way from its parent to the next.
        let nearest = |at: u32, side: u32| {
            [(at / 2, 0.75), ((at + at % 2 * 2).saturating_sub(1) / 2, 0.25)]
                .map(|(at, weight)| (at.min(side - 1), weight))
        };
        for at in &level.voids {
            for (y, down) in nearest(at / level.size.width, size.height) {
                for (x, across) in nearest(at % level.size.width, size.width) {
                    values[*at as usize] += across * down * change[(y * size.width + x) as usize];
                }
            }
        }
    }
    level.relax(values, loads);
}
