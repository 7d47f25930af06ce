//! What we record about a heightmap that we write, so that it reads back with its shape, range and cell size.
//!
//! | file | where its description is |
//! |---|---|
//! | PNG | a text chunk |
//! | EXR | a text attribute |
//! | RAW | `NAME.r16.info.json`, or the manifest of its tiles or of its engine's folder |
//!
//! A description is a JSON object with the fields of [`Description`]. A TIFF needs none, since GeoTIFF has tags for
//! all of that.

use std::path::{Path, PathBuf};

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::input::Input;
use crate::base::files;

/// The name of the JSON file that lists what was exported to a game engine's folder.
pub const ENGINE_MANIFEST: &str = "import.json";

/// The facts that a heightmap's own format has no place for.
#[derive(Clone, Serialize, Deserialize)]
pub struct Description {
    /// The number of points in a row, when the file was written.
    pub width: u32,
    /// The number of rows, when the file was written.
    pub height: u32,
    /// The distance between points from west to east, in the unit of the heights.
    cell_size: f64,
    /// The distance between points from north to south, if that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    cell_size_south: Option<f64>,
    /// The height of code 0, in a file of codes.
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<f64>,
    /// The height of the top code, in a file of codes.
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<f64>,
}

impl Description {
    /// The name of the PNG text chunk or the EXR attribute that holds a description.
    pub const KEYWORD: &str = "terrakilnHeightmap";

    /// Describes a heightmap. `spacing` is the distance between points eastwards and southwards, and `range` is
    /// the heights of code 0 and of the top code, if the file holds codes.
    pub fn new([width, height]: [u32; 2], spacing: DVec2, range: Option<[f64; 2]>) -> Self {
        Self {
            width,
            height,
            cell_size: spacing.x,
            cell_size_south: (spacing.y != spacing.x).then_some(spacing.y),
            min: range.map(|[min, _]| min),
            max: range.map(|[_, max]| max),
        }
    }

    /// The file that describes a RAW file which is not a tile.
    pub fn path_beside(raw: &Path) -> PathBuf {
        raw.with_added_extension("info.json")
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it holds only numbers")
    }

    /// Parses a description. `None` if the text is not one, or holds numbers that no ground has.
    pub(super) fn from_json(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(Self::is_valid)
    }

    /// Whether the spacing is above 0, and any range is finite and in order.
    fn is_valid(&self) -> bool {
        let is_length = |length: f64| length.is_normal() && length > 0.0;
        self.spacing().to_array().into_iter().all(is_length)
            && self.range().is_none_or(|[min, max]| min <= max && (max - min).is_finite())
    }

    /// The distance between points, eastwards and southwards.
    pub(super) fn spacing(&self) -> DVec2 {
        DVec2::new(self.cell_size, self.cell_size_south.unwrap_or(self.cell_size))
    }

    /// The heights of code 0 and of the top code.
    pub(super) fn range(&self) -> Option<[f64; 2]> {
        Some([self.min?, self.max?])
    }
}

/// What a JSON file says of a RAW file beside it.
pub(super) struct RawRecord {
    /// The path of the JSON file.
    pub source: PathBuf,
    pub description: Description,
    /// Whether the rows run from south to north, as Unity takes them.
    pub is_south_first: bool,
    /// The RAW file's digest as it was written.
    pub digest: Option<String>,
}

/// The entry of a JSON list that has this `name`.
fn entry<'a>(list: &'a Value, name: &str) -> Option<&'a Value> {
    list.as_array()?.iter().find(|entry| entry["name"] == name)
}

/// The manifest that lists a tile: `a.r16.json` for `a_x1_y0.r16`.
fn manifest_of_tile(tile: &Path) -> Option<PathBuf> {
    let (whole, _) = tile.file_stem()?.to_str()?.rsplit_once("_x")?;
    Some(tile.with_file_name(format!("{whole}.{}.json", tile.extension()?.display())))
}

impl Input<'_> {
    /// Looks for a record of this RAW file in each of the places where we write one.
    pub(super) fn raw_record(&self) -> Option<RawRecord> {
        self.own_record().or_else(|| self.tile_record()).or_else(|| self.unity_record())
    }

    /// Reads a JSON file. `None` if it is missing or damaged.
    fn json(&self, path: &Path) -> Option<Value> {
        serde_json::from_str(&self.files.read_text(path, files::MAX_INPUT_BYTES).ok()?).ok()
    }

    /// The record in the file's own `.info.json`.
    fn own_record(&self) -> Option<RawRecord> {
        let source = Description::path_beside(self.path);
        let json = self.json(&source)?;
        let description = Description::deserialize(&json).ok().filter(Description::is_valid)?;
        let digest = json["digest"].as_str().map(str::to_owned);
        Some(RawRecord { source, description, is_south_first: false, digest })
    }

    /// The record in the manifest of the tiles that the file is one of.
    fn tile_record(&self) -> Option<RawRecord> {
        let source = manifest_of_tile(self.path)?;
        let json = self.json(&source)?;
        let name = self.path.file_name()?.to_str()?;
        let tile = entry(&json["tiles"], name)?;
        let [width, height] = ["width", "height"].map(|key| u32::deserialize(&tile[key]).ok());
        let whole = Description::deserialize(&json).ok().filter(Description::is_valid)?;
        let description = Description { width: width?, height: height?, ..whole };
        let digest = entry(&json["files"], name)?["digest"].as_str().map(str::to_owned);
        Some(RawRecord { source, description, is_south_first: false, digest })
    }

    /// The record in the manifest of a folder that was exported for Unity. Its settings describe one tile, or
    /// the whole ground if that is not cut into tiles.
    fn unity_record(&self) -> Option<RawRecord> {
        let source = self.path.with_file_name(ENGINE_MANIFEST);
        let json = self.json(&source).filter(|json| json["engine"] == "unity")?;
        let listed = entry(&json["files"], self.path.file_name()?.to_str()?)?;
        let side = u32::deserialize(&json["resolution"]).ok()?;
        let extent = DVec2::new(json["terrain_size_x"].as_f64()?, json["terrain_size_z"].as_f64()?);
        let range = [json["min"].as_f64()?, json["max"].as_f64()?];
        let spacing = extent / (f64::from(side) - 1.0);
        let description = Description::new([side; 2], spacing, Some(range));
        if !description.is_valid() {
            return None;
        }
        let digest = listed["digest"].as_str().map(str::to_owned);
        Some(RawRecord { source, description, is_south_first: true, digest })
    }
}
