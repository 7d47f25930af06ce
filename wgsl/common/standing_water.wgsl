// Finds the level of the water beside a point, so that a road or a river that cuts into the ground there does not let
// a lake out. This gives the same values as `src/ops/standing_water.rs`.
//
// The importer names two inputs with `#input`: the heights as `ground`, and the water's depth as `water`.

#import common/field
#import common/mode

// The highest surface of any water at a point or at its eight neighbours, or LOWEST if all are dry.
// Ground at least this high holds that water in.
fn highest_surface_beside(at: vec2<i32>) -> i32 {
    var highest = LOWEST;
    for (var index = 0; index < 9; index++) {
        let there = at + vec2(index % 3, index / 3) - 1;
        let depth = water_at(there);
        highest = max(highest, select(LOWEST, saturating(ADD, ground_at(there), depth).x, depth > 0));
    }
    return highest;
}
