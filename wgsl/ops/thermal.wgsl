// Talus. Two neighbours work out the same amount to pass between them, so no mass is made or lost.

#import common/field
#import common/points

struct Slide {
    // The drop that stands, to a side neighbour and to a corner one.
    drops: vec2<u32>,
}

@group(0) @binding(PARAMS) var<uniform> params: Slide;

fn new_value(at: vec2<u32>, unused: i32) -> i32 {
    let here = source_at(vec2<i32>(at));
    var change = 0u;
    for (var index = 0; index < 9; index++) {
        let other = vec2<i32>(at) + vec2(index % 3, index / 3) - 1;
        let there = select(here, source_at(other), all(vec2<u32>(other) < band.size));
        let stands = select(params.drops.x, params.drops.y, (index & 1) == 0);
        change += (max(above(there, here), stands) - stands) >> 3u;
        change -= (max(above(here, there), stands) - stands) >> 3u;
    }
    return here + bitcast<i32>(change);
}
