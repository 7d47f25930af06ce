// Straight pieces of a line, and how far points are from them. Twin of `src/compute/segment.rs`.

// Positions and distances are in cells, with this many bits of fraction.
const FRACTION_BITS = 12u;

@group(0) @binding(LIST) var<storage, read> list: array<vec4<i32>>;

struct Segment {
    start: vec2<i32>,
    // With 15 bits of fraction.
    direction: vec2<i32>,
    length: i32,
    data: vec3<i32>,
}

// Each takes two entries of the list.
fn segment_at(index: i32) -> Segment {
    let head = list[index];
    let tail = list[index + 1];
    return Segment(head.xy, head.zw, tail.x, tail.yzw);
}

struct Nearest {
    distance: i32,
    // From the segment's start to its nearest point.
    along: i32,
    // From its line, and positive on its right.
    across: i32,
}

fn scaled(distances: vec2<i32>, parts: vec2<i32>) -> vec2<i32> {
    return (distances >> vec2(15u)) * parts + (((distances & vec2(0x7fff)) * parts) >> vec2(15u));
}

fn nearest(segment: Segment, point: vec2<i32>) -> Nearest {
    let offset = (point << vec2(FRACTION_BITS)) - segment.start;
    let ahead = dot(scaled(offset, segment.direction), vec2(1));
    let across = dot(scaled(offset.yx, segment.direction), vec2(1, -1));
    let along = min(max(ahead, 0), segment.length);
    return Nearest(i32(hypot(vec2(ahead - along, across))), along, across);
}
