//! What an engine's folder holds besides the ground: its colour and materials, the water, the lines and the objects.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use glam::{DAffine3, DVec3};
use serde_json::{Value, json};

use super::{Engine, Export};
use crate::art::land::Land;
use crate::base::{Choice, Fixed, Result, Transaction};
use crate::compute::measure::Extremes;
use crate::formats::Forecast;
use crate::formats::ground::Ground;
use crate::formats::height::{self, Encoding};
use crate::formats::materials::Maps;
use crate::formats::placed::{self, Axes};

const COLOUR: &str = "colour.png";
const DEPTH: &str = "water_depth.png";
const LISTS: [&str; 3] = ["lines.json", "objects.json", "objects.csv"];

impl Engine {
    fn surface_file(self) -> String {
        self.height_file().replace("height", "water_surface")
    }

    /// `scale` is its units in one of ours, and `south` the ground's length from north to south.
    fn axes(self, scale: f64, south: f64) -> (Axes, &'static str) {
        let [x, y, z] = DVec3::AXES.map(|axis| axis * scale);
        let (columns, turn, words) = match self {
            Self::Unreal => (
                [x, y, z, DVec3::ZERO],
                360.0,
                "x east, y south, z up, from the north-west corner; yaw in degrees",
            ),
            Self::Unity => (
                [x, -z, y, z * south],
                360.0,
                "x east, y up, z north, from the south-west corner; yaw in degrees",
            ),
            Self::Godot => (
                [x, z, y, DVec3::ZERO],
                -TAU,
                "x east, y up, z south, from the north-west corner; yaw in radians",
            ),
        };
        (Axes { transform: DAffine3::from_cols_array_2d(&columns.map(Into::into)), turn }, words)
    }
}

impl Export {
    fn maps<'a>(&'a self, folder: &'a Path) -> Maps<'a> {
        Maps { folder, prefix: "material", tiling: &self.tiling }
    }

    pub(super) fn scenery_paths(&self, folder: &Path, forecast: &Forecast) -> Vec<PathBuf> {
        let tiled = |file: &str| self.tiling.paths(&folder.join(file));
        let mut paths = [tiled(COLOUR), self.maps(folder).paths(forecast)].concat();
        if forecast.has_water {
            paths.extend([tiled(DEPTH), tiled(&self.engine.surface_file())].concat());
        }
        paths.extend(LISTS.map(|file| folder.join(file)));
        paths
    }

    /// `heights` is how the ground was written. Adds to the manifest's `facts`.
    pub(super) async fn save_scenery(
        &self,
        (land, ground): (&mut Land, &mut Ground),
        heights: Encoding<'_>,
        folder: &Path,
        facts: &mut Value,
        out: &mut Transaction,
    ) -> Result<()> {
        let Self { engine, size, ref tiling, .. } = *self;
        let coats = land.coats().await?;
        let materials = self.maps(folder).save(&coats, ground, out).await?;
        let mut save = async |field: crate::compute::Field, encoding, file: &str| {
            height::save(&*field.read().await?, encoding, &folder.join(file), tiling, out)
        };
        let colour = coats.colour(&mut ground.executor).await?;
        drop(coats);
        save(ground.fitted(colour).await?, Encoding::Colour(false), COLOUR).await?;

        let scale = [100.0, 1.0, facts["import_scale"].as_f64().unwrap_or(1.0)][engine.index()];
        let (axes, words) = engine.axes(scale, land.cell_size * land.heights.size.spans().y);
        facts["sea_level"] = json!(land.sea_level.map(|level| level * scale));
        facts["axes"] = words.into();
        facts["materials"] = materials;
        if let Some(water) = land.water.clone() {
            let deepest =
                land.executor.reduce(&Extremes, &[&water]).await?[1].to_f64().max(Fixed(1).to_f64());
            let top = land.top().await?;
            let depths = Encoding::Codes { range: [0.0, deepest], spacing: ground.spacing };
            for (field, encoding, file) in [(top, heights, &*engine.surface_file()), (water, depths, DEPTH)] {
                save(Ground::of(land, &field, ground.range).at_size(size).await?.heights, encoding, file)
                    .await?;
            }
            facts["water_depth"] = (deepest * scale).into();
        }

        let stands = land.stands().await?;
        for (index, path) in LISTS.map(|file| folder.join(file)).into_iter().enumerate() {
            out.write(&path, |out| match index {
                0 => placed::lines(&land.lines, &axes, &mut *out),
                1 => placed::objects_json(&stands, &axes, &mut *out),
                _ => placed::objects_csv(&stands, &axes, engine == Engine::Unreal, &mut *out),
            })?;
        }
        Ok(())
    }
}
