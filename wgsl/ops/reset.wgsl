// Sets every word of a field to 0. The twin of this shader is `src/ops/height/reset.rs`.

#import common/points

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    return 0;
}
