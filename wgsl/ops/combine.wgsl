// Combines each point with another field or with a number, a quad (four points side by side) at a time. The twin of
// this shader is `src/ops/height/combine.rs`.

#import common/field
#import common/quads
#import common/mode

// The operation, which is one of the constants of `common/mode`.
override MODE: u32 = ADD;
// Whether the kernel has an input. If not, it combines with `params.value`.
override HAS_FIELD: bool = false;

struct Arithmetic { value: i32 }

@group(0) @binding(PARAMS) var<uniform> params: Arithmetic;
// The other field, read a quad at a time.
@group(0) @binding(FIRST_INPUT) var<storage, read> other_quads: array<vec4<i32>>;

fn new_quad(quad: u32, y: u32) -> vec4<i32> {
    let old = result_quads[result_quad(quad, y)];
    var other = vec4(params.value);
    if HAS_FIELD {
        other = other_quads[first_input_quad(quad, y)];
    }
    // Each of these holds two points: a result, then whether it saturated, and the same for the next point.
    let west = vec4(saturating(MODE, old.x, other.x), saturating(MODE, old.y, other.y));
    let east = vec4(saturating(MODE, old.z, other.z), saturating(MODE, old.w, other.w));
    // The last quad of a row may reach past the grid, and those points do not count.
    note_saturation(any(vec4<bool>(vec4(west.yw, east.yw)) & (quad_columns(quad) < vec4(band.size.x))));
    return vec4(west.xz, east.xz);
}
