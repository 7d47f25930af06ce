// Erosion with sediment, coarse to fine. In each pass water moves one point on, in any direction, and is shared between
// the two neighbours that it runs between. It cuts where it is steeper than its grade, and drops its load where it is
// gentler. Each level takes over what the last did to the ground, bent by noise so that no direction of the grid shows.
//
// A point is four words, and a row holds all its first words, then all its second, and so on:
//   height  raw
//   stream  water in sixteenths of a point's rain (23 bits), then its heading: 16 to a neighbour, clockwise from east (7)
//   rock    hardness (8), grain, which is noise (8), then the water's load (16)
//   soil    sediment in 16,384ths of the unit (25), then rain in sixteenths (6)
// The unit is the usual drop between neighbours. Slopes and loads are in 4,096ths of it, and changes in 65,536ths.

#import common/field
#import common/points
#import common/logarithm
#import common/lattice
#import common/mode

struct Wash {
    // In a pass, on land and in the sea.
    most_laid: vec2<i32>,
    // A height, shifted by the first and times the second, is its bed's number with 20 bits of fraction.
    beds: vec2<u32>,
    base: i32,
    unit: u32,
    // These turn half a raw drop into a slope.
    fall_shift: u32,
    fall_scale: i32,
    cut: u32,
    // Over the root of a stream's water plus `least_area`, this is the slope that it builds.
    grade: u32,
    least_area: i32,
    settling: i32,
    silting: i32,
    talus: i32,
    sliding: i32,
}

struct Refine {
    key: vec2<u32>,
    // From one point to the next, in the coarser level's and in fixed point.
    step: vec2<u32>,
    // On the coarser level and on this, the sea floor is taken to be no higher than these. Otherwise the first grain
    // would turn a shallow sea into land.
    floors: vec2<i32>,
    base: i32,
    // Raw heights are shifted by this, so that the whole relief can be weighed. So is the unit.
    shift: u32,
    unit: i32,
    roughness: i32,
    // How much finer this level is, in sixteenths.
    ratio: i32,
}

struct Cover { has_hardness: u32, has_rain: u32 }

struct Settle {
    output: u32,
    base: i32,
    unit: u32,
    // The furthest that a point may move, or 0 for no limit.
    limit: u32,
    // The logarithm of the water whose flow is 0.
    least_flow: u32,
}

@group(0) @binding(PARAMS) var<uniform> params: Wash;
@group(0) @binding(PARAMS) var<uniform> refining: Refine;
@group(0) @binding(PARAMS) var<uniform> covering: Cover;
@group(0) @binding(PARAMS) var<uniform> settling: Settle;

const MOST_WATER = 0x7fffff;
const MOST_SEDIMENT = 0x1ffffff;
// 256 over the square root of 2.
const DIAGONAL = 181;
// A point loses at most three tenths of its drop in a pass, and no more on a cliff than on this slope.
const MOST_RATE = 19661;
const STEEPEST_CUT = 6144;
// The largest rivers still fall by this.
const LEAST_GRADE = 41;
// Hollows silt up on ground that is gentler than this.
const GENTLE = 1024;
// Waves build nothing in water that is shallower than this.
const SHALLOWS = 1024;
const HARD_BED = 240;
// Under this much sediment, the rock's hardness does not matter.
const COVERED = 1024;
// Noise has a lattice point for about every six of a level.
const LATTICE_STEP = 43u;
const MOST_CHANGE = 0x100000;

fn word_at(word: u32, at: vec2<i32>) -> i32 {
    let place = input_place(0u, at);
    return source[input_index(0u, vec2(word * band.widths.x + place.x, place.y))];
}

fn put(strip: Strip, point: vec4<i32>) {
    let first = result_index(vec2(strip.column, strip.top));
    result[first] = point.x;
    result[first + band.size.x] = point.y;
    result[first + 2u * band.size.x] = point.z;
    result[first + 3u * band.size.x] = point.w;
}

fn fall(high: i32, low: i32) -> i32 {
    let limit = i32(4u * params.unit);
    return ((clamp((high >> 1u) - (low >> 1u), -limit, limit) >> params.fall_shift) * params.fall_scale) >> 15u;
}

struct Around {
    // What arrives, in sixteenths.
    water: i32,
    load: i32,
    steepest: i32,
    // The ways down, each weighed by the square of its slope.
    pull: vec2<i32>,
    // Twelve times the height above the neighbours' mean.
    bulge: i32,
    // The slopes down beyond the talus, less those up.
    excess: i32,
}

// `back` is the heading from that neighbour to here.
fn look(around: Around, at: vec2<i32>, here: i32, talus: i32, step: vec2<i32>, back: i32) -> Around {
    let is_corner = step.x * step.y != 0;
    let stream = word_at(1u, at + step);
    let towards = max(16 - abs((((stream & 127) - back + 64) & 127) - 64), 0);
    let share = select(0, towards, all(vec2<u32>(at + step) < band.size));
    var load = 0;
    // Most neighbours send nothing, and a software driver pays for each read.
    if share > 0 {
        load = (word_at(2u, at + step) & 0xffff) * share;
    }
    let drop = fall(here, word_at(0u, at + step));
    let slope = select(drop, (drop * DIAGONAL) >> 8u, is_corner);
    let down = max(slope, 0) >> 1u;
    return Around(
        around.water + (stream >> 7u) * share,
        around.load + load,
        max(around.steepest, slope),
        around.pull + down * select(down, (down * DIAGONAL) >> 8u, is_corner) * step,
        around.bulge + select(2 * drop, drop, is_corner),
        around.excess + slope - clamp(slope, -talus, talus),
    );
}

// One step of a long division: the rest, and the quotient so far.
fn divided(state: vec2<i32>, divisor: i32) -> vec2<i32> {
    return 2 * state + select(vec2(0), vec2(-divisor, 1), 2 * state.x >= divisor);
}

fn heading(way: vec2<i32>) -> i32 {
    let sides = abs(way);
    let longer = max(sides.x, sides.y);
    let begun = divided(divided(vec2(min(sides.x, sides.y), 0), longer), longer);
    var turn = (divided(divided(divided(begun, longer), longer), longer).y + 1) >> 1u;
    turn = select(turn, 32 - turn, sides.y > sides.x);
    turn = select(turn, 64 - turn, way.x < 0);
    return select(turn, -turn, way.y < 0);
}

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
    let phase = bitcast<u32>(here >> params.beds.x) * params.beds.y + (u32(grain) << 10u);
    let of_bed = select(0, HARD_BED, (phase >> 20u) * GOLDEN >= 0x80000000u);
    let hardness = select(max((rock >> 24u) & 255, of_bed), 0, sediment > COVERED);
    let talus = (((params.talus * (128 + grain)) >> 8u) * (64 + hardness)) >> 6u;

    var around = look(look(Around(), at, here, talus, vec2(-1, -1), 16), at, here, talus, vec2(0, -1), 32);
    around = look(look(around, at, here, talus, vec2(1, -1), 48), at, here, talus, vec2(-1, 0), 0);
    around = look(look(around, at, here, talus, vec2(1, 0), 64), at, here, talus, vec2(-1, 1), 112);
    around = look(look(around, at, here, talus, vec2(0, 1), 96), at, here, talus, vec2(1, 1), 80);

    let inflow = min(around.water >> 4u, MOST_WATER);
    let load = min(around.load >> 4u, 0xffff);
    let over_sea = fall(here, params.base);
    let is_sea = here <= params.base;
    let slope = min(around.steepest, max(over_sea, 0));
    let grade = max(i32(part_of(params.grade, root((24u << 23u) - log_of(inflow + params.least_area)))), LEAST_GRADE);
    let power = i32(min((min(root(log_of(inflow + 1)) - 16u, 8192u) * params.cut) >> 8u, WHOLE));
    let rate = (min((power * (384 - grain)) >> 8u, MOST_RATE) * (255 - hardness)) >> 8u;
    // Streams still cut a little on what they have built, which gives fans their channels.
    let cut = (rate * max(min(slope, STEEPEST_CUT) - ((3 * grade) >> 3u), 0)) >> 12u;

    let room = select(8 * max(grade - slope, 0), 5 * (grade - over_sea), is_sea);
    let most = min(select(params.most_laid.x, params.most_laid.y, is_sea), load << 4u);
    let is_inner = all(vec2<u32>(at - 1) < band.size - 2u);
    // The sea carries most of a load away, so only large streams build out into it.
    let laid = select(0, min(min((load * params.settling) >> select(8u, 12u, is_sea), room), most), is_inner);
    // Hollows fill from soft ground in the rain, and only loose ground is levelled.
    let supply = select(255 - ((rock >> 24u) & 255), 0, is_sea);
    let hollow = clamp(-around.bulge, -16384, 16384);
    let loose = max(min(sediment >> 3u, 256), select(0, (supply * min(soil & 63, 16)) >> 4u, hollow > 0));
    let silt = ((((hollow * max(GENTLE - around.steepest, 0)) >> 10u) * loose) >> 8u) * params.silting;
    // Waves spread what reaches the sea.
    let drift = select(0, (((max(hollow, 0) * min(sediment, COVERED)) >> 10u) * params.most_laid.y) >> 11u, over_sea < -SHALLOWS);
    let sliding = ((around.excess + (around.bulge >> 7u)) * params.sliding) >> 8u;
    let slid = (sliding * select(supply, 255 - hardness, sliding > 0)) >> 8u;
    let change = clamp(laid + drift - cut + (silt >> 8u) - slid, -65535, 65535);

    let moved = part_of(params.unit, u32(abs(change)));
    let raised = here + i32(min(moved, above(HIGHEST, here)));
    let lowered = here - i32(min(moved, above(here, params.base) >> 1u));
    // Part of the load is too fine ever to settle. Large rivers keep theirs longest.
    let carried = clamp(load + ((cut - laid) >> 4u), 0, 0xffff);
    let lost = select(min((5 * grade) >> 4u, 4096), 1400, is_sea);
    let water = select(0, min(inflow + (soil & 63), MOST_WATER), around.steepest > 0);
    let jitter = (grain & 7) + ((grain >> 3u) & 3) - 5;
    put(strip, vec4(
        select(lowered, raised, change > 0),
        (water << 7u) | ((heading(around.pull) + jitter) & 127),
        (rock & ~0xffff) | ((carried * (4096 - lost)) >> 12u),
        (clamp(sediment + (change >> 2u), 0, MOST_SEDIMENT) << 6u) | (soil & 63),
    ));
}

// Hardness, times 256, plus rain.
@compute @workgroup_size(WORKGROUP)
fn cover(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top < strip.bottom {
        let at = vec2(i32(strip.column), i32(strip.top));
        let hardness = select(0, clamp(source_at(at) >> 8u, 0, 255), covering.has_hardness == 1u);
        let rain = select(16, clamp(((second_at(at) >> 11u) + 1) >> 1u, 0, 63), covering.has_rain == 1u);
        result[result_index(vec2<u32>(at))] = (hardness << 8u) | rain;
    }
}

// The sea floor is never lowered, and land never reaches the sea. What is within `shore` of it is not worn, so that the
// coast runs between two points where it did.
fn held(height: i32, original: i32, base: i32, shore: u32) -> i32 {
    let deepest = max(above(original, base), shore) - shore;
    return max(height, original - bitcast<i32>(deepest - (deepest >> 5u)));
}

// Catmull-Rom's, in 1,024ths, for a fraction in 256ths.
fn cubic_weights(t: i32) -> vec4<i32> {
    let before = (-t * (256 - t) * (256 - t)) >> 15u;
    let after = (-t * t * (256 - t)) >> 15u;
    let nearer = (t * (65536 + t * (1024 - 3 * t))) >> 15u;
    return vec4(before, 1024 - before - nearer - after, nearer, after);
}

// Of the part of a word above `shift`, for fractions in sixteenths.
fn bilinear(word: u32, shift: u32, corner: vec2<i32>, t: vec2<i32>) -> i32 {
    let west = vec2(word_at(word, corner), word_at(word, corner + vec2(0, 1))) >> vec2(shift);
    let east = vec2(word_at(word, corner + vec2(1, 0)), word_at(word, corner + 1)) >> vec2(shift);
    return dot((west * (16 - t.x) + east * t.x) >> vec2(4u), vec2(16 - t.y, t.y)) >> 4u;
}

fn sunk(heights: vec4<i32>, floor: i32) -> vec4<i32> {
    return select(heights, min(heights, vec4(floor)), heights <= vec4(refining.base));
}

// Along a row of the coarser level: how far it has moved, and how far it is above `original`.
fn changes(at: vec2<i32>, original: i32, weights: vec4<i32>) -> vec2<i32> {
    let step = vec2(1, 0);
    let shift = vec4(refining.shift);
    let heights = vec4(word_at(0u, at - step), word_at(0u, at), word_at(0u, at + step), word_at(0u, at + 2 * step));
    let given = vec4(second_at(at - step), second_at(at), second_at(at + step), second_at(at + 2 * step));
    let grounds = sunk(given, refining.floors.x);
    let moved = clamp((heights >> shift) - (grounds >> shift), vec4(-MOST_CHANGE), vec4(MOST_CHANGE));
    let over = clamp((heights >> shift) - (vec4(original) >> shift), vec4(-MOST_CHANGE), vec4(MOST_CHANGE));
    return (vec2(dot(moved, weights), dot(over, weights)) + 512) >> vec2(10u);
}

// Reads the coarser level, the ground that it began as, this level's ground and the cover.
@compute @workgroup_size(WORKGROUP)
fn refine(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    if strip.top >= strip.bottom {
        return;
    }
    let at = vec2(strip.column, strip.top);
    let shift = refining.shift;
    let original = sunk(vec4(third_at(vec2<i32>(at))), refining.floors.y).x;
    let noise = lattice_noise(refining.key, at * LATTICE_STEP);
    let bent = vec2<i32>((at * refining.step) >> vec2(8u)) + ((noise.xy * 13) >> vec2(3u));
    let position = clamp(bent, vec2(0), vec2<i32>((input_size(0u) - 1u) << vec2(8u)));
    let corner = position >> vec2(8u);
    let t = position & vec2(255);
    let sediment = min((bilinear(3u, 6u, corner, t >> vec2(4u)) * refining.ratio) >> 4u, MOST_SEDIMENT);
    let water = min((bilinear(1u, 7u, corner, t >> vec2(4u)) * refining.ratio) >> 4u, MOST_WATER);

    // Bare ground keeps its own detail, which sediment buries.
    let bare = 256 - min(sediment >> 4u, 256);
    let across = cubic_weights(t.x);
    let down = cubic_weights(t.y);
    let sums = changes(corner - vec2(0, 1), original, across) * down.x + changes(corner, original, across) * down.y
        + changes(corner + vec2(0, 1), original, across) * down.z + changes(corner + vec2(0, 2), original, across) * down.w;
    let change = dot((sums + 512) >> vec2(10u), vec2(bare, 256 - bare)) >> 8u;

    let cover_last = input_size(3u) - 1u;
    let cover_column = (at.x * ((cover_last.x << 16u) / (band.size.x - 1u)) + 32768u) >> 16u;
    let covered = fourth_at(vec2<i32>(vec2(cover_column, at.y * cover_last.y / (band.size.y - 1u))));
    let grain = (noise.z + 128 + i32(hash(refining.key, at.x, at.y, 1u) >> 24u)) >> 1u;
    let beside = vec2(word_at(0u, corner + vec2(1, 0)), word_at(0u, corner + vec2(0, 1))) >> vec2(shift);
    let rises = min(abs(beside - (word_at(0u, corner) >> shift)), vec2(MOST_CHANGE));
    let steepness = min((3 * (rises.x + rises.y)) >> 3u, refining.unit);
    let softness = ((255 - (covered >> 8u)) * min(covered & 63, 16) * (77 + ((179 * bare) >> 8u))) >> 12u;
    let bump = (((((steepness * (grain - 128)) >> 7u) * softness) >> 8u) * refining.roughness) >> 8u;
    let moved = clamp(change + select(0, bump, original > refining.base), LOWEST >> shift, HIGHEST >> shift) << shift;
    put(strip, vec4(
        held(saturating(ADD, original, moved).x, original, refining.base, 0u),
        (water << 7u) | (word_at(1u, corner + (t >> vec2(7u))) & 127),
        ((covered >> 8u) << 24u) | (grain << 16u),
        (sediment << 6u) | (covered & 63),
    ));
}

const WEAR = 1u;
const DEPOSIT = 2u;
const FLOW = 3u;

// `Settle`, from the finest level, the ground as it was and the cover.
fn new_value(place: vec2<u32>, unused: i32) -> i32 {
    let at = vec2<i32>(place);
    if settling.output == FLOW {
        return i32(min((max(log_of((word_at(1u, at) >> 7u) + 1), settling.least_flow) - settling.least_flow) >> 11u, WHOLE));
    }
    let eroded = word_at(0u, at);
    let original = second_at(at);
    // The sea floor does not wear, nor does the hardest rock.
    let wears = select(0u, min(u32(255 - (third_at(at) >> 8u)) * 2048u, WHOLE), original > settling.base);
    var share = select(WHOLE, wears, eroded < original || settling.limit > 0u);
    if settling.limit > 0u {
        // A small change stays nearly whole, and a large one tends to the limit.
        let total = ((above(eroded, original) + above(original, eroded)) >> 1u) + (settling.limit >> 1u) + 1u;
        let shift = 16u - min(countLeadingZeros(total), 16u);
        share = part_of(share, (((settling.limit >> 1u) >> shift) << 16u) / ((total >> shift) + 1u));
    }
    let height = held(lerp(original, eroded, share), original, settling.base, settling.unit >> 1u);
    let loose = part_of(u32(saturating(MULTIPLY, i32(settling.unit), (word_at(3u, at) >> 6u) << 2u).x), wears);
    let raised = above(height, original);
    let deposit = min(max(select(loose, min(loose, settling.limit), settling.limit > 0u), raised), u32(HIGHEST));
    switch settling.output {
        case DEPOSIT: { return i32(deposit); }
        case WEAR: { return i32(min(deposit - min(deposit, raised) + min(above(original, height), u32(HIGHEST)), u32(HIGHEST))); }
        default: { return height; }
    }
}
