// Adds water to the closed basins that rivers fill. A basin is known by the level at which it spills.
// The source is the heights, and the second field is the depth of water with every basin full.

struct FillBasins { count: u32 }

@group(0) @binding(PARAMS) var<uniform> params: FillBasins;
// The levels of the basins to fill, from the lowest.
@group(0) @binding(LIST) var<storage, read> levels: array<i32>;

fn new_value(at: vec2<u32>, water: i32) -> i32 {
    let depth = second_at(vec2<i32>(at));
    let level = saturating(ADD, source_at(vec2<i32>(at)), depth).x;
    // A binary search for the first listed level that is not under this one.
    var first = 0u;
    var last = params.count - 1u;
    while first < last {
        let middle = (first + last) / 2u;
        let is_under = levels[middle] < level;
        first = select(first, middle + 1u, is_under);
        last = select(middle, last, is_under);
    }
    return select(water, depth, depth > 0 && levels[first] == level);
}
