//! Reading a field between its points. Twin of `wgsl/common/sampling.wgsl`.

use glam::IVec2;

use super::{Input, WHOLE, lerp};

/// How far a Catmull-Rom curve lies under the straight line between the middle two values.
/// Those are the `first` and `first + 1` of `last + 1` values, and the curve runs straight at the ends.
pub fn sag(values: [i32; 4], [first, last]: [i32; 2], share: u32) -> i32 {
    // In eighths, so that it fits.
    let bend = |at: usize| (values[at] >> 3) - 2 * (values[at + 1] >> 3) + (values[at + 2] >> 3);
    let bends = [if first > 0 { bend(0) } else { 0 }, if first + 1 < last { bend(1) } else { 0 }];
    lerp(0, lerp(bends[0], bends[1], share), (share * (WHOLE - share)) >> 14)
}

/// That curve at a position in fixed point, held between the nearest two values so that a mask stays in 0 to 1.
pub fn bounded_cubic(value: impl Fn(i32) -> i32, position: i32, last: i32) -> i32 {
    let first = position >> 16;
    let share = position as u32 % WHOLE;
    let values @ [_, a, b, _] = [-1, 0, 1, 2].map(|step| value(first + step));
    lerp(a, b, share).saturating_sub(sag(values, [first, last], share)).clamp(a.min(b), a.max(b))
}

impl Input<'_> {
    /// By [`bounded_cubic`], at a position in fixed point that lies on the field.
    pub fn sample(&self, position: IVec2) -> i32 {
        let across = |y| bounded_cubic(|x| self.at(IVec2::new(x, y)), position.x, self.last().x);
        bounded_cubic(across, position.y, self.last().y)
    }
}
