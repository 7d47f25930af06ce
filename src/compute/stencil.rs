//! Taking several passes of a stencil in one dispatch, by overlapped tiles. The shader's side is
//! `wgsl/common/stencil.wgsl`.
//!
//! In a pass of a stencil, each point is worked out from the 3 by 3 points around it. A workgroup loads a *tile* into
//! its own memory: the square that it *keeps*, and a rim of one point for each pass. Its neighbours work out the points
//! of that rim too, so more passes mean fewer dispatches but more repeated work.
//!
//! # Choosing the tiles
//!
//! The sizes here are reckoned, and have not been measured. The reckoning is for an H100, which has 132
//! multiprocessors, and for a pass of about 500 instructions a point, as erosion's are. A dispatch and its barrier cost
//! about 4 µs, and a multiprocessor takes about 1 µs over 256 points. These are the times of one pass:
//!
//! | grid | a dispatch for each pass | side kept | passes in a dispatch | in tiles |
//! |---|---|---|---|---|
//! | 129² | 4.5 µs | 12 | 6 | 1.8 µs |
//! | 257² | 6.0 µs | 24 | 4 | 3.9 µs |
//! | 513² | 11.8 µs | 24 | 2 | 11.8 µs |
//! | 2049² | 128 µs | 24 | 2 | 137 µs |
//!
//! - On the two small grids, those sides make 121 tiles, which is about one for each multiprocessor. A single
//!   workgroup could take every pass in one dispatch, but would need 65 µs for each pass over 129².
//! - The best number of passes falls about as the grid's side grows.
//! - On a large grid, two passes repeat 9% of the arithmetic. In return they halve the traffic to memory, which the
//!   table leaves out, and which takes nearly as long as the arithmetic on a smaller card.

use super::gpu::{GpuGrid, Job, Shape, Sharing};

/// A grid is small if it has no more points than a square of this side. Up to here, small tiles fill a card better.
const SMALL_SIDE: u32 = 200;
/// The side of the square that a tile keeps, on a grid that is not small.
const LARGE_KEPT: u32 = 24;
/// The passes that a tile takes on the largest grids.
const FEWEST_PASSES: u32 = 2;

/// How one grid is cut into tiles.
#[derive(Clone, Copy)]
pub struct Tiling {
    /// The side, in points, of the square that a tile keeps.
    kept: u32,
    /// The most passes in a dispatch.
    pub passes: u32,
}

impl Tiling {
    /// The tiles for a grid, or `None` if each pass should be a plain dispatch of its own. `tile_side` is the shader's
    /// `TILE_SIDE`. The shape's `strip_rows` and `fused` are the side kept and the passes on a small grid.
    pub fn of(shape: Shape, grid: &GpuGrid, tile_side: u32) -> Option<Self> {
        if shape.sharing == Sharing::Nothing {
            return None;
        }
        let side = grid.size.area().isqrt() as u32;
        let (kept, wanted) = if side <= SMALL_SIDE {
            (shape.strip_rows, shape.fused)
        } else {
            (LARGE_KEPT, (shape.fused * SMALL_SIDE / side).max(FEWEST_PASSES))
        };
        let mut passes = wanted.min((tile_side - kept) / 2);
        if !grid.fits_one_binding() {
            // The rim above and below a band takes at most half of the rows that can be bound.
            passes = passes.min(grid.window_rows(0).ok()? / 4);
        }
        let row_fits_dispatch =
            grid.size.width.div_ceil(kept) <= grid.gpu.limits.max_compute_workgroups_per_dimension;
        (passes >= FEWEST_PASSES && row_fits_dispatch).then_some(Self { kept, passes })
    }

    /// The job, changed to give each tile a workgroup. Its halo must be the number of passes that it takes.
    pub fn apply(self, mut job: Job) -> Job {
        job.shape.strip_rows = self.kept;
        job.columns = job.size.width.div_ceil(self.kept) * job.shape.workgroup;
        job.entry("tiles")
    }
}
