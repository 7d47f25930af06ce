//! How the numbers in a file of bare numbers are laid out, as its header says, and taking the first band from
//! them.
//!
//! The file may start with bytes to skip. Then come its bands, one after another or interleaved (see
//! [`Interleave`]), with any padding after each row or band.

use glam::DAffine2;

use crate::base::{Result, Size, refuse};
use crate::import::heightmap::ByteOrder;
use crate::import::heightmap::band::Band;
use crate::import::heightmap::samples::Samples;
use crate::import::heightmap::system::System;

/// A file may be padded to a whole block of at most this many bytes.
const MAX_BLOCK_BYTES: u64 = 4096;
/// The most bands that a header may give. No sensor has more, and the limit keeps a file's length within 64
/// bits.
const MAX_BANDS: u64 = 65_535;

/// The type of a file's numbers, whatever their length.
#[derive(Clone, Copy, PartialEq)]
pub enum NumberKind {
    Unsigned,
    Signed,
    Float,
}

/// The order in which a file holds its bands.
#[derive(Clone, Copy)]
pub enum Interleave {
    /// BSQ: all of the first band, and then all of the next.
    Sequential,
    /// BIL: a row of each band in turn.
    ByLine,
    /// BIP: a point of each band in turn.
    ByPixel,
}

impl Interleave {
    /// The order that a header calls `bsq`, `bil` or `bip`.
    pub fn named(word: &str) -> Result<Self> {
        Ok(match word {
            "bsq" => Self::Sequential,
            "bil" => Self::ByLine,
            "bip" => Self::ByPixel,
            _ => refuse!("its bands are laid out as `{word:.40}`, and must be BIL, BIP or BSQ"),
        })
    }
}

/// Lengths in bytes that include padding. Each is 0 if the header does not give it.
#[derive(Default)]
pub struct Padding {
    /// The length of a row of one band.
    pub band_row: u64,
    /// The length of a row of all bands, where they are interleaved.
    pub whole_row: u64,
    /// The gap between one band and the next, where they are sequential.
    pub band_gap: u64,
}

/// What a header says of its file.
pub struct Header {
    pub size: Size,
    /// The number of bands.
    pub bands: u64,
    pub kind: NumberKind,
    /// The length of one number in bytes: 1, 2, 4 or 8, and at least 4 for a float.
    pub number_bytes: u64,
    /// The byte order, if the header gives one.
    pub byte_order: Option<ByteOrder>,
    /// The bytes before the first number.
    pub skipped_bytes: u64,
    pub interleave: Interleave,
    pub padding: Padding,
    /// What the first band's numbers mean.
    pub band: Band,
    /// The transform from pixels to the file's coordinates. Pixel (0, 0) is the outer corner of the first
    /// pixel.
    pub transform: Option<DAffine2>,
    /// The coordinate system, if the header gives one.
    pub system: Option<System>,
}

/// Where the first band's numbers lie, in bytes.
struct Strides {
    /// The step from a point to the next in its row.
    point: u64,
    /// The step from a row to the next.
    row: u64,
    /// The length of all bands together.
    total: u64,
}

impl Header {
    /// Works out where the first band's numbers lie. Stated lengths that are too short for the numbers are
    /// ignored.
    fn strides(&self) -> Strides {
        let Self { bands, number_bytes, ref padding, .. } = *self;
        let [width, height] = [self.size.width, self.size.height].map(u64::from);
        let band_row = padding.band_row.max(width * number_bytes);
        let (point, row) = match self.interleave {
            Interleave::Sequential => (number_bytes, band_row),
            Interleave::ByLine => (number_bytes, padding.whole_row.max(bands * band_row)),
            Interleave::ByPixel => {
                (bands * number_bytes, padding.whole_row.max(bands * width * number_bytes))
            }
        };
        let total = match self.interleave {
            Interleave::Sequential => bands * height * row + (bands - 1) * padding.band_gap,
            Interleave::ByLine | Interleave::ByPixel => height * row,
        };
        Strides { point, row, total }
    }

    /// The bytes that the file needs, up to the end of its last band.
    pub fn needed_bytes(&self) -> u64 {
        self.skipped_bytes + self.strides().total
    }

    /// Refuses a header that does not fit a file of `length` bytes.
    pub fn check_length(&self, length: u64) -> Result<()> {
        let Self { size, bands, .. } = *self;
        if !(1..=MAX_BANDS).contains(&bands) {
            refuse!("it gives {bands} bands, and there must be from 1 to {MAX_BANDS}");
        }
        let needed = self.needed_bytes();
        let max_padding = self.strides().total.min(MAX_BLOCK_BYTES);
        if !(needed..needed + max_padding).contains(&length) {
            let numbers = format!("{size} points, with {bands} of {} bits at each", 8 * self.number_bytes);
            let remedy = "if it describes another file, give bits to read this one without it";
            refuse!("it gives {numbers}, which take {needed} bytes, and the file has {length}; {remedy}");
        }
        Ok(())
    }

    /// The number that these bytes hold.
    fn number(&self, bytes: &[u8], order: ByteOrder) -> f64 {
        let word = order.word(bytes);
        let spare_bits = 64 - 8 * self.number_bytes;
        match self.kind {
            NumberKind::Unsigned => word as f64,
            NumberKind::Signed => ((word << spare_bits) as i64 >> spare_bits) as f64,
            NumberKind::Float if self.number_bytes == 4 => f32::from_bits(word as u32).into(),
            NumberKind::Float => f64::from_bits(word),
        }
    }

    /// Takes the first band from the bytes of a file that has passed [`Header::check_length`].
    pub fn first_band(&self, bytes: &[u8], order: ByteOrder) -> Samples {
        let strides = self.strides();
        let mut values = Vec::with_capacity(self.size.area());
        for row in
            bytes[self.skipped_bytes as usize..].chunks(strides.row as usize).take(self.size.height as usize)
        {
            let points = row.chunks(strides.point as usize).take(self.size.width as usize);
            let numbers = points.map(|point| self.number(&point[..self.number_bytes as usize], order));
            values.extend(numbers.map(|number| self.band.height(number)));
        }
        let may_be_codes = self.kind == NumberKind::Unsigned && self.band.scaling.is_none();
        let full_scale = may_be_codes.then(|| (u64::MAX >> (64 - 8 * self.number_bytes)) as f64);
        Samples::new(self.size, values, full_scale)
    }
}
