// The passes that erosion repeats on a level: draining the flood that fills its pits, or carving. Each point needs
// only its eight neighbours. The twin of this shader is `src/ops/height/erode/passes.rs`, and
// `src/ops/height/erode.rs` explains the method.
//
// The entry point `strips` takes one pass, and `tiles`, from `common/stencil`, takes several at once.

#import common/band
#import common/field
#import common/hash
#import common/erosion
#import common/logarithm
#import common/stencil

// Whether the passes drain the flood. If not, they carve.
override DRAINS: bool = false;

// The stream that marks a neighbour beyond the border. No real stream has this direction.
const OUTSIDE = 15;
// 1/√2 in 256ths: turns the drop to a corner neighbour into a slope.
const DIAGONAL = 181u;
// The largest fraction of its drop, in 65,536ths, that a stream cuts in a pass. It keeps a large stream from cutting
// down to its neighbour at once.
const MAX_POWER = 40000u;
// The side of the largest tile, in points, with its rim. It holds 24 points and the rim of 8 passes, in 12,800 bytes.
const TILE_SIDE = 40;

alias Point = vec2<i32>;

// Three points side by side in a row.
struct Three { west: vec2<i32>, middle: vec2<i32>, east: vec2<i32> }

// One pass of draining. The point's water sinks to just above its lowest neighbour's, but not under the ground. That
// small rise is random, so that streams wander over a filled pit.
fn drain(at: vec2<i32>, north: Three, row: Three, south: Three) -> vec2<i32> {
    let west = min(min(north.west.x, row.west.x), south.west.x);
    let east = min(min(north.east.x, row.east.x), south.east.x);
    let lowest = min(min(west, east), min(north.middle.x, south.middle.x));
    let drawn = hash(params.key, u32(at.x), u32(at.y), 1u) >> 28u;
    let rise = i32(min(8u + ((drawn * drawn * drawn) >> 3u), 256u) << params.level);
    let here = row.middle;
    return vec2(min(here.x, max(here.y, min(lowest, HIGHEST - rise) + rise)), here.y);
}

// What a point has learnt from the neighbours that it has looked at so far.
struct Descent {
    // The areas of the neighbours that drain to the point, plus 1 for the point itself.
    area: i32,
    // The steepness of the best way down, after jitter. It is 0 only if no neighbour is lower.
    score: u32,
    // The direction of the best way down, and the drop to the neighbour there.
    direction: i32,
    drop: u32,
    // An eighth of the sum of the point's heights above its side neighbours. It is positive on a ridge.
    bulge: i32,
}

// Adds the neighbour `other`, in a `direction`, to what a point at the height `here` knows. `jitter` is the point's
// random word, which has three bits for each direction.
fn with_neighbour(descent: Descent, other: vec2<i32>, here: i32, jitter: u32, direction: i32) -> Descent {
    let corner = (direction & 1) == 0;
    let drop = bitcast<u32>(here - min(here, other.x));
    // A little jitter in each slope keeps streams off the grid's eight directions.
    let weight = (256u - ((jitter >> u32(3 * direction)) & 7u) * params.wander) * select(256u, DIAGONAL, corner);
    let score = part_of(drop >> 1u, weight) + min(drop, 1u);
    let better = score > descent.score;
    return Descent(
        descent.area + select(0, other.y >> DIRECTION_BITS, (other.y & DIRECTION_MASK) == 8 - direction),
        max(score, descent.score),
        select(descent.direction, direction, better),
        select(descent.drop, drop, better),
        descent.bulge + select((here >> 3u) - (other.x >> 3u), 0, corner | (other.y == OUTSIDE)),
    );
}

// One pass of carving. The point chooses where it drains, adds up its area, and is worn down.
fn carve(at: vec2<i32>, north: Three, row: Three, south: Three) -> vec2<i32> {
    let here = row.middle.x;
    let jitter = hash(params.key, u32(at.x), u32(at.y), 0u);
    var descent = Descent(1, 0u, NOWHERE, 0u, 0);
    descent = with_neighbour(descent, north.west, here, jitter, 0);
    descent = with_neighbour(descent, north.middle, here, jitter, 1);
    descent = with_neighbour(descent, north.east, here, jitter, 2);
    descent = with_neighbour(descent, row.west, here, jitter, 3);
    descent = with_neighbour(descent, row.east, here, jitter, 5);
    descent = with_neighbour(descent, south.west, here, jitter, 6);
    descent = with_neighbour(descent, south.middle, here, jitter, 7);
    descent = with_neighbour(descent, south.east, here, jitter, 8);

    let area = min(descent.area, MAX_AREA);
    let corner = (descent.direction & 1) == 0;
    // The stream's power is the fraction of its drop that it cuts. It grows as the square root of the area.
    let pull = min((root(log_of(area)) * params.strength) >> 4u, MAX_POWER);
    let power = (pull * select(256u, DIAGONAL, corner)) >> 8u;
    let stable_drop = select(params.talus.x, params.talus.y, corner);
    // The stream keeps a drop of `grade` over the square root of its area.
    let kept = part_of(params.grade, root((24u << 23u) - log_of(area)));
    // These amounts are all halved, so that their sum cannot overflow.
    let incised = part_of((max(descent.drop, kept) - kept) >> 1u, power);
    let slid = (max(descent.drop, stable_drop) - stable_drop) >> 3u;
    let worn = incised + slid + part_of(u32(max(descent.bulge, 0)), params.creep);
    // The point keeps at least a quarter of its drop, so that it makes no pit, and does not sink under the sea.
    let least_drop = max(descent.drop >> 2u, 4u << params.level);
    let room = min(descent.drop - min(descent.drop, least_drop), above(here, params.base));
    return vec2(here - bitcast<i32>(min(worn, room >> 1u) << 1u), (area << DIRECTION_BITS) | descent.direction);
}

// A point after one pass, from the 3 by 3 points around it.
fn advance(at: vec2<i32>, north: Three, row: Three, south: Three) -> vec2<i32> {
    if DRAINS {
        return drain(at, north, row, south);
    }
    return carve(at, north, row, south);
}

// The point at `at`, or a marker if that is beyond the border. Nothing drains to that marker, or from it.
fn load(at: vec2<i32>) -> vec2<i32> {
    return select(vec2(HIGHEST, OUTSIDE), point_at(at), all(vec2<u32>(at) < band.size));
}

fn store(at: vec2<i32>, point: vec2<i32>) {
    if u32(at.x) < band.size.x {
        next[result_index(vec2<u32>(at) * vec2(2u, 1u)) >> 1u] = point;
    }
}

// Four points of a row, each with its neighbours to the west and east.
struct Four { a: Three, b: Three, c: Three, d: Three }

fn load_four(x: i32, y: i32) -> Four {
    let a = Three(load(vec2(x - 1, y)), load(vec2(x, y)), load(vec2(x + 1, y)));
    let d = Three(load(vec2(x + 2, y)), load(vec2(x + 3, y)), load(vec2(x + 4, y)));
    return Four(a, Three(a.middle, a.east, d.west), Three(a.east, d.west, d.middle), d);
}

// Takes one pass. An invocation walks down four columns and reuses the rows that it has read, so it reads a sixth of
// what one for each point would.
@compute @workgroup_size(WORKGROUP)
fn strips(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let x = 4 * i32(strip.column);
    var north = load_four(x, i32(strip.top) - 1);
    var row = load_four(x, i32(strip.top));
    for (var y = i32(strip.top); y < i32(strip.bottom); y++) {
        let south = load_four(x, y + 1);
        store(vec2(x, y), advance(vec2(x, y), north.a, row.a, south.a));
        store(vec2(x + 1, y), advance(vec2(x + 1, y), north.b, row.b, south.b));
        store(vec2(x + 2, y), advance(vec2(x + 2, y), north.c, row.c, south.c));
        store(vec2(x + 3, y), advance(vec2(x + 3, y), north.d, row.d, south.d));
        north = row;
        row = south;
    }
}

// The first words of a tile's points, and their second words.
var<workgroup> first_words: array<atomic<i32>, TILE_SIDE * TILE_SIDE>;
var<workgroup> second_words: array<atomic<i32>, TILE_SIDE * TILE_SIDE>;

fn read_tile(index: i32) -> Point {
    return Point(atomicLoad(&first_words[index]), atomicLoad(&second_words[index]));
}

fn write_tile(index: i32, point: Point) {
    atomicStore(&first_words[index], point.x);
    atomicStore(&second_words[index], point.y);
}

// Reads the neighbour that is this far east and south of a place, from the tile.
fn neighbour(place: Place, east: i32, south: i32) -> Point {
    let index = index_beside(place, vec2(east, south));
    // Draining needs only a neighbour's water, and a compiler does not leave out an atomic read that is not used.
    if DRAINS {
        return Point(atomicLoad(&first_words[index]), 0);
    }
    return read_tile(index);
}

// A point of a tile after one pass.
fn advance_in_tile(place: Place, point: Point) -> Point {
    let north = Three(neighbour(place, -1, -1), neighbour(place, 0, -1), neighbour(place, 1, -1));
    let row = Three(neighbour(place, -1, 0), point, neighbour(place, 1, 0));
    let south = Three(neighbour(place, -1, 1), neighbour(place, 0, 1), neighbour(place, 1, 1));
    return advance(place.at, north, row, south);
}
