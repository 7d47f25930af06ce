// Replaces each value, a position in a table in fixed point, by the table's value there. It interpolates between
// entries. The twin of this shader is `Lookup` in `src/ops/height/curve.rs`.

#import common/field
#import common/points

@group(0) @binding(LIST) var<storage, read> table: array<i32>;

fn new_value(at: vec2<u32>, position: i32) -> i32 {
    return lerp(table[position >> 16u], table[(position >> 16u) + 1], u32(position) % WHOLE);
}
