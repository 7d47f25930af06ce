// Heights from cells.

@group(0) @binding(SOURCE) var<storage, read> source_words: array<u32>;
@group(0) @binding(RESULT) var<storage, read_write> result_quads: array<vec4<i32>>;

@compute @workgroup_size(WORKGROUP)
fn mirror(@builtin(global_invocation_id) id: vec3<u32>) {
    let strip = strip_of(id.x);
    let bits = quad_columns(strip.column) & vec4(31u);
    for (var y = strip.top; y < strip.bottom; y++) {
        let word = source_words[y * words_per_row() + (strip.column >> 3u) - band.origins.x];
        result_quads[result_quad(strip.column, y)] = vec4<i32>((vec4(word) >> bits) & vec4(1u)) * i32(WHOLE);
    }
}
