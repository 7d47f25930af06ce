// Gives either the *top*, which is the height of the ground or of the water over it, or the water's depth, which is
// negative on land. Twin of `src/art/land/water.rs`.

#import common/field
#import common/points
#import common/mode

#input 0 heights
// The water's depth.
#input 1 water

struct Shore {
    // The furthest that the water is taken to lie under dry land, in raw heights.
    dry: u32,
    // Whether the result is the top, and not the depth.
    is_top: u32,
    // Whether `water` really is the water's depth. Only the top can be made without it.
    has_water: u32,
    // Dry ground that is exactly at the level of the `sea` is given the height `sea_floor`.
    sea: i32,
    sea_floor: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Shore;

fn top(at: vec2<i32>) -> i32 {
    return saturating(ADD, heights_at(at), max(water_at(at), 0)).x;
}

fn new_value(place: vec2<u32>, unused: i32) -> i32 {
    let at = vec2<i32>(place);
    if params.is_top == 1u {
        let ground = select(heights_at(at), params.sea_floor, heights_at(at) == params.sea);
        return select(ground, top(at), params.has_water == 1u && water_at(at) > 0);
    }
    var bank = params.dry;
    for (var index = 0; index < 9; index++) {
        let there = at + vec2(index % 3, index / 3) - 1;
        let depth = water_at(there);
        if depth > 0 {
            // Water that a user painted may stand above the land beside it, and must still end.
            bank = min(bank, max(above(heights_at(at), top(there)), u32(depth) >> 2u));
        }
    }
    // A sill is a line of shallow points across a river, and is drawn as deep as the water on both sides.
    var drawn = water_at(at);
    for (var index = 0; index < 4; index++) {
        let step = vec2(index % 3, index / 3) - 1;
        drawn = max(drawn, min(water_at(at + step), water_at(at - step)));
    }
    return select(-i32(bank), drawn, water_at(at) > 0);
}
