// Random numbers that depend only on a key and a place, so that points can be worked out in any order.
// They are the same as those of `Key::hash`, in `src/base/random.rs`.

// 2^32 divided by the golden ratio. Its multiples spread evenly over the words.
const GOLDEN = 0x9e3779b9u;

// Scrambles a word, so that each of its bits affects all the bits of the result. No two words give the same result.
fn mix_bits(word: u32) -> u32 {
    let a = (word ^ (word >> 16u)) * 0x7feb352du;
    let b = (a ^ (a >> 15u)) * 0x846ca68bu;
    return b ^ (b >> 16u);
}

// A random word for the point (x, y), whose coordinates are below 2^16. Each `draw` gives another word there.
fn hash(key: vec2<u32>, x: u32, y: u32, draw: u32) -> u32 {
    return mix_bits(mix_bits(((y << 16u) | x) ^ key.x) ^ (key.y + draw * GOLDEN));
}

// Scales a random word to a number from 0 to `span`, inclusive. That is the upper word of `fraction * (span + 1)`, which
// is multiplied out in 16-bit halves because WGSL has no 64-bit integers.
fn scale_to(fraction: u32, span: u32) -> u32 {
    let a = vec2(fraction & 0xffffu, fraction >> 16u);
    let b = vec2(span & 0xffffu, span >> 16u);
    let low = a.x * b.x + a.x;
    let middle = a.y * b.x + a.y + (low >> 16u);
    let other_middle = a.x * b.y + (middle & 0xffffu);
    return a.y * b.y + (middle >> 16u) + (other_middle >> 16u);
}
