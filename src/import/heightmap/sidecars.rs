//! The files beside a heightmap that say where it lies.

use std::path::{Path, PathBuf};

use glam::{DAffine2, DVec2};

use super::keywords::Keywords;
use super::system::System;
use super::{GeoKeys, Georeference, Input, Samples};
use crate::base::{Files, Result, files};

/// The extensions of the files that come with an elevation model and hold none of its heights: headers, projections, world
/// files, masks, overviews, statistics, palettes, and SRTM's counts of sources and maps of water.
const EXTENSIONS: [&str; 19] = [
    "aux", "bilw", "blw", "clr", "dmw", "flw", "hdr", "jgw", "msk", "num", "ovr", "pgw", "prj", "stx", "swb",
    "tfw", "tifw", "wld", "xml",
];

/// Whether a file's name says that it only describes another.
pub fn is_sidecar(path: &Path) -> bool {
    EXTENSIONS.contains(&&*files::extension(path))
}

/// The extensions that a file's world file may have, but for `wld`: `tfw` and `tifw` for a `.tif`.
fn world_extensions(path: &Path) -> [String; 2] {
    let own = files::extension(path);
    let short = String::from_iter(own.chars().take(1).chain(own.chars().last()));
    [short + "w", own + "w"]
}

/// The file with this extension in place of `path`'s own, in either case, if there is one.
fn find(files: &Files, path: &Path, extension: &str) -> Option<PathBuf> {
    let names = [extension.to_owned(), extension.to_uppercase()].map(|name| path.with_extension(name));
    names.into_iter().find(|name| files.exists(name))
}

/// The files that GIS programs apply to this one and to no other. A `.prj` or a `.wld` is not among them, since it
/// serves every file with its stem.
pub fn of_file(files: &Files, path: &Path) -> Vec<PathBuf> {
    let own = path.extension().unwrap_or_default().display();
    let appended = ["aux.xml", "msk", "ovr"].map(|extension| format!("{own}.{extension}"));
    let [short, long] = world_extensions(path);
    // A `.tif` and a `.tiff` share their `.tfw`.
    let is_shared = ["tif", "tiff"].iter().any(|other| {
        *other != files::extension(path) && short == "tfw" && find(files, path, other).is_some()
    });
    let mut extensions = Vec::from(appended);
    extensions.push(long);
    if !is_shared {
        extensions.push(short);
    }
    extensions.iter().filter_map(|extension| find(files, path, extension)).collect()
}

/// The text of the first such element.
fn element<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = xml.split_once(&format!("<{name}"))?.1.split_once('>')?;
    Some(rest.split_once('<')?.0.trim()).filter(|text| !text.is_empty())
}

fn six_numbers<'a>(
    words: impl Iterator<Item = &'a str>,
    name: &str,
    warnings: &mut Vec<String>,
) -> Option<[f64; 6]> {
    let numbers: Option<Vec<f64>> = words.map(|word| super::esri::number(word.trim())).collect();
    let six = numbers.and_then(|all| all.try_into().ok());
    warnings.extend(six.is_none().then(|| format!("its {name} is not six numbers, and was ignored")));
    six
}

impl Input<'_> {
    /// A file that describes this one, if it is there. Its name has this extension in place of the file's own.
    fn sidecar(&self, extension: &str) -> Result<Option<Vec<u8>>> {
        let found = find(self.files, self.path, extension);
        found.map(|path| self.files.read(&path, files::MAX_BYTES)).transpose()
    }

    /// The same, with the extension after the file's own.
    pub(super) fn appended_sidecar(&self, extension: &str) -> Result<Option<Vec<u8>>> {
        self.sidecar(&format!("{}.{extension}", self.path.extension().unwrap_or_default().display()))
    }

    /// A world file gives the steps, and the middle of the first pixel.
    fn world_file(&self, warnings: &mut Vec<String>) -> Result<Option<DAffine2>> {
        let [short, long] = world_extensions(self.path);
        let names = [short, long, "wld".into()];
        let found = names.iter().find_map(|name| self.sidecar(name).transpose()).transpose()?;
        let Some(bytes) = found else { return Ok(None) };
        let numbers = six_numbers(files::text(&bytes).split_whitespace(), "world file", warnings);
        Ok(numbers.map(|numbers| {
            DAffine2::from_cols_array(&numbers) * DAffine2::from_translation(DVec2::splat(-0.5))
        }))
    }

    /// The system that a `.prj` gives, as well-known text or as Arc/Info's keywords.
    fn projection_file(&self, warnings: &mut Vec<String>) -> Result<Option<System>> {
        let Some(bytes) = self.sidecar("prj")? else { return Ok(None) };
        let text = files::text(&bytes);
        let keys = GeoKeys::of_wkt(&text);
        if !keys.directory.is_empty() {
            return Ok(Some(keys.into()));
        }
        let problem = match System::of_arc_info(&Keywords::of_esri(&text)) {
            Ok(Some(system)) => return Ok(Some(system)),
            Ok(None) => "its .prj is not well-known text or Arc/Info's keywords".into(),
            Err(error) => format!("in its .prj, {error}"),
        };
        warnings.push(format!("{problem}, so its units were not read: check cell_size and unit"));
        Ok(None)
    }

    /// Whether a world file or an `.aux.xml` gives the file a place.
    pub(super) fn has_world_place(&self) -> bool {
        let aux = self.appended_sidecar("aux.xml").ok().flatten().unwrap_or_default();
        element(&files::text(&aux), "GeoTransform").is_some()
            || matches!(self.world_file(&mut Vec::new()), Ok(Some(_)))
    }

    /// Puts a file of ours on the ground by what it says itself. Anything beside it was made for some other file.
    fn locate_ours(&self, samples: &mut Samples) {
        if let Some(description) = &samples.description {
            samples.georeference = Some(Georeference::local(samples.size, description.spacing()));
        } else if let Some(transform) = samples.transform {
            samples.locate(transform, samples.keys.clone());
        }
        // GDAL writes an `.aux.xml` of statistics beside any file that it shows, and an `.ovr` changes no height.
        let aux = self.appended_sidecar("aux.xml").ok().flatten().unwrap_or_default();
        let aux = files::text(&aux);
        let corrects = ["GeoTransform", "SRS", "Scale", "Offset", "NoDataValue", "UnitType"];
        let matters = |path: &PathBuf| match &*files::extension(path) {
            "xml" => corrects.iter().any(|name| element(&aux, name).is_some()),
            other => other != "ovr",
        };
        for path in of_file(self.files, self.path).into_iter().filter(matters) {
            samples
                .warnings
                .push(format!("terrakiln wrote it with its own scale, so {} was ignored", path.display()));
        }
    }

    /// Puts it on the ground, by what it says itself and what the files beside it do.
    pub(super) fn locate(&self, samples: &mut Samples) -> Result<()> {
        let size = samples.size;
        if let Some(old) =
            samples.description.take_if(|old| [old.width, old.height] != [size.width, size.height])
        {
            let problem = format!("it was {}x{} when terrakiln wrote it", old.width, old.height);
            samples.warnings.push(format!("{problem}, so its cell size is not known: give cell_size"));
        }
        if samples.is_ours() {
            self.locate_ours(samples);
            return Ok(());
        }
        let aux = self.appended_sidecar("aux.xml")?.unwrap_or_default();
        let aux = files::text(&aux);
        let corrected = element(&aux, "GeoTransform").filter(|_| !samples.has_coordinates);
        let corrected =
            corrected.and_then(|text| six_numbers(text.split(','), "GeoTransform", &mut samples.warnings));
        let corrected = corrected.map(|[x, a, b, y, c, d]| DAffine2::from_cols_array(&[a, c, b, d, x, y]));
        let transform = match corrected.or(samples.transform) {
            None => self.world_file(&mut samples.warnings)?,
            stated => stated,
        };
        let Some(mut transform) = transform else { return Ok(()) };
        if samples.full_scale.is_some() && samples.own_range.is_none() && !self.settings.given.contains(&true)
        {
            let problem = "a file beside it gives its place, which is not used while its heights are unknown";
            samples.warnings.push(format!("{problem}: give low and high, or numbers=heights"));
            samples.has_unused_place = true;
            return Ok(());
        }
        let mut keys = element(&aux, "SRS").map_or_else(|| samples.keys.clone(), GeoKeys::of_wkt);
        if (samples.keys.directory.is_empty() || keys.directory.is_empty())
            && let Some(system) = self.projection_file(&mut samples.warnings)?
        {
            // An `.aux.xml` comes first for the system, but has no place for Arc/Info's `Zunits`.
            samples.unit = samples.unit.or(system.height_unit);
            if keys.directory.is_empty() {
                transform = system.convert(transform);
                keys = system.keys;
            }
        }
        samples.locate(transform, keys);
        Ok(())
    }
}
