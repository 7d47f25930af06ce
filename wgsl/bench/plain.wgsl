// The benchmark's plain baselines: the shaders that one would write first, with one word and one invocation for each
// cell. They do not guard against overflow, which the benchmark's heights never cause. `src/bench/plain.rs` runs them.

#import common/hash

// The width and height of a workgroup, in invocations.
const WORKGROUP_WIDTH = 64;
const WORKGROUP_HEIGHT = 4;
// The bit of `params.rule` at which the counts for survival start, after the nine for birth.
const FIRST_SURVIVAL_BIT = 9u;
// The value of EDGES for a grid whose opposite edges are joined.
const WRAP = 2u;
// Unless it is WRAP, this is the state of the cells beyond the grid: 0 for dead, or 1 for alive.
override EDGES: u32 = 0u;

struct PlainParams {
    // The width and height of the grid.
    size: vec2<u32>,
    // The key of `plain_random`'s random numbers.
    key: vec2<u32>,
    // Bit n is set if a cell is born with n live neighbours, and bit FIRST_SURVIVAL_BIT + n if it survives with n.
    rule: u32,
    // The highest height that `plain_random` gives, or the number of lines in `plain_fault`.
    amount: u32,
}

@group(0) @binding(0) var<uniform> params: PlainParams;
// Each is a `FaultLine`: its origin, its step for each row, its step for each column, and its lift.
@group(0) @binding(1) var<storage, read> lines: array<vec4<i32>>;
@group(0) @binding(2) var<storage, read> before: array<u32>;
@group(0) @binding(3) var<storage, read_write> result: array<u32>;

// The state of a cell that may be one step beyond the grid. A coordinate of -1 has wrapped to the largest `u32`.
fn cell(x: u32, y: u32, size: vec2<u32>) -> u32 {
    let at = select(vec2(x, y), select(size - 1u, vec2(0u), vec2(x, y) == size), vec2(x, y) >= size);
    return select(EDGES, before[at.y * size.x + at.x], EDGES == WRAP || (x < size.x && y < size.y));
}

// One generation of a Life-like rule.
@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn plain_life(@builtin(global_invocation_id) id: vec3<u32>) {
    let size = params.size;
    if all(id.xy < size) {
        let above = cell(id.x - 1u, id.y - 1u, size) + cell(id.x, id.y - 1u, size) + cell(id.x + 1u, id.y - 1u, size);
        let beside = cell(id.x - 1u, id.y, size) + cell(id.x + 1u, id.y, size);
        let below = cell(id.x - 1u, id.y + 1u, size) + cell(id.x, id.y + 1u, size) + cell(id.x + 1u, id.y + 1u, size);
        let at = id.y * size.x + id.x;
        result[at] = (params.rule >> (above + beside + below + FIRST_SURVIVAL_BIT * before[at])) & 1u;
    }
}

// One pass of smoothing: the rounded mean of a point and those of its four neighbours that are on the grid.
@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn plain_smooth(@builtin(global_invocation_id) id: vec3<u32>) {
    let size = params.size;
    if all(id.xy < size) {
        let at = id.y * size.x + id.x;
        // The sum of the heights, and their number.
        var sum = vec2(before[at], 1u);
        if id.x > 0u { sum += vec2(before[at - 1u], 1u); }
        if id.y > 0u { sum += vec2(before[at - size.x], 1u); }
        if id.x + 1u < size.x { sum += vec2(before[at + 1u], 1u); }
        if id.y + 1u < size.y { sum += vec2(before[at + size.x], 1u); }
        result[at] = (sum.x + sum.y / 2u) / sum.y;
    }
}

// Faults: each line raises the points on one side of it, and lowers the others.
@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn plain_fault(@builtin(global_invocation_id) id: vec3<u32>) {
    if all(id.xy < params.size) {
        var lift = 0;
        for (var index = 0u; index < params.amount; index++) {
            let line = lines[index];
            lift += select(-line.w, line.w, line.x + line.y * i32(id.y) > line.z * i32(id.x));
        }
        let at = id.y * params.size.x + id.x;
        result[at] = before[at] + bitcast<u32>(lift);
    }
}

// A random height for each point.
@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn plain_random(@builtin(global_invocation_id) id: vec3<u32>) {
    if all(id.xy < params.size) {
        result[id.y * params.size.x + id.x] = scale_to(hash(params.key, id.x, id.y, 0u), params.amount);
    }
}
