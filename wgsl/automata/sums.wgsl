// Larger than Life. `gather` makes a patch of each tile and its halo. For a square, `slide` then keeps running counts
// in registers. For other shapes `sum` makes a table of running sums, and `tap` adds up entries of it.

#import common/band
#import common/round

override PLANES: u32 = 1u;
override STATES: u32 = 2u;
override HAS_TABLE: bool = false;
// Which way `sum` runs: south over the sums of rows, south-east over the cells, or south-west over the table.
override WAY: u32 = 0u;

// The least and most for birth and for survival; the range and the number of taps; and each tap's offset and sign.
@group(0) @binding(FIRST_INPUT + 1) var<storage, read> rule: array<vec2<u32>>;
// For each word of a patch, its cells in state 1 and the count of those before it in the row. Then any table.
@group(0) @binding(STATUS) var<storage, read_write> patches: array<u32>;

// Counts for 32 cells: component j of entry k is cell 8j + k's.
alias Counts = array<vec4<u32>, 8>;
const BYTES = vec4(0u, 8u, 16u, 24u);

struct Patch {
    // Words to each side of the tile, and rows above and below.
    halo: vec2<u32>,
    // Words across, and rows.
    size: vec2<u32>,
    start: u32,
    table: u32,
}

fn patch_of(item: u32) -> Patch {
    let reach = rule[2].x + 2u;
    let halo = vec2((reach + 31u) / 32u, reach);
    let size = vec2(params.side / 32u, params.side) + 2u * halo;
    let start = (item - band.held_rows.x) * size.x * size.y * select(2u, 34u, HAS_TABLE);
    return Patch(halo, size, start, start + 2u * size.x * size.y);
}

@compute @workgroup_size(WORKGROUP)
fn gather(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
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
        var word = source[at];
        for (var plane = 1u; plane < PLANES; plane++) {
            word &= ~source[at + plane * plane_words()];
        }
        if WALLED {
            let exists = inside_columns(inside, x) & inside_row(inside, y);
            word = (word & exists) | (params.outside & ~exists);
        }
        let to = area.start + 2u * (strip.column * area.size.x + column);
        patches[to] = word;
        patches[to + 1u] = before;
        before += countOneBits(word);
    }
}

fn within(counts: vec4<u32>, limits: vec2<u32>, bit: u32) -> vec4<u32> {
    return select(vec4(0u), vec4(1u << bit), (counts >= vec4(limits.x)) & (counts <= vec4(limits.y)));
}

// The cells whose counts are within limits.
fn judge(c: Counts, limits: vec2<u32>) -> u32 {
    let bytes = within(c[0], limits, 0u) | within(c[1], limits, 1u) | within(c[2], limits, 2u) | within(c[3], limits, 3u)
        | within(c[4], limits, 4u) | within(c[5], limits, 5u) | within(c[6], limits, 6u) | within(c[7], limits, 7u);
    return dot(bytes << BYTES, vec4(1u));
}

// Where a column of a tile's words is read and written, which of its cells exist, and the rule's limits.
struct Column { read: u32, written: u32, inside: vec4<i32>, columns: u32, birth: vec2<u32>, survival: vec2<u32> }

fn column_of(item: u32, x: u32) -> Column {
    let inside = inside_of(item);
    let offset = x / 32u * params.side;
    let starts = vec2(tile_start(item, 4u), tile_start(item, 9u)) + offset;
    return Column(starts.x, starts.y, inside, inside_columns(inside, i32(x)), rule[0], rule[1]);
}

// Writes a word's next states, and gives what `store` does.
fn advance(column: Column, y: u32, counts: Counts) -> vec2<u32> {
    let first = source[column.read + y];
    var dying = 0u;
    var is_last = first ^ (((STATES - 1u) & 1u) - 1u);
    for (var plane = 1u; plane < PLANES; plane++) {
        let word = source[column.read + y + plane * plane_words()];
        dying |= word;
        is_last &= word ^ ((((STATES - 1u) >> plane) & 1u) - 1u);
    }
    // These go on to the next state, and from the last to 0.
    var carry = dying | (first & ~judge(counts, column.survival)) | (~first & judge(counts, column.birth));
    let kept = ~(is_last & carry) & column.columns & inside_row(column.inside, i32(y));
    var stored = store((first ^ carry) & kept, column.written + y, 0u);
    carry &= first;
    for (var plane = 1u; plane < PLANES; plane++) {
        let word = source[column.read + y + plane * plane_words()];
        stored |= store((word ^ carry) & kept, column.written + y, plane);
        carry &= word;
    }
    return stored;
}

// The report on some rows that are not stale.
fn left_alone(column: Column, x: u32, rows: vec2<u32>) -> Report {
    var report: Report;
    for (var y = rows.x; y < rows.y; y++) {
        var live = result[column.written + y];
        for (var plane = 1u; plane < PLANES; plane++) {
            live |= result[column.written + y + plane * plane_words()];
        }
        report = noted(report, vec2(0u, live), x, y);
    }
    return report;
}

// 32 cells of a patch's row from any column on, byte by byte, and the count of those before each byte.
struct Span { bytes: vec4<u32>, before: vec4<u32> }

fn span(area: Patch, x: u32, y: u32) -> Span {
    let at = area.start + 2u * (y * area.size.x + x / 32u);
    let shift = x & 31u;
    let low = patches[at];
    let bits = (low >> shift) | ((patches[at + 2u] << 1u) << (31u - shift));
    let counted = countOneBits(vec4(low & ((1u << shift) - 1u), bits & 0xffu, bits & 0xffffu, bits & 0xffffffu));
    return Span(vec4(bits) >> BYTES, patches[at + 1u] + counted.x + vec4(0u, counted.yzw));
}

fn bit_of(cells: Span, bit: u32) -> vec4<u32> {
    return (cells.bytes >> vec4(bit)) & vec4(1u);
}

// Adds the cells of a row from `b` to `a`, and takes away those from `d` to `c`.
fn moved(before: Counts, a: Span, b: Span, c: Span, d: Span) -> Counts {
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

// An invocation takes half of a column's stale words. At each row the square gains one below and loses one above.
@compute @workgroup_size(WORKGROUP)
fn slide(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let area = patch_of(strip.top);
    let range = rule[2].x;
    let x = strip.column / 2u * 32u;
    let stale = stale_rows(strip.top);
    let middle = (stale.x + stale.y) / 2u;
    let is_lower = (strip.column & 1u) == 1u;
    let top = select(stale.x, middle, is_lower);
    let bottom = select(middle, stale.y, is_lower);
    let column = column_of(strip.top, x);
    let west = 32u * area.halo.x + x - range;
    let east = west + 2u * range + 1u;
    var report = left_alone(column, x, select(vec2(0u, top), vec2(bottom, params.side), is_lower));
    var counts: Counts;
    for (var y = area.halo.y + top - range - 1u; y < area.halo.y + top + range; y++) {
        counts = moved(counts, span(area, east, y), span(area, west, y), Span(), Span());
    }
    for (var y = top; y < bottom; y++) {
        let gained = area.halo.y + y + range;
        let lost = area.halo.y + y - range - 1u;
        counts = moved(counts, span(area, east, gained), span(area, west, gained), span(area, east, lost), span(area, west, lost));
        report = noted(report, advance(column, y, counts), x, y);
    }
    send(strip.top, report);
}

// An invocation takes a line of the table. A diagonal that leaves at one side comes back at the other, which no
// difference of entries sees.
@compute @workgroup_size(WORKGROUP)
fn sum(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let area = patch_of(strip.top);
    let width = 32u * area.size.x;
    var x = strip.column;
    var total = 0u;
    for (var y = 0u; y < area.size.y; y++) {
        let at = area.start + 2u * (y * area.size.x + x / 32u);
        let entry = area.table + y * width + x;
        if WAY == 0u {
            total += patches[at + 1u] + countOneBits(patches[at] << (31u - (x & 31u)));
        } else if WAY == 1u {
            total += (patches[at] >> (x & 31u)) & 1u;
            x = select(x + 1u, 0u, x + 1u == width);
        } else {
            total += patches[entry];
            x = select(x, width, x == 0u) - 1u;
        }
        patches[entry] = total;
    }
}

fn entries(at: u32) -> vec4<u32> {
    return vec4(patches[at], patches[at + 8u], patches[at + 16u], patches[at + 24u]);
}

// An invocation takes a word.
@compute @workgroup_size(WORKGROUP)
fn tap(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let area = patch_of(strip.top);
    let x = strip.column / params.side * 32u;
    let y = strip.column % params.side;
    let column = column_of(strip.top, x);
    let stale = stale_rows(strip.top);
    if y < stale.x || y >= stale.y {
        send(strip.top, left_alone(column, x, vec2(y, y + 1u)));
        return;
    }
    var counts: Counts;
    for (var index = 0u; index < rule[2].y; index++) {
        let offset = rule[3u + index];
        let at = area.table + y * 32u * area.size.x + x + offset.x;
        counts[0] += offset.y * entries(at + 0u); counts[1] += offset.y * entries(at + 1u);
        counts[2] += offset.y * entries(at + 2u); counts[3] += offset.y * entries(at + 3u);
        counts[4] += offset.y * entries(at + 4u); counts[5] += offset.y * entries(at + 5u);
        counts[6] += offset.y * entries(at + 6u); counts[7] += offset.y * entries(at + 7u);
    }
    send(strip.top, noted(Report(), advance(column, y, counts), x, y));
}
