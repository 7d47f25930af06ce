//! The host's side of filling lakes on a GPU. `wgsl/ops/lakes.wgsl` describes each entry point.
//!
//! The number of dispatches depends on the ground, so they cannot be listed in advance as a kernel's usually are. The
//! host repeats some of them until a counter that the shader writes stays at 0.

use super::FillBasins;
use crate::compute::gpu::{Batch, Command, GpuGrid, Job};
use crate::compute::{Executor, Field};
use crate::ops::prelude::*;

/// The number of words in a basin's entry in the table.
const ENTRY_WORDS: u32 = wgsl_constant!("ops/lakes", ENTRY_WORDS) as u32;
/// The number of entries before the first pit's: one holds the counter, and one is the outside's.
const RESERVED_ENTRIES: u32 = 2;
/// The table is laid out as a grid, with this many entries in a row.
const ROW_ENTRIES: u32 = 16;
/// The most links between groups that one dispatch of `compress` follows.
const GROUP_HOPS: u32 = wgsl_constant!("ops/lakes", GROUP_HOPS) as u32;

/// Records the dispatches of one filling.
struct Dispatcher {
    /// The kernel's job, from which each dispatch's is made.
    job: Job,
    batch: Batch,
    /// The table of basins, which the shader finds at its `SCRATCH` binding.
    table: GpuGrid,
    /// A tiny GPU grid that is bound as the result of the entry points that write only the table.
    unused_result: GpuGrid,
}

impl Dispatcher {
    /// The job that runs an entry point once for each word of `result`.
    fn job(&self, entry: &'static str, result: &GpuGrid, inputs: &[&GpuGrid]) -> Job {
        Job {
            result: result.clone(),
            inputs: inputs.iter().copied().cloned().collect(),
            size: result.size,
            columns: result.size.width,
            halo: 1,
            scratch: Some(self.table.buffer.clone()),
            ..self.job.clone().entry(entry)
        }
    }

    /// Runs an entry point once for each word of `result`.
    async fn run(&mut self, entry: &'static str, result: &GpuGrid, inputs: &[&GpuGrid]) -> Result<()> {
        self.batch.record(self.job(entry, result, inputs).bands()?).await
    }

    /// Runs an entry point once for each entry of the table.
    async fn run_on_table(&mut self, entry: &'static str) -> Result<()> {
        let size = Size { width: ROW_ENTRIES, ..self.table.size };
        let job = Job {
            size,
            columns: ROW_ENTRIES,
            row_work: (GROUP_HOPS * ROW_ENTRIES).into(),
            ..self.job(entry, &self.unused_result, &[])
        };
        self.batch.record(job.bands()?).await
    }

    /// Waits for the dispatches so far, reads the shader's counter, and sets it back to 0.
    async fn take_counter(&mut self) -> Result<u32> {
        self.batch.submit().await?;
        let count = bytemuck::pod_read_unaligned(&self.table.start_reading(0..1)?.wait().await?[..4]);
        self.table.gpu.queue.write_buffer(&self.table.buffer, 0, &[0; 4]);
        Ok(count)
    }

    /// Follows each of the labels that `descend` wrote to the end of its way down. It ping-pongs with `spare`, and
    /// returns the GPU grid that is not `spare`, with the finished labels in it.
    async fn follow_labels(&mut self, mut labels: GpuGrid, spare: &GpuGrid) -> Result<GpuGrid> {
        let mut other = spare.clone();
        loop {
            self.batch.record(self.job("jump", &other, &[&labels, &labels]).gather()?).await?;
            std::mem::swap(&mut labels, &mut other);
            if self.take_counter().await? == 0 {
                break;
            }
        }
        if labels.buffer != spare.buffer {
            return Ok(labels);
        }
        let rows = 0..labels.size.height;
        self.batch.record([Command::CopyRows { from: labels, rows, to: other.clone(), top: 0 }]).await?;
        Ok(other)
    }

    /// Joins basins into groups, in rounds, until no edge is left between two groups. `find_edges` is the entry point
    /// that starts the work, which decides whether all edges count, or only those under water.
    async fn join(&mut self, find_edges: &'static str, labels: &GpuGrid, heights: &GpuGrid) -> Result<()> {
        let inputs = [labels, heights];
        let words = labels.size.words_per_row() as u32;
        let edges = &GpuGrid::new(&self.job.gpu, "edges", Size { width: words, ..labels.size }, words)?;
        self.run_on_table("ungroup").await?;
        self.run(find_edges, edges, &inputs).await?;
        loop {
            self.run("find_spills", edges, &inputs).await?;
            if self.take_counter().await? == 0 {
                return Ok(());
            }
            self.run("find_groups_beyond", edges, &inputs).await?;
            self.run_on_table("hook").await?;
            // Each dispatch divides the length of a chain of groups by GROUP_HOPS, and no chain is longer than the
            // table.
            for _ in 0..=(self.table.size.height * ROW_ENTRIES).ilog(GROUP_HOPS) {
                self.run_on_table("compress").await?;
            }
        }
    }
}

/// The depth of water at each point. It is `None` if the twin must do the work: that is, on the CPU backend, or if the
/// table of basins would not fit one binding.
pub async fn depths(executor: &mut Executor, heights: &Field, fill: FillBasins) -> Result<Option<Field>> {
    let Some(ground) = heights.gpu_grid() else { return Ok(None) };
    let gpu = &ground.gpu;
    let mut water = executor.zeros("water", heights.size, Packing::WORD)?;
    let table_for = |basins: u32| {
        let rows = (basins + RESERVED_ENTRIES).div_ceil(ROW_ENTRIES);
        let size = Size { width: ROW_ENTRIES * ENTRY_WORDS, height: rows };
        GpuGrid::new(gpu, "basins", size, size.width)
    };
    let job = executor.job(&fill, &mut water)?;
    let depths = job.result.clone();
    let unused_result = GpuGrid::new(gpu, "spare", Size::square(2), 4)?;
    // Until the basins have been counted, the table holds only the counter.
    let mut dispatcher =
        Dispatcher { job, batch: Batch::new(gpu, &executor.monitor), table: table_for(0)?, unused_result };

    let labels = GpuGrid::new(gpu, "labels", ground.size, ground.pitch)?;
    dispatcher.run("descend", &labels, &[ground]).await?;
    let basins = dispatcher.take_counter().await?;
    let table_bytes = u64::from(basins + RESERVED_ENTRIES + ROW_ENTRIES) * u64::from(4 * ENTRY_WORDS);
    if table_bytes > gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size) {
        return Ok(None);
    }
    let labels = dispatcher.follow_labels(labels, &depths).await?;
    executor.monitor.report(1, 2)?;

    dispatcher.table = table_for(basins)?;
    dispatcher.run_on_table("clear_levels").await?;
    dispatcher.join("find_edges", &labels, ground).await?;
    if fill.min_points > 1 {
        dispatcher.join("find_lake_edges", &labels, ground).await?;
        dispatcher.run_on_table("clear_areas").await?;
        dispatcher.run("count_areas", &depths, &[&labels, ground]).await?;
    }
    dispatcher.run("depth", &depths, &[&labels, ground]).await?;
    dispatcher.batch.submit().await?;
    Ok(Some(water))
}
