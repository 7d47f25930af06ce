//! A folder with a picture of each asteroid.
//!
//! Each picture has a [signature](super::signature), so that a later level with fewer asteroids clears only ours.

use std::path::{Path, PathBuf};

use super::format::{Job, Paths};
use super::{Forecast, Notes, Options, signature};
use crate::art::Rock;
use crate::asteroids::Level;
use crate::base::{Result, Transaction};
use crate::compute::{Backend, Executor};

/// The name of the file for the asteroid with this id.
pub fn name(id: impl std::fmt::Display) -> String {
    format!("asteroid_{id}.png")
}

/// Whether some level's sprite could have this path.
pub(crate) fn is_sprite(path: &Path) -> bool {
    let id = path.file_name().and_then(|name| name.to_str()?.strip_prefix("asteroid_")?.strip_suffix(".png"));
    id.is_some_and(|id| id.parse::<u32>().is_ok())
}

/// The sprites' files. Several outputs may share a folder of them.
pub fn paths(folder: &Path, forecast: &Forecast, _: &Options) -> Result<Paths> {
    let shared = forecast.asteroids.iter().map(|id| folder.join(name(id))).collect();
    Ok(Paths { shared, ..Paths::default() })
}

pub async fn save(mut job: Job<'_>) -> Result<Notes> {
    let level = job.world.level().ok_or_else(|| job.missing_layer())?;
    write(level, job.world.backend(), job.path, job.options, &mut job.out).await?;
    job.out.commit(job.path)?;
    Ok(Notes::new())
}

/// Writes a picture of each asteroid, at a pixel a unit and centred on its origin. Gives their sizes in pixels.
pub async fn write(
    level: &Level,
    backend: &Backend,
    folder: &Path,
    options: &Options,
    out: &mut Transaction,
) -> Result<Vec<[u32; 2]>> {
    out.make_folder(folder)?;
    let mut executor = Executor::new(backend, &options.monitor)?;
    let mut sizes = Vec::new();
    for (rock, body) in Rock::all(level).into_iter().zip(&level.asteroids) {
        options.monitor.report(sizes.len() as u32, level.asteroids.len() as u32)?;
        let image = rock.paint(1.0, &mut executor).await?;
        let path = folder.join(name(body.id));
        out.write(&path, |out| signature::write_png(out, &image, &path))?;
        sizes.push(image.size);
    }
    let folder = folder.to_owned();
    out.remove_stale(move |files, is_left| {
        let is_stale = |path: &PathBuf| is_sprite(path) && is_left(path) && signature::is_signed(files, path);
        files.storage.list(&folder).into_iter().filter(is_stale).collect()
    });
    Ok(sizes)
}
