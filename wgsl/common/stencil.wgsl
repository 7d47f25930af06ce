// The entry point `tiles`, which takes several passes of a stencil in one dispatch. In a pass, each point is worked out
// from the 3 by 3 points around it. The host's side is `src/compute/stencil.rs`, which says when this pays.
//
// A workgroup writes one square of the grid, whose side is STRIP_ROWS. It loads that square into its own memory, with
// a rim of one point for each pass. Each pass then makes a tile whose rim is one point narrower, until none is left.
//
// A tile lies in rows with no gaps, so a pass keeps its invocations busy whatever the tile's width. Each point's index
// in the narrower tile is no greater than that of any point that it is made from. So a pass that goes through the
// points in order can write them over the wider tile, and one copy is enough.
//
// The importer declares the tile's memory, as atomics because Metal may move a plain read across a barrier. It also
// defines these:
//
//     alias Point                                               the words of one point
//     fn load(at: vec2<i32>) -> Point                           reads the input, or makes up a point beyond the border
//     fn store(at: vec2<i32>, point: Point)                     writes the result
//     fn read_tile(index: i32) -> Point                         reads the tile's memory
//     fn write_tile(index: i32, point: Point)                   writes the tile's memory
//     fn advance_in_tile(place: Place, point: Point) -> Point   takes a point through one pass
//
// A point beyond the border stays as `load` made it.

#import common/band

// Where a point is, on the grid and in the tile.
struct Place {
    at: vec2<i32>,
    index: i32,
    // The number of points in a row of the tile.
    pitch: i32,
}

// The index in the tile of the point that is `step` away from a place. The step is at most 1 along each axis.
fn index_beside(place: Place, step: vec2<i32>) -> i32 {
    return place.index + step.y * place.pitch + step.x;
}

// The column and row of the point with this index, in a tile of this width.
fn column_and_row(index: u32, width: u32) -> vec2<i32> {
    let row = index / width;
    return vec2<i32>(vec2(index - row * width, row));
}

// Every loop here takes the same turns in all of a workgroup's invocations, and one that has no point in a turn idles.
// Compilers can then prove that all the invocations reach each barrier.
@compute @workgroup_size(WORKGROUP)
fn tiles(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let strip = strip_of(group.x * WORKGROUP);
    let corner = vec2(strip.column / WORKGROUP * STRIP_ROWS, strip.top);
    let kept = min(corner + STRIP_ROWS, vec2(band.size.x, band.end_row)) - corner;
    let passes = band.halo;

    let loaded = kept + 2u * passes;
    for (var first = 0u; first < loaded.x * loaded.y; first += WORKGROUP) {
        let index = first + lane;
        if index < loaded.x * loaded.y {
            write_tile(i32(index), load(vec2<i32>(corner) - i32(passes) + column_and_row(index, loaded.x)));
        }
    }

    for (var done = 0u; done < passes; done++) {
        // The wider tile is whole once every invocation is here.
        workgroupBarrier();
        let rim = passes - done - 1u;
        let size = kept + 2u * rim;
        let pitch = i32(size.x) + 2;
        for (var first = 0u; first < size.x * size.y; first += WORKGROUP) {
            let index = first + lane;
            let has_point = index < size.x * size.y;
            let offset = column_and_row(index, size.x);
            let at = vec2<i32>(corner) - i32(rim) + offset;
            var point = Point();
            if has_point {
                let place = Place(at, (offset.y + 1) * pitch + offset.x + 1, pitch);
                point = read_tile(place.index);
                if all(vec2<u32>(at) < band.size) {
                    point = advance_in_tile(place, point);
                }
            }
            // This turn's points are written over ones that it reads, so all the reading comes first.
            workgroupBarrier();
            if has_point {
                if rim > 0u {
                    write_tile(i32(index), point);
                } else {
                    store(at, point);
                }
            }
        }
    }
}
