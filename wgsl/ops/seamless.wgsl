// Blends each point towards the input's value at another position along one axis. The twin of this shader is
// `src/ops/height/seamless.rs`, which explains the method.

#import common/field
#import common/points
#import common/sampling

// The field before its margins along this axis were changed.
#input 0 before

struct Overlap {
    // 0 for along the rows, and 1 for down the columns.
    axis: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Overlap;
// For each index along the axis: the position to read, and the weight of what is read, in fixed point.
@group(0) @binding(LIST) var<storage, read> table: array<vec2<i32>>;

fn sampled_at(point: vec2<i32>) -> i32 {
    return before_at(point);
}

fn new_value(at: vec2<u32>, old: i32) -> i32 {
    let is_along = vec2(0u, 1u) == vec2(params.axis);
    let entry = table[at[params.axis]];
    let from_point = select(vec2<i32>(at), vec2(entry.x >> 16u), is_along);
    if entry.y == 0 || !is_row_bound(from_point.y) {
        return old;
    }
    let values = sampled_line(from_point, vec2<i32>(is_along));
    return lerp(old, bounded_cubic(values, entry.x, i32(band.size[params.axis]) - 1), u32(entry.y));
}
