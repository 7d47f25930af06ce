// The entry point of a kernel that works out each word of its result separately. The importer defines
//
//     fn new_value(at: vec2<u32>, old: i32) -> i32
//
// which is given the word's column and row, and its value so far. A word is usually one point, or else 32 cells.

#import common/band
#import common/field

fn put_value(at: vec2<u32>) {
    result[result_index(at)] = new_value(at, result[result_index(at)]);
}

@compute @workgroup_size(WORKGROUP)
fn points(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    // A strip of one row has no loop, since a loop that runs once slows a software driver by up to 40%.
    if STRIP_ROWS > 1u {
        for (var y = strip.top; y < strip.bottom; y++) { put_value(vec2(strip.column, y)); }
    } else if strip.top < strip.bottom {
        put_value(vec2(strip.column, strip.top));
    }
}
