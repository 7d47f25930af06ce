// Makes a round's list from the tiles and ghosts that `wake.wgsl` has queued, sizes the dispatches that will work on
// it, and frees the tiles that are empty and stay asleep. Once the stretch has halted, every list is empty.

#import common/tile_table

// A part is one indirect dispatch, which takes some entries of a list. These are its words in `parts`: the word of the
// list that counts its kind of entry, its first entry, the one after its last, the invocations that an entry takes, and
// those in a workgroup.
const PART_WORDS = 5u;
// The words of an indirect dispatch's arguments, which are its workgroups along three axes.
const ARGUMENT_WORDS = 3u;

// The list that is made. `list` is that of the round before.
@group(0) @binding(RESULT) var<storage, read_write> new_list: array<u32>;
@group(0) @binding(FIRST_INPUT + 1) var<storage, read> parts: array<u32>;

fn set_arguments(at: u32, workgroups: u32) {
    new_list[at] = workgroups;
    new_list[at + 1u] = 1u;
    new_list[at + 2u] = 1u;
}

// Sizes one part, for a list that has these numbers of tiles and of ghosts.
fn size_part(part: u32, counts: vec2<u32>) {
    let at = part * PART_WORDS;
    let first = parts[at + 1u];
    let entries = clamp(select(counts.x, counts.y, parts[at] == GHOST_COUNT), first, parts[at + 2u]) - first;
    let workgroup = parts[at + 4u];
    set_arguments(params.first_arguments + part * ARGUMENT_WORDS, (entries * parts[at + 3u] + workgroup - 1u) / workgroup);
}

// The key of what a tile reads at a position: the tile there, a ghost, or the tile that a ghost is an exact copy of.
fn key_read_at(position: vec2<i32>) -> vec2<u32> {
    let ghost = ghost_at(position);
    if ghost == NO_GHOST {
        return key_of(position);
    }
    let source = source_at(ghost + GHOST_SOURCES, position);
    return select(ghost_key_of(position), key_of(source), ring[ghost + GHOST_IS_COPY] == 1u);
}

// Lists one of the queued tiles, and clears the parts of its record that stepping it will add to.
fn list_tile(item: u32) {
    let entry = atomicLoad(&table[element(TILE_QUEUE, item)]);
    let position = position_of(key_in_entry(entry));
    let slot = atomicLoad(&table[entry + ENTRY_SLOT]);
    let at = FIRST_ITEM + item * ITEM_WORDS;
    // A neighbour may be freed meanwhile. It is empty until the next round wakes tiles, so its old slot serves too.
    for (var direction = 0u; direction < 9u; direction++) {
        new_list[at + direction] = slot_of(key_read_at(position + neighbour_offset(direction)));
    }
    new_list[at + ITEM_SLOT] = slot;
    new_list[at + ITEM_POSITION] = bitcast<u32>(position.x);
    new_list[at + ITEM_POSITION + 1u] = bitcast<u32>(position.y);
    new_list[at + ITEM_STALE] = atomicLoad(&table[entry + ENTRY_STALE]);
    atomicStore(&table[entry + ENTRY_STALE], 0u);
    let live = live_record(slot, 1u - params.latest);
    set_reaches(slot * RECORD_WORDS + RECORD_CHANGED, vec4(0u));
    set_reaches(live, vec4(0u));
    atomicStore(&records[live + LIVE_POPULATION], 0u);
}

// Lists one of the queued ghosts.
fn list_ghost(index: u32) {
    let entry = atomicLoad(&table[element(GHOST_QUEUE, index)]);
    let position = position_of(key_in_entry(entry));
    let at = params.first_ghost + index * GHOST_WORDS;
    new_list[at] = atomicLoad(&table[entry + ENTRY_SLOT]);
    new_list[at + 1u] = bitcast<u32>(position.x);
    new_list[at + 2u] = bitcast<u32>(position.y);
    atomicStore(&table[entry + ENTRY_STALE], 0u);
}

// Frees a slot if its tile is asleep, and is empty in both pools.
fn free_if_idle(slot: u32) {
    let is_awake = atomicLoad(&records[slot * RECORD_WORDS + RECORD_WOKEN]) == 1u + params.parity;
    let live = atomicLoad(&records[live_record(slot, 0u)]) | atomicLoad(&records[live_record(slot, 1u)]);
    let key = key_in_record(slot);
    if is_awake || live != 0u || key.y == 0u {
        return;
    }
    atomicStore(&table[find(key) + ENTRY_SLOT], 0u);
    set_key_in_record(slot, vec2(0u));
    set_reaches(slot * RECORD_WORDS + RECORD_CHANGED, vec4(0u));
    atomicStore(&table[element(FREE_SLOTS, atomicAdd(&table[FREE_COUNT], 1u))], slot);
}

// Writes the head of the list and the totals, and empties the queues that the next round will fill.
fn write_totals(counts: vec2<u32>, awake: u32, has_halted: bool) {
    new_list[ITEM_COUNT] = counts.x;
    new_list[GHOST_COUNT] = counts.y;
    new_list[HAS_HALTED] = u32(has_halted);
    // There is always a workgroup, since even an empty list must be written.
    set_arguments(INDEX_ARGUMENTS, clamp((counts.x + WORKGROUP - 1u) / WORKGROUP, 1u, params.max_workgroups));
    let rounds = u32(!has_halted) + atomicAdd(&table[STRETCH_ROUNDS], u32(!has_halted));
    atomicStore(&records[LISTED_ROUNDS], rounds);
    atomicStore(&records[HALTS], atomicLoad(&table[STRETCH_HALTS]));
    if list[HAS_HALTED] == 0u {
        atomicStore(&records[LATEST_AWAKE], awake);
    }
    atomicStore(&table[QUEUED_TILES + 1u - params.parity], 0u);
    atomicStore(&table[QUEUED_GHOSTS + 1u - params.parity], 0u);
}

@compute @workgroup_size(WORKGROUP)
fn make_list(@builtin(global_invocation_id) id: vec3<u32>) {
    // A new pipeline is warmed up with blank bindings, in which the loops below would have no step.
    let step = stride();
    if step == 0u {
        return;
    }
    let has_halted = atomicLoad(&table[STRETCH_HALTS]) != 0u;
    let queued = vec2(atomicLoad(&table[QUEUED_TILES + params.parity]), atomicLoad(&table[QUEUED_GHOSTS + params.parity]));
    let counts = select(queued, vec2(0u), has_halted);
    let visits = select(visit_count(), 0u, has_halted);
    if id.x == 0u {
        write_totals(counts, queued.x, has_halted);
    }
    for (var part = id.x; part < params.parts; part += step) {
        size_part(part, counts);
    }
    for (var item = id.x; item < counts.x; item += step) {
        list_tile(item);
    }
    if JOINED {
        for (var index = id.x; index < counts.y; index += step) {
            list_ghost(index);
        }
    }
    for (var index = id.x; index < visits; index += step) {
        free_if_idle(visited_slot(index));
    }
}
