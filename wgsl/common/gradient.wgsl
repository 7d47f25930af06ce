// The gradient of a kernel's first input. This gives the same values as `Input::half_gradient` in
// `src/compute/cpu/arithmetic.rs`. The importer defines
//
//     fn sampled_at(point: vec2<i32>) -> i32
//
// which reads that input at a point.

#import common/field

// Half the rise in one cell, eastwards and southwards, at a point. Halving keeps it from overflowing. It is a central
// difference, except at the border, where it is the difference to the one neighbour.
fn half_gradient(at: vec2<i32>) -> vec2<i32> {
    let after = vec2(sampled_at(at + vec2(1, 0)), sampled_at(at + vec2(0, 1))) >> vec2(2u);
    let before = vec2(sampled_at(at - vec2(1, 0)), sampled_at(at - vec2(0, 1))) >> vec2(2u);
    let is_at_border = input_place(0u, at + 1) - input_place(0u, at - 1) == vec2(1u);
    return (after - before) * (1 + vec2<i32>(is_at_border));
}
