//! Turning a file's numbers into heights.
//!
//! | the numbers are | they become |
//! |---|---|
//! | codes | heights from `low` for code 0 to `high` for the top code, or over the range that the file records |
//! | true heights, with `low` or `high` given | heights from `low` for the lowest to `high` for the highest |
//! | true heights otherwise | themselves, or metres if the user says that they are feet |
//!
//! Unsigned whole numbers may be either codes or true heights, and most formats do not say which.
//! [`Samples::interpret`] decides that, and warns where it had to guess.

use super::samples::Samples;
use super::units::FOOT;
use super::{Description, Encoding, Heightmap, Numbers, ReadPurpose, ReadSettings, Unit, voids};
use crate::base::{Error, Fixed, Grid, Packing, Result, refuse};

/// A height in metres that no ground on Earth reaches. A heightmap of 16-bit codes seldom stays below this, which
/// is a seventh of its range.
const ABOVE_EVEREST: f32 = 9000.0;
/// The farthest from 0 that a fixed-point height can be.
const MAX_HEIGHT: f64 = 32_768.0;

/// A linear map from a file's numbers to heights.
struct Stretch {
    /// The number that becomes `low`.
    first: f64,
    /// The height that `first` becomes.
    low: f64,
    /// The rise in height for a rise of 1 in the number.
    scale: f64,
}

impl Stretch {
    /// The map that takes the number `first` to the height `low`, and `last` to `high`. Flat ground lies at `low`.
    fn new([first, last]: [f64; 2], [low, high]: [f64; 2]) -> Self {
        let scale = if last > first { (high - low) / (last - first) } else { 0.0 };
        Self { first, low, scale }
    }

    fn height(&self, number: f32) -> Fixed {
        Fixed::new(self.low + (f64::from(number) - self.first) * self.scale)
    }
}

impl Samples {
    /// Decides whether a picture's or a RAW file's whole numbers are codes or true heights. `is_placed` is whether a
    /// sidecar gives the file a place on the Earth, and `is_one_of_several` whether it is to be joined to other tiles.
    pub fn interpret(&mut self, settings: &ReadSettings, is_placed: bool, is_one_of_several: bool) {
        let Some(full_scale) = self.full_scale else { return };
        match settings.numbers {
            Numbers::Heights => self.full_scale = None,
            // The recorded cell size belongs with the recorded range, so neither is used.
            Numbers::Codes => self.description = None,
            Numbers::Auto => {}
        }
        if settings.numbers != Numbers::Auto || settings.gives_range() {
            return;
        }
        self.recorded_range = self.description.as_ref().and_then(Description::range);
        let has_few_bits = full_scale < f64::from(u16::MAX);
        if self.recorded_range.is_some() || has_few_bits || settings.purpose == ReadPurpose::Mask {
            return;
        }
        let highest = self.values.iter().copied().fold(0.0, f32::max);
        // A tile that is all 0 is open sea, and must be read as the land beside it is.
        let could_be_metres = (highest > 0.0 || is_one_of_several) && highest <= ABOVE_EVEREST;
        let [low, high] = settings.range;
        if could_be_metres && (self.is_gis_format || is_placed) {
            self.full_scale = None;
            // Tiles all give the same reason, so that the ground has one warning and not one for each.
            let reason = if is_one_of_several {
                format!("do not pass {ABOVE_EVEREST}")
            } else {
                format!("reach only {highest}")
            };
            self.warnings.push(format!(
                "its whole numbers {reason}, and were taken as heights; if they are codes, give numbers=codes"
            ));
        } else if could_be_metres || self.is_gis_format {
            self.warnings.push(format!(
                "its whole numbers, which reach {highest}, were taken as codes, with 0 at a height of {low} and \
                 {full_scale} at {high}; if they are heights, give numbers=heights"
            ));
        }
    }

    /// Whether the numbers will be stretched over a range, and not taken as heights as they are.
    fn is_stretched(&self, settings: &ReadSettings) -> bool {
        self.full_scale.is_some() || settings.gives_range()
    }

    /// Refuses settings that do not apply to this kind of file.
    pub fn check_settings(&self, settings: &ReadSettings) -> Result<()> {
        if settings.encoding != Encoding::Grey && !self.is_terrain_rgb {
            let message = "encoding is for pictures with 8 bits of red, green and blue, and this is not one";
            return Err(Error::input(message).about_parameter("encoding"));
        }
        if settings.channel.is_some() && !self.has_channels {
            return Err(Error::input("channel is only for EXR files").about_parameter("channel"));
        }
        if settings.unit.is_some() && self.is_stretched(settings) {
            let message = "unit is for true heights, and these are stretched from low to high: leave those out, and \
                           give numbers=heights if the file is a picture";
            return Err(Error::input(message).about_parameter("unit"));
        }
        Ok(())
    }

    /// Fills the voids and scales the numbers. `name` is what messages call the file.
    pub fn into_heights(mut self, name: &str, settings: &ReadSettings) -> Result<Heightmap> {
        if self.full_scale == Some(f64::from(u8::MAX)) && settings.purpose != ReadPurpose::Mask {
            let remedy = "use 16 bits, or add a smooth step";
            self.warnings.insert(0, format!("it has only 8 bits, so its slopes will be terraced: {remedy}"));
        }
        let Some(extremes) = self.extremes() else { refuse!("every point in it is a void") };
        let filled = voids::fill(&mut self.values, self.size, settings.fill);
        if filled > 0 {
            self.warnings.push(format!("voids were filled from their neighbours: {filled}"));
        }
        let stretch = self.choose_stretch(extremes, settings)?;
        self.set_height_unit(settings);
        let words = self.values.into_iter().map(|value| stretch.height(value).0 as u32).collect();
        Ok(Heightmap {
            name: name.into(),
            heights: Grid { size: self.size, format: Packing::WORD, words },
            georeference: self.georeference,
            warnings: self.warnings,
        })
    }

    /// The lowest and the highest value. `None` if every point is a void.
    fn extremes(&self) -> Option<[f64; 2]> {
        let mut lowest = f64::INFINITY;
        let mut highest = f64::NEG_INFINITY;
        for value in self.values.iter().copied().filter(|value| value.is_finite()) {
            lowest = lowest.min(value.into());
            highest = highest.max(value.into());
        }
        (lowest <= highest).then_some([lowest, highest])
    }

    /// Chooses how the numbers, which run from `lowest` to `highest`, become heights.
    fn choose_stretch(&mut self, [lowest, highest]: [f64; 2], settings: &ReadSettings) -> Result<Stretch> {
        if let Some(full_scale) = self.full_scale {
            return Ok(Stretch::new([0.0, full_scale], self.recorded_range.unwrap_or(settings.range)));
        }
        if settings.gives_range() {
            let has_default_end = settings.is_range_given.contains(&false);
            if has_default_end {
                let [low, high] = settings.range;
                self.warnings
                    .push(format!("its heights of {lowest} to {highest} were scaled to {low} to {high}"));
            }
            return Ok(Stretch::new([lowest, highest], settings.range));
        }
        let factor = if settings.unit == Some(Unit::Feet) { FOOT } else { 1.0 };
        if factor * lowest.abs().max(highest.abs()) > MAX_HEIGHT {
            let farthest = if -lowest > highest { lowest } else { highest };
            let marking = format!("`gdal_translate -a_nodata {farthest} IN OUT.tif`");
            let remedy = format!(
                "if {farthest} means no data, mark it with {marking}; otherwise give low and high to scale them"
            );
            refuse!("its heights run from {lowest} to {highest}, outside -32768 to 32768: {remedy}");
        }
        Ok(Stretch::new([0.0, 1.0], [0.0, factor]))
    }

    /// Records in the georeference, if there is one, what unit the heights will have once they are scaled.
    fn set_height_unit(&mut self, settings: &ReadSettings) {
        let becomes_metres = self.is_stretched(settings) || settings.unit.is_some();
        let Some(georeference) = &mut self.georeference else { return };
        if settings.unit == Some(Unit::Feet) && georeference.keys.is_empty() {
            let doubt = "its heights were taken as feet, and its steps as metres: if not, give cell_size";
            self.warnings.push(doubt.into());
        }
        georeference.height_unit = if becomes_metres { Some(1.0) } else { self.unit };
    }
}
