//! Giving a GPU a stretch of rounds, and learning how far it got.

use rustc_hash::FxHashMap;

use super::commands::{Ghosts, RoundKind, Waking, Workspace};
use super::records::{self, Survey};
use crate::automata::board::history::History;
use crate::automata::board::pool::pool_size;
use crate::automata::step::Stepper;
use crate::base::{Packing, Result, batches};
use crate::compute::gpu::{Batch, Command, GpuGrid, Readback};
use crate::compute::{Executor, Field};

/// A board's tiles on the GPU, at one generation. Nothing changes them once their stretch has been submitted.
#[derive(Clone)]
pub struct Tiles {
    /// The pool with the latest cells, and then the one with those of a round before.
    pub pools: [Field; 2],
    /// The record of each slot.
    pub records: GpuGrid,
    pub history: History,
}

impl Tiles {
    /// The number of slots.
    pub fn capacity(&self) -> usize {
        self.records.size.height as usize
    }
}

/// A busy stretch starts with so many rounds that list all the tiles, which fill the two lists that later rounds use again.
const FIRST_BUSY_ROUNDS: usize = 2;
/// A busy stretch lists its last so many full rounds too. Two measure both pools, and the third counts the awake tiles.
const LAST_BUSY_ROUNDS: usize = 3;

/// What a stretch is to do, and the room that it is given.
pub struct Request {
    /// The generation that it starts from.
    pub generation: u64,
    /// The number of generations that it runs.
    pub generations: u32,
    /// The number of slots, which is at least that of the tiles that it starts from.
    pub capacity: usize,
    /// The most tiles that may be awake, unless the board is settling.
    pub room: usize,
    /// Whether so many tiles are awake that it is not worth choosing among them. The whole grid's must fit `capacity`.
    pub is_busy: bool,
    /// Roughly the number of slots that have ever been taken.
    pub used_slots: usize,
}

/// Rounds that the GPU has been given, and the records that are on their way back from it.
pub struct Stretch {
    rounds: Vec<RoundKind>,
    /// The tiles that the rounds work on, with the history and the order of the pools from before the first.
    tiles: Tiles,
    readback: Readback,
    /// What the records said, once they have arrived.
    survey: Option<Survey>,
}

impl Stretch {
    /// Submits a stretch that works on a copy of `from`.
    pub async fn start(
        executor: &mut Executor,
        stepper: &Stepper,
        ghosts: &Ghosts,
        from: &Tiles,
        request: Request,
    ) -> Result<Self> {
        let gpu = &*from.records.gpu;
        let size = pool_size(stepper.layout, request.capacity);
        let tiles = Tiles {
            pools: [
                executor.zeros("tiles", size, Packing::WORD)?,
                executor.zeros("tiles", size, Packing::WORD)?,
            ],
            records: records::allocate(gpu, request.capacity)?,
            history: from.history,
        };
        let rounds = plan_rounds(stepper, from.history, &request);
        // Even a stretch in which nothing may wake has a list, and a buffer cannot be empty.
        let room = rounds.iter().fold(1, |most, round| round.room.max(most));
        let workspace = Workspace::new(
            stepper,
            ghosts,
            on_gpu(&tiles.pools),
            &tiles.records,
            room,
            request.used_slots as u32,
        )?;

        let mut batch = Batch::new(gpu, &executor.monitor);
        let pools = on_gpu(&from.pools).into_iter().zip(on_gpu(&tiles.pools));
        for (from, to) in pools.chain([(from.records.clone(), tiles.records.clone())]) {
            batch.record([Command::CopyRows { rows: 0..from.size.height, from, to, top: 0 }]).await?;
        }
        batch.record([workspace.fill_table()]).await?;
        let mut commands = FxHashMap::default();
        for (done, kind) in (0..).zip(&rounds) {
            executor.monitor.report(done, rounds.len() as u32)?;
            executor.monitor.yield_now().await?;
            batch.record(&*commands.entry(*kind).or_insert_with(|| workspace.round(*kind))).await?;
        }
        let readback = batch.read(&tiles.records)?;
        Ok(Self { rounds, tiles, readback, survey: None })
    }

    /// The number of generations that the stretch was asked for.
    pub fn generations(&self) -> u32 {
        self.rounds.iter().map(|round| round.generations).sum()
    }

    /// The tiles after the first so many rounds, and the number of generations in those.
    fn after(&self, rounds: usize) -> (Tiles, u32) {
        let mut tiles = self.tiles.clone();
        tiles.pools.rotate_left(rounds % 2);
        let mut generations = 0;
        for round in &self.rounds[..rounds] {
            tiles.history.add_rounds(1, round.generations);
            generations += round.generations;
        }
        (tiles, generations)
    }

    /// The tiles that the stretch will leave if it does not halt.
    pub fn expected_tiles(&self) -> Tiles {
        self.after(self.rounds.len()).0
    }

    /// What the records say, if they have arrived.
    pub fn poll(&mut self) -> Result<Option<&Survey>> {
        if self.survey.is_none() {
            self.survey = self.readback.poll()?.map(|bytes| Survey::read(&bytes));
        }
        Ok(self.survey.as_ref())
    }

    /// The tiles that the stretch left, the number of generations that it ran, and what its records say. It waits for
    /// those unless [`Stretch::poll`] has found them.
    pub async fn finish(mut self) -> Result<(Tiles, u32, Survey)> {
        let survey = match self.survey.take() {
            Some(survey) => survey,
            None => Survey::read(&self.readback.wait().await?),
        };
        let mut listing = (0..self.rounds.len()).filter(|round| self.rounds[*round].waking != Waking::Again);
        let halted_round = listing.nth(survey.rounds);
        let (tiles, generations) = self.after(halted_round.unwrap_or(self.rounds.len()));
        Ok((tiles, generations, survey))
    }
}

fn on_gpu(pools: &[Field; 2]) -> [GpuGrid; 2] {
    pools.each_ref().map(|pool| pool.gpu_grid().expect("the pools are on a GPU").clone())
}

/// The kind of each round of a stretch.
fn plan_rounds(stepper: &Stepper, mut history: History, request: &Request) -> Vec<RoundKind> {
    let full_rounds = (request.generations / stepper.depth()) as usize;
    // The rounds that make lists must still be even and odd in turn, so those that make none come in pairs.
    let unlisted = full_rounds.saturating_sub(FIRST_BUSY_ROUNDS + LAST_BUSY_ROUNDS) / 2 * 2;
    let is_busy = request.is_busy && unlisted > 0;
    let mut rounds = Vec::new();
    for (index, (done, generations)) in batches(request.generations, stepper.depth()).enumerate() {
        let waking = if is_busy && (FIRST_BUSY_ROUNDS..FIRST_BUSY_ROUNDS + unlisted).contains(&index) {
            Waking::Again
        } else if is_busy && index + 1 < full_rounds {
            Waking::All
        } else if history.is_settling(generations) {
            Waking::Live
        } else if index == 0 {
            Waking::SweptChanges
        } else {
            Waking::Changes
        };
        let may_sleep = matches!(waking, Waking::Changes | Waking::SweptChanges);
        rounds.push(RoundKind {
            generations,
            parity: index % 2,
            latest: history.latest,
            method: stepper.method_at(request.generation + u64::from(done)),
            waking,
            room: if may_sleep { request.room } else { request.capacity } as u32,
        });
        history.add_rounds(1, generations);
    }
    rounds
}
