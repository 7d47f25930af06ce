// Moves each point towards the source at another position along one axis.

#import common/field
#import common/points
#import common/sampling

struct Overlap { axis: u32 }

@group(0) @binding(PARAMS) var<uniform> params: Overlap;
// A position and a weight for each column, or for each row.
@group(0) @binding(LIST) var<storage, read> table: array<vec2<i32>>;

fn new_value(at: vec2<u32>, old: i32) -> i32 {
    let is_along = vec2(0u, 1u) == vec2(params.axis);
    let entry = table[at[params.axis]];
    let from_point = select(vec2<i32>(at), vec2(entry.x >> 16u), is_along);
    if entry.y == 0 || !holds_row(from_point.y) {
        return old;
    }
    let values = source_line(from_point, vec2<i32>(is_along));
    return lerp(old, bounded_cubic(values, entry.x, i32(band.size[params.axis]) - 1), u32(entry.y));
}
