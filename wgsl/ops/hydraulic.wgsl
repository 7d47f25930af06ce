// The kernels of the op `hydraulic` that run once for a level or for a result. Its repeated passes are in
// `hydraulic_wash.wgsl`, and `src/ops/water/hydraulic.rs` explains the method and its terms. Each entry point has a
// twin in `src/ops/water/hydraulic/`, which also describes each field of its parameters:
//
//   pack_conditions  conditions.rs  packs the hardness and the rain into one field
//   refine           refine.rs      starts a level from the coarser one
//   points           output.rs      turns the finest level into the heights, or into another result

#import common/band
#import common/field
#import common/hash
#import common/points
#import common/logarithm
#import common/lattice
#import common/mode
#import common/hydraulic_level

// The inputs of `refine` after `level`: the ground that it began as, the new level's ground, and the conditions.
#input 1 coarse_ground
#input 2 fine_ground
#input 3 refine_conditions
// The inputs of `points` after `level`: the heights before the op, and the conditions.
#input 1 original_ground
#input 2 output_conditions
// The inputs of `pack_conditions`.
#input 0 given_hardness
#input 1 given_rain

// The distance between a level's points, in 256ths of a cell of the noise. So the noise's features are about six
// points wide.
const LATTICE_STEP = 43u;
// The greatest difference of shifted heights that is interpolated. Its product with a weight of 1,024 fits an `i32`.
const MAX_CHANGE = 0x100000;

// The values of `Extract.output`, besides 0 for the heights.
const WEAR = 1u;
const DEPOSIT = 2u;
const FLOW = 3u;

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

@group(0) @binding(PARAMS) var<uniform> refining: Refine;
@group(0) @binding(PARAMS) var<uniform> packing: Conditions;
@group(0) @binding(PARAMS) var<uniform> extracting: Extract;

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
    write_point(at, vec4(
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
