// Draws the ground: one patch of triangles, instanced over a quadtree and raised to the heights in the field's
// buffer. `src/render/terrain.rs` and `src/render/lod.rs` explain the method.

#import common/frame
#import common/air
#import common/ground
#import common/water
#import common/cover

// Whether a pixel can be finer than the relief texture, and so reads the layer itself.
override DETAIL: bool = false;
// Whether there are lakes or rivers.
override LAKES: bool = false;
// Whether there are objects, which shade the ground.
override OBJECTS: bool = false;
// Whether the overlay tints the ground.
override TINT: bool = false;
// Whether the overlay replaces the ground's colour.
override FALSE_COLOUR: bool = false;
// Whether lines of equal height are drawn.
override CONTOURS: bool = false;
// Whether the ground is grey, and shaded by its slope alone.
override HILLSHADE: bool = false;

// One contour in this many is drawn bolder, as on a map.
const CONTOURS_PER_INDEX = 5.0;
// Contours lie this fraction of their spacing below their heights, so that level ground at a round height is not all line.
const CONTOUR_DROP = 0.002;
// The colours of contours on land and under water, and of water in a hillshade, in sRGB.
const LAND_CONTOUR = vec3(0.17, 0.09, 0.03);
const WATER_CONTOUR = vec3(0.05, 0.2, 0.4);
const HILLSHADE_WATER = vec3(0.6, 0.75, 0.87);

// The quads along a side of a whole patch.
const PATCH_QUADS = 32;
// Whether only the north-west quarter of the patch is used.
override QUARTERS: bool = false;
// The fraction of a level's range at which it starts to turn into the next. `MIN_RANGE` in `src/render/lod.rs`
// depends on it.
const MORPH_START = 0.76;

struct Ground {
    @builtin(position) position: vec4<f32>,
    @location(0) world: vec3<f32>,
    // On a side wall: its outward direction, and the height of the ground above.
    @location(1) wall: vec3<f32>,
}

// A patch's vertex. Far from the eye the odd ones slide onto even ones, to meet the next level with no crack.
fn patch_vertex(corner: vec2<u32>, level: u32, index: vec2<i32>) -> vec3<f32> {
    let last = vec2<i32>(frame.size) - 1;
    let fine = min(vec2<i32>(corner) + (index << vec2(level)), last);
    let coarse = min(vec2<i32>(corner) + ((index & vec2(~1)) << vec2(level)), last);
    if FLAT {
        // The border's vertices move out by half a cell, so that the outer cells are drawn whole.
        let place = vec2<f32>(fine) + select(select(vec2(0.0), vec2(-0.5), fine == vec2(0)), vec2(0.5), fine == last);
        return vec3(place.x, 0.0, place.y);
    }
    let away = length(vec3(vec2<f32>(fine) - frame.eye.xz, frame.lod_lift));
    let fraction = away / (frame.lod_range * f32(PATCH_QUADS << level));
    let morph = clamp((fraction - MORPH_START) / (0.99 - MORPH_START), 0.0, 1.0);
    let start = vec3(f32(fine.x), height_at(fine), f32(fine.y));
    let end = vec3(f32(coarse.x), height_at(coarse), f32(coarse.y));
    return select(start + (end - start) * morph, end, morph == 1.0);
}

// The column and the row of a vertex within its patch.
fn index_in_patch(vertex: u32) -> vec2<i32> {
    return vec2(i32(vertex) % (PATCH_QUADS + 1), i32(vertex) / (PATCH_QUADS + 1));
}

// An instance is the patch's corner, its level, and for a wall its side: west, east, north or south.
@vertex
// A vertex of the ground. An instance is a `Patch` of `src/render/terrain.rs`: the corner, the level and the side.
fn top(@builtin(vertex_index) vertex: u32, @location(0) instance: vec4<u32>) -> Ground {
    var world = patch_vertex(instance.xy, instance.z, index_in_patch(vertex));
    if !FLAT {
        world.y = max(world.y, frame.sea);
    }
    return Ground(frame.clip_from_world * vec4(world, 1.0), world, vec3(0.0));
}

@vertex
// A vertex of the wall under one side of a patch. The sides 0 to 3 are west, east, north and south.
fn side(@builtin(vertex_index) vertex: u32, @location(0) instance: vec4<u32>) -> Ground {
    let index = index_in_patch(vertex);
    let far = i32(instance.w & 1u);
    let runs_south = instance.w < 2u;
    let along = vec2(far * select(PATCH_QUADS, PATCH_QUADS / 2, QUARTERS), index.x);
    let above = patch_vertex(instance.xy, instance.z, select(along.yx, along, runs_south));
    let world = vec3(above.x, max(select(frame.base, above.y, index.y == 0), frame.sea), above.z);
    let outward = vec2(f32(2 * far - 1), 0.0);
    return Ground(frame.clip_from_world * vec4(world, 1.0), world, vec3(select(outward.yx, outward, runs_south), above.y));
}

// The number of cells across this pixel.
fn footprint_of(place: vec2<f32>) -> f32 {
    return sqrt(length(dpdx(place)) * length(dpdy(place)));
}

// How far a pixel of this footprint shows the relief texture's means (1) and not the layer's own values (0).
fn coarseness(footprint: f32) -> f32 {
    return select(1.0, smoothstep(0.5, 1.0, footprint / f32(frame.block)), DETAIL);
}

// The gradient eastwards and southwards, and the height less the datum, as finely as this pixel can show them.
fn relief_here(place: vec2<f32>) -> vec3<f32> {
    let texel = textureSample(relief, clamped, relief_uv(place));
    var coarse = vec3(texel.xy, texel.z + texel.w);
    let cell_height = 65536.0 * frame.height_scale;
    if CELLS {
        coarse.z = coarse.z * cell_height - frame.datum;
    }
    if !DETAIL {
        return coarse;
    }
    let corner = vec2<i32>(floor(place));
    let t = place - floor(place);
    var fine: vec3<f32>;
    if CELLS {
        let h = vec4(stored(corner), stored(corner + vec2(1, 0)), stored(corner + vec2(0, 1)), stored(corner + 1));
        let rows = mix(h.xz, h.yw, t.x);
        fine = vec3(mix(h.y - h.x, h.w - h.z, t.y), rows.y - rows.x, mix(rows.x, rows.y, t.y)) * cell_height;
        fine.z -= frame.datum;
    } else {
        let north = mix(relief_at(corner, 1), relief_at(corner + vec2(1, 0), 1), t.x);
        fine = mix(north, mix(relief_at(corner + vec2(0, 1), 1), relief_at(corner + 1, 1), t.x), t.y);
    }
    return mix(fine, coarse, coarseness(footprint_of(place)));
}

// A surface's colour under the field that is laid over it.
fn overlaid(colour: vec3<f32>, value: f32) -> vec3<f32> {
    if !TINT && !FALSE_COLOUR {
        return colour;
    }
    if TINT {
        return mix(colour, vec3(0.62, 0.06, 0.22), 0.62 * value);
    }
    let weights = max(1.0 - abs(3.0 * value - vec4(0.0, 1.0, 2.0, 3.0)), vec4(0.0));
    // Level ground in the sun then has the legend's colour.
    return pow((frame.false_colours * weights).rgb, vec3(2.2)) / lit(UP, 1.0, 1.0);
}

// The water's depth, the fraction of the pixel that it covers, and 1 if it is the sea.
fn water_here(place: vec2<f32>, height: f32, footprint: f32) -> vec3<f32> {
    var water = vec3(0.0);
    if SEA {
        let depth = frame.sea - height;
        water = vec3(depth * open_sea(place), smoothstep(-1.0, 1.0, depth / max(fwidth(depth), 1e-6)), 1.0);
    }
    if SEA && CELLS {
        // The mean height of a sparse pattern is under the sea, which would hide it. So where a pixel covers many
        // cells, the land has the fraction of the pixel that the live cells have.
        let alive = clamp(height / (65536.0 * frame.height_scale), 0.0, 1.0);
        water = mix(water, vec3(frame.sea * open_sea(place), 1.0 - alive, 1.0), coarseness(footprint));
    }
    if LAKES {
        let texel = map_at(shores, place);
        // From afar a shore is no line, and a narrow river must still show.
        let far = smoothstep(0.4, 1.0, footprint / f32(frame.block));
        let wet = mix(smoothstep(-1.0, 1.0, texel.x / max(fwidth(texel.x), 1e-6)), texel.y, far);
        let depth = mix(texel.x, texel.z / max(texel.y, 1e-3), far);
        // Fresh water is darker than the sea.
        water = vec3(max(water.x, 3.0 * depth), max(water.y, wet), f32(water.y > wet));
    }
    return water;
}

// The fraction of a pixel that is covered by lines `width` pixels wide, which lie wherever `level` is whole. `per_pixel` is
// how much the level changes across the pixel. Lines fade where they come so close that they would only darken the ground.
fn lines_at_whole(level: f32, per_pixel: f32, width: f32) -> f32 {
    let pixels_away = abs(level - round(level)) / max(per_pixel, 1e-7);
    return clamp(0.5 * width + 0.5 - pixels_away, 0.0, 1.0) * (1.0 - smoothstep(0.25, 0.55, per_pixel));
}

// How strongly contours colour this pixel, from 0 to 1. `here` is from `relief_here`.
fn contours_here(place: vec2<f32>, here: vec3<f32>, footprint: f32) -> f32 {
    // Up close the relief texture's few bits would make the lines jagged, so the heights come from the layer itself.
    let corner = vec2<i32>(floor(place));
    let t = place - floor(place);
    let h = vec4(height_at(corner), height_at(corner + vec2(1, 0)), height_at(corner + vec2(0, 1)), height_at(corner + 1));
    let rows = mix(h.xz, h.yw, t.x);
    let fine = vec3(mix(h.y - h.x, h.w - h.z, t.y), rows.y - rows.x, mix(rows.x, rows.y, t.y));
    let coarse = vec3(here.xy, here.z + frame.datum);
    let levels = mix(fine, coarse, smoothstep(1.0, 2.0, footprint / f32(frame.block))) / frame.contour_spacing;
    // The change across a pixel comes from the gradient. `dpdx` of the level itself is wrong at a triangle's edge on
    // lavapipe.
    let per_pixel = length(vec2(dot(levels.xy, dpdx(place)), dot(levels.xy, dpdy(place))));
    let level = levels.z + CONTOUR_DROP;
    let index = lines_at_whole(level / CONTOURS_PER_INDEX, per_pixel / CONTOURS_PER_INDEX, 1.5);
    return max(0.55 * lines_at_whole(level, per_pixel, 1.0), 0.8 * index);
}

// The hillshade's colour in sRGB. Level ground has the same grey wherever the sun is, and slopes that face away from the
// sun still differ from one another.
fn hillshade(normal: vec3<f32>, laid_over: f32, wet: f32) -> vec3<f32> {
    let grey = clamp(0.74 + 0.62 * (dot(normal, frame.sun) - frame.sun.y), 0.06, 1.0);
    let colour = mix(vec3(grey), HILLSHADE_WATER * (0.9 + 0.14 * grey), wet);
    return encoded(overlaid(pow(colour, vec3(2.2)), laid_over)).rgb;
}

@fragment
// A pixel of the ground, with any contours over it.
fn shade_top(in: Ground) -> @location(0) vec4<f32> {
    let here = relief_here(in.world.xz);
    let footprint = footprint_of(in.world.xz);
    let height = here.z + frame.datum;
    var water = vec3(0.0);
    if SEA || LAKES {
        water = water_here(in.world.xz, height, footprint);
    }
    var contours = 0.0;
    if CONTOURS {
        contours = contours_here(in.world.xz, here, footprint);
    }
    let colour = ground_colour(in, here, footprint, water);
    if !CONTOURS {
        return colour;
    }
    // Lines under water are fainter, so that the coast stays the clearest line.
    return vec4(mix(colour.rgb, mix(LAND_CONTOUR, WATER_CONTOUR, water.y), contours * (1.0 - 0.7 * water.y)), 1.0);
}

// The colour of the ground with its water and its haze, made ready for the screen. `here` is from `relief_here`, and
// `water` from `water_here`.
fn ground_colour(in: Ground, here: vec3<f32>, footprint: f32, water: vec3<f32>) -> vec4<f32> {
    let normal = normalize(vec3(-here.x, 1.0, -here.y));
    let height = here.z + frame.datum;
    let world = vec3(in.world.x, select(in.world.y, height, FLAT), in.world.z);
    var visibility = vec2(1.0);
    if !CELLS {
        visibility = textureSampleLevel(light, clamped, relief_uv(world.xz), 0.0).xy;
    }
    // The overlay is sampled before any water is tested for, since a branch that only some pixels take has no derivatives.
    var laid_over = 0.0;
    if TINT || FALSE_COLOUR {
        laid_over = textureSample(overlay, clamped, relief_uv(world.xz)).r;
    }
    if FALSE_COLOUR {
        // Some of the light comes from above, so that a slope in shade can still be read.
        return encoded(overlaid(vec3(0.0), laid_over) * mix(lit(normal, 1.0, visibility.y), lit(UP, 1.0, 1.0), 0.4));
    }
    if HILLSHADE {
        return vec4(hillshade(normal, laid_over, water.y), 1.0);
    }
    var coloured_at = world;
    if SEA && CELLS {
        // From afar the mesh meets only a few of the cells, so all their land takes the colour of half way up a beach.
        coloured_at.y = mix(world.y, frame.sea + 0.5 * frame.clarity, coarseness(footprint));
    }
    var ground = surface_of(coloured_at, normal, footprint);
    if OBJECTS {
        let hidden = map_at(cover, world.xz);
        // On a cliff a shadow would be a streak.
        visibility *= 1.0 - vec2(select(0.6, 0.9, FINE), 0.55) * hidden.rg * smoothstep(0.45, 0.8, normal.y);
        if !FINE || TINT {
            ground.colour = mix(ground.colour, 1.6 * FOLIAGE, hidden.b);
        }
    }
    var colour = overlaid(ground.colour, laid_over) * lit(ground.normal, visibility.x, visibility.y);
    if SEA || LAKES {
        if water.y > 0.0 {
            let body = water_colour(water.x);
            var under = mix(0.75 * ground.colour, body.rgb, body.a);
            if FINE {
                // Surf on the coast, and white water where a river falls.
                let noise = textureSampleLevel(detail_texture, repeating, 30.0 * world.xz / frame.span, log2(footprint * 15360.0 / frame.span)).r;
                let surf = 1.0 - smoothstep(0.0, 0.09 * noise * frame.clarity, water.x);
                let rapids = smoothstep(0.12, 0.7, length(here.xy) * noise * 2.0) * water.y;
                under = mix(under, vec3(0.55), mix(0.5 * rapids, 0.55 * surf, water.z));
            }
            let light = lit(UP, 0.35 + 0.65 * visibility.x, visibility.y);
            let surface = water_surface(overlaid(under, laid_over) * light, world, visibility.x, footprint, mix(0.035, 0.3, water.z));
            colour = mix(colour, surface, water.y);
        }
    }
    return hazed(colour, world);
}

// The cut sides of the block: turf, then beds of earth.
@fragment
// A pixel of the cut sides of the block, which show turf and then beds of earth.
fn shade_side(in: Ground) -> @location(0) vec4<f32> {
    let along = (in.world.x + in.world.z) / frame.span;
    let below = (in.wall.z - in.world.y) / frame.span;
    let bed = mix(in.world.y / frame.span, -below, 0.45);
    let beds = textureSample(detail_texture, repeating, vec2(0.12 * along, 5.0 * bed)).g;
    let grain = textureSample(detail_texture, repeating, 5.0 * vec2(along, in.world.y / frame.span)).r;
    var colour = mix(vec3(0.06, 0.042, 0.03), vec3(0.34, 0.26, 0.18), beds) * (0.6 + 0.8 * grain);
    colour = mix(vec3(0.07, 0.05, 0.03), colour, smoothstep(0.001, 0.007, below));
    return hazed(colour * (lit(vec3(in.wall.x, 0.0, in.wall.y), 0.6, 1.0) + 0.15), in.world);
}

// The fraction of a box of cells that is alive. Cell n covers n to n + 1, and the box is under 32 cells wide.
fn live_fraction(low: vec2<f32>, high: vec2<f32>) -> f32 {
    let first = vec2<u32>(low);
    let last = min(vec2<u32>(high), frame.size - 1u);
    let shift = first.x & 31u;
    let top_bit = min(last.x - first.x, 31u);
    var live = 0.0;
    for (var y = first.y; y <= last.y; y++) {
        let bits = (layer_word(first.x >> 5u, y) >> shift) | ((layer_word(last.x >> 5u, y) << 1u) << (31u - shift));
        let whole = f32(countOneBits(bits << (31u - top_bit)));
        let outside = f32(bits & 1u) * fract(low.x) + f32((bits >> top_bit) & 1u) * (f32(last.x) + 1.0 - high.x);
        live += (whole - outside) * (min(high.y, f32(y + 1u)) - max(low.y, f32(y)));
    }
    return live / max((high.x - low.x) * (high.y - low.y), 1e-6);
}

// The flat view of cells: crisp squares up close, and their density from afar.
@fragment
fn shade_cells(in: Ground) -> @location(0) vec4<f32> {
    let place = in.world.xz + 0.5;
    var live: f32;
    var line = 0.0;
    if DETAIL {
        // A pixel that is finer than a cell reads a box within that one cell, so that its edges are crisp.
        let crisp = frame.footprint <= 1.0;
        let centre = select(place, floor(place) + 0.5, crisp);
        let reach = select(0.5 * frame.footprint, 0.25, crisp);
        let size = vec2<f32>(frame.size);
        live = live_fraction(clamp(centre - reach, vec2(0.0), size - 0.5), clamp(centre + reach, vec2(0.5), size));
        line = f32(any(fract(place) < vec2(frame.footprint)) && frame.footprint < 0.15);
    } else {
        live = textureSample(relief, clamped, relief_uv(in.world.xz)).z;
    }
    let dead = mix(vec3(0.010, 0.015, 0.028), vec3(0.02, 0.029, 0.05), line);
    let glow = mix(vec3(0.10, 0.85, 0.95), vec3(0.62, 1.0, 0.72), live);
    return encoded(mix(dead, glow, live * (1.0 - line)));
}
