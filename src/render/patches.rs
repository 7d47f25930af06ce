//! Choosing the instances of the one static patch that draw the ground (CDLOD).

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

/// Quads along a patch's side, as in `terrain.wgsl`.
pub const QUADS: u32 = 32;
/// A child reaches to (range / 2 + √2) of its parent's sides, and the parent must not morph there:
/// at the shader's 0.76 of the range, that needs a range of 5.5.
pub const MIN_RANGE: f32 = 6.0;

/// The corner's x and y, the level, and for a wall its side. A patch of level n has a vertex every 2^n cells.
pub type Patch = [u32; 4];

/// The patch's triangles, row by row, so that its first row can draw a wall.
pub fn indices() -> Vec<u16> {
    let row = QUADS as u16 + 1;
    let corners = (0..QUADS as u16).flat_map(|y| (0..QUADS as u16).map(move |x| y * row + x));
    corners.flat_map(|at| [at, at + row, at + row + 1, at, at + row + 1, at + 1]).collect()
}

pub struct Selection {
    /// The grid's south-east point.
    pub last: UVec2,
    pub clip_from_world: Mat4,
    /// Bounds on the height of all that is drawn, if they are known.
    pub heights: Option<[f32; 2]>,
    pub eye: Vec2,
    pub lift: f32,
    /// A patch is kept until it is this many of its sides away. 0 never splits one.
    pub range: f32,
}

impl Selection {
    /// Adds the visible patches that cover one square of the quadtree.
    pub fn cover(&self, corner: UVec2, level: u32, patches: &mut Vec<Patch>) {
        let side = QUADS << level;
        let [low, high] = [corner, (corner + side).min(self.last)].map(|point| point.as_vec2());
        if corner.cmpge(self.last).any() || !self.may_show(low - 0.5, high + 0.5) {
            return;
        }
        let away = (self.eye.clamp(low, high) - self.eye).extend(self.lift).length();
        if level == 0 || away >= self.range * (side / 2) as f32 {
            patches.push([corner.x, corner.y, level, 0]);
            return;
        }
        for child in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            self.cover(corner + child * (side / 2), level - 1, patches);
        }
    }

    /// The walls under those of a patch's sides that lie on the grid's border.
    pub fn walls(&self, [x, y, level, _]: Patch) -> impl Iterator<Item = Patch> + use<> {
        let side = QUADS << level;
        let on_border = [x == 0, x + side >= self.last.x, y == 0, y + side >= self.last.y];
        (0..4).filter(move |&wall| on_border[wall as usize]).map(move |wall| [x, y, level, wall])
    }

    fn may_show(&self, low: Vec2, high: Vec2) -> bool {
        let Some([bottom, top]) = self.heights else { return true };
        let low = Vec3::new(low.x, bottom, low.y);
        let high = Vec3::new(high.x, top, high.y);
        let [x, y, w] = [0, 1, 3].map(|row| self.clip_from_world.row(row));
        let reaches = |plane: Vec4| {
            plane.dot(Vec3::select(plane.truncate().cmpge(Vec3::ZERO), high, low).extend(1.0)) >= 0.0
        };
        [w + x, w - x, w + y, w - y].into_iter().all(reaches)
    }
}
