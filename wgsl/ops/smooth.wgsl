// Smoothing. An invocation keeps 8 columns, carries 4 of halo on each side, and chains its passes in
// registers: each pass takes a row and gives the one above it to the next.

#import common/field

// From 1 to 4, the width of the halo.
override PASSES: u32 = 1u;

@group(0) @binding(FIRST_INPUT) var<storage, read> source_quads: array<vec4<u32>>;
@group(0) @binding(RESULT) var<storage, read_write> result_quads: array<vec4<u32>>;

// Makes heights unsigned, so that a point outside the grid can be 0 and add nothing.
const BIAS = vec4(0x80000000u);

// Five heights overflow 32 bits, so each also travels as its quotient by 60, which 3, 4 and 5 all divide.
// The wrapped sum less 60 times the quotients' sum is then the exact sum of the remainders.
struct Sum { wrapped: vec4<u32>, sixtieths: vec4<u32> }

struct Quad {
    // The latest row, and its sum with all its neighbours but the one below.
    latest: Sum,
    partial: Sum,
}

struct Pass { a: Quad, b: Quad, c: Quad, d: Quad }

alias Row = array<vec4<u32>, 4>;

fn split(heights: vec4<u32>) -> Sum {
    return Sum(heights, heights / 60u);
}

fn with_sides(west: vec4<u32>, centre: vec4<u32>, east: vec4<u32>) -> vec4<u32> {
    return vec4(west.w, centre.xyz) + centre + vec4(centre.yzw, east.x);
}

// 60 over the number of points in each mean, or 0 outside the grid.
fn shares(quad: u32, row_on_edge: bool) -> vec4<u32> {
    let x = quad_columns(quad);
    let on_edge = min(x, band.size.x - 1u - x) == vec4(0u);
    let share = select(select(vec4(12u), vec4(15u), on_edge), select(vec4(15u), vec4(20u), on_edge), row_on_edge);
    return select(vec4(0u), share, x < vec4(band.size.x));
}

fn mean(partial: Sum, below: Sum, share: vec4<u32>) -> vec4<u32> {
    let sixtieths = partial.sixtieths + below.sixtieths;
    let remainders = partial.wrapped + below.wrapped - 60u * sixtieths;
    // 17477 / 2^20 is near enough to 1 / 60 for the sums that can occur.
    return sixtieths * share + (((remainders * share + 30u) * 17477u) >> vec4(20u));
}

fn pushed(above: Quad, west: Sum, centre: Sum, east: Sum) -> Quad {
    let wrapped = above.latest.wrapped + with_sides(west.wrapped, centre.wrapped, east.wrapped);
    let sixtieths = above.latest.sixtieths + with_sides(west.sixtieths, centre.sixtieths, east.sixtieths);
    return Quad(centre, Sum(wrapped, sixtieths));
}

// Takes row y + 1 and returns the smoothed row y.
fn advance(state: ptr<function, Pass>, below: Row, y: u32, height: u32, inner: Row, edge: Row) -> Row {
    let was = *state;
    let a = split(below[0]);
    let b = split(below[1]);
    let c = split(below[2]);
    let d = split(below[3]);
    *state = Pass(pushed(was.a, Sum(), a, b), pushed(was.b, a, b, c), pushed(was.c, b, c, d), pushed(was.d, c, d, Sum()));
    let on_edge = y == 0u || y == height - 1u;
    let inside = vec4(select(0u, 0xffu, y < height));
    return Row(
        mean(was.a.partial, a, select(inner[0], edge[0], on_edge) & inside),
        mean(was.b.partial, b, select(inner[1], edge[1], on_edge) & inside),
        mean(was.c.partial, c, select(inner[2], edge[2], on_edge) & inside),
        mean(was.d.partial, d, select(inner[3], edge[3], on_edge) & inside),
    );
}

fn load(index: u32, share: vec4<u32>, row_inside: bool) -> vec4<u32> {
    return select(vec4(0u), source_quads[index] ^ BIAS, share * u32(row_inside) != vec4(0u));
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
    let inner = Row(shares(quads.x, false), shares(quads.y, false), shares(quads.z, false), shares(quads.w, false));
    let edge = Row(shares(quads.x, true), shares(quads.y, true), shares(quads.z, true), shares(quads.w, true));
    let columns = select(quads.yyyy, quads, quads < vec4(pitch)) + source_quad(0u, 0u);
    let kept = result_quad(quads.y, 0u);

    var first: Pass;
    var second: Pass;
    var third: Pass;
    var fourth: Pass;
    for (var y = strip.top - PASSES; y != strip.bottom + PASSES; y++) {
        let inside = y < height;
        let at = columns + select(strip.top, y, inside) * pitch;
        var row = Row(
            load(at.x, inner[0], inside),
            load(at.y, inner[1], inside),
            load(at.z, inner[2], inside),
            load(at.w, inner[3], inside),
        );
        row = advance(&first, row, y - 1u, height, inner, edge);
        if PASSES > 1u { row = advance(&second, row, y - 2u, height, inner, edge); }
        if PASSES > 2u { row = advance(&third, row, y - 3u, height, inner, edge); }
        if PASSES > 3u { row = advance(&fourth, row, y - 4u, height, inner, edge); }

        let done = y - PASSES;
        if done - strip.top < STRIP_ROWS {
            result_quads[done * pitch + kept] = row[1] ^ BIAS;
            if quads.z < pitch {
                result_quads[done * pitch + kept + 1u] = row[2] ^ BIAS;
            }
        }
    }
}
