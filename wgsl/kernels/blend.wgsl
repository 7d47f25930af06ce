// Applies a mask to the result of a step. A point keeps its new value where the weight is WHOLE, and gets its old one
// back where it is 0. The twin of this shader is `Blend` in `src/ops/mask.rs`.

#import common/field
#import common/points

// The field as it was before the step.
#input 0 before
#input 1 weights

fn new_value(at: vec2<u32>, after: i32) -> i32 {
    return lerp(before_at(vec2<i32>(at)), after, u32(weights_at(vec2<i32>(at))));
}
