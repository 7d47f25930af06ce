//! Files of bare numbers, which state nothing about themselves: RAW and SRTM.

use super::{Samples, checked_size};
use crate::base::{Result, choice, refuse};

const SRTM_VOID: i16 = i16::MIN;

choice! {
    pub enum Bits { Eight = "8", Sixteen = "16", ThirtyTwo = "32" }
}

choice! {
    pub enum ByteOrder { Little = "little", Big = "big" }
}

/// What the user says of such a file.
pub struct RawLayout {
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub bits: Option<Bits>,
    pub byte_order: Option<ByteOrder>,
}

pub(super) fn read(bytes: &[u8], extension: &str, layout: &RawLayout) -> Result<Samples> {
    let srtm = extension == "hgt";
    let bits: usize = match (layout.bits, extension) {
        (Some(Bits::Eight), _) | (None, "r8") => 8,
        (Some(Bits::ThirtyTwo), _) | (None, "r32") => 32,
        (Some(Bits::Sixteen) | None, _) => 16,
    };
    let big = layout.byte_order.map_or(srtm, |order| order == ByteOrder::Big);
    let length = bytes.len();
    let count = bytes.len() / (bits / 8);
    let [width, height] = match [layout.width, layout.height].map(|side| side.map(|side| side as usize)) {
        [Some(width), Some(height)] => [width, height],
        [Some(width), None] => [width, count / width],
        [None, Some(height)] => [count / height, height],
        [None, None] => [count.isqrt(); 2],
    };
    if width * height * bits / 8 != length {
        let takes =
            |width: usize, height: usize| format!("{width}x{height} takes {}", width * height * bits / 8);
        let [tried, next] = [0, 1].map(|more| takes(width + more, height + more));
        let fits_square =
            |bits: &usize| (length * 8 / bits).isqrt().pow(2) * bits == length * 8 && length > 3;
        let square = [8, 16, 32].into_iter().find(fits_square);
        let hint = square.map(|bits| format!("; it would be square at bits={bits}")).unwrap_or_default();
        let tried = format!("no size that was tried (at {bits} bits, {tried} and {next})");
        let remedy = "give its width and height, and its bits if need be";
        refuse!("its length of {length} bytes fits {tried}: {remedy}{hint}");
    }
    let size = checked_size(width, height)?;
    let number = |bytes: &[u8]| {
        let add = |word: u32, byte: &u8| word << 8 | u32::from(*byte);
        match (if big { bytes.iter().fold(0, add) } else { bytes.iter().rfold(0, add) }, bits) {
            (word, 32) => f32::from_bits(word),
            (word, 16) if srtm && word as i16 == SRTM_VOID => f32::NAN,
            (word, 16) if srtm => (word as i16).into(),
            (word, _) => word as f32,
        }
    };
    let full_scale = (bits < 32 && !srtm).then(|| f64::from((1 << bits) - 1));
    let values = bytes.chunks_exact(bits / 8).map(number).collect();
    let mut warnings = Vec::from_iter((bits == 8).then(|| super::images::TERRACING.to_owned()));
    // Ground changes little from point to point, so its bytes the wrong way round are far rougher.
    let roughness = |first: usize| {
        let from = |first: usize| bytes.iter().skip(first).step_by(2);
        from(first).zip(from(first + 2)).map(|(a, b)| u64::from(a.abs_diff(*b))).sum::<u64>()
    };
    let is_assumed = bits == 16 && layout.byte_order.is_none();
    if is_assumed && count > 256 && roughness(usize::from(!big)) > 4 * roughness(usize::from(big)) {
        let other = if big { "little" } else { "big" };
        warnings.push(format!("it reads as noise, and would not with byte_order={other}"));
    }
    Ok(Samples { size, values, full_scale, warnings })
}
