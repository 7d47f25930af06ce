//! Everything that is written from the heights: files, maps, meshes and the engines' folders.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::engine::{Engine, Export};
use super::ground::Ground;
use super::height::{self, Encoding};
use super::materials::{self, Maps};
use super::placed::{self, Axes};
use super::tiling::{Tiling, check_tiles};
use super::{Content, Forecast, Notes, Options, glb, manifest, signature};
use crate::art::land::Land;
use crate::art::maps::MapKind;
use crate::base::files::extension;
use crate::base::{Fixed, Monitor, Result, Transaction, unwritten};
use crate::compute::measure::Extremes;
use crate::import::heightmap::{Description, ENGINE_MANIFEST, sidecars};
use crate::ops::height::erode::Erode;
use crate::ops::{HEIGHT, Layer};
use crate::params::names::read_name;
use crate::world::World;

/// Whether it holds heights as 16 bits, across a range.
pub(crate) fn has_codes(content: Content, path: &Path) -> bool {
    let is_plain = content == Layer::Height.into() && ["png", "raw", "r16"].contains(&&*extension(path));
    is_plain || matches!(content, Content::Unreal | Content::Unity)
}

fn weights<'a>(folder: &'a Path, tiling: &'a Tiling) -> Maps<'a> {
    Maps { folder, prefix: "weight", tiling }
}

/// The file that lists an output's other files, if the output is a folder of maps or is cut into tiles.
pub fn manifest_path(content: Content, path: &Path, options: &Options) -> Option<PathBuf> {
    match content {
        _ if Engine::of(content).is_some() => Some(path.join(ENGINE_MANIFEST)),
        Content::Materials => Some(path.join(materials::MANIFEST)),
        Content::Lines | Content::Objects => None,
        _ if content.facts().layer == Layer::Height && options.tiles != [1, 1] => {
            Some(manifest::beside(path))
        }
        _ => None,
    }
}

/// Whether the output is one RAW file. That has no header, so its description goes in a file beside it.
fn is_one_raw_file(content: Content, path: &Path, options: &Options) -> bool {
    content == Layer::Height.into() && ["raw", "r16"].contains(&&*extension(path)) && options.tiles == [1, 1]
}

/// The files that [`save`] would write.
pub fn paths(content: Content, path: &Path, forecast: &Forecast, options: &Options) -> Result<Vec<PathBuf>> {
    check_tiles(forecast.size, options)?;
    glb::check_options(options)?;
    if let Some(engine) = Engine::of(content) {
        return Ok(Export::new(engine, forecast.size, options)?.paths(path, forecast));
    }
    let tiling = Tiling::new(forecast.size, options.tiles, options.shared_edges);
    let mut paths = if content == Content::Materials {
        weights(path, &tiling).paths(forecast)
    } else {
        tiling.paths(path)
    };
    paths.extend(manifest_path(content, path, options));
    if is_one_raw_file(content, path, options) {
        paths.push(Description::path_beside(path));
    }
    Ok(paths)
}

/// Renames the files that GIS programs keep beside a heightmap, since they describe the one that is being replaced.
fn set_sidecars_aside(heightmaps: &[PathBuf], out: &mut Transaction) -> Notes {
    let mut notes = Notes::new();
    for sidecar in heightmaps.iter().flat_map(|path| sidecars::of_file(&out.files, path)).collect::<Vec<_>>()
    {
        let renamed = out.set_aside(&sidecar);
        notes.push(format!(
            "  note: {} described an earlier file, and is now {}",
            sidecar.display(),
            renamed.display()
        ));
    }
    notes
}

/// Writes the description of the RAW file that `out` holds, and gives the description's path.
fn describe_raw(path: &Path, description: &Description, out: &mut Transaction) -> Result<PathBuf> {
    let beside = Description::path_beside(path);
    let mut facts = json!(description);
    facts["digest"] = json!(out.digests().map_err(unwritten(path, &Monitor::default()))?[0].1);
    out.write(&beside, |out| super::json::write(&signature::signed_json(facts, &beside), out))?;
    Ok(beside)
}

pub async fn save(
    world: &mut World,
    content: Content,
    path: &Path,
    options: &Options,
    mut out: Transaction,
) -> Result<Notes> {
    let size = world.size();
    check_tiles(size, options)?;
    let name = &*read_name(options.field.as_deref().unwrap_or(HEIGHT), &[])?;
    world.plan.check_written(name, &[])?;
    let extremes = world.measure(&Extremes, name).await?;
    let [low, high] = extremes.map(Fixed::to_f64);
    world.executor.trim().await?;
    let is_mask = name != HEIGHT && low >= 0.0 && high <= 1.0;
    let range @ [min, max] = options.range.unwrap_or(if is_mask { [0.0, 1.0] } else { [low, high] });
    let has_codes = has_codes(content, path);
    let clipped = (has_codes && (low < min || high > max))
        .then(|| format!("  warning: the heights run from {low} to {high}, and were clipped to the range"));
    let heights = world.stored(name).await?.clone();
    let mut land = if name == HEIGHT { Land::of } else { Land::bare }(world, &heights, extremes);
    let mut ground = Ground::of(&land, &heights, range);
    let tiling = Tiling::new(size, options.tiles, options.shared_edges);
    let manifest = manifest_path(content, path, options);
    if let Some(engine) = Engine::of(content) {
        let export = Export::new(engine, size, options)?;
        let set_aside = set_sidecars_aside(&export.height_paths(path), &mut out);
        let notes = export.save(&ground, &mut land, path, out).await?;
        return Ok(notes.into_iter().chain(set_aside).chain(clipped).collect());
    } else if content == Layer::Height.into() && extension(path) == "glb" {
        // A mesh's tiles always share their edges, or there would be a gap between them.
        let tiling = Tiling::new(size, options.tiles, true);
        let notes = glb::save(&ground, &mut land, &tiling, path, options, &mut out).await?;
        if let Some(manifest) = &manifest {
            manifest::write(manifest, json!({}), &mut out)?;
        }
        out.commit(path)?;
        return Ok([tiling.notes(path, &options.files), notes].concat());
    } else if content == Content::Materials {
        out.make_folder(path)?;
        let facts = weights(path, &tiling).save(&land.coats().await?, &mut ground, &mut out).await?;
        manifest::write(&path.join(materials::MANIFEST), json!({ "materials": facts }), &mut out)?;
        out.commit(path)?;
        return Ok(Notes::new());
    } else if matches!(content, Content::Lines | Content::Objects) {
        return save_placed(&mut land, content, path, out).await;
    }
    let spacing = ground.spacing;
    let (field, encoding) = match content {
        Content::Flow => {
            let left_by_erosion = world.state.terrain().drained_area().filter(|_| name == HEIGHT).cloned();
            let flow = match left_by_erosion {
                Some(flow) => flow,
                None => {
                    Erode::flow(&mut ground.executor, &ground.heights, ground.spacing.x, world.sea_level)
                        .await?
                }
            };
            let [_, Fixed(most)] = ground.executor.reduce(&Extremes, &[&flow]).await?;
            (flow, Encoding::Flow(most))
        }
        Content::Normal => (ground.map(MapKind::Normal).await?, Encoding::Colour(false)),
        Content::Slope => (ground.map(MapKind::Slope).await?, Encoding::Channel(0)),
        Content::Splat => (ground.map(MapKind::Splat).await?, Encoding::Colour(false)),
        Content::Colour => (land.coats().await?.colour(&mut land.executor).await?, Encoding::Colour(false)),
        _ if has_codes => (ground.heights, Encoding::Codes { range, spacing }),
        _ if extension(path) == "exr" => {
            (ground.heights, Encoding::Exr { is_fast: options.fast_exr, spacing })
        }
        _ => {
            let place = world.state.terrain().georeference();
            (ground.heights, Encoding::Tiff { place, cell_size: world.cell_size() })
        }
    };
    height::save(&*field.read().await?, encoding, path, &tiling, &mut out)?;
    let description = Description::new(size.sides().into(), spacing, has_codes.then_some(range));
    let mut notes = Notes::new();
    if let Some(manifest) = &manifest {
        let mut facts = json!(description);
        facts["tiles"] = tiling.tiles().map(|tile| tile.facts(path)).collect();
        manifest::write(manifest, facts, &mut out)?;
        let their_range =
            if has_codes { format!(", with their range of {min} to {max}") } else { String::new() };
        notes.push(format!("  and {}, which lists them{their_range}", manifest.display()));
    } else if is_one_raw_file(content, path, options) {
        let beside = describe_raw(path, &description, &mut out)?;
        notes.push(format!("  and {}, with its size and its range of {min} to {max}", beside.display()));
    }
    if content == Layer::Height.into() {
        notes.extend(set_sidecars_aside(&tiling.paths(path), &mut out));
    }
    out.commit(path)?;
    Ok(tiling.notes(path, &options.files).into_iter().chain(notes).chain(clipped).collect())
}

async fn save_placed(land: &mut Land, content: Content, path: &Path, mut out: Transaction) -> Result<Notes> {
    let (count, steps) = if content == Content::Lines {
        out.write(path, |out| placed::lines(&land.lines, &Axes::OURS, out))?;
        (land.lines.len(), "`rivers` and `road` make them")
    } else {
        let stands = land.stands().await?;
        out.write(path, |out| match &*extension(path) {
            "csv" => placed::objects_csv(&stands, &Axes::OURS, false, out),
            _ => placed::objects_json(&stands, &Axes::OURS, out),
        })?;
        (
            stands.iter().map(|stand| stand.objects.len()).sum(),
            "`scatter` makes them, on dry land within its mask",
        )
    };
    out.commit(path)?;
    Ok(Vec::from_iter((count == 0).then(|| format!("  warning: there are none: {steps}"))))
}
