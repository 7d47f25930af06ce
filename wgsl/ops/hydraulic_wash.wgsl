// The passes of water that the op `hydraulic` repeats on a level. Each point gathers what its eight neighbours send it,
// and writes only itself. The twin of this shader is `src/ops/water/hydraulic/wash.rs`, which also describes each field
// of its parameters, and `src/ops/water/hydraulic.rs` explains the method and its terms.
//
// The entry point `wash` takes one pass, and `tiles`, from `common/stencil`, takes several at once.

#import common/band
#import common/field
#import common/hash
#import common/logarithm
#import common/hydraulic_level
#import common/stencil

// 1/√2 in 256ths: turns the drop to a corner neighbour into a slope.
const DIAGONAL = 181;
// The greatest fraction of its drop that a point loses in a pass, in 65,536ths. At 0.3, no stream cuts a point down
// to the level of the one that it drains to.
const MAX_CUT_RATE = 19661;
// A slope of 1.5 units, in 4,096ths. A stream cuts no faster on a cliff than on this slope.
const STEEPEST_CUT = 6144;
// The gentlest grade: 1% of the unit, in 4,096ths. The largest rivers still fall by this.
const MIN_GRADE = 41;
// A slope of a quarter of the unit, in 4,096ths. Hollows silt up only on gentler ground, and most on flat ground.
const SILTING_SLOPE = 1024;
// A depth of a quarter of the unit, in 4,096ths. Waves build nothing in shallower water, so they make no new land.
const SHALLOWS = 1024;
// The hardness of the hard beds of `strata`, where 255 is never worn. They wear at 1/17 of the rate of soft rock.
const HARD_BED = 240;
// A thickness of 1/16 of the unit, in 16,384ths. Under more sediment than this, streams do not feel the rock's
// hardness.
const BURYING_SEDIMENT = 1024;
// The fraction of its load that water in the sea loses in a pass, in 4,096ths: about a third.
const LOST_AT_SEA = 1400;
// The side of the largest tile, in points, with its rim. It fills the 16,384 bytes that WebGPU promises a workgroup.
const TILE_SIDE = 32;

// A point's height, stream, rock and soil.
alias Point = vec4<i32>;

struct Wash {
    // The thickest sediment that the pass lays, in 65,536ths of the unit.
    max_laid_on_land: i32,
    max_laid_in_sea: i32,
    // A raw height, shifted by the first and times the second, is its bed's number with 20 bits of fraction.
    bed_shift: u32,
    bed_scale: u32,
    // The sea level.
    base: i32,
    unit: u32,
    // This shift and this factor turn half a raw drop into a slope.
    fall_shift: u32,
    fall_scale: i32,
    cut: u32,
    // A stream's grade is this divided by the square root of its water plus `extra_water`.
    grade: u32,
    extra_water: i32,
    settling: i32,
    silting: i32,
    talus: i32,
    sliding: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Wash;

// The drop from one raw height to another, in 4,096ths of the unit. It is limited to 8 units either way.
fn fall(high: i32, low: i32) -> i32 {
    let limit = i32(4u * params.unit);
    return ((clamp((high >> 1u) - (low >> 1u), -limit, limit) >> params.fall_shift) * params.fall_scale) >> 15u;
}

// What a point needs to know of one of its neighbours.
struct Neighbour {
    // The step from the point to the neighbour.
    step: vec2<i32>,
    // The neighbour's raw height. Beyond the border, the heights repeat.
    height: i32,
    // Sixteen times the water and the load that the neighbour sends to the point.
    water: i32,
    load: i32,
}

// Totals over a point's neighbours.
struct Neighbourhood {
    // Sixteen times the water and the load that arrive.
    water: i32,
    load: i32,
    // The steepest slope down, or 0 in a pit.
    steepest: i32,
    // The sum of the directions down, each weighted by the square of its slope.
    pull: vec2<i32>,
    // Twelve times the point's height above its neighbours' mean, in which those at the sides count twice.
    bulge: i32,
    // How far the slopes down exceed the talus, less how far the slopes up do.
    excess: i32,
}

// Adds a neighbour to the totals of a point whose raw height is `here`, and whose steepest stable slope is `talus`.
fn add_neighbour(around: Neighbourhood, here: i32, talus: i32, neighbour: Neighbour) -> Neighbourhood {
    let step = neighbour.step;
    let is_corner = step.x * step.y != 0;
    let drop = fall(here, neighbour.height);
    let slope = select(drop, (drop * DIAGONAL) >> 8u, is_corner);
    let down = max(slope, 0) >> 1u;
    return Neighbourhood(
        around.water + neighbour.water,
        around.load + neighbour.load,
        max(around.steepest, slope),
        around.pull + down * select(down, (down * DIAGONAL) >> 8u, is_corner) * step,
        around.bulge + select(2 * drop, drop, is_corner),
        around.excess + slope - clamp(slope, -talus, talus),
    );
}

// One step of a long division in binary. `state` is the remainder and the quotient so far.
fn division_step(state: vec2<i32>, divisor: i32) -> vec2<i32> {
    return 2 * state + select(vec2(0), vec2(-divisor, 1), 2 * state.x >= divisor);
}

// The heading of a direction, in 128ths of a turn clockwise from east. Within each eighth of a turn, the tangent
// stands in for the angle.
fn heading(way: vec2<i32>) -> i32 {
    let sides = abs(way);
    let longer = max(sides.x, sides.y);
    let begun = division_step(division_step(vec2(min(sides.x, sides.y), 0), longer), longer);
    var turn = (division_step(division_step(division_step(begun, longer), longer), longer).y + 1) >> 1u;
    turn = select(turn, 32 - turn, sides.y > sides.x);
    turn = select(turn, 64 - turn, way.x < 0);
    return select(turn, -turn, way.y < 0);
}

// The sixteenths of a stream that reach the point `at`, from its neighbour at `at + step`. The point gets all of a
// stream that heads straight at it, and a sixteenth less for each heading by which the stream misses. Nothing comes
// from beyond the border.
fn sixteenths_sent(stream: i32, at: vec2<i32>, step: vec2<i32>) -> i32 {
    let towards = max(16 - abs((((stream & 127) - heading(-step) + 64) & 127) - 64), 0);
    return select(0, towards, all(vec2<u32>(at + step) < band.size));
}

// The point at `at` after one pass.
fn advance(at: vec2<i32>, point: Point, neighbours: array<Neighbour, 8>) -> Point {
    let here = point.x;
    let rock = point.z;
    let soil = point.w;
    let grain = (rock >> 16u) & 255;
    let sediment = soil >> 6u;

    // With `strata`, a hash of the bed's number says whether it is hard. The grain makes the beds' boundaries uneven.
    let phase = bitcast<u32>(here >> params.bed_shift) * params.bed_scale + (u32(grain) << 10u);
    let of_bed = select(0, HARD_BED, (phase >> 20u) * GOLDEN >= 0x80000000u);
    let hardness = select(max((rock >> 24u) & 255, of_bed), 0, sediment > BURYING_SEDIMENT);
    // The grain varies the talus from 0.5 to 1.5 times, and the hardest rock stands five times as steep.
    let talus = (((params.talus * (128 + grain)) >> 8u) * (64 + hardness)) >> 6u;

    // The neighbours are written out, because an array that a loop indexes may not be kept in registers.
    var around = Neighbourhood();
    around = add_neighbour(around, here, talus, neighbours[0]);
    around = add_neighbour(around, here, talus, neighbours[1]);
    around = add_neighbour(around, here, talus, neighbours[2]);
    around = add_neighbour(around, here, talus, neighbours[3]);
    around = add_neighbour(around, here, talus, neighbours[4]);
    around = add_neighbour(around, here, talus, neighbours[5]);
    around = add_neighbour(around, here, talus, neighbours[6]);
    around = add_neighbour(around, here, talus, neighbours[7]);

    // Cutting. Its rate goes by the square root of the water, as in the stream power law, and is varied by the grain.
    let inflow = min(around.water >> 4u, MAX_WATER);
    let load = min(around.load >> 4u, 0xffff);
    let over_sea = fall(here, params.base);
    let is_sea = here <= params.base;
    let slope = min(around.steepest, max(over_sea, 0));
    let grade = max(i32(part_of(params.grade, root((24u << 23u) - log_of(inflow + params.extra_water)))), MIN_GRADE);
    let power = i32(min((min(root(log_of(inflow + 1)) - 16u, 8192u) * params.cut) >> 8u, WHOLE));
    let rate = (min((power * (384 - grain)) >> 8u, MAX_CUT_RATE) * (255 - hardness)) >> 8u;
    // A stream cuts down to 3/8 of its grade. So it still cuts a little into what it has built, which gives fans
    // channels.
    let cut = (rate * max(min(slope, STEEPEST_CUT) - ((3 * grade) >> 3u), 0)) >> 12u;

    // Deposition. A stream builds up towards its grade. The sea carries most of a load away, so only large streams
    // build out into it. Nothing is laid on the border.
    let room = select(8 * max(grade - slope, 0), 5 * (grade - over_sea), is_sea);
    let max_laid = min(select(params.max_laid_on_land, params.max_laid_in_sea, is_sea), load << 4u);
    let is_inner = all(vec2<u32>(at - 1) < band.size - 2u);
    let laid = select(0, min(min((load * params.settling) >> select(8u, 12u, is_sea), room), max_laid), is_inner);

    // Silting. Hollows fill from soft ground in the rain, but a bulge is levelled only if it is loose sediment.
    let supply = select(255 - ((rock >> 24u) & 255), 0, is_sea);
    let hollow = clamp(-around.bulge, -16384, 16384);
    let loose = max(min(sediment >> 3u, 256), select(0, (supply * min(soil & 63, 16)) >> 4u, hollow > 0));
    let silt = ((((hollow * max(SILTING_SLOPE - around.steepest, 0)) >> 10u) * loose) >> 8u) * params.silting;

    // Waves spread the sediment that reaches the sea into the hollows of its floor.
    let spread = (((max(hollow, 0) * min(sediment, BURYING_SEDIMENT)) >> 10u) * params.max_laid_in_sea) >> 11u;
    let drift = select(0, spread, over_sea < -SHALLOWS);

    // Sliding. Slopes beyond the talus give way, and every bulge creeps a little.
    let sliding = ((around.excess + (around.bulge >> 7u)) * params.sliding) >> 8u;
    let slid = (sliding * select(supply, 255 - hardness, sliding > 0)) >> 8u;
    let change = clamp(laid + drift - cut + (silt >> 8u) - slid, -65535, 65535);

    // The new words. In one pass a point sinks at most half of the way to the sea level.
    let moved = part_of(params.unit, u32(abs(change)));
    let raised = here + i32(min(moved, above(HIGHEST, here)));
    let lowered = here - i32(min(moved, above(here, params.base) >> 1u));
    // Part of the load is too fine ever to settle, and is lost. Large rivers keep theirs longest.
    let carried = clamp(load + ((cut - laid) >> 4u), 0, 0xffff);
    let lost = select(min((5 * grade) >> 4u, 4096), LOST_AT_SEA, is_sea);
    // The point's own rain joins the stream. Water that reaches a pit vanishes.
    let water = select(0, min(inflow + (soil & 63), MAX_WATER), around.steepest > 0);
    // The grain turns the heading by up to 5/128 of a turn, so that streams do not follow the grid's directions.
    let jitter = (grain & 7) + ((grain >> 3u) & 3) - 5;
    return Point(
        select(lowered, raised, change > 0),
        (water << 7u) | ((heading(around.pull) + jitter) & 127),
        (rock & ~0xffff) | ((carried * (4096 - lost)) >> 12u),
        (clamp(sediment + (change >> 2u), 0, MAX_SEDIMENT) << 6u) | (soil & 63),
    );
}

// The level's point that is nearest to `at`.
fn load(at: vec2<i32>) -> Point {
    return Point(word_at(0u, at), word_at(1u, at), word_at(2u, at), word_at(3u, at));
}

fn store(at: vec2<i32>, point: Point) {
    write_point(vec2<u32>(at), point);
}

// Reads the neighbour at `at + step` from the level.
fn neighbour_in_level(at: vec2<i32>, step: vec2<i32>) -> Neighbour {
    let stream = word_at(1u, at + step);
    let sixteenths = sixteenths_sent(stream, at, step);
    var load = 0;
    // Most neighbours send nothing, and a software driver pays for each read.
    if sixteenths > 0 {
        load = (word_at(2u, at + step) & 0xffff) * sixteenths;
    }
    return Neighbour(step, word_at(0u, at + step), (stream >> 7u) * sixteenths, load);
}

// Takes one pass, with an invocation for each point.
@compute @workgroup_size(WORKGROUP)
fn wash(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let at = vec2(i32(strip.column), i32(strip.top));
    store(at, advance(at, load(at), array(
        neighbour_in_level(at, vec2(-1, -1)),
        neighbour_in_level(at, vec2(0, -1)),
        neighbour_in_level(at, vec2(1, -1)),
        neighbour_in_level(at, vec2(-1, 0)),
        neighbour_in_level(at, vec2(1, 0)),
        neighbour_in_level(at, vec2(-1, 1)),
        neighbour_in_level(at, vec2(0, 1)),
        neighbour_in_level(at, vec2(1, 1)),
    )));
}

// The four words of a tile's points.
var<workgroup> heights: array<atomic<i32>, TILE_SIDE * TILE_SIDE>;
var<workgroup> streams: array<atomic<i32>, TILE_SIDE * TILE_SIDE>;
var<workgroup> rocks: array<atomic<i32>, TILE_SIDE * TILE_SIDE>;
var<workgroup> soils: array<atomic<i32>, TILE_SIDE * TILE_SIDE>;

fn read_tile(index: i32) -> Point {
    return Point(
        atomicLoad(&heights[index]),
        atomicLoad(&streams[index]),
        atomicLoad(&rocks[index]),
        atomicLoad(&soils[index]),
    );
}

fn write_tile(index: i32, point: Point) {
    atomicStore(&heights[index], point.x);
    atomicStore(&streams[index], point.y);
    atomicStore(&rocks[index], point.z);
    atomicStore(&soils[index], point.w);
}

// Reads the neighbour that is `step` from a place, from the tile.
fn neighbour_in_tile(place: Place, step: vec2<i32>) -> Neighbour {
    // The tile's points beyond the border do not follow the heights on it, so the nearest point of the grid is read.
    let index = index_beside(place, select(vec2(0), step, vec2<u32>(place.at + step) < band.size));
    let stream = atomicLoad(&streams[index]);
    let load = atomicLoad(&rocks[index]) & 0xffff;
    let sixteenths = sixteenths_sent(stream, place.at, step);
    return Neighbour(step, atomicLoad(&heights[index]), (stream >> 7u) * sixteenths, load * sixteenths);
}

// A point of a tile after one pass.
fn advance_in_tile(place: Place, point: Point) -> Point {
    return advance(place.at, point, array(
        neighbour_in_tile(place, vec2(-1, -1)),
        neighbour_in_tile(place, vec2(0, -1)),
        neighbour_in_tile(place, vec2(1, -1)),
        neighbour_in_tile(place, vec2(-1, 0)),
        neighbour_in_tile(place, vec2(1, 0)),
        neighbour_in_tile(place, vec2(-1, 1)),
        neighbour_in_tile(place, vec2(0, 1)),
        neighbour_in_tile(place, vec2(1, 1)),
    ));
}
