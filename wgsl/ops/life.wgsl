// Life and its kin, a bit a cell. An invocation keeps 96 columns and chains its generations in registers:
// each generation takes a row and gives the one above it to the next.
//
// A row is a ring of four words: three kept, then one with 16 cells of eastern halo below 16 of western.
// The false join in the middle of that word spreads a cell a generation, and never reaches the kept words.
// Between the load and the store the ring is interleaved, so that three words in four have their neighbours with no shift.

#import common/field

// From 1 to 16, the width of the halo.
override GENERATIONS: u32 = 1u;
// Bit `2 * sum + alive` is the next state, where the sum is of all nine cells.
override RULE: u32 = 0u;
override EDGES: u32 = DEAD;
// Whether a wrapped row ends inside a word.
override RAGGED: bool = false;

const DEAD = 0u;
const ALIVE = 1u;
const WRAP = 2u;

@group(0) @binding(FIRST_INPUT) var<storage, read> source_words: array<u32>;
@group(0) @binding(RESULT) var<storage, read_write> result_words: array<u32>;

struct Sum { low: vec4<u32>, high: vec4<u32> }

// What a generation remembers: its last two rows.
struct Generation { above: vec4<u32>, alive: vec4<u32> }

fn add(a: vec4<u32>, b: vec4<u32>, c: vec4<u32>) -> Sum {
    return Sum(a ^ b ^ c, (a & b) | ((a ^ b) & c));
}

// The sum of each cell of an interleaved row and the two beside it.
fn across(row: vec4<u32>) -> Sum {
    return add(row, vec4((row.w << 1u) | (row.w >> 31u), row.xyz), vec4(row.yzw, (row.x >> 1u) | (row.x << 31u)));
}

// Trades the first two words' bits that lie `by` above the mask for the others' within it.
fn trade(words: vec4<u32>, by: u32, mask: u32) -> vec4<u32> {
    let differences = ((words.xy >> vec2(by)) ^ words.zw) & vec2(mask);
    return vec4(words.xy ^ (differences << vec2(by)), words.zw ^ differences);
}

// Puts cell n of the ring in word n % 4.
fn interleaved(row: vec4<u32>) -> vec4<u32> {
    let nibbles = trade(trade(trade(row, 16u, 0xffffu).xzyw, 8u, 0xff00ffu).xzyw, 4u, 0x0f0f0f0fu);
    return trade(trade(nibbles.xzyw, 2u, 0x33333333u).xzyw, 1u, 0x55555555u).xzyw;
}

fn in_order(row: vec4<u32>) -> vec4<u32> {
    let nibbles = trade(trade(row.xzyw, 1u, 0x55555555u).xzyw, 2u, 0x33333333u);
    return trade(trade(trade(nibbles.xzyw, 4u, 0x0f0f0f0fu).xzyw, 8u, 0xff00ffu).xzyw, 16u, 0xffffu);
}

fn rule_bit(bit: u32) -> vec4<u32> {
    return vec4(0u - ((RULE >> bit) & 1u));
}

// The next state where the sum is `2 * pairs + ones`. RULE is a constant, so this folds to a gate or two.
fn outcome(pairs: u32, alive: vec4<u32>, ones: vec4<u32>) -> vec4<u32> {
    let bit = 4u * pairs;
    let if_even = rule_bit(bit) ^ (alive & (rule_bit(bit) ^ rule_bit(bit + 1u)));
    let if_odd = rule_bit(bit + 2u) ^ (alive & (rule_bit(bit + 2u) ^ rule_bit(bit + 3u)));
    return if_even ^ (ones & (if_even ^ if_odd));
}

// Where a strip's cells are inside the grid.
struct Bounds { columns: vec4<u32>, height: u32 }

fn bounded(row: vec4<u32>, y: u32, bounds: Bounds) -> vec4<u32> {
    if EDGES == WRAP {
        return row;
    }
    let inside = bounds.columns & vec4(select(0u, 0xffffffffu, y < bounds.height));
    return select(row & inside, row | ~inside, EDGES == ALIVE);
}

// Takes row y + 1 and returns the next generation of row y.
fn advance(state: ptr<private, Generation>, row: vec4<u32>, y: u32, bounds: Bounds) -> vec4<u32> {
    let was = *state;
    *state = Generation(was.alive, row);
    let column = add(was.above, was.alive, row);
    let ones = across(column.low);
    let twos = across(column.high);
    let odd = twos.low ^ ones.high;
    let both = twos.low & ones.high;
    let next = (outcome(0u, was.alive, ones.low) & ~(twos.low | ones.high | twos.high))
        | (outcome(1u, was.alive, ones.low) & odd & ~twos.high)
        | (outcome(2u, was.alive, ones.low) & ~odd & (both ^ twos.high))
        | (outcome(3u, was.alive, ones.low) & odd & twos.high)
        | (outcome(4u, was.alive, ones.low) & both & twos.high);
    return bounded(next, y, bounds);
}

fn with_halo(kept_and_east: vec4<u32>, west: u32) -> vec4<u32> {
    return vec4(kept_and_east.xyz, (kept_and_east.w & 0xffffu) | (west & 0xffff0000u));
}

// Completes a wrapped row that ends inside a word: its first cells follow its last, however narrow it is.
fn wrap_ragged(row: u32, words: vec4<u32>, loaded: vec4<u32>, west: u32, width: u32) -> vec4<u32> {
    var head = source_words[row];
    head |= select(0u, head << (width & 31u), width < 32u);
    head |= select(0u, head << ((2u * width) & 31u), width < 16u);
    head |= select(0u, head << ((4u * width) & 31u), width < 8u);
    head |= select(0u, head << ((8u * width) & 31u), width < 4u);

    let last = width >> 5u;
    let used = width & 31u;
    let spilled = select(vec4(0u), vec4(head >> (32u - used)), words == vec4(last + 1u));
    let completed = loaded | select(vec4(0u), vec4(head << used), words == vec4(last));

    // For the first strip `west` is the row's last word, and the halo is the 16 cells that end the row.
    let tail = (west << (32u - used)) | (source_words[row + max(last, 1u) - 1u] >> used);
    let repeated = (head >> (((width - 16u % width) % width) & 31u)) << 16u;
    let halo = select(west, select(tail, repeated, width < 16u), words.x == 0u);
    return with_halo(select(spilled, completed, words <= vec4(last)), halo);
}

var<private> g1: Generation; var<private> g2: Generation; var<private> g3: Generation; var<private> g4: Generation;
var<private> g5: Generation; var<private> g6: Generation; var<private> g7: Generation; var<private> g8: Generation;
var<private> g9: Generation; var<private> g10: Generation; var<private> g11: Generation; var<private> g12: Generation;
var<private> g13: Generation; var<private> g14: Generation; var<private> g15: Generation; var<private> g16: Generation;

// Takes row y, and returns the last generation of the row that is GENERATIONS above it.
fn advance_all(first: vec4<u32>, y: u32, bounds: Bounds) -> vec4<u32> {
    var row = bounded(interleaved(first), y, bounds);
    // Written out, because a loop over an array would leave the state in memory.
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
    return in_order(row);
}

// A strip's words of a row, and the same and the one to their west within the grid.
struct Columns { words: vec4<u32>, wrapped: vec4<u32>, west: u32 }

fn load(y: u32, columns: Columns) -> vec4<u32> {
    let start = y * words_per_row() - band.origins.x;
    let at = start + columns.wrapped;
    let loaded = vec4(source_words[at.x], source_words[at.y], source_words[at.z], source_words[at.w]);
    let west = source_words[start + columns.west];
    if RAGGED {
        return wrap_ragged(start, columns.words, loaded, west, band.size.x);
    }
    return with_halo(loaded, west);
}

fn store(y: u32, row: vec4<u32>, strip: Strip, words: vec4<u32>) {
    if y - strip.top < strip.bottom - strip.top {
        let to = y * words_per_row() + words - band.result_origin;
        result_words[to.x] = row.x;
        if words.y < words_per_row() { result_words[to.y] = row.y; }
        if words.z < words_per_row() { result_words[to.z] = row.z; }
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
    var wrapped = (strip.top + 16u * height - GENERATIONS + vec2(0u, 1u)) % height;

    // Two rows a turn, so that each generation's rows are kept half as often.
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
