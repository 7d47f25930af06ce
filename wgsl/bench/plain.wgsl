// The baselines: what one would write first, with a word a cell and an invocation a cell.
// They are spared the tuned kernels' care over overflow, which the benchmark's heights never need.

#import common/hash

struct PlainParams {
    size: vec2<u32>,
    key: vec2<u32>,
    // Bit n is birth with n neighbours, and bit 9 + n survival.
    rule: u32,
    // The span of `random`, or the number of faults.
    amount: u32,
}

const WRAP = 2u;
// Unless it is WRAP, the state of the cells beyond the grid.
override EDGES: u32 = 0u;

@group(0) @binding(0) var<uniform> params: PlainParams;
@group(0) @binding(1) var<storage, read> lines: array<vec4<i32>>;
@group(0) @binding(2) var<storage, read> source: array<u32>;
@group(0) @binding(3) var<storage, read_write> result: array<u32>;

fn cell(x: u32, y: u32, size: vec2<u32>) -> u32 {
    let at = select(vec2(x, y), select(size - 1u, vec2(0u), vec2(x, y) == size), vec2(x, y) >= size);
    return select(EDGES, source[at.y * size.x + at.x], EDGES == WRAP || (x < size.x && y < size.y));
}

@compute @workgroup_size(64, 4)
fn plain_life(@builtin(global_invocation_id) id: vec3<u32>) {
    let size = params.size;
    if all(id.xy < size) {
        let above = cell(id.x - 1u, id.y - 1u, size) + cell(id.x, id.y - 1u, size) + cell(id.x + 1u, id.y - 1u, size);
        let beside = cell(id.x - 1u, id.y, size) + cell(id.x + 1u, id.y, size);
        let below = cell(id.x - 1u, id.y + 1u, size) + cell(id.x, id.y + 1u, size) + cell(id.x + 1u, id.y + 1u, size);
        let at = id.y * size.x + id.x;
        result[at] = (params.rule >> (above + beside + below + 9u * source[at])) & 1u;
    }
}

@compute @workgroup_size(64, 4)
fn plain_smooth(@builtin(global_invocation_id) id: vec3<u32>) {
    let size = params.size;
    if all(id.xy < size) {
        let at = id.y * size.x + id.x;
        var sum = vec2(source[at], 1u);
        if id.x > 0u { sum += vec2(source[at - 1u], 1u); }
        if id.y > 0u { sum += vec2(source[at - size.x], 1u); }
        if id.x + 1u < size.x { sum += vec2(source[at + 1u], 1u); }
        if id.y + 1u < size.y { sum += vec2(source[at + size.x], 1u); }
        result[at] = (sum.x + sum.y / 2u) / sum.y;
    }
}

@compute @workgroup_size(64, 4)
fn plain_fault(@builtin(global_invocation_id) id: vec3<u32>) {
    if all(id.xy < params.size) {
        var lift = 0;
        for (var index = 0u; index < params.amount; index++) {
            let line = lines[index];
            lift += select(-line.w, line.w, line.x + line.y * i32(id.y) > line.z * i32(id.x));
        }
        let at = id.y * params.size.x + id.x;
        result[at] = source[at] + bitcast<u32>(lift);
    }
}

@compute @workgroup_size(64, 4)
fn plain_random(@builtin(global_invocation_id) id: vec3<u32>) {
    if all(id.xy < params.size) {
        result[id.y * params.size.x + id.x] = scale_to(hash(params.key, id.x, id.y, 0u), params.amount);
    }
}
