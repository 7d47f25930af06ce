//! Where a grid lies on the Earth, and how large that makes it.

use std::f64::consts::TAU;

use glam::{DAffine2, DVec2};

use super::GeoKeys;
use super::geokeys::Coordinates;
use crate::base::Size;

/// WGS 84's radius at the equator, and its eccentricity squared.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
/// Sides within this ratio count as equal, since resampling would blur more than it mends.
const NEARLY_SQUARE: f64 = 1.01;
/// With no system, a finer step than this is likelier to be of degrees than of metres.
const COARSEST_DEGREES: f64 = 0.05;

#[derive(Clone)]
pub struct Georeference {
    size: Size,
    /// From pixels, with (0, 0) the outer corner of the first, to the system's coordinates.
    transform: DAffine2,
    pub keys: GeoKeys,
    coordinates: Coordinates,
    /// Metres in a unit of the heights that lie there, if that is known.
    pub height_unit: Option<f64>,
    /// The cell size of the run that wrote the file, if we wrote it. It is in the unit of the heights, and comes before
    /// what the coordinates say, since a recipe may give a real place any scale.
    pub recorded_cell_size: Option<f64>,
}

/// A length that is the same on every machine.
fn length(step: DVec2) -> f64 {
    libm::hypot(step.x, step.y)
}

impl Georeference {
    pub(super) fn new(size: Size, transform: DAffine2, keys: GeoKeys) -> Self {
        let middle = transform.transform_point2(size.sides().as_dvec2() / 2.0);
        let could_be_degrees = length(transform.matrix2.y_axis) < COARSEST_DEGREES
            && middle.abs().cmple(DVec2::new(360.0, 90.0)).all();
        let guess =
            if could_be_degrees { Coordinates::Angles(1f64.to_radians()) } else { Coordinates::Lengths(1.0) };
        let coordinates = keys.coordinates().unwrap_or(guess);
        Self { size, transform, coordinates, keys, height_unit: None, recorded_cell_size: None }
    }

    /// Ground that lies nowhere on the Earth, with its north-west point at the origin. `spacing` is the distance between
    /// points, eastwards and southwards.
    pub fn local(size: Size, spacing: DVec2) -> Self {
        let steps = DAffine2::from_scale(DVec2::new(spacing.x, -spacing.y));
        Self::new(size, steps * DAffine2::from_translation(DVec2::splat(-0.5)), GeoKeys::local())
    }

    /// The spacing in metres that the coordinates give to a tile of size `part`, which starts at `corner` of the same
    /// ground on a grid of `size`.
    pub fn spacing_of_part(&self, size: Size, corner: DVec2, part: Size) -> DVec2 {
        let to_corner = DAffine2::from_translation(DVec2::splat(-self.keys.tie_offset()));
        Self::new(part, self.tag_transform(size, corner) * to_corner, self.keys.clone()).spacing()
    }

    /// Whether another grid's coordinates mean the same as this one's, as far as can be told.
    pub(super) fn has_system_of(&self, other: &Self) -> bool {
        let has_same_unit = match (self.coordinates, other.coordinates) {
            (Coordinates::Angles(one), Coordinates::Angles(other))
            | (Coordinates::Lengths(one), Coordinates::Lengths(other)) => (one / other - 1.0).abs() < 1e-9,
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

    /// Metres from a point to the next, eastwards and southwards, in the middle of the grid.
    pub(super) fn spacing(&self) -> DVec2 {
        if let Some(cell_size) = self.recorded_cell_size {
            return DVec2::splat(cell_size);
        }
        let north = self.transform.transform_point2(self.size.sides().as_dvec2() / 2.0).y;
        let metres = match self.coordinates {
            Coordinates::Lengths(metres) => DVec2::splat(metres),
            Coordinates::Mercator => DVec2::splat(1.0 / libm::cosh(north / RADIUS)),
            Coordinates::Angles(radians) => {
                let (sine, cosine) = libm::sincos(north * radians);
                // Any other body is taken as a sphere.
                let other = self.keys.radius().filter(|radius| (1.0..0.99 * RADIUS).contains(radius));
                let [radius, squash] = other.map_or([RADIUS, ECCENTRICITY_SQUARED], |radius| [radius, 0.0]);
                let bulge = 1.0 - squash * sine * sine;
                DVec2::new(cosine, (1.0 - squash) / bulge) * radius / bulge.sqrt() * radians
            }
        };
        [self.transform.matrix2.x_axis, self.transform.matrix2.y_axis]
            .map(|step| length(step * metres))
            .into()
    }

    /// The same, for the same ground with another number of points.
    fn spacing_at(&self, size: Size) -> DVec2 {
        self.spacing() * (self.size.spans() / size.spans())
    }

    fn is_square_at(&self, size: Size) -> bool {
        let spacing = self.spacing_at(size);
        spacing.max_element() <= NEARLY_SQUARE * spacing.min_element()
    }

    /// The one spacing that keeps the ground's longer side at its length, or both if the shape is kept.
    pub fn cell_size(&self, size: Size) -> f64 {
        let extent = self.spacing() * self.size.spans();
        self.spacing_at(size)[usize::from(extent.y > extent.x)]
    }

    /// The grid with square cells that loses no detail, or the largest that there can be.
    pub fn square_size(&self) -> Size {
        if self.is_square_at(self.size) {
            return self.size;
        }
        let extent = self.spacing() * self.size.spans();
        let finest = extent.max_element() / f64::from(Size::MAX_HEIGHTS_SIDE - 1);
        self.shaped(self.spacing().min_element().max(finest))
    }

    fn shaped(&self, cell_size: f64) -> Size {
        let spans = (self.spacing() * self.size.spans() / cell_size).round().as_uvec2();
        let [width, height] = spans.to_array().map(|span| span.clamp(1, Size::MAX_HEIGHTS_SIDE - 1) + 1);
        Size { width, height }
    }

    /// What was assumed or lost in giving a grid of this size its cell size.
    pub fn doubts(&self, size: Size) -> Vec<String> {
        let [across, down] = self.spacing().to_array();
        let shaped = self.shaped(self.cell_size(size));
        let mut doubts = Vec::new();
        if size != self.size && size == self.square_size() {
            doubts.push(format!("its pixels are {across:.2} by {down:.2} m, so it was resampled to {size}"));
        } else if size != shaped && !self.is_square_at(size) {
            doubts.push(format!("a grid of {size} stretches it: {shaped} would keep its shape"));
        }
        match self.coordinates {
            _ if self.recorded_cell_size.is_some() => {}
            Coordinates::Angles(_) if self.keys.coordinates().is_none() => doubts.push(
                "it has no coordinate system, and its steps were taken as degrees: if not, give cell_size"
                    .into(),
            ),
            Coordinates::Lengths(metres) if self.height_unit.is_none() && (metres - 1.0).abs() > 0.01 => {
                doubts.push(
                    "its cell size was converted to metres, and its heights' unit is not stated: \
                 give unit=feet or unit=metres"
                        .into(),
                )
            }
            _ => {}
        }
        if self.transform.matrix2.x_axis.y.abs() > 0.01 * self.transform.matrix2.x_axis.x {
            doubts.push(
                "its rows do not run from west to east, and were left so: `gdalwarp` turns them".into(),
            );
        }
        doubts
    }

    /// A GeoTIFF's transform, for the part from `corner` on of the same ground on a grid of this size.
    pub fn tag_transform(&self, size: Size, corner: DVec2) -> DAffine2 {
        // Resampling keeps the middles of the corner pixels where they are.
        let ratio = self.size.spans() / size.spans();
        let shift = (corner + self.keys.tie_offset() - 0.5) * ratio + 0.5;
        self.transform * DAffine2::from_translation(shift) * DAffine2::from_scale(ratio)
    }
}
