// An asteroid's depth field: each pixel's distance to the outline, positive inside.

const UNIT_BITS = 14u;

struct Depth { corner: vec2<i32>, step: i32, edge_count: u32 }

@group(0) @binding(PARAMS) var<uniform> params: Depth;
// Two to an `Edge`: its start and run, then its direction and length.
@group(0) @binding(LIST) var<storage, read> edges: array<vec4<i32>>;

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let place = params.corner + vec2<i32>(at) * params.step;
    var nearest = HIGHEST;
    var inside = false;
    for (var index = 0u; index < params.edge_count; index++) {
        let edge = edges[2u * index];
        let unit = edges[2u * index + 1u];
        let to = place - edge.xy;
        let along = dot(to, unit.xy) >> UNIT_BITS;
        let across = (to.x * unit.y - to.y * unit.x) >> UNIT_BITS;
        let beyond = along - clamp(along, 0, unit.z);
        nearest = min(nearest, across * across + beyond * beyond);
        let crosses_row = (to.y < 0) != (to.y < edge.w);
        inside = inside != (crosses_row && (to.x * edge.w < to.y * edge.z) == (edge.w > 0));
    }
    return select(-isqrt(nearest), isqrt(nearest), inside);
}
