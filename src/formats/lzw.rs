//! A GIF frame's compression. It gives the gif crate's bytes, but crosses a run of unchanged pixels in one step, and
//! most of an animation's pixels are those.

use rustc_hash::FxHashMap;

const MOST_CODES: u32 = 1 << 12;
/// The crate does not remember this one of the strings that are a pixel longer than another.
const FORGOTTEN: u16 = 17;

/// The least width of a code, and then the codes. `usual` is the pixel that comes in long runs.
pub fn encode(pixels: &[u8], usual: u8) -> Vec<u8> {
    let highest = if pixels.contains(&u8::MAX) { u8::MAX } else { pixels.iter().copied().max().unwrap_or(0) };
    let least_width = highest.max(3).ilog2() + 1;
    let clear = 1 << least_width;
    let mut bytes = vec![least_width as u8];
    let (mut bits, mut count) = (0, 0);
    // A code is as wide as the highest that its reader then knows.
    let mut put = |code: u32, codes: u32| {
        bits |= code << count;
        count += (codes - 1).min(MOST_CODES - 1).ilog2() + 1;
        while count >= 8 {
            bytes.push(bits as u8);
            (bits, count) = (bits >> 8, count - 8);
        }
    };
    let mut codes = clear + 2;
    let mut longer = FxHashMap::<(u32, u8), u32>::default();
    let mut followers = [0; MOST_CODES as usize];
    // The codes for one usual pixel, for two, and so on.
    let mut runs = vec![u32::from(usual)];
    put(clear, codes);
    let mut rest = pixels;
    while let Some(first) = rest.first() {
        let window = &rest[..rest.len().min(runs.len())];
        let whole = 32 * window.as_chunks::<32>().0.iter().take_while(|chunk| **chunk == [usual; 32]).count();
        let run = whole + window[whole..].iter().take_while(|pixel| **pixel == usual).count();
        let mut code = run.checked_sub(1).map_or(u32::from(*first), |last| runs[last]);
        rest = &rest[run.max(1)..];
        while let Some(found) = rest.first().and_then(|pixel| longer.get(&(code, *pixel))) {
            (code, rest) = (*found, &rest[1..]);
        }
        put(code, codes);
        followers[code as usize] += 1;
        if let Some(pixel) = rest.first().filter(|_| followers[code as usize] != FORGOTTEN) {
            longer.insert((code, *pixel), codes);
            runs.extend((*pixel == usual && runs.last() == Some(&code)).then_some(codes));
        }
        codes += 1;
        if codes > MOST_CODES && !rest.is_empty() {
            put(clear, codes);
            codes = clear + 2;
            longer.clear();
            followers.fill(0);
            runs.truncate(1);
        }
    }
    put(clear + 1, codes);
    bytes.extend((count > 0).then_some(bits as u8));
    bytes
}

#[cfg(test)]
mod tests {
    use crate::base::Key;

    #[test]
    fn its_bytes_are_the_gif_crates() {
        let mut rng = Key::new(0, "lzw", 0).rng();
        for length in (1..700).chain(3800..4200).chain([70_000; 40]) {
            let (colours, changed) = (2 << rng.below(8), *rng.pick(&[0.0, 0.001, 0.2, 1.0, 1.0]).unwrap());
            let pixels = Vec::from_iter(
                (0..length).map(|_| if rng.chance(changed) { rng.below(colours) as u8 } else { 255 }),
            );
            let mut frame = gif::Frame { buffer: pixels.clone().into(), ..Default::default() };
            frame.make_lzw_pre_encoded();
            assert!(
                super::encode(&pixels, 255) == *frame.buffer,
                "{length} pixels, {colours} colours, {changed}"
            );
        }
    }
}
