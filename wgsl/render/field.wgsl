// A field as a texture from 0 to 1, with the relief texture's texels.

// Whether those stand for the frame's `overlay_range`.
override SCALED: bool = false;

@fragment
fn field(in: Screen) -> @location(0) vec4<f32> {
    let corner = vec2<u32>(in.position.xy) * frame.block;
    var sum = 0.0;
    for (var index = 0u; index < frame.block * frame.block; index++) {
        sum += stored(vec2<i32>(corner + vec2(index % frame.block, index / frame.block)));
    }
    let value = sum / f32(frame.block * frame.block) / select(65536.0, 1.0, CELLS);
    let range = select(vec2(0.0, 1.0), frame.overlay_range, SCALED);
    return vec4(clamp((value - range.x) / max(range.y - range.x, 1e-9), 0.0, 1.0));
}
