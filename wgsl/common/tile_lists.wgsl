// The two buffers through which a board's index and the kernels that step its tiles speak: the record of each slot,
// and the list of a round's work. `src/automata/board/gpu_index/mod.rs` explains how they are used.
//
// A rectangle of a tile's cells is given as four reaches, which `src/automata/step/item.rs` explains.

#import common/band

// The number of words in a slot's record, and the word at which each field starts.
const RECORD_WORDS = 17u;
// The tile's position as a key: see `key_of`. Both words are 0 in a free slot, and the second is 0 in a ghost's.
const RECORD_KEY = 0u;
// 1 if the tile was last woken for an even round of this stretch, 2 if for an odd one, and otherwise 0.
const RECORD_WOKEN = 2u;
// The rectangle of the cells that the latest round left different from two rounds before.
const RECORD_CHANGED = 3u;
// For each of the two pools, the rectangle of the live cells and then their number.
const RECORD_LIVE = 7u;
const LIVE_WORDS = 5u;
const LIVE_POPULATION = 4u;

// Slot 0 never holds a tile, so its record has these totals instead. The first is the number of slots that have ever
// been taken, which may be too high after a halt.
const USED_SLOTS = 0u;
// The reasons for which the stretch has halted, or 0 if it has not.
const HALTS = 1u;
// The number of rounds of the stretch that have been listed in full, and so will be run.
const LISTED_ROUNDS = 2u;
// The number of tiles that were woken for the latest round, or for the one that halted.
const LATEST_AWAKE = 3u;

// A list starts with its number of tiles, its number of ghosts, and whether the stretch has halted.
const ITEM_COUNT = 0u;
const GHOST_COUNT = 1u;
const HAS_HALTED = 2u;
// Then come the arguments of the indirect dispatches that make the next round's list, and then the items.
const INDEX_ARGUMENTS = 3u;
const FIRST_ITEM = 6u;

// The number of words in an item, which is a tile to step, and the word at which each field starts. The slots of the
// nine tiles that it reads come first, row by row from the north-west, so the tile itself is OWN_TILE.
const ITEM_WORDS = 13u;
const OWN_TILE = 4u;
// The slot that is written.
const ITEM_SLOT = 9u;
// The tile's position, in tiles.
const ITEM_POSITION = 10u;
// A mask of the rows that may change. Each bit stands for a 32nd of the tile's rows.
const ITEM_STALE = 12u;

@group(0) @binding(SCRATCH) var<storage, read_write> records: array<atomic<u32>>;
@group(0) @binding(LIST) var<storage, read> list: array<u32>;

// One word of an item of the list.
fn item_word(item: u32, word: u32) -> u32 {
    return list[FIRST_ITEM + item * ITEM_WORDS + word];
}

// Where a slot's record describes its live cells in one of the pools.
fn live_record(slot: u32, pool: u32) -> u32 {
    return slot * RECORD_WORDS + RECORD_LIVE + pool * LIVE_WORDS;
}

// Writes the rectangle at this index of `records`.
fn set_reaches(at: u32, reaches: vec4<u32>) {
    atomicStore(&records[at], reaches.x);
    atomicStore(&records[at + 1u], reaches.y);
    atomicStore(&records[at + 2u], reaches.z);
    atomicStore(&records[at + 3u], reaches.w);
}
