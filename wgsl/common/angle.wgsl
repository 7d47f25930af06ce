// Angles from a table of arctangents, which are the same on every GPU, as WGSL's own are not. This gives the same values
// as `src/compute/cpu/angle.rs`. The importer declares
//
//     var<storage, read> list: array<i32>
//
// which starts with the table: the arctangents, in degrees in fixed point, of evenly spaced ratios from 0 to 1.

#import common/field

// The number of straight pieces in the table of arctangents, which covers 0 to 45 degrees.
const ANGLE_PIECES = 256u;
// One degree, in fixed point.
const DEGREE = 65536;

// The arctangent of `opposite / adjacent`, from 0 to 90 degrees in fixed point.
fn angle(opposite: u32, adjacent: u32) -> i32 {
    let shift = 16u - min(countLeadingZeros(opposite | adjacent), 16u);
    let ratio = ((min(opposite, adjacent) >> shift) << 16u) / max(max(opposite, adjacent) >> shift, 1u) * ANGLE_PIECES;
    let acute = lerp(list[ratio >> 16u], list[(ratio >> 16u) + 1u], ratio % WHOLE);
    return select(acute, 90 * DEGREE - acute, opposite > adjacent);
}
