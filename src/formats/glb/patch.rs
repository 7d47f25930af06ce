//! Where one tile lies in the grid, in the textures and in the file's own axes.

use glam::{DVec2, DVec3, UVec2, Vec3};
use gltf_json::mesh::Semantic;
use gltf_json::validation::Checked::Valid;

use super::document::{Attributes, Document};
use crate::base::Size;
use crate::formats::tiling::FileTile;

/// The part of the land that one file holds.
pub struct Patch {
    /// The size of the whole grid.
    pub grid: Size,
    /// The distance between points of the grid, in lengths.
    pub cell_size: f64,
    /// The patch's north-west and south-east points in the grid.
    pub corners: [UVec2; 2],
    /// The patch's part of the whole land's textures.
    pub texels: FileTile,
    /// The distance between texels, in cells.
    pub texel_size: DVec2,
}

impl Patch {
    /// The file's coordinates of a place, which is in cells, at a height. The file's origin is the whole land's middle.
    pub fn position(&self, place: DVec2, height: f64) -> Vec3 {
        let from_middle = (place - 0.5 * self.grid.spans()) * self.cell_size;
        DVec3::new(from_middle.x, height, from_middle.y).as_vec3()
    }

    /// Whether a place, which is in cells, belongs to this patch. Each place belongs to just one.
    pub fn holds(&self, place: DVec2) -> bool {
        let cell = place.as_uvec2().min(self.grid.sides() - 2);
        cell.cmpge(self.corners[0]).all() && cell.cmplt(self.corners[1]).all()
    }

    /// The place, in cells, of a texel of the patch's own textures.
    pub fn place_of_texel(&self, texel: UVec2) -> DVec2 {
        (self.texels.corner() + texel.as_dvec2()) * self.texel_size
    }

    /// The texture coordinates of a point of the grid. A texel's value lies at its centre.
    fn texture_coordinates(&self, at: UVec2) -> [f32; 2] {
        let texel = at.as_dvec2() / self.texel_size - self.texels.corner();
        ((texel + 0.5) / UVec2::from(self.texels.size()).as_dvec2()).as_vec2().to_array()
    }

    /// Adds the positions, normals and texture coordinates of some points of the grid, and gives a primitive's attributes.
    pub fn attributes(
        &self,
        document: &mut Document,
        points: &[UVec2],
        height: impl Fn(UVec2) -> f64,
        normal: impl Fn(UVec2) -> Vec3,
    ) -> Attributes {
        let position = |at: &UVec2| self.position(at.as_dvec2(), height(*at)).to_array();
        let normals = points.iter().map(|at| normal(*at).to_array());
        let texture_coordinates = points.iter().map(|at| self.texture_coordinates(*at));
        Attributes::from([
            (Valid(Semantic::Positions), document.per_vertex(points.iter().map(position))),
            (Valid(Semantic::Normals), document.per_vertex(normals)),
            (Valid(Semantic::TexCoords(0)), document.per_vertex(texture_coordinates)),
        ])
    }
}
