//! The cell size that we record in a GeoTIFF that we write, so that it reads back with the same scale.
//!
//! A recipe may give a real place any cell size, so the file's coordinates do not always tell it. The record is an
//! item in GDAL's metadata tag, whose text is four numbers: the cell size, the two spacings and the height unit.
//! GDAL copies metadata into the files that it derives, so the last three say what the file's tags gave when it was
//! written, and the record is trusted only while the tags still give that.

use std::fmt;

use glam::DVec2;

/// The cell size of the run that wrote a TIFF, and the facts that must still hold for it to apply.
pub struct RecordedScale {
    /// The distance between points, in the unit of the heights.
    pub cell_size: f64,
    /// The metres between points by the file's coordinates, eastwards and southwards.
    pub spacing: DVec2,
    /// The metres in one unit of the heights.
    pub height_unit: f64,
}

impl RecordedScale {
    /// The name of the record's item in GDAL's metadata.
    pub const ITEM: &str = "terrakiln_scale";

    /// Parses the text of the item. `None` unless it is four numbers above 0.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let number =
            |word: &str| word.parse().ok().filter(|number: &f64| number.is_normal() && *number > 0.0);
        let numbers: Vec<f64> = text.split(' ').map(number).collect::<Option<_>>()?;
        let [cell_size, east, south, height_unit] = numbers.try_into().ok()?;
        Some(Self { cell_size, spacing: DVec2::new(east, south), height_unit })
    }
}

impl fmt::Display for RecordedScale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {} {}", self.cell_size, self.spacing.x, self.spacing.y, self.height_unit)
    }
}
