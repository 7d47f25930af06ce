// Zeroes a field, a word at a time.

#import common/field
#import common/points

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    return 0;
}
