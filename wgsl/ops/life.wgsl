// Life-like rules on the whole grid, shaped for a software driver: its invocations share nothing. `life_patches.wgsl`
// does the same work on a hardware GPU. `src/ops/cells/life/kernel.rs` explains the bit-sliced sums, and
// `src/ops/cells/life/twin.rs` is the twin.
//
// An invocation walks down a strip that is 96 cells wide, and takes it through up to 16 generations with one read
// and one write of each row. The generations form a pipeline in registers. Each remembers its last two rows. Given
// a third, it works out the next state of the middle one, and passes that on to the next generation. So a row comes
// out GENERATIONS rows above the one that went in, and the walk starts that far above the strip and ends that far
// below it.
//
// A row of the strip is a ring of 128 cells in a `vec4`. The first three words are the strip's own. The fourth is
// the halo: its low half is the 16 cells to the east, and its high half the 16 to the west. Those two halves are
// not really neighbours, but the error where they meet spreads by only one cell a generation, so it never reaches
// the strip's own words.
//
// Between the load and the store the ring is interleaved: cell n is bit n / 4 of word n % 4. A word's west and east
// neighbours are then simply the words beside it, and only the two at the ends of the `vec4` need a rotation.

#import common/life

// The number of generations, from 1 to 16, which is the width of the halo.
override GENERATIONS: u32 = 1u;

// A generation's last two rows. `alive` is the later, whose next state is worked out when the row below it arrives.
struct Generation { above: vec4<u32>, alive: vec4<u32> }

// The sum of each cell of an interleaved row and the two beside it.
fn sum_across(row: vec4<u32>) -> Sum {
    return full_add(row, vec4((row.w << 1u) | (row.w >> 31u), row.xyz), vec4(row.yzw, (row.x >> 1u) | (row.x << 31u)));
}

// One step of a transposition. It swaps the last two words' bits that are in `mask` with the first two words' bits that
// lie `by` places higher.
fn swap_bits(words: vec4<u32>, by: u32, mask: u32) -> vec4<u32> {
    let differences = ((words.xy >> vec2(by)) ^ words.zw) & vec2(mask);
    return vec4(words.xy ^ (differences << vec2(by)), words.zw ^ differences);
}

// Moves cell n of the ring to bit n / 4 of word n % 4.
fn interleaved(row: vec4<u32>) -> vec4<u32> {
    let nibbles = swap_bits(swap_bits(swap_bits(row, 16u, 0xffffu).xzyw, 8u, 0xff00ffu).xzyw, 4u, 0x0f0f0f0fu);
    return swap_bits(swap_bits(nibbles.xzyw, 2u, 0x33333333u).xzyw, 1u, 0x55555555u).xzyw;
}

// Undoes `interleaved`.
fn deinterleaved(row: vec4<u32>) -> vec4<u32> {
    let nibbles = swap_bits(swap_bits(row.xzyw, 1u, 0x55555555u).xzyw, 2u, 0x33333333u);
    return swap_bits(swap_bits(swap_bits(nibbles.xzyw, 4u, 0x0f0f0f0fu).xzyw, 8u, 0xff00ffu).xzyw, 16u, 0xffffu);
}

// Which of a strip's cells are inside the grid: an interleaved mask of its columns, and the grid's number of rows.
struct Bounds { columns: vec4<u32>, height: u32 }

// Row `y`, with any cells that are outside the grid set to what lies beyond its edges.
fn bounded(row: vec4<u32>, y: u32, bounds: Bounds) -> vec4<u32> {
    if EDGES == WRAP {
        return row;
    }
    let inside = bounds.columns & vec4(select(0u, 0xffffffffu, y < bounds.height));
    return select(row & inside, row | ~inside, EDGES == ALIVE);
}

// One stage of the pipeline: takes row y + 1 of a generation, and returns row `y` of the next generation.
fn advance(state: ptr<private, Generation>, row: vec4<u32>, y: u32, bounds: Bounds) -> vec4<u32> {
    let remembered = *state;
    *state = Generation(remembered.alive, row);
    let column = full_add(remembered.above, remembered.alive, row);
    let next = next_state(remembered.alive, sum_across(column.low), sum_across(column.high));
    return bounded(next, y, bounds);
}

// Makes a ring from the strip's three words with the word to their east, and the word to their west.
fn with_halo(kept_and_east: vec4<u32>, west: u32) -> vec4<u32> {
    return vec4(kept_and_east.xyz, (kept_and_east.w & 0xffffu) | (west & 0xffff0000u));
}

// Makes the ring for a wrapped row that ends inside a word, so that the row's first cells follow its last. `row` is the
// index of the row's first word, `words` is the ring's columns, and `loaded` and `west` are as for `with_halo`.
fn wrap_ragged(row: u32, words: vec4<u32>, loaded: vec4<u32>, west: u32, width: u32) -> vec4<u32> {
    let head = row_head(row);
    let last = width >> 5u;
    let used = width & 31u;
    let spilled = select(vec4(0u), vec4(head >> (32u - used)), words == vec4(last + 1u));
    let completed = loaded | select(vec4(0u), vec4(head << used), words == vec4(last));

    // For the first strip `west` is the row's last word, and the halo is the 16 cells that end the row.
    let tail = (west << (32u - used)) | (cells[row + max(last, 1u) - 1u] >> used);
    let repeated = (head >> (((width - 16u % width) % width) & 31u)) << 16u;
    let halo = select(west, select(tail, repeated, width < 16u), words.x == 0u);
    return with_halo(select(spilled, completed, words <= vec4(last)), halo);
}

// The memory of each stage of the pipeline.
var<private> g1: Generation; var<private> g2: Generation; var<private> g3: Generation; var<private> g4: Generation;
var<private> g5: Generation; var<private> g6: Generation; var<private> g7: Generation; var<private> g8: Generation;
var<private> g9: Generation; var<private> g10: Generation; var<private> g11: Generation; var<private> g12: Generation;
var<private> g13: Generation; var<private> g14: Generation; var<private> g15: Generation; var<private> g16: Generation;

// Puts row `y` into the pipeline, and returns the last generation of the row that is GENERATIONS above it.
fn advance_all(first: vec4<u32>, y: u32, bounds: Bounds) -> vec4<u32> {
    var row = bounded(interleaved(first), y, bounds);
    // The stages are written out, because a loop over an array would keep their state in memory, and not in registers.
    row = advance(&g1, row, y - 1u, bounds);
    if GENERATIONS > 1u { row = advance(&g2, row, y - 2u, bounds); }
    if GENERATIONS > 2u { row = advance(&g3, row, y - 3u, bounds); }
    if GENERATIONS > 3u { row = advance(&g4, row, y - 4u, bounds); }
    if GENERATIONS > 4u { row = advance(&g5, row, y - 5u, bounds); }
    if GENERATIONS > 5u { row = advance(&g6, row, y - 6u, bounds); }
    if GENERATIONS > 6u { row = advance(&g7, row, y - 7u, bounds); }
    if GENERATIONS > 7u { row = advance(&g8, row, y - 8u, bounds); }
    if GENERATIONS > 8u { row = advance(&g9, row, y - 9u, bounds); }
    if GENERATIONS > 9u { row = advance(&g10, row, y - 10u, bounds); }
    if GENERATIONS > 10u { row = advance(&g11, row, y - 11u, bounds); }
    if GENERATIONS > 11u { row = advance(&g12, row, y - 12u, bounds); }
    if GENERATIONS > 12u { row = advance(&g13, row, y - 13u, bounds); }
    if GENERATIONS > 13u { row = advance(&g14, row, y - 14u, bounds); }
    if GENERATIONS > 14u { row = advance(&g15, row, y - 15u, bounds); }
    if GENERATIONS > 15u { row = advance(&g16, row, y - 16u, bounds); }
    return deinterleaved(row);
}

// The columns, in words, that a strip reads. `words` is its own three and the next, which may be beyond the grid.
// `wrapped` is those four brought within the grid, and `west` is the column before them, also within the grid.
struct Columns { words: vec4<u32>, wrapped: vec4<u32>, west: u32 }

// Reads the ring of row `y`, which must be inside the grid.
fn load(y: u32, columns: Columns) -> vec4<u32> {
    let start = y * words_per_row() - band.origins.x;
    let at = start + columns.wrapped;
    let loaded = vec4(cells[at.x], cells[at.y], cells[at.z], cells[at.w]);
    let west = cells[start + columns.west];
    if RAGGED {
        return wrap_ragged(start, columns.words, loaded, west, band.size.x);
    }
    return with_halo(loaded, west);
}

// Writes the strip's own words of row `y`, if that is one of the strip's rows.
fn store(y: u32, row: vec4<u32>, strip: Strip, words: vec4<u32>) {
    if y - strip.top < strip.bottom - strip.top {
        let to = y * words_per_row() + words - band.result_origin;
        next_cells[to.x] = row.x;
        if words.y < words_per_row() { next_cells[to.y] = row.y; }
        if words.z < words_per_row() { next_cells[to.z] = row.z; }
    }
}

@compute @workgroup_size(WORKGROUP)
fn life(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let height = band.size.y;
    let pitch = words_per_row();
    // Coordinates west and north of the grid wrap to huge ones, and so count as outside.
    let words = 3u * strip.column + vec4(0u, 1u, 2u, 3u);
    let inside = vec4(inside_word(words.x), inside_word(words.y), inside_word(words.z), inside_word(words.w));
    let bounds = Bounds(interleaved(with_halo(inside, inside_word(words.x - 1u))), height);
    let columns = Columns(words, words % pitch, (words.x + pitch - 1u) % pitch);
    // On a torus, the next two rows to read. Adding 16 heights keeps the sum from going below 0.
    var wrapped = (strip.top + 16u * height - GENERATIONS + vec2(0u, 1u)) % height;

    // Each turn takes two rows, so that each generation's memory is carried from turn to turn half as often.
    for (var y = strip.top - GENERATIONS; bitcast<i32>(y) < i32(strip.bottom + GENERATIONS); y += 2u) {
        let ys = vec2(y, y + 1u);
        let rows = select(select(vec2(strip.top), ys, ys < vec2(height)), wrapped, EDGES == WRAP);
        wrapped = select(wrapped + 2u, wrapped + 2u - height, wrapped + 2u >= vec2(height));
        let loaded = array(load(rows.x, columns), load(rows.y, columns));
        let upper = advance_all(loaded[0], ys.x, bounds);
        let lower = advance_all(loaded[1], ys.y, bounds);
        store(ys.x - GENERATIONS, upper & inside, strip, words);
        store(ys.y - GENERATIONS, lower & inside, strip, words);
    }
}
