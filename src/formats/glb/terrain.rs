//! The `terrain` node: the thinned ground, its colour map, and a normal map with the detail that thinning dropped.

use std::io;

use glam::{UVec2, Vec3};
use gltf_json::material::{NormalTexture, PbrMetallicRoughness};
use gltf_json::mesh::Semantic;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Material};

use super::document::{Document, matt_surface, texture_reference, triangles};
use super::patch::Patch;
use super::tin::Tin;
use crate::base::Grid;
use crate::formats::png;

/// What the ground's patches have in common.
pub struct Terrain<'a> {
    /// The whole land's colour map, with red, green and blue bytes in each word.
    pub colours: &'a Grid,
    /// The whole land's normals, with bytes for east, north and up in each word. It has the size of `colours`.
    pub normals: &'a Grid,
    /// The usual distance between vertices, in cells. A vertex's normal is that of the ground this far around it.
    pub vertex_spacing: u32,
}

/// The direction in which the texture's u grows, which is east along the surface that has this normal.
fn tangent(normal: Vec3) -> Vec3 {
    Vec3::new(normal.y, -normal.x, 0.0).normalize_or(Vec3::X)
}

impl Terrain<'_> {
    /// The normal of a vertex. It comes from the grid and not from the triangles, so two tiles agree where they meet.
    fn vertex_normal(&self, patch: &Patch, ground: &Tin, at: UVec2) -> Vec3 {
        let position = |at: UVec2| patch.position(at.as_dvec2(), ground.surface.height(at));
        let [east, south] = UVec2::AXES.map(|axis| {
            let reach = axis * self.vertex_spacing;
            position((at + reach).min(patch.grid.sides() - 1)) - position(at.saturating_sub(reach))
        });
        south.cross(east).normalize_or(Vec3::Y)
    }

    /// One row of the normal map. glTF takes each normal in tangent space, which is relative to the mesh's own normal.
    fn normal_map_row(&self, patch: &Patch, ground: &Tin, y: u32, words: &[i32]) -> Vec<u8> {
        let triangle_with_normals = |place| {
            let triangle = ground.triangle_at(place);
            (triangle, triangle.0.map(|corner| self.vertex_normal(patch, ground, corner)))
        };
        let (mut triangle, mut normals) = triangle_with_normals(patch.place_of_texel(UVec2::new(0, y)));
        let mut bytes = Vec::with_capacity(3 * words.len());
        for (x, word) in (0..).zip(words) {
            let place = patch.place_of_texel(UVec2::new(x, y));
            let mut weights = triangle.barycentric(place).as_vec3();
            if weights.min_element() < 0.0 {
                (triangle, normals) = triangle_with_normals(place);
                // A texel may lie just outside the patch, and then takes the normal at the patch's edge.
                weights = triangle.barycentric(place).as_vec3().max(Vec3::ZERO);
            }
            let mesh_normal = normals[0] * weights.x + normals[1] * weights.y + normals[2] * weights.z;
            let mesh_normal = mesh_normal.normalize_or(Vec3::Y);

            let [east, north, up, _] = word.to_le_bytes().map(|byte| f32::from(byte) - 127.5);
            let true_normal = Vec3::new(east, up, -north).normalize_or(Vec3::Y);
            let axes = [tangent(mesh_normal), mesh_normal.cross(tangent(mesh_normal)), mesh_normal];
            bytes.extend(axes.map(|axis| (127.5 * true_normal.dot(axis) + 128.0) as u8));
        }
        bytes
    }

    /// Adds the material of one patch's ground, with its colour map and its normal map.
    fn add_material(
        &self,
        document: &mut Document,
        patch: &Patch,
        ground: &Tin,
    ) -> io::Result<Index<Material>> {
        let texels = &patch.texels;
        let rgb =
            |row: &[i32]| Vec::from_iter(row.iter().flat_map(|word| word.to_le_bytes().into_iter().take(3)));
        let mut colour_map = Vec::new();
        let rows = texels.rows(self.colours.signed(), self.colours.size);
        png::write(&mut colour_map, texels.size(), png::RGB, rows.map(rgb))?;

        let mut normal_map = Vec::new();
        let rows = (0..).zip(texels.rows(self.normals.signed(), self.normals.size));
        let rows = rows.map(|(y, words)| self.normal_map_row(patch, ground, y, words));
        png::write(&mut normal_map, texels.size(), png::RGB, rows)?;

        let colour_map = document.add_texture("colour", &colour_map);
        let normal_map = document.add_texture("normal", &normal_map);
        let material = Material {
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_texture: Some(texture_reference(colour_map)),
                ..matt_surface()
            },
            normal_texture: Some(NormalTexture {
                index: normal_map,
                scale: 1.0,
                tex_coord: 0,
                extensions: None,
                extras: None,
            }),
            ..Material::default()
        };
        Ok(document.add_material("ground", material))
    }

    /// Adds the ground of one patch.
    pub fn add(&self, document: &mut Document, patch: &Patch, ground: &Tin) -> io::Result<()> {
        let material = self.add_material(document, patch, ground)?;
        let mesh = ground.indexed(|_| true);
        let normal = |at: UVec2| self.vertex_normal(patch, ground, at);
        let mut attributes = patch.attributes(document, &mesh.points, |at| ground.surface.height(at), normal);
        let tangents = mesh.points.iter().map(|at| tangent(normal(*at)).extend(1.0).to_array());
        attributes.insert(Valid(Semantic::Tangents), document.per_vertex(tangents));
        let indices = document.add_indices(&mesh.indices);
        document.add_top_mesh("terrain", triangles(attributes, Some(indices), material));
        Ok(())
    }
}
