//! How a raster's numbers stand for heights: their scale and offset, their unit, and the one that means no data.

use quick_xml::events::Event;

use super::{Input, RecordedScale, damaged};
use crate::base::{Result, files, refuse};

/// The international foot, in metres.
pub const FOOT: f64 = 0.3048;
/// The US survey foot, in metres.
pub const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;
/// What GDAL calls units of height, and their metres.
pub const UNIT_NAMES: [(&str, f64); 6] = [
    ("metre", 1.0),
    ("foot", FOOT),
    ("US survey foot", US_SURVEY_FOOT),
    ("dm", 0.1),
    ("cm", 0.01),
    ("mm", 0.001),
];

/// A number this far from 0 is no height. Programs write the largest float, or one near it, for no data.
pub const BEYOND_ANY_HEIGHT: f32 = 1e30;
/// A no-data value this far from 0 has more than the six digits to which many programs round the numbers that they print.
const LEAST_ROUNDED: f32 = 1e6;
/// The largest share of a number by which rounding to six digits changes it.
const ROUNDING: f32 = 5e-6;

/// Whether a number is the declared no-data value, of which the header or the data may hold a rounded form.
pub fn is_no_data(number: f32, declared: f32) -> bool {
    let may_be_rounded = declared.is_finite() && declared.abs() >= LEAST_ROUNDED;
    number == declared || (may_be_rounded && (number - declared).abs() <= ROUNDING * declared.abs())
}

/// The metres in a unit of length, by any of its usual names.
pub fn metres_in(name: &str) -> Option<f64> {
    let name = name.to_lowercase();
    if ["foot", "feet", "ft"].iter().any(|word| name.contains(word)) {
        return Some(if name.contains("us") { US_SURVEY_FOOT } else { FOOT });
    }
    match name.trim_end_matches('s') {
        "m" | "metre" | "meter" => Some(1.0),
        "dm" | "decimetre" | "decimeter" => Some(0.1),
        "cm" | "centimetre" | "centimeter" => Some(0.01),
        "mm" | "millimetre" | "millimeter" => Some(0.001),
        _ => None,
    }
}

/// How the first band's numbers are heights.
#[derive(Default)]
pub struct Band {
    pub no_data: Option<f32>,
    /// A scale, and then an offset.
    pub scaling: Option<[f64; 2]>,
    /// Metres in a unit of the heights, if that is stated.
    pub unit: Option<f64>,
    pub warning: Option<String>,
    /// The scale that terrakiln recorded, if it wrote the file.
    pub recorded: Option<RecordedScale>,
}

impl Band {
    /// Takes what GDAL has noted in an `.aux.xml` beside the file, and drops a scaling that changes nothing.
    pub(super) fn read_aux_xml(&mut self, input: &Input) -> Result<()> {
        if let Some(bytes) = input.appended_sidecar("aux.xml")? {
            self.read_xml(&files::text(&bytes)).map_err(|error| error.at("its .aux.xml"))?;
            // Only the file itself can say that it is ours.
            self.recorded = None;
        }
        self.scaling.take_if(|scaling| *scaling == [1.0, 0.0]);
        Ok(())
    }

    /// Reads `<Item sample="0" role="scale">` in a tag, and `<Scale>` in the first band of an `.aux.xml`.
    pub fn read_xml(&mut self, xml: &str) -> Result<()> {
        let mut reader = quick_xml::Reader::from_str(xml);
        let mut is_first_band = false;
        let mut name = String::new();
        loop {
            match reader.read_event().map_err(|error| damaged("file's metadata", error))? {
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
                self.unit = metres_in(value);
                self.warning = self.unit.is_none().then(|| {
                    format!("its heights' unit, `{value:.40}`, is unknown, so they were left in it")
                });
            }
            _ => {}
        }
        Ok(())
    }

    /// The height that a number stands for, or NaN for no data.
    pub fn height(&self, number: f64) -> f32 {
        let single = number as f32;
        if single.abs() > BEYOND_ANY_HEIGHT
            || self.no_data.is_some_and(|declared| is_no_data(single, declared))
        {
            return f32::NAN;
        }
        match self.scaling {
            Some([scale, offset]) => (number * scale + offset) as f32,
            None => single,
        }
    }
}
