//! A file's numbers, and how they become heights.

use glam::{DAffine2, DVec2};

use super::band::{BEYOND_ANY_HEIGHT, FOOT};
use super::{
    Description, Encoding, GeoKeys, Georeference, Heightmap, Numbers, Purpose, Settings, Unit, voids,
};
use crate::base::{Fixed, Format, Grid, Result, Size, refuse};

/// Elevation models write these for no data, and do not always say so.
const USUAL_VOIDS: [f32; 5] = [-9999.0, -99_999.0, -32_767.0, -32_768.0, i32::MIN as f32];
/// One of [`USUAL_VOIDS`] is no data if every other point is at least this much higher.
const VOID_GAP: f32 = 1000.0;
/// Metres that no ground on Earth reaches. A heightmap of 16-bit codes seldom stays below this, a seventh of its range.
const ABOVE_EVEREST: f32 = 9000.0;

#[derive(Default)]
pub struct Samples {
    pub size: Size,
    /// NaN is a void.
    pub values: Vec<f32>,
    /// For codes, the largest that there can be. Other files hold true heights.
    pub full_scale: Option<f64>,
    /// Metres in a unit of the values, if the file says.
    pub unit: Option<f64>,
    /// As a [`Georeference`]'s, if the file states them.
    pub transform: Option<DAffine2>,
    pub keys: GeoKeys,
    /// Whether each point states its own place, which no other file can then correct.
    pub has_coordinates: bool,
    pub georeference: Option<Georeference>,
    /// Whether the file has a place that was left unused, since it holds codes whose heights are unknown.
    pub has_unused_place: bool,
    /// Whether the reader took the settings' encoding, and their channel.
    pub is_decoded: bool,
    pub has_channels: bool,
    /// Whether it is a TIFF or has a `.hdr`, whose unsigned numbers are more often heights than a picture's are.
    pub is_gis_format: bool,
    /// What we recorded as we wrote the file, if it is a PNG, an EXR or a RAW file of ours.
    pub description: Option<Description>,
    /// The cell size that we recorded as we wrote the file, if it is a TIFF of ours.
    pub recorded_cell_size: Option<f64>,
    /// The heights of code 0 and of the top code, if the file's own are to be used.
    pub own_range: Option<[f64; 2]>,
    pub warnings: Vec<String>,
}

impl Samples {
    pub fn new(size: Size, values: Vec<f32>, full_scale: Option<f64>) -> Self {
        Self { size, values, full_scale, ..Self::default() }
    }

    /// Whether we wrote the file, which then says all that there is to know of it.
    pub fn is_ours(&self) -> bool {
        self.description.is_some() || self.recorded_cell_size.is_some()
    }

    /// Decides whether a picture's or a RAW file's whole numbers are codes or heights. `is_placed` is whether a file
    /// beside it gives its place on the Earth, and `is_one_of_several` whether it is to be joined to other tiles.
    pub fn interpret(&mut self, settings: &Settings, is_placed: bool, is_one_of_several: bool) {
        let Some(full_scale) = self.full_scale else { return };
        match settings.numbers {
            Numbers::Heights => self.full_scale = None,
            // The recorded cell size belongs with the recorded range.
            Numbers::Codes => self.description = None,
            Numbers::Auto => {}
        }
        if settings.numbers != Numbers::Auto || settings.given.contains(&true) {
            return;
        }
        self.own_range = self.description.as_ref().and_then(Description::range);
        if self.own_range.is_some() || full_scale < 65_535.0 || settings.purpose == Purpose::Mask {
            return;
        }
        let most = self.values.iter().copied().fold(0.0, f32::max);
        // A tile that is all 0 is open sea, and must be read as the land beside it is.
        let could_be_metres = (most > 0.0 || is_one_of_several) && most <= ABOVE_EVEREST;
        let [low, high] = settings.range;
        if could_be_metres && (self.is_gis_format || is_placed) {
            self.full_scale = None;
            // Tiles all give the same reason, so that the ground has one warning and not one for each.
            let reason = if is_one_of_several {
                format!("do not pass {ABOVE_EVEREST}")
            } else {
                format!("reach only {most}")
            };
            self.warnings.push(format!(
                "its whole numbers {reason}, and were taken as heights; if they are codes, give numbers=codes"
            ));
        } else if could_be_metres || self.is_gis_format {
            self.warnings.push(format!(
                "its whole numbers, which reach {most}, were taken as codes, with 0 at a height of {low} and {full_scale} \
                 at {high}; if they are heights, give numbers=heights"
            ));
        }
    }

    /// Makes voids of the numbers that are too large to be heights, whether or not the file declares them.
    pub fn void_huge_values(&mut self) {
        for value in self.values.iter_mut().filter(|value| value.abs() > BEYOND_ANY_HEIGHT) {
            *value = f32::NAN;
        }
    }

    /// The lowest value that is neither a void nor a usual mark for one.
    pub fn lowest_height(&self) -> Option<f32> {
        let is_height = |value: &f32| value.is_finite() && !USUAL_VOIDS.contains(value);
        self.values.iter().copied().filter(is_height).reduce(f32::min)
    }

    fn lowest_above(&self, floor: f32) -> Option<f32> {
        self.values.iter().copied().filter(|value| value.is_finite() && *value > floor).reduce(f32::min)
    }

    /// Makes voids of the points that hold a usual mark for no data, where the file does not declare the mark. A tile that
    /// holds nothing but the mark is judged by `lowest_nearby`, the lowest height of the tiles that it is joined to.
    pub fn find_undeclared_voids(&mut self, lowest_nearby: Option<f32>) {
        if self.is_ours() {
            return;
        }
        let is_mark = |value: &f32| USUAL_VOIDS.contains(value);
        let mut lowest = self.lowest_above(f32::MIN);
        if let Some(mark) = lowest.filter(is_mark) {
            let next = self.lowest_above(mark);
            if next.or(lowest_nearby).is_some_and(|next| next - mark >= VOID_GAP) {
                self.values.iter_mut().filter(|value| **value == mark).for_each(|value| *value = f32::NAN);
                self.warnings
                    .push(format!("{mark} lies far below all its other heights, and was taken as no data"));
                lowest = next;
            }
        }
        if let Some(mark) = lowest.filter(is_mark) {
            let remedy =
                format!("if that means no data, mark it with `gdal_translate -a_nodata {mark} IN OUT.tif`");
            self.warnings.push(format!("its lowest height is {mark}: {remedy}"));
        }
    }

    pub fn mirror(&mut self, [across, down]: [bool; 2]) {
        if down {
            self.values.reverse();
        }
        if across != down {
            self.values.chunks_exact_mut(self.size.width as usize).for_each(<[f32]>::reverse);
        }
    }

    /// Turns it upright, from the orientation that TIFF and Exif number from 1 to 8.
    pub fn orient(&mut self, orientation: u8) {
        if (5..=8).contains(&orientation) {
            let Size { width, height } = self.size;
            let column = |x: u32| self.values[x as usize..].iter().step_by(width as usize).copied();
            self.values = (0..width).flat_map(column).collect();
            self.size = Size { width: height, height: width };
        }
        self.mirror([[2, 3, 6, 7], [3, 4, 7, 8]].map(|mirrored| mirrored.contains(&orientation)));
    }

    /// Puts it on the ground, with the north row and the west column first.
    pub fn locate(&mut self, mut transform: DAffine2, keys: GeoKeys) {
        let determinant = transform.matrix2.determinant();
        if !transform.is_finite() || !determinant.is_normal() {
            self.warnings.push("its pixels have no size, so its georeferencing was ignored".into());
            return;
        }
        let across = transform.matrix2.x_axis.x < 0.0;
        let mirrored = glam::BVec2::new(across, (determinant > 0.0) != across);
        self.mirror(mirrored.into());
        let corner = DVec2::select(mirrored, self.size.sides().as_dvec2(), DVec2::ZERO);
        let direction = DVec2::select(mirrored, DVec2::NEG_ONE, DVec2::ONE);
        transform *= DAffine2::from_translation(corner) * DAffine2::from_scale(direction);
        self.unit = self.unit.or(keys.height_unit());
        let mut ground = Georeference::new(self.size, transform, keys);
        ground.recorded_cell_size = self.recorded_cell_size;
        self.georeference = Some(ground);
    }

    /// Refuses settings that do not apply to this kind of file.
    pub fn check(&self, settings: &Settings) -> Result<()> {
        if settings.encoding != Encoding::Grey && !self.is_decoded {
            refuse!("encoding is for pictures with 8 bits of red, green and blue, and this is not one");
        } else if settings.channel.is_some() && !self.has_channels {
            refuse!("channel is only for EXR files");
        } else if settings.unit.is_some() && (self.full_scale.is_some() || settings.given.contains(&true)) {
            refuse!(
                "unit is for true heights, and these are stretched from low to high: leave those out, and give numbers=heights if the file is a picture"
            );
        }
        Ok(())
    }

    /// Fills the voids and scales the numbers. `name` is what messages call the file.
    pub fn into_heights(mut self, name: &str, settings: &Settings) -> Result<Heightmap> {
        if self.full_scale == Some(255.0) && settings.purpose != Purpose::Mask {
            let remedy = "use 16 bits, or add a smooth step";
            self.warnings.insert(0, format!("it has only 8 bits, so its slopes will be terraced: {remedy}"));
        }
        let known = self.values.iter().copied().filter(|value| value.is_finite());
        let (least, most) = known.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), value| {
            (least.min(value.into()), most.max(value.into()))
        });
        if least > most {
            refuse!("every point in it is a void");
        }
        let filled = voids::fill(&mut self.values, self.size, settings.fill);
        self.warnings
            .extend((filled > 0).then(|| format!("voids were filled from their neighbours: {filled}")));

        let Settings { range: [low, high], given, unit, .. } = *settings;
        let factor = if unit == Some(Unit::Feet) { FOOT } else { 1.0 };
        let is_stretched = self.full_scale.is_some() || given.contains(&true);
        let (from, to) = match self.full_scale {
            Some(full_scale) => ([0.0, full_scale], self.own_range.unwrap_or([low, high])),
            None if is_stretched => {
                let scaled = || format!("its heights of {least} to {most} were scaled to {low} to {high}");
                self.warnings.extend(given.contains(&false).then(scaled));
                ([least, most], [low, high])
            }
            None if factor * least.abs().max(most.abs()) > 32_768.0 => {
                let farthest = if -least > most { least } else { most };
                let marking = format!("`gdal_translate -a_nodata {farthest} IN OUT.tif`");
                let remedy = format!(
                    "if {farthest} means no data, mark it with {marking}; otherwise give low and high to scale them"
                );
                refuse!("its heights run from {least} to {most}, outside -32768 to 32768: {remedy}")
            }
            None => ([0.0, 1.0], [0.0, factor]),
        };
        let scale = if from[1] > from[0] { (to[1] - to[0]) / (from[1] - from[0]) } else { 0.0 };
        let raw = |value: f32| Fixed::new(to[0] + (f64::from(value) - from[0]) * scale).0 as u32;
        let words = self.values.into_iter().map(raw).collect();
        if let Some(ground) = &mut self.georeference {
            let doubt = "its heights were taken as feet, and its steps as metres: if not, give cell_size";
            self.warnings.extend((factor != 1.0 && ground.keys.directory.is_empty()).then(|| doubt.into()));
            ground.height_unit = if is_stretched || unit.is_some() { Some(1.0) } else { self.unit };
        }
        Ok(Heightmap {
            name: name.into(),
            heights: Grid { size: self.size, format: Format::WORD, words },
            georeference: self.georeference,
            warnings: self.warnings,
        })
    }
}
