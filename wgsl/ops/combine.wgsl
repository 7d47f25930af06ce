// Arithmetic with another field or a number, four points at a time.

#import common/field
#import common/quads
#import common/mode

override MODE: u32 = ADD;
override HAS_FIELD: bool = false;

struct Arithmetic { value: i32 }

@group(0) @binding(PARAMS) var<uniform> params: Arithmetic;
@group(0) @binding(FIRST_INPUT) var<storage, read> source_quads: array<vec4<i32>>;

fn new_quad(quad: u32, y: u32) -> vec4<i32> {
    let old = result_quads[result_quad(quad, y)];
    var other = vec4(params.value);
    if HAS_FIELD {
        other = source_quads[source_quad(quad, y)];
    }
    let west = vec4(saturating(MODE, old.x, other.x), saturating(MODE, old.y, other.y));
    let east = vec4(saturating(MODE, old.z, other.z), saturating(MODE, old.w, other.w));
    note_saturation(any(vec4<bool>(vec4(west.yw, east.yw)) & (quad_columns(quad) < vec4(band.size.x))));
    return vec4(west.xz, east.xz);
}
