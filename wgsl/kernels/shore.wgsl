// From the heights and the water: the top of either, or the water's depth, which is negative on land.

#import common/field
#import common/points
#import common/mode

struct Shore {
    // How far under land the water is taken to be, at most.
    dry: u32,
    is_top: u32,
    // Whether the second field is the water's depth. Only the top can be made without it.
    has_water: u32,
    // Dry ground that is exactly at the level of the `sea` is given the height `sea_floor`.
    sea: i32,
    sea_floor: i32,
}

@group(0) @binding(PARAMS) var<uniform> params: Shore;

fn top(at: vec2<i32>) -> i32 {
    return saturating(ADD, source_at(at), max(second_at(at), 0)).x;
}

fn new_value(place: vec2<u32>, unused: i32) -> i32 {
    let at = vec2<i32>(place);
    if params.is_top == 1u {
        let ground = select(source_at(at), params.sea_floor, source_at(at) == params.sea);
        return select(ground, top(at), params.has_water == 1u && second_at(at) > 0);
    }
    var bank = params.dry;
    for (var way = 0; way < 9; way++) {
        let there = at + vec2(way % 3, way / 3) - 1;
        let depth = second_at(there);
        if depth > 0 {
            // Water that a user painted may stand above the land beside it, and must still end.
            bank = min(bank, max(above(source_at(at), top(there)), u32(depth) >> 2u));
        }
    }
    // A sill is a line of shallow points across a river, and is drawn as deep as the water on both sides.
    var drawn = second_at(at);
    for (var way = 0; way < 4; way++) {
        let step = vec2(way % 3, way / 3) - 1;
        drawn = max(drawn, min(second_at(at + step), second_at(at - step)));
    }
    return select(-i32(bank), drawn, second_at(at) > 0);
}
