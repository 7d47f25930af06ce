//! What a backend must do: the kernels' inputs, and the trait that the GPU and the CPU twins implement.

use std::borrow::Cow;

use crate::random::Key;
use crate::recipe::{Edges, Rule};
use crate::{Cells, Heights, Result, Size};

/// The height and cell layers, and the kernels that change them. A layer is allocated, as zeros, on first use.
pub(crate) trait Kernels: Send {
    fn reset(&mut self) -> Result<()>;
    fn random(&mut self, key: Key, min: i32, max: i32) -> Result<()>;
    fn fault(&mut self, lines: &[FaultLine]) -> Result<()>;
    fn smooth(&mut self, passes: u32) -> Result<()>;
    fn seed_cells(&mut self, key: Key, density: Density) -> Result<()>;
    fn life(&mut self, automaton: Automaton, generations: u32) -> Result<()>;
    /// Adds whole rows of cells from row `top` on, or erases them.
    fn stamp(&mut self, rows: &[u32], top: u32, erase: bool) -> Result<()>;
    /// Sets the heights to 1 on live cells and 0 elsewhere.
    fn mirror(&mut self) -> Result<()>;
    fn free_heights(&mut self);

    fn heights(&mut self) -> Result<Cow<'_, Heights>>;
    fn cells(&mut self) -> Result<Cow<'_, Cells>>;
    /// Looks over the cells. After `life` of at most two generations, it compares them with what they were before.
    fn watch(&mut self) -> Result<Watch>;
    /// Reduces the layers that exist.
    fn measure(&mut self) -> Result<Measures>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Measures {
    pub population: u64,
    /// Raw lowest and highest height.
    pub range: [i32; 2],
    /// Whether any step so far left the range of heights.
    pub saturated: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch {
    /// The fewest cells between a live one and the border.
    pub margin: u32,
    pub differs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Automaton {
    pub rule: Rule,
    pub edges: Edges,
}

impl Default for Automaton {
    fn default() -> Self {
        Self { rule: Rule::LIFE, edges: Edges::Wrap }
    }
}

/// A chance in units of 2^-24.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Density(pub u32);

impl Density {
    pub const BITS: u32 = 24;

    pub fn new(chance: f64) -> Self {
        Self((chance * f64::from(1 << Self::BITS)).round() as u32)
    }
}

/// A fault in the form that both backends scan. With `side = origin + per_row * y - per_column * x`, the
/// cross product at a point, `lift` is added where `side > 0` and subtracted elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct FaultLine {
    pub origin: i32,
    pub per_row: i32,
    /// Never negative, so each row is raised up to some column and lowered from there on.
    pub per_column: i32,
    pub lift: i32,
}

impl FaultLine {
    /// The faults of one step. Each has dice of its own, so a redraw on a small grid moves no other.
    pub fn draw(key: Key, size: Size, count: u32, initial: i32, last: i32) -> Vec<Self> {
        let line = |index: u32| {
            let mut dice = key.child(index).dice();
            let mut point = || [dice.below(size.width) as i32, dice.below(size.height) as i32];
            let from = point();
            let to = std::iter::repeat_with(point).find(|to| *to != from).expect("endless");
            let change = (i64::from(last) - i64::from(initial)) * i64::from(index);
            let rounded = (2 * change + i64::from(count)).div_euclid(2 * i64::from(count));
            Self::through(from, to, (i64::from(initial) + rounded) as i32)
        };
        (0..count).map(line).collect()
    }

    pub fn through([x, y]: [i32; 2], to: [i32; 2], lift: i32) -> Self {
        let (dx, dy) = (to[0] - x, to[1] - y);
        let origin = dy * x - dx * y;
        if dy >= 0 {
            Self { origin, per_row: dx, per_column: dy, lift }
        } else {
            // Over integers, `side > 0` is the opposite of `1 - side > 0`.
            Self { origin: 1 - origin, per_row: -dx, per_column: -dy, lift: -lift }
        }
    }

    /// Whether the lines' sum can need more than 32 bits.
    pub fn sum_is_wide(lines: &[Self]) -> bool {
        lines.iter().map(|line| u64::from(line.lift.unsigned_abs())).sum::<u64>() > i32::MAX as u64
    }
}

/// Splits `total` steps into runs of at most `most`, each with the number done before it.
pub(crate) fn runs(total: u32, most: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..total).step_by(most as usize).map(move |done| (done, most.min(total - done)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_moves_each_point_by_the_sign_of_the_cross_product() {
        let points = || (0..5).flat_map(|x| (0..4).map(move |y| [x, y]));
        for (from, to) in points().flat_map(|a| points().map(move |b| (a, b))).filter(|(a, b)| a != b) {
            let line = FaultLine::through(from, to, 7);
            for [x, y] in points() {
                let cross = (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
                let side = line.origin + line.per_row * y - line.per_column * x;
                assert_eq!(if side > 0 { line.lift } else { -line.lift }, if cross > 0 { 7 } else { -7 });
            }
        }
    }

    #[test]
    fn lifts_run_from_initial_towards_final() {
        let lines = FaultLine::draw(Key::new(1, "fault", 0), Size::default(), 4, 1000, 200);
        assert_eq!(lines.iter().map(|line| line.lift.abs()).collect::<Vec<_>>(), [1000, 800, 600, 400]);
    }
}
