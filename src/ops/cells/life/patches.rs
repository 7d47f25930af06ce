//! Laying out the patches in which a hardware GPU runs Life. `wgsl/ops/life_patches.wgsl` explains patches, lanes and slots.

use std::ops::Range;

use crate::base::{Result, batches};
use crate::compute::gpu::{Command, Job};
use crate::compute::{Shader, Uniform, shader, uniform, wgsl_constant};

const SHADER: Shader = shader!("ops/life_patches");
/// The number of lanes from a patch's top to its bottom.
const LANES_DOWN: u32 = wgsl_constant!("ops/life_patches", LANES_DOWN) as u32;
/// A lane holds its rows in groups of this many.
const GROUP_ROWS: u32 = 4;
/// The number of invocations that gives each multiprocessor of a large card a workgroup. On a grid that has fewer, each
/// lane takes fewer rows: the halos then repeat more work, but more of the card shares it.
const ENOUGH_INVOCATIONS: u32 = 1 << 15;

uniform! {
    /// The shader's parameters. The generations are no constant, so that one pipeline serves every number of them.
    struct PatchRun { generations: u32 }
}

/// The sizes that decide how a grid is covered with patches.
#[derive(Clone, Copy)]
struct Patches {
    /// The number of lanes in a patch.
    lanes: u32,
    /// The number of rows that a lane holds.
    lane_rows: u32,
    /// The number of rows at a patch's top, and again at its bottom, that are not kept.
    halo: u32,
    /// The number of words in a row of the grid.
    pitch: u32,
}

impl Patches {
    /// The number of a patch's rows that are written.
    fn kept_rows(self) -> u32 {
        LANES_DOWN * self.lane_rows - 2 * self.halo
    }

    /// The number of invocations that cover this many rows of the grid.
    fn invocations(self, rows: u32) -> u32 {
        let slots = rows.div_ceil(self.kept_rows()) * (self.pitch + 1);
        let kept_slots = self.lanes / LANES_DOWN - 1;
        // The very first slot is the first workgroup's halo.
        (slots - 1).div_ceil(kept_slots) * self.lanes
    }
}

/// The dispatches that take these rows on by some generations. The shape's `strip_rows` is the most rows that a lane
/// holds, and must be 4, 8, 12 or 16. Its workgroup must have at least 32 invocations.
pub fn dispatches(mut job: Job, rows: Range<u32>, generations: u32) -> Result<Vec<Command>> {
    let shape = job.shape;
    // The lanes' rows are chosen as for a full run of generations, so that a shorter run needs no other pipeline.
    let mut patches = Patches {
        lanes: shape.workgroup,
        lane_rows: shape.strip_rows,
        halo: shape.fused,
        pitch: job.result.pitch,
    };
    while patches.lane_rows > GROUP_ROWS && patches.invocations(job.size.height) < ENOUGH_INVOCATIONS {
        patches.lane_rows -= GROUP_ROWS;
    }
    patches.halo = generations;

    // To find the height of a band, a row of patches is taken for a row of strips.
    job.shape.strip_rows = patches.kept_rows();
    job.columns = patches.invocations(1) + patches.lanes;
    let band_rows = job.band_rows()?;

    job.shape.strip_rows = patches.lane_rows;
    job.key.shader = SHADER;
    job.params = Some(job.gpu.uniform_of(SHADER.name, &PatchRun { generations }.bytes()));
    let job = job.entry("patches");
    let bands = batches(rows.len() as u32, band_rows).map(|(done, count)| {
        let top = rows.start + done;
        job.dispatch(top..top + count, patches.invocations(count), job.row_work * u64::from(count))
    });
    Ok(bands.collect())
}

#[cfg(test)]
mod tests {
    use pollster::block_on;

    use super::SHADER;
    use crate::automata::{Edges, LifeLike};
    use crate::base::{Grid, Key, Monitor, Packing, Size};
    use crate::compute::gpu::{Shape, Sharing};
    use crate::compute::{Backend, Executor, Gpu};
    use crate::ops::cells::life::Advance;
    use crate::world::tests::banded_gpu;

    /// The cells after some generations of a random soup.
    fn run(backend: &Backend, size: Size, rule: LifeLike, edges: Edges, total: u32) -> Vec<u32> {
        let key = Key::new(3, "soup", 0);
        let pitch = size.width.div_ceil(32);
        let word = |at: u32| key.hash(at, 0, 0) >> (32 - (size.width - at % pitch * 32).min(32));
        let grid = Grid { size, format: Packing::Bits, words: (0..pitch * size.height).map(word).collect() };
        let mut executor = Executor::new(backend, &Monitor::default()).unwrap();
        let mut field = block_on(executor.upload("soup", &grid)).unwrap();
        block_on(executor.iterate(&mut field, total, |generations| Advance { rule, edges, generations }))
            .unwrap();
        block_on(field.read()).unwrap().words.clone()
    }

    fn with_shape(gpu: &Gpu, shape: Shape) -> Backend {
        let mut gpu = gpu.clone();
        gpu.tuning.choose::<Advance>(shape);
        Backend::Gpu(gpu)
    }

    fn check(backend: &Backend, [width, height]: [u32; 2], rule: LifeLike, edges: Edges, total: u32) {
        let size = Size { width, height };
        let [expected, found] =
            [&Backend::Cpu, backend].map(|backend| run(backend, size, rule, edges, total));
        assert!(found == expected, "{size}, {rule:?}, {edges:?}, {total} generations");
    }

    #[test]
    fn patches_give_the_twins_cells_at_every_edge_and_on_awkward_grids() {
        // lavapipe's subgroups have 8 lanes, so it shuffles only in a patch that is no wider.
        let shuffling = Shape { workgroup: 128, strip_rows: 16, fused: 16, sharing: Sharing::Subgroups };
        let through_memory = Shape { workgroup: 256, strip_rows: 16, fused: 14, sharing: Sharing::Memory };
        let sizes = [
            [2, 2],
            [3, 70],
            [15, 5],
            [31, 33],
            [32, 32],
            [33, 64],
            [47, 3],
            [64, 65],
            [481, 130],
            [512, 97],
        ];
        let gpu = Gpu::new().unwrap();
        for backend in [shuffling, through_memory].map(|shape| with_shape(&gpu, shape)) {
            for edges in [Edges::Dead, Edges::Alive, Edges::Wrap] {
                for size in sizes {
                    for total in [1, 19] {
                        check(&backend, size, LifeLike::LIFE, edges, total);
                    }
                }
            }
            check(&backend, [100, 90], LifeLike::islands(4, 4), Edges::Dead, 3);
            check(
                &backend,
                [100, 90],
                LifeLike { birth: 0b1_0110_1011, survival: 0b1_1001_0101 },
                Edges::Alive,
                5,
            );
        }
    }

    #[test]
    fn lanes_of_every_height_give_the_twins_cells() {
        let gpu = Gpu::new().unwrap();
        for (strip_rows, edges) in
            [(8, Edges::Alive), (12, Edges::Wrap), (16, Edges::Dead), (16, Edges::Wrap)]
        {
            let shape = Shape { workgroup: 64, strip_rows, fused: 16, sharing: Sharing::Subgroups };
            gpu.start_trace();
            check(&with_shape(&gpu, shape), [4001, 3000], LifeLike::LIFE, edges, 17);
            let constants = &gpu.take_trace().pipelines[0].key.variant.constants;
            assert!(constants.contains(&("STRIP_ROWS", strip_rows)), "{constants:?}");
        }
    }

    #[test]
    fn patches_give_the_twins_cells_in_many_bands() {
        let backend = Backend::Gpu(banded_gpu(8 << 10));
        for edges in [Edges::Dead, Edges::Wrap] {
            check(&backend, [333, 700], LifeLike::LIFE, edges, 31);
        }
    }

    #[test]
    fn a_card_is_given_many_invocations_even_on_a_small_grid() {
        let gpu = Gpu::new().unwrap().shaped_as_card();
        for (side, generations, fewest) in
            [(4096, 14, 30_000), (4096, 1, 30_000), (256, 14, 500), (256, 1, 500)]
        {
            gpu.start_trace();
            run(&Backend::Gpu(gpu.clone()), Size::square(side), LifeLike::LIFE, Edges::Wrap, generations);
            let used = &gpu.take_trace().pipelines[0];
            assert!(used.key.shader == SHADER && used.dispatches == 1);
            assert!(used.widest >= fewest, "{} invocations at a side of {side}", used.widest);
        }
    }
}
