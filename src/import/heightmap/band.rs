//! How the numbers in a raster's first band stand for heights: their scale and offset, their unit, and their
//! no-data value.
//!
//! GDAL keeps these facts as XML, in two forms. A TIFF's metadata tag has items such as `<Item sample="0"
//! role="scale">0.1</Item>`, where `sample` counts bands from 0. A `NAME.aux.xml` sidecar has elements such as
//! `<Scale>0.1</Scale>` inside `<PAMRasterBand band="1">`, where `band` counts from 1.

use quick_xml::events::Event;

use super::RecordedScale;
use super::input::{Input, damaged};
use super::no_data::{BEYOND_ANY_HEIGHT, is_no_data};
use super::units::metres_in;
use crate::base::{Result, files, refuse};

/// The linear map from a band's numbers to heights: a height is `number * scale + offset`.
#[derive(Clone, Copy, PartialEq)]
pub struct Scaling {
    pub scale: f64,
    pub offset: f64,
}

impl Scaling {
    /// The scaling that changes nothing.
    const IDENTITY: Self = Self { scale: 1.0, offset: 0.0 };
}

/// What a file and its sidecars say about the numbers in its first band.
#[derive(Default)]
pub struct Band {
    /// The number that marks a void, if one is declared.
    pub no_data: Option<f32>,
    /// The map from numbers to heights, if one is stated.
    pub scaling: Option<Scaling>,
    /// The metres in one unit of the heights, if that is stated.
    pub unit: Option<f64>,
    /// A warning that the stated unit is unknown.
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
        self.drop_identity_scaling();
        Ok(())
    }

    /// Forgets a scaling that changes nothing, so that the numbers may still be taken as codes.
    pub fn drop_identity_scaling(&mut self) {
        if self.scaling == Some(Scaling::IDENTITY) {
            self.scaling = None;
        }
    }

    /// Takes what GDAL's XML says about the first band, in either of its two forms.
    pub fn read_xml(&mut self, xml: &str) -> Result<()> {
        let mut reader = quick_xml::Reader::from_str(xml);
        let mut is_first_band = false;
        // The name of the fact that the next text gives.
        let mut name = String::new();
        loop {
            match reader.read_event().map_err(|error| damaged("file's metadata", error))? {
                Event::Start(tag) => {
                    let attribute = |key| Some(tag.try_get_attribute(key).ok()??.value.to_lowercase());
                    if let Some(sample) = attribute("sample") {
                        is_first_band = sample == "0";
                    } else if let Some(band) = attribute("band") {
                        is_first_band = band == "1";
                    }
                    name = if let Some(role) = attribute("role") {
                        role
                    } else if attribute("name").as_deref() == Some(RecordedScale::ITEM) {
                        RecordedScale::ITEM.into()
                    } else {
                        tag.name().as_ref().to_lowercase()
                    };
                }
                Event::Text(value) if is_first_band => self.set(&name, value.trim())?,
                Event::Eof => return Ok(()),
                _ => name.clear(),
            }
        }
    }

    /// Takes one fact from GDAL's XML. `name` is in lower case, and a fact that we have no use for is ignored.
    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let number = || value.parse::<f64>().or_else(|_| refuse!("its {name} `{value}` is not a number"));
        match name {
            "scale" => self.scaling.get_or_insert(Scaling::IDENTITY).scale = number()?,
            "offset" => self.scaling.get_or_insert(Scaling::IDENTITY).offset = number()?,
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
            Some(Scaling { scale, offset }) => (number * scale + offset) as f32,
            None => single,
        }
    }
}
