//! Where a grid lies on the Earth, and how large that makes it.
//!
//! A georeference is an affine transform from a file's pixels to coordinates, and the system that those are in.
//! Its main use is to find the *spacing*, the metres from one point to the next. A file in degrees has a
//! different spacing eastwards and southwards, while a world's cells are square, so this module also works out
//! the size that such a file should be resampled to.

use std::f64::consts::TAU;

use glam::{DAffine2, DVec2};

use super::GeoKeys;
use super::geokeys::Coordinates;
use crate::base::Size;

/// The Earth's radius at the equator in metres, as WGS 84 defines it.
const EARTH_RADIUS: f64 = 6_378_137.0;
/// The square of the eccentricity of WGS 84's ellipsoid, which says how much the Earth is flattened.
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
/// A pixel whose sides are within this ratio counts as square, since resampling would blur more than it mends.
const NEARLY_SQUARE: f64 = 1.01;
/// In a file that states no system, a step below this is likelier to be in degrees than in metres.
const COARSEST_DEGREES: f64 = 0.05;
/// A body whose radius is less than this fraction of the Earth's is another planet or a moon.
const OTHER_BODY_RADIUS: f64 = 0.99;
/// Two units whose ratio is within this of 1 are the same unit, written with different rounding.
const UNIT_TOLERANCE: f64 = 1e-9;
/// A unit of length that is within this of 1 m needs no warning that the heights may be in it too.
const NEARLY_A_METRE: f64 = 0.01;
/// Rows that go farther north or south than this for each unit that they go east get a warning.
const MAX_ROW_SLANT: f64 = 0.01;

/// The place of a file's grid on the Earth.
#[derive(Clone)]
pub struct Georeference {
    /// The size of the file's own grid, before any resampling.
    size: Size,
    /// The transform from pixels to the system's coordinates. Pixel (0, 0) is the outer corner of the first
    /// pixel.
    transform: DAffine2,
    /// The coordinate system. It is empty if the file states none.
    pub keys: GeoKeys,
    /// What the coordinates measure, as `keys` says or else as was guessed from their values.
    coordinates: Coordinates,
    /// The metres in one unit of the heights, if that is known.
    pub height_unit: Option<f64>,
    /// The cell size of the run that wrote the file, if we wrote it. It is in the unit of the heights, and comes before
    /// what the coordinates say, since a recipe may give a real place any scale.
    pub recorded_cell_size: Option<f64>,
}

/// A vector's length, computed so that it has the same bits on every machine.
fn length(step: DVec2) -> f64 {
    libm::hypot(step.x, step.y)
}

impl Georeference {
    /// Places a grid. If `keys` does not say what the coordinates measure, they are taken as degrees where
    /// their values allow that, and otherwise as metres.
    pub(super) fn new(size: Size, transform: DAffine2, keys: GeoKeys) -> Self {
        let middle = transform.transform_point2(size.sides().as_dvec2() / 2.0);
        let could_be_degrees = length(transform.matrix2.y_axis) < COARSEST_DEGREES
            && middle.abs().cmple(DVec2::new(360.0, 90.0)).all();
        let guess =
            if could_be_degrees { Coordinates::Angles(1f64.to_radians()) } else { Coordinates::Lengths(1.0) };
        let coordinates = keys.coordinates().unwrap_or(guess);
        Self { size, transform, coordinates, keys, height_unit: None, recorded_cell_size: None }
    }

    /// A georeference for ground that lies nowhere on the Earth, with its north-west point at the origin.
    /// `spacing` is the distance between points, eastwards and southwards.
    pub fn local(size: Size, spacing: DVec2) -> Self {
        let steps = DAffine2::from_scale(DVec2::new(spacing.x, -spacing.y));
        Self::new(size, steps * DAffine2::from_translation(DVec2::splat(-0.5)), GeoKeys::local())
    }

    /// The spacing in metres that a reader would work out for one exported tile. The ground is on a grid of
    /// `size`, and the tile has the size `part` and starts at the point `corner`.
    pub fn spacing_of_part(&self, size: Size, corner: DVec2, part: Size) -> DVec2 {
        let to_corner = DAffine2::from_translation(DVec2::splat(-self.keys.tie_offset()));
        Self::new(part, self.tag_transform(size, corner) * to_corner, self.keys.clone()).spacing()
    }

    /// Whether another grid's coordinates mean the same as this one's, as far as can be told.
    pub(super) fn has_system_of(&self, other: &Self) -> bool {
        let has_same_unit = match (self.coordinates, other.coordinates) {
            (Coordinates::Angles(one), Coordinates::Angles(other))
            | (Coordinates::Lengths(one), Coordinates::Lengths(other)) => {
                (one / other - 1.0).abs() < UNIT_TOLERANCE
            }
            (Coordinates::Mercator, Coordinates::Mercator) => true,
            _ => false,
        };
        has_same_unit && !self.keys.is_known_to_differ_from(&other.keys)
    }

    /// The transform from another grid's pixels to this one's. Longitudes are compared the shorter way round the Earth.
    pub(super) fn pixels_of(&self, other: &Self) -> DAffine2 {
        let mut offset = other.transform.translation - self.transform.translation;
        if let Coordinates::Angles(radians) = self.coordinates {
            let turn = TAU / radians;
            offset.x -= turn * (offset.x / turn).round();
        }
        let to_pixels = self.transform.matrix2.inverse();
        DAffine2::from_mat2_translation(to_pixels * other.transform.matrix2, to_pixels * offset)
    }

    /// Whether the middle of another grid lies outside this one, in the same coordinate system.
    pub fn lies_apart_from(&self, other: &Self) -> bool {
        let middle = self.pixels_of(other).transform_point2(other.size.sides().as_dvec2() / 2.0);
        let is_outside = middle.min_element() < 0.0 || middle.cmpgt(self.size.sides().as_dvec2()).any();
        is_outside && self.has_system_of(other) && self.keys.differing_names(&other.keys).is_none()
    }

    /// A grid of `size` with the same pixels as this one, which starts at this one's pixel `corner`.
    pub(super) fn reframed(&self, corner: DVec2, size: Size) -> Self {
        Self { size, transform: self.transform * DAffine2::from_translation(corner), ..self.clone() }
    }

    /// A pixel's sides in the system's own unit, for a message.
    pub(super) fn pixel_size(&self) -> String {
        let [across, down] = [self.transform.matrix2.x_axis, self.transform.matrix2.y_axis].map(length);
        format!("{} by {}", across as f32, down as f32)
    }

    /// The metres from a point to the next, eastwards and southwards, in the middle of the grid.
    pub(super) fn spacing(&self) -> DVec2 {
        if let Some(cell_size) = self.recorded_cell_size {
            return DVec2::splat(cell_size);
        }
        let middle_y = self.transform.transform_point2(self.size.sides().as_dvec2() / 2.0).y;
        let metres_per_unit = match self.coordinates {
            Coordinates::Lengths(metres) => DVec2::splat(metres),
            Coordinates::Mercator => DVec2::splat(1.0 / libm::cosh(middle_y / EARTH_RADIUS)),
            Coordinates::Angles(radians) => self.metres_per_radian(middle_y * radians) * radians,
        };
        let across = length(self.transform.matrix2.x_axis * metres_per_unit);
        let down = length(self.transform.matrix2.y_axis * metres_per_unit);
        DVec2::new(across, down)
    }

    /// The metres in a radian of longitude and in a radian of latitude, at a `latitude` in radians. These are the
    /// radius of the parallel and the meridian's radius of curvature, on the Earth's ellipsoid.
    fn metres_per_radian(&self, latitude: f64) -> DVec2 {
        let (sine, cosine) = libm::sincos(latitude);
        let (radius, eccentricity_squared) = match self.keys.radius() {
            // Any other body is taken as a sphere.
            Some(radius) if (1.0..OTHER_BODY_RADIUS * EARTH_RADIUS).contains(&radius) => (radius, 0.0),
            _ => (EARTH_RADIUS, ECCENTRICITY_SQUARED),
        };
        let w_squared = 1.0 - eccentricity_squared * sine * sine;
        DVec2::new(cosine, (1.0 - eccentricity_squared) / w_squared) * radius / w_squared.sqrt()
    }

    /// The spacing in metres, once the same ground is resampled to `size`.
    fn spacing_at(&self, size: Size) -> DVec2 {
        self.spacing() * (self.size.spans() / size.spans())
    }

    /// Whether the cells are nearly square, once the ground is resampled to `size`.
    fn is_square_at(&self, size: Size) -> bool {
        let spacing = self.spacing_at(size);
        spacing.max_element() <= NEARLY_SQUARE * spacing.min_element()
    }

    /// The side in metres of a square cell that keeps the ground's longer side at its true length, on a grid of
    /// `size`. If `size` has the ground's proportions, it keeps both sides.
    pub fn cell_size(&self, size: Size) -> f64 {
        let extent = self.spacing() * self.size.spans();
        let spacing = self.spacing_at(size);
        if extent.y > extent.x { spacing.y } else { spacing.x }
    }

    /// The size of a grid with square cells that loses none of the file's detail, or of the largest that is
    /// allowed.
    pub fn square_size(&self) -> Size {
        if self.is_square_at(self.size) {
            return self.size;
        }
        let extent = self.spacing() * self.size.spans();
        let finest = extent.max_element() / f64::from(Size::MAX_HEIGHTS_SIDE - 1);
        self.size_for_cell_size(self.spacing().min_element().max(finest))
    }

    /// The size of the grid that covers the ground with square cells of this side, in metres.
    fn size_for_cell_size(&self, cell_size: f64) -> Size {
        let spans = (self.spacing() * self.size.spans() / cell_size).round().as_uvec2();
        let [width, height] = spans.to_array().map(|span| span.clamp(1, Size::MAX_HEIGHTS_SIDE - 1) + 1);
        Size { width, height }
    }

    /// Warnings about what was assumed or lost in putting the ground on a grid of this size.
    pub fn warnings(&self, size: Size) -> Vec<String> {
        let [across, down] = self.spacing().to_array();
        let unstretched = self.size_for_cell_size(self.cell_size(size));
        let mut warnings = Vec::new();
        if size != self.size && size == self.square_size() {
            warnings
                .push(format!("its pixels are {across:.2} by {down:.2} m, so it was resampled to {size}"));
        } else if size != unstretched && !self.is_square_at(size) {
            warnings.push(format!("a grid of {size} stretches it: {unstretched} would keep its shape"));
        }
        match self.coordinates {
            _ if self.recorded_cell_size.is_some() => {}
            Coordinates::Angles(_) if self.keys.coordinates().is_none() => warnings.push(
                "it has no coordinate system, and its steps were taken as degrees: if not, give cell_size"
                    .into(),
            ),
            Coordinates::Lengths(metres)
                if self.height_unit.is_none() && (metres - 1.0).abs() > NEARLY_A_METRE =>
            {
                warnings.push(
                    "its cell size was converted to metres, and its heights' unit is not stated: \
                 give unit=feet or unit=metres"
                        .into(),
                )
            }
            _ => {}
        }
        if self.transform.matrix2.x_axis.y.abs() > MAX_ROW_SLANT * self.transform.matrix2.x_axis.x {
            warnings.push(
                "its rows do not run from west to east, and were left so: `gdalwarp` turns them".into(),
            );
        }
        warnings
    }

    /// The transform to write in a GeoTIFF's tags, for a file that starts at the point `corner` of the ground
    /// once that is resampled to `size`.
    pub fn tag_transform(&self, size: Size, corner: DVec2) -> DAffine2 {
        // Resampling keeps the middles of the corner pixels where they are.
        let ratio = self.size.spans() / size.spans();
        let shift = (corner + self.keys.tie_offset() - 0.5) * ratio + 0.5;
        self.transform * DAffine2::from_translation(shift) * DAffine2::from_scale(ratio)
    }
}
