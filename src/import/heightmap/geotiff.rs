//! The tags that GeoTIFF and GDAL add to a TIFF, which say where it lies and what its numbers mean.
//!
//! | tag | holds |
//! |---|---|
//! | pixel scale and tie points | a pixel's size, and the coordinates of one place in the raster |
//! | transform | a matrix from pixels to coordinates, in place of those two |
//! | key directory, doubles and text | the coordinate system, as [`GeoKeys`] |
//! | GDAL's metadata | XML with the scale, offset and unit of each band |
//! | GDAL's no-data | the no-data value, as text |
//!
//! The `tiff` module reads the pixels.

use glam::{DAffine2, DVec2};
use tiff_reader::Ifd;

use super::band::{Band, Scaling};
use super::input::Input;
use super::samples::Samples;
use super::{GeoKeys, Georeference, RecordedScale};
use crate::base::{Result, Size};

/// The TIFF tag in which GDAL keeps metadata as XML.
pub const GDAL_METADATA: u16 = 42112;
/// The TIFF tag in which GDAL keeps the no-data value as text.
const GDAL_NO_DATA: u16 = 42113;
/// The fraction by which a file's spacing and unit may differ from those that were recorded, and still be the same.
const RECORD_TOLERANCE: f64 = 1e-9;

/// The floats in one of an image's tags. There are none if it lacks the tag.
fn doubles(image: &Ifd, tag: u16) -> Vec<f64> {
    image.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default()
}

/// The text in one of an image's tags. It is empty if the image lacks the tag.
fn text(image: &Ifd, tag: u16) -> &str {
    image.tag(tag).and_then(|tag| tag.value.as_str()).unwrap_or_default()
}

/// The coordinate system that an image's tags state.
fn keys(image: &Ifd) -> GeoKeys {
    let directory =
        image.tag(GeoKeys::DIRECTORY).and_then(|tag| tag.value.as_u16_slice()).unwrap_or_default();
    GeoKeys {
        directory: directory.as_chunks().0.into(),
        doubles: doubles(image, GeoKeys::DOUBLES),
        text: text(image, GeoKeys::TEXT).into(),
    }
}

/// Whether an image has any of GeoTIFF's tags for its place.
pub fn is_georeferenced(image: &Ifd) -> bool {
    let tags = [GeoKeys::PIXEL_SCALE, GeoKeys::TIE_POINTS, GeoKeys::TRANSFORM, GeoKeys::DIRECTORY];
    tags.into_iter().any(|tag| image.tag(tag).is_some())
}

/// Whether an image, whose band has this unit, still has the spacing and the unit that a record of ours gives.
fn still_holds(record: &RecordedScale, image: &Ifd, unit: Option<f64>) -> bool {
    let Some(transform) = transform(image) else { return false };
    let keys = keys(image);
    let unit = unit.or(keys.height_unit()).unwrap_or(1.0);
    let size = Size { width: image.width(), height: image.height() };
    let spacing = Georeference::new(size, transform, keys).spacing();
    let ratios = (spacing / record.spacing).extend(unit / record.height_unit);
    ratios.abs_diff_eq(glam::DVec3::ONE, RECORD_TOLERANCE)
}

impl Band {
    /// What a TIFF's tags and its `.aux.xml` say of its first band.
    pub(super) fn of_tiff(image: &Ifd, input: &Input) -> Result<Self> {
        let mut band = Self::default();
        // With a vertical system, GDAL keeps the scaling in the third dimension of the georeferencing.
        if let [_, _, scale] = doubles(image, GeoKeys::PIXEL_SCALE)[..]
            && let [_, _, number, _, _, height] = doubles(image, GeoKeys::TIE_POINTS)[..]
            && scale != 0.0
            && keys(image).has_vertical_system()
        {
            band.scaling = Some(Scaling { scale, offset: height - number * scale });
        }
        band.no_data = text(image, GDAL_NO_DATA).trim().parse::<f64>().ok().map(|value| value as f32);
        band.read_xml(text(image, GDAL_METADATA))?;
        band.recorded = band.recorded.take().filter(|record| still_holds(record, image, band.unit));
        if band.recorded.is_none() {
            band.read_aux_xml(input)?;
        }
        band.drop_identity_scaling();
        Ok(band)
    }
}

/// The transform that an image's tags give from pixels to coordinates. Pixel (0, 0) is the outer corner of the
/// first pixel.
fn transform(image: &Ifd) -> Option<DAffine2> {
    let scale = doubles(image, GeoKeys::PIXEL_SCALE);
    let ties = doubles(image, GeoKeys::TIE_POINTS);
    let matrix = doubles(image, GeoKeys::TRANSFORM);
    let from_tags = match (&scale[..], &matrix[..]) {
        (&[across, down, ..], _) => {
            let [column, row, _, x, y] = ties.first_chunk().copied().unwrap_or_default();
            let steps = DAffine2::from_cols_array(&[across, 0.0, 0.0, -down, x, y]);
            steps * DAffine2::from_translation(-DVec2::new(column, row))
        }
        (_, &[x_per_column, x_per_row, _, x, y_per_column, y_per_row, _, y, ..]) => {
            DAffine2::from_cols_array(&[x_per_column, y_per_column, x_per_row, y_per_row, x, y])
        }
        _ => return None,
    };
    Some(from_tags * DAffine2::from_translation(DVec2::splat(-keys(image).tie_offset())))
}

/// Gives the samples the transform and the coordinate system that an image's tags state.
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
