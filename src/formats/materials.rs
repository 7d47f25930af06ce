//! A weight map for each material: a grey PNG that says how much of the ground the material covers at each point.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Forecast;
use super::ground::Ground;
use super::raster::{self, Encoding};
use super::tiling::Tiling;
use crate::art::land::Coats;
use crate::base::{Result, Transaction};

/// The name of the manifest in a folder of weight maps.
pub const MANIFEST: &str = "materials.json";

/// A set of weight maps, each of which is `PREFIX_MATERIAL.png` in the folder.
#[derive(Clone, Copy)]
pub struct WeightMaps<'a> {
    pub folder: &'a Path,
    pub prefix: &'a str,
    pub tiling: &'a Tiling,
}

impl WeightMaps<'_> {
    fn file_name(&self, name: &str) -> String {
        format!("{}_{name}.png", self.prefix)
    }

    /// The files that [`save`](Self::save) would write.
    pub fn paths(&self, forecast: &Forecast) -> Vec<PathBuf> {
        let files = forecast.materials.iter().map(|name| self.file_name(name));
        files.flat_map(|file| self.tiling.paths(&self.folder.join(file))).collect()
    }

    /// Writes the maps at the ground's size, and gives a manifest's list of the materials.
    pub async fn save(&self, coats: &Coats, ground: &mut Ground, out: &mut Transaction) -> Result<Value> {
        for (index, name) in coats.names().iter().enumerate() {
            ground.executor.trim().await?;
            let weights = coats.weight(&mut ground.executor, index).await?;
            let weights = ground.fitted(weights).await?;
            let path = self.folder.join(self.file_name(name));
            raster::save(&*weights.read().await?, Encoding::Difference, &path, self.tiling, out)?;
        }
        let facts = coats
            .distinct_materials()
            .into_iter()
            .map(|material| json!({ "name": *material.name, "colour": material.rgb(), "file": self.file_name(&material.name) }));
        Ok(facts.collect())
    }
}
