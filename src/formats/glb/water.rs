//! The `sea` and `water` nodes. One texture gives both their colour, and makes them clear over dry ground.

use std::io;

use glam::{UVec2, Vec3};
use gltf_json::material::{AlphaMode, PbrMetallicRoughness, StrengthFactor};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Material};
use png::{BitDepth, ColorType};

use super::document::{Document, matt_surface, texture_reference, triangles};
use super::lakes::Lakes;
use super::patch::Patch;
use super::tin::{IndexedMesh, Tin, four_corners};
use crate::art::land::{Land, water};
use crate::base::{Fixed, Grid, Monitor, Result};
use crate::formats::ground::Ground;

/// A sea whose floor is level with it is raised by this fraction of a cell, or else the two would flicker through
/// each other.
const FLUSH_SEA_LIFT: f64 = 0.01;
/// The roughness of the water's material, from 0 for a mirror to 1 for a matt surface.
const ROUGHNESS: f32 = 0.12;

/// The sea, which is one flat quad over each patch.
struct Sea {
    /// The height of the sea's quad.
    drawn_level: f64,
    /// The true height of the sea's surface.
    level: Fixed,
    /// The ground's height at each texel.
    floor: Grid,
    /// The depth that is drawn over ground exactly at the sea's level.
    flush_depth: Fixed,
}

/// The lakes and rivers.
struct Inland {
    lakes: Lakes,
    /// The depth of lakes and rivers at each texel.
    depths: Grid,
}

/// The water of the whole land.
pub struct Water {
    /// The depth at which water hides its bed.
    clarity: f32,
    sea: Option<Sea>,
    inland: Option<Inland>,
}

impl Water {
    /// Reads a land's water. `heights` are the land's, and `at_texels` is the same ground at the size of the
    /// textures.
    pub async fn of(land: &Land, heights: &Grid, at_texels: &Ground) -> Result<Self> {
        let mut water = Self { clarity: land.clarity() as f32, sea: None, inland: None };
        let sea_level = land.sea().map(Fixed::new);
        if let Some(level) = sea_level {
            let is_flush = heights.signed().array_windows::<2>().any(|pair| *pair == [level.0; 2]);
            let lift = if is_flush { FLUSH_SEA_LIFT * land.cell_size } else { 0.0 };
            water.sea = Some(Sea {
                drawn_level: level.to_f64() + lift,
                level,
                floor: at_texels.heights.read().await?.into_owned(),
                flush_depth: land.flat_sea_depth(),
            });
        }
        if let Some(depths) = &land.water {
            let resampled = Ground::of(land, depths, at_texels.range).at_size(at_texels.heights.size).await?;
            water.inland = Some(Inland {
                lakes: Lakes::new(depths.read().await?.into_owned(), heights, sea_level),
                depths: resampled.heights.read().await?.into_owned(),
            });
        }
        Ok(water)
    }

    /// The triangles of a patch's lakes and rivers, if it has any.
    pub async fn inland_mesh(
        &self,
        patch: &Patch,
        tolerance: f64,
        monitor: &Monitor,
    ) -> Result<Option<IndexedMesh>> {
        let Some(inland) = &self.inland else { return Ok(None) };
        let mesh = inland.lakes.mesh(patch, tolerance, monitor).await?;
        Ok(if mesh.indices.is_empty() { None } else { Some(mesh) })
    }

    /// The sea's depth at a texel of the whole land, as the integer inside a [`Fixed`]. It is 0 or less over dry ground.
    fn sea_depth(&self, x: usize, y: usize) -> i32 {
        let Some(sea) = &self.sea else { return 0 };
        let floor = sea.floor.signed()[y * sea.floor.size.width as usize + x];
        if floor == sea.level.0 { sea.flush_depth.0 } else { sea.level.0.saturating_sub(floor) }
    }

    /// The water's red, green, blue and opacity at a texel of the whole land.
    fn colour(&self, x: usize, y: usize) -> [u8; 4] {
        let mut depth = self.sea_depth(x, y).max(0);
        if let Some(Inland { depths, .. }) = &self.inland {
            depth = depth.max(depths.signed()[y * depths.size.width as usize + x]);
        }
        let [red, green, blue, opacity] = water::colour(Fixed(depth).to_f64() as f32, self.clarity);
        [red, green, blue, if depth > 0 { opacity } else { 0 }]
    }

    /// Adds the material that the sea and the inland water of one patch share.
    fn add_material(&self, document: &mut Document, patch: &Patch) -> io::Result<Index<Material>> {
        let [columns, rows] = &patch.texels.area;
        let rows = rows.clone().map(|y| Vec::from_iter(columns.clone().flat_map(|x| self.colour(x, y))));
        let mut picture = Vec::new();
        let rgba = (ColorType::Rgba, BitDepth::Eight);
        crate::formats::png::write(&mut picture, patch.texels.size(), rgba, rows)?;
        let surface = PbrMetallicRoughness {
            base_color_texture: Some(texture_reference(document.add_texture("water", &picture))),
            roughness_factor: StrengthFactor(ROUGHNESS),
            ..matt_surface()
        };
        let material = Material {
            alpha_mode: Valid(AlphaMode::Blend),
            pbr_metallic_roughness: surface,
            ..Material::default()
        };
        Ok(document.add_material("water", material))
    }

    /// Adds the water of one patch, whose lakes and rivers are `inland_mesh`.
    pub fn add(
        &self,
        document: &mut Document,
        patch: &Patch,
        ground: &Tin,
        inland_mesh: Option<&IndexedMesh>,
    ) -> io::Result<()> {
        let [columns, rows] = &patch.texels.area;
        let has_sea = rows.clone().any(|y| columns.clone().any(|x| self.sea_depth(x, y) > 0));
        if !has_sea && inland_mesh.is_none() {
            return Ok(());
        }
        let material = self.add_material(document, patch)?;
        let mut add_surface = |name: &str, mesh: &IndexedMesh, height: &dyn Fn(UVec2) -> f64| {
            let attributes = patch.attributes(document, &mesh.points, height, |_| Vec3::Y);
            let indices = document.add_indices(&mesh.indices);
            document.add_top_mesh(name, triangles(attributes, Some(indices), material));
        };
        if has_sea && let Some(sea) = &self.sea {
            let quad =
                IndexedMesh { points: four_corners(patch.corners).into(), indices: vec![0, 2, 3, 0, 3, 1] };
            add_surface("sea", &quad, &|_| sea.drawn_level);
        }
        if let (Some(inland), Some(mesh)) = (&self.inland, inland_mesh) {
            add_surface("water", mesh, &|at| inland.lakes.height(at, ground));
        }
        Ok(())
    }
}
