// Cells in their rule's colours. `survey` gives each texel a colour and an age, and `show_cells` draws those.

#import common/frame

// Whether the cells are in tiles, and whether the host has counted them since a texel is no smaller than a tile.
override TILED: bool = false;
override COUNTED: bool = false;
override FADE: bool = false;
override HEXAGONS: bool = false;

const BEYOND = vec3(0.045, 0.052, 0.075);
// The generations in which a live cell fades about two thirds of the way.
const FADE_TIME = 24.0;

struct CellView {
    // In texels: the cells that exist, the picture's top left, and its two sides.
    inside: vec4<f32>,
    origin: vec2<f32>,
    across: vec2<f32>,
    down: vec2<f32>,
    // The first texel's cell, from the corner of the table or of the grid, and the size of that.
    corner: vec2<i32>,
    limit: vec2<u32>,
    // To the same texel in the survey before.
    shift: vec2<i32>,
    // A texel is 2 to this many cells wide.
    level: u32,
    side: u32,
    planes: u32,
    pitch: u32,
    ageing: u32,
    // Pixels across a cell.
    scale: f32,
}

@group(0) @binding(3) var surveyed: texture_2d<f32>;
@group(0) @binding(4) var table: texture_2d<f32>;
@group(0) @binding(5) var palette: texture_2d<f32>;
@group(1) @binding(0) var<uniform> view: CellView;
@group(1) @binding(1) var<storage, read> words: array<u32>;

fn entry(at: vec2<u32>) -> u32 {
    return pack4x8unorm(textureLoad(table, at, 0));
}

// The share of a texel's cells that are alive, and the state of the first of them.
fn count(texel: vec2<i32>) -> vec2<f32> {
    if COUNTED {
        let population = f32(entry(vec2<u32>(texel)));
        return vec2(population / exp2(2.0 * f32(view.level)), min(population, 1.0));
    }
    let block = 1u << view.level;
    let at = vec2<u32>(view.corner + texel * i32(block));
    // Words across and rows down, and the steps between them. At most 32 rows stand for a block.
    var taken = vec2(max(block / 32u, 1u), min(block, 32u));
    var steps = vec2(1u, view.pitch * taken.x);
    var start = at.y * view.pitch + at.x / 32u;
    let plane_words = view.side * view.side / 32u;
    if TILED {
        let slot = entry(at / view.side);
        start = slot * view.planes * plane_words + at.x % view.side / 32u * view.side + at.y % view.side;
        steps = vec2(view.side, taken.x);
        taken.y *= min(slot, 1u);
    } else {
        let left = (view.limit - at + vec2(31u, taken.x - 1u)) / vec2(32u, taken.x);
        taken = select(vec2(0u), min(taken, left), all(at < view.limit));
    }
    let columns = (0xffffffffu >> (32u - min(block, 32u))) << (at.x & 31u);
    var population = 0u;
    var first = vec2(0u);
    for (var index = 0u; index < taken.x * taken.y; index++) {
        let word = start + dot(vec2(index % taken.x, index / taken.x), steps);
        var live = 0u;
        for (var plane = 0u; plane < view.planes; plane++) {
            live |= words[word + plane * plane_words] & columns;
        }
        first = select(first, vec2(word, live), population == 0u);
        population += countOneBits(live);
    }
    var state = min(population, 1u);
    for (var plane = 0u; plane < select(0u, view.planes, view.planes > 1u && population > 0u); plane++) {
        state = insertBits(state, words[first.x + plane * plane_words] >> countTrailingZeros(first.y), plane, 1u);
    }
    return vec2(f32(population) / f32(block * min(block, 32u)), f32(state));
}

@fragment
fn survey(in: Screen) -> @location(0) vec4<f32> {
    let texel = vec2<i32>(in.position.xy);
    let counted = count(texel);
    let dead = textureLoad(palette, vec2(0), 0).rgb;
    var colour = textureLoad(palette, vec2(i32(counted.y), 0), 0).rgb;
    var age = 0.0;
    if FADE && counted.y == 1.0 {
        let before = vec2<u32>(texel + view.shift);
        let lived = select(0.0, 255.0 * textureLoad(surveyed, before, 0).a, all(before < textureDimensions(surveyed)));
        age = select(1.0, round(lived) + f32(view.ageing), lived > 0.5);
        colour = mix(mix(dead, colour * vec3(0.35, 0.7, 1.0), 0.55), colour, exp((1.0 - age) / FADE_TIME));
    }
    // One live cell must still be seen, however large the block.
    return vec4(mix(dead, colour, mix(min(0.25 + 0.1 * f32(view.level), 0.9), 1.0, sqrt(counted.x))), age / 255.0);
}

// The square of the distance across a hexagonal rule's sheared rows.
fn hexagonal_distance(offset: vec2<f32>) -> f32 {
    return dot(offset, offset) - offset.x * offset.y;
}

fn nearer(a: vec2<f32>, b: vec2<f32>, place: vec2<f32>) -> vec2<f32> {
    return select(b, a, hexagonal_distance(a - place) < hexagonal_distance(b - place));
}

@fragment
fn show_cells(in: Screen) -> @location(0) vec4<f32> {
    let place = view.origin + in.uv.x * view.across + in.uv.y * view.down;
    var sampled: vec2<f32>;
    var line: f32;
    if HEXAGONS {
        let first = floor(place - 0.5) + 0.5;
        sampled = nearer(nearer(first, first + 1.0, place), nearer(first + vec2(1.0, 0.0), first + vec2(0.0, 1.0), place), place);
        let offset = place - sampled;
        let outwards = max(max(abs(2.0 * offset.x - offset.y), abs(2.0 * offset.y - offset.x)), abs(offset.x + offset.y));
        line = (1.0 - smoothstep(0.1, 1.1, 0.5 * (1.0 - outwards) * view.scale)) * smoothstep(3.0, 8.0, view.scale);
    } else {
        // Blended over one pixel at a texel's edge, and crisp within.
        let edge = round(place);
        sampled = edge + clamp((place - edge) * max(view.scale * exp2(f32(view.level)), 1.0), vec2(-0.5), vec2(0.5));
        // From afar a blend would lose a lone cell.
        sampled = select(sampled, floor(place) + 0.5, view.level > 1u);
        line = f32(any(fract(place) * view.scale < vec2(1.0)) && view.scale > 6.5);
    }
    let colour = textureSampleLevel(surveyed, clamped, sampled / vec2<f32>(textureDimensions(surveyed)), 0.0).rgb;
    let exists = all(select(place, sampled, HEXAGONS) >= view.inside.xy) && all(select(place, sampled, HEXAGONS) < view.inside.zw);
    return vec4(select(BEYOND, mix(colour, vec3(0.135, 0.16, 0.22), 0.8 * line), exists), 1.0);
}
