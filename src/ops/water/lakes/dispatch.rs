//! The host's side of filling lakes on a GPU. `wgsl/ops/lakes.wgsl` describes each entry point.
//!
//! The number of dispatches depends on the ground, so they cannot be listed in advance as a kernel's usually are. The
//! host must wait for the GPU at least once, to learn how many basins there are. It can also wait after each jump and
//! each round, to ask whether another is needed. On a hardware GPU one wait takes as long as some twenty small
//! dispatches, so there it takes several jumps before it asks, and runs as many rounds as any ground could need.

use super::FillBasins;
use crate::compute::gpu::{Batch, Command, GpuGrid, Job};
use crate::compute::{Executor, Field};
use crate::ops::prelude::*;

/// The number of words in a basin's entry in the table.
const ENTRY_WORDS: u32 = wgsl_constant!("ops/lakes", ENTRY_WORDS) as u32;
/// The number of entries before the first pit's: one holds the [`Report`], and one is the outside's.
const RESERVED_ENTRIES: u32 = 2;
/// The table is laid out as a grid, with this many entries in a row.
const ROW_ENTRIES: u32 = 16;
/// The most links between groups that one dispatch of `compress` follows.
const GROUP_HOPS: u32 = wgsl_constant!("ops/lakes", GROUP_HOPS) as u32;
/// The index in the table of the word that [`Report::is_unfinished`] is read from.
const UNFINISHED: usize = wgsl_constant!("ops/lakes", UNFINISHED) as usize;
/// The index in the table of the word that [`Report::pits`] is read from.
const PITS: usize = wgsl_constant!("ops/lakes", PITS) as usize;

/// The jumps that a hardware GPU takes for each wait. Four follow a way down of over a thousand steps, which is enough
/// for nearly any ground. After an even number, the labels need not be copied back.
const JUMPS_PER_WAIT: u32 = 4;
/// The most points in a grid on which waits are avoided. On a larger one, a jump or a round that finds nothing left to
/// do takes as long as the wait that would have saved it.
const MAX_POINTS_WITHOUT_WAITS: usize = 1 << 23;
/// About as many invocations as a large hardware GPU runs at once.
const BUSY_INVOCATIONS: usize = 1 << 18;

/// What the shader tells the host, in the first entry of the table.
struct Report {
    /// The number of pits that `descend` found.
    pits: u32,
    /// Whether another jump or round is needed.
    is_unfinished: bool,
}

/// How the work is divided, to suit an adapter and a size of grid.
struct Plan {
    /// Whether some dispatches are run that may not be needed, to save waiting to ask.
    avoids_waits: bool,
    /// The number of points that one word of marks stands for, and so that one invocation of a round visits in turn.
    marks_per_word: u32,
}

impl Plan {
    fn new(ground: &GpuGrid) -> Self {
        if !ground.gpu.tuning.is_for_hardware() {
            return Self { avoids_waits: false, marks_per_word: u32::BITS };
        }
        let points = ground.size.area();
        // Each value compiles pipelines of its own, so only powers of two are used.
        let marks_per_word = ((points / BUSY_INVOCATIONS) as u32).next_power_of_two().min(u32::BITS);
        Self { avoids_waits: points <= MAX_POINTS_WITHOUT_WAITS, marks_per_word }
    }
}

/// Records the dispatches of one filling.
struct Dispatcher {
    /// The kernel's job, from which each dispatch's is made.
    job: Job,
    plan: Plan,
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

    /// The job that runs an entry point once for each entry of the table.
    fn table_job(&self, entry: &'static str) -> Job {
        Job {
            size: Size { width: ROW_ENTRIES, ..self.table.size },
            columns: ROW_ENTRIES,
            row_work: (GROUP_HOPS * ROW_ENTRIES).into(),
            ..self.job(entry, &self.unused_result, &[])
        }
    }

    /// Runs an entry point once for each entry of the table.
    async fn run_on_table(&mut self, entry: &'static str) -> Result<()> {
        self.batch.record(self.table_job(entry).bands()?).await
    }

    /// Waits for the dispatches so far, reads the shader's report, and clears its flag.
    async fn take_report(&mut self) -> Result<Report> {
        let first_row = GpuGrid { size: Size { height: 1, ..self.table.size }, ..self.table.clone() };
        let bytes = self.batch.read(&first_row)?.wait().await?;
        let word = |index: usize| bytemuck::pod_read_unaligned::<u32>(&bytes[4 * index..][..4]);
        self.table.gpu.queue.write_buffer(&self.table.buffer, 4 * UNFINISHED as u64, &[0; 4]);
        Ok(Report { pits: word(PITS), is_unfinished: word(UNFINISHED) != 0 })
    }

    /// Follows each of the labels that `descend` wrote to the end of its way down, by ping-pong with `spare`. It
    /// returns the number of pits.
    async fn follow_labels(&mut self, labels: &GpuGrid, spare: &GpuGrid) -> Result<u32> {
        let jumps = if self.plan.avoids_waits { JUMPS_PER_WAIT } else { 1 };
        let (mut latest, mut other) = (labels, spare);
        let pits = loop {
            for jump in 1..=jumps {
                let job =
                    self.job("jump", other, &[latest, latest]).constant("REPORTS", (jump == jumps).into());
                self.batch.record(job.gather()?).await?;
                std::mem::swap(&mut latest, &mut other);
            }
            let report = self.take_report().await?;
            if !report.is_unfinished {
                break report.pits;
            }
        };
        if latest.buffer != labels.buffer {
            let rows = 0..labels.size.height;
            self.batch
                .record([Command::CopyRows { from: latest.clone(), rows, to: labels.clone(), top: 0 }])
                .await?;
        }
        Ok(pits)
    }

    /// Joins the basins of this many pits into groups, in rounds, until no edge is left between two groups.
    /// `find_edges` is the entry point that starts the work, which decides whether all edges count, or only those under
    /// water. `inputs` are the labels and the heights.
    async fn join(
        &mut self,
        find_edges: &'static str,
        pits: u32,
        inputs @ [labels, _]: [&GpuGrid; 2],
    ) -> Result<()> {
        let Plan { avoids_waits, marks_per_word } = self.plan;
        let words = labels.size.width.div_ceil(marks_per_word);
        let marks = &GpuGrid::new(&self.job.gpu, "edges", Size { width: words, ..labels.size }, words)?;
        let on_marks = |entry| self.job(entry, marks, &inputs).constant("MARKS_PER_WORD", marks_per_word);
        // Building a dispatch can take longer than running it, so each is built once for all the rounds.
        let commands = |job: Job| job.bands().map(Vec::from_iter);
        let find_edges = commands(on_marks(find_edges))?;
        let find_spills = commands(on_marks("find_spills").constant("REPORTS", (!avoids_waits).into()))?;
        let find_groups_beyond = commands(on_marks("find_groups_beyond"))?;
        let hook = commands(self.table_job("hook"))?;
        let compress = commands(self.table_job("compress"))?;

        self.run_on_table("ungroup").await?;
        self.batch.record(&find_edges).await?;
        // This is the most groups, apart from the outside, that can still have an edge. Each of them joins another in
        // every round, so their number at least halves.
        let mut most_groups = pits;
        while most_groups > 0 {
            self.batch.record(&find_spills).await?;
            if !avoids_waits && !self.take_report().await?.is_unfinished {
                break;
            }
            self.batch.record(&find_groups_beyond).await?;
            self.batch.record(&hook).await?;
            // A chain of links has at most one for each of those groups, and one from a basin to its old root. Each
            // dispatch divides its length by GROUP_HOPS.
            for _ in 0..=most_groups.ilog(GROUP_HOPS) {
                self.batch.record(&compress).await?;
            }
            most_groups /= 2;
        }
        Ok(())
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
    // Until the basins have been counted, the table holds only the report.
    let mut dispatcher = Dispatcher {
        job,
        plan: Plan::new(ground),
        batch: Batch::new(gpu, &executor.monitor),
        table: table_for(0)?,
        unused_result,
    };

    let labels = GpuGrid::new(gpu, "labels", ground.size, ground.pitch)?;
    dispatcher.run("descend", &labels, &[ground]).await?;
    let basins = dispatcher.follow_labels(&labels, &depths).await?;
    let table_bytes = u64::from(basins + RESERVED_ENTRIES + ROW_ENTRIES) * u64::from(4 * ENTRY_WORDS);
    if table_bytes > gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size) {
        return Ok(None);
    }
    executor.monitor.report(1, 2)?;

    dispatcher.table = table_for(basins)?;
    dispatcher.run_on_table("clear_levels").await?;
    dispatcher.join("find_edges", basins, [&labels, ground]).await?;
    if fill.min_points > 1 {
        dispatcher.join("find_lake_edges", basins, [&labels, ground]).await?;
        dispatcher.run_on_table("clear_areas").await?;
        dispatcher.run("count_areas", &depths, &[&labels, ground]).await?;
    }
    dispatcher.run("depth", &depths, &[&labels, ground]).await?;
    dispatcher.batch.submit().await?;
    Ok(Some(water))
}
