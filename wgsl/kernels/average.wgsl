// Gives each point the mean of four columns by four rows of a field. `src/compute/average.rs` describes the parameters.
//
// Those rows may be far apart, so the field is bound one part at a time, and each dispatch adds the rows that it has.

#import common/band
#import common/field
#import common/points
#input 0 original

struct Average {
    origin: vec2<i32>,
    offsets: vec2<i32>,
    spacing: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Average;

// A sixteenth of the sum of the four points around `middle` in its row, or 0 if this dispatch does not have that row.
fn row_sum(middle: vec2<i32>) -> i32 {
    let near = vec2(params.offsets.x, 0);
    let far = vec2(params.offsets.y, 0);
    let values = vec4(
        original_at(middle - far), original_at(middle - near), original_at(middle + near), original_at(middle + far)
    );
    return select(0, dot(values >> vec4(4u), vec4(1)), is_row_bound(middle.y));
}

fn new_value(at: vec2<u32>, so_far: i32) -> i32 {
    let middle = params.origin + params.spacing * vec2<i32>(at);
    let near = vec2(0, params.offsets.x);
    let far = vec2(0, params.offsets.y);
    let sum = row_sum(middle - far) + row_sum(middle - near) + row_sum(middle + near) + row_sum(middle + far);
    return select(so_far, 0, is_first_part()) + sum;
}
