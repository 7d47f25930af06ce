// Twin of `Key::hash`.

// 2^32 over the golden ratio, whose multiples spread most evenly.
const GOLDEN = 0x9e3779b9u;

fn mix_bits(word: u32) -> u32 {
    let a = (word ^ (word >> 16u)) * 0x7feb352du;
    let b = (a ^ (a >> 15u)) * 0x846ca68bu;
    return b ^ (b >> 16u);
}

fn hash(key: vec2<u32>, x: u32, y: u32, draw: u32) -> u32 {
    return mix_bits(mix_bits(((y << 16u) | x) ^ key.x) ^ (key.y + draw * GOLDEN));
}

// Scales a random word to 0..=span: the upper half of `fraction * (span + 1)`, with no 64-bit type.
fn scale_to(fraction: u32, span: u32) -> u32 {
    let a = vec2(fraction & 0xffffu, fraction >> 16u);
    let b = vec2(span & 0xffffu, span >> 16u);
    let low = a.x * b.x + a.x;
    let first = a.y * b.x + a.y + (low >> 16u);
    let second = a.x * b.y + (first & 0xffffu);
    return a.y * b.y + (first >> 16u) + (second >> 16u);
}
