// An asteroid's depth field: each pixel's distance to the outline, positive inside.

const UNIT_BITS = 14u;

struct Lattice {
    corner: vec2<i32>,
    step: i32,
    edges: u32,
}

@group(0) @binding(1) var<uniform> params: Lattice;
// Two to an `Edge`: its start and run, then its direction and length.
@group(0) @binding(2) var<storage, read> edges: array<vec4<i32>>;
@group(0) @binding(3) var<storage, read_write> result: array<i32>;

@compute @workgroup_size(WORKGROUP)
fn depth(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    for (var y = strip.top; y < strip.bottom; y++) {
        let place = params.corner + vec2(i32(strip.column), i32(y)) * params.step;
        var nearest = 0x7fffffff;
        var inside = false;
        for (var index = 0u; index < params.edges; index++) {
            let edge = edges[2u * index];
            let unit = edges[2u * index + 1u];
            let to = place - edge.xy;
            let along = dot(to, unit.xy) >> UNIT_BITS;
            let across = (to.x * unit.y - to.y * unit.x) >> UNIT_BITS;
            let beyond = along - clamp(along, 0, unit.z);
            nearest = min(nearest, across * across + beyond * beyond);
            inside = inside != ((to.y < 0) != (to.y < edge.w) && (to.x * edge.w < to.y * edge.z) == (edge.w > 0));
        }
        result[y * band.size.x + strip.column - band.result_origin] = select(-isqrt(nearest), isqrt(nearest), inside);
    }
}
