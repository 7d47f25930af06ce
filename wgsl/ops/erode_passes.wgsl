// The passes that erosion repeats: draining pits, or else carving. Each takes a point and its eight neighbours.

#import common/field
#import common/erosion
#import common/logarithm

override DRAINS: bool = false;
// Those that `tiles` takes at once.
override PASSES: i32 = 1;

// No neighbour's stream has this number, so it marks those beyond the border.
const OUTSIDE = 15;
// 256 over the square root of 2: the same drop to a corner neighbour is a gentler slope.
const DIAGONAL = 181u;
// The largest share of its drop that a point loses in a pass, so that no stream cuts to its neighbour at once.
const MOST_POWER = 40000u;
const TILE = 32;

struct Three { west: vec2<i32>, middle: vec2<i32>, east: vec2<i32> }

// Water sinks to just above its lowest neighbour. The rise is random, so that streams wander over a filled pit.
fn drain(at: vec2<i32>, north: Three, row: Three, south: Three) -> vec2<i32> {
    let west = min(min(north.west.x, row.west.x), south.west.x);
    let east = min(min(north.east.x, row.east.x), south.east.x);
    let lowest = min(min(west, east), min(north.middle.x, south.middle.x));
    let drawn = hash(params.key, u32(at.x), u32(at.y), 1u) >> 28u;
    let rise = i32(min(8u + ((drawn * drawn * drawn) >> 3u), 256u) << params.level);
    let here = row.middle;
    return vec2(min(here.x, max(here.y, min(lowest, HIGHEST - rise) + rise)), here.y);
}

struct Descent {
    area: i32,
    // The steepest way down: its score, its neighbour and its drop.
    score: u32,
    way: i32,
    drop: u32,
    // The drops to the side neighbours, less the rises, over 8.
    bulge: i32,
}

fn look(descent: Descent, other: vec2<i32>, here: i32, jitter: u32, way: i32) -> Descent {
    let corner = (way & 1) == 0;
    let drop = bitcast<u32>(here - min(here, other.x));
    // A little jitter in each slope keeps streams off the grid's eight directions.
    let weight = (256u - ((jitter >> u32(3 * way)) & 7u) * params.wander) * select(256u, DIAGONAL, corner);
    let score = part_of(drop >> 1u, weight) + min(drop, 1u);
    let better = score > descent.score;
    return Descent(
        descent.area + select(0, other.y >> 4u, (other.y & 15) == 8 - way),
        max(score, descent.score),
        select(descent.way, way, better),
        select(descent.drop, drop, better),
        descent.bulge + select((here >> 3u) - (other.x >> 3u), 0, corner | (other.y == OUTSIDE)),
    );
}

fn carve(at: vec2<i32>, north: Three, row: Three, south: Three) -> vec2<i32> {
    let here = row.middle.x;
    let jitter = hash(params.key, u32(at.x), u32(at.y), 0u);
    var s = look(Descent(1, 0u, NOWHERE, 0u, 0), north.west, here, jitter, 0);
    s = look(look(s, north.middle, here, jitter, 1), north.east, here, jitter, 2);
    s = look(look(s, row.west, here, jitter, 3), row.east, here, jitter, 5);
    s = look(look(look(s, south.west, here, jitter, 6), south.middle, here, jitter, 7), south.east, here, jitter, 8);

    let area = min(s.area, MOST_AREA);
    let corner = (s.way & 1) == 0;
    let power = (min((root(log_of(area)) * params.strength) >> 4u, MOST_POWER) * select(256u, DIAGONAL, corner)) >> 8u;
    let stands = select(params.talus.x, params.talus.y, corner);
    let kept = part_of(params.grade, root((24u << 23u) - log_of(area)));
    let incised = part_of((max(s.drop, kept) - kept) >> 1u, power);
    let slid = (max(s.drop, stands) - stands) >> 3u;
    let worn = incised + slid + part_of(u32(max(s.bulge, 0)), params.creep);
    let room = min(s.drop - min(s.drop, max(s.drop >> 2u, 4u << params.level)), above(here, params.base));
    return vec2(here - bitcast<i32>(min(worn, room >> 1u) << 1u), (area << 4u) | s.way);
}

fn advance(at: vec2<i32>, north: Three, row: Three, south: Three) -> vec2<i32> {
    if DRAINS {
        return drain(at, north, row, south);
    }
    return carve(at, north, row, south);
}

// Nothing drains to a point beyond the border, or from one.
fn bounded(point: vec2<i32>, at: vec2<i32>) -> vec2<i32> {
    return select(vec2(HIGHEST, OUTSIDE), point, all(vec2<u32>(at) < band.size));
}

fn load(at: vec2<i32>) -> vec2<i32> {
    return bounded(point_at(at), at);
}

fn store(at: vec2<i32>, point: vec2<i32>) {
    if u32(at.x) < band.size.x {
        next[result_index(vec2<u32>(at) * vec2(2u, 1u)) >> 1u] = point;
    }
}

// Four points of a row, each with those beside it.
struct Four { a: Three, b: Three, c: Three, d: Three }

fn load_four(x: i32, y: i32) -> Four {
    let a = Three(load(vec2(x - 1, y)), load(vec2(x, y)), load(vec2(x + 1, y)));
    let d = Three(load(vec2(x + 2, y)), load(vec2(x + 3, y)), load(vec2(x + 4, y)));
    return Four(a, Three(a.middle, a.east, d.west), Three(a.east, d.west, d.middle), d);
}

// One pass. An invocation walks four columns, and so reads a sixth of what a point by itself would.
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

var<workgroup> halves: array<vec2<i32>, 2 * TILE * TILE>;

fn three_at(index: i32) -> Three {
    return Three(halves[index - 1], halves[index], halves[index + 1]);
}

// Several passes, so that a small level needs fewer dispatches. A workgroup takes a tile between two halves of its own
// memory, and each pass leaves out one more point of the rim.
@compute @workgroup_size(WORKGROUP)
fn tiles(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) first: u32) {
    let strip = strip_of(group.x * WORKGROUP);
    let corner = vec2(i32(strip.column / WORKGROUP * STRIP_ROWS), i32(strip.top)) - PASSES;
    let size = vec2(TILE, i32(strip.bottom) - i32(strip.top) + 2 * PASSES);
    for (var index = i32(first); index < size.x * size.y; index += i32(WORKGROUP)) {
        halves[index] = load(corner + vec2(index % TILE, index / TILE));
    }
    for (var done = 1; done <= PASSES; done++) {
        workgroupBarrier();
        for (var index = i32(first); index < size.x * size.y; index += i32(WORKGROUP)) {
            let place = vec2(index % TILE, index / TILE);
            if all(place >= vec2(done)) && all(place < size - done) {
                let old = index + (~done & 1) * TILE * TILE;
                let point = advance(corner + place, three_at(old - TILE), three_at(old), three_at(old + TILE));
                halves[old ^ (TILE * TILE)] = bounded(point, corner + place);
                if done == PASSES {
                    store(corner + place, point);
                }
            }
        }
    }
}
