// Draws cells in their rule's colours, in two passes. `survey` counts the cells in sight into a texture, giving
// each texel a colour and an age. `show_cells` draws the picture from that. See `src/render/cell_scene.rs`.

#import common/frame

// Whether the cells are in a pool of tiles, and not in one grid.
override TILED: bool = false;
// Whether the host has already counted each texel's cells, which it does if a texel is no smaller than a tile.
override COUNTED: bool = false;
// Whether live cells dim as they age.
override FADE: bool = false;
// Whether cells are drawn as hexagons.
override HEXAGONS: bool = false;

// The colour outside a grid that has a border.
const BEYOND = vec3(0.045, 0.052, 0.075);
// The generations in which a live cell fades about two thirds of the way.
const FADE_TIME = 24.0;

struct CellView {
    // The cells that exist, in texels: the left, top, right and bottom.
    inside: vec4<f32>,
    // The picture's top left, in texels.
    origin: vec2<f32>,
    // The picture's top side, as a vector in texels.
    across: vec2<f32>,
    // The picture's left side, as a vector in texels.
    down: vec2<f32>,
    // The first texel's cell, counted from the corner of the table of tiles or of the grid.
    corner: vec2<i32>,
    // The size of the table of tiles, or of the grid.
    limit: vec2<u32>,
    // The offset from a texel to the same place in the survey before.
    shift: vec2<i32>,
    // A texel is 2 to this power of cells wide.
    level: u32,
    // The cells along a side of a tile.
    side: u32,
    // The bits in a cell's state. A tile has a plane of words for each.
    planes: u32,
    // The words in a row of the grid.
    pitch: u32,
    // The generations by which live cells have aged since the survey before.
    ageing: u32,
    // Pixels across a cell.
    scale: f32,
}

// The survey. While a new one is being drawn, this is the one before.
@group(0) @binding(3) var surveyed: texture_2d<f32>;
// Each tile's slot in the pool, or each texel's population, as the four bytes of a texel.
@group(0) @binding(4) var table: texture_2d<f32>;
// The colour of each state.
@group(0) @binding(5) var palette: texture_2d<f32>;
@group(1) @binding(0) var<uniform> view: CellView;
@group(1) @binding(1) var<storage, read> words: array<u32>;

// A number from the table.
fn entry(at: vec2<u32>) -> u32 {
    return pack4x8unorm(textureLoad(table, at, 0));
}

// The fraction of a texel's cells that are alive, and the state of the first live one.
fn count(texel: vec2<i32>) -> vec2<f32> {
    if COUNTED {
        let population = f32(entry(vec2<u32>(texel)));
        return vec2(population / exp2(2.0 * f32(view.level)), min(population, 1.0));
    }
    let block = 1u << view.level;
    let at = vec2<u32>(view.corner + texel * i32(block));
    // `taken` is the words across and the rows down that are read, and `steps` the distances between them.
    // At most 32 rows stand for a block.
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
// A texel's colour, with its cell's age in the alpha.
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

// Whichever of two hexagons' centres is nearer to a place.
fn nearer(a: vec2<f32>, b: vec2<f32>, place: vec2<f32>) -> vec2<f32> {
    return select(b, a, hexagonal_distance(a - place) < hexagonal_distance(b - place));
}

@fragment
// A pixel of the picture. Up close, it has lines between the cells.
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
