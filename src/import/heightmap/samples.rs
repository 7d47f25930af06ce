//! The numbers that a reader took from a file, with all that the file said about them, before they become heights.

use glam::{BVec2, DAffine2, DVec2};

use super::{Description, GeoKeys, Georeference};
use crate::base::Size;

/// A file's numbers, and what is known about them so far.
#[derive(Default)]
pub struct Samples {
    pub size: Size,
    /// A number for each point, row by row. NaN is a void.
    pub values: Vec<f32>,
    /// The largest code that there can be, if the values are codes. `None` if they are true heights.
    pub full_scale: Option<f64>,
    /// The heights of code 0 and of the top code, if the file records them and the user gave none.
    pub recorded_range: Option<[f64; 2]>,
    /// The metres in one unit of the values, if the file says.
    pub unit: Option<f64>,
    /// The transform that the file states from its pixels to its coordinates. Pixel (0, 0) is the outer corner of
    /// the first pixel.
    pub transform: Option<DAffine2>,
    /// The coordinate system that the file states. It is empty if the file states none.
    pub keys: GeoKeys,
    /// Whether each point states its own coordinates, which no sidecar can then correct.
    pub has_coordinates: bool,
    /// Where the ground lies, once [`Samples::locate`] has settled that.
    pub georeference: Option<Georeference>,
    /// Whether the file has a place that was left unused, since it holds codes whose heights are unknown.
    pub has_unused_place: bool,
    /// Whether the values were decoded from Terrain-RGB colours, as the `encoding` parameter asks.
    pub is_terrain_rgb: bool,
    /// Whether the file has named channels, among which the `channel` parameter may choose.
    pub has_channels: bool,
    /// Whether the file is a TIFF or has a `.hdr`. The unsigned numbers of those are more often true heights than a
    /// picture's are.
    pub is_gis_format: bool,
    /// What we recorded as we wrote the file, if it is a PNG, an EXR or a RAW file of ours.
    pub description: Option<Description>,
    /// The cell size that we recorded as we wrote the file, if it is a TIFF of ours.
    pub recorded_cell_size: Option<f64>,
    /// What has been assumed or mended so far.
    pub warnings: Vec<String>,
}

impl Samples {
    /// Numbers of which nothing else is known yet. `full_scale` is `None` for true heights.
    pub fn new(size: Size, values: Vec<f32>, full_scale: Option<f64>) -> Self {
        Self { size, values, full_scale, ..Self::default() }
    }

    /// Whether we wrote the file, which then says all that there is to know of it.
    pub fn is_ours(&self) -> bool {
        self.description.is_some() || self.recorded_cell_size.is_some()
    }

    /// Swaps west and east if `axes.x` is set, and north and south if `axes.y` is.
    fn mirror(&mut self, axes: BVec2) {
        // Reversing all the values mirrors both axes. Reversing each row then mirrors x, or puts it back.
        if axes.y {
            self.values.reverse();
        }
        if axes.x != axes.y {
            for row in self.values.chunks_exact_mut(self.size.width as usize) {
                row.reverse();
            }
        }
    }

    /// Reverses the order of the rows, for a file whose south row comes first.
    pub fn flip_rows(&mut self) {
        self.mirror(BVec2::new(false, true));
    }

    /// Turns the grid upright, from an orientation as TIFF and Exif number them. Orientation 1 is upright, 2 to 4
    /// are mirrored, and 5 to 8 are those four with rows and columns swapped.
    pub fn orient(&mut self, orientation: u8) {
        if (5..=8).contains(&orientation) {
            let Size { width, height } = self.size;
            let column = |x: u32| self.values[x as usize..].iter().step_by(width as usize).copied();
            self.values = (0..width).flat_map(column).collect();
            self.size = Size { width: height, height: width };
        }
        let mirrors_x = matches!(orientation, 2 | 3 | 6 | 7);
        let mirrors_y = matches!(orientation, 3 | 4 | 7 | 8);
        self.mirror(BVec2::new(mirrors_x, mirrors_y));
    }

    /// Sets the georeference, from a transform and a coordinate system. The grid is mirrored if need be, so that its
    /// north row and its west column come first.
    pub fn locate(&mut self, mut transform: DAffine2, keys: GeoKeys) {
        let determinant = transform.matrix2.determinant();
        if !transform.is_finite() || !determinant.is_normal() {
            self.warnings.push("its pixels have no size, so its georeferencing was ignored".into());
            return;
        }
        let is_east_first = transform.matrix2.x_axis.x < 0.0;
        // Rows run southwards and y runs northwards, so an upright grid has a negative determinant.
        let is_south_first = (determinant > 0.0) != is_east_first;
        let mirrored = BVec2::new(is_east_first, is_south_first);
        self.mirror(mirrored);
        let corner = DVec2::select(mirrored, self.size.sides().as_dvec2(), DVec2::ZERO);
        let direction = DVec2::select(mirrored, DVec2::NEG_ONE, DVec2::ONE);
        transform *= DAffine2::from_translation(corner) * DAffine2::from_scale(direction);
        self.unit = self.unit.or(keys.height_unit());
        let mut georeference = Georeference::new(self.size, transform, keys);
        georeference.recorded_cell_size = self.recorded_cell_size;
        self.georeference = Some(georeference);
    }
}
