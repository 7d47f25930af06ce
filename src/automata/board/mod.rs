//! Cells on a backend, in tiles that exist only where something lives and are stepped only where something
//! changes.
//!
//! The tiles are stored twice, in two buffers called *pools*. A *round* takes some tiles one or more
//! generations on, reading one pool and writing the other, and then the pools change places. So the pool that
//! is written still holds the cells of two rounds before the ones it is about to get.
//! A tile whose surroundings are as they were then is right already,
//! and *sleeps*: still lifes and blinkers cost nothing.
//!
//! An *index* learns from each round's reports what has changed, and lists the tiles that are *awake* for the next.
//! On the CPU that is `index`, and on a GPU it is `gpu_index`, which follows the same rules. `seams` serves surfaces
//! that are joined to themselves.

mod gpu_index;
mod history;
mod index;
mod pool;
mod seams;
mod window;

use std::sync::Arc;

use glam::{I64Vec2, IVec2};

use super::step::{Stepper, TileLayout, TileReport};
use super::tile_map::{TILE_SIDE, corner};
use super::{Area, Automaton, TileMap};
use crate::base::{Grid, Packing, Result, Size};
use crate::compute::{Backend, Executor, Field, vectorised};
use gpu_index::GpuIndex;
use history::LiveTile;
use index::TileIndex;
use pool::{max_tiles, pool_size};

/// A board's index, on the board's own backend.
#[derive(Clone)]
enum Index {
    Cpu(Arc<TileIndex>),
    Gpu(Box<GpuIndex>),
}

/// The cells of a running automaton. Clones share the pools until one of them is stepped.
#[derive(Clone)]
pub struct Board {
    pub layout: TileLayout,
    /// The number of states. Every cell's state is lower.
    states: u32,
    /// The pool with the latest cells, and then the one with those of a round before.
    pools: [Field; 2],
    index: Index,
    /// The rule and surface that [`Board::prepare`] was last given.
    stepper: Option<Arc<Stepper>>,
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
        let index = match executor.backend.gpu() {
            None => Index::Cpu(index.into()),
            Some(gpu) => Index::Gpu(GpuIndex::new(gpu, index.live()).await?.into()),
        };
        Ok(Self { layout, states: cells.states, pools, index, stepper: None })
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

    /// Both pools, which are most of the memory that the board takes on its backend.
    pub fn pools(&self) -> &[Field] {
        &self.pools
    }

    /// The pool with the latest cells.
    pub fn pool(&self) -> &Field {
        &self.pools[0]
    }

    /// The tiles that have live cells, in the order of their slots.
    fn live(&self) -> Box<dyn Iterator<Item = LiveTile> + '_> {
        match &self.index {
            Index::Cpu(index) => Box::new(index.live()),
            Index::Gpu(index) => Box::new(index.live()),
        }
    }

    /// Whether so many slots are free that [`Board::prepare`] will read the cells, to pack them into smaller pools.
    pub fn is_mostly_free(&self) -> bool {
        match &self.index {
            Index::Cpu(index) => index.is_mostly_free(),
            Index::Gpu(index) => index.is_mostly_free(),
        }
    }

    /// The number of slots that have ever been taken, free ones included.
    #[cfg(test)]
    pub fn slots_used(&self) -> usize {
        match &self.index {
            Index::Cpu(index) => index.slots_used(),
            Index::Gpu(index) => index.slots_used(),
        }
    }

    /// The position in tiles, the slot and the population of each tile that has live cells.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, u32, u32)> {
        self.live().map(|(slot, at, live)| (at, slot, live.population))
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        self.tiles().map(|(.., population)| u64::from(population)).sum()
    }

    /// The rectangle that holds the live cells.
    pub fn bounds(&self) -> Area {
        let side = self.layout.side as i64;
        let areas = self.live().map(|(_, at, live)| live.area(side).moved(at.as_i64vec2() * side));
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
        if is_ready && !self.is_mostly_free() {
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
        match &mut self.index {
            Index::Cpu(index) => Arc::make_mut(index).start(&stepper),
            Index::Gpu(index) => index.start(),
        }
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
        let stepper = self.stepper.as_ref().expect("it has been prepared");
        let pools = &mut self.pools;
        match &mut self.index {
            Index::Cpu(index) => {
                Arc::make_mut(index).run(executor, stepper, pools, generation, total, max_awake).await
            }
            Index::Gpu(index) => index.run(executor, stepper, pools, generation, total, max_awake).await,
        }
    }

    /// For a caller that runs a few generations at a time, and must not wait for a GPU. Each call starts `wanted` more
    /// generations after those that earlier calls started, unless enough are under way. If the oldest have finished, it
    /// returns their number, and a [`Board::run`] of exactly so many will not wait. The board itself stays at `generation`.
    pub async fn look_ahead(
        &mut self,
        executor: &mut Executor,
        generation: u64,
        wanted: u32,
        max_awake: usize,
    ) -> Result<Option<u32>> {
        match (&mut self.index, &self.stepper) {
            (Index::Cpu(_), _) | (_, None) => Ok(Some(wanted)),
            (Index::Gpu(index), Some(stepper)) => {
                index.look_ahead(executor, stepper, &self.pools, generation, wanted, max_awake).await
            }
        }
    }
}
