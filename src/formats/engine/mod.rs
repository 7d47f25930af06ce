//! Folders that are ready for Unreal, Unity and Godot's Terrain3D.
//!
//! Each engine has a file that knows its importer. That file gives three things:
//!
//! - [`Conventions`], which are the same for every export, such as the engine's axes;
//! - a [`Layout`], which is the size that the ground is resampled to and the tiles that it is cut into;
//! - [`Settings`], which are the numbers to type in and where they put the ground.
//!
//! This file writes the ground and the manifest from those, and `scenery` writes what lies on the ground.

mod godot;
mod scenery;
mod surface;
mod unity;
mod unreal;

use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3};
use serde_json::{Value, json};

use self::surface::{Diagonal, Surface};
use super::ground::Ground;
use super::raster::{self, Encoding};
use super::tiling::Tiling;
use super::{Forecast, Notes, Options, Paths, manifest};
use crate::art::land::Land;
use crate::art::maps::MapKind;
use crate::base::{Choice, Files, Result, Size, Transaction, choice};
use crate::compute::Field;
use crate::import::heightmap::ENGINE_MANIFEST;

/// The name of the normal map.
const NORMAL: &str = "normal.png";
/// The name of the splat map, which has the weights of grass, slope and rock as its red, green and blue.
const SPLAT: &str = "splat.png";
/// The red, green and blue of the splat map, each as a picture of its own.
const WEIGHTS: [&str; 3] = ["weight_grass.png", "weight_slope.png", "weight_rock.png"];

choice! {
    pub enum Engine { Unreal = "unreal", Unity = "unity", Godot = "godot" }
}

impl Engine {
    /// Whether the engine takes heights as 16-bit codes, and not as true heights.
    pub fn takes_codes(self) -> bool {
        self != Self::Godot
    }

    fn conventions(self) -> &'static Conventions {
        match self {
            Self::Unreal => &unreal::CONVENTIONS,
            Self::Unity => &unity::CONVENTIONS,
            Self::Godot => &godot::CONVENTIONS,
        }
    }
}

/// What an engine expects of every export.
struct Conventions {
    /// The name of the heightmap, whose extension is that of the format which the engine imports.
    height_file: &'static str,
    normal_encoding: Encoding<'static>,
    colour_encoding: Encoding<'static>,
    /// How the engine splits a cell into two triangles.
    diagonal: Diagonal,
    /// The directions east, south and up, in the engine's axes.
    directions: [DVec3; 3],
    /// A whole turn clockwise, as seen from above, in the engine's unit of angle.
    turn: f32,
    /// The manifest's description of the axes.
    axes_in_words: &'static str,
    /// Whether each row of the objects' CSV starts with a unique number.
    numbers_csv_rows: bool,
}

/// The grid that an engine gets.
struct Layout {
    /// The ground's size in points, after any resampling.
    size: Size,
    /// The ground's size with the margin that fills Terrain3D's last regions. Other engines get no margin.
    padded_size: Size,
    /// The part of the ground that each file holds.
    tiling: Tiling,
}

impl Layout {
    /// The tiles of the height, colour and control files, which include any margin.
    fn padded_tiling(&self) -> Tiling {
        self.tiling.ending_at(self.padded_size)
    }
}

/// The numbers to type into an engine, and where they put the ground.
struct Settings {
    /// A JSON object of the numbers, named after the importer's fields.
    dialog: Value,
    /// The manifest's entry for each tile.
    tiles: Vec<Value>,
    /// The distance between points, eastwards and southwards, in the engine's unit.
    step: DVec2,
    /// How many of the engine's units there are in one unit of our heights.
    height_scale: f64,
    /// Where the north-west point would be at height 0, in the engine's axes and unit.
    north_west: DVec3,
    /// What the user must know to use the numbers.
    notes: Notes,
}

/// The plan of one folder for one engine, from which its files are listed and written.
pub struct EngineFolder {
    engine: Engine,
    layout: Layout,
    /// Whether an EXR is written with no compression.
    fast_exr: bool,
    /// The file system that the folder is on.
    files: Files,
}

impl EngineFolder {
    /// Works out how a grid of size `from` goes to an engine, and refuses options that the engine cannot take.
    pub fn new(engine: Engine, from: Size, options: &Options) -> Result<Self> {
        let layout = match engine {
            Engine::Unreal => unreal::layout(from, options)?,
            Engine::Unity => unity::layout(from, options)?,
            Engine::Godot => godot::layout(from, options)?,
        };
        Ok(Self { engine, layout, fast_exr: options.fast_exr, files: options.files.clone() })
    }

    /// The height file, or its tiles.
    pub fn height_paths(&self, folder: &Path) -> Vec<PathBuf> {
        self.layout.tiling.paths(&folder.join(self.engine.conventions().height_file))
    }

    /// The files that [`save`](Self::save) would write.
    pub fn paths(&self, folder: &Path, forecast: &Forecast) -> Paths {
        let tiled = |file: &str| self.layout.tiling.paths(&folder.join(file));
        let mut paths = self.height_paths(folder);
        paths.extend(tiled(NORMAL));
        paths.extend(WEIGHTS.into_iter().flat_map(tiled));
        if self.engine != Engine::Unreal {
            paths.extend(tiled(SPLAT));
        }
        if self.engine == Engine::Godot {
            paths.extend(godot::extra_paths(&self.layout, folder, &self.files));
        }
        paths.extend(self.scenery_paths(folder, forecast));
        Paths { own: paths, manifest: Some(folder.join(ENGINE_MANIFEST)), ..Paths::default() }
    }

    /// Writes and commits the folder. `from` is the ground at the world's own size.
    pub async fn save(
        &self,
        from: &Ground,
        land: &mut Land,
        folder: &Path,
        mut out: Transaction,
    ) -> Result<Notes> {
        let Self { engine, ref layout, .. } = *self;
        let conventions = engine.conventions();
        let height_path = folder.join(conventions.height_file);
        out.make_folder(folder)?;
        let mut ground = from.at_size(layout.size).await?;
        let spacing = ground.spacing;
        let [min, mut max] = ground.range;
        // Unreal and Unity scale the codes by the range, and cannot work with a scale of 0.
        if max <= min && engine.takes_codes() {
            max = min + 1.0;
        }
        let range = [min, max];
        let (encoding, settings) = match engine {
            Engine::Unreal => (Encoding::Png16 { range, spacing }, unreal::settings(layout, spacing, range)),
            Engine::Unity => (Encoding::Raw16SouthFirst { range }, unity::settings(layout, spacing, range)),
            Engine::Godot => {
                (Encoding::Exr { is_uncompressed: self.fast_exr, spacing }, godot::settings(layout, spacing)?)
            }
        };

        let heights = ground.heights.read().await?;
        raster::save(&heights, encoding, &height_path, &layout.padded_tiling(), &mut out)?;
        let surface = Surface { heights: &heights, encoding, spacing, diagonal: conventions.diagonal };
        self.save_lists(land, &surface, &settings, folder, &mut out).await?;
        drop(heights);
        self.save_slopes(&mut ground, folder, &mut out).await?;

        let mut facts = self.facts(&settings, range, land);
        facts["materials"] = self.save_cover(land, &mut ground, folder, &mut out).await?;
        if let Some(deepest) = self.save_water(land, &mut ground, encoding, folder, &mut out).await? {
            facts["water_depth"] = json!(deepest * settings.height_scale);
        }
        let mut notes = self.notes(from.heights.size, &settings);
        if engine == Engine::Godot {
            notes.extend(godot::save_extras(layout, folder, &mut out)?);
        }
        if !layout.tiling.is_whole() {
            facts["tiles"] = settings.tiles.into();
        }
        manifest::write(&folder.join(ENGINE_MANIFEST), facts, &mut out)?;
        out.commit(folder)?;
        Ok([layout.tiling.notes(&height_path, &self.files), notes].concat())
    }

    /// Writes a field of the layout's size, whole or in tiles.
    async fn save_field(
        &self,
        field: Field,
        encoding: Encoding<'_>,
        path: &Path,
        out: &mut Transaction,
    ) -> Result<()> {
        raster::save(&*field.read().await?, encoding, path, &self.layout.tiling, out)
    }

    /// Writes the maps that come from the ground's slope: its normals, and the splat map with its three weights.
    async fn save_slopes(&self, ground: &mut Ground, folder: &Path, out: &mut Transaction) -> Result<()> {
        let normals = ground.map(MapKind::Normal).await?;
        self.save_field(normals, self.engine.conventions().normal_encoding, &folder.join(NORMAL), out)
            .await?;

        let splat = ground.map(MapKind::Splat).await?;
        let weights = splat.read().await?;
        for (channel, file) in WEIGHTS.into_iter().enumerate() {
            raster::save(&weights, Encoding::Channel(channel), &folder.join(file), &self.layout.tiling, out)?;
        }
        drop(weights);
        let path = folder.join(SPLAT);
        match self.engine {
            Engine::Unreal => Ok(()),
            Engine::Unity => unity::save_splat(&self.layout, &splat, &mut ground.executor, &path, out).await,
            Engine::Godot => self.save_field(splat, Encoding::Colour, &path, out).await,
        }
    }

    /// The start of the manifest: the ground's size and range, the numbers to type in, and the axes.
    fn facts(&self, settings: &Settings, [min, max]: [f64; 2], land: &Land) -> Value {
        let Size { width, height } = self.layout.size;
        let mut facts =
            json!({ "engine": self.engine.name(), "width": width, "height": height, "min": min, "max": max });
        for (key, value) in settings.dialog.as_object().into_iter().flatten() {
            facts[key] = value.clone();
        }
        facts["sea_level"] = json!(land.sea_level.map(|level| level * settings.height_scale));
        facts["axes"] = self.engine.conventions().axes_in_words.into();
        facts
    }

    /// What is printed for a grid of size `from`: any resampling, and the numbers to type in.
    fn notes(&self, from: Size, settings: &Settings) -> Notes {
        let mut notes = Notes::new();
        let size = self.layout.size;
        if size != from {
            let engine = self.engine.name();
            notes.push(format!(
                "  note: {from} was resampled to {size} for {engine}; the option `engine_size` sets this"
            ));
        }
        for (key, value) in settings.dialog.as_object().into_iter().flatten() {
            // The engines keep these numbers in 32 bits, so more digits are only more to type.
            let shown = match value.as_f64() {
                Some(number) if value.is_f64() => format!("{:?}", number as f32),
                _ => value.to_string(),
            };
            notes.push(format!("  {key} = {shown}"));
        }
        notes.extend_from_slice(&settings.notes);
        notes
    }
}
