// The kernels of the op `hydraulic`: erosion by running water that carries sediment, from coarse levels to fine ones.
// `src/ops/water/hydraulic.rs` explains the method and its terms. Each entry point has a twin in
// `src/ops/water/hydraulic/`, which also describes each field of its parameters:
//
//   pack_conditions  conditions.rs  packs the hardness and the rain into one field
//   refine           refine.rs      starts a level from the coarser one
//   wash             wash.rs        takes one pass of water over a level
//   points           output.rs      turns the finest level into the heights, or into another result
//
// A level's point is four words. A row holds all its points' first words, then all their second words, and so on.
// From the highest bits to the lowest, they are:
//
//   0 height  the raw height
//   1 stream  water, in 16ths of one point's usual rain (23 bits); heading, in 128ths of a turn clockwise from east (7)
//   2 rock    hardness (8 bits); grain, which is a random byte (8); the water's load of sediment (16)
//   3 soil    the thickness of sediment, in 16,384ths of the unit (25 bits); rain, in 16ths of the usual (6)
//
// The unit is the usual raw drop between neighbours. Slopes and loads are in 4,096ths of it, and changes in 65,536ths.

#import common/band
#import common/field
#import common/hash
#import common/points
#import common/logarithm
#import common/lattice
#import common/mode

// The level that `wash`, `refine` and `points` read. For `refine` it is the coarser one.
#input 0 level
// The other inputs of `refine`: the ground that the coarser level began as, this level's ground, and the conditions.
#input 1 coarse_ground
#input 2 fine_ground
#input 3 refine_conditions
// The other inputs of `points`: the heights before the op, and the conditions.
#input 1 original_ground
#input 2 output_conditions
// The inputs of `pack_conditions`.
#input 0 given_hardness
#input 1 given_rain

// The most water that the 23 bits of a stream word hold.
const MAX_WATER = 0x7fffff;
// The most sediment that the 25 bits of a soil word hold.
const MAX_SEDIMENT = 0x1ffffff;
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
// The distance between a level's points, in 256ths of a cell of the noise. So the noise's features are about six
// points wide.
const LATTICE_STEP = 43u;
// The greatest difference of shifted heights that is interpolated. Its product with a weight of 1,024 fits an `i32`.
const MAX_CHANGE = 0x100000;

// The values of `Extract.output`, besides 0 for the heights.
const WEAR = 1u;
const DEPOSIT = 2u;
const FLOW = 3u;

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

struct Refine {
    key: vec2<u32>,
    // The distance between this level's points, in 65,536ths of the coarser level's cells.
    step: vec2<u32>,
    // The sea floor is lowered to these raw heights wherever it is higher, on the coarser level and on this one.
    coarse_sea_floor: i32,
    sea_floor: i32,
    // The sea level.
    base: i32,
    // The right shift of raw heights that brings the whole relief within MAX_CHANGE. `unit` is shifted likewise.
    shift: u32,
    unit: i32,
    roughness: i32,
    // How many times finer this level is, in 16ths.
    ratio: i32,
}

struct Conditions { has_hardness: u32, has_rain: u32 }

struct Extract {
    output: u32,
    // The sea level.
    base: i32,
    unit: u32,
    // The furthest that a point may move, in raw heights, or 0 for no limit.
    limit: u32,
    // The logarithm of the water whose flow is 0.
    min_flow: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Wash;
@group(0) @binding(PARAMS) var<uniform> refining: Refine;
@group(0) @binding(PARAMS) var<uniform> packing: Conditions;
@group(0) @binding(PARAMS) var<uniform> extracting: Extract;

// One of the four words of the level's point that is nearest to `at`.
fn word_at(word: u32, at: vec2<i32>) -> i32 {
    let place = input_place(0u, at);
    return level[input_index(0u, vec2(word * band.widths.x + place.x, place.y))];
}

// Writes the four words of an invocation's point.
fn write_point(strip: Strip, point: vec4<i32>) {
    let first = result_index(vec2(strip.column, strip.top));
    result[first] = point.x;
    result[first + band.size.x] = point.y;
    result[first + 2u * band.size.x] = point.z;
    result[first + 3u * band.size.x] = point.w;
}

// The drop from one raw height to another, in 4,096ths of the unit. It is limited to 8 units either way.
fn fall(high: i32, low: i32) -> i32 {
    let limit = i32(4u * params.unit);
    return ((clamp((high >> 1u) - (low >> 1u), -limit, limit) >> params.fall_shift) * params.fall_scale) >> 15u;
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

// Adds the neighbour at `at + step` to the totals of the point `at`, whose raw height is `here`. `heading_here` is the
// heading from that neighbour to the point.
fn add_neighbour(around: Neighbourhood, at: vec2<i32>, here: i32, talus: i32, step: vec2<i32>, heading_here: i32) -> Neighbourhood {
    let is_corner = step.x * step.y != 0;
    let stream = word_at(1u, at + step);
    // The point gets all 16 sixteenths of a stream that heads straight at it, and one less for each heading that it
    // misses by.
    let towards = max(16 - abs((((stream & 127) - heading_here + 64) & 127) - 64), 0);
    let sixteenths = select(0, towards, all(vec2<u32>(at + step) < band.size));
    var load = 0;
    // Most neighbours send nothing, and a software driver pays for each read.
    if sixteenths > 0 {
        load = (word_at(2u, at + step) & 0xffff) * sixteenths;
    }
    let drop = fall(here, word_at(0u, at + step));
    let slope = select(drop, (drop * DIAGONAL) >> 8u, is_corner);
    let down = max(slope, 0) >> 1u;
    return Neighbourhood(
        around.water + (stream >> 7u) * sixteenths,
        around.load + load,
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

// One pass of water over a level. Each point gathers what its neighbours send it, and writes only itself.
@compute @workgroup_size(WORKGROUP)
fn wash(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let at = vec2(i32(strip.column), i32(strip.top));
    let here = word_at(0u, at);
    let rock = word_at(2u, at);
    let soil = word_at(3u, at);
    let grain = (rock >> 16u) & 255;
    let sediment = soil >> 6u;

    // With `strata`, a hash of the bed's number says whether it is hard. The grain makes the beds' boundaries uneven.
    let phase = bitcast<u32>(here >> params.bed_shift) * params.bed_scale + (u32(grain) << 10u);
    let of_bed = select(0, HARD_BED, (phase >> 20u) * GOLDEN >= 0x80000000u);
    let hardness = select(max((rock >> 24u) & 255, of_bed), 0, sediment > BURYING_SEDIMENT);
    // The grain varies the talus from 0.5 to 1.5 times, and the hardest rock stands five times as steep.
    let talus = (((params.talus * (128 + grain)) >> 8u) * (64 + hardness)) >> 6u;

    var around = Neighbourhood();
    around = add_neighbour(around, at, here, talus, vec2(-1, -1), 16);
    around = add_neighbour(around, at, here, talus, vec2(0, -1), 32);
    around = add_neighbour(around, at, here, talus, vec2(1, -1), 48);
    around = add_neighbour(around, at, here, talus, vec2(-1, 0), 0);
    around = add_neighbour(around, at, here, talus, vec2(1, 0), 64);
    around = add_neighbour(around, at, here, talus, vec2(-1, 1), 112);
    around = add_neighbour(around, at, here, talus, vec2(0, 1), 96);
    around = add_neighbour(around, at, here, talus, vec2(1, 1), 80);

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
    let drift = select(0, (((max(hollow, 0) * min(sediment, BURYING_SEDIMENT)) >> 10u) * params.max_laid_in_sea) >> 11u, over_sea < -SHALLOWS);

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
    write_point(strip, vec4(
        select(lowered, raised, change > 0),
        (water << 7u) | ((heading(around.pull) + jitter) & 127),
        (rock & ~0xffff) | ((carried * (4096 - lost)) >> 12u),
        (clamp(sediment + (change >> 2u), 0, MAX_SEDIMENT) << 6u) | (soil & 63),
    ));
}

// Writes the hardness, from 0 to 255, times 256, plus the rain in 16ths of the usual, from 0 to 63.
@compute @workgroup_size(WORKGROUP)
fn pack_conditions(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top < strip.bottom {
        let at = vec2(i32(strip.column), i32(strip.top));
        let hardness = select(0, clamp(given_hardness_at(at) >> 8u, 0, 255), packing.has_hardness == 1u);
        let rain = select(16, clamp(((given_rain_at(at) >> 11u) + 1) >> 1u, 0, 63), packing.has_rain == 1u);
        result[result_index(vec2<u32>(at))] = (hardness << 8u) | rain;
    }
}

// Limits a new raw height so that the coast stays. The sea floor is never lowered, and land loses at most 31/32 of its
// height over the sea. Land within the height `shore` of the sea level is not worn at all.
fn keep_coast(height: i32, original: i32, base: i32, shore: u32) -> i32 {
    let deepest = max(above(original, base), shore) - shore;
    return max(height, original - bitcast<i32>(deepest - (deepest >> 5u)));
}

// The Catmull-Rom weights of four points in a line, in 1,024ths, for a place `t` 256ths of the way from the second
// to the third.
fn cubic_weights(t: i32) -> vec4<i32> {
    let before = (-t * (256 - t) * (256 - t)) >> 15u;
    let after = (-t * t * (256 - t)) >> 15u;
    let nearer = (t * (65536 + t * (1024 - 3 * t))) >> 15u;
    return vec4(before, 1024 - before - nearer - after, nearer, after);
}

// Interpolates the bits of a word from `shift` up, at `t` sixteenths of a cell east and south of `corner`.
fn bilinear(word: u32, shift: u32, corner: vec2<i32>, t: vec2<i32>) -> i32 {
    let west = vec2(word_at(word, corner), word_at(word, corner + vec2(0, 1))) >> vec2(shift);
    let east = vec2(word_at(word, corner + vec2(1, 0)), word_at(word, corner + 1)) >> vec2(shift);
    return dot((west * (16 - t.x) + east * t.x) >> vec2(4u), vec2(16 - t.y, t.y)) >> 4u;
}

// Lowers to `floor` any of four raw heights that is in the sea and higher than that.
fn deepened(heights: vec4<i32>, floor: i32) -> vec4<i32> {
    return select(heights, min(heights, vec4(floor)), heights <= vec4(refining.base));
}

// Interpolates along a row of the coarser level, in shifted heights. `x` is the change that erosion made, and `y` is
// the level's height above `original`.
fn changes(at: vec2<i32>, original: i32, weights: vec4<i32>) -> vec2<i32> {
    let step = vec2(1, 0);
    let shift = vec4(refining.shift);
    let heights = vec4(word_at(0u, at - step), word_at(0u, at), word_at(0u, at + step), word_at(0u, at + 2 * step));
    let given = vec4(coarse_ground_at(at - step), coarse_ground_at(at), coarse_ground_at(at + step), coarse_ground_at(at + 2 * step));
    let grounds = deepened(given, refining.coarse_sea_floor);
    let moved = clamp((heights >> shift) - (grounds >> shift), vec4(-MAX_CHANGE), vec4(MAX_CHANGE));
    let over = clamp((heights >> shift) - (vec4(original) >> shift), vec4(-MAX_CHANGE), vec4(MAX_CHANGE));
    return (vec2(dot(moved, weights), dot(over, weights)) + 512) >> vec2(10u);
}

// Starts a level from its own ground, plus the change that erosion made to the coarser level.
@compute @workgroup_size(WORKGROUP)
fn refine(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let at = vec2(strip.column, strip.top);
    let shift = refining.shift;
    let original = deepened(vec4(fine_ground_at(vec2<i32>(at))), refining.sea_floor).x;
    // The position on the coarser level, in 256ths of a cell. Noise moves it by up to 0.8 of a cell.
    let noise = lattice_noise(refining.key, at * LATTICE_STEP);
    let bent = vec2<i32>((at * refining.step) >> vec2(8u)) + ((noise.xy * 13) >> vec2(3u));
    let position = clamp(bent, vec2(0), vec2<i32>((input_size(0u) - 1u) << vec2(8u)));
    let corner = position >> vec2(8u);
    let t = position & vec2(255);
    let sediment = min((bilinear(3u, 6u, corner, t >> vec2(4u)) * refining.ratio) >> 4u, MAX_SEDIMENT);
    let water = min((bilinear(1u, 7u, corner, t >> vec2(4u)) * refining.ratio) >> 4u, MAX_WATER);

    // How bare the ground is, in 256ths. Bare ground keeps its own fine detail, and a quarter of a unit of sediment
    // buries it.
    let bare = 256 - min(sediment >> 4u, 256);
    let across = cubic_weights(t.x);
    let down = cubic_weights(t.y);
    let sums = changes(corner - vec2(0, 1), original, across) * down.x + changes(corner, original, across) * down.y
        + changes(corner + vec2(0, 1), original, across) * down.z + changes(corner + vec2(0, 2), original, across) * down.w;
    let change = dot((sums + 512) >> vec2(10u), vec2(bare, 256 - bare)) >> 8u;

    let conditions_last = input_size(3u) - 1u;
    let conditions_column = (at.x * ((conditions_last.x << 16u) / (band.size.x - 1u)) + 32768u) >> 16u;
    let condition = refine_conditions_at(vec2<i32>(vec2(conditions_column, at.y * conditions_last.y / (band.size.y - 1u))));
    // The grain is half smooth noise and half white noise.
    let grain = (noise.z + 128 + i32(hash(refining.key, at.x, at.y, 1u) >> 24u)) >> 1u;
    let beside = vec2(word_at(0u, corner + vec2(1, 0)), word_at(0u, corner + vec2(0, 1))) >> vec2(shift);
    let rises = min(abs(beside - (word_at(0u, corner) >> shift)), vec2(MAX_CHANGE));
    let steepness = min((3 * (rises.x + rises.y)) >> 3u, refining.unit);
    // Bumps are highest on steep, soft, bare ground in the rain. Under sediment they keep 77/256 of their height.
    let softness = ((255 - (condition >> 8u)) * min(condition & 63, 16) * (77 + ((179 * bare) >> 8u))) >> 12u;
    let bump = (((((steepness * (grain - 128)) >> 7u) * softness) >> 8u) * refining.roughness) >> 8u;
    let moved = clamp(change + select(0, bump, original > refining.base), LOWEST >> shift, HIGHEST >> shift) << shift;
    write_point(strip, vec4(
        keep_coast(saturating(ADD, original, moved).x, original, refining.base, 0u),
        (water << 7u) | (word_at(1u, corner + (t >> vec2(7u))) & 127),
        ((condition >> 8u) << 24u) | (grain << 16u),
        (sediment << 6u) | (condition & 63),
    ));
}

// The value of the result that `extracting.output` names, at one point.
fn new_value(place: vec2<u32>, unused: i32) -> i32 {
    let at = vec2<i32>(place);
    if extracting.output == FLOW {
        return i32(min((max(log_of((word_at(1u, at) >> 7u) + 1), extracting.min_flow) - extracting.min_flow) >> 11u, WHOLE));
    }
    let eroded = word_at(0u, at);
    let original = original_ground_at(at);
    // The sea floor does not wear. Rock wears fully up to a hardness of 7/8, and not at all at 1.
    let wears = select(0u, min(u32(255 - (output_conditions_at(at) >> 8u)) * 2048u, WHOLE), original > extracting.base);
    var fraction = select(WHOLE, wears, eroded < original || extracting.limit > 0u);
    if extracting.limit > 0u {
        // A small change stays nearly whole, and a large one tends to the limit.
        let total = ((above(eroded, original) + above(original, eroded)) >> 1u) + (extracting.limit >> 1u) + 1u;
        let shift = 16u - min(countLeadingZeros(total), 16u);
        fraction = part_of(fraction, (((extracting.limit >> 1u) >> shift) << 16u) / ((total >> shift) + 1u));
    }
    let height = keep_coast(lerp(original, eroded, fraction), original, extracting.base, extracting.unit >> 1u);
    let loose = part_of(u32(saturating(MULTIPLY, i32(extracting.unit), (word_at(3u, at) >> 6u) << 2u).x), wears);
    let raised = above(height, original);
    let deposit = min(max(select(loose, min(loose, extracting.limit), extracting.limit > 0u), raised), u32(HIGHEST));
    switch extracting.output {
        case DEPOSIT: { return i32(deposit); }
        case WEAR: { return i32(min(deposit - min(deposit, raised) + min(above(original, height), u32(HIGHEST)), u32(HIGHEST))); }
        default: { return height; }
    }
}
