//! Everything that is written from the heights: files, maps and the engines' folders.

use std::path::Path;

use glam::DVec2;
use serde_json::json;

use super::height::{self, Encoding};
use super::maps::{Map, MapKind};
use super::{Content, Notes, Options, glb};
use crate::base::files::extension;
use crate::base::{Fixed, Grid, Key, Result, Size};
use crate::compute::measure::Extremes;
use crate::compute::{Executor, Field, Resample};
use crate::ops::height::erode::Erode;
use crate::ops::{FLOW, HEIGHT, Layer};
use crate::world::World;

const UNREAL_SIDES: [u32; 7] = [127, 253, 505, 1009, 2017, 4033, 8129];

/// Heights at some size, and the distance between their points.
pub struct Ground {
    executor: Executor,
    pub heights: Field,
    pub spacing: DVec2,
    /// The heights of the lowest and the highest code.
    range: [f64; 2],
}

fn spans(size: Size) -> DVec2 {
    size.sides().as_dvec2() - 1.0
}

impl Ground {
    pub async fn map(&mut self, kind: MapKind) -> Result<Field> {
        self.executor.trim().await?;
        self.executor.make(&Map::new(kind, self.spacing), &[&self.heights], self.heights.size).await
    }

    /// The same ground with another number of points.
    pub async fn at_size(&self, size: Size) -> Result<Self> {
        let mut executor = self.executor.fork(&self.executor.monitor);
        let mut heights = self.heights.clone();
        if size != heights.size {
            heights = executor.make(&Resample, &[&heights], size).await?;
        }
        Ok(Self {
            executor,
            heights,
            spacing: self.spacing * spans(self.heights.size) / spans(size),
            ..*self
        })
    }

    /// The points that would drain through each, as water runs over the heights with no wear.
    async fn flow(&mut self) -> Result<Field> {
        let erode = Erode { strength: 0.0, ..Erode::default() };
        let [_, flow] =
            erode.erode(&mut self.executor, &self.heights, Key::new(0, "erode", 0), self.spacing.x).await?;
        Ok(flow)
    }
}

pub async fn save(world: &mut World, content: Content, path: &Path, options: &Options) -> Result<Notes> {
    let [low, high] = world.measure(&Extremes, HEIGHT).await?.map(Fixed::to_f64);
    world.executor.trim().await?;
    let range = options.range.unwrap_or([low, high]);
    let format = extension(path);
    let is_engine = content.facts().extensions.is_empty();
    let has_codes =
        is_engine || (content == Layer::Height.into() && ["png", "raw", "r16"].contains(&format.as_str()));
    let clipped = (has_codes && (low < range[0] || high > range[1]))
        .then(|| format!("  warning: the heights run from {low} to {high}, and were clipped to the range"));
    let whole = (options.tiles != [1, 1] && (is_engine || format == "glb"))
        .then(|| "  note: only heightmaps and maps are cut into tiles".into());
    let mut ground = Ground {
        executor: world.executor.fork(&world.executor.monitor),
        heights: world.field(HEIGHT).await?.clone(),
        spacing: DVec2::splat(world.state.cell_size),
        range,
    };
    let one = async |field: Field, encoding| height::save(&*field.read().await?, encoding, path, options);
    let notes = match content {
        Content::Flow => {
            let left_by_erosion = world.state.fields.get(FLOW).cloned();
            let flow = if let Some(flow) = left_by_erosion { flow } else { ground.flow().await? };
            let [_, Fixed(most)] = ground.executor.reduce(&Extremes, &[&flow]).await?;
            one(flow, Encoding::Flow(most)).await
        }
        Content::Normal => one(ground.map(MapKind::Normal).await?, Encoding::Colour(false)).await,
        Content::Slope => one(ground.map(MapKind::Slope).await?, Encoding::Channel(0)).await,
        Content::Splat => one(ground.map(MapKind::Splat).await?, Encoding::Colour(false)).await,
        _ if is_engine => engine(&ground, content, path, options).await,
        _ if format == "glb" => glb::save(&ground, path, options).await.map(|()| Vec::new()),
        _ => one(ground.heights, Encoding::Heights(range)).await,
    };
    Ok(notes?.into_iter().chain(clipped).chain(whole).collect())
}

/// The next size that an engine takes, or its largest.
fn size_for(engine: Content, Size { width, height }: Size) -> Size {
    let [width, height] = match engine {
        Content::Unreal => [width, height]
            .map(|side| UNREAL_SIDES.into_iter().find(|taken| *taken >= side).unwrap_or(UNREAL_SIDES[6])),
        Content::Unity => [(width.max(height) - 1).next_power_of_two().clamp(32, 4096) + 1; 2],
        _ => [width, height].map(|side| side.next_power_of_two().min(16_384)),
    };
    Size { width, height }
}

async fn engine(ground: &Ground, engine: Content, folder: &Path, options: &Options) -> Result<Notes> {
    options.files.make_folder(folder)?;
    let name = engine.facts().name;
    let from = ground.heights.size;
    let size = size_for(engine, from);
    let options = &Options { tiles: [1, 1], ..options.clone() };
    let mut ground = ground.at_size(size).await?;
    let Ground { spacing, range: [min, max], .. } = ground;
    let extent = spacing * spans(size);
    let (encoding, file) = match engine {
        Content::Unreal => (Encoding::Heights([min, max]), "height.png"),
        Content::Unity => (Encoding::SouthFirst([min, max]), "height.raw"),
        _ => (Encoding::Heights([min, max]), "height.exr"),
    };
    let settings = match engine {
        Content::Unreal => json!({
            "scale_x": 100.0 * spacing.x, "scale_y": 100.0 * spacing.y,
            "scale_z": (max - min) * 100.0 / 512.0, "location_z": 50.0 * (min + max),
        }),
        Content::Unity => json!({
            "depth": "Bit 16", "resolution": size.width, "byte_order": "Windows", "flip_vertically": false,
            "terrain_size_x": extent.x, "terrain_size_y": max - min, "terrain_size_z": extent.y,
            "position_y": min,
        }),
        _ => json!({
            "vertex_spacing": spacing.x, "vertex_spacing_z": spacing.y, "import_scale": 1, "height_offset": 0,
        }),
    };
    let save = |grid: &Grid, encoding, file: &str| height::save(grid, encoding, &folder.join(file), options);
    save(&*ground.heights.read().await?, encoding, file)?;
    let flipped = engine == Content::Unreal;
    save(&*ground.map(MapKind::Normal).await?.read().await?, Encoding::Colour(flipped), "normal.png")?;
    let splat = ground.map(MapKind::Splat).await?;
    let weights = splat.read().await?;
    for (channel, name) in ["grass", "slope", "rock"].into_iter().enumerate() {
        save(&weights, Encoding::Channel(channel), &format!("weight_{name}.png"))?;
    }
    if engine != Content::Unreal {
        save(&weights, Encoding::Colour(false), "splat.png")?;
    }

    let mut facts =
        json!({ "engine": name, "width": size.width, "height": size.height, "min": min, "max": max });
    let settings = settings.as_object().into_iter().flatten();
    settings.clone().for_each(|(key, value)| facts[key] = value.clone());
    options.write(&folder.join("import.json"), |out| super::json::write(&facts, out))?;

    let notice =
        (size != from).then(|| format!("  note: {name} does not take {from}, so it was resampled to {size}"));
    Ok(notice.into_iter().chain(settings.map(|(key, value)| format!("  {key} = {value}"))).collect())
}
