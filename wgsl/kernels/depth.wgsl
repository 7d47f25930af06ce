// An asteroid's depth field: each pixel's distance to the outline, positive inside.

#import common/field
#import common/quads

const UNIT_BITS = 14u;

struct Depth { corner: vec2<i32>, step: i32, edge_count: u32 }

@group(0) @binding(PARAMS) var<uniform> params: Depth;
// Two to an `Edge`: its start and run, then its direction and length.
@group(0) @binding(LIST) var<storage, read> edges: array<vec4<i32>>;

// Four pixels share each edge, since reading one costs more than measuring to it.
fn new_quad(quad: u32, y: u32) -> vec4<i32> {
    let columns = params.corner.x + vec4<i32>(quad_columns(quad)) * params.step;
    let row = params.corner.y + i32(y) * params.step;
    var nearest = vec4(HIGHEST);
    var inside = vec4(false);
    for (var index = 0u; index < params.edge_count; index++) {
        let edge = edges[2u * index];
        let unit = edges[2u * index + 1u];
        let to_x = columns - edge.x;
        let to_y = row - edge.y;
        let along = (to_x * unit.x + to_y * unit.y) >> vec4(UNIT_BITS);
        let across = (to_x * unit.y - to_y * unit.x) >> vec4(UNIT_BITS);
        let beyond = along - clamp(along, vec4(0), vec4(unit.z));
        nearest = min(nearest, across * across + beyond * beyond);
        let crosses_row = vec4((to_y < 0) != (to_y < edge.w));
        inside = inside != (crosses_row & ((to_x * edge.w < vec4(to_y * edge.z)) == vec4(edge.w > 0)));
    }
    let distance = vec4(isqrt(nearest.x), isqrt(nearest.y), isqrt(nearest.z), isqrt(nearest.w));
    return select(-distance, distance, inside);
}
