//! One pass over a list of tiles, from one pool to the other.

use bytemuck::{Pod, Zeroable};

use super::{Item, Layout, Method, Part, Report, RoundParams, Stepper};
use crate::base::{Monitor, Result, Size, runs};
use crate::compute::gpu::{Batch, Command, Job, PipelineKey, Plane};
use crate::compute::{Data, Executor, Field, Shader, shader};

const JOIN: Shader = shader!("automata/join");
/// Nanoseconds of work that are worth another thread's waking.
const TASK_COST: usize = 20_000;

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
        let mut reports = Vec::new();
        for (_, plane) in lists.iter().filter(|_| times == 1) {
            reports.extend_from_slice(bytemuck::cast_slice(&batch.read(plane)?.wait().await?));
        }
        batch.submit().await?;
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
                let mut part = Part { items: &round.items, reports: &mut reports, source, target, first: 0 };
                // Even an empty scope ends in a system call.
                match self.is_worth_sharing(&part) {
                    true => rayon::in_place_scope(|scope| self.share_out(part, scope)),
                    false => self.method.cpu(self.params, &mut part),
                }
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

    fn is_worth_sharing(&self, Part { items, .. }: &Part) -> bool {
        items.len() > 1 && items.len() * self.method.cost() > 2 * TASK_COST
    }

    /// The caller keeps a share, so that a short round does not wait for a thread to wake.
    fn share_out<'s>(&'s self, mut part: Part<'s>, scope: &rayon::Scope<'s>) {
        while self.is_worth_sharing(&part) {
            let Part { items, reports, source, target, first } = part;
            let (items, later) = items.split_at(items.len() / 2);
            let (reports, later_reports) = reports.split_at_mut(items.len());
            let (target, later_target) =
                target.split_at_mut((later[0].slot - first) as usize * self.layout.tile_words());
            let later = Part {
                items: later,
                reports: later_reports,
                source,
                target: later_target,
                first: later[0].slot,
            };
            scope.spawn(|scope| self.share_out(later, scope));
            part = Part { items, reports, source, target, first };
        }
        self.method.cpu(self.params, &mut part);
    }
}
