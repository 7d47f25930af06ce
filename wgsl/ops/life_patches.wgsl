// Life-like rules on the whole grid, shaped for a hardware GPU. `life.wgsl` does the same work on a software driver.
// The host's side is `src/ops/cells/life/patches.rs`.
//
// A workgroup holds a patch of the grid in its registers, and takes it through up to 16 generations with one read and
// one write. Its invocations, or lanes, stand in 16 rows. Each lane holds a column that is one word wide and STRIP_ROWS
// tall, so lanes that are side by side read words that are side by side. In each generation a lane needs two things
// from its neighbours:
//
// - From the lane to its west, the last two cells of each row. Those come by a subgroup shuffle, or else through
//   workgroup memory.
// - From the lanes above and below it, the sums across their nearest rows. Those come through workgroup memory.
//
// A lane needs nothing from the east, because the cells drift. A cell's next state is put in the bit of its east
// neighbour, so each generation moves the whole pattern by one bit. The cells are loaded with the opposite shift, and so
// end on whole words.
//
// What a lane on the patch's rim is given is wrong, and the error spreads by one row and two bits in a generation. So the
// patch's westmost lanes are not stored, nor are as many rows at its top and bottom as there are generations. Those are
// the halo, and patches overlap by that much.
//
// A grid is seldom a whole number of patches wide. So the grid's rows of patches are laid end to end as one line of
// slots, each a word wide, and a workgroup takes the next run of slots, wherever that falls. Each row of patches starts
// with an extra slot, which is the halo of its first word.

#import common/life

// The number of lanes from a patch's top to its bottom.
const LANES_DOWN = 16u;
// The most invocations in a workgroup.
const MAX_LANES = 256u;
// The largest subgroup in which lanes shuffle. AMD's RDNA chips take a dozen instructions to shuffle among 64.
const MAX_SHUFFLED_LANES = 32u;
// The most rows that a lane holds. With more, it would need too many registers.
const MAX_LANE_ROWS = 16u;
// The number of lanes from a patch's west side to its east.
override LANES_ACROSS: u32 = WORKGROUP / LANES_DOWN;

struct PatchRun {
    // The number of generations, from 1 to 16.
    generations: u32,
}
@group(0) @binding(PARAMS) var<uniform> params: PatchRun;

// A lane's rows, in groups of four from north to south. Each function that takes a `group` is called with a literal,
// because a loop over the groups would keep these arrays in memory, and not in registers.
var<private> rows: array<vec4<u32>, MAX_LANE_ROWS / 4>;
// The sum of every three cells side by side, in each of the lane's rows.
var<private> sums: array<Sum, MAX_LANE_ROWS / 4>;
// Whether each of the lane's rows lies within the grid's height.
var<private> is_row_inside: array<vec4<bool>, MAX_LANE_ROWS / 4>;

// Workgroup memory is a number of shelves, each with a pair of words for every lane. They are atomics only because Metal
// may move plain reads and writes across a barrier. The first shelves hold the `last_cells` of each group.
var<workgroup> shelves: array<array<atomic<u32>, MAX_LANES>, 2 * SHELVES>;
// The shelf of the sums across each lane's first row. The next has those across its last.
const SUMS_SHELF = MAX_LANE_ROWS / 4;
const SHELVES = SUMS_SHELF + 2;

// Leaves a lane's pair of words on a shelf, for another lane to take after the next barrier.
fn put(shelf: u32, lane_index: u32, pair: vec2<u32>) {
    atomicStore(&shelves[2u * shelf][lane_index], pair.x);
    atomicStore(&shelves[2u * shelf + 1u][lane_index], pair.y);
}

fn take(shelf: u32, lane_index: u32) -> vec2<u32> {
    return vec2(atomicLoad(&shelves[2u * shelf][lane_index]), atomicLoad(&shelves[2u * shelf + 1u][lane_index]));
}

// An invocation's place in its workgroup.
struct Lane {
    // The lane's number, counted along each row of lanes in turn.
    index: u32,
    // The numbers of the lane's neighbours. A lane on the patch's rim is given some other lane's.
    west: u32,
    north: u32,
    south: u32,
}

fn lane_numbered(index: u32) -> Lane {
    let neighbours = vec3(index - 1u, index - LANES_ACROSS, index + LANES_ACROSS) % WORKGROUP;
    return Lane(index, neighbours.x, neighbours.y, neighbours.z);
}

// The part of the grid that a lane holds.
struct Column {
    // The number of its word in a row. It is -1, wrapped to the largest `u32`, for the halo west of the grid.
    word: u32,
    // Masks of the cells that are on the grid, in that word and in the next.
    inside: vec2<u32>,
    // Its first row, which wraps likewise if it is north of the grid.
    top: u32,
    // The first of its rows that are not halo, and one past the last, counted from its top.
    first_kept: i32,
    end_kept: i32,
}

// The part of the grid that this lane of this workgroup holds.
fn column_of(workgroup_index: u32, lane: Lane) -> Column {
    let across = lane.index % LANES_ACROSS;
    let slot = workgroup_index * (LANES_ACROSS - 1u) + across;
    let slots_per_row = words_per_row() + 1u;
    let word = slot % slots_per_row - 1u;
    let kept_rows = LANES_DOWN * STRIP_ROWS - 2u * params.generations;
    let kept_top = min(band.first_row + slot / slots_per_row * kept_rows, band.end_row);
    let is_halo = across == 0u || word >= words_per_row();
    let kept = select(min(kept_rows, band.end_row - kept_top), 0u, is_halo);
    let top = kept_top - params.generations + lane.index / LANES_ACROSS * STRIP_ROWS;
    let first_kept = bitcast<i32>(kept_top - top);
    return Column(word, vec2(inside_word(word), inside_word(word + 1u)), top, first_kept, first_kept + i32(kept));
}

// Where a lane reads its next row.
struct Reader {
    // The index of the row's first word in the input's binding.
    row_start: u32,
    // The row's first cell that the lane holds. Off a grid that does not wrap, it is any cell in the same bit of a word.
    first_cell: u32,
    // The word that follows that cell's word.
    second_word: u32,
}

var<private> reader: Reader;

// Points `reader` at a column's first row.
fn start_reading(column: Column) {
    let pitch = words_per_row();
    if EDGES == WRAP {
        // Adding whole widths and heights keeps the sums from going below 0.
        let first_cell = (32u * column.word + params.generations + 32u * band.size.x) % band.size.x;
        let top = (column.top + 16u * band.size.y) % band.size.y;
        let next_word = (first_cell >> 5u) + 1u;
        reader = Reader(top * pitch - band.origins.x, first_cell, select(next_word, 0u, next_word == pitch));
    } else {
        let first_cell = 32u * min(column.word, pitch - 1u) + params.generations;
        reader = Reader(column.top * pitch - band.origins.x, first_cell, min(column.word + 1u, pitch - 1u));
    }
}

// Reads the lane's 32 cells of its next row. Cells that are off the grid, or beyond the band's halo, may be anything.
fn read_row() -> u32 {
    let pitch = words_per_row();
    let row = min(reader.row_start, arrayLength(&cells) - pitch);
    reader.row_start += pitch;
    if EDGES == WRAP {
        // Only a grid that is bound whole is read across its seam, so the first row is at index 0.
        reader.row_start = select(reader.row_start, 0u, reader.row_start == pitch * band.size.y);
    }
    let shift = reader.first_cell & 31u;
    let west = cells[row + (reader.first_cell >> 5u)] >> shift;
    let east = cells[row + reader.second_word] << ((32u - shift) & 31u);
    if !RAGGED {
        return west | east;
    }
    // The row may end among these cells, and its first cells then follow its last.
    let cells_left = band.size.x - reader.first_cell;
    let beyond_end = select(0u, row_head(row) << (cells_left & 31u), cells_left < 32u);
    return west | select(east, 0u, shift == 0u || reader.second_word == 0u) | beyond_end;
}

// The numbers of a group's four rows, counted from the lane's top.
fn rows_in_lane(group: u32) -> vec4<u32> {
    return 4u * group + vec4(0u, 1u, 2u, 3u);
}

// Reads a group's four rows. The groups must be loaded in order.
fn load(group: u32, column: Column) {
    rows[group] = vec4(read_row(), read_row(), read_row(), read_row());
    is_row_inside[group] = column.top + rows_in_lane(group) < vec4(band.size.y);
}

// Sets a group's cells that are off the grid to what lies beyond its edges. `inside` is a mask of the columns on it.
fn keep_inside(group: u32, inside: u32) {
    let mask = select(vec4(0u), vec4(inside), is_row_inside[group]);
    rows[group] = select(rows[group] & mask, rows[group] | ~mask, EDGES == ALIVE);
}

// On a grid that does not wrap, sets the lane's cells that are off it. The cells have `drift` bits still to move.
fn apply_edges(column: Column, drift: u32) {
    let inside = (column.inside.x >> drift) | (column.inside.y << (32u - drift));
    keep_inside(0u, inside);
    if STRIP_ROWS > 4u { keep_inside(1u, inside); }
    if STRIP_ROWS > 8u { keep_inside(2u, inside); }
    if STRIP_ROWS > 12u { keep_inside(3u, inside); }
}

// The last two cells of each of a group's rows. Each word has those of two rows, in its lowest and its highest bits.
fn last_cells(group: u32) -> vec2<u32> {
    return (rows[group].xz >> vec2(30u)) | (rows[group].yw & vec2(0xc0000000u));
}

// The `last_cells` of the lane to the west.
fn cells_from_west(group: u32, lane: Lane, shuffles: bool) -> vec2<u32> {
#if subgroups
    if shuffles {
        return subgroupShuffleUp(last_cells(group), 1u);
    }
#end
    return take(group, lane.west);
}

// Sums each cell of a group's rows with the two to its west, and moves the middle cell of the three to that bit.
fn sum_across(group: u32, lane: Lane, shuffles: bool) {
    let from_west = cells_from_west(group, lane, shuffles);
    let two_cells = vec4(from_west.x & 3u, from_west.x >> 30u, from_west.y & 3u, from_west.y >> 30u);
    let east = rows[group];
    let middle = (east << vec4(1u)) | (two_cells >> vec4(1u));
    let west = (east << vec4(2u)) | two_cells;
    sums[group] = full_add(west, middle, east);
    rows[group] = middle;
}

// The sum of each of four rows with the rows above and below it. The rows are added in pairs, so that two results share
// a half adder.
fn sum_down(above: u32, four: vec4<u32>, below: u32) -> Sum {
    return full_add(four.xxzz, four.yyww, vec4(above, four.z, four.y, below));
}

// The ones and the twos of the sums across a group's first row.
fn first_sums(group: u32) -> vec2<u32> {
    return vec2(sums[group].low.x, sums[group].high.x);
}

// The ones and the twos of the sums across a group's last row.
fn last_sums(group: u32) -> vec2<u32> {
    return vec2(sums[group].low.w, sums[group].high.w);
}

// The values of RULE for Conway's Life, and for the majority vote that `islands` takes by default.
const CONWAY = 0x2c0u;
const MAJORITY = 0xbfc00u;

// `next_state`, but by fewer gates for the two commonest rules than a compiler finds.
fn next_state_by_shortest(alive: vec4<u32>, ones: Sum, twos: Sum) -> vec4<u32> {
    if RULE == CONWAY {
        // The sum is 3 or 4 exactly where `fits` is 1 and the XOR of the other three digits is 0. A further XOR with
        // `fits` does the work of a NOT. The last term passes a sum of 3, which is odd, and a sum of 4 at a live cell.
        let fits = twos.high ^ (ones.high | ones.low);
        return (twos.low ^ ones.high ^ ones.low ^ fits) & fits & (ones.low | alive);
    }
    if RULE == MAJORITY {
        // A sum of 5 or more is 4 and anything else, or else 2 + 2 + 1.
        return (twos.high & (twos.low | ones.high | ones.low)) | (twos.low & ones.high & ones.low);
    }
    return next_state(alive, ones, twos);
}

// Gives a group's rows their next state. `north` and `south` are the sums across the rows above and below the lane.
fn apply_rule(group: u32, north: vec2<u32>, south: vec2<u32>) {
    let last_group = STRIP_ROWS / 4u - 1u;
    let above = select(last_sums(max(group, 1u) - 1u), north, group == 0u);
    let below = select(first_sums(min(group + 1u, last_group)), south, group == last_group);
    let ones = sum_down(above.x, sums[group].low, below.x);
    let twos = sum_down(above.y, sums[group].high, below.y);
    rows[group] = next_state_by_shortest(rows[group], ones, twos);
}

// Takes the lane's rows on by one generation, which is the run's `generation`, counted from 0. `shuffles` says whether
// cells pass east by a subgroup shuffle. It is not a field of `Lane`, since a barrier depends on it, and Chromium's
// compiler takes a whole struct to differ between lanes if any field does.
fn advance(lane: Lane, generation: u32, shuffles: bool) {
    if !shuffles {
        put(0u, lane.index, last_cells(0u));
        if STRIP_ROWS > 4u { put(1u, lane.index, last_cells(1u)); }
        if STRIP_ROWS > 8u { put(2u, lane.index, last_cells(2u)); }
        if STRIP_ROWS > 12u { put(3u, lane.index, last_cells(3u)); }
        workgroupBarrier();
    }
    sum_across(0u, lane, shuffles);
    if STRIP_ROWS > 4u { sum_across(1u, lane, shuffles); }
    if STRIP_ROWS > 8u { sum_across(2u, lane, shuffles); }
    if STRIP_ROWS > 12u { sum_across(3u, lane, shuffles); }

    // Lanes that shuffle have no barrier between taking one generation's sums and putting the next's. So in odd
    // generations they put them on the first two shelves, which they do not otherwise use.
    let first_shelf = select(SUMS_SHELF, 0u, shuffles && (generation & 1u) == 1u);
    let last_shelf = first_shelf + 1u;
    put(first_shelf, lane.index, first_sums(0u));
    put(last_shelf, lane.index, last_sums(STRIP_ROWS / 4u - 1u));
    workgroupBarrier();
    let north = take(last_shelf, lane.north);
    let south = take(first_shelf, lane.south);

    apply_rule(0u, north, south);
    if STRIP_ROWS > 4u { apply_rule(1u, north, south); }
    if STRIP_ROWS > 8u { apply_rule(2u, north, south); }
    if STRIP_ROWS > 12u { apply_rule(3u, north, south); }
}

// Writes those of a group's rows that the patch keeps.
fn store(group: u32, column: Column) {
    let in_lane = rows_in_lane(group);
    let is_kept = (vec4<i32>(in_lane) >= vec4(column.first_kept)) & (vec4<i32>(in_lane) < vec4(column.end_kept));
    let to = (column.top * words_per_row() + column.word - band.result_origin) + in_lane * words_per_row();
    let words = rows[group] & vec4(column.inside.x);
    if is_kept.x { next_cells[to.x] = words.x; }
    if is_kept.y { next_cells[to.y] = words.y; }
    if is_kept.z { next_cells[to.z] = words.z; }
    if is_kept.w { next_cells[to.w] = words.w; }
}

@compute @workgroup_size(WORKGROUP)
fn patches(
    @builtin(workgroup_id) workgroup_id: vec3<u32>,
    @builtin(local_invocation_index) index: u32,
#if subgroups
    @builtin(num_subgroups) subgroup_count: u32,
    @builtin(subgroup_id) subgroup_id: u32,
    @builtin(subgroup_size) subgroup_size: u32,
    @builtin(subgroup_invocation_id) index_in_subgroup: u32,
) {
    // A driver may fill its subgroups in any order, so lanes that shuffle are numbered by subgroup. It may even leave
    // some part empty, and then they cannot shuffle.
    let are_full = subgroup_count * subgroup_size == WORKGROUP;
    let shuffles = are_full && subgroup_size >= LANES_ACROSS && subgroup_size <= MAX_SHUFFLED_LANES;
    let lane = lane_numbered(select(index, subgroup_id * subgroup_size + index_in_subgroup, shuffles));
#else
) {
    let shuffles = false;
    let lane = lane_numbered(index);
#end
    let column = column_of(workgroup_id.x, lane);
    start_reading(column);
    load(0u, column);
    if STRIP_ROWS > 4u { load(1u, column); }
    if STRIP_ROWS > 8u { load(2u, column); }
    if STRIP_ROWS > 12u { load(3u, column); }

    for (var generation = 0u; generation < params.generations; generation++) {
        if EDGES != WRAP {
            apply_edges(column, params.generations - generation);
        }
        advance(lane, generation, shuffles);
    }

    store(0u, column);
    if STRIP_ROWS > 4u { store(1u, column); }
    if STRIP_ROWS > 8u { store(2u, column); }
    if STRIP_ROWS > 12u { store(3u, column); }
}
