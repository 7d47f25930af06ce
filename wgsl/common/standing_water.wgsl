// The water that a cut into the ground must not let out. Twin of `src/ops/standing_water.rs`.
// The source is the heights, and the second field is the water's depth. It needs `common/mode`.

// The highest surface of any water at a point or at its eight neighbours, or LOWEST if all are dry.
// Ground at least this high holds that water in.
fn highest_surface_beside(at: vec2<i32>) -> i32 {
    var highest = LOWEST;
    for (var way = 0; way < 9; way++) {
        let there = at + vec2(way % 3, way / 3) - 1;
        let depth = second_at(there);
        highest = max(highest, select(LOWEST, saturating(ADD, source_at(there), depth).x, depth > 0));
    }
    return highest;
}
