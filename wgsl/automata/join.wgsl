// Copies cells across a grid's seams, into the tiles that stand beyond them. An entry is a `Strip` of `round.rs`.

#import common/band
#import common/round

@group(0) @binding(RESULT) var<storage, read_write> pool: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP)
fn join(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let at = 5u * strip.top;
    let starts = vec2(list[at], list[at + 1u]);
    let rows = list[at + 2u];
    let turn = list[at + 3u];
    let bits = list[at + 4u];
    for (var index = 0u; index < rows * params.planes; index++) {
        let words = starts + index / rows * plane_words() + index % rows;
        let word = atomicLoad(&pool[words.x]);
        // Strips that share a word have no bit in common, so their order does not matter.
        atomicAnd(&pool[words.y], ~bits);
        atomicOr(&pool[words.y], ((word << turn) | (word >> ((32u - turn) & 31u))) & bits);
    }
}
