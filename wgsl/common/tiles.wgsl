// The entry point of a kernel that runs only on the square tiles near some lines. The importer defines
//
//     fn new_value(point: vec2<i32>, old: i32, first: i32, end: i32) -> i32
//
// which is given a point, its value so far, and the indices in the list between which its tile's segments lie.
//
// `src/compute/tiles.rs` makes the list. It starts with a header for each tile: the column and row of the tile's
// north-west point, and then `first` and `end`. `band.columns` is the number of tiles.

#import common/band
#import common/field
#import common/segment

// The number of points along a tile's side.
const TILE_SIDE = 16u;

@compute @workgroup_size(WORKGROUP)
fn points(@builtin(global_invocation_id) id: vec3<u32>) {
    let number = id.x / (TILE_SIDE * TILE_SIDE);
    if number >= band.columns {
        return;
    }
    let header = list[number];
    let at = vec2<u32>(header.xy) + vec2(id.x, id.x / TILE_SIDE) % TILE_SIDE;
    if at.x < band.size.x && at.y >= band.first_row && at.y < band.end_row {
        result[result_index(at)] = new_value(vec2<i32>(at), result[result_index(at)], header.z, header.w);
    }
}
