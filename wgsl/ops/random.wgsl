// Uniform random heights.

struct RandomHeights {
    key: vec2<u32>,
    min: i32,
    // max - min
    span: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: RandomHeights;
@group(0) @binding(RESULT) var<storage, read_write> result_quads: array<vec4<i32>>;

fn height(x: u32, y: u32) -> i32 {
    return params.min + bitcast<i32>(scale_to(hash(params.key, x, y, 0u), params.span));
}

@compute @workgroup_size(WORKGROUP)
fn random(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    let x = quad_columns(strip.column);
    for (var y = strip.top; y < strip.bottom; y++) {
        let heights = vec4(height(x.x, y), height(x.y, y), height(x.z, y), height(x.w, y));
        result_quads[result_quad(strip.column, y)] = heights;
    }
}
