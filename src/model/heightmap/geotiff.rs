//! What a GeoTIFF says of its numbers and its place.

use std::fmt;

use glam::{DAffine2, DVec2};
use quick_xml::events::Event;
use tiff_reader::Ifd;

use super::samples::FOOT;
use super::{GeoKeys, Georeference, Input, Samples, damaged};
use crate::base::{Result, Size, files, refuse};

pub const GDAL_METADATA: u16 = 42112;
const GDAL_NO_DATA: u16 = 42113;
const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;
/// What GDAL calls units of height, and their metres.
pub const UNIT_NAMES: [(&str, f64); 6] = [
    ("metre", 1.0),
    ("foot", FOOT),
    ("US survey foot", US_SURVEY_FOOT),
    ("dm", 0.1),
    ("cm", 0.01),
    ("mm", 0.001),
];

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

    fn parse(text: &str) -> Option<Self> {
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

/// How the first band's numbers are heights.
#[derive(Default)]
pub struct Band {
    pub no_data: Option<f32>,
    /// A scale, and then an offset.
    pub scaling: Option<[f64; 2]>,
    /// In metres.
    pub unit: Option<f64>,
    pub warning: Option<String>,
    /// The scale that terrakiln recorded, if it wrote the file.
    pub recorded: Option<RecordedScale>,
}

impl Band {
    pub fn of(image: &Ifd, input: &Input) -> Result<Self> {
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
        if band.recorded.is_none()
            && let Some(bytes) = input.appended_sidecar("aux.xml")?
        {
            band.read_xml(&files::text(&bytes)).map_err(|error| error.at("its .aux.xml"))?;
            // Only the file itself can say that it is ours.
            band.recorded = None;
        }
        band.scaling.take_if(|scaling| *scaling == [1.0, 0.0]);
        Ok(band)
    }

    /// Reads `<Item sample="0" role="scale">` in a tag, and `<Scale>` in the first band of an `.aux.xml`.
    fn read_xml(&mut self, xml: &str) -> Result<()> {
        let mut reader = quick_xml::Reader::from_str(xml);
        let mut is_first_band = false;
        let mut name = String::new();
        loop {
            match reader.read_event().map_err(|error| damaged("TIFF's metadata", error))? {
                Event::Start(tag) => {
                    let attribute = |key| Some(tag.try_get_attribute(key).ok()??.value.to_lowercase());
                    let band = attribute("band").map(|band| band == "1");
                    is_first_band =
                        attribute("sample").map(|sample| sample == "0").or(band).unwrap_or(is_first_band);
                    let own_item = attribute("name").filter(|name| name == RecordedScale::ITEM);
                    name =
                        attribute("role").or(own_item).unwrap_or_else(|| tag.name().as_ref().to_lowercase());
                }
                Event::Text(value) if is_first_band => self.set(&name, value.trim())?,
                Event::Eof => return Ok(()),
                _ => name.clear(),
            }
        }
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let number = || value.parse::<f64>().or_else(|_| refuse!("its {name} `{value}` is not a number"));
        match name {
            "scale" => self.scaling.get_or_insert([1.0, 0.0])[0] = number()?,
            "offset" => self.scaling.get_or_insert([1.0, 0.0])[1] = number()?,
            RecordedScale::ITEM => self.recorded = RecordedScale::parse(value),
            "nodatavalue" => self.no_data = Some(number()? as f32),
            "unittype" => {
                let unit = value.to_lowercase();
                let is_feet = ["foot", "feet", "ft"].iter().any(|word| unit.contains(word));
                self.unit = match unit.trim_end_matches('s') {
                    _ if is_feet => Some(if unit.contains("us") { US_SURVEY_FOOT } else { FOOT }),
                    "m" | "metre" | "meter" => Some(1.0),
                    "dm" | "decimetre" | "decimeter" => Some(0.1),
                    "cm" | "centimetre" | "centimeter" => Some(0.01),
                    "mm" | "millimetre" | "millimeter" => Some(0.001),
                    _ => None,
                };
                self.warning = self.unit.is_none().then(|| {
                    format!("its heights' unit, `{value:.40}`, is unknown, so they were left in it")
                });
            }
            _ => {}
        }
        Ok(())
    }

    /// NaN for no data. Many programs write the lowest float for that, and give it with too few digits.
    pub fn height(&self, number: f64) -> f32 {
        match self.scaling {
            _ if Some(number as f32) == self.no_data || number < -3.4e38 => f32::NAN,
            Some([scale, offset]) => (number * scale + offset) as f32,
            None => number as f32,
        }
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
