// Counts a grid's squares of 32 by 32 cells that have changed, and those that hold any live cell. From these the host
// decides whether Life would run faster in tiles. Its twin is in `src/ops/cells/life/activity.rs`.
//
// A strip is one word wide and 32 rows tall, so each invocation takes one square.

#import common/band
#import common/field

// The cells now, and some generations ago.
#input 0 after
#input 1 before

// The number of changed squares, and then the number of occupied ones.
@group(0) @binding(RESULT) var<storage, read_write> totals: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP)
fn census(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    // `x` gathers the bits that have changed, and `y` those that are alive.
    var bits = vec2(0);
    for (var y = strip.top; y < strip.bottom; y++) {
        let word = after[input_index(0u, vec2(strip.column, y))];
        bits |= vec2(word ^ before[input_index(1u, vec2(strip.column, y))], word);
    }
    atomicAdd(&totals[0], u32(bits.x != 0));
    atomicAdd(&totals[1], u32(bits.y != 0));
}
