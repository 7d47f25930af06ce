//! Running a round on the CPU: one pass over a list of tiles, from one pool to the other.
//!
//! The ghost tiles beyond a grid's seams are filled first, and then the rule's method steps the tiles.

use bytemuck::{Pod, Zeroable};

use super::{Method, RoundParams, Stepper, TileLayout, TileReport, WorkChunk, WorkItem};
use crate::base::{Monitor, Result};
use crate::compute::{Data, Executor, Field};

/// The nanoseconds of work that are worth waking another thread for.
const TASK_COST: usize = 20_000;

/// A block of cells, at most one word wide, to be copied across a seam into a ghost tile. It is copied in
/// every bit plane.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SeamCopy {
    /// The index in the pool of the first word that is read.
    pub from: u32,
    /// The index in the pool of the first word that is written.
    pub to: u32,
    /// The number of rows, which are words that follow one another.
    pub rows: u32,
    /// The number of cells by which each word is rotated eastwards.
    pub rotation: u32,
    /// The bits that are written, after the rotation.
    pub mask: u32,
}

/// The work of one round.
#[derive(Default)]
pub struct Round {
    /// The tiles to step, in the order of their slots.
    pub items: Vec<WorkItem>,
    /// The copies that are made first, within the pool that is read.
    pub seam_copies: Vec<SeamCopy>,
    /// The number of generations that the round takes.
    pub generations: u32,
    /// The generation that the round starts from.
    pub generation: u64,
}

impl Round {
    /// Runs the round `times` over, from the first pool to the second and back. It returns a report for each
    /// item, but they mean something only if `times` is 1.
    pub fn run(
        &self,
        executor: &mut Executor,
        stepper: &Stepper,
        [source, target]: [&mut Field; 2],
        times: u32,
    ) -> Result<Vec<TileReport>> {
        let method = &*stepper.methods[stepper.method_at(self.generation)];
        let twin =
            CpuRound { method, params: stepper.round_params(self.generations, 0), layout: stepper.layout };
        let monitor = executor.monitor.clone();
        let [Data::Cpu(source), Data::Cpu(target)] = [executor.edit(source)?, executor.edit(target)?] else {
            unreachable!("the pools are on the CPU")
        };
        twin.run(self, [&mut source.words, &mut target.words], times, &monitor)
    }
}

/// Runs rounds on the CPU.
struct CpuRound<'a> {
    method: &'a dyn Method,
    params: RoundParams,
    layout: TileLayout,
}

impl CpuRound<'_> {
    /// As [`Round::run`].
    fn run(
        &self,
        round: &Round,
        mut pools: [&mut [u32]; 2],
        times: u32,
        monitor: &Monitor,
    ) -> Result<Vec<TileReport>> {
        let mut reports = vec![TileReport::zeroed(); round.items.len()];
        let mut run_all = || -> Result<()> {
            for _ in 0..times {
                let [source, target] = &mut pools;
                for copy in &round.seam_copies {
                    self.copy_across_seam(copy, source);
                }
                let mut chunk =
                    WorkChunk { items: &round.items, reports: &mut reports, source, target, first_slot: 0 };
                // Even an empty scope ends in a system call, so a short round makes none.
                if self.is_worth_splitting(&chunk) {
                    rayon::in_place_scope(|scope| self.split_among_threads(chunk, scope));
                } else {
                    self.method.cpu(self.params, &mut chunk);
                }
                pools.reverse();
                monitor.check()?;
            }
            Ok(())
        };
        if times > 1 {
            // On one of rayon's own threads, no round waits for the caller to wake.
            rayon::scope(|_| run_all())?;
        } else {
            run_all()?;
        }
        Ok(reports)
    }

    /// The twin of `automata/join.wgsl`.
    fn copy_across_seam(&self, copy: &SeamCopy, pool: &mut [u32]) {
        for plane in (0..self.layout.tile_words()).step_by(self.layout.plane_words()) {
            for row in plane..plane + copy.rows as usize {
                let moved = pool[copy.from as usize + row].rotate_left(copy.rotation);
                let word = &mut pool[copy.to as usize + row];
                *word = *word & !copy.mask | moved & copy.mask;
            }
        }
    }

    fn is_worth_splitting(&self, WorkChunk { items, .. }: &WorkChunk) -> bool {
        items.len() > 1 && items.len() * self.method.cost() > 2 * TASK_COST
    }

    /// Steps a chunk, giving half of it to another thread for as long as that is worth it. This thread keeps
    /// a part, so that a short round does not wait for another to wake.
    fn split_among_threads<'s>(&'s self, mut chunk: WorkChunk<'s>, scope: &rayon::Scope<'s>) {
        while self.is_worth_splitting(&chunk) {
            let WorkChunk { items, reports, source, target, first_slot } = chunk;
            let (items, later) = items.split_at(items.len() / 2);
            let (reports, later_reports) = reports.split_at_mut(items.len());
            let (target, later_target) =
                target.split_at_mut((later[0].slot - first_slot) as usize * self.layout.tile_words());
            let later = WorkChunk {
                items: later,
                reports: later_reports,
                source,
                target: later_target,
                first_slot: later[0].slot,
            };
            scope.spawn(|scope| self.split_among_threads(later, scope));
            chunk = WorkChunk { items, reports, source, target, first_slot };
        }
        self.method.cpu(self.params, &mut chunk);
    }
}
