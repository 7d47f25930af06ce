//! Folders that are ready for Unreal, Unity and Godot's Terrain3D.

mod scenery;
mod sizes;

use std::path::{Path, PathBuf};

use glam::DVec2;
use serde_json::{Value, json};

use super::ground::Ground;
use super::height::{self, Encoding};
use super::tiling::{Tile, Tiling};
use super::{Content, Forecast, Notes, manifest};
use crate::art::land::Land;
use crate::art::maps::MapKind;
use crate::base::{Choice, Result, Size, Transaction, choice};
use crate::model::heightmap::ENGINE_MANIFEST;

const WEIGHTS: [&str; 3] = ["weight_grass.png", "weight_slope.png", "weight_rock.png"];
/// The least and greatest `vertex_spacing` that Terrain3D takes.
const GODOT_SPACINGS: [f64; 2] = [0.25, 100.0];

choice! {
    pub enum Engine { Unreal = "unreal", Unity = "unity", Godot = "godot" }
}

impl Engine {
    pub fn of(content: Content) -> Option<Self> {
        Self::ALL.iter().copied().find(|engine| engine.name() == content.facts().name)
    }

    fn height_file(self) -> &'static str {
        ["height.png", "height.raw", "height.exr"][self.index()]
    }

    fn splat_file(self) -> Option<&'static str> {
        (self != Self::Unreal).then_some("splat.png")
    }
}

/// The grid that an engine gets, and its tiles.
pub struct Export {
    engine: Engine,
    size: Size,
    tiling: Tiling,
    /// The side of Terrain3D's regions at which each tile starts at one.
    region: Option<usize>,
    fast_exr: bool,
}

impl Export {
    /// The height file, or its tiles.
    pub fn height_paths(&self, folder: &Path) -> Vec<PathBuf> {
        self.tiling.paths(&folder.join(self.engine.height_file()))
    }

    pub fn paths(&self, folder: &Path, forecast: &Forecast) -> Vec<PathBuf> {
        let names = [self.engine.height_file(), "normal.png"]
            .into_iter()
            .chain(WEIGHTS)
            .chain(self.engine.splat_file());
        names
            .flat_map(|name| self.tiling.paths(&folder.join(name)))
            .chain(self.scenery_paths(folder, forecast))
            .chain([folder.join(ENGINE_MANIFEST)])
            .collect()
    }

    /// The numbers to type into the engine, and the distance between points in its unit.
    fn settings(&self, spacing: DVec2, [min, max]: [f64; 2], notes: &mut Notes) -> (Value, DVec2) {
        match self.engine {
            Engine::Unreal => {
                let scale = 100.0 * spacing;
                let settings = json!({
                    "scale_x": scale.x, "scale_y": scale.y,
                    "scale_z": (max - min) * 100.0 / 512.0, "location_z": 50.0 * (min + max),
                });
                (settings, scale)
            }
            Engine::Unity => {
                let side = self.tiling.0[0][0].len();
                let extent = spacing * (side - 1) as f64;
                let settings = json!({
                    "depth": "Bit 16", "resolution": side, "byte_order": "Windows", "flip_vertically": false,
                    "terrain_size_x": extent.x, "terrain_size_y": max - min, "terrain_size_z": extent.y,
                    "position_y": min,
                });
                (settings, spacing)
            }
            Engine::Godot => {
                let wanted = spacing[usize::from(self.size.height > self.size.width)];
                let [least, most] = GODOT_SPACINGS;
                let taken = wanted.clamp(least, most);
                let scale = if taken == wanted { json!(1) } else { json!(taken / wanted) };
                notes.extend((taken != wanted).then(|| {
                    let problem = format!("Terrain3D's spacing is from {least} to {most}, and not {wanted}");
                    format!(
                        "  warning: {problem}, so these settings keep the shape at {scale} times the size"
                    )
                }));
                let mut settings =
                    json!({ "vertex_spacing": taken, "import_scale": scale, "height_offset": 0 });
                match self.region {
                    Some(region) => settings["region_size"] = region.into(),
                    None if self.tiling.is_whole() => {}
                    None => {
                        notes.push("  warning: the tiles are smaller than Terrain3D's least region".into())
                    }
                }
                (settings, DVec2::splat(taken))
            }
        }
    }

    /// With where it goes on the engine's ground. Only Unity's second axis runs north.
    fn tile_facts(&self, tile: Tile, step: DVec2) -> Value {
        let mut corner = tile.corner();
        if self.engine == Engine::Unity {
            corner.y = (self.size.height as usize - tile.area[1].end) as f64;
        }
        let mut facts = tile.facts(Path::new(self.engine.height_file()));
        facts["position"] = json!((corner * step).to_array());
        facts
    }

    pub async fn save(
        &self,
        from: &Ground,
        land: &mut Land,
        folder: &Path,
        mut out: Transaction,
    ) -> Result<Notes> {
        let Self { engine, size, ref tiling, .. } = *self;
        out.make_folder(folder)?;
        let mut ground = from.at_size(size).await?;
        let [min, max] = ground.range;
        // An engine cannot work with a scale of 0.
        let range @ [min, max] = [min, if max > min || engine == Engine::Godot { max } else { min + 1.0 }];
        let encoding = match engine {
            Engine::Unreal => Encoding::Codes { range, spacing: ground.spacing },
            Engine::Unity => Encoding::SouthFirst(range),
            Engine::Godot => Encoding::Exr { is_fast: self.fast_exr, spacing: ground.spacing },
        };
        let mut save = |grid: &_, encoding, file: &str| {
            height::save(grid, encoding, &folder.join(file), tiling, &mut out)
        };
        save(&*ground.heights.read().await?, encoding, engine.height_file())?;
        let normals = Encoding::Colour(engine == Engine::Unreal);
        save(&*ground.map(MapKind::Normal).await?.read().await?, normals, "normal.png")?;
        let splat = ground.map(MapKind::Splat).await?;
        let weights = splat.read().await?;
        for (channel, file) in WEIGHTS.into_iter().enumerate() {
            save(&weights, Encoding::Channel(channel), file)?;
        }
        engine.splat_file().map_or(Ok(()), |file| save(&weights, Encoding::Colour(false), file))?;
        drop(weights);
        drop(splat);

        let mut notes = Vec::from_iter((size != from.heights.size).then(|| {
            let remedy = "the option `engine_size` sets this";
            format!("  note: {} was resampled to {size} for {}; {remedy}", from.heights.size, engine.name())
        }));
        let (settings, step) = self.settings(ground.spacing, range, &mut notes);
        let mut facts = json!({ "engine": engine.name(), "width": size.width, "height": size.height, "min": min, "max": max });
        for (key, value) in settings.as_object().into_iter().flatten() {
            facts[key] = value.clone();
            notes.push(format!("  {key} = {value}"));
        }
        if engine == Engine::Godot {
            // Terrain3D has no such setting, but scripts read it as the spacing from north to south.
            facts["vertex_spacing_z"] = step.y.into();
        }
        self.save_scenery((land, &mut ground), encoding, folder, &mut facts, &mut out).await?;
        if !tiling.is_whole() {
            facts["tiles"] = tiling.tiles().map(|tile| self.tile_facts(tile, step)).collect();
        }
        manifest::write(&folder.join(ENGINE_MANIFEST), facts, &mut out)?;
        let files = out.files.clone();
        out.commit(folder)?;
        Ok(tiling.notes(&folder.join(engine.height_file()), &files).into_iter().chain(notes).collect())
    }
}
