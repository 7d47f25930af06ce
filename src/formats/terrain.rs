//! The writers of everything that is made from the heights: heightmaps, maps, meshes, lists and the engines' folders.
//!
//! Each can be given a named field in place of the heights. A *map* here is a picture with a pixel for each point.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::engine::{Engine, EngineFolder};
use super::format::{Job, Paths};
use super::ground::Ground;
use super::materials::{self, WeightMaps};
use super::placed::{self, Axes};
use super::raster::{self, Encoding};
use super::tiling::{Tiling, check_tiles};
use super::{Content, Forecast, Notes, Options, glb, manifest, signature};
use crate::art::land::Land;
use crate::art::maps::MapKind;
use crate::base::files::extension;
use crate::base::{Fixed, Monitor, Result, Size, Transaction, write_error};
use crate::compute::Field;
use crate::compute::measure::Extremes;
use crate::import::heightmap::{Description, sidecars};
use crate::ops::height::erode::Erode;
use crate::ops::{HEIGHT, Layer};
use crate::params::names::read_name;

/// The field that an output is made from, which is the heights unless the options name another.
struct Source {
    is_heights: bool,
    /// The field's lowest and highest values.
    extremes: [f64; 2],
    /// The field with what lies on it. Nothing lies on a named field.
    land: Land,
    ground: Ground,
}

impl Source {
    async fn of(job: &mut Job<'_>) -> Result<Self> {
        let Job { world, options, .. } = job;
        check_tiles(world.size(), options)?;
        let name = &*read_name(options.field.as_deref().unwrap_or(HEIGHT), &[])?;
        world.plan.check_written(name, &[])?;
        let extremes = world.measure(&Extremes, name).await?;
        let [low, high] = extremes.map(Fixed::to_f64);
        world.executor.trim().await?;

        let is_heights = name == HEIGHT;
        let is_mask = !is_heights && low >= 0.0 && high <= 1.0;
        let range = options.range.unwrap_or(if is_mask { [0.0, 1.0] } else { [low, high] });
        let field = world.stored(name).await?.clone();
        let land =
            if is_heights { Land::of(world, &field, extremes) } else { Land::bare(world, &field, extremes) };
        let ground = Ground::of(&land, &field, range);
        Ok(Self { is_heights, extremes: [low, high], land, ground })
    }

    /// The warning for 16-bit codes whose range leaves out some of the field's values, if it does.
    fn clipping_warning(&self) -> Option<String> {
        let [low, high] = self.extremes;
        let [min, max] = self.ground.range;
        let is_clipped = low < min || high > max;
        is_clipped.then(|| {
            format!("  warning: the heights run from {low} to {high}, and were clipped to the range")
        })
    }
}

/// Refuses the options that are wrong for a grid of this size, whichever output is asked for.
fn check_options(size: Size, options: &Options) -> Result<()> {
    check_tiles(size, options)?;
    glb::check_options(options)
}

fn map_tiling(size: Size, options: &Options) -> Tiling {
    Tiling::new(size, options.tiles, options.shared_edges)
}

/// The files of a heightmap, a map or a mesh: the one that was named, or else its tiles and their manifest.
pub fn map_paths(path: &Path, forecast: &Forecast, options: &Options) -> Result<Paths> {
    check_options(forecast.size, options)?;
    let manifest = options.has_tiles().then(|| manifest::beside(path));
    Ok(Paths { own: map_tiling(forecast.size, options).paths(path), manifest, ..Paths::default() })
}

/// The files of a RAW heightmap. It has no header, so if no manifest describes it then a file beside it does.
pub fn raw_paths(path: &Path, forecast: &Forecast, options: &Options) -> Result<Paths> {
    let mut paths = map_paths(path, forecast, options)?;
    if paths.manifest.is_none() {
        paths.own.push(Description::path_beside(path));
    }
    Ok(paths)
}

pub async fn save_tiff(mut job: Job<'_>) -> Result<Notes> {
    let source = Source::of(&mut job).await?;
    let place = job.world.state.terrain().georeference().cloned();
    let encoding = Encoding::Tiff { place: place.as_ref(), cell_size: job.world.cell_size() };
    save_raster(job, &source, &source.ground.heights, encoding).await
}

pub async fn save_exr(mut job: Job<'_>) -> Result<Notes> {
    let source = Source::of(&mut job).await?;
    let encoding = Encoding::Exr { is_uncompressed: job.options.fast_exr, spacing: source.ground.spacing };
    save_raster(job, &source, &source.ground.heights, encoding).await
}

pub async fn save_png(mut job: Job<'_>) -> Result<Notes> {
    let source = Source::of(&mut job).await?;
    let encoding = Encoding::Png16 { range: source.ground.range, spacing: source.ground.spacing };
    save_raster(job, &source, &source.ground.heights, encoding).await
}

pub async fn save_raw(mut job: Job<'_>) -> Result<Notes> {
    let source = Source::of(&mut job).await?;
    let encoding = Encoding::Raw16 { range: source.ground.range };
    save_raster(job, &source, &source.ground.heights, encoding).await
}

/// Writes one of the maps that come from the ground's slope.
pub async fn save_map(mut job: Job<'_>, kind: MapKind, encoding: Encoding<'static>) -> Result<Notes> {
    let mut source = Source::of(&mut job).await?;
    let map = source.ground.map(kind).await?;
    save_raster(job, &source, &map, encoding).await
}

pub async fn save_colour(mut job: Job<'_>) -> Result<Notes> {
    let mut source = Source::of(&mut job).await?;
    let colour = source.land.coats().await?.colour(&mut source.land.executor).await?;
    save_raster(job, &source, &colour, Encoding::Colour).await
}

/// Writes the area that drains through each point. It is worked out afresh unless erosion has left it.
pub async fn save_flow(mut job: Job<'_>) -> Result<Notes> {
    let mut source = Source::of(&mut job).await?;
    let Ground { executor, heights, spacing, .. } = &mut source.ground;
    let flow = match job.world.state.terrain().drained_area() {
        Some(flow) if source.is_heights => flow.clone(),
        _ => Erode::flow(executor, heights, spacing.x, job.world.sea_level).await?,
    };
    let [_, Fixed(largest_area)] = executor.reduce(&Extremes, &[&flow]).await?;
    save_raster(job, &source, &flow, Encoding::Flow { largest_area }).await
}

/// Writes and commits a heightmap or a map, whole or in tiles, with any file that describes it.
async fn save_raster(job: Job<'_>, source: &Source, field: &Field, encoding: Encoding<'_>) -> Result<Notes> {
    let Job { content, world, path, options, mut out } = job;
    let size = world.size();
    let tiling = map_tiling(size, options);
    raster::save(&*field.read().await?, encoding, path, &tiling, &mut out)?;

    let range = encoding.code_range();
    let description = Description::new(size.sides().into(), source.ground.spacing, range);
    let mut notes = Notes::new();
    if options.has_tiles() {
        let manifest = manifest::beside(path);
        let mut facts = json!(description);
        facts["tiles"] = tiling.tiles().map(|tile| tile.facts(path)).collect();
        manifest::write(&manifest, facts, &mut out)?;
        let mut note = format!("  and {}, which lists them", manifest.display());
        if let Some([min, max]) = range {
            note += &format!(", with their range of {min} to {max}");
        }
        notes.push(note);
    } else if let Encoding::Raw16 { range: [min, max] } = encoding {
        let beside = describe_raw(path, &description, &mut out)?;
        notes.push(format!("  and {}, with its size and its range of {min} to {max}", beside.display()));
    }
    if content == Content::Layer(Layer::Height) {
        notes.extend(set_sidecars_aside(&tiling.paths(path), &mut out));
    }
    if range.is_some() {
        notes.extend(source.clipping_warning());
    }
    out.commit(path)?;
    Ok([tiling.notes(path, &options.files), notes].concat())
}

/// Writes the description of the RAW file that `out` holds, and gives the description's path.
fn describe_raw(path: &Path, description: &Description, out: &mut Transaction) -> Result<PathBuf> {
    let beside = Description::path_beside(path);
    let digests = out.digests().map_err(write_error(path, &Monitor::default()))?;
    let (_, raw_digest) = &digests[0];
    let mut facts = json!(description);
    facts["digest"] = json!(raw_digest);
    out.write(&beside, |out| super::json::write(&signature::signed_json(facts, &beside), out))?;
    Ok(beside)
}

/// Renames the files that GIS programs keep beside a heightmap, since they describe the one that is being replaced.
fn set_sidecars_aside(heightmaps: &[PathBuf], out: &mut Transaction) -> Notes {
    let sidecars = Vec::from_iter(heightmaps.iter().flat_map(|path| sidecars::of_file(&out.files, path)));
    let mut notes = Notes::new();
    for sidecar in sidecars {
        let renamed = out.set_aside(&sidecar);
        notes.push(format!(
            "  note: {} described an earlier file, and is now {}",
            sidecar.display(),
            renamed.display()
        ));
    }
    notes
}

pub async fn save_mesh(mut job: Job<'_>) -> Result<Notes> {
    let Source { ground, mut land, .. } = Source::of(&mut job).await?;
    let Job { world, path, options, mut out, .. } = job;
    // A mesh's tiles always share their edges, or there would be a gap between them.
    let tiling = Tiling::new(world.size(), options.tiles, true);
    let notes = glb::save(&ground, &mut land, &tiling, path, options, &mut out).await?;
    if options.has_tiles() {
        manifest::write(&manifest::beside(path), json!({}), &mut out)?;
    }
    out.commit(path)?;
    Ok([tiling.notes(path, &options.files), notes].concat())
}

fn weight_maps<'a>(folder: &'a Path, tiling: &'a Tiling) -> WeightMaps<'a> {
    WeightMaps { folder, prefix: "weight", tiling }
}

pub fn material_paths(folder: &Path, forecast: &Forecast, options: &Options) -> Result<Paths> {
    check_options(forecast.size, options)?;
    let own = weight_maps(folder, &map_tiling(forecast.size, options)).paths(forecast);
    Ok(Paths { own, manifest: Some(folder.join(materials::MANIFEST)), ..Paths::default() })
}

pub async fn save_materials(mut job: Job<'_>) -> Result<Notes> {
    let Source { mut ground, mut land, .. } = Source::of(&mut job).await?;
    let Job { world, path: folder, options, mut out, .. } = job;
    out.make_folder(folder)?;
    let tiling = map_tiling(world.size(), options);
    let facts = weight_maps(folder, &tiling).save(&land.coats().await?, &mut ground, &mut out).await?;
    manifest::write(&folder.join(materials::MANIFEST), json!({ "materials": facts }), &mut out)?;
    out.commit(folder)?;
    Ok(Notes::new())
}

pub fn engine_paths(engine: Engine, folder: &Path, forecast: &Forecast, options: &Options) -> Result<Paths> {
    check_options(forecast.size, options)?;
    Ok(EngineFolder::new(engine, forecast.size, options)?.paths(folder, forecast))
}

pub async fn save_engine(mut job: Job<'_>, engine: Engine) -> Result<Notes> {
    let mut source = Source::of(&mut job).await?;
    let Job { world, path, options, mut out, .. } = job;
    let folder = EngineFolder::new(engine, world.size(), options)?;
    let sidecar_notes = set_sidecars_aside(&folder.height_paths(path), &mut out);
    let mut notes = folder.save(&source.ground, &mut source.land, path, out).await?;
    notes.extend(sidecar_notes);
    if engine.takes_codes() {
        notes.extend(source.clipping_warning());
    }
    Ok(notes)
}

pub async fn save_lines(mut job: Job<'_>) -> Result<Notes> {
    let Source { land, .. } = Source::of(&mut job).await?;
    job.out.write(job.path, |out| placed::lines_json(&land.lines, &Axes::OURS, out))?;
    job.out.commit(job.path)?;
    let mut notes = Notes::new();
    if land.lines.is_empty() {
        notes.push("  warning: there are none: `rivers` and `road` make them".into());
    }
    Ok(notes)
}

pub async fn save_sites(mut job: Job<'_>) -> Result<Notes> {
    let sites = job.world.sites_async().await?;
    job.out.write(job.path, |out| placed::sites_json(&sites, &Axes::OURS, out))?;
    job.out.commit(job.path)?;
    let mut notes = Notes::new();
    if sites.is_empty() {
        notes.push(
            "  warning: there are none: a site is a variable that is a place, as in town = [0.3, 0.65]"
                .into(),
        );
    }
    Ok(notes)
}

pub async fn save_objects(mut job: Job<'_>) -> Result<Notes> {
    let Source { mut land, .. } = Source::of(&mut job).await?;
    let stands = land.stands().await?;
    if extension(job.path) == "csv" {
        job.out.write(job.path, |out| placed::objects_csv(&stands, &Axes::OURS, false, out))?;
    } else {
        job.out.write(job.path, |out| placed::objects_json(&stands, &Axes::OURS, out))?;
    }
    job.out.commit(job.path)?;
    let mut notes = Notes::new();
    if stands.iter().all(|stand| stand.objects.is_empty()) {
        notes.push("  warning: there are none: `scatter` makes them, on dry land within its mask".into());
    }
    Ok(notes)
}
