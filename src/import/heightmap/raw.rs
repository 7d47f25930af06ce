//! Files of bare numbers, which state nothing about themselves: RAW and SRTM.

use glam::{DAffine2, DVec2};

use super::description::RawRecord;
use super::{GeoKeys, Input, Samples, checked_size};
use crate::base::{Result, choice, digest, files, refuse};

const SRTM_VOID: i16 = i16::MIN;
/// The rows of a tile of one degree, at three seconds of arc and at one.
const SRTM_ROWS: [u32; 2] = [1201, 3601];

choice! {
    #[non_exhaustive]
    pub enum Bits { Eight = "8", Sixteen = "16", ThirtyTwo = "32" }
}

choice! {
    #[non_exhaustive]
    pub enum ByteOrder { Little = "little", Big = "big" }
}

impl ByteOrder {
    /// The unsigned number that up to eight bytes hold.
    pub(super) fn word(self, bytes: &[u8]) -> u64 {
        let append = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
        match self {
            Self::Big => bytes.iter().fold(0, append),
            Self::Little => bytes.iter().rfold(0, append),
        }
    }
}

/// What the user says of such a file.
pub struct RawLayout {
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub bits: Option<Bits>,
    pub byte_order: Option<ByteOrder>,
}

impl RawLayout {
    pub(super) fn first_given(&self) -> Option<&'static str> {
        let side = self.width.and(Some("width")).or(self.height.and(Some("height")));
        side.or(self.bits.and(Some("bits"))).or(self.byte_order.and(Some("byte_order")))
    }
}

/// The longitude and latitude of a tile's south-west point, from a name such as `N46E007`.
fn srtm_corner(name: &str) -> Option<DVec2> {
    let degrees = |part: &str, signs: [char; 2]| {
        let number: u8 = part.strip_prefix(signs)?.parse().ok()?;
        Some(f64::from(number) * if part.starts_with(signs[0]) { 1.0 } else { -1.0 })
    };
    Some(DVec2::new(degrees(name.get(3..7)?, ['E', 'W'])?, degrees(name.get(..3)?, ['N', 'S'])?))
}

fn locate_srtm(samples: &mut Samples, input: &Input) {
    let name = input.path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let Some(corner) = (0..name.len()).find_map(|start| srtm_corner(name.get(start..)?)) else {
        return samples
            .warnings
            .push("its name does not give its place, as N46E007 would: give cell_size".into());
    };
    let step = DVec2::new(1.0, -1.0) / samples.size.spans();
    let transform = DAffine2::from_translation(corner + DVec2::Y - step / 2.0) * DAffine2::from_scale(step);
    samples.transform = Some(transform);
    samples.keys = GeoKeys::wgs84();
}

/// The record of a 16-bit file, if it fits the file's length and any sides that the user gave.
fn fitting_record(bytes: &[u8], input: &Input, warnings: &mut Vec<String>) -> Option<RawRecord> {
    let record = input.raw_record()?;
    let layout = &input.settings.layout;
    let source = record.source.display();
    let (width, height) = (record.description.width, record.description.height);
    let agrees =
        layout.width.is_none_or(|given| given == width) && layout.height.is_none_or(|given| given == height);
    if !agrees || 2 * u128::from(width) * u128::from(height) != bytes.len() as u128 {
        warnings.push(format!("{source} describes a file of {width}x{height}, and was ignored"));
        return None;
    }
    if record.digest.as_ref().is_some_and(|written| *written != digest(&[bytes])) {
        warnings.push(format!(
            "it has changed since {source} was written, and was still read with the size and range in that"
        ));
    }
    Some(record)
}

pub(super) fn read(bytes: Vec<u8>, input: &Input) -> Result<Samples> {
    let extension = &*files::extension(input.path);
    let layout = &input.settings.layout;
    let srtm = extension == "hgt";
    let bits: usize = match (layout.bits, extension) {
        (Some(Bits::Eight), _) | (None, "r8") => 8,
        (Some(Bits::ThirtyTwo), _) | (None, "r32" | "flt") => 32,
        (Some(Bits::Sixteen) | None, _) => 16,
    };
    let order = layout.byte_order.unwrap_or(if srtm { ByteOrder::Big } else { ByteOrder::Little });
    let big = order == ByteOrder::Big;
    let length = bytes.len();
    let count = bytes.len() / (bits / 8);
    let mut warnings = Vec::new();
    let record =
        if bits == 16 && !big && !srtm { fitting_record(&bytes, input, &mut warnings) } else { None };
    let sides = match &record {
        Some(RawRecord { description, .. }) => [Some(description.width), Some(description.height)],
        None => [layout.width, layout.height],
    };
    let [width, height] = match sides.map(|side| side.map(|side| side as usize)) {
        [Some(width), Some(height)] => [width, height],
        [Some(width), None] => [width, count / width],
        [None, Some(height)] => [count / height, height],
        [None, None] => [count.isqrt(); 2],
    };
    if width * height * (bits / 8) != length {
        let takes =
            |width: usize, height: usize| format!("{width}x{height} takes {}", width * height * (bits / 8));
        let [tried, next] = [0, 1].map(|more| takes(width + more, height + more));
        let fits_square =
            |bits: &usize| (length / (bits / 8)).isqrt().pow(2) * (bits / 8) == length && length > 3;
        let square =
            Vec::from_iter([32, 16, 8].into_iter().filter(fits_square).map(|bits| format!("bits={bits}")));
        let hint = if square.is_empty() {
            String::new()
        } else {
            format!("; it would be square at {}", square.join(" or "))
        };
        let tried = format!("no size that was tried (at {bits} bits, {tried} and {next})");
        let remedy = "give its width and height, and its bits if need be";
        refuse!("its length of {length} bytes fits {tried}: {remedy}{hint}");
    }
    let size = checked_size(width, height)?;
    let number = |bytes: &[u8]| match (order.word(bytes) as u32, bits) {
        (word, 32) => f32::from_bits(word),
        (word, 16) if srtm && word as i16 == SRTM_VOID => f32::NAN,
        (word, 16) if srtm => (word as i16).into(),
        (word, _) => word as f32,
    };
    let full_scale = (bits < 32 && !srtm).then(|| f64::from((1 << bits) - 1));
    let values = bytes.chunks_exact(bits / 8).map(number).collect();
    let mut samples = Samples { warnings, ..Samples::new(size, values, full_scale) };
    if let Some(record) = record {
        samples.mirror([false, record.is_south_first]);
        samples.description = Some(record.description);
        return Ok(samples);
    }
    if srtm && SRTM_ROWS.contains(&size.height) {
        locate_srtm(&mut samples, input);
    }
    // Ground changes little from point to point, so its bytes the wrong way round are far rougher.
    let roughness = |first: usize| {
        let from = |first: usize| bytes.iter().skip(first).step_by(2);
        from(first).zip(from(first + 2)).map(|(a, b)| u64::from(a.abs_diff(*b))).sum::<u64>()
    };
    let is_assumed = bits == 16 && layout.byte_order.is_none();
    if is_assumed && count > 256 && roughness(usize::from(!big)) > 4 * roughness(usize::from(big)) {
        let other = if big { "little" } else { "big" };
        samples.warnings.push(format!("it reads as noise, and would not with byte_order={other}"));
    }
    Ok(samples)
}
