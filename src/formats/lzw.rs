//! LZW, the compression of a GIF frame.
//!
//! LZW keeps a table of the strings of pixels that it has met, each with a *code*. It writes the code of the longest
//! known string that the input starts with, and adds that string with one more pixel to the table. When the table is
//! full, a *clear code* tells the reader to start again.
//!
//! The `gif` crate has an encoder, but it looks up each pixel in the table. Most pixels of an animation's frame are
//! the one that means "unchanged", and this encoder crosses a run of those in one step.

use rustc_hash::FxHashMap;

/// The size of a full table. A GIF's codes have at most 12 bits.
const MAX_CODES: u32 = 1 << 12;

/// Packs codes into bytes, with the lowest bit first.
struct CodeWriter {
    bytes: Vec<u8>,
    /// The bits that do not yet fill a byte.
    pending: u32,
    pending_count: u32,
}

impl CodeWriter {
    /// Writes a code, with as many bits as the highest code needs in a table of `table_size`.
    fn write(&mut self, code: u32, table_size: u32) {
        self.pending |= code << self.pending_count;
        self.pending_count += (table_size - 1).min(MAX_CODES - 1).ilog2() + 1;
        while self.pending_count >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.pending_count -= 8;
        }
    }

    fn finish(mut self) -> Vec<u8> {
        if self.pending_count > 0 {
            self.bytes.push(self.pending as u8);
        }
        self.bytes
    }
}

/// How many of the first pixels equal `pixel`. They are compared 32 at a time, which compiles to vector instructions.
fn run_length(pixels: &[u8], pixel: u8) -> usize {
    let whole = 32 * pixels.as_chunks::<32>().0.iter().take_while(|chunk| **chunk == [pixel; 32]).count();
    whole + pixels[whole..].iter().take_while(|other| **other == pixel).count()
}

/// Compresses a frame's palette indices, of which `common` is the one that comes in long runs. The first byte of the
/// result is GIF's "minimum code size", and the rest are the codes.
pub fn encode(pixels: &[u8], common: u8) -> Vec<u8> {
    let highest = if pixels.contains(&u8::MAX) { u8::MAX } else { pixels.iter().copied().max().unwrap_or(0) };
    // GIF allows no fewer than two bits for a pixel.
    let pixel_bits = highest.max(3).ilog2() + 1;
    let clear_code = 1 << pixel_bits;
    let end_code = clear_code + 1;
    let mut out = CodeWriter { bytes: vec![pixel_bits as u8], pending: 0, pending_count: 0 };

    let mut table_size = end_code + 1;
    // For the code of a string and one more pixel, the code of the longer string.
    let mut extensions = FxHashMap::<(u32, u8), u32>::default();
    // The codes for a run of one common pixel, of two, and so on.
    let mut run_codes = vec![u32::from(common)];
    out.write(clear_code, table_size);
    let mut rest = pixels;
    while let Some(first) = rest.first() {
        let run = run_length(&rest[..rest.len().min(run_codes.len())], common);
        let mut code = if run > 0 { run_codes[run - 1] } else { u32::from(*first) };
        rest = &rest[run.max(1)..];
        while let Some(longer) = rest.first().and_then(|pixel| extensions.get(&(code, *pixel))) {
            code = *longer;
            rest = &rest[1..];
        }
        out.write(code, table_size);
        if let Some(pixel) = rest.first() {
            extensions.insert((code, *pixel), table_size);
            if *pixel == common && run_codes.last() == Some(&code) {
                run_codes.push(table_size);
            }
        }
        table_size += 1;
        if table_size > MAX_CODES && !rest.is_empty() {
            out.write(clear_code, table_size);
            table_size = end_code + 1;
            extensions.clear();
            run_codes.truncate(1);
        }
    }
    out.write(end_code, table_size);
    out.finish()
}

#[cfg(test)]
mod tests {
    use crate::base::Key;

    /// Puts the pixels in a GIF of one row, and reads them back with the gif crate.
    fn round_trip(pixels: &[u8]) -> Vec<u8> {
        let width = pixels.len() as u16;
        let buffer = super::encode(pixels, 255).into();
        let frame = gif::Frame { width, height: 1, buffer, ..Default::default() };
        let mut encoder = gif::Encoder::new(Vec::new(), width, 1, &[0; 3 * 256]).unwrap();
        encoder.write_lzw_pre_encoded_frame(&frame).unwrap();
        let file = encoder.into_inner().unwrap();
        let mut decoder = gif::Decoder::new(&file[..]).unwrap();
        decoder.read_next_frame().unwrap().unwrap().buffer.to_vec()
    }

    #[test]
    fn the_gif_crate_reads_back_the_same_pixels() {
        let mut rng = Key::new(0, "lzw", 0).rng();
        // The lengths end at each change of a code's width, around a full table, and after many full tables.
        for length in (1..700).chain(3800..4200).chain([65_000; 40]) {
            let colours = 2 << rng.below(8);
            let changed = *rng.pick(&[0.0, 0.001, 0.2, 1.0, 1.0]).unwrap();
            let pixels = Vec::from_iter(
                (0..length).map(|_| if rng.chance(changed) { rng.below(colours) as u8 } else { 255 }),
            );
            assert!(round_trip(&pixels) == pixels, "{length} pixels, {colours} colours, {changed}");
        }
    }
}
