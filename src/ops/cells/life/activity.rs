//! Whether Life is better run in tiles or on the whole grid. The choice changes speed, never results.

use rayon::prelude::*;

use crate::automata::Board;
use crate::compute::Reduction;
use crate::compute::gpu::Shape;
use crate::ops::prelude::*;

/// How many squares of the whole grid take as long as one tile.
const TILE_COST: usize = 4;
/// The tiles that a square's change wakes, doubled so that a pattern does not go to and fro.
const WOKEN: usize = 5;

/// Past this many awake tiles, the whole grid is faster.
pub fn most_awake(size: Size, backend: &Backend) -> usize {
    // What could be stepped while the host waits for a round's reports.
    let waiting = backend.gpu().map_or(0, |gpu| if gpu.is_software() { 200 } else { 50_000 });
    (size.area() / 1024 / TILE_COST).saturating_sub(waiting)
}

/// Both counts are of squares of 32 by 32 cells.
pub fn is_worth_tiles(changing: usize, occupied: usize, size: Size, backend: &Backend) -> bool {
    WOKEN * changing < most_awake(size, backend) && 2 * occupied < Board::capacity(backend)
}

/// A census costs about three generations, so they grow rarer as a run goes on.
pub fn generations_to_census([done, counted]: [u64; 2]) -> u32 {
    (counted + (counted / 2).clamp(64, 4096)).saturating_sub(done).max(1) as u32
}

uniform! {
    /// The squares that differ between two fields, and those that are not empty in the first.
    pub struct Census;
}

impl Kernel for Census {
    const SHADER: Shader = shader!("automata/census");
    const ENTRY: &str = "census";
    const STRIPS: Strips = Strips {
        software: Shape { workgroup: 64, strip_rows: 32, fused: 1 },
        hardware: Shape { workgroup: 256, strip_rows: 32, fused: 1 },
        ..Strips::of(1)
    };

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [after, before, ..] = job.inputs;
        let pitch = after.size.words_per_row();
        let bands = after.words.par_chunks(32 * pitch).zip(before.words.par_chunks(32 * pitch));
        let counts = bands
            .with_min_len(cpu::WORDS_PER_TASK.div_ceil(32 * pitch))
            .map(|(after, before)| vectorised!(_ => count(after, before, pitch)));
        let totals = counts.reduce(|| [0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        job.result.words[..2].copy_from_slice(&totals);
        Ok(())
    }
}

#[inline(always)]
fn count(after: &[i32], before: &[i32], pitch: usize) -> [u32; 2] {
    let mut changed = vec![0; pitch];
    let mut live = vec![0; pitch];
    for (after, before) in after.chunks_exact(pitch).zip(before.chunks_exact(pitch)) {
        for column in 0..pitch {
            changed[column] |= after[column] ^ before[column];
            live[column] |= after[column];
        }
    }
    [changed, live].map(|squares| squares.iter().filter(|bits| **bits != 0).count() as u32)
}

impl Reduction for Census {
    type Value = [usize; 2];

    fn value([changed, occupied, ..]: [u32; 4]) -> [usize; 2] {
        [changed as usize, occupied as usize]
    }
}
