//! What an engine's folder holds besides the ground: its colour and materials, the water, the lines, the sites and
//! the objects.

use std::path::{Path, PathBuf};

use glam::{DAffine3, DVec2};
use serde_json::Value;

use super::surface::Surface;
use super::{EngineFolder, Settings};
use crate::art::land::{Land, ResampleWater};
use crate::base::{Fixed, Result, Transaction};
use crate::compute::measure::Extremes;
use crate::formats::ground::Ground;
use crate::formats::materials::WeightMaps;
use crate::formats::placed::{self, Axes};
use crate::formats::raster::{self, Encoding};
use crate::formats::{Forecast, draped};

// The names of the files in the folder.
const COLOUR: &str = "colour.png";
const WATER_DEPTH: &str = "water_depth.png";
const LINES: &str = "lines.json";
const SITES: &str = "sites.json";
const OBJECTS_JSON: &str = "objects.json";
pub const OBJECTS_CSV: &str = "objects.csv";

impl EngineFolder {
    fn material_maps<'a>(&'a self, folder: &'a Path) -> WeightMaps<'a> {
        WeightMaps { folder, prefix: "material", tiling: &self.layout.tiling }
    }

    /// The name of the file with the height of the water's surface, which has the heightmap's format.
    fn water_surface_file(&self) -> String {
        self.engine.conventions().height_file.replace("height", "water_surface")
    }

    /// The files that the functions here would write.
    pub(super) fn scenery_paths(&self, folder: &Path, forecast: &Forecast) -> Vec<PathBuf> {
        let tiled = |file: &str| self.layout.tiling.paths(&folder.join(file));
        let mut paths = tiled(COLOUR);
        paths.extend(self.material_maps(folder).paths(forecast));
        if forecast.has_water {
            paths.extend(tiled(WATER_DEPTH));
            paths.extend(tiled(&self.water_surface_file()));
        }
        if forecast.has_sites {
            paths.push(folder.join(SITES));
        }
        paths.extend([LINES, OBJECTS_JSON, OBJECTS_CSV].map(|file| folder.join(file)));
        paths
    }

    /// Writes the colour map and each material's weights, and gives the manifest's list of materials.
    pub(super) async fn save_cover(
        &self,
        land: &mut Land,
        ground: &mut Ground,
        folder: &Path,
        out: &mut Transaction,
    ) -> Result<Value> {
        let coats = land.coats().await?;
        let materials = self.material_maps(folder).save(&coats, ground, out).await?;
        let colour = coats.colour(&mut ground.executor).await?;
        drop(coats);
        let colour = ground.fitted(colour).await?;
        let encoding = self.engine.conventions().colour_encoding;
        raster::save(
            &*colour.read().await?,
            encoding,
            &folder.join(COLOUR),
            &self.layout.padded_tiling(),
            out,
        )?;
        Ok(materials)
    }

    /// Writes the surface and the depth of any lakes and rivers, and gives the depth of the top code in our heights.
    /// `height_encoding` is how the ground was written.
    pub(super) async fn save_water(
        &self,
        land: &Land,
        ground: &mut Ground,
        height_encoding: Encoding<'_>,
        folder: &Path,
        out: &mut Transaction,
    ) -> Result<Option<f64>> {
        let Some(water) = &land.water else { return Ok(None) };
        let [_, deepest] = ground.executor.reduce(&Extremes, &[water]).await?;
        // A range of depths may not be empty, even if nothing is wet.
        let deepest = Fixed(deepest.0.max(1)).to_f64();
        let depth_encoding = Encoding::Png16 { range: [0.0, deepest], spacing: ground.spacing };
        for (is_surface, encoding, file) in
            [(true, height_encoding, &*self.water_surface_file()), (false, depth_encoding, WATER_DEPTH)]
        {
            ground.executor.trim().await?;
            let kernel = ResampleWater { is_surface };
            let field = ground.executor.make(&kernel, &[&land.heights, water], self.layout.size).await?;
            self.save_field(field, encoding, &folder.join(file), out).await?;
        }
        Ok(Some(deepest))
    }

    /// Writes the lines, the sites and the objects, standing on `surface`, where `settings` put it in the engine.
    pub(super) async fn save_lists(
        &self,
        land: &mut Land,
        surface: &Surface<'_>,
        settings: &Settings,
        folder: &Path,
        out: &mut Transaction,
    ) -> Result<()> {
        let axes = self.axes(settings, surface.spacing);
        let lines = draped::lines(land, |place| surface.height_at(place)).await?;
        out.write(&folder.join(LINES), |out| placed::lines_json(&lines, &axes, out))?;

        let sites = draped::sites(land, |place| surface.height_at(place));
        if !sites.is_empty() {
            out.write(&folder.join(SITES), |out| placed::sites_json(&sites, &axes, out))?;
        }

        let mut stands = land.stands().await?;
        draped::stand_objects(&mut stands, |place| surface.height_at(place));
        out.write(&folder.join(OBJECTS_JSON), |out| placed::objects_json(&stands, &axes, out))?;
        let is_numbered = self.engine.conventions().numbers_csv_rows;
        out.write(&folder.join(OBJECTS_CSV), |out| placed::objects_csv(&stands, &axes, is_numbered, out))
    }

    /// How our positions become the engine's. `spacing` is the distance between exported points, in our lengths.
    fn axes(&self, settings: &Settings, spacing: DVec2) -> Axes {
        let conventions = self.engine.conventions();
        let [east, south, up] = conventions.directions;
        let scale = settings.step / spacing;
        let transform = DAffine3::from_cols(
            east * scale.x,
            south * scale.y,
            up * settings.height_scale,
            settings.north_west,
        );
        Axes { transform, turn: conventions.turn }
    }
}
