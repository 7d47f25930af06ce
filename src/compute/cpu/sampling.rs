//! Reading a field between its points, by bicubic interpolation. This gives the same values as
//! `wgsl/common/sampling.wgsl`.

use glam::IVec2;

use super::{Input, WHOLE, lerp};

/// How far a Catmull-Rom curve through four values lies under the straight line between the middle two, at a
/// `fraction` (from 0 to [`WHOLE`]) of the way between them.
///
/// The middle two have the indices `first` and `first + 1` in a line whose last index is `last`. The curve has no
/// bend at either end of that line.
pub fn sag(values: [i32; 4], [first, last]: [i32; 2], fraction: u32) -> i32 {
    // A bend is a second difference. It is divided by 8, so that it cannot overflow.
    let bend = |at: usize| (values[at] >> 3) - 2 * (values[at + 1] >> 3) + (values[at + 2] >> 3);
    let bends = [if first > 0 { bend(0) } else { 0 }, if first + 1 < last { bend(1) } else { 0 }];
    lerp(0, lerp(bends[0], bends[1], fraction), (fraction * (WHOLE - fraction)) >> 14)
}

/// The Catmull-Rom curve through `value(0)` to `value(last)`, at a position in fixed point. It is clamped between the
/// two nearest values, so that a mask stays within 0 to 1.
pub fn bounded_cubic(value: impl Fn(i32) -> i32, position: i32, last: i32) -> i32 {
    let first = position >> 16;
    let fraction = position as u32 % WHOLE;
    let values @ [_, a, b, _] = [-1, 0, 1, 2].map(|step| value(first + step));
    lerp(a, b, fraction).saturating_sub(sag(values, [first, last], fraction)).clamp(a.min(b), a.max(b))
}

impl Input<'_> {
    /// The value at a position in fixed point that lies on the field, by [`bounded_cubic`] along both axes.
    pub fn sample(&self, position: IVec2) -> i32 {
        let across = |y| bounded_cubic(|x| self.at(IVec2::new(x, y)), position.x, self.last().x);
        bounded_cubic(across, position.y, self.last().y)
    }
}
