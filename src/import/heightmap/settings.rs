//! What the user may say about how a heightmap is to be read. These are the parameters of the `import` op.

use super::voids::Fill;
use crate::base::choice;

choice! {
    /// The unit of a file's true heights.
    #[non_exhaustive]
    pub enum Unit { Metres = "metres", Feet = "feet" }
}

choice! {
    /// What the whole numbers of a picture or a RAW file stand for.
    #[non_exhaustive]
    pub enum Numbers { Auto = "auto", Codes = "codes", Heights = "heights" }
}

choice! {
    /// How a pixel holds a height: as its grey, or in one of the two Terrain-RGB encodings of web map tiles.
    #[non_exhaustive]
    pub enum Encoding { Grey = "grey", Mapbox = "mapbox", Terrarium = "terrarium" }
}

choice! {
    /// The size of each number in a RAW file. Numbers of 8 and 16 bits are unsigned, and those of 32 are floats.
    #[non_exhaustive]
    pub enum Bits { Eight = "8", Sixteen = "16", ThirtyTwo = "32" }
}

choice! {
    /// Whether the least or the most significant byte of a number comes first in a file.
    #[non_exhaustive]
    pub enum ByteOrder { Little = "little", Big = "big" }
}

impl ByteOrder {
    /// The unsigned number that up to eight bytes hold in this order.
    pub(super) fn word(self, bytes: &[u8]) -> u64 {
        let append = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
        match self {
            Self::Big => bytes.iter().fold(0, append),
            Self::Little => bytes.iter().rfold(0, append),
        }
    }
}

/// What a file is read for.
#[derive(Clone, Copy, PartialEq)]
pub enum ReadPurpose {
    /// The terrain itself. A transparent pixel keeps its grey.
    Ground,
    /// A shape that is pressed into the terrain. A transparent pixel is 0.
    Stamp,
    /// A named field that says where an op applies. A transparent pixel is 0.
    Mask,
}

/// What the user says about a file that is to be read.
pub struct ReadSettings<'a> {
    pub purpose: ReadPurpose,
    /// The lowest and the highest height that the file's numbers are stretched to.
    pub range: [f64; 2],
    /// Whether the user gave each end of `range`. True heights are stretched only if at least one was given.
    pub is_range_given: [bool; 2],
    pub numbers: Numbers,
    pub layout: RawLayout,
    pub encoding: Encoding,
    /// The name of the EXR channel that holds the heights.
    pub channel: Option<&'a str>,
    /// The unit of the file's true heights, which are then converted to metres.
    pub unit: Option<Unit>,
    /// How voids are filled.
    pub fill: Fill,
}

impl ReadSettings<'_> {
    /// Whether the user gave at least one end of the range of heights.
    pub(super) fn gives_range(&self) -> bool {
        self.is_range_given.contains(&true)
    }
}

/// What the user says about a RAW file, which is bare numbers with no header.
pub struct RawLayout {
    /// The number of points in a row.
    pub width: Option<u32>,
    /// The number of rows.
    pub height: Option<u32>,
    pub bits: Option<Bits>,
    pub byte_order: Option<ByteOrder>,
}

impl RawLayout {
    /// The name of the first of these parameters that the user gave, if there is one.
    pub(super) fn first_given(&self) -> Option<&'static str> {
        if self.width.is_some() {
            Some("width")
        } else if self.height.is_some() {
            Some("height")
        } else if self.bits.is_some() {
            Some("bits")
        } else if self.byte_order.is_some() {
            Some("byte_order")
        } else {
            None
        }
    }
}
