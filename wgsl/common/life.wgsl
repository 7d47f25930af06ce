// The adders and the rule that Life's two shaders share. Every value holds one bit for each of 128 cells, and
// `src/ops/cells/life/kernel.rs` explains such bit-sliced sums.

#import common/band

// The rule's truth table. Bit `2 * sum + alive` is a cell's next state, where the sum is of all nine cells of its
// block.
override RULE: u32 = 0u;
// What lies beyond the grid: DEAD, ALIVE or WRAP.
override EDGES: u32 = DEAD;
// Whether the grid wraps and its width is not a multiple of 32, so that a row joins its start in the middle of a word.
override RAGGED: bool = false;

// The values of EDGES, which are the numbers of the variants of `Edges` in Rust.
const DEAD = 0u;
const ALIVE = 1u;
const WRAP = 2u;

// The input and the result, declared as unsigned words so that shifts bring in zeros.
@group(0) @binding(FIRST_INPUT) var<storage, read> cells: array<u32>;
@group(0) @binding(RESULT) var<storage, read_write> next_cells: array<u32>;

// A number from 0 to 3 for each cell, as its ones and its twos.
struct Sum { low: vec4<u32>, high: vec4<u32> }

// Adds three bits for each cell.
fn full_add(a: vec4<u32>, b: vec4<u32>, c: vec4<u32>) -> Sum {
    return Sum(a ^ b ^ c, (a & b) | ((a ^ b) & c));
}

// One bit of RULE, repeated for every cell.
fn rule_bit(bit: u32) -> vec4<u32> {
    return vec4(0u - ((RULE >> bit) & 1u));
}

// Each cell's next state, supposing that its block's sum is `2 * pairs + ones`. RULE is a constant, so this
// compiles to a gate or two.
fn outcome(pairs: u32, alive: vec4<u32>, ones: vec4<u32>) -> vec4<u32> {
    let bit = 4u * pairs;
    let if_even = rule_bit(bit) ^ (alive & (rule_bit(bit) ^ rule_bit(bit + 1u)));
    let if_odd = rule_bit(bit + 2u) ^ (alive & (rule_bit(bit + 2u) ^ rule_bit(bit + 3u)));
    return if_even ^ (ones & (if_even ^ if_odd));
}

// Each cell's next state, where its block's sum is `ones + 2 * twos`.
fn next_state(alive: vec4<u32>, ones: Sum, twos: Sum) -> vec4<u32> {
    // The sum is ones.low + 2 * (ones.high + twos.low + 2 * twos.high). Each line below picks out the cells for which
    // the bracket has one value, from 0 to 4.
    let odd = twos.low ^ ones.high;
    let both = twos.low & ones.high;
    return (outcome(0u, alive, ones.low) & ~(twos.low | ones.high | twos.high))
        | (outcome(1u, alive, ones.low) & odd & ~twos.high)
        | (outcome(2u, alive, ones.low) & ~odd & (both ^ twos.high))
        | (outcome(3u, alive, ones.low) & odd & twos.high)
        | (outcome(4u, alive, ones.low) & both & twos.high);
}

// The first 32 cells of the wrapped row that starts at this index. A narrower row is repeated to fill them.
fn row_head(row: u32) -> u32 {
    let width = band.size.x;
    var head = cells[row];
    head |= select(0u, head << (width & 31u), width < 32u);
    head |= select(0u, head << ((2u * width) & 31u), width < 16u);
    head |= select(0u, head << ((4u * width) & 31u), width < 8u);
    head |= select(0u, head << ((8u * width) & 31u), width < 4u);
    return head;
}
