// Copies cells across a grid's seams, into the listed ghost tiles that stand beyond them. An invocation fills one column
// of a ghost's words in one bit plane, so no two write the same word. The CPU twin is in `src/automata/step/round.rs`.

#import common/tile_table

// The words of a copy in `ring`: the position of the tile that it reads, and then a `SeamCopy` of the twin's file.
const SEAM_COPY_WORDS = 7u;

// The pool that the round will read.
@group(0) @binding(RESULT) var<storage, read_write> pool: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn join(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= min(strip.bottom, list[GHOST_COUNT]) {
        return;
    }
    let listed = params.first_ghost + strip.top * GHOST_WORDS;
    let position = bitcast<vec2<i32>>(vec2(list[listed + 1u], list[listed + 2u]));
    let ghost = ghost_at(position);
    let plane = strip.column % params.planes;
    let plane_words = params.side * params.side / 32u;
    let written = (list[listed] * params.planes + plane) * plane_words;
    // Where `ring` says at which word this column's copies start. The next word says where they end.
    let bounds = ghost + GHOST_SOURCES + 2u * ring[ghost + GHOST_SOURCE_COUNT] + strip.column / params.planes;
    let end = ring[bounds + 1u];
    for (var copy = ring[bounds]; copy < end; copy += SEAM_COPY_WORDS) {
        let read = (slot_of(key_of(source_at(copy, position))) * params.planes + plane) * plane_words;
        let starts = vec2(read + ring[copy + 2u], written + ring[copy + 3u]);
        let rows = ring[copy + 4u];
        let rotation = ring[copy + 5u];
        let mask = ring[copy + 6u];
        for (var row = 0u; row < rows; row++) {
            let word = pool[starts.x + row];
            let moved = (word << rotation) | (word >> ((32u - rotation) & 31u));
            pool[starts.y + row] = (pool[starts.y + row] & ~mask) | (moved & mask);
        }
    }
}
