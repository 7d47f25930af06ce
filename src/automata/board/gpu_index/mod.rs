//! The index of a board that is on a GPU. The GPU keeps it, so the host need not hear of each round.
//!
//! The host submits a *stretch* of rounds at once. In each round, `automata/wake.wgsl` wakes and makes tiles,
//! `automata/list.wgsl` lists those that are awake and frees those that are idle, and indirect dispatches fill the
//! ghosts and step the tiles. Each tile's kernel reports into its slot's *record*.
//!
//! The records and the pools are all that lasts from one stretch to the next. A stretch starts by building a hash table
//! from the records, and its first round is a *sweep*, which visits every slot and so needs no earlier list. It ends by
//! reading the records back, which tells the host where the live cells are.
//!
//! A GPU cannot enlarge a buffer. So a stretch *halts* before a round that lacks room, and its other rounds do nothing.
//! The host then starts another from that round with more room, or refuses if the board is at its limit.
//!
//! Where nearly all of a bounded grid is awake, the stretch is *busy*: most of its rounds step every tile, and make no list.
//!
//! A stretch works on a copy of the tiles. So one that is cancelled leaves the board whole, and several can be started
//! before they are wanted, each from the result of the last: see [`GpuIndex::look_ahead`].

mod commands;
mod records;
mod ring;
mod stretch;

use std::collections::VecDeque;
use std::sync::Arc;

use super::history::{History, LiveTile};
use super::pool::{is_mostly_free, max_tiles, refuse_position, refuse_slot};
use crate::automata::step::Stepper;
use crate::base::Result;
use crate::compute::gpu::GpuGrid;
use crate::compute::{Executor, Field, Gpu, wgsl_constant};
use commands::Ghosts;
use records::Survey;
use stretch::{Request, Stretch, Tiles};

/// The reasons for a halt, which `common/tile_table.wgsl` describes.
const OUT_OF_SLOTS: u32 = wgsl_constant!("common/tile_table", OUT_OF_SLOTS) as u32;
const CROWDED: u32 = wgsl_constant!("common/tile_table", CROWDED) as u32;
const BEYOND_PLANE: u32 = wgsl_constant!("common/tile_table", BEYOND_PLANE) as u32;

/// The most generations in a stretch. In so many, the entries that a fleet of gliders leaves behind about fill the hash table.
const STRETCH_GENERATIONS: u32 = 1024;
/// The most generations in a busy stretch, which cannot notice that the cells have gone quiet.
const BUSY_GENERATIONS: u32 = 512;
/// The cells for which a stretch has spare slots, besides half as many again as the board's tiles. With these, a small
/// pattern that grows as fast as anything can runs about 500 generations before its first halt.
const SPARE_CELLS: usize = 1 << 20;
/// The fewest spare slots, however large a tile is. It lets a tile wake the 25 around it.
const MIN_SPARE_SLOTS: usize = 32;
/// The most stretches that are started before they are wanted. A GPU may be three frames behind the host.
const MAX_AHEAD: usize = 4;
/// The most words that the newer pools of those stretches hold between them, unless there are only two.
const MAX_AHEAD_WORDS: usize = 1 << 25;

/// Stretches that were started before they were wanted, in order. A clone has none, since each is read only once.
#[derive(Default)]
struct Ahead(VecDeque<Stretch>);

impl Clone for Ahead {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// How a stretch ended.
enum Ending {
    /// The stretch ran all its rounds.
    Whole,
    /// The stretch halted, and another with more room can go on.
    Cramped,
    /// The stretch halted because more tiles were awake than the caller allows.
    Busy,
    /// The stretch halted at a limit of the board, which this refusal names.
    Refused(Result<()>),
}

/// The room that the next stretch is expected to need.
#[derive(Clone, Copy, Default)]
struct Needs {
    /// The number of slots, as far as halts have shown it.
    slots: usize,
    /// The number of tiles that were last awake, if a stretch has counted them.
    awake: Option<usize>,
}

/// A board's index on a GPU, and what the host last heard of it.
#[derive(Clone)]
pub struct GpuIndex {
    records: GpuGrid,
    history: History,
    survey: Arc<Survey>,
    /// The ghosts of the surface that [`GpuIndex::start`] was last given, once a stretch has needed them.
    ghosts: Option<Ghosts>,
    needs: Needs,
    ahead: Ahead,
}

impl GpuIndex {
    /// The index of a new board, whose tiles fill the slots from 1 on.
    pub async fn new(gpu: &Gpu, tiles: impl Iterator<Item = LiveTile>) -> Result<Self> {
        let survey = Survey::of_new(tiles);
        Ok(Self {
            records: survey.upload(gpu).await?,
            history: History::NEW,
            survey: survey.into(),
            ghosts: None,
            needs: Needs::default(),
            ahead: Ahead::default(),
        })
    }

    /// Forgets the surface and the rule, and which tiles were asleep under them.
    pub fn start(&mut self) {
        self.history.distrust();
        self.ghosts = None;
        self.needs.awake = None;
        self.ahead.0.clear();
    }

    /// Whether so many slots are free that the board is worth packing into smaller pools.
    pub fn is_mostly_free(&self) -> bool {
        is_mostly_free(self.survey.free_slots, self.survey.tiles.len())
    }

    /// The number of slots that have ever been taken, free ones included.
    #[cfg(test)]
    pub fn slots_used(&self) -> usize {
        self.survey.used_slots
    }

    /// The tiles that have live cells.
    pub fn live(&self) -> impl Iterator<Item = LiveTile> {
        let tiles = self.survey.tiles.iter().map(|(slot, at, live)| (*slot, *at, live[self.history.latest]));
        tiles.filter(|(.., live)| live.population > 0)
    }

    /// Whether a round of so many generations is known to have no tile awake.
    fn sleeps_through(&self, generations: u32) -> bool {
        self.survey.awake == 0 && self.survey.halts == 0 && !self.history.is_settling(generations)
    }

    /// Whether it is not worth choosing tiles, since three quarters of a bounded grid's are awake. Until those have been
    /// counted, every tile that exists is taken to be.
    fn is_busy(&self, stepper: &Stepper, max_awake: usize) -> bool {
        let grid_tiles = stepper.grid_tiles().element_product() as usize;
        let awake = self.needs.awake.unwrap_or(self.survey.tiles.len());
        let may_step_all = !stepper.automaton.topology.is_unbounded() && grid_tiles <= max_awake;
        may_step_all && !stepper.skips_rows_on_gpu() && 4 * awake >= 3 * grid_tiles
    }

    /// Starts a stretch of so many generations after those that are ahead, or else after `pools`, which are at `generation`.
    async fn start_stretch(
        &mut self,
        executor: &mut Executor,
        stepper: &Stepper,
        pools: &[Field; 2],
        generation: u64,
        generations: u32,
        max_awake: usize,
    ) -> Result<Stretch> {
        let from = match self.ahead.0.back() {
            Some(last) => last.expected_tiles(),
            None => Tiles { pools: pools.clone(), records: self.records.clone(), history: self.history },
        };
        let is_busy = self.is_busy(stepper, max_awake);
        let ghosts = match &mut self.ghosts {
            Some(ghosts) => ghosts,
            none => none.insert(Ghosts::new(&self.records.gpu, stepper)?),
        };
        let spare = MIN_SPARE_SLOTS.max(SPARE_CELLS / stepper.layout.side.pow(2));
        let mut capacity = self.survey.tiles.len() * 3 / 2 + spare;
        // Besides a bounded grid's tiles there are only the ghosts, and the slot that is always empty.
        let whole_grid = stepper.grid_tiles().element_product() as usize + ghosts.filled + 1;
        if !stepper.automaton.topology.is_unbounded() {
            capacity = whole_grid.min(capacity + ghosts.filled);
        }
        let limit = max_tiles(stepper.layout, &executor.backend);
        let capacity = capacity.max(self.needs.slots).min(limit).max(from.capacity());
        let request = Request {
            generation: generation
                + self.ahead.0.iter().map(|stretch| u64::from(stretch.generations())).sum::<u64>(),
            generations,
            capacity,
            room: self.needs.awake.map_or(capacity, |awake| capacity.min(2 * awake + spare)).min(max_awake),
            is_busy: is_busy && capacity >= whole_grid,
            used_slots: self.survey.used_slots,
        };
        Stretch::start(executor, stepper, ghosts, &from, request).await
    }

    /// As [`Board::look_ahead`](super::Board::look_ahead).
    pub async fn look_ahead(
        &mut self,
        executor: &mut Executor,
        stepper: &Stepper,
        pools: &[Field; 2],
        generation: u64,
        wanted: u32,
        max_awake: usize,
    ) -> Result<Option<u32>> {
        let mut ready = None;
        if let Some(first) = self.ahead.0.front_mut() {
            let generations = first.generations();
            let capacity = first.expected_tiles().capacity();
            if let Some(survey) = first.poll()? {
                match self.needs.learn(survey, capacity, executor, stepper, max_awake) {
                    Ending::Cramped => self.ahead.0.clear(),
                    _ => ready = Some(generations),
                }
            }
        }
        let round = stepper.depth().min(wanted);
        if wanted.is_multiple_of(round) && self.sleeps_through(round) {
            return Ok(if self.ahead.0.is_empty() { Some(wanted) } else { ready });
        }
        if self.ahead.0.len() < (MAX_AHEAD_WORDS / pools[0].size.area()).clamp(2, MAX_AHEAD) {
            let stretch = self.start_stretch(executor, stepper, pools, generation, wanted, max_awake).await?;
            self.ahead.0.push_back(stretch);
        }
        Ok(ready)
    }

    /// As [`Board::run`](super::Board::run).
    pub async fn run(
        &mut self,
        executor: &mut Executor,
        stepper: &Stepper,
        pools: &mut [Field; 2],
        generation: &mut u64,
        total: u32,
        max_awake: usize,
    ) -> Result<()> {
        // The stretches that are ahead stay right only if the first is run whole.
        let mut ahead = std::mem::take(&mut self.ahead);
        let mut started = ahead.0.pop_front_if(|first| first.generations() == total);
        if started.is_none() {
            ahead.0.clear();
        }
        let mut done = 0;
        while done < total {
            let round = stepper.depth().min(total - done);
            let stretch = match started.take() {
                Some(stretch) => stretch,
                None if self.sleeps_through(round) => {
                    // Every tile repeats itself, so all that is left is to say which pool is the latest.
                    let rounds = (total - done) / round;
                    self.history.add_rounds(rounds, round);
                    pools.rotate_left(rounds as usize % 2);
                    done += rounds * round;
                    *generation += u64::from(rounds * round);
                    continue;
                }
                None => {
                    let is_busy = self.is_busy(stepper, max_awake);
                    let generations =
                        (total - done).min(if is_busy { BUSY_GENERATIONS } else { STRETCH_GENERATIONS });
                    let monitor = executor.monitor.clone();
                    let start =
                        self.start_stretch(executor, stepper, pools, *generation, generations, max_awake);
                    monitor.within(done..done + generations, total, start).await?
                }
            };
            let (tiles, generations, survey) = stretch.finish().await?;
            let ending = self.needs.learn(&survey, tiles.capacity(), executor, stepper, max_awake);
            Tiles { pools: *pools, records: self.records, history: self.history } = tiles;
            self.survey = survey.into();
            done += generations;
            *generation += u64::from(generations);
            match ending {
                Ending::Whole => {}
                Ending::Cramped => ahead.0.clear(),
                Ending::Busy => return Ok(()),
                Ending::Refused(refusal) => return refusal,
            }
        }
        self.ahead = ahead;
        Ok(())
    }
}

impl Needs {
    /// Takes note of what a stretch with so many slots needed, and returns how it ended.
    fn learn(
        &mut self,
        survey: &Survey,
        capacity: usize,
        executor: &Executor,
        stepper: &Stepper,
        max_awake: usize,
    ) -> Ending {
        let Survey { halts, rounds, awake, .. } = *survey;
        let limit = max_tiles(stepper.layout, &executor.backend);
        self.awake = Some(awake);
        if halts & (OUT_OF_SLOTS | CROWDED) != 0 {
            self.slots = 2 * capacity;
        }
        // A new stretch has a new hash table, so a crowded one is no limit unless it let no round run.
        let is_full = halts & OUT_OF_SLOTS != 0 || (halts & CROWDED != 0 && rounds == 0);
        if halts == 0 {
            Ending::Whole
        } else if halts & BEYOND_PLANE != 0 {
            Ending::Refused(refuse_position())
        } else if is_full && capacity >= limit {
            Ending::Refused(refuse_slot(stepper.layout, limit))
        } else if awake > max_awake {
            Ending::Busy
        } else {
            Ending::Cramped
        }
    }
}
