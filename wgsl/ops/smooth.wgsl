// Takes several passes of smoothing at once, so that the field is read once and written once for all of them. The twin
// of this shader is `src/ops/height/smooth/twin.rs`. There are two entry points.
//
// In `smooth_heights`, an invocation walks down a strip of 8 columns, with 4 more on each side as a halo: four quads in
// all. Its passes are chained in registers. Each pass takes in a row, which completes the means of the row above it,
// and hands those to the next pass. That takes few invocations with many registers, which suits a software driver.
//
// In `smooth_tiles`, a workgroup takes a *tile* of the grid, and each invocation holds a *block* of 4 by 4 of its
// points in registers. Before each pass, the blocks trade their four sides through workgroup memory. Each pass spoils
// one more point of the tile's rim, so tiles overlap, and only their middles are written. That takes many invocations
// with few registers, and neighbours read neighbouring quads, which suits a hardware GPU.

#import common/band

// The number of passes. Each uses up one point of the halo, so `smooth_heights` can take at most 4.
override PASSES: u32 = 1u;

// The heights before these passes, read a quad at a time.
@group(0) @binding(FIRST_INPUT) var<storage, read> ground_quads: array<vec4<u32>>;
@group(0) @binding(RESULT) var<storage, read_write> result_quads: array<vec4<u32>>;

// Flipping this bit makes heights unsigned and keeps their order. A point outside the grid can then be 0, and add
// nothing to a sum.
const BIAS = vec4(0x80000000u);

// Four sums of heights. Five heights overflow 32 bits, so each is also carried as its quotient by 60, which 3, 4 and
// 5 all divide. The wrapped sum, less 60 times the sum of the quotients, is then the exact sum of the remainders.
struct Sum { wrapped: vec4<u32>, sixtieths: vec4<u32> }

// What a pass remembers about one quad.
struct Quad {
    // The heights of the latest row that the pass took in.
    latest: Sum,
    // The sums of those heights with all their neighbours but the ones below.
    partial: Sum,
}

// What a pass remembers about its four quads, from west to east.
struct Pass { a: Quad, b: Quad, c: Quad, d: Quad }

// The heights of the strip's four quads in one row.
alias Row = array<vec4<u32>, 4>;

// Four heights, each as a sum of one.
fn split(heights: vec4<u32>) -> Sum {
    return Sum(heights, heights / 60u);
}

// Each value of the quad `centre`, plus its neighbours to the west and east.
fn with_sides(west: vec4<u32>, centre: vec4<u32>, east: vec4<u32>) -> vec4<u32> {
    return vec4(west.w, centre.xyz) + centre + vec4(centre.yzw, east.x);
}

// For each point of a quad, 60 over the number of points in its mean, or 0 if it is outside the grid.
fn weights(quad: u32, row_on_edge: bool) -> vec4<u32> {
    let x = quad_columns(quad);
    let on_edge = min(x, band.size.x - 1u - x) == vec4(0u);
    let weight = select(select(vec4(12u), vec4(15u), on_edge), select(vec4(15u), vec4(20u), on_edge), row_on_edge);
    return select(vec4(0u), weight, x < vec4(band.size.x));
}

// Completes four sums with the row below, and gives their means, rounded to the nearest. `weight` is from `weights`.
fn mean(partial: Sum, below: Sum, weight: vec4<u32>) -> vec4<u32> {
    let sixtieths = partial.sixtieths + below.sixtieths;
    let remainders = partial.wrapped + below.wrapped - 60u * sixtieths;
    // 17477 / 2^20 is near enough to 1 / 60 for the sums that can occur.
    return sixtieths * weight + (((remainders * weight + 30u) * 17477u) >> vec4(20u));
}

// The sums of the heights of the quad `centre` with all their neighbours but the ones below.
fn partial_sums(north: Sum, west: Sum, centre: Sum, east: Sum) -> Sum {
    let wrapped = north.wrapped + with_sides(west.wrapped, centre.wrapped, east.wrapped);
    let sixtieths = north.sixtieths + with_sides(west.sixtieths, centre.sixtieths, east.sixtieths);
    return Sum(wrapped, sixtieths);
}

// What a pass remembers about a quad once it has taken in `centre`, the row below the one that `above` describes.
fn pushed(above: Quad, west: Sum, centre: Sum, east: Sum) -> Quad {
    return Quad(centre, partial_sums(above.latest, west, centre, east));
}

// Takes in row `y + 1`, and returns row `y` smoothed. `height` is the grid's number of rows. `inner` and `edge` are
// the `weights` for a row inside the grid and for its first or last row.
fn advance(state: ptr<function, Pass>, below: Row, y: u32, height: u32, inner: Row, edge: Row) -> Row {
    let was = *state;
    let a = split(below[0]);
    let b = split(below[1]);
    let c = split(below[2]);
    let d = split(below[3]);
    *state = Pass(
        pushed(was.a, Sum(), a, b),
        pushed(was.b, a, b, c),
        pushed(was.c, b, c, d),
        pushed(was.d, c, d, Sum()),
    );
    let on_edge = y == 0u || y == height - 1u;
    let inside = vec4(select(0u, 0xffu, y < height));
    return Row(
        mean(was.a.partial, a, select(inner[0], edge[0], on_edge) & inside),
        mean(was.b.partial, b, select(inner[1], edge[1], on_edge) & inside),
        mean(was.c.partial, c, select(inner[2], edge[2], on_edge) & inside),
        mean(was.d.partial, d, select(inner[3], edge[3], on_edge) & inside),
    );
}

// Reads a quad as unsigned heights, with 0 for the points outside the grid.
fn load(index: u32, weight: vec4<u32>, row_inside: bool) -> vec4<u32> {
    return select(vec4(0u), ground_quads[index] ^ BIAS, weight * u32(row_inside) != vec4(0u));
}

@compute @workgroup_size(WORKGROUP)
fn smooth_heights(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let height = band.size.y;
    let pitch = quads_per_row();
    // Coordinates west and north of the grid wrap to huge ones, and so count as outside.
    let quads = 2u * strip.column - 1u + vec4(0u, 1u, 2u, 3u);
    let inner = Row(weights(quads.x, false), weights(quads.y, false), weights(quads.z, false), weights(quads.w, false));
    let edge = Row(weights(quads.x, true), weights(quads.y, true), weights(quads.z, true), weights(quads.w, true));
    let columns = select(quads.yyyy, quads, quads < vec4(pitch)) + first_input_quad(0u, 0u);
    let kept = result_quad(quads.y, 0u);

    var pass_1: Pass;
    var pass_2: Pass;
    var pass_3: Pass;
    var pass_4: Pass;
    for (var y = strip.top - PASSES; y != strip.bottom + PASSES; y++) {
        let inside = y < height;
        let at = columns + select(strip.top, y, inside) * pitch;
        var row = Row(
            load(at.x, inner[0], inside),
            load(at.y, inner[1], inside),
            load(at.z, inner[2], inside),
            load(at.w, inner[3], inside),
        );
        row = advance(&pass_1, row, y - 1u, height, inner, edge);
        if PASSES > 1u { row = advance(&pass_2, row, y - 2u, height, inner, edge); }
        if PASSES > 2u { row = advance(&pass_3, row, y - 3u, height, inner, edge); }
        if PASSES > 3u { row = advance(&pass_4, row, y - 4u, height, inner, edge); }

        // This is the row that the last pass has finished. Only the middle two quads are right, and are written.
        let done = y - PASSES;
        if done - strip.top < STRIP_ROWS {
            result_quads[done * pitch + kept] = row[1] ^ BIAS;
            if quads.z < pitch {
                result_quads[done * pitch + kept + 1u] = row[2] ^ BIAS;
            }
        }
    }
}

// The number of points along each side of a block. A row of a block is one quad.
const BLOCK_SIDE = 4u;
// The number of blocks across a tile. The size of the workgroup decides how many there are from north to south.
const TILE_QUADS = 16u;
// The most blocks in a tile. Their sides fill the 16,384 bytes of workgroup memory that WebGPU promises.
const MAX_BLOCKS = 256u;

// A value for each point of a block, as four rows from north to south.
alias Block = array<vec4<u32>, BLOCK_SIDE>;

// The four sides of a block.
const NORTH = 0u;
const SOUTH = 1u;
const WEST = 2u;
const EAST = 3u;

// For each side, and each point along it, that point's height in every block of the tile. The words are atomic only
// because Metal's compiler may move a plain read of workgroup memory across a barrier.
var<workgroup> sides: array<array<array<atomic<u32>, MAX_BLOCKS>, BLOCK_SIDE>, 4>;

// Offers one side of the block with this index to its neighbour. The heights run eastwards or southwards.
fn put_side(index: u32, side: u32, heights: vec4<u32>) {
    atomicStore(&sides[side][0][index], heights[0]);
    atomicStore(&sides[side][1][index], heights[1]);
    atomicStore(&sides[side][2][index], heights[2]);
    atomicStore(&sides[side][3][index], heights[3]);
}

// One side of the block with this index, which wraps around the tile.
fn side_of(index: u32, side: u32) -> vec4<u32> {
    let block = index % WORKGROUP;
    return vec4(
        atomicLoad(&sides[side][0][block]),
        atomicLoad(&sides[side][1][block]),
        atomicLoad(&sides[side][2][block]),
        atomicLoad(&sides[side][3][block]),
    );
}

// The `weights` of a quad of row `y`, which may be outside the grid.
fn weights_in_row(quad: u32, y: u32) -> vec4<u32> {
    return select(vec4(0u), weights(quad, y == 0u || y == band.size.y - 1u), y < band.size.y);
}

// Reads a quad of row `y` for a tile. Below the tile's halo, where no height matters, it reads the halo's last row.
fn load_for_tile(tile: Strip, quad: u32, y: u32, weight: vec4<u32>) -> vec4<u32> {
    let last = vec2(quads_per_row(), min(tile.bottom + PASSES, band.size.y)) - 1u;
    return load(first_input_quad(min(quad, last.x), min(y, last.y)), weight, true);
}

// Writes a quad of row `y`, if that is one of the tile's own rows.
fn store_for_tile(tile: Strip, quad: u32, y: u32, heights: vec4<u32>) {
    if y >= tile.top && y < tile.bottom {
        result_quads[result_quad(quad, y)] = heights ^ BIAS;
    }
}

// The means of the quad `centre`, given the quads above and below it and the single heights beside it.
fn quad_means(north: Sum, west: u32, centre: Sum, east: u32, south: Sum, weight: vec4<u32>) -> vec4<u32> {
    return mean(partial_sums(north, split(vec4(west)), centre, split(vec4(east))), south, weight);
}

// Takes one pass over the block with this index in its tile. The whole workgroup must call this together.
fn smoothed_block(index: u32, block: Block, weight: Block) -> Block {
    put_side(index, NORTH, block[0]);
    put_side(index, SOUTH, block[3]);
    put_side(index, WEST, vec4(block[0].x, block[1].x, block[2].x, block[3].x));
    put_side(index, EAST, vec4(block[0].w, block[1].w, block[2].w, block[3].w));
    workgroupBarrier();
    // A block at the tile's rim gets a side from the opposite rim. That is wrong, and is what spoils the rim.
    let north = split(side_of(index + WORKGROUP - TILE_QUADS, SOUTH));
    let south = split(side_of(index + TILE_QUADS, NORTH));
    let west = side_of(index + WORKGROUP - 1u, EAST);
    let east = side_of(index + 1u, WEST);
    workgroupBarrier();

    let a = split(block[0]);
    let b = split(block[1]);
    let c = split(block[2]);
    let d = split(block[3]);
    return Block(
        quad_means(north, west[0], a, east[0], b, weight[0]),
        quad_means(a, west[1], b, east[1], c, weight[1]),
        quad_means(b, west[2], c, east[2], d, weight[2]),
        quad_means(c, west[3], d, east[3], south, weight[3]),
    );
}

// The host makes a strip as tall as the part of a tile that is written, and gives a tile a workgroup of strips.
@compute @workgroup_size(WORKGROUP)
fn smooth_tiles(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let tile = strip_of(group.x * WORKGROUP);
    let halo_quads = (PASSES + BLOCK_SIDE - 1u) / BLOCK_SIDE;
    let kept_quads = TILE_QUADS - 2u * halo_quads;
    // Coordinates west and north of the grid, or of the tile's own quads, wrap to huge ones, and so count as outside.
    let quad_in_tile = index % TILE_QUADS - halo_quads;
    let quad = tile.column / WORKGROUP * kept_quads + quad_in_tile;
    let rows = tile.top + index / TILE_QUADS * BLOCK_SIDE - PASSES + vec4(0u, 1u, 2u, 3u);

    let weight = Block(
        weights_in_row(quad, rows[0]),
        weights_in_row(quad, rows[1]),
        weights_in_row(quad, rows[2]),
        weights_in_row(quad, rows[3]),
    );
    var block = Block(
        load_for_tile(tile, quad, rows[0], weight[0]),
        load_for_tile(tile, quad, rows[1], weight[1]),
        load_for_tile(tile, quad, rows[2], weight[2]),
        load_for_tile(tile, quad, rows[3], weight[3]),
    );
    for (var done = 0u; done < PASSES; done++) {
        block = smoothed_block(index, block, weight);
    }
    if quad_in_tile < kept_quads && quad < quads_per_row() {
        store_for_tile(tile, quad, rows[0], block[0]);
        store_for_tile(tile, quad, rows[1], block[1]);
        store_for_tile(tile, quad, rows[2], block[2]);
        store_for_tile(tile, quad, rows[3], block[3]);
    }
}
