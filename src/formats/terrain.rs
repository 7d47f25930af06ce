//! Everything that is written from the heights: files, maps, meshes and the engines' folders.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::engine::{Engine, Export};
use super::ground::Ground;
use super::height::{self, Encoding};
use super::materials::{self, Maps};
use super::placed::{self, Axes};
use super::tiling::{Tiling, check_tiles};
use super::{Content, Notes, Options, glb, manifest};
use crate::art::land::Land;
use crate::art::maps::MapKind;
use crate::base::files::extension;
use crate::base::{Fixed, Result, Size, Transaction};
use crate::compute::measure::Extremes;
use crate::model::heightmap::sidecars;
use crate::ops::height::erode::Erode;
use crate::ops::{FLOW, HEIGHT, Layer};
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

/// Tiles of codes share one range, which is written beside them.
fn range_file(content: Content, path: &Path, tiling: &Tiling) -> Option<PathBuf> {
    (has_codes(content, path) && !tiling.is_whole()).then(|| manifest::beside(path))
}

/// The files that [`save`] would write from a grid of this size.
pub fn paths(content: Content, path: &Path, size: Size, options: &Options) -> Result<Vec<PathBuf>> {
    check_tiles(size, options)?;
    if let Some(engine) = Engine::of(content) {
        return Ok(Export::new(engine, size, options)?.paths(path));
    }
    let tiling = Tiling::new(size, options.tiles, options.shared_edges);
    if content == Content::Materials {
        let maps = weights(path, &tiling);
        return Ok([maps.paths(), vec![path.join(materials::MANIFEST)]].concat());
    }
    let range = range_file(content, path, &tiling);
    Ok(tiling.paths(path).into_iter().chain(range).collect())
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
    if let Some(engine) = Engine::of(content) {
        let notes = Export::new(engine, size, options)?.save(&ground, &mut land, path, out).await?;
        return Ok(notes.into_iter().chain(clipped).collect());
    } else if content == Layer::Height.into() && extension(path) == "glb" {
        let tiling = glb::save(&ground, &mut land, path, options, &mut out).await?;
        return out.commit(path).map(|()| tiling.notes(path, &options.files));
    } else if content == Content::Materials {
        out.make_folder(path)?;
        let maps = weights(path, &tiling);
        let (entries, facts) = maps.save(&land.coats().await?, &mut ground, &mut out).await?;
        manifest::write(&path.join(materials::MANIFEST), json!({ "materials": facts }), &entries, &mut out)?;
        return out.commit(path).map(|()| Notes::new());
    } else if matches!(content, Content::Lines | Content::Objects) {
        return save_placed(&mut land, content, path, out).await;
    }
    let (field, encoding) = match content {
        Content::Flow => {
            let left_by_erosion = world.state.fields.get(FLOW).filter(|_| name == HEIGHT).cloned();
            let flow = match left_by_erosion {
                Some(flow) => flow,
                None => Erode::flow(&mut ground.executor, &ground.heights, ground.spacing.x).await?,
            };
            let [_, Fixed(most)] = ground.executor.reduce(&Extremes, &[&flow]).await?;
            (flow, Encoding::Flow(most))
        }
        Content::Normal => (ground.map(MapKind::Normal).await?, Encoding::Colour(false)),
        Content::Slope => (ground.map(MapKind::Slope).await?, Encoding::Channel(0)),
        Content::Splat => (ground.map(MapKind::Splat).await?, Encoding::Colour(false)),
        Content::Colour => (land.coats().await?.colour(&mut land.executor).await?, Encoding::Colour(false)),
        _ if has_codes => (ground.heights, Encoding::Codes(range)),
        _ if extension(path) == "exr" => (ground.heights, Encoding::Exr(options.fast_exr)),
        _ => (ground.heights, Encoding::Heights(world.state.georeference.as_ref())),
    };
    let entries = height::save(&*field.read().await?, encoding, path, &tiling, &mut out)?;
    let beside = range_file(content, path, &tiling);
    if let Some(beside) = &beside {
        let facts = json!({
            "width": size.width, "height": size.height, "cell_size": world.cell_size(), "min": min, "max": max,
            "tiles": Vec::from_iter(tiling.tiles().map(|tile| tile.facts(path))),
        });
        manifest::write(beside, facts, &entries, &mut out)?;
    }
    out.commit(path)?;
    let recorded =
        beside.map(|beside| format!("  and {}, with their range of {min} to {max}", beside.display()));
    let paths = tiling.paths(path);
    let outdated = paths.iter().flat_map(|path| sidecars::overriding(&options.files, path)).map(|path| {
        format!(
            "  warning: {} describes the old file, and will be applied to this one: remove it",
            path.display()
        )
    });
    Ok(tiling
        .notes(path, &options.files)
        .into_iter()
        .chain(outdated)
        .chain(recorded)
        .chain(clipped)
        .collect())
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
