// Cheap smooth noise: random bytes at whole positions, blended between them. Twin of `src/compute/cpu/lattice.rs`.

#import common/hash

// The four bytes of a word, lowest first.
fn bytes_of(word: u32) -> vec4<i32> {
    return vec4<i32>((vec4(word) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u));
}

// Four independent noises from -128 to 127, at a position with 8 bits of fraction.
fn lattice_noise(key: vec2<u32>, position: vec2<u32>) -> vec4<i32> {
    let corner = position >> vec2(8u);
    let t = vec2<i32>(position & vec2(255u));
    let eased = (t * t * (768 - 2 * t)) >> vec2(16u);
    let west = bytes_of(hash(key, corner.x, corner.y, 0u)) * (256 - eased.y)
        + bytes_of(hash(key, corner.x, corner.y + 1u, 0u)) * eased.y;
    let east = bytes_of(hash(key, corner.x + 1u, corner.y, 0u)) * (256 - eased.y)
        + bytes_of(hash(key, corner.x + 1u, corner.y + 1u, 0u)) * eased.y;
    return ((west * (256 - eased.x) + east * eased.x) >> vec4(16u)) - 128;
}
