//! The host's side of the slots' records: writing the first ones, and reading what a stretch has left in them.
//! `wgsl/common/tile_lists.wgsl` describes each word.

use glam::{IVec2, UVec2};

use crate::automata::board::history::{LiveCells, LiveTile};
use crate::base::{Result, Size};
use crate::compute::gpu::GpuGrid;
use crate::compute::{Gpu, wgsl_constant};

const RECORD_WORDS: usize = wgsl_constant!("common/tile_lists", RECORD_WORDS) as usize;
const KEY: usize = wgsl_constant!("common/tile_lists", RECORD_KEY) as usize;
const LIVE: usize = wgsl_constant!("common/tile_lists", RECORD_LIVE) as usize;
const LIVE_WORDS: usize = wgsl_constant!("common/tile_lists", LIVE_WORDS) as usize;
const POPULATION: usize = wgsl_constant!("common/tile_lists", LIVE_POPULATION) as usize;
const USED_SLOTS: usize = wgsl_constant!("common/tile_lists", USED_SLOTS) as usize;
const HALTS: usize = wgsl_constant!("common/tile_lists", HALTS) as usize;
const LISTED_ROUNDS: usize = wgsl_constant!("common/tile_lists", LISTED_ROUNDS) as usize;
const LATEST_AWAKE: usize = wgsl_constant!("common/tile_lists", LATEST_AWAKE) as usize;
const KEY_BIAS: i32 = wgsl_constant!("common/tile_table", KEY_BIAS) as i32;

/// The records of so many free slots, a row for each.
pub fn allocate(gpu: &Gpu, slots: usize) -> Result<GpuGrid> {
    let size = Size { width: RECORD_WORDS as u32, height: slots as u32 };
    GpuGrid::new(gpu, "tile records", size, size.width)
}

/// What the host knows of the slots.
#[derive(Default)]
pub struct Survey {
    /// The slot, the position, and the live cells in both pools, of each tile that exists.
    pub tiles: Vec<(u32, IVec2, [LiveCells; 2])>,
    /// The number of slots that have ever been taken.
    pub used_slots: usize,
    /// The number of those that are free again.
    pub free_slots: usize,
    /// The reasons for which the latest stretch halted, as bits.
    pub halts: u32,
    /// The number of rounds that it listed in full.
    pub rounds: usize,
    /// The number of tiles that were woken for its last round, or for the one that halted.
    pub awake: usize,
}

impl Survey {
    /// The survey of a new board, whose tiles fill the slots from 1 on, and whose second pool is empty.
    pub fn of_new(tiles: impl Iterator<Item = LiveTile>) -> Self {
        let tiles = Vec::from_iter(tiles.map(|(slot, at, live)| (slot, at, [live, LiveCells::default()])));
        Self { used_slots: tiles.len() + 1, tiles, ..Self::default() }
    }

    /// Uploads the records of a new board.
    pub async fn upload(&self, gpu: &Gpu) -> Result<GpuGrid> {
        let mut records = vec![[0; RECORD_WORDS]; self.used_slots];
        records[0][USED_SLOTS] = self.used_slots as u32;
        for (slot, at, [live, _]) in &self.tiles {
            let record = &mut records[*slot as usize];
            (at + KEY_BIAS).as_uvec2().write_to_slice(&mut record[KEY..]);
            record[LIVE..][..4].copy_from_slice(&live.reach.map(u32::from));
            record[LIVE + POPULATION] = live.population;
        }
        let uploaded = allocate(gpu, self.used_slots)?;
        uploaded.write(records.as_flattened()).await?;
        Ok(uploaded)
    }

    /// Reads records that have come back from the GPU.
    pub fn read(bytes: &[u8]) -> Self {
        let (records, _) = bytemuck::cast_slice::<_, u32>(bytes).as_chunks::<RECORD_WORDS>();
        let totals = records[0];
        let mut survey = Self {
            used_slots: records.len().min(totals[USED_SLOTS] as usize),
            halts: totals[HALTS],
            rounds: totals[LISTED_ROUNDS] as usize,
            awake: totals[LATEST_AWAKE] as usize,
            ..Self::default()
        };
        for (slot, record) in (1..).zip(&records[1..survey.used_slots]) {
            let key = UVec2::from_slice(&record[KEY..]);
            let live_in = |pool: usize| {
                let words = &record[LIVE + pool * LIVE_WORDS..];
                LiveCells {
                    reach: std::array::from_fn(|side| words[side] as u16),
                    population: words[POPULATION],
                }
            };
            if key.y != 0 {
                survey.tiles.push((slot, key.as_ivec2() - KEY_BIAS, [live_in(0), live_in(1)]));
            } else if key.x == 0 {
                survey.free_slots += 1;
            }
        }
        survey
    }
}
