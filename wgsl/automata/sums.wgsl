// Steps tiles under a Larger than Life rule. `src/automata/step/sums.rs` explains the method and runs the
// passes, and `sums/twin.rs` is the CPU twin.
//
// First `gather` copies each tile and its halo into a patch. For a square neighbourhood, `slide` then keeps
// running counts in registers. For other shapes, `sum` makes a table of running sums, and `tap` adds up
// entries of it.

#import common/band
#import common/round

// The number of cells by which a patch's halo is wider than the range. A diamond's taps reach that far beyond
// it.
const EXTRA_HALO = 2u;
// Each word of a patch takes two: a mask of its cells in state 1, and the count of those before it in the row.
const PATCH_ENTRY_WORDS = 2u;

// The ways in which `sum` can run: south over the sums of rows, south-east over the cells, or south-west over
// the table that the south-east pass has made.
const SOUTH = 0u;
const SOUTH_EAST = 1u;
const SOUTH_WEST = 2u;

// Where each part is in `rule`: the lowest and highest count for birth, those for survival, the range and the
// number of taps, and then each tap's offset and sign.
const BIRTH = 0u;
const SURVIVAL = 1u;
const RANGE_AND_TAP_COUNT = 2u;
const FIRST_TAP = 3u;

// The number of bit planes, and of states.
override PLANES: u32 = 1u;
override STATES: u32 = 2u;
// Whether each patch is followed by a table, which a square does not need.
override HAS_TABLE: bool = false;
// The way in which `sum` runs.
override WAY: u32 = 0u;
// The number of pieces into which `slide` cuts a column of words.
override PIECES: u32 = 2u;

@group(0) @binding(FIRST_INPUT + 1) var<storage, read> rule: array<vec2<u32>>;
// The patches of a group of tiles, each followed by its table if it has one.
@group(0) @binding(STATUS) var<storage, read_write> patches: array<u32>;

// The counts of 32 cells. Component j of entry k is the count of cell 8j + k.
alias Counts = array<vec4<u32>, 8>;
// The first bit of each byte of a word.
const BYTES = vec4(0u, 8u, 16u, 24u);

// The shape of one tile's patch, and where it is in `patches`.
struct Patch {
    // The halo's width in words on each side of the tile, and its height in rows above and below.
    halo: vec2<u32>,
    // The patch's width in words, and its height in rows.
    size: vec2<u32>,
    // Where the patch starts.
    start: u32,
    // Where its table starts, which has an entry for each cell.
    table: u32,
}

fn patch_of(item: u32) -> Patch {
    let reach = rule[RANGE_AND_TAP_COUNT].x + EXTRA_HALO;
    let halo = vec2((reach + 31u) / 32u, reach);
    let size = vec2(params.side / 32u, params.side) + 2u * halo;
    let start = (item - band.bound_rows.x) * size.x * size.y * (PATCH_ENTRY_WORDS + select(0u, 32u, HAS_TABLE));
    return Patch(halo, size, start, start + PATCH_ENTRY_WORDS * size.x * size.y);
}

// Fills the patches. An invocation takes one row of a patch.
@compute @workgroup_size(WORKGROUP)
fn gather(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if !is_listed(strip) {
        return;
    }
    let area = patch_of(strip.top);
    let side = params.side;
    let y = i32(strip.column) - i32(area.halo.y);
    let stale = vec2<i32>(stale_rows(strip.top));
    // Whatever the other rows hold cancels out of every count.
    let is_needed = y >= stale.x - i32(area.halo.y) && y < stale.y + i32(area.halo.y);
    let starts = row_starts(strip.top, u32(y + i32(side)) / side) + (u32(y) & (side - 1u));
    let inside = inside_of(strip.top);
    var before = 0u;
    for (var column = 0u; column < select(0u, area.size.x, is_needed); column++) {
        let x = 32 * (i32(column) - i32(area.halo.x));
        let at = select(select(starts.y, starts.z, x >= i32(side)), starts.x, x < 0) + (u32(x) & (side - 1u)) / 32u * side;
        var word = old_pool[at];
        for (var plane = 1u; plane < PLANES; plane++) {
            word &= ~old_pool[at + plane * plane_words()];
        }
        if WALLED {
            let exists = inside_columns(inside, x) & inside_row(inside, y);
            word = (word & exists) | (params.outside & ~exists);
        }
        let to = area.start + PATCH_ENTRY_WORDS * (strip.column * area.size.x + column);
        patches[to] = word;
        patches[to + 1u] = before;
        before += countOneBits(word);
    }
}

// Sets this bit in each component whose count is within the limits.
fn within(counts: vec4<u32>, limits: vec2<u32>, bit: u32) -> vec4<u32> {
    return select(vec4(0u), vec4(1u << bit), (counts >= vec4(limits.x)) & (counts <= vec4(limits.y)));
}

// A mask of the cells whose counts are within the limits.
fn counts_within(c: Counts, limits: vec2<u32>) -> u32 {
    let bytes = within(c[0], limits, 0u) | within(c[1], limits, 1u) | within(c[2], limits, 2u) | within(c[3], limits, 3u)
        | within(c[4], limits, 4u) | within(c[5], limits, 5u) | within(c[6], limits, 6u) | within(c[7], limits, 7u);
    return dot(bytes << BYTES, vec4(1u));
}

// Where a column of a tile's words is read and written, which of its cells exist, and the rule's limits.
struct Column { read: u32, written: u32, inside: vec4<i32>, columns: u32, birth: vec2<u32>, survival: vec2<u32> }

fn column_of(item: u32, x: u32) -> Column {
    let inside = inside_of(item);
    let offset = x / 32u * params.side;
    let starts = vec2(tile_start(item, OWN_TILE), tile_start(item, ITEM_SLOT)) + offset;
    return Column(starts.x, starts.y, inside, inside_columns(inside, i32(x)), rule[BIRTH], rule[SURVIVAL]);
}

// Writes the next states of a column's word in row `y`, and gives what `store` does for all its bit planes.
fn advance(column: Column, y: u32, counts: Counts) -> vec2<u32> {
    let first = old_pool[column.read + y];
    var dying = 0u;
    // A mask of the cells that are in the last state.
    var is_last = first ^ (((STATES - 1u) & 1u) - 1u);
    for (var plane = 1u; plane < PLANES; plane++) {
        let word = old_pool[column.read + y + plane * plane_words()];
        dying |= word;
        is_last &= word ^ ((((STATES - 1u) >> plane) & 1u) - 1u);
    }
    // These cells go on to the next state, and from the last to 0.
    var carry = dying | (first & ~counts_within(counts, column.survival)) | (~first & counts_within(counts, column.birth));
    let kept = ~(is_last & carry) & column.columns & inside_row(column.inside, i32(y));
    var stored = store((first ^ carry) & kept, column.written + y, 0u);
    carry &= first;
    for (var plane = 1u; plane < PLANES; plane++) {
        let word = old_pool[column.read + y + plane * plane_words()];
        stored |= store((word ^ carry) & kept, column.written + y, plane);
        carry &= word;
    }
    return stored;
}

// The report on a column's rows from `rows.x` up to `rows.y`, which are not stale and so are right already. Rows
// past the tile's last count on from its first.
fn report_unchanged(column: Column, x: u32, rows: vec2<u32>) -> TileReport {
    var report: TileReport;
    for (var row = rows.x; row < rows.y; row++) {
        let y = row & (params.side - 1u);
        var live = new_pool[column.written + y];
        for (var plane = 1u; plane < PLANES; plane++) {
            live |= new_pool[column.written + y + plane * plane_words()];
        }
        report = with_word_noted(report, vec2(0u, live), x, y);
    }
    return report;
}

// 32 cells of a patch's row from any column on, byte by byte, and the count of those before each byte.
struct Span { bytes: vec4<u32>, before: vec4<u32> }

// Reads the span that starts at cell `x` of a patch's row `y`.
fn span(area: Patch, x: u32, y: u32) -> Span {
    let at = area.start + PATCH_ENTRY_WORDS * (y * area.size.x + x / 32u);
    let shift = x & 31u;
    let low = patches[at];
    let bits = (low >> shift) | ((patches[at + PATCH_ENTRY_WORDS] << 1u) << (31u - shift));
    let counted = countOneBits(vec4(low & ((1u << shift) - 1u), bits & 0xffu, bits & 0xffffu, bits & 0xffffffu));
    return Span(vec4(bits) >> BYTES, patches[at + 1u] + counted.x + vec4(0u, counted.yzw));
}

// One cell from each byte of a span, as 0 or 1.
fn bit_of(cells: Span, bit: u32) -> vec4<u32> {
    return (cells.bytes >> vec4(bit)) & vec4(1u);
}

// For each of 32 counts, adds the cells of one row from `b` up to `a`, and takes away those of another from
// `d` up to `c`.
fn with_rows_moved(before: Counts, a: Span, b: Span, c: Span, d: Span) -> Counts {
    var counts = before;
    var change = a.before - b.before - c.before + d.before;
    counts[0] += change; change += bit_of(a, 0u) - bit_of(b, 0u) - bit_of(c, 0u) + bit_of(d, 0u);
    counts[1] += change; change += bit_of(a, 1u) - bit_of(b, 1u) - bit_of(c, 1u) + bit_of(d, 1u);
    counts[2] += change; change += bit_of(a, 2u) - bit_of(b, 2u) - bit_of(c, 2u) + bit_of(d, 2u);
    counts[3] += change; change += bit_of(a, 3u) - bit_of(b, 3u) - bit_of(c, 3u) + bit_of(d, 3u);
    counts[4] += change; change += bit_of(a, 4u) - bit_of(b, 4u) - bit_of(c, 4u) + bit_of(d, 4u);
    counts[5] += change; change += bit_of(a, 5u) - bit_of(b, 5u) - bit_of(c, 5u) + bit_of(d, 5u);
    counts[6] += change; change += bit_of(a, 6u) - bit_of(b, 6u) - bit_of(c, 6u) + bit_of(d, 6u);
    counts[7] += change;
    return counts;
}

// Steps tiles whose neighbourhood is a square. An invocation takes one piece of a column's stale
// words. At each row, the square gains a row below and loses one above.
@compute @workgroup_size(WORKGROUP)
fn slide(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if !is_listed(strip) {
        return;
    }
    let area = patch_of(strip.top);
    let range = rule[RANGE_AND_TAP_COUNT].x;
    let x = strip.column / PIECES * 32u;
    let stale = stale_rows(strip.top);
    let piece = strip.column % PIECES + vec2(0u, 1u);
    let top = stale.x + (stale.y - stale.x) * piece.x / PIECES;
    let bottom = stale.x + (stale.y - stale.x) * piece.y / PIECES;
    let column = column_of(strip.top, x);
    let west = 32u * area.halo.x + x - range;
    let east = west + 2u * range + 1u;
    // The other rows are shared out too, as if those above the stale ones followed on from those below.
    let unchanged = stale.y + (params.side - (stale.y - stale.x)) * piece / PIECES;
    var report = report_unchanged(column, x, unchanged);
    var counts: Counts;
    for (var y = area.halo.y + top - range - 1u; y < area.halo.y + top + range; y++) {
        counts = with_rows_moved(counts, span(area, east, y), span(area, west, y), Span(), Span());
    }
    for (var y = top; y < bottom; y++) {
        let gained = area.halo.y + y + range;
        let lost = area.halo.y + y - range - 1u;
        counts = with_rows_moved(counts, span(area, east, gained), span(area, west, gained), span(area, east, lost), span(area, west, lost));
        report = with_word_noted(report, advance(column, y, counts), x, y);
    }
    send_report(strip.top, report);
}

// Makes the tables. An invocation takes one column or one diagonal of a table. A diagonal that leaves at one
// side comes back at the other, which cancels out of every count.
@compute @workgroup_size(WORKGROUP)
fn sum(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if !is_listed(strip) {
        return;
    }
    let area = patch_of(strip.top);
    let width = 32u * area.size.x;
    var x = strip.column;
    var total = 0u;
    for (var y = 0u; y < area.size.y; y++) {
        let at = area.start + PATCH_ENTRY_WORDS * (y * area.size.x + x / 32u);
        let entry = area.table + y * width + x;
        if WAY == SOUTH {
            total += patches[at + 1u] + countOneBits(patches[at] << (31u - (x & 31u)));
        } else if WAY == SOUTH_EAST {
            total += (patches[at] >> (x & 31u)) & 1u;
            x = select(x + 1u, 0u, x + 1u == width);
        } else {
            total += patches[entry];
            x = select(x, width, x == 0u) - 1u;
        }
        patches[entry] = total;
    }
}

// Four entries of a table, eight apart, as one entry of `Counts` needs them.
fn entries(at: u32) -> vec4<u32> {
    return vec4(patches[at], patches[at + 8u], patches[at + 16u], patches[at + 24u]);
}

// Steps tiles from their tables. An invocation takes one word of a tile.
@compute @workgroup_size(WORKGROUP)
fn tap(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if !is_listed(strip) {
        return;
    }
    let area = patch_of(strip.top);
    let x = strip.column / params.side * 32u;
    let y = strip.column % params.side;
    let column = column_of(strip.top, x);
    let stale = stale_rows(strip.top);
    if y < stale.x || y >= stale.y {
        send_report(strip.top, report_unchanged(column, x, vec2(y, y + 1u)));
        return;
    }
    var counts: Counts;
    for (var index = 0u; index < rule[RANGE_AND_TAP_COUNT].y; index++) {
        let offset = rule[FIRST_TAP + index];
        let at = area.table + y * 32u * area.size.x + x + offset.x;
        counts[0] += offset.y * entries(at + 0u); counts[1] += offset.y * entries(at + 1u);
        counts[2] += offset.y * entries(at + 2u); counts[3] += offset.y * entries(at + 3u);
        counts[4] += offset.y * entries(at + 4u); counts[5] += offset.y * entries(at + 5u);
        counts[6] += offset.y * entries(at + 6u); counts[7] += offset.y * entries(at + 7u);
    }
    send_report(strip.top, with_word_noted(TileReport(), advance(column, y, counts), x, y));
}
