//! Value noise, which is cheap and smooth. Each whole position has four random bytes, and they are blended between
//! those positions. Positions have 8 bits of fraction. This gives the same values as `wgsl/common/lattice.wgsl`.

use glam::IVec4;

use crate::base::Key;

/// The noise along one row. It holds the values at each whole `x`, already blended from north to south.
pub struct Lattice(Vec<IVec4>);

/// 256 times the blend of `a` and `b`, by a smoothstep of the fraction of `position`.
#[inline(always)]
fn blend(a: IVec4, b: IVec4, position: u32) -> IVec4 {
    let t = (position & 255) as i32;
    let eased = (t * t * (768 - 2 * t)) >> 16;
    a * (256 - eased) + b * eased
}

impl Lattice {
    /// The noise along the row at position `y`, for positions from 0 to `last_x`.
    pub fn row(key: Key, y: u32, last_x: u32) -> Self {
        let bytes = |x, y| IVec4::from(key.hash(x, y, 0).to_le_bytes().map(i32::from));
        Self((0..=(last_x >> 8) + 1).map(|x| blend(bytes(x, y >> 8), bytes(x, (y >> 8) + 1), y)).collect())
    }

    /// Four independent values, each from -128 to 127, at position `x`.
    #[inline(always)]
    pub fn at(&self, x: u32) -> IVec4 {
        let west = x as usize >> 8;
        (blend(self.0[west], self.0[west + 1], x) >> 16i32) - 128
    }
}
