//! What a GeoTIFF says of its numbers and its place.

use std::fmt;

use glam::{DAffine2, DVec2};
use tiff_reader::Ifd;

use super::band::Band;
use super::{GeoKeys, Georeference, Input, Samples};
use crate::base::{Result, Size};

pub const GDAL_METADATA: u16 = 42112;
const GDAL_NO_DATA: u16 = 42113;

fn doubles(image: &Ifd, tag: u16) -> Vec<f64> {
    image.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default()
}

fn text(image: &Ifd, tag: u16) -> &str {
    image.tag(tag).and_then(|tag| tag.value.as_str()).unwrap_or_default()
}

fn keys(image: &Ifd) -> GeoKeys {
    let directory =
        image.tag(GeoKeys::DIRECTORY).and_then(|tag| tag.value.as_u16_slice()).unwrap_or_default();
    let (doubles, text) = (doubles(image, GeoKeys::DOUBLES), text(image, GeoKeys::TEXT).into());
    GeoKeys { directory: directory.as_chunks().0.into(), doubles, text }
}

pub fn is_georeferenced(image: &Ifd) -> bool {
    let tags = [GeoKeys::PIXEL_SCALE, GeoKeys::TIE_POINTS, GeoKeys::TRANSFORM, GeoKeys::DIRECTORY];
    tags.into_iter().any(|tag| image.tag(tag).is_some())
}

/// The cell size of the run that wrote a TIFF. GDAL copies metadata into the files that it derives, so the record also
/// has what the file's tags came to, and holds only while they still do.
pub struct RecordedScale {
    pub cell_size: f64,
    /// Metres between points by the file's coordinates, eastwards and southwards.
    pub spacing: DVec2,
    /// Metres in a unit of the heights.
    pub height_unit: f64,
}

impl RecordedScale {
    /// The name of its item in GDAL's metadata.
    pub const ITEM: &str = "terrakiln_scale";

    pub(super) fn parse(text: &str) -> Option<Self> {
        let number =
            |word: &str| word.parse().ok().filter(|number: &f64| number.is_normal() && *number > 0.0);
        let numbers: Vec<f64> = text.split(' ').map(number).collect::<Option<_>>()?;
        let [cell_size, east, south, height_unit] = numbers.try_into().ok()?;
        Some(Self { cell_size, spacing: DVec2::new(east, south), height_unit })
    }

    /// Whether an image, whose band has this unit, still has the spacing and the unit that were recorded.
    fn holds_for(&self, image: &Ifd, unit: Option<f64>) -> bool {
        let Some(transform) = transform(image) else { return false };
        let keys = keys(image);
        let unit = unit.or(keys.height_unit()).unwrap_or(1.0);
        let size = Size { width: image.width(), height: image.height() };
        let spacing = Georeference::new(size, transform, keys).spacing();
        let ratios = (spacing / self.spacing).extend(unit / self.height_unit);
        ratios.abs_diff_eq(glam::DVec3::ONE, 1e-9)
    }
}

impl fmt::Display for RecordedScale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {} {}", self.cell_size, self.spacing.x, self.spacing.y, self.height_unit)
    }
}

impl Band {
    /// What a TIFF's tags and its `.aux.xml` say of its first band.
    pub(super) fn of(image: &Ifd, input: &Input) -> Result<Self> {
        let mut band = Self::default();
        // With a vertical system, GDAL keeps the scaling in the third dimension of the georeferencing.
        if let [_, _, scale] = doubles(image, GeoKeys::PIXEL_SCALE)[..]
            && let [_, _, number, _, _, height] = doubles(image, GeoKeys::TIE_POINTS)[..]
            && scale != 0.0
            && keys(image).has_vertical_system()
        {
            band.scaling = Some([scale, height - number * scale]);
        }
        band.no_data = text(image, GDAL_NO_DATA).trim().parse::<f64>().ok().map(|value| value as f32);
        band.read_xml(text(image, GDAL_METADATA))?;
        band.recorded = band.recorded.take().filter(|scale| scale.holds_for(image, band.unit));
        if band.recorded.is_none() {
            band.read_aux_xml(input)?;
        }
        band.scaling.take_if(|scaling| *scaling == [1.0, 0.0]);
        Ok(band)
    }
}

/// From pixels, with (0, 0) the outer corner of the first, to the system's coordinates.
fn transform(image: &Ifd) -> Option<DAffine2> {
    let [scale, ties, matrix] =
        [GeoKeys::PIXEL_SCALE, GeoKeys::TIE_POINTS, GeoKeys::TRANSFORM].map(|tag| doubles(image, tag));
    let from_tags = match (&scale[..], &matrix[..]) {
        (&[across, down, ..], _) => {
            let [column, row, _, x, y] = ties.first_chunk().copied().unwrap_or_default();
            let steps = DAffine2::from_cols_array(&[across, 0.0, 0.0, -down, x, y]);
            steps * DAffine2::from_translation(-DVec2::new(column, row))
        }
        (_, &[a, b, _, x, c, d, _, y, ..]) => DAffine2::from_cols_array(&[a, c, b, d, x, y]),
        _ => return None,
    };
    Some(from_tags * DAffine2::from_translation(DVec2::splat(-keys(image).tie_offset())))
}

pub fn read_place(samples: &mut Samples, image: &Ifd) {
    samples.transform = transform(image);
    samples.keys = keys(image);
    if doubles(image, GeoKeys::PIXEL_SCALE).get(1).is_some_and(|down| *down < 0.0) {
        samples.warnings.push("its pixel scale says that the south comes first, which GDAL ignores".into());
    }
    if samples.transform.is_none() && !doubles(image, GeoKeys::TIE_POINTS).is_empty() {
        samples.warnings.push("it has control points and no pixel size: give cell_size".into());
    }
}
