// The level at which water leaves each point, exactly, in a number of passes that grows with the logarithm of the size.
//
// Each point is labelled with the basin that it runs down into. Basins are then joined by Borůvka's method: in each
// round every group finds its lowest pass, rises to it, and joins the group beyond. Water cannot leave a group under its
// lowest pass, and does leave at the highest that it has risen to. Basins' numbers depend on the order in which
// invocations run, and the levels do not.

#import common/field

struct Fill {
    base: i32,
    least_points: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Fill;
// Four words a basin. Those of number 0 are a counter instead.
@group(0) @binding(SCRATCH) var<storage, read_write> table: array<atomic<i32>>;

// A basin's words: its group, its level, and for a group its lowest pass and the group beyond that.
const GROUP = 0;
const LEVEL = 1;
const SPILL = 2;
const BEYOND = 3;
// Once groups are whole lakes, this word counts their points.
const POINTS = SPILL;
// The border and the sea.
const OUTSIDE = 1;
const HOPS = 64;

fn load(basin: i32, word: i32) -> i32 {
    return atomicLoad(&table[4 * basin + word]);
}

fn store(basin: i32, word: i32, value: i32) {
    atomicStore(&table[4 * basin + word], value);
}

fn lower(basin: i32, word: i32, value: i32) {
    if value < load(basin, word) {
        atomicMin(&table[4 * basin + word], value);
    }
}

// Negative for a spare invocation.
fn place_of(invocation: u32) -> vec2<i32> {
    let strip = strip_of(invocation);
    return select(vec2(-1), vec2(i32(strip.column), i32(strip.top)), strip.top < strip.bottom);
}

fn put(at: vec2<i32>, value: i32) {
    result[result_index(vec2<u32>(at))] = value;
}

// The lower of a point so far and a neighbour, as its height and its place. Of two as low, the first in rows is lower.
fn lowest(so_far: vec2<i32>, at: vec2<i32>) -> vec2<i32> {
    let height = source_at(at);
    return select(so_far, vec2(height, (at.y << 16u) | at.x), height <= so_far.x);
}

fn lowest_in_row(so_far: vec2<i32>, at: vec2<i32>) -> vec2<i32> {
    return lowest(lowest(lowest(so_far, at + vec2(1, 0)), at), at - vec2(1, 0));
}

// A label is the place of a point further down, or less the number of its basin.
@compute @workgroup_size(WORKGROUP)
fn descend(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x < 0 {
        return;
    }
    var label = lowest_in_row(lowest_in_row(lowest_in_row(vec2(HIGHEST), at + vec2(0, 1)), at), at - vec2(0, 1)).y;
    if any(vec2<u32>(at - 1) >= band.size - 2u) || source_at(at) <= params.base {
        label = -OUTSIDE;
    } else if label == ((at.y << 16u) | at.x) {
        label = -OUTSIDE - 1 - atomicAdd(&table[0], 1);
    }
    put(at, label);
}

// Follows each label some way down, and counts if any has further to go.
@compute @workgroup_size(WORKGROUP)
fn jump(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x < 0 {
        return;
    }
    var label = second_at(at);
    if !is_first_part() {
        label = result[result_index(vec2<u32>(at))];
    }
    for (var hop = 0; hop < 5 && label >= 0 && holds_row(label >> 16u); hop++) {
        label = source_at(vec2(label & 0xffff, label >> 16u));
    }
    put(at, label);
    if label >= 0 && band.held_rows.y == band.size.y {
        store(0, 0, 1);
    }
}

// From here on the source is the labels, and the second field the heights.
fn basin_at(at: vec2<i32>) -> i32 {
    return -source_at(at);
}

// In a pass over the table. It is 0 for a spare invocation.
fn basin_of(invocation: u32) -> i32 {
    let at = place_of(invocation);
    return max(at.y * i32(band.size.x) + at.x, 0);
}

fn start_round(basin: i32) {
    store(basin, SPILL, HIGHEST);
    store(basin, BEYOND, HIGHEST);
}

@compute @workgroup_size(WORKGROUP)
fn drain(@builtin(global_invocation_id) id: vec3<u32>) {
    store(basin_of(id.x), LEVEL, LOWEST);
}

@compute @workgroup_size(WORKGROUP)
fn separate(@builtin(global_invocation_id) id: vec3<u32>) {
    let basin = basin_of(id.x);
    store(basin, GROUP, basin);
    start_round(basin);
}

// Each point has four edges: to the east, and to the three points south of it.
fn edge_step(edge: i32) -> vec2<i32> {
    return select(vec2(edge - 2, 1), vec2(1, 0), edge == 0);
}

// Sets a bit for each of 32 points that has an edge to another basin.
fn mark_edges(at: vec2<i32>) {
    let first = vec2(32 * at.x, at.y);
    var here = basin_at(first);
    var south = vec2(basin_at(first + vec2(-1, 1)), basin_at(first + vec2(0, 1)));
    var bits = 0;
    for (var bit = 0; bit < min(32, i32(band.widths.x) - first.x); bit++) {
        let east = vec2(basin_at(first + vec2(bit + 1, 0)), basin_at(first + vec2(bit + 1, 1)));
        bits |= i32(any(vec4(east, south) != vec4(here))) << u32(bit);
        here = east.x;
        south = vec2(south.y, east.y);
    }
    put(at, bits);
}

@compute @workgroup_size(WORKGROUP)
fn find_edges(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x >= 0 {
        mark_edges(at);
    }
}

// The same, to join the basins of each lake. The counters' spare word says so to the passes that follow.
@compute @workgroup_size(WORKGROUP)
fn find_straits(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x >= 0 {
        mark_edges(at);
        store(0, LEVEL, 1);
    }
}

fn joins_lakes() -> bool {
    return load(0, LEVEL) == 1;
}

// Offers each edge between two groups to both, and gives the bits of the points that had one.
fn offer_edges(at: vec2<i32>, word: i32) -> i32 {
    let under_water = joins_lakes();
    var kept = 0;
    for (var bits = result[result_index(vec2<u32>(at))]; bits != 0; bits &= bits - 1) {
        let point = vec2(32 * at.x + firstTrailingBit(bits), at.y);
        let basin = basin_at(point);
        let group = load(basin, GROUP);
        let height = second_at(point);
        for (var edge = 0; edge < 4; edge++) {
            let other_basin = basin_at(point + edge_step(edge));
            if other_basin == basin {
                continue;
            }
            let other = load(other_basin, GROUP);
            let saddle = max(height, second_at(point + edge_step(edge)));
            if other == group || (under_water && saddle >= load(basin, LEVEL)) {
                continue;
            }
            kept |= bits & -bits;
            if word == SPILL {
                lower(group, SPILL, saddle);
                lower(other, SPILL, saddle);
                continue;
            }
            // Of passes as low, the one to the first group is taken, so that only two groups can choose each other.
            if saddle == load(group, SPILL) {
                lower(group, BEYOND, other);
            }
            if saddle == load(other, SPILL) {
                lower(other, BEYOND, group);
            }
        }
    }
    return kept;
}

@compute @workgroup_size(WORKGROUP)
fn find_spills(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x < 0 {
        return;
    }
    let kept = offer_edges(at, SPILL);
    put(at, kept);
    if kept != 0 {
        store(0, 0, 1);
    }
}

@compute @workgroup_size(WORKGROUP)
fn find_targets(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x >= 0 {
        offer_edges(at, BEYOND);
    }
}

@compute @workgroup_size(WORKGROUP)
fn hook(@builtin(global_invocation_id) id: vec3<u32>) {
    let basin = basin_of(id.x);
    let group = load(basin, GROUP);
    let beyond = load(group, BEYOND);
    if basin == 0 || group == OUTSIDE || beyond == HIGHEST {
        return;
    }
    store(basin, LEVEL, max(load(basin, LEVEL), load(group, SPILL)));
    if group == basin && (beyond < group || load(beyond, BEYOND) != group) {
        store(basin, GROUP, beyond);
    }
}

// Whatever another invocation has written is still on the way to the same end.
@compute @workgroup_size(WORKGROUP)
fn compress(@builtin(global_invocation_id) id: vec3<u32>) {
    let basin = basin_of(id.x);
    if basin == 0 {
        return;
    }
    var group = basin;
    var next = load(basin, GROUP);
    for (var hop = 0; hop < HOPS && next != group; hop++) {
        group = next;
        next = load(group, GROUP);
    }
    store(basin, GROUP, next);
    start_round(basin);
}

@compute @workgroup_size(WORKGROUP)
fn forget(@builtin(global_invocation_id) id: vec3<u32>) {
    store(basin_of(id.x), POINTS, 0);
}

@compute @workgroup_size(WORKGROUP)
fn measure(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x >= 0 && load(basin_at(at), LEVEL) > second_at(at) {
        atomicAdd(&table[4 * load(basin_at(at), GROUP) + POINTS], 1);
    }
}

@compute @workgroup_size(WORKGROUP)
fn depth(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = place_of(id.x);
    if at.x < 0 {
        return;
    }
    let basin = basin_at(at);
    var deep = above(load(basin, LEVEL), second_at(at));
    if params.least_points > 1u && u32(load(load(basin, GROUP), POINTS)) < params.least_points {
        deep = 0u;
    }
    note_saturation(deep > u32(HIGHEST));
    put(at, i32(min(deep, u32(HIGHEST))));
}
