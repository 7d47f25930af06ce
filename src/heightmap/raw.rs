//! Files of bare numbers, which state nothing about themselves: RAW and SRTM.

use super::{Samples, checked_size};
use crate::Result;
use crate::error::refuse;
use crate::recipe::Values;

const SRTM_VOID: i16 = i16::MIN;

pub fn read(bytes: &[u8], extension: &str, values: &Values) -> Result<Samples> {
    let srtm = extension == "hgt";
    let bits: usize = values.choice("bits").parse().unwrap_or(match extension {
        "r8" => 8,
        "r32" => 32,
        _ => 16,
    });
    let big = if values.has("byte_order") { values.choice("byte_order") == "big" } else { srtm };
    let (length, count) = (bytes.len(), bytes.len() / (bits / 8));
    let [width, height] = match ["width", "height"].map(|name| values.number(name).map(|side| side as usize))
    {
        [Some(width), Some(height)] => [width, height],
        [Some(width), None] => [width, count / width],
        [None, Some(height)] => [count / height, height],
        [None, None] => [count.isqrt(); 2],
    };
    if width * height * bits / 8 != length {
        let [tried, next] = [0, 1].map(|more| {
            format!(
                "{}x{} takes {}",
                width + more,
                height + more,
                (width + more) * (height + more) * bits / 8
            )
        });
        let fits_square =
            |bits: &usize| (length * 8 / bits).isqrt().pow(2) * bits == length * 8 && length > 3;
        let hint = [8, 16, 32]
            .into_iter()
            .find(fits_square)
            .map(|bits| format!("; it would be square at bits={bits}"))
            .unwrap_or_default();
        refuse!(
            "its length of {length} bytes fits no size that was tried (at {bits} bits, {tried} and {next}): give its width and height, and its bits if need be{hint}"
        );
    }
    let size = checked_size(width, height)?;
    let number = |bytes: &[u8]| {
        let add = |word: u32, byte: &u8| word << 8 | u32::from(*byte);
        match (if big { bytes.iter().fold(0, add) } else { bytes.iter().rfold(0, add) }, bits) {
            (word, 32) => f32::from_bits(word),
            (word, 16) if srtm => {
                if word as i16 == SRTM_VOID {
                    f32::NAN
                } else {
                    (word as i16).into()
                }
            }
            (word, _) => word as f32,
        }
    };
    let full_scale = (bits < 32 && !srtm).then(|| f64::from((1 << bits) - 1));
    let mut samples = Samples {
        size,
        values: bytes.chunks_exact(bits / 8).map(number).collect(),
        full_scale,
        warnings: Vec::new(),
    };
    samples.warnings.extend((bits == 8).then(|| super::images::TERRACING.into()));
    // Ground changes little from point to point, so its bytes the wrong way round are far rougher.
    let roughness = |first: usize| {
        bytes
            .iter()
            .skip(first)
            .step_by(2)
            .zip(bytes.iter().skip(first + 2).step_by(2))
            .map(|(a, b)| u64::from(a.abs_diff(*b)))
            .sum::<u64>()
    };
    if bits == 16
        && !values.has("byte_order")
        && count > 256
        && roughness(usize::from(!big)) > 4 * roughness(usize::from(big))
    {
        samples.warnings.push(format!(
            "it reads as noise, and would not with byte_order={}",
            if big { "little" } else { "big" }
        ));
    }
    Ok(samples)
}
