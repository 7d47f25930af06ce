// Wakes the tiles that the next round must step, and makes those that do not exist. The tiles that are woken are the
// ones that `src/automata/board/index/waking.rs` wakes on the CPU, and that file explains why.
//
// Any number of invocations may wake one tile. Each adds its rows to the mask in the tile's entry, and the one that
// finds the mask empty gives the tile a slot and queues it.

#import common/tile_table

// Whether any ghost has to be filled, and is not an exact copy of a tile.
override FILLS_GHOSTS: bool = false;

const ALL_ROWS = 0xffffffffu;

// Sets a word of a key unless it is set already, and returns whether it now has this value.
fn claim_word(at: u32, wanted: u32) -> bool {
    var held = atomicLoad(&table[at]);
    // A weak exchange may fail although the word is still 0.
    while held == 0u {
        let outcome = atomicCompareExchangeWeak(&table[at], 0u, wanted);
        held = select(outcome.old_value, wanted, outcome.exchanged);
    }
    return held == wanted;
}

// The entry that has this key, which is made if there is none. It halts, and gives NO_ENTRY, if there is no room.
fn claim(key: vec2<u32>) -> u32 {
    var entry = first_entry(key);
    for (var probes = 1u; ; probes++) {
        if claim_word(entry, key.x) {
            if claim_word(entry + 1u, key.y) {
                break;
            }
        }
        if probes == MAX_PROBES {
            halt(CROWDED);
            entry = NO_ENTRY;
            break;
        }
        entry = next_entry(entry);
    }
    return entry;
}

// A free slot, or else a new one. It halts, and gives slot 0, if there is neither.
fn take_slot() -> u32 {
    let free = bitcast<i32>(atomicSub(&table[FREE_COUNT], 1u));
    if free > 0 {
        return atomicLoad(&table[element(FREE_SLOTS, u32(free) - 1u)]);
    }
    // No slot is freed while tiles wake, so the count only ever comes back up to 0.
    atomicAdd(&table[FREE_COUNT], 1u);
    let slot = atomicAdd(&records[USED_SLOTS], 1u);
    if slot >= params.capacity {
        halt(OUT_OF_SLOTS);
        return 0u;
    }
    return slot;
}

// Marks these rows of the tile or ghost with this key. Returns its entry if it is now to be queued, or else NO_ENTRY.
fn mark(key: vec2<u32>, rows: u32) -> u32 {
    let entry = claim(key);
    if entry == NO_ENTRY {
        return NO_ENTRY;
    }
    return select(NO_ENTRY, entry, atomicOr(&table[entry + ENTRY_STALE], rows) == 0u);
}

// Queues a ghost to be filled. The nth ghost of every round has the same slot, which never holds a tile again.
fn queue_ghost(entry: u32) {
    let place = atomicAdd(&table[QUEUED_GHOSTS + params.parity], 1u);
    if place >= params.capacity {
        halt(OUT_OF_SLOTS);
        return;
    }
    var slot = atomicLoad(&table[element(GHOST_SLOTS, place)]);
    if slot == 0u {
        slot = take_slot();
        if slot == 0u {
            return;
        }
        set_key_in_record(slot, vec2(GHOST_KEY, 0u));
        atomicStore(&table[element(GHOST_SLOTS, place)], slot);
    }
    atomicStore(&table[entry + ENTRY_SLOT], slot);
    atomicStore(&table[element(GHOST_QUEUE, place)], entry);
}

// Queues the ghosts that the tile at this position reads, and that have to be filled.
fn queue_ghosts_around(position: vec2<i32>) {
    let is_near_seam = any((params.ends == vec2(1u)) & ((position < vec2(1)) | (position + 1 >= params.whole_tiles)));
    for (var direction = 0u; direction < select(0u, 9u, is_near_seam); direction++) {
        let neighbour = position + neighbour_offset(direction);
        let ghost = ghost_at(neighbour);
        if ghost != NO_GHOST && ring[ghost + GHOST_IS_COPY] == 0u {
            let entry = mark(ghost_key_of(neighbour), ALL_ROWS);
            if entry != NO_ENTRY {
                queue_ghost(entry);
            }
        }
    }
}

// Wakes these rows of the tile at a position, and makes the tile if need be.
fn wake_tile(position: vec2<i32>, rows: u32) {
    let entry = mark(key_of(position), rows);
    if entry == NO_ENTRY {
        return;
    }
    var slot = atomicLoad(&table[entry + ENTRY_SLOT]);
    if slot == 0u {
        if any((position < params.plane.xx) | (position > params.plane.yy)) {
            halt(BEYOND_PLANE);
            return;
        }
        slot = take_slot();
        if slot == 0u {
            return;
        }
        set_key_in_record(slot, key_of(position));
        atomicStore(&table[entry + ENTRY_SLOT], slot);
    }
    atomicStore(&records[slot * RECORD_WORDS + RECORD_WOKEN], 1u + params.parity);
    let place = atomicAdd(&table[QUEUED_TILES + params.parity], 1u);
    if place >= params.room {
        halt(TOO_MANY_AWAKE);
        return;
    }
    atomicStore(&table[element(TILE_QUEUE, place)], entry);
    if FILLS_GHOSTS {
        queue_ghosts_around(position);
    }
}

fn is_on_surface(position: vec2<i32>) -> bool {
    return all((params.ends == vec2(0u)) | ((position >= vec2(0)) & (position < params.grid_tiles)));
}

// Wakes these rows at a position, and passes that on to the tiles that a ghost there is copied from. A position that
// is off the surface is left alone, unless it `exists`, as a tile may that is left over from a larger surface.
fn wake_across_seams(position: vec2<i32>, rows: u32, exists: bool) {
    let ghost = ghost_at(position);
    var sources = 0u;
    if ghost != NO_GHOST {
        sources = ring[ghost + GHOST_SOURCE_COUNT];
    }
    // The last turn is for the position itself. One call serves both, since each is compiled in whole.
    for (var turn = 0u; ; turn++) {
        var woken = position;
        var woken_rows = rows;
        if JOINED && turn < sources {
            woken = source_at(ghost + GHOST_SOURCES + 2u * turn, position);
            woken_rows = select(ALL_ROWS, rows, ring[ghost + GHOST_IS_COPY] == 1u);
        }
        if is_on_surface(woken) || (exists && turn == sources) {
            wake_tile(woken, woken_rows);
        }
        if !JOINED || turn == sources {
            break;
        }
    }
}

// The mask of a tile's rows from `top` up to `bottom`. Those may lie beyond the tile, but some row between must not.
fn row_mask(top: i32, bottom: i32) -> u32 {
    let bits = clamp(vec2(top, bottom - 1), vec2(0), vec2(i32(params.side) - 1)) >> vec2(firstLeadingBit(params.side) - 5u);
    return (ALL_ROWS << u32(bits.x)) & (ALL_ROWS >> u32(31 - bits.y));
}

// What tiles are woken around: the position of a tile, a rectangle in it as reaches, and whether all of that tile wakes.
struct Cause { position: vec2<i32>, reaches: vec4<i32>, wakes_whole: bool }

// What has changed in a slot's tile. While the board is settling, it is the live cells instead, and all of a tile wakes
// that has any in either pool. A slot with no tile has empty rectangles.
fn cause_in(slot: u32) -> Cause {
    let is_settling = params.is_settling == 1u;
    let at = select(slot * RECORD_WORDS + RECORD_CHANGED, live_record(slot, params.latest), is_settling);
    let reaches = vec4(atomicLoad(&records[at]), atomicLoad(&records[at + 1u]), atomicLoad(&records[at + 2u]), atomicLoad(&records[at + 3u]));
    let is_live = (reaches.x | atomicLoad(&records[live_record(slot, 1u - params.latest)])) != 0u;
    return Cause(position_of(key_in_record(slot)), vec4<i32>(reaches), is_settling && is_live);
}

// The tile with this number in a bounded grid, counted row by row. It wakes if it is near the border.
fn cause_on_grid(tile: u32) -> Cause {
    let across = u32(params.grid_tiles.x);
    let position = vec2<i32>(vec2(tile % across, tile / across));
    return Cause(position, vec4(0), any(min(position, params.grid_tiles - 1 - position) < vec2(params.border)));
}

// Wakes the cells within a round's reach of a cause.
fn wake_around(cause: Cause) {
    let reaches = cause.reaches;
    let is_empty = reaches.x == 0;
    // The grown rectangle in cells from the tile's corner, and the first and the last of the neighbours that it touches.
    let side = i32(params.side);
    let low = side - reaches.xy - i32(params.reach);
    let high = reaches.zw + i32(params.reach);
    let first = select(vec2(0), vec2(-1), (low < vec2(0)) & vec2(!is_empty));
    let last = select(vec2(0), vec2(1), (high > vec2(side)) & vec2(!is_empty));
    var offset = first;
    var is_done = is_empty && !cause.wakes_whole;
    while !is_done {
        let is_itself = all(offset == vec2(0));
        let rows = row_mask(low.y - offset.y * side, high.y - offset.y * side);
        wake_across_seams(cause.position + offset, select(rows, ALL_ROWS, cause.wakes_whole && is_itself), is_itself);
        is_done = all(offset == last);
        offset = select(offset + vec2(1, 0), vec2(first.x, offset.y + 1), offset.x == last.x);
    }
}

// Wakes the tiles around each slot that the round visits, and those near the grid's border if it has to.
@compute @workgroup_size(WORKGROUP)
fn wake(@builtin(global_invocation_id) id: vec3<u32>) {
    let grid_tiles = select(0u, u32(params.grid_tiles.x * params.grid_tiles.y), params.border > 0 && list[HAS_HALTED] == 0u);
    let count = grid_tiles + visit_count();
    let step = stride();
    for (var index = id.x; index < count; index += step) {
        var cause: Cause;
        if index < grid_tiles {
            cause = cause_on_grid(index);
        } else {
            cause = cause_in(visited_slot(index - grid_tiles));
        }
        wake_around(cause);
    }
}

// Starts a stretch, by filling an empty `table` from the records. It is dispatched as a sweep.
@compute @workgroup_size(WORKGROUP)
fn fill_table(@builtin(global_invocation_id) id: vec3<u32>) {
    let count = visit_count();
    for (var index = id.x; index < count; index += params.sweepers) {
        let slot = index + 1u;
        let key = key_in_record(slot);
        if key.y != 0u {
            atomicStore(&records[slot * RECORD_WORDS + RECORD_WOKEN], 0u);
            let entry = claim(key);
            if entry != NO_ENTRY {
                atomicStore(&table[entry + ENTRY_SLOT], slot);
            }
        } else {
            let is_ghost = key.x == GHOST_KEY;
            let place = atomicAdd(&table[select(FREE_COUNT, GHOST_SLOT_COUNT, is_ghost)], 1u);
            atomicStore(&table[element(select(FREE_SLOTS, GHOST_SLOTS, is_ghost), place)], slot);
        }
    }
}
