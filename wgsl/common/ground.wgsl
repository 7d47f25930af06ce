// Reads heights or cells straight from the storage buffer of a field, which is called `layer` here. Only a band of
// its rows may be bound.

#import common/frame

// Whether the field has a bit for each cell, and not a word for each height.
override CELLS: bool = false;

struct Window {
    // The field's last column and row. Reads beyond them repeat them.
    last: vec2<i32>,
    // The words in a row.
    pitch: u32,
    // The words of the buffer that lie before the part that is bound.
    origin: u32,
}

@group(1) @binding(0) var<uniform> window: Window;
@group(1) @binding(1) var<storage, read> layer: array<u32>;

// The word in a column of row `y`.
fn layer_word(column: u32, y: u32) -> u32 {
    return layer[y * window.pitch + column - window.origin];
}

// The raw height at a point, or 0 or 1 for a cell.
fn stored(point: vec2<i32>) -> f32 {
    let at = vec2<u32>(clamp(point, vec2(0), window.last));
    if CELLS {
        return f32((layer_word(at.x >> 5u, at.y) >> (at.x & 31u)) & 1u);
    }
    return f32(bitcast<i32>(layer_word(at.x, at.y)));
}

// The height at a point, in world units. A live cell has the height 1.
fn height_at(point: vec2<i32>) -> f32 {
    return stored(point) * frame.height_scale * select(1.0, 65536.0, CELLS);
}

// The gradient eastwards and southwards, between the points `reach` to each side, and the height less the frame's
// datum.
fn relief_at(point: vec2<i32>, reach: i32) -> vec3<f32> {
    let low = clamp(point - reach, vec2(0), window.last);
    let high = clamp(point + reach, vec2(0), window.last);
    let rise = vec2(
        height_at(vec2(high.x, point.y)) - height_at(vec2(low.x, point.y)),
        height_at(vec2(point.x, high.y)) - height_at(vec2(point.x, low.y)),
    );
    return vec3(rise / vec2<f32>(max(high - low, vec2(1))), height_at(point) - frame.datum);
}
