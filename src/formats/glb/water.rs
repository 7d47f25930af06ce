//! The sea as one level quad, and lakes and rivers as a mesh. One texture gives both their colour and their shores.

use std::collections::BTreeSet;
use std::io;

use glam::{UVec2, Vec3};
use png::{BitDepth, ColorType};
use serde_json::json;

use super::document::Document;
use super::mesh::Mesh;
use crate::art::land::{Land, water};
use crate::base::{Fixed, Grid, Result, Size};
use crate::formats::ground::Ground;
use crate::formats::tiling::Tile;

/// Lakes and rivers lie this share of a quad's side above their level, so that a river too narrow for the mesh shows.
const LIFT: f32 = 0.01;

pub struct Water {
    clarity: f32,
    /// The depth that is drawn over ground exactly at the sea's level.
    flat_sea_depth: Fixed,
    /// Its level, and the heights at each texel.
    sea: Option<(Fixed, Grid)>,
    /// The depth at each texel, and the surface at each vertex.
    inland: Option<[Grid; 2]>,
}

impl Water {
    pub async fn of(land: &mut Land, fine: &Ground, vertices: Size) -> Result<Self> {
        let mut water = Self {
            clarity: land.clarity() as f32,
            flat_sea_depth: land.flat_sea_depth(),
            sea: None,
            inland: None,
        };
        if let Some(level) = land.sea() {
            water.sea = Some((Fixed::new(level), fine.heights.read().await?.into_owned()));
        }
        if let Some(depths) = land.water.clone() {
            let top = land.top().await?;
            let at_size = async |field, size| -> Result<Grid> {
                Ok(Ground::of(land, field, fine.range)
                    .at_size(size)
                    .await?
                    .heights
                    .read()
                    .await?
                    .into_owned())
            };
            water.inland = Some([at_size(&depths, fine.heights.size).await?, at_size(&top, vertices).await?]);
        }
        Ok(water)
    }

    /// Of the sea and of the other water, at a texel of the whole.
    fn depths(&self, x: usize, y: usize) -> [i32; 2] {
        let at = |grid: &Grid| grid.signed()[y * grid.size.width as usize + x];
        let sea = self.sea.as_ref().map_or(0, |(level, heights)| match at(heights) {
            height if height == level.0 => self.flat_sea_depth.0,
            height => level.0.saturating_sub(height),
        });
        [sea, self.inland.as_ref().map_or(0, |[depths, _]| at(depths))]
    }

    pub fn add(&self, document: &mut Document, mesh: &Mesh, texels: &Tile) -> io::Result<()> {
        let [columns, rows] = &texels.area;
        let quads = mesh.quads();
        let mut has_sea = false;
        // The quads that hold a lake or a river.
        let mut is_wet = vec![false; quads.element_product() as usize];
        let texels_a_quad = (UVec2::from(texels.size()) - 1).as_vec2() / quads.as_vec2();
        for (y, x) in rows.clone().flat_map(|y| columns.clone().map(move |x| (y, x))) {
            let [sea, inland] = self.depths(x, y);
            has_sea |= sea > 0;
            if inland > sea.max(0) {
                let at = UVec2::new((x - columns.start) as u32, (y - rows.start) as u32).as_vec2();
                let [low, high] =
                    [at - 1.0, at + 1.0].map(|end| (end / texels_a_quad).as_uvec2().min(quads - 1));
                (low.y..=high.y).for_each(|y| {
                    is_wet[(y * quads.x + low.x) as usize..=(y * quads.x + high.x) as usize].fill(true)
                });
            }
        }
        let mut triangles = mesh.triangles(|quad| is_wet[(quad.y * quads.x + quad.x) as usize]);
        if !has_sea && triangles.is_empty() {
            return Ok(());
        }

        let texel = |x, y| {
            let depth = self.depths(x, y).into_iter().fold(0, i32::max);
            let [red, green, blue, opacity] = water::colour(Fixed(depth).to_f64() as f32, self.clarity);
            [red, green, blue, if depth > 0 { opacity } else { 0 }]
        };
        let mut picture = Vec::new();
        let lines = rows.clone().map(|y| Vec::from_iter(columns.clone().flat_map(|x| texel(x, y))));
        crate::formats::png::write(&mut picture, texels.size(), (ColorType::Rgba, BitDepth::Eight), lines)?;
        let surface = json!({ "baseColorTexture": document.texture("water", &picture), "metallicFactor": 0, "roughnessFactor": 0.12 });
        let material = document.add(
            "materials",
            json!({ "name": "water", "alphaMode": "BLEND", "pbrMetallicRoughness": surface }),
        );

        if let Some((level, _)) = self.sea.as_ref().filter(|_| has_sea) {
            let corners =
                [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| mesh.corner() + corner * quads);
            // A sea floor that is level with the sea would flicker through it.
            let is_flush = mesh.heights.signed().array_windows::<2>().any(|pair| *pair == [level.0; 2]);
            let lift = if is_flush { LIFT * mesh.spacing.x } else { 0.0 };
            let place = |at| [mesh.position(at).with_y(level.to_f64() as f32 + lift), Vec3::Y];
            let attributes = mesh.attributes(document, corners.into_iter(), place);
            let primitive = json!({ "attributes": attributes, "indices": document.indices(&[0, 2, 3, 0, 3, 1]), "material": material });
            document.show("sea", primitive);
        }
        if let Some([_, heights]) = self.inland.as_ref().filter(|_| !triangles.is_empty()) {
            let used = Vec::from_iter(BTreeSet::from_iter(triangles.iter().copied()));
            triangles
                .iter_mut()
                .for_each(|index| *index = used.partition_point(|other| other < index) as u32);
            let points = used
                .iter()
                .map(|index| mesh.corner() + UVec2::new(index % (quads.x + 1), index / (quads.x + 1)));
            let top = Mesh { heights, ..*mesh };
            let attributes = mesh.attributes(document, points, |at| {
                [top.position(at) + Vec3::Y * LIFT * mesh.spacing.x, top.normal(at)]
            });
            let primitive = json!({ "attributes": attributes, "indices": document.indices(&triangles), "material": material });
            document.show("water", primitive);
        }
        Ok(())
    }
}
