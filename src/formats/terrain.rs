//! Everything that is written from the heights: files, maps and the engines' folders.

use std::path::Path;

use glam::DVec2;
use serde_json::json;

use super::file::{make_folder, write_whole};
use super::height::{self, Encoding};
use super::{Content, Options, glb};
use crate::pass::{Mapping, Pass};
use crate::terrain::{Field, Workshop};
use crate::{Heights, Result, Size, World};

const UNREAL_SIDES: [u32; 7] = [127, 253, 505, 1009, 2017, 4033, 8129];

/// Heights at some size, and the distance between their points.
pub struct Ground<'a> {
    pub shop: &'a Workshop,
    pub heights: &'a Field,
    pub spacing: DVec2,
}

fn spans(size: Size) -> DVec2 {
    DVec2::new(size.width.into(), size.height.into()) - 1.0
}

impl Ground<'_> {
    pub fn map(&self, kind: u32) -> Result<Field> {
        let spacing = (0.5 * self.spacing).to_array().map(Heights::to_raw).into();
        self.shop.make(
            Pass::Map(Mapping { spacing, kind }),
            [Some(self.heights), None],
            self.heights.size(),
            1,
        )
    }

    /// Works on the same ground with another number of points.
    pub fn at_size<T>(&self, size: Size, work: impl FnOnce(&Ground) -> Result<T>) -> Result<T> {
        let resampled =
            (size != self.heights.size()).then(|| self.shop.resample(self.heights, size)).transpose()?;
        let spacing = self.spacing * spans(self.heights.size()) / spans(size);
        work(&Ground { shop: self.shop, heights: resampled.as_ref().unwrap_or(self.heights), spacing })
    }

    fn save(&self, field: &Field, files: &[(Encoding, &Path)], options: &Options) -> Result<Vec<String>> {
        let (words, mut notes) = (self.shop.read(field)?, Vec::new());
        for (encoding, path) in files {
            notes.extend(height::save(&words, field.size(), *encoding, path, options)?);
        }
        Ok(notes)
    }
}

pub fn save(world: &mut World, content: Content, path: &Path, options: &Options) -> Result<Vec<String>> {
    let (true_range, spacing) = (world.height_range()?, DVec2::splat(world.cell_size));
    let (range, flow) =
        (options.range.unwrap_or(true_range), (content == Content::Flow).then(|| world.flow()).transpose()?);
    let (format, is_engine) = (super::extension(path), content.facts().2.is_empty());
    let has_codes = is_engine
        || (content == crate::Layer::Height.into() && ["png", "raw", "r16"].contains(&format.as_str()));
    let [low, high] = true_range;
    let clipped = (has_codes && (low < range[0] || high > range[1]))
        .then(|| format!("  warning: the heights run from {low} to {high}, and were clipped to the range"));
    let whole = (options.tiles != [1, 1] && (is_engine || format == "glb"))
        .then(|| "  note: only heightmaps and maps are cut into tiles".into());
    let notes = world.with_heights(|shop, heights| {
        let ground = Ground { shop, heights, spacing };
        let map = |kind, encoding| ground.save(&ground.map(kind)?, &[(encoding, path)], options);
        match (content, &flow) {
            (_, Some(flow)) => {
                let areas = shop.read(flow)?;
                height::save(
                    &areas,
                    flow.size(),
                    Encoding::Flow(areas.iter().copied().max().unwrap_or(1)),
                    path,
                    options,
                )
            }
            (Content::Normal, _) => map(Mapping::NORMAL, Encoding::Colour(false)),
            (Content::Slope, _) => map(Mapping::SLOPE, Encoding::Channel(0)),
            (Content::Splat, _) => map(Mapping::SPLAT, Encoding::Colour(false)),
            (Content::Unreal | Content::Unity | Content::Godot, _) => {
                engine(&ground, content, range, path, options)
            }
            _ if format == "glb" => glb::save(&ground, path, options).map(|()| Vec::new()),
            _ => ground.save(heights, &[(Encoding::Heights(range), path)], options),
        }
    })?;
    Ok(notes.into_iter().chain(clipped).chain(whole).collect())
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

fn engine(
    ground: &Ground,
    engine: Content,
    [min, max]: [f64; 2],
    folder: &Path,
    options: &Options,
) -> Result<Vec<String>> {
    make_folder(folder)?;
    let (name, from, size) =
        (engine.facts().0, ground.heights.size(), size_for(engine, ground.heights.size()));
    let options = &Options { tiles: [1, 1], ..options.clone() };
    let settings = ground.at_size(size, |ground| {
        let (spacing, extent) = (ground.spacing, ground.spacing * spans(size));
        let (encoding, file, settings) = match engine {
            Content::Unreal => (Encoding::Heights([min, max]), "height.png", json!({
                "scale_x": 100.0 * spacing.x, "scale_y": 100.0 * spacing.y, "scale_z": (max - min) * 100.0 / 512.0, "location_z": 50.0 * (min + max),
            })),
            Content::Unity => (Encoding::SouthFirst([min, max]), "height.raw", json!({
                "depth": "Bit 16", "resolution": size.width, "byte_order": "Windows", "flip_vertically": false,
                "terrain_size_x": extent.x, "terrain_size_y": max - min, "terrain_size_z": extent.y, "position_y": min,
            })),
            _ => (Encoding::Heights([min, max]), "height.exr", json!({
                "vertex_spacing": spacing.x, "vertex_spacing_z": spacing.y, "import_scale": 1, "height_offset": 0,
            })),
        };
        ground.save(ground.heights, &[(encoding, &folder.join(file))], options)?;
        ground.save(&ground.map(Mapping::NORMAL)?, &[(Encoding::Colour(engine == Content::Unreal), &folder.join("normal.png"))], options)?;
        ground.shop.settle()?;
        let weights = ["grass", "slope", "rock"].map(|name| folder.join(format!("weight_{name}.png")));
        let (splat, mut files) = (folder.join("splat.png"), Vec::from_iter(weights.iter().enumerate().map(|(channel, path)| (Encoding::Channel(channel), path.as_path()))));
        files.extend((engine != Content::Unreal).then_some((Encoding::Colour(false), splat.as_path())));
        ground.save(&ground.map(Mapping::SPLAT)?, &files, options).map(|_| settings)
    })?;
    let mut facts =
        json!({ "engine": name, "width": size.width, "height": size.height, "min": min, "max": max });
    let settings = settings.as_object().into_iter().flatten();
    settings.clone().for_each(|(key, value)| facts[key] = value.clone());
    write_whole(&folder.join("import.json"), &options.monitor, |out| super::json::write(&facts, out))?;

    let notice =
        (size != from).then(|| format!("  note: {name} does not take {from}, so it was resampled to {size}"));
    Ok(notice.into_iter().chain(settings.map(|(key, value)| format!("  {key} = {value}"))).collect())
}
