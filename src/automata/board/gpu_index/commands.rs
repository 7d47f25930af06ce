//! The dispatches of a stretch's rounds, and the buffers that last only as long as it does.
//!
//! How many tiles a round has is known only to the GPU. So the work of each kernel that steps tiles or fills ghosts is
//! cut into *parts*, for the most that there may be. Each part is an indirect dispatch, which `automata/list.wgsl`
//! sizes for the entries that the list really has.

use std::ops::Range;

use glam::{IVec2, UVec2};

use super::ring::Ring;
use crate::automata::Area;
use crate::automata::step::{Pass, Stepper};
use crate::base::{Result, batches, refuse};
use crate::compute::gpu::{Command, GpuGrid, Job, PipelineKey};
use crate::compute::{Gpu, Shader, Uniform, shader, uniform, wgsl_constant};

const WAKE: Shader = shader!("automata/wake");
const LIST: Shader = shader!("automata/list");
const JOIN: Shader = shader!("automata/join");

/// The words of a list that count its tiles and its ghosts, and those at which two more of its fields start.
const ITEM_COUNT: u32 = wgsl_constant!("common/tile_lists", ITEM_COUNT) as u32;
const GHOST_COUNT: u32 = wgsl_constant!("common/tile_lists", GHOST_COUNT) as u32;
const INDEX_ARGUMENTS: u32 = wgsl_constant!("common/tile_lists", INDEX_ARGUMENTS) as u32;
const FIRST_ITEM: u32 = wgsl_constant!("common/tile_lists", FIRST_ITEM) as u32;
/// The words that a list has for each tile, for each ghost and for each part.
const ITEM_WORDS: u32 = wgsl_constant!("common/tile_lists", ITEM_WORDS) as u32;
const GHOST_WORDS: u32 = wgsl_constant!("common/tile_table", GHOST_WORDS) as u32;
const ARGUMENT_WORDS: u32 = wgsl_constant!("automata/list", ARGUMENT_WORDS) as u32;
/// The words that describe a part to the shader.
const PART_WORDS: usize = wgsl_constant!("automata/list", PART_WORDS) as usize;
/// The words at the start of the table, and those that it has for each slot.
const TABLE_HEAD: u32 = wgsl_constant!("common/tile_table", TABLE_HEAD) as u32;
const TABLE_SLOT_WORDS: u32 = (wgsl_constant!("common/tile_table", TABLE_ARRAYS)
    + wgsl_constant!("common/tile_table", ENTRIES_PER_SLOT)
        * wgsl_constant!("common/tile_table", ENTRY_WORDS)) as u32;

/// Roughly the work of waking or of listing one tile, counted in words copied.
const INDEX_WORK: u64 = 200;
/// The most slots that one invocation of a sweep visits, unless the adapter allows too few invocations for that.
const MAX_SWEPT_SLOTS: u32 = 16;

uniform! {
    /// What the kernels that keep the index are told of a round. `common/tile_table.wgsl` describes each field.
    #[derive(Clone, Copy, Default)]
    struct IndexParams {
        ends: UVec2,
        grid_tiles: IVec2,
        whole_tiles: IVec2,
        plane: IVec2,
        side: u32,
        planes: u32,
        capacity: u32,
        room: u32,
        reach: u32,
        parity: u32,
        latest: u32,
        is_settling: bool,
        border: i32,
        sweepers: u32,
        first_ghost: u32,
        first_arguments: u32,
        parts: u32,
        max_workgroups: u32,
    }
}

/// A surface's ghosts, on the GPU.
#[derive(Clone)]
pub struct Ghosts {
    /// The words of a [`Ring`].
    ring: GpuGrid,
    /// As [`Ring::filled`].
    pub filled: usize,
}

impl Ghosts {
    pub fn new(gpu: &Gpu, stepper: &Stepper) -> Result<Self> {
        let Ring { mut words, filled } = Ring::new(stepper);
        // A binding cannot be empty.
        words.push(0);
        if size_of_val(&words[..]) as u64 > gpu.limits.max_storage_buffer_binding_size {
            refuse!(OverLimit: "the seams of size {} are too long for {}: use the CPU backend", stepper.size, gpu.name());
        }
        Ok(Self { ring: GpuGrid::from_words(gpu, "ring of ghosts", &words), filled })
    }
}

/// How a round chooses its tiles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Waking {
    /// The round steps the tiles near a change, looking only at those that the round before stepped.
    Changes,
    /// The round steps the tiles near a change, looking at every slot.
    SweptChanges,
    /// The round steps the tiles near a live cell, as a board that is settling must.
    Live,
    /// The round steps every tile of a bounded grid.
    All,
    /// The round makes no list, and steps the tiles that the round before the last did.
    Again,
}

/// All that tells one round's commands from another's, within a stretch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RoundKind {
    pub generations: u32,
    /// 0 for an even round of the stretch, which reads the first pool, and 1 for an odd one.
    pub parity: usize,
    /// Which of a record's two pools is read.
    pub latest: usize,
    /// The number of the rule's method.
    pub method: usize,
    pub waking: Waking,
    /// The most tiles that may be awake.
    pub room: u32,
}

/// One indirect dispatch, which takes some entries of a list.
struct Part {
    job: Job,
    entries: Range<u32>,
    /// The number of the method whose tiles it steps, or `None` if it fills ghosts.
    method: Option<usize>,
}

impl Part {
    /// Cuts a pass into parts, each of which is within the limits of one dispatch.
    fn cut(Pass { job, entries }: Pass, method: Option<usize>) -> Result<impl Iterator<Item = Self>> {
        let parts = batches(entries.len() as u32, job.band_rows()?);
        Ok(parts.map(move |(done, count)| {
            let first = entries.start + done;
            Self { job: job.clone(), entries: first..first + count, method }
        }))
    }

    /// The words that `automata/list.wgsl` sizes the part from.
    fn words(&self) -> [u32; PART_WORDS] {
        let count = if self.method.is_some() { ITEM_COUNT } else { GHOST_COUNT };
        [count, self.entries.start, self.entries.end, self.job.columns, self.job.shape.workgroup]
    }
}

/// The buffers that a stretch works on, from which it makes each kind of round's commands.
pub struct Workspace<'a> {
    stepper: &'a Stepper,
    /// The pool that the first round reads, and then the other.
    pools: [GpuGrid; 2],
    /// The lists of the even rounds and of the odd ones.
    lists: [GpuGrid; 2],
    parts: Vec<Part>,
    /// A job with the bindings that all the index's kernels have.
    index_job: Job,
    /// The parameters that are the same in every round.
    params: IndexParams,
    /// The number of invocations in a sweep, which is that of whole workgroups.
    sweepers: u32,
    fills_ghosts: bool,
}

impl<'a> Workspace<'a> {
    /// `room` is the most tiles that may be awake in any round, and `used_slots` roughly the slots that a sweep visits.
    pub fn new(
        stepper: &'a Stepper,
        ghosts: &Ghosts,
        pools: [GpuGrid; 2],
        records: &GpuGrid,
        room: u32,
        used_slots: u32,
    ) -> Result<Self> {
        let gpu = &*records.gpu;
        let layout = stepper.layout;
        let topology = stepper.automaton.topology;
        let capacity = records.size.height;
        let plain_job = Job {
            scratch: Some(records.buffer.clone()),
            ..Job::of_list(PipelineKey::new(WAKE, "wake"), &IndexParams::default(), &[], &pools[1])
        };
        let table = gpu.storage("table of tiles", 4 * u64::from(TABLE_HEAD + capacity * TABLE_SLOT_WORDS))?;
        let mut index_job =
            Job { status: Some(table), inputs: vec![ghosts.ring.clone()], ..plain_job.clone() }
                .constant("JOINED", topology.is_joined().into());

        let mut parts = Vec::new();
        // A tile reads at most nine ghosts.
        let ghost_room = if ghosts.filled > 0 { capacity.min(9 * room) } else { 0 };
        if ghost_room > 0 {
            let invocations = (layout.planes * layout.side / 32) as u32;
            let job = with_kernel(&index_job, JOIN, "join").over_entries(
                ghost_room,
                invocations,
                layout.tile_words() as u64,
            );
            parts.extend(Part::cut(Pass { job, entries: 0..ghost_room }, None)?);
        }
        for method in 0..stepper.method_count() {
            for pass in
                stepper.passes(method, room, Job { inputs: vec![pools[0].clone()], ..plain_job.clone() })?
            {
                parts.extend(Part::cut(pass, Some(method))?);
            }
        }
        index_job.inputs.push(GpuGrid::from_words(
            gpu,
            "parts",
            &Vec::from_iter(parts.iter().flat_map(Part::words)),
        ));

        let first_ghost = FIRST_ITEM + room * ITEM_WORDS;
        let first_arguments = first_ghost + ghost_room * GHOST_WORDS;
        let list = || {
            GpuGrid::for_arguments(
                gpu,
                "list of tiles",
                first_arguments + parts.len() as u32 * ARGUMENT_WORDS,
            )
        };
        let lists = [list()?, list()?];
        let max_workgroups = gpu.limits.max_compute_workgroups_per_dimension;
        let workgroup = index_job.shape.workgroup;
        // Where tiles may wake with no live cell near, a sweep visits the grid's tiles as well as the slots.
        let grid_tiles =
            if stepper.spontaneous_depth() > 0 { stepper.grid_tiles().element_product() } else { 0 };
        let sweepers = used_slots.max(capacity.max(grid_tiles as u32) / MAX_SWEPT_SLOTS);
        let sweepers = sweepers.div_ceil(workgroup).min(max_workgroups) * workgroup;
        let plane =
            [Area::PLANE.low.x, Area::PLANE.high.x - 1].map(|cell| (cell >> layout.side.ilog2()) as i32);
        let params = IndexParams {
            ends: topology.ends.into(),
            grid_tiles: stepper.grid_tiles(),
            whole_tiles: stepper.whole_tiles(),
            plane: plane.into(),
            side: layout.side as u32,
            planes: layout.planes as u32,
            capacity,
            first_ghost,
            first_arguments,
            parts: parts.len() as u32,
            max_workgroups,
            ..IndexParams::default()
        };
        Ok(Self {
            stepper,
            pools,
            lists,
            parts,
            index_job,
            params,
            sweepers,
            fills_ghosts: ghosts.filled > 0,
        })
    }

    /// The job of the index's kernels in a round of this parity. It writes that round's list, and reads the one before.
    fn index_job(&self, params: &IndexParams, parity: usize) -> Job {
        Job {
            params: Some(self.index_job.gpu.uniform_of("index", &params.bytes())),
            list: Some(self.lists[1 - parity].buffer.clone()),
            result: self.lists[parity].clone(),
            ..self.index_job.clone()
        }
    }

    /// The dispatch of a job that visits every slot.
    fn sweep(&self, job: &Job) -> Command {
        job.dispatch(0..1, self.sweepers, INDEX_WORK * u64::from(self.sweepers))
    }

    /// The dispatch that must come before the first round.
    pub fn fill_table(&self) -> Command {
        let job = self.index_job(&IndexParams { sweepers: self.sweepers, ..self.params }, 0);
        self.sweep(&Job { key: PipelineKey::new(WAKE, "fill_table"), ..job })
    }

    /// The dispatches of one round: waking, listing, filling ghosts and stepping.
    pub fn round(&self, kind: RoundKind) -> Vec<Command> {
        let RoundKind { generations, parity, latest, method, waking, room } = kind;
        let is_sweep = waking != Waking::Changes;
        let params = IndexParams {
            room,
            reach: generations * self.stepper.automaton.rule.range(),
            parity: parity as u32,
            latest: latest as u32,
            is_settling: matches!(waking, Waking::Live | Waking::All),
            border: match waking {
                Waking::Live => self.stepper.spontaneous_depth(),
                Waking::All => i32::MAX,
                _ => 0,
            },
            sweepers: if is_sweep { self.sweepers } else { 0 },
            ..self.params
        };
        let index_job = self.index_job(&params, parity);
        let visit = |job: Job| {
            if is_sweep {
                self.sweep(&job)
            } else {
                let work = INDEX_WORK * u64::from(room);
                job.over_entries(1, 1, work).indirect(0..1, &self.lists[1 - parity], INDEX_ARGUMENTS)
            }
        };
        let mut commands = Vec::new();
        if waking != Waking::Again {
            commands.push(visit(index_job.clone().constant("FILLS_GHOSTS", self.fills_ghosts.into())));
            commands.push(visit(with_kernel(&index_job, LIST, "make_list")));
        }

        let list = &self.lists[parity];
        let [read, written] = [&self.pools[parity], &self.pools[1 - parity]];
        let step_params = self.stepper.round_params(generations, 1 - latest);
        let step_params = index_job.gpu.uniform_of("round", &step_params.bytes());
        for (number, part) in (0..).zip(&self.parts) {
            let mut job = Job { list: Some(list.buffer.clone()), ..part.job.clone() };
            let mut entries = part.entries.clone();
            if part.method.is_none() {
                job.params = index_job.params.clone();
                job.result = read.clone();
            } else if part.method == Some(method) && entries.start < room {
                job.params = Some(step_params.clone());
                job.inputs[0] = read.clone();
                job.result = written.clone();
                entries.end = entries.end.min(room);
            } else {
                continue;
            }
            commands.push(job.indirect(entries, list, params.first_arguments + number * ARGUMENT_WORDS));
        }
        commands
    }
}

/// A copy of a job that runs another of the index's kernels, with the same constants.
fn with_kernel(job: &Job, shader: Shader, entry: &'static str) -> Job {
    Job { key: PipelineKey { shader, entry, variant: job.key.variant.clone() }, ..job.clone() }
}
