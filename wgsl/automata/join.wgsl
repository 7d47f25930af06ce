// Copies cells across a grid's seams, into the ghost tiles that stand beyond them. An invocation makes one
// copy. Each entry of the list is a `SeamCopy` of `src/automata/step/round.rs`, which also has the CPU twin.

#import common/band
#import common/round

// The number of words in an entry of the list.
const SEAM_COPY_WORDS = 5u;

// The pool that the round will read. It is atomic because several copies may write one word.
@group(0) @binding(RESULT) var<storage, read_write> pool: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP)
fn join(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let at = SEAM_COPY_WORDS * strip.top;
    // The first word that is read, and the first that is written.
    let starts = vec2(list[at], list[at + 1u]);
    let rows = list[at + 2u];
    let rotation = list[at + 3u];
    let mask = list[at + 4u];
    for (var index = 0u; index < rows * params.planes; index++) {
        let words = starts + index / rows * plane_words() + index % rows;
        let word = atomicLoad(&pool[words.x]);
        // Copies that write the same word have no bit in common, so their order does not matter.
        atomicAnd(&pool[words.y], ~mask);
        atomicOr(&pool[words.y], ((word << rotation) | (word >> ((32u - rotation) & 31u))) & mask);
    }
}
