// Limits a step by a mask's weights.

#import common/field
#import common/points

fn new_value(at: vec2<u32>, after: i32) -> i32 {
    return lerp(source_at(vec2<i32>(at)), after, u32(second_at(vec2<i32>(at))));
}
