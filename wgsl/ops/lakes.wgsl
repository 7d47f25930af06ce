// Filling every depression with water, exactly, in a number of dispatches that grows with the logarithm of the
// grid's size. `src/ops/water/lakes.rs` defines basins, saddles and the outside. `src/ops/water/lakes/dispatch.rs`
// runs the entry points, and `src/ops/water/lakes/twin.rs` is the twin.
//
// 1. `descend` points each point at its lowest neighbour, and gives each pit a basin's number. `jump` is repeated until
//    every point has followed those pointers to its basin.
// 2. `clear_levels`, `ungroup` and `find_edges` make each basin a dry group of its own, and mark where basins touch.
// 3. Groups are joined by Borůvka's algorithm. In each round, every group finds its lowest saddle (`find_spills`)
//    and the group beyond that (`find_groups_beyond`). It then rises to the saddle and joins that group (`hook`,
//    `compress`). Water cannot leave a group below its lowest saddle, so a basin's level is the highest saddle that
//    it has risen to.
// 4. If small lakes are to stay dry, the same rounds join the basins that meet under water (`find_lake_edges`), and
//    each lake's points are counted (`clear_areas`, `count_areas`).
// 5. `depth` writes the result.
//
// Basins' numbers depend on the order in which invocations run, but their levels do not.

#import common/band
#import common/field

// The input of `descend`: the heights.
#input 0 ground
// The inputs of `jump` are both the labels. The first is bound a part at a time, since a label may point anywhere.
#input 0 followed_labels
#input 1 own_labels
// The inputs of the later entry points that run over the grid.
#input 0 labels
#input 1 heights

// The number of points of a row that one word of marks stands for, from 1 to 32. One invocation visits them all.
override MARKS_PER_WORD: i32 = 32;
// Whether `jump` and `find_spills` set the flag UNFINISHED. They need not if the host will not read it.
override REPORTS: bool = true;

struct FillBasins {
    // The sea level. Water leaves the grid at any point that is at or under it.
    base: i32,
    // A lake that covers fewer points than this stays dry.
    min_points: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: FillBasins;
// The table of basins, with an entry for each. Entry 0 is no basin's, and holds two flags and a count.
@group(0) @binding(SCRATCH) var<storage, read_write> table: array<atomic<i32>>;

// The number of words in an entry of the table.
const ENTRY_WORDS = 4;
// The word that holds the basin's group, as the number of the basin at the group's root.
const GROUP = 0;
// The word that holds the basin's water level so far, as a raw height.
const LEVEL = 1;
// At a group's root, the word that holds the height of the group's lowest saddle.
const SPILL = 2;
// At a group's root, the word that holds the group beyond that saddle.
const BEYOND = 3;
// Once the groups are whole lakes, the word at a root that counts the lake's points, at least as far as `min_points`.
const POINTS = SPILL;
// The word of entry 0 that is set to 1 if another jump or round is needed. The host reads it and sets it back to 0.
const UNFINISHED = 0;
// The word of entry 0 that is 1 while basins are joined only where they meet under water.
const JOINS_LAKES = 1;
// The word of entry 0 in which `descend` counts the pits, for the host to read.
const PITS = 2;

// The number of the basin that holds the border and the sea. The pits' basins follow it.
const OUTSIDE = 1;
// The most labels that one dispatch of `jump` follows.
const LABEL_HOPS = 5;
// The most links between groups that one dispatch of `compress` follows.
const GROUP_HOPS = 64;

fn load(basin: i32, word: i32) -> i32 {
    return atomicLoad(&table[ENTRY_WORDS * basin + word]);
}

fn store(basin: i32, word: i32, value: i32) {
    atomicStore(&table[ENTRY_WORDS * basin + word], value);
}

// Lowers a word of the table to `value`, if it is higher. Reading it first saves most of the atomic writes.
fn store_min(basin: i32, word: i32, value: i32) {
    if value < load(basin, word) {
        atomicMin(&table[ENTRY_WORDS * basin + word], value);
    }
}

// The column and row of an invocation's word. Both are -1 for an invocation that only fills out a workgroup.
fn place_of(invocation: u32) -> vec2<i32> {
    let strip = strip_of(invocation);
    return select(vec2(-1), vec2(i32(strip.column), i32(strip.top)), strip.top < strip.bottom);
}

// Writes one word of the result.
fn put(at: vec2<i32>, value: i32) {
    result[result_index(vec2<u32>(at))] = value;
}

// The lower of the point `so_far` and the point `at`, as its height and its packed place, `y << 16 | x`. If they
// are equally low it is `at`. Points are tried in reverse order, so the first in the grid wins, and no way down is
// a circle.
fn lowest(so_far: vec2<i32>, at: vec2<i32>) -> vec2<i32> {
    let height = ground_at(at);
    return select(so_far, vec2(height, (at.y << 16u) | at.x), height <= so_far.x);
}

// The lowest of `so_far` and the three points in a row around `at`.
fn lowest_in_row(so_far: vec2<i32>, at: vec2<i32>) -> vec2<i32> {
    return lowest(lowest(lowest(so_far, at + vec2(1, 0)), at), at - vec2(1, 0));
}

// Writes each point's first label, and counts the pits. A label is either the packed place of a point further down, or
// the negative of a basin's number.
@compute @workgroup_size(WORKGROUP)
fn descend(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x < 0 {
        return;
    }
    var label = lowest_in_row(lowest_in_row(lowest_in_row(vec2(HIGHEST), at + vec2(0, 1)), at), at - vec2(0, 1)).y;
    if any(vec2<u32>(at - 1) >= band.size - 2u) || ground_at(at) <= params.base {
        label = -OUTSIDE;
    } else if label == ((at.y << 16u) | at.x) {
        label = -OUTSIDE - 1 - atomicAdd(&table[PITS], 1);
    }
    put(at, label);
}

// Replaces each label by that of the point that it names, several times over. Sets UNFINISHED if any label is
// still a place.
@compute @workgroup_size(WORKGROUP)
fn jump(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x < 0 {
        return;
    }
    var label = own_labels_at(at);
    if !is_first_part() {
        label = result[result_index(vec2<u32>(at))];
    }
    for (var hop = 0; hop < LABEL_HOPS && label >= 0 && is_row_bound(label >> 16u); hop++) {
        label = followed_labels_at(vec2(label & 0xffff, label >> 16u));
    }
    put(at, label);
    if REPORTS && label >= 0 && band.bound_rows.y == band.size.y {
        store(0, UNFINISHED, 1);
    }
}

// The number of a point's basin, once the labels are finished.
fn basin_at(at: vec2<i32>) -> i32 {
    return -labels_at(at);
}

// The basin of an invocation that runs over the table. It is 0 for one that only fills out a workgroup.
fn basin_of(invocation: u32) -> i32 {
    let at = place_of(invocation);
    return max(at.y * i32(band.size.x) + at.x, 0);
}

// Forgets a group's lowest saddle, and the group beyond it.
fn start_round(basin: i32) {
    store(basin, SPILL, HIGHEST);
    store(basin, BEYOND, HIGHEST);
}

// Makes every basin dry.
@compute @workgroup_size(WORKGROUP)
fn clear_levels(@builtin(global_invocation_id) id: vec3<u32>) {
    store(basin_of(id.x), LEVEL, LOWEST);
}

// Makes every basin a group of its own.
@compute @workgroup_size(WORKGROUP)
fn ungroup(@builtin(global_invocation_id) id: vec3<u32>) {
    let basin = basin_of(id.x);
    store(basin, GROUP, basin);
    start_round(basin);
}

// The step along one of the four edges that a point owns: to the east, or to one of the three points south of it.
fn edge_step(edge: i32) -> vec2<i32> {
    return select(vec2(edge - 2, 1), vec2(1, 0), edge == 0);
}

// Writes a word of marks, which has a bit for each of its points. The bit is set if the point has an edge to another
// basin.
fn mark_edges(at: vec2<i32>) {
    let first = vec2(MARKS_PER_WORD * at.x, at.y);
    var here = basin_at(first);
    var south = vec2(basin_at(first + vec2(-1, 1)), basin_at(first + vec2(0, 1)));
    var bits = 0;
    for (var bit = 0; bit < min(MARKS_PER_WORD, i32(band.widths.x) - first.x); bit++) {
        let east = vec2(basin_at(first + vec2(bit + 1, 0)), basin_at(first + vec2(bit + 1, 1)));
        bits |= i32(any(vec4(east, south) != vec4(here))) << u32(bit);
        here = east.x;
        south = vec2(south.y, east.y);
    }
    put(at, bits);
}

// Marks the points that have an edge to another basin, so that the rounds need visit no others.
@compute @workgroup_size(WORKGROUP)
fn find_edges(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x >= 0 {
        mark_edges(at);
    }
}

// Marks the same points as `find_edges`, and tells the rounds that follow to join basins only under water.
@compute @workgroup_size(WORKGROUP)
fn find_lake_edges(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x >= 0 {
        mark_edges(at);
    }
    if id.x == 0u {
        store(0, JOINS_LAKES, 1);
    }
}

fn joins_lakes() -> bool {
    return load(0, JOINS_LAKES) == 1;
}

// Offers each edge between two groups to both, for the marked points of the word `at`. `word` is what the groups are
// looking for: SPILL or BEYOND. Returns the marks of the points that still have such an edge.
fn offer_edges(at: vec2<i32>, word: i32) -> i32 {
    let under_water = joins_lakes();
    var kept = 0;
    for (var bits = result[result_index(vec2<u32>(at))]; bits != 0; bits &= bits - 1) {
        let point = vec2(MARKS_PER_WORD * at.x + firstTrailingBit(bits), at.y);
        let basin = basin_at(point);
        let group = load(basin, GROUP);
        let height = heights_at(point);
        for (var edge = 0; edge < 4; edge++) {
            let other_basin = basin_at(point + edge_step(edge));
            if other_basin == basin {
                continue;
            }
            let other = load(other_basin, GROUP);
            let saddle = max(height, heights_at(point + edge_step(edge)));
            if other == group || (under_water && saddle >= load(basin, LEVEL)) {
                continue;
            }
            kept |= bits & -bits;
            if word == SPILL {
                store_min(group, SPILL, saddle);
                store_min(other, SPILL, saddle);
                continue;
            }
            // Of equally low saddles, the one to the group with the least number is taken. So the only circle that the
            // choices can make is of two groups that choose each other.
            if saddle == load(group, SPILL) {
                store_min(group, BEYOND, other);
            }
            if saddle == load(other, SPILL) {
                store_min(other, BEYOND, group);
            }
        }
    }
    return kept;
}

// Finds the height of each group's lowest saddle, and unmarks the points that are now inside a group. Sets UNFINISHED
// if any edge is left between two groups.
@compute @workgroup_size(WORKGROUP)
fn find_spills(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x < 0 {
        return;
    }
    let kept = offer_edges(at, SPILL);
    put(at, kept);
    if REPORTS && kept != 0 {
        store(0, UNFINISHED, 1);
    }
}

// Finds the group beyond each group's lowest saddle.
@compute @workgroup_size(WORKGROUP)
fn find_groups_beyond(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x >= 0 {
        offer_edges(at, BEYOND);
    }
}

// Raises each basin to its group's lowest saddle, and links the group's root to the group beyond. The outside stays
// as it is.
@compute @workgroup_size(WORKGROUP)
fn hook(@builtin(global_invocation_id) id: vec3<u32>) {
    let basin = basin_of(id.x);
    let group = load(basin, GROUP);
    let beyond = load(group, BEYOND);
    if basin == 0 || group == OUTSIDE || beyond == HIGHEST {
        return;
    }
    store(basin, LEVEL, max(load(basin, LEVEL), load(group, SPILL)));
    // Of two groups that have chosen each other, the one with the lesser number stays a root.
    if group == basin && (beyond < group || load(beyond, BEYOND) != group) {
        store(basin, GROUP, beyond);
    }
}

// Links each basin straight to its root, or as near to it as GROUP_HOPS links lead. Races are harmless, since whatever
// another invocation has written is still on the way to the same root.
@compute @workgroup_size(WORKGROUP)
fn compress(@builtin(global_invocation_id) id: vec3<u32>) {
    let basin = basin_of(id.x);
    if basin == 0 {
        return;
    }
    var group = basin;
    var next = load(basin, GROUP);
    for (var hop = 0; hop < GROUP_HOPS && next != group; hop++) {
        group = next;
        next = load(group, GROUP);
    }
    store(basin, GROUP, next);
    start_round(basin);
}

// Sets each lake's number of points to 0.
@compute @workgroup_size(WORKGROUP)
fn clear_areas(@builtin(global_invocation_id) id: vec3<u32>) {
    store(basin_of(id.x), POINTS, 0);
}

// Counts the points that are under water in each lake. The count stops once a lake is large enough, since the points of
// a large lake would otherwise all queue to add to one word.
@compute @workgroup_size(WORKGROUP)
fn count_areas(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x >= 0 && load(basin_at(at), LEVEL) > heights_at(at) {
        let lake = load(basin_at(at), GROUP);
        if u32(load(lake, POINTS)) < params.min_points {
            atomicAdd(&table[ENTRY_WORDS * lake + POINTS], 1);
        }
    }
}

// Writes the depth of water at each point, which is 0 in a lake that is too small.
@compute @workgroup_size(WORKGROUP)
fn depth(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x < 0 {
        return;
    }
    let basin = basin_at(at);
    var raw_depth = above(load(basin, LEVEL), heights_at(at));
    if params.min_points > 1u && u32(load(load(basin, GROUP), POINTS)) < params.min_points {
        raw_depth = 0u;
    }
    note_saturation(raw_depth > u32(HIGHEST));
    put(at, i32(min(raw_depth, u32(HIGHEST))));
}
