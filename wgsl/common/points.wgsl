// The entry point of a shader that gives each point, or each word of cells, its `new_value`.

fn put_value(at: vec2<u32>) {
    result[result_index(at)] = new_value(at, result[result_index(at)]);
}

@compute @workgroup_size(WORKGROUP)
fn points(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    // A loop that runs once would cost a software driver up to 40%.
    if STRIP_ROWS > 1u {
        for (var y = strip.top; y < strip.bottom; y++) { put_value(vec2(strip.column, y)); }
    } else if strip.top < strip.bottom {
        put_value(vec2(strip.column, strip.top));
    }
}
