// An asteroid's depth field, which is the signed distance field of its outline. Each pixel gets its distance to the
// nearest edge, positive inside and negative outside. Lengths are in grid steps of a sixteenth of a unit.
// The CPU twin is `src/asteroids/depth.rs`.

#import common/field
#import common/quads

// The number of bits after the point in the parts of a unit vector.
const UNIT_BITS = 14u;

// `corner` is the centre of the first pixel, in the body's own frame, and `step` is the distance between pixels.
struct Depth { corner: vec2<i32>, step: i32, edge_count: u32 }

@group(0) @binding(PARAMS) var<uniform> params: Depth;
// Each edge takes two entries. The first is its start and the vector to its end. The second is that vector as a unit
// vector, then the edge's length, and then padding.
@group(0) @binding(LIST) var<storage, read> edges: array<vec4<i32>>;

// The depths of four neighbouring pixels in row `y`. They are made together because reading an edge costs more than
// measuring to it.
fn new_quad(quad: u32, y: u32) -> vec4<i32> {
    let columns = params.corner.x + vec4<i32>(quad_columns(quad)) * params.step;
    let row = params.corner.y + i32(y) * params.step;
    var least_squared = vec4(HIGHEST);
    var inside = vec4(false);
    for (var index = 0u; index < params.edge_count; index++) {
        let start_and_run = edges[2u * index];
        let direction_and_length = edges[2u * index + 1u];
        let run = start_and_run.zw;
        let direction = direction_and_length.xy;
        let to_x = columns - start_and_run.x;
        let to_y = row - start_and_run.y;
        // The pixels' offsets along the edge and across it, and how far they are beyond either end.
        let along = (to_x * direction.x + to_y * direction.y) >> vec4(UNIT_BITS);
        let across = (to_x * direction.y - to_y * direction.x) >> vec4(UNIT_BITS);
        let beyond = along - clamp(along, vec4(0), vec4(direction_and_length.z));
        least_squared = min(least_squared, across * across + beyond * beyond);
        // The even-odd rule: a pixel is inside if an odd number of edges cross its row to the east of it.
        let crosses_row = vec4((to_y < 0) != (to_y < run.y));
        let is_to_the_east = (to_x * run.y < vec4(to_y * run.x)) == vec4(run.y > 0);
        inside = inside != (crosses_row & is_to_the_east);
    }
    let distance = vec4(isqrt(least_squared.x), isqrt(least_squared.y), isqrt(least_squared.z), isqrt(least_squared.w));
    return select(-distance, distance, inside);
}
