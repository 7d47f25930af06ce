// Takes up to four passes of smoothing at once. The twin of this shader is `src/ops/height/smooth/twin.rs`.
//
// An invocation walks down a strip of 8 columns, with 4 more on each side as a halo: four quads in all. Its passes
// are chained in registers. Each pass takes in a row, which completes the means of the row above it, and hands those
// to the next pass. So the field is read once and written once, however many passes there are.

#import common/band

// The number of passes, from 1 to 4. Each uses up one column of the halo.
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

// What a pass remembers about a quad once it has taken in `centre`, the row below the one that `above` describes.
fn pushed(above: Quad, west: Sum, centre: Sum, east: Sum) -> Quad {
    let wrapped = above.latest.wrapped + with_sides(west.wrapped, centre.wrapped, east.wrapped);
    let sixtieths = above.latest.sixtieths + with_sides(west.sixtieths, centre.sixtieths, east.sixtieths);
    return Quad(centre, Sum(wrapped, sixtieths));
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
