// What the kernels that keep a board's index share: a hash table from a tile's position to its slot, the queues that
// are filled as tiles wake, and the ring of ghosts. `src/automata/board/gpu_index/mod.rs` explains the method.
//
// The hash table is open, with linear probing. A key is two words, which no atomic operation can set together, so they
// are claimed one after the other. Neither changes once it is set, so all the invocations that bring one key stop at
// the same entry, and none waits for another. An entry outlives its tile, until the next stretch makes a new table.

#import common/hash
#import common/tile_lists

// Whether the surface is joined to itself.
override JOINED: bool = false;

// The reasons for a halt, which are bits: no slot is free, the hash table is too full, more tiles are awake than the
// round has room for, or a tile is wanted beyond the limit of the plane.
const OUT_OF_SLOTS = 1u;
const CROWDED = 2u;
const TOO_MANY_AWAKE = 4u;
const BEYOND_PLANE = 8u;

// `table` starts with counts: of the free slots, of the slots that are kept for ghosts, and of the tiles and of the
// ghosts that are queued. The last two are kept apart for even and odd rounds, so that one can be cleared while the
// other is read.
const FREE_COUNT = 0u;
const GHOST_SLOT_COUNT = 1u;
const QUEUED_TILES = 2u;
const QUEUED_GHOSTS = 4u;
// It goes on with this stretch's reasons for a halt and its count of listed rounds, which each round copies to `records`.
const STRETCH_HALTS = 6u;
const STRETCH_ROUNDS = 7u;
const TABLE_HEAD = 8u;
// Then come these arrays, which have a word for each slot: the free slots, the slots for ghosts, and the entries of the
// queued tiles and of the queued ghosts. The hash table's entries follow them.
const FREE_SLOTS = 0u;
const GHOST_SLOTS = 1u;
const TILE_QUEUE = 2u;
const GHOST_QUEUE = 3u;
const TABLE_ARRAYS = 4u;

// The number of entries for each slot. It is the most with which `table` is smaller than a pool, and so fits a binding.
const ENTRIES_PER_SLOT = 6u;
// An entry is a key, a slot, and a mask as in ITEM_STALE, which is 0 unless the tile is queued.
const ENTRY_WORDS = 4u;
const ENTRY_SLOT = 2u;
const ENTRY_STALE = 3u;
// Stands for a key that has no entry.
const NO_ENTRY = 0u;
// The most entries that are tried for one key. So many in a row are taken only once about three quarters of all are.
const MAX_PROBES = 128u;

// What is added to a position to make a key. It is more than the tiles from the grid to the limit of the plane, so no
// word of a key is 0.
const KEY_BIAS = 0x8000000;
// The bit of a key's first word that tells a ghost from the tile at the same position.
const GHOST_KEY = 0x40000000u;

// The words of a ghost in a list: its slot, and its position.
const GHOST_WORDS = 3u;

// A ghost's description in `ring` says whether it is an exact copy of its one source, and has the number of its
// sources, and their positions. `src/automata/board/gpu_index/ring.rs` describes the rest.
const GHOST_IS_COPY = 0u;
const GHOST_SOURCE_COUNT = 1u;
const GHOST_SOURCES = 2u;
// Stands for a position at which there is no ghost.
const NO_GHOST = 0u;

struct IndexParams {
    // For each axis, 1 if the surface ends with the grid, and 0 if it is endless.
    ends: vec2<u32>,
    // The number of tiles along each axis that hold any of the grid's cells, and that hold only those.
    grid_tiles: vec2<i32>,
    whole_tiles: vec2<i32>,
    // The lowest and the highest coordinate of a tile that is within the limit of the plane.
    plane: vec2<i32>,
    // A tile's side in cells, and its number of bit planes.
    side: u32,
    planes: u32,
    // The number of slots in a pool.
    capacity: u32,
    // The most tiles that may be awake in this round.
    room: u32,
    // The most cells that anything moves in this round.
    reach: u32,
    // 0 in an even round of the stretch, and 1 in an odd one.
    parity: u32,
    // Which of a record's two pools this round reads.
    latest: u32,
    // 1 if no tile may sleep in this round.
    is_settling: u32,
    // How many tiles in from the grid's border wake whatever they hold.
    border: i32,
    // In a sweep, the number of invocations. It is 0 in a round that visits only the tiles of the last list.
    sweepers: u32,
    // The word of a list at which its ghosts start, and the one at which the arguments of its parts do.
    first_ghost: u32,
    first_arguments: u32,
    // The number of parts, which are the indirect dispatches that fill the ghosts and step the tiles.
    parts: u32,
    // The most workgroups that one dispatch may have.
    max_workgroups: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: IndexParams;
@group(0) @binding(STATUS) var<storage, read_write> table: array<atomic<u32>>;
@group(0) @binding(FIRST_INPUT) var<storage, read> ring: array<u32>;

// Stops the stretch before this round is run.
fn halt(reason: u32) {
    atomicOr(&table[STRETCH_HALTS], reason);
}

// Where an element of one of the arrays is in `table`.
fn element(which: u32, index: u32) -> u32 {
    return TABLE_HEAD + which * params.capacity + index;
}

fn key_of(position: vec2<i32>) -> vec2<u32> {
    return bitcast<vec2<u32>>(position + KEY_BIAS);
}

fn ghost_key_of(position: vec2<i32>) -> vec2<u32> {
    return key_of(position) | vec2(GHOST_KEY, 0u);
}

// The position of the tile or the ghost that has this key.
fn position_of(key: vec2<u32>) -> vec2<i32> {
    return bitcast<vec2<i32>>(key & vec2(~GHOST_KEY)) - KEY_BIAS;
}

fn key_in_entry(entry: u32) -> vec2<u32> {
    return vec2(atomicLoad(&table[entry]), atomicLoad(&table[entry + 1u]));
}

fn key_in_record(slot: u32) -> vec2<u32> {
    let at = slot * RECORD_WORDS + RECORD_KEY;
    return vec2(atomicLoad(&records[at]), atomicLoad(&records[at + 1u]));
}

fn set_key_in_record(slot: u32, key: vec2<u32>) {
    let at = slot * RECORD_WORDS + RECORD_KEY;
    atomicStore(&records[at], key.x);
    atomicStore(&records[at + 1u], key.y);
}

// The offset, in tiles, of one of a tile's nine neighbours.
fn neighbour_offset(direction: u32) -> vec2<i32> {
    return vec2(i32(direction % 3u), i32(direction / 3u)) - 1;
}

// The first entry that is tried for a key.
fn first_entry(key: vec2<u32>) -> u32 {
    let index = scale_to(mix_bits(key.x * GOLDEN + key.y), ENTRIES_PER_SLOT * params.capacity - 1u);
    return element(TABLE_ARRAYS, index * ENTRY_WORDS);
}

// The entry that is tried after this one.
fn next_entry(entry: u32) -> u32 {
    let end = element(TABLE_ARRAYS + ENTRIES_PER_SLOT * ENTRY_WORDS, 0u);
    return select(entry + ENTRY_WORDS, element(TABLE_ARRAYS, 0u), entry + ENTRY_WORDS == end);
}

// The entry that has this key, or NO_ENTRY. No key may be added in the same dispatch.
fn find(key: vec2<u32>) -> u32 {
    var entry = first_entry(key);
    var held = vec2(0u);
    for (var probes = 1u; ; probes++) {
        held = key_in_entry(entry);
        if all(held == key) || held.x == 0u || probes == MAX_PROBES {
            break;
        }
        entry = next_entry(entry);
    }
    return select(NO_ENTRY, entry, all(held == key));
}

// The slot of the tile or ghost that has this key. If there is none it is slot 0, which is always empty.
fn slot_of(key: vec2<u32>) -> u32 {
    let entry = find(key);
    return select(atomicLoad(&table[entry + ENTRY_SLOT]), 0u, entry == NO_ENTRY);
}

// Where `ring` describes the ghost at a position, or NO_GHOST if a tile there is wholly on the grid or far from it.
fn ghost_at(position: vec2<i32>) -> u32 {
    let ends = params.ends == vec2(1u);
    let is_beyond = ends & ((position < vec2(0)) | (position >= params.whole_tiles));
    let is_far = ends & ((position < vec2(-1)) | (position > params.grid_tiles));
    if !JOINED || !any(is_beyond) || any(is_far) {
        return NO_GHOST;
    }
    let lengths = select(vec2(1), params.grid_tiles + 2, ends);
    let line = select(1 + position - params.whole_tiles, vec2(0), position < vec2(0));
    let along = select(vec2(0), position + 1, ends);
    return ring[select(3 * lengths.y + line.y * lengths.x + along.x, line.x * lengths.y + along.y, is_beyond.x)];
}

// The position of a tile that the ghost at `position` is copied from, which is stored at this word of `ring`.
fn source_at(word: u32, position: vec2<i32>) -> vec2<i32> {
    return bitcast<vec2<i32>>(vec2(ring[word], ring[word + 1u])) + select(position, vec2(0), params.ends == vec2(1u));
}

// The number of slots that this round visits: in a sweep all that have been used, and otherwise those of the last list.
fn visit_count() -> u32 {
    let used = min(atomicLoad(&records[USED_SLOTS]), params.capacity);
    let count = select(list[ITEM_COUNT], max(used, 1u) - 1u, params.sweepers > 0u);
    return select(count, 0u, list[HAS_HALTED] == 1u);
}

// One of the slots that this round visits.
fn visited_slot(index: u32) -> u32 {
    if params.sweepers > 0u {
        return index + 1u;
    }
    return item_word(index, ITEM_SLOT);
}

// The number of invocations in this dispatch. Each steps through a list by so many entries, from its own number on.
fn stride() -> u32 {
    return select(list[INDEX_ARGUMENTS] * WORKGROUP, params.sweepers, params.sweepers > 0u);
}
