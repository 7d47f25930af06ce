// Straight pieces of a line, such as a road or a brush stroke, and how far points are from them. This gives the same
// values as `src/compute/segment.rs`.

#import common/band
#import common/field

// Positions and distances are in cells, with this many bits of fraction.
const FRACTION_BITS = 12u;
// The components of a direction have this many bits of fraction.
const DIRECTION_BITS = 15u;

@group(0) @binding(LIST) var<storage, read> list: array<vec4<i32>>;

struct Segment {
    start: vec2<i32>,
    // The unit vector from the start towards the end.
    direction: vec2<i32>,
    length: i32,
    // Three words whose meaning is up to the kernel.
    data: vec3<i32>,
}

// The segment that starts at this index of the list. Each segment takes two of the list's elements.
fn segment_at(index: i32) -> Segment {
    let head = list[index];
    let tail = list[index + 1];
    return Segment(head.xy, head.zw, tail.x, tail.yzw);
}

// Where a point lies in relation to a segment.
struct Nearest {
    // The distance from the point to the nearest place on the segment.
    distance: i32,
    // The distance from the segment's start to that nearest place.
    along: i32,
    // The distance from the endless line through the segment. It is positive on the right, as seen from above.
    across: i32,
}

// Each of two distances times that component of a direction, with no product over 32 bits.
fn scaled(distances: vec2<i32>, direction: vec2<i32>) -> vec2<i32> {
    let high = distances >> vec2(DIRECTION_BITS);
    let low = distances & vec2((1i << DIRECTION_BITS) - 1);
    return high * direction + ((low * direction) >> vec2(DIRECTION_BITS));
}

// Where a point of the grid lies in relation to a segment.
fn nearest(segment: Segment, point: vec2<i32>) -> Nearest {
    let offset = (point << vec2(FRACTION_BITS)) - segment.start;
    let ahead = dot(scaled(offset, segment.direction), vec2(1));
    let across = dot(scaled(offset.yx, segment.direction), vec2(1, -1));
    let along = min(max(ahead, 0), segment.length);
    return Nearest(i32(hypot(vec2(ahead - along, across))), along, across);
}
