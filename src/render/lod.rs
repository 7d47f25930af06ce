//! The numbers of the ground's levels of detail (LOD), which the passes and the shader must agree on.
//!
//! The ground is drawn as square *patches*, which all have the same triangles. A patch of level n has a vertex every
//! 2^n cells. It gives way to the next coarser level at a distance from the eye that is called its *range*.

use crate::compute::wgsl_constant;

/// The quads along a side of a whole patch.
pub const PATCH_QUADS: u32 = wgsl_constant!("render/terrain", PATCH_QUADS) as u32;

/// The shortest range, in a patch's own sides, at which levels meet with no crack. A child reaches to (range / 2 + √2)
/// of its parent's sides, and the parent must not start to morph there. With the shader's `MORPH_START` of 0.76, that
/// needs a range of 5.5.
pub const MIN_RANGE: f32 = 6.0;

/// The longest range, in a patch's own sides. It bounds the number of patches in a very large picture.
pub const MAX_RANGE: f32 = 32.0;
