//! A weight map for each material.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Forecast;
use super::ground::Ground;
use super::height::{self, Encoding};
use super::tiling::Tiling;
use crate::art::land::Coats;
use crate::base::{Result, Transaction};

pub const MANIFEST: &str = "materials.json";

/// Where the maps go, and what their names start with.
#[derive(Clone, Copy)]
pub struct Maps<'a> {
    pub folder: &'a Path,
    pub prefix: &'a str,
    pub tiling: &'a Tiling,
}

impl Maps<'_> {
    fn file(&self, name: &str) -> String {
        format!("{}_{name}.png", self.prefix)
    }

    pub fn paths(&self, forecast: &Forecast) -> Vec<PathBuf> {
        let files = forecast.materials.iter().map(|name| self.file(name));
        files.flat_map(|file| self.tiling.paths(&self.folder.join(file))).collect()
    }

    /// Writes them at the ground's size, and gives what a manifest says of each.
    pub async fn save(&self, coats: &Coats, ground: &mut Ground, out: &mut Transaction) -> Result<Value> {
        for (index, name) in coats.names().iter().enumerate() {
            ground.executor.trim().await?;
            let weights = coats.weight(&mut ground.executor, index).await?;
            let weights = ground.fitted(weights).await?;
            let path = self.folder.join(self.file(name));
            height::save(&*weights.read().await?, Encoding::Difference, &path, self.tiling, out)?;
        }
        let facts = coats
            .firsts()
            .map(|one| json!({ "name": *one.name, "colour": one.rgb(), "file": self.file(&one.name) }));
        Ok(facts.collect())
    }
}
