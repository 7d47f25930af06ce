//! Cells on a backend, in tiles that exist only where something lives and are stepped only where something
//! changes.
//!
//! The tiles are stored twice, in two buffers called *pools*. A *round* takes some tiles one or more
//! generations on, reading one pool and writing the other, and then the pools change places. So the pool that
//! is written still holds the cells of two rounds before the ones it is about to get.
//! A tile whose surroundings are as they were then is right already,
//! and *sleeps*: still lifes and blinkers cost nothing.
//!
//! The host keeps the `index` of tiles. It learns from each round's reports what has changed, and lists the
//! tiles that are *awake* for the next. `seams` serves surfaces that are joined to themselves.

mod index;
mod seams;
mod window;

use std::sync::Arc;

use glam::{I64Vec2, IVec2};

use super::step::{Round, Stepper, TileLayout, TileReport};
use super::tile_map::{MAX_WORDS, TILE_SIDE, corner};
use super::{Area, Automaton, TileMap};
use crate::base::{Grid, Packing, Result, Size};
use crate::compute::{Backend, Executor, Field, vectorised};
use index::TileIndex;

/// The number of words in a row of a pool. A pool is a flat list of tiles, but a field must be a rectangle.
const POOL_WIDTH: usize = 256;
/// The number of rounds that are run with no reports, once a grid is awake nearly all over. Reading reports
/// back makes the host wait for the GPU.
const BUSY_ROUNDS: u32 = 32;

/// The cells of a running automaton. Clones share the pools until one of them is stepped.
#[derive(Clone)]
pub struct Board {
    pub layout: TileLayout,
    /// The number of states. Every cell's state is lower.
    states: u32,
    /// The pool with the latest cells, and then the one with those of a round before.
    pools: [Field; 2],
    index: Arc<TileIndex>,
    /// The rule and surface that [`Board::prepare`] was last given.
    stepper: Option<Arc<Stepper>>,
    /// The number of generations in the latest round. Tiles may sleep only through rounds of one length.
    round_length: u32,
}

/// The most tiles of this layout that a pool can hold on a backend.
fn max_tiles(layout: TileLayout, backend: &Backend) -> usize {
    let limits =
        backend.gpu().map(|gpu| gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size));
    let words = limits.map_or(MAX_WORDS, |bytes| (bytes / 4).min(MAX_WORDS as u64) as usize);
    words / POOL_WIDTH * POOL_WIDTH / layout.tile_words()
}

/// The size, in words, of a pool that holds so many tiles.
fn pool_size(layout: TileLayout, tiles: usize) -> Size {
    Size { width: POOL_WIDTH as u32, height: (tiles * layout.tile_words()).div_ceil(POOL_WIDTH) as u32 }
}

impl Board {
    /// The most tiles of two states and 32 by 32 cells that a board can hold on a backend.
    pub fn capacity(backend: &Backend) -> usize {
        max_tiles(TileLayout { side: TILE_SIDE, planes: 1 }, backend)
    }

    /// Uploads cells. The board must be prepared before it is run.
    pub async fn new(executor: &mut Executor, cells: &TileMap) -> Result<Self> {
        Self::in_tiles_of(TILE_SIDE, executor, cells).await
    }

    /// Uploads cells into tiles of this side, which is a power of two from 32.
    async fn in_tiles_of(side: usize, executor: &mut Executor, cells: &TileMap) -> Result<Self> {
        let layout = TileLayout { side, planes: cells.planes() };
        let mut index = TileIndex::new(layout, max_tiles(layout, &executor.backend));
        // The map's own tiles are called squares here, since several may make up one of the board's.
        let mut squares =
            Vec::from_iter(cells.tiles().filter(|(_, words)| words.iter().any(|word| *word != 0)));
        squares.sort_unstable_by_key(|(at, _)| (at.y, at.x));
        let tile_of = |at: IVec2| (corner(at) >> i64::from(side.ilog2())).as_ivec2();
        let slots = squares.iter().map(|(at, _)| index.slot_for(tile_of(*at))).collect::<Result<Vec<_>>>()?;
        let mut pool = Grid::zeros(pool_size(layout, index.slots_used()), Packing::WORD)?;
        for ((at, words), slot) in squares.iter().zip(slots) {
            let I64Vec2 { x, y } = corner(*at) & (side as i64 - 1);
            let start = slot as usize * layout.tile_words() + layout.word(x as usize, y as usize);
            for (plane, words) in words.chunks_exact(TILE_SIDE).enumerate() {
                pool.words[start + plane * layout.plane_words()..][..TILE_SIDE].copy_from_slice(words);
            }
        }
        // A report compares a tile with its old self. Only its counts of live cells are wanted here, so the old self is
        // a dummy.
        let mut scrap = vec![0; layout.tile_words()];
        for (slot, words) in (0..index.slots_used() as u32).zip(pool.words.chunks_exact(layout.tile_words()))
        {
            index.record(slot, &vectorised!(simd => TileReport::of(simd, layout, words, &mut scrap)));
        }
        let pools =
            [executor.upload("tiles", &pool).await?, executor.zeros("tiles", pool.size, pool.format)?];
        Ok(Self { layout, states: cells.states, pools, index: index.into(), stepper: None, round_length: 0 })
    }

    /// The cells, read back if they are on a GPU.
    pub async fn read(&self) -> Result<TileMap> {
        let Self { layout, .. } = *self;
        let pool = self.pool().read().await?;
        let mut cells = TileMap::new(self.states);
        let across = layout.side / TILE_SIDE;
        for (at, slot, _) in self.tiles() {
            for (x, y) in (0..across).flat_map(|x| (0..across).map(move |y| (x, y))) {
                let start = slot as usize * layout.tile_words() + layout.word(x * TILE_SIDE, y * TILE_SIDE);
                let planes = (0..layout.planes)
                    .map(|plane| &pool.words[start + plane * layout.plane_words()..][..TILE_SIDE]);
                if planes.clone().flatten().any(|word| *word != 0) {
                    let square = cells.tile_mut(at * across as i32 + IVec2::new(x as i32, y as i32));
                    for (own, words) in square.chunks_exact_mut(TILE_SIDE).zip(planes) {
                        own.copy_from_slice(words);
                    }
                }
            }
        }
        Ok(cells)
    }

    /// Both pools, which are all the memory that the board takes on its backend.
    pub fn pools(&self) -> &[Field] {
        &self.pools
    }

    /// The pool with the latest cells.
    pub fn pool(&self) -> &Field {
        &self.pools[0]
    }

    /// The position in tiles, the slot and the population of each tile that has live cells.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, u32, u32)> {
        self.index.live().map(|(slot, at, live)| (at, slot, live.population))
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        self.tiles().map(|(.., population)| u64::from(population)).sum()
    }

    /// The rectangle that holds the live cells.
    pub fn bounds(&self) -> Area {
        let side = self.layout.side as i64;
        let areas = self.index.live().map(|(_, at, live)| live.area(side).moved(at.as_i64vec2() * side));
        areas.fold(Area::EMPTY, Area::union)
    }

    /// Makes the board ready to run an automaton on a grid of this size. It returns a warning if cells had to
    /// be dropped, or put in a lower state.
    pub async fn prepare(
        &mut self,
        executor: &mut Executor,
        automaton: &Automaton,
        size: Size,
    ) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        let is_ready =
            self.stepper.as_ref().is_some_and(|own| own.automaton == *automaton && own.size == size);
        if is_ready && !self.index.is_mostly_free() {
            return Ok(warnings);
        }
        let stepper = Stepper::new(automaton, size, &executor.backend)?;
        let Automaton { rule, topology } = automaton;
        let grid = topology.area(size);
        let is_cut = !grid.contains(self.bounds());
        // A board that is ready gets here only to be packed into smaller pools.
        if is_ready || is_cut || self.layout != stepper.layout || self.states > rule.states {
            let mut cells = self.read().await?;
            if is_cut {
                let dropped;
                (cells, dropped) = cells.cropped(grid);
                warnings.push(format!(
                    "{dropped} cells lay beyond the {size} grid, and were dropped: edges=none keeps them"
                ));
            }
            let (cells, lowered) = cells.with_states(rule.states);
            let last = rule.states - 1;
            if lowered > 0 {
                warnings.push(format!(
                    "{lowered} cells were in states that {rule} lacks, and are now in state {last}"
                ));
            }
            *self = Self::in_tiles_of(stepper.layout.side, executor, &cells).await?;
        }
        Arc::make_mut(&mut self.index).start(&stepper);
        self.states = rule.states;
        self.stepper = Some(stepper);
        Ok(warnings)
    }

    /// Runs `total` generations, and adds them to `generation` as it goes. It stops short, with `Ok`, once more
    /// than `max_awake` tiles are awake. That is not checked while the index is *settling*: in the first rounds after a
    /// change, when the older pool cannot yet be trusted and every tile is run. After an error the board is still
    /// valid, and is at `generation`.
    pub async fn run(
        &mut self,
        executor: &mut Executor,
        generation: &mut u64,
        total: u32,
        max_awake: usize,
    ) -> Result<()> {
        let stepper = self.stepper.clone().expect("it has been prepared");
        let index = Arc::make_mut(&mut self.index);
        let mut round = Round::default();
        let mut done = 0;
        while done < total {
            executor.monitor.report(done, total)?;
            executor.monitor.yield_now().await?;
            round.generations = stepper.depth().min(total - done);
            round.generation = *generation;
            if std::mem::replace(&mut self.round_length, round.generations) != round.generations {
                index.distrust_history();
            }
            let is_settling = index.is_settling();
            let awake = index.wake(round.generations * stepper.automaton.rule.range())?;
            let rounds_left = (total - done) / round.generations;
            // The number of rounds to run before their reports are read.
            let times = if is_settling {
                1
            } else if awake == 0 {
                // Every tile repeats itself, so all that is left is to say which pool is the latest.
                rounds_left
            } else if awake > max_awake {
                return Ok(());
            } else if rounds_left >= 4 && index.is_busy(awake) {
                // Run at least two rounds unread, and leave two over, whose reports measure both pools again.
                BUSY_ROUNDS.min(rounds_left - 2)
            } else {
                1
            };
            let takes_all_tiles = times > 1 && awake > 0;
            index.list(&mut round, takes_all_tiles)?;
            if pool_size(self.layout, index.slots_used()).height > self.pools[0].size.height {
                // The pools grow by half as much again, so that they are seldom copied.
                let rows = pool_size(self.layout, (index.slots_used() * 3 / 2).min(index.max_tiles)).height;
                self.pools = [
                    executor.copy_with_height(&self.pools[0], rows)?,
                    executor.copy_with_height(&self.pools[1], rows)?,
                ];
            }
            let reports = if round.items.is_empty() {
                Vec::new()
            } else {
                round.run(executor, &stepper, self.pools.each_mut(), times).await?
            };
            self.pools.rotate_left(times as usize % 2);
            index.end_round(&round, &reports, times);
            done += times * round.generations;
            *generation += u64::from(times * round.generations);
        }
        Ok(())
    }
}
