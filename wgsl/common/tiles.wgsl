// The entry point of a shader that gives the points of some tiles their `new_value`, from each tile's own
// segments. `src/compute/tiles.rs` makes the list. The band's `columns` is the number of tiles.

const TILE_SIDE = 16u;

@compute @workgroup_size(WORKGROUP)
fn points(@builtin(global_invocation_id) id: vec3<u32>) {
    let number = id.x / (TILE_SIDE * TILE_SIDE);
    if number >= band.columns {
        return;
    }
    let tile = list[number];
    let at = vec2<u32>(tile.xy) + vec2(id.x, id.x / TILE_SIDE) % TILE_SIDE;
    if at.x < band.size.x && at.y >= band.first_row && at.y < band.end_row {
        result[result_index(at)] = new_value(vec2<i32>(at), result[result_index(at)], tile.z, tile.w);
    }
}
