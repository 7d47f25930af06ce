//! One pass over a list of tiles, from one pool to the other.

use bytemuck::{Pod, Zeroable};

use super::{Layout, Method, RoundParams, Stepper};
use crate::base::{Monitor, Result, Size, runs};
use crate::compute::gpu::{Batch, Command, Job, PipelineKey, Plane, Readback};
use crate::compute::{Data, Executor, Field, Shader, shader, vectorised};

const JOIN: Shader = shader!("automata/join", "common/band", "automata/round");
/// Nanoseconds of work that are worth another thread's waking.
const TASK_COST: usize = 60_000;

/// A tile to step. Tiles are named by their slots in the pools.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Item {
    /// What it reads: itself and its neighbours, from the north-west.
    pub around: [u32; 9],
    pub slot: u32,
    /// The cells that exist, from its corner: left, top, right and bottom.
    pub inside: [i32; 4],
}

impl Item {
    /// Which of the 32 columns from `x` on exist.
    #[inline(always)]
    pub(super) fn columns(&self, x: i32) -> u32 {
        let before = |end: i32| ((1u64 << (end - x).clamp(0, 32)) - 1) as u32;
        before(self.inside[2]) & !before(self.inside[0])
    }

    #[inline(always)]
    pub(super) fn has_row(&self, y: i32) -> bool {
        self.inside[1] <= y && y < self.inside[3]
    }

    /// Whether all cells exist up to `reach` around it.
    #[inline(always)]
    pub(super) fn is_within(&self, side: i32, reach: i32) -> bool {
        self.inside[0].max(self.inside[1]) <= -reach && self.inside[2].min(self.inside[3]) >= side + reach
    }
}

/// Some bits of some rows of one column of words, to be copied across a seam. Words are counted in the pool.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Strip {
    pub from: u32,
    pub to: u32,
    pub rows: u32,
    /// Eastwards.
    pub turn: u32,
    pub bits: u32,
}

/// What became of a tile. A rectangle is how far it reaches west, north, east and south from the opposite side of
/// the tile, so that joining two takes their maximum and an empty one is zeros.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Report {
    /// The cells that differ from two rounds ago.
    pub changed: [u32; 4],
    pub live: [u32; 4],
    pub population: u32,
}

impl Report {
    /// Writes a tile's new words over its old ones.
    #[inline(always)]
    pub fn of(Layout { side, planes }: Layout, new: &[u32], old: &mut [u32]) -> Self {
        let mut report = Self::zeroed();
        let (new, _) = new.as_chunks::<32>();
        let (old, _) = old.as_chunks_mut::<32>();
        let across = side / 32;
        for square in 0..across * across {
            let mut changed = [0; 32];
            let mut live = [0; 32];
            for index in (0..planes).map(|plane| plane * across * across + square) {
                for row in 0..32 {
                    changed[row] |= new[index][row] ^ old[index][row];
                    live[row] |= new[index][row];
                }
                old[index] = new[index];
            }
            let corner = [square / across, square % across].map(|at| 32 * at as u32);
            grow(&mut report.changed, side as u32, corner, &changed);
            grow(&mut report.live, side as u32, corner, &live);
            for word in live {
                report.population += word.count_ones();
            }
        }
        report
    }
}

#[inline(always)]
fn grow(rectangle: &mut [u32; 4], side: u32, [x, y]: [u32; 2], words: &[u32; 32]) {
    let mut columns = 0;
    let mut rows = 0u32;
    for (row, word) in words.iter().enumerate() {
        columns |= word;
        rows |= u32::from(*word != 0) << row;
    }
    if rows != 0 {
        let [west, north] = [side - x - columns.trailing_zeros(), side - y - rows.trailing_zeros()];
        let [east, south] = [x + 32 - columns.leading_zeros(), y + 32 - rows.leading_zeros()];
        rectangle.iter_mut().zip([west, north, east, south]).for_each(|(own, reach)| *own = reach.max(*own));
    }
}

#[derive(Default)]
pub struct Round {
    /// In the order of their slots.
    pub items: Vec<Item>,
    /// Copied first, within the pool that is read.
    pub strips: Vec<Strip>,
    pub generations: u32,
    /// The one that it starts from.
    pub generation: u64,
}

impl Round {
    /// Runs it `times` over, from the first pool to the second and back. Only a single run's reports mean anything.
    pub async fn run(
        &self,
        executor: &mut Executor,
        stepper: &Stepper,
        [source, target]: [&mut Field; 2],
        times: u32,
    ) -> Result<Vec<Report>> {
        let Stepper { automaton, layout, methods, .. } = stepper;
        let method = &*methods[(self.generation % methods.len() as u64) as usize];
        let params = RoundParams {
            side: layout.side as u32,
            planes: layout.planes as u32,
            states: automaton.rule.states,
            generations: self.generations,
            outside: if automaton.topology.has_live_edges() { u32::MAX } else { 0 },
            is_walled: automaton.topology.ends.any() && !automaton.topology.is_joined(),
        };
        let monitor = executor.monitor.clone();
        match [executor.edit(source)?, executor.edit(target)?] {
            [Data::Cpu(source), Data::Cpu(target)] => {
                let twin = Twin { method, params, layout: *layout };
                twin.run(self, [&mut source.words, &mut target.words], times, &monitor)
            }
            [Data::Gpu(source), Data::Gpu(target)] => {
                self.dispatch(method, params, [source, target], times, &monitor).await
            }
            _ => unreachable!("both pools are on one backend"),
        }
    }

    async fn dispatch(
        &self,
        method: &dyn Method,
        params: RoundParams,
        pools: [&Plane; 2],
        times: u32,
        monitor: &Monitor,
    ) -> Result<Vec<Report>> {
        let gpu = &*pools[0].gpu;
        let key = PipelineKey::new(JOIN, "join");
        let limit = gpu.limits.max_storage_buffer_binding_size as usize;
        let parts = |count: usize, bytes: usize| runs(count as u32, (limit / bytes).min(1 << 24) as u32);
        let lists = parts(self.items.len(), size_of::<Item>()).map(|(first, count)| {
            let size = Size { width: size_of::<Report>() as u32 / 4, height: count };
            Ok((
                &self.items[first as usize..][..count as usize],
                Plane::new(gpu, "reports", size, size.width)?,
            ))
        });
        let lists = lists.collect::<Result<Vec<_>>>()?;
        let mut ways: [Vec<Command>; 2] = Default::default();
        for (from, commands) in ways.iter_mut().enumerate().take(times as usize) {
            for (first, count) in parts(self.strips.len(), size_of::<Strip>()) {
                let strips = bytemuck::cast_slice(&self.strips[first as usize..][..count as usize]);
                commands.extend(Job::of_list(key.clone(), &params, strips, pools[from]).entries(
                    0..count,
                    1,
                    256,
                )?);
            }
            for (items, reports) in &lists {
                let job = Job::of_list(key.clone(), &params, bytemuck::cast_slice(items), pools[1 - from]);
                let job =
                    Job { inputs: vec![pools[from].clone()], scratch: Some(reports.buffer.clone()), ..job };
                commands.extend(method.gpu(params, items.len() as u32, job)?);
            }
        }
        let mut batch = Batch::new(gpu, monitor);
        for commands in ways.iter().cycle().take(times as usize) {
            batch.record(commands).await?;
        }
        batch.submit().await?;
        let mut reports = Vec::new();
        for (_, plane) in lists.iter().filter(|_| times == 1) {
            reports.extend_from_slice(bytemuck::cast_slice(
                &Readback::of(plane, 0..plane.size.height)?.wait().await?,
            ));
        }
        Ok(reports)
    }
}

struct Twin<'a> {
    method: &'a dyn Method,
    params: RoundParams,
    layout: Layout,
}

impl Twin<'_> {
    fn run(
        &self,
        round: &Round,
        mut pools: [&mut [u32]; 2],
        times: u32,
        monitor: &Monitor,
    ) -> Result<Vec<Report>> {
        let mut reports = vec![Report::zeroed(); round.items.len()];
        let mut all = || {
            for _ in 0..times {
                let [source, target] = &mut pools;
                round.strips.iter().for_each(|strip| self.join(strip, source));
                self.share_out(&round.items, &mut reports, source, target, 0);
                pools.reverse();
                monitor.check()?;
            }
            Ok(())
        };
        // On the pool's own thread, no round waits for the caller to wake.
        if times > 1 { rayon::scope(|_| all()) } else { all() }.map(|()| reports)
    }

    fn join(&self, strip: &Strip, pool: &mut [u32]) {
        for plane in (0..self.layout.tile_words()).step_by(self.layout.plane_words()) {
            for row in plane..plane + strip.rows as usize {
                let moved = pool[strip.from as usize + row].rotate_left(strip.turn);
                let word = &mut pool[strip.to as usize + row];
                *word = *word & !strip.bits | moved & strip.bits;
            }
        }
    }

    /// `target` starts at slot `first`.
    fn share_out(
        &self,
        items: &[Item],
        reports: &mut [Report],
        source: &[u32],
        target: &mut [u32],
        first: u32,
    ) {
        let length = self.layout.tile_words();
        if items.len() > 1 && items.len() * self.method.cost() > 2 * TASK_COST {
            let (earlier, later) = items.split_at(items.len() / 2);
            let (reports, later_reports) = reports.split_at_mut(earlier.len());
            let (target, later_target) = target.split_at_mut((later[0].slot - first) as usize * length);
            rayon::join(
                || self.share_out(earlier, reports, source, target, first),
                || self.share_out(later, later_reports, source, later_target, later[0].slot),
            );
            return;
        }
        let side = self.layout.side;
        self.method.cpu(self.params, items, source, &mut |index, new| {
            let item = &items[index];
            if !item.is_within(side as i32, 0) {
                for (column, words) in new.chunks_exact_mut(side).enumerate() {
                    let columns = item.columns((32 * column % side) as i32);
                    (0..).zip(words).for_each(|(y, word)| *word &= if item.has_row(y) { columns } else { 0 });
                }
            }
            let old = &mut target[(item.slot - first) as usize * length..][..length];
            reports[index] = vectorised!(_ => Report::of(self.layout, new, old));
        });
    }
}
